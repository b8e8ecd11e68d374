package dev.turnout.batch;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Folder;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.StartProcessing;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.control.Control;
import dev.turnout.storage.control.Layer;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.control.LeaseLostException;
import dev.turnout.storage.control.Report;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The batch actor. It archives Kafka, and runs a batch on schedule, on request, and when nothing is being served.
 * It does one thing at a time, so runs never overlap.
 */
public final class BatchLayer {
    private static final Logger LOG = LoggerFactory.getLogger(BatchLayer.class);
    private static final Duration TICK = Duration.ofMillis(500);
    private static final Duration RETRY = Duration.ofSeconds(10);
    private static final int RUNS_KEPT = 20;

    public record Context(Settings settings, SparkSession spark, Cassandra cassandra, Topics topics, Lease lease) {}

    public record Tick() {}

    private final Context context;
    private final Consumer<StartProcessing> speedLayer;
    private final MasterDataset master;
    private final Archiver archiver;
    private Instant nextArchive = Instant.MIN;
    private Instant notBefore = Instant.MIN;
    private int failures;

    /** Takes the layer over. Whoever calls must go on renewing the lease. */
    public BatchLayer(Context context, Consumer<StartProcessing> speedLayer) {
        this.context = context;
        this.speedLayer = speedLayer;
        master = new MasterDataset(context.spark(), context.settings());
        archiver = new Archiver(context, master);
        context.lease().claim();
        report("idle", null);
    }

    /** It blocks, so it needs a thread of its own. It fails when its lease is lost, and may then be restarted. */
    public static Behavior<Tick> create(Context context, ActorRef<StartProcessing> speedLayer) {
        return Behaviors.withTimers(timers -> {
            BatchLayer layer = new BatchLayer(context, speedLayer::tell);
            timers.startSingleTimer(new Tick(), Duration.ZERO);
            return Behaviors.receiveMessage(tick -> {
                layer.step();
                timers.startSingleTimer(tick, TICK);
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

    private void step() {
        try {
            Control control = context.lease().read();
            boolean rested = Instant.now().isAfter(notBefore);
            if (control.isBatchRequested() || (rested && isDue(control))) {
                runOnce();
            } else if (rested && Janitor.hasWork(control)) {
                cleanUp();
            } else if (rested && Instant.now().isAfter(nextArchive)) {
                archiver.archive(UserViews.catalogue(context, master), false);
                succeeded();
            }
        } catch (LeaseLostException e) {
            throw e;
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            failed(e);
        }
    }

    /** A run that never finished, or failed, is tried again without waiting for the schedule. */
    private boolean isDue(Control control) {
        if (control.serving == null || control.runs.isEmpty()) {
            return !control.ready;
        }
        Control.BatchRun last = control.runs.get(0);
        return (!control.ready && (control.next != null || last.failure() != null))
                || context.settings()
                        .batch()
                        .schedule()
                        .after(Instant.ofEpochMilli(last.startedAt() + last.millis()))
                        .filter(Instant.now()::isAfter)
                        .isPresent()
                || !new ViewReader(context.cassandra(), control.serving).isSealed();
    }

    /** Runs a batch, and answers every request made before it began. A failure is recorded, not thrown. */
    public void runOnce() {
        Control before = context.lease().read();
        long started = System.currentTimeMillis();
        BatchRun run = new BatchRun(context, stage -> report(stage, null));
        String failure = null;
        try {
            Schema.apply(context.cassandra());
            run.run(master, archiver, before.lossAcceptedBy > before.answered, speedLayer);
            succeeded();
        } catch (LeaseLostException e) {
            throw e;
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            failure = failed(e);
        }
        Control.BatchRun outcome =
                new Control.BatchRun(run.number(), started, System.currentTimeMillis() - started, failure);
        context.lease().update(control -> {
            control.runs = Stream.concat(Stream.of(outcome), control.runs.stream())
                    .limit(RUNS_KEPT)
                    .toList();
            control.answered = before.requested;
            if (outcome.failure() == null) {
                control.succeeded = before.requested;
            }
        });
    }

    /** Truncates the slot of the generation that was replaced, and deletes its files. */
    public void cleanUp() {
        report("truncating", null);
        new Janitor(context).clean();
        report("idle", null);
    }

    private void succeeded() {
        failures = 0;
        notBefore = Instant.MIN;
        nextArchive = Instant.now().plus(context.settings().batch().archiveInterval());
        report("idle", null);
    }

    private String failed(Exception failure) {
        LOG.warn("The batch layer failed", failure);
        notBefore = Instant.now().plus(RETRY.multipliedBy(1L << Math.min(failures++, 6)));
        nextArchive = Instant.MIN;
        String cause = TurnoutException.describe(failure);
        report("waiting to retry", cause);
        return cause;
    }

    private void report(String state, @Nullable String problem) {
        new Report(state, problem, Map.of()).send(context.cassandra(), Layer.BATCH);
    }
}
