package dev.turnout.batch;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.BuiltIns;
import dev.turnout.engine.Folder;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.StartProcessing;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.ControlRow;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.handover.BatchSide;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;

/** The batch actor. {@link BatchSide} decides what it does next, and {@link BatchWork} does it. */
public final class BatchLayer {
    private static final Duration CALM = Duration.ofMillis(500);
    private static final Duration BUSY = Duration.ofMillis(100);

    public record Context(
            Settings settings,
            SparkSession spark,
            Cassandra cassandra,
            Topics topics,
            Lease lease,
            BuiltIns builtIns) {}

    public record Tick() {}

    private final BatchSide side;

    /** Takes the layer over. Whoever calls must go on renewing the lease. */
    public BatchLayer(Context context, Consumer<StartProcessing> speedLayer) {
        MasterDataset master = new MasterDataset(context.spark(), context.settings());
        Tenure tenure = context.lease().claim();
        BatchWork work = new BatchWork(context, tenure, master, speedLayer);
        side = new BatchSide(
                tenure, work, context.settings().batch(), context.settings().lease());
        Control control = tenure.read();
        Generation serving = control.serving();
        if (serving != null && !control.isBatchRequested() && !runsPresentJars(context, serving)) {
            tenure.update(latest -> latest.request(false));
        }
        work.report("idle", null);
    }

    /** A jar that has become unreadable since the start is left to the batch run, which says so. */
    private static boolean runsPresentJars(Context context, Generation generation) {
        try {
            return Code.present(context).hasJarsOf(generation);
        } catch (TurnoutException e) {
            return false;
        }
    }

    /** It blocks, so it needs a thread of its own. It fails when its lease is lost, and may then be restarted. */
    public static Behavior<Tick> create(Context context, ActorRef<StartProcessing> speedLayer) {
        return Behaviors.withTimers(timers -> {
            BatchLayer layer = new BatchLayer(context, speedLayer::tell);
            timers.startSingleTimer(new Tick(), Duration.ZERO);
            return Behaviors.receiveMessage(tick -> {
                timers.startSingleTimer(tick, layer.side.step() ? BUSY : CALM);
                return Behaviors.same();
            });
        });
    }

    /** Fails if a newer Turnout wrote the master dataset or the state. */
    public static void requireKnownFormats(SparkSession spark, Settings settings) {
        MasterDataset.requireKnownFormat(Folder.at(settings.storage().master(), spark));
        Snapshot.existing(spark, settings)
                .forEach(generation -> new Snapshot(spark, settings, generation).requireKnownFormat());
    }

    /**
     * For a command that is about to stand in for the batch layer. With another {@code storage.master} than that layer's,
     * it would start a second history, and erase people from that one alone.
     */
    public static void requireServedHistory(SparkSession spark, Settings settings, Cassandra cassandra) {
        Control control = new ControlRow(cassandra).read();
        Generation serving = control.serving();
        Folder master = Folder.at(settings.storage().master(), spark);
        if (serving != null
                && !Offsets.START.covers(serving.cut().offsets())
                && !master.resolve("records").exists()
                && control.tickets().lossAcceptedBy() <= control.tickets().answered()) {
            throw new TurnoutException(
                    "there is no master dataset in " + master.uri()
                            + ": set storage.master as the batch layer does, or if it is lost, run turnout batch --accept-loss");
        }
    }

    /** Runs the batch that has been asked for. A failure is recorded, not thrown. */
    public void runOnce() {
        while (side.step()) {
            Waiting.sleep(BUSY);
        }
    }

    /** Truncates the slot of the generation that was replaced, and deletes its files. */
    public void cleanUp() {
        side.clean();
    }
}
