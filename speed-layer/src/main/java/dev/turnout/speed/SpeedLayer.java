package dev.turnout.speed;

import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.PreRestart;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.TimerScheduler;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.BuiltIns;
import dev.turnout.engine.StartProcessing;
import dev.turnout.speed.steps.WarmUp;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.PublicTables;
import dev.turnout.storage.control.Costs;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.control.ProgressNotes;
import dev.turnout.storage.control.Report;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.handover.LeaseLostException;
import dev.turnout.storage.handover.Progress;
import dev.turnout.storage.handover.SpeedSide;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The realtime actor. It runs the serving generation's query, and on {@link StartProcessing} starts the next one's
 * at the cut. It also reads the control document by itself, which is how a batch job elsewhere hands over.
 */
public final class SpeedLayer {
    private static final Logger LOG = LoggerFactory.getLogger(SpeedLayer.class);
    private static final Duration CALM = Duration.ofSeconds(1);
    private static final Duration BUSY = Duration.ofMillis(100);
    private static final Duration REPORT_EVERY = Duration.ofSeconds(3);

    public record Context(
            Settings settings,
            SparkSession spark,
            Cassandra cassandra,
            Topics topics,
            Lease lease,
            BuiltIns builtIns) {}

    public sealed interface Message {}

    public record Start(StartProcessing order) implements Message {}

    private record Tick() implements Message {}

    private final Context context;
    private final SpeedSide side;
    private final TimerScheduler<Message> timers;
    private Report reported = new Report("", null, Map.of(), 0);

    private @Nullable Costs costs;

    private record Work(Context context, Tenure tenure) implements SpeedSide.Work {
        @Override
        public SpeedSide.Query start(Generation generation) {
            return new GenerationQuery(context, tenure, generation);
        }

        @Override
        public Offsets ends(Generation generation) {
            return context.topics().ends(generation.topics());
        }

        @Override
        public Progress.Store progress() {
            return new ProgressNotes(context.cassandra());
        }

        @Override
        public void publish(Generation generation) {
            PublicTables tables = new PublicTables(context.cassandra());
            tables.conform(generation, tenure::read);
            tables.publish(generation, () -> Publication.publishAll(context.cassandra(), generation));
        }

        @Override
        public boolean isStillPublished(Generation generation) {
            return new PublicTables(context.cassandra())
                    .changedSincePublication(generation)
                    .isEmpty();
        }

        @Override
        public Optional<String> doubt(Generation generation) {
            return Optional.ofNullable(generation.nodeStarts())
                    .flatMap(context.cassandra().nodes()::forgetfulSince)
                    .map(node -> "Cassandra at " + node
                            + " has restarted, and may have lost its last writes: a batch run writes every row again");
        }

        @Override
        public void warn(String what, Throwable failure) {
            LOG.warn(what, failure);
        }
    }

    private SpeedLayer(Context context, TimerScheduler<Message> timers) {
        this.context = context;
        this.timers = timers;
        Tenure tenure = context.lease().claim();
        WarmUp.start(context.spark(), context.settings());
        side = new SpeedSide(
                tenure, new Work(context, tenure), context.settings().speed().maxRecords());
    }

    /** It blocks, so it needs a thread of its own. It fails when its lease is lost, and may then be restarted. */
    public static Behavior<Message> create(Context context) {
        return Behaviors.withTimers(timers -> {
            SpeedLayer layer = new SpeedLayer(context, timers);
            timers.startSingleTimer(new Tick(), Duration.ZERO);
            return Behaviors.receive(Message.class)
                    .onMessage(Start.class, start -> {
                        layer.side.startProcessing(start.order().generation());
                        return layer.step();
                    })
                    .onMessage(Tick.class, tick -> layer.step())
                    .onSignal(PreRestart.class, signal -> layer.stop())
                    .onSignal(PostStop.class, signal -> layer.stop())
                    .build();
        });
    }

    private Behavior<Message> step() {
        boolean busy = false;
        boolean due = System.currentTimeMillis() - reported.at() > REPORT_EVERY.toMillis();
        Report report;
        try {
            busy = side.step();
            if (due) {
                side.inspect();
                Costs latest = new Costs(side.costs());
                if (!latest.equals(costs)) {
                    latest.write(context.cassandra());
                    costs = latest;
                }
            }
            report = new Report(side.state(), side.problem(), side.figures());
        } catch (LeaseLostException e) {
            throw e;
        } catch (Exception e) {
            // Spark throws checked exceptions without declaring them.
            LOG.warn("The speed layer will try again: {}", TurnoutException.describe(e));
            report = new Report("retrying", TurnoutException.describe(e), Map.of());
        }
        if (due || !report.state().equals(reported.state()) || !Objects.equals(report.problem(), reported.problem())) {
            report.send(context.cassandra(), Layer.SPEED);
            reported = report;
        }
        timers.startSingleTimer(new Tick(), busy ? BUSY : CALM);
        return Behaviors.same();
    }

    private Behavior<Message> stop() {
        side.stop();
        return Behaviors.same();
    }
}
