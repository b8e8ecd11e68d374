package dev.turnout.ingest;

import static java.util.Objects.requireNonNull;

import akka.actor.typed.Behavior;
import akka.actor.typed.ChildFailed;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.Terminated;
import akka.actor.typed.javadsl.Behaviors;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.KafkaSettings;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends one feed to its end. A file is not read again after a failure: see {@link dev.turnout.ingest.resume.ResumableFeed}. */
public final class Ingestion {
    private Ingestion() {}

    /**
     * Returns when Kafka has acknowledged every record.
     *
     * @param progress told the running counts as Kafka acknowledges records
     */
    public static Counts send(Feed feed, KafkaSettings kafka, Consumer<Counts> progress) {
        AtomicReference<Counts> total = new AtomicReference<>(Counts.NONE);
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        Behavior<Pump.Message> pump = Pump.create(
                () -> feed,
                kafka,
                (chunk, counts) -> progress.accept(total.accumulateAndGet(counts, Counts::plus)),
                failure::set);
        Behavior<Void> guardian = Behaviors.setup(context -> {
            context.watch(context.spawn(pump, "pump", DispatcherSelector.blocking()));
            return Behaviors.receive(Void.class)
                    .onSignal(Terminated.class, stopped -> {
                        if (stopped instanceof ChildFailed failed) {
                            failure.set(failed.getCause());
                        }
                        return Behaviors.stopped();
                    })
                    .build();
        });
        Actors.start(guardian, "ingest")
                .getWhenTerminated()
                .toCompletableFuture()
                .join();
        Counts counts = requireNonNull(total.get());
        Throwable cause = failure.get();
        if (cause != null) {
            throw new TurnoutException(TurnoutException.describe(cause), cause);
        }
        return counts;
    }

    /** The same feed, at no more than so many records a second. */
    public static Feed paced(Feed feed, double perSecond) {
        return new Feed() {
            private long due = Long.MIN_VALUE;

            @Override
            public Optional<Chunk> next() {
                Optional<Chunk> chunk = feed.next();
                // After a stall it catches up by one second at most.
                due = Math.max(
                        due == Long.MIN_VALUE ? System.nanoTime() : due,
                        System.nanoTime() - TimeUnit.SECONDS.toNanos(1));
                due += (long) (chunk.map(read -> read.items().size()).orElse(0) * 1e9 / perSecond);
                Waiting.sleep(Duration.ofNanos(due - System.nanoTime()));
                return chunk;
            }

            @Override
            public void close() {
                feed.close();
            }
        };
    }
}
