package dev.turnout.app.run;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import com.datastax.oss.driver.api.core.DriverException;
import dev.turnout.app.assembly.Standard;
import dev.turnout.batch.BatchLayer;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Sparks;
import dev.turnout.engine.migration.Migrations;
import dev.turnout.ingest.Actors;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.BatchRequests;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/** A batch run on demand: by the batch layer that is running, or, if there is none, in this process. */
public record BatchJob(Settings settings, Cassandra cassandra, boolean mayRunHere) {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int ATTEMPTS = 3;

    /** Returns the generation, once it is being served. */
    public long run(boolean acceptLoss, boolean full) {
        Migrations.ensure(cassandra);
        for (int attempt = 1; ; attempt++) {
            long ticket;
            try {
                ticket = new BatchRequests(cassandra).request(acceptLoss, full);
            } catch (DriverException e) {
                // The node that was asked may have just gone, and asking twice does no harm.
                if (attempt == ATTEMPTS) {
                    throw e;
                }
                continue;
            }
            return await(ticket);
        }
    }

    /** Waits for a batch run that has already been asked for, and returns its generation. */
    public long await(long ticket) {
        BatchRequests requests = new BatchRequests(cassandra);
        Lease lease = new Lease(cassandra, Layer.BATCH, settings.lease());
        Instant lastSign = Instant.now();
        Interruption.says(() -> "the batch run goes on without this command; turnout status shows it");
        while (true) {
            try {
                OptionalLong generation = requests.outcome(ticket);
                if (generation.isPresent()) {
                    return generation.getAsLong();
                }
                if (Lease.isHeld(cassandra, Layer.BATCH)) {
                    lastSign = Instant.now();
                } else if (mayRunHere && lease.hold()) {
                    runHere(lease);
                    continue;
                }
            } catch (DriverException e) {
                LoggerFactory.getLogger(BatchJob.class)
                        .warn("Cassandra does not answer: {}", TurnoutException.describe(e));
            }
            if (Instant.now().isAfter(lastSign.plus(PATIENCE))) {
                throw new TurnoutException(
                        "no batch layer has answered for " + PATIENCE.toMinutes() + " minutes: see turnout status");
            }
            Waiting.sleep(Duration.ofMillis(200));
        }
    }

    private void runHere(Lease lease) {
        Interruption.says(() -> "the batch run was in this process, and ends with it; what was served stays served");
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        AtomicBoolean begun = new AtomicBoolean();
        Behavior<Void> once = Behaviors.setup(context -> {
            if (!begun.getAndSet(true)) {
                var unused = done.completeAsync(
                        () -> {
                            runOnce(lease);
                            return true;
                        },
                        Runnable::run);
            }
            return Behaviors.empty();
        });
        ActorSystem<?> keeper = Actors.start(LeaseKeeper.create(lease, () -> {}, once), "batch");
        try {
            // If another copy has taken the lease meanwhile, it answers the request.
            if (Waiting.until(lease.term(), begun::get) || begun.getAndSet(true)) {
                done.join();
            }
        } finally {
            keeper.terminate();
            keeper.getWhenTerminated().toCompletableFuture().join();
            attempt(lease::release);
        }
    }

    private void runOnce(Lease lease) {
        try (Topics topics = new Topics(settings.kafka())) {
            BatchLayer.requireServedHistory(Sparks.session(settings), settings, cassandra);
            // The speed layer finds the new generation in the control document.
            BatchLayer layer = new BatchLayer(
                    new BatchLayer.Context(
                            settings, Sparks.session(settings), cassandra, topics, lease, new Standard()),
                    order -> {});
            layer.runOnce();
            attempt(layer::cleanUp);
        }
    }

    /** For steps whose failure does not change the run's outcome, and which the next run repeats. */
    private static void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(BatchJob.class).warn(TurnoutException.describe(e));
        }
    }
}
