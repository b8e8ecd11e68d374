package dev.turnout.ingest;

import static java.util.Objects.requireNonNull;

import akka.actor.typed.Behavior;
import akka.actor.typed.ChildFailed;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.Terminated;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.TimerScheduler;
import dev.turnout.core.TurnoutException;
import dev.turnout.storage.control.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The actor that keeps one live source flowing, saves its cursor and reports on it. Nothing it meets escapes it. */
final class SourceSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(SourceSupervisor.class);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);

    /** A connection that lasted this long starts the back-off afresh. */
    private static final Duration STEADY = Duration.ofSeconds(60);

    enum Message {
        CONNECT,
        TICK
    }

    private final ActorContext<Message> actor;
    private final TimerScheduler<Message> timers;
    private final LiveSource source;
    private final SourceContext context;

    // The pump writes these four from its own thread.
    private final AtomicReference<Counts> total = new AtomicReference<>(Counts.NONE);
    private final AtomicReference<@Nullable String> unsaved = new AtomicReference<>();
    private volatile String state = "connecting";
    private volatile Throwable failure = new TurnoutException("the source ended");

    private @Nullable String lastError;
    private Instant attempted = Instant.now();
    private int failures;
    private long sentAtLastTick;
    private long lastTick = System.nanoTime();

    private SourceSupervisor(
            ActorContext<Message> actor, TimerScheduler<Message> timers, LiveSource source, SourceContext context) {
        this.actor = actor;
        this.timers = timers;
        this.source = source;
        this.context = context;
    }

    static Behavior<Message> create(LiveSource source, SourceContext context) {
        return Behaviors.setup(actor -> Behaviors.withTimers(timers -> {
            SourceSupervisor supervisor = new SourceSupervisor(actor, timers, source, context);
            actor.getSelf().tell(Message.CONNECT);
            timers.startTimerWithFixedDelay(Message.TICK, TICK);
            return Behaviors.receive(Message.class)
                    .onMessageEquals(Message.CONNECT, supervisor::connect)
                    .onMessageEquals(Message.TICK, supervisor::tick)
                    .onSignal(Terminated.class, supervisor::disconnected)
                    .build();
        }));
    }

    private Behavior<Message> connect() {
        attempted = Instant.now();
        state = "connecting";
        Behavior<Pump.Message> pump = Pump.create(
                this::open,
                context.settings().kafka(),
                (chunk, counts) -> {
                    total.accumulateAndGet(counts, Counts::plus);
                    if (chunk.cursor() != null) {
                        unsaved.set(chunk.cursor());
                    }
                },
                cause -> failure = cause);
        actor.watch(actor.spawnAnonymous(pump, DispatcherSelector.blocking()));
        return Behaviors.same();
    }

    private Feed open() {
        try {
            Feed feed = source.open(context);
            state = "connected";
            return feed;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Behavior<Message> disconnected(Terminated signal) {
        Throwable thrown = signal instanceof ChildFailed failed ? failed.getCause() : failure;
        Optional<SourceException> refusal = Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .filter(SourceException.class::isInstance)
                .map(SourceException.class::cast)
                .findFirst();
        lastError = context.settings().sources().withoutSecrets(TurnoutException.describe(thrown));
        LOG.warn("Source {}: {}", context.name(), lastError);
        failures = Instant.now().isAfter(attempted.plus(STEADY)) ? 0 : failures + 1;
        Optional<Duration> asked =
                refusal.isEmpty() ? Optional.of(Duration.ZERO) : refusal.get().pause();
        state = asked.isPresent() ? "waiting to reconnect" : "stopped";
        asked.ifPresent(least -> {
            long ceiling = Math.min(
                    context.settings().sources().longestPause().toMillis(),
                    FIRST_PAUSE.toMillis() << Math.min(failures, 20));
            timers.startSingleTimer(
                    Message.CONNECT,
                    least.plusMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1)));
        });
        return tick();
    }

    /** A cursor that cannot be saved now is saved later. Until then a crash only repeats more. */
    private Behavior<Message> tick() {
        Counts counts = requireNonNull(total.get());
        long now = System.nanoTime();
        double rate =
                Math.round((counts.sent() - sentAtLastTick) * 1e10 / Math.max(now - lastTick, TICK.toNanos())) / 10.0;
        sentAtLastTick = counts.sent();
        lastTick = now;
        try {
            String cursor = unsaved.get();
            if (cursor != null) {
                context.saveCursor(cursor);
                unsaved.compareAndSet(cursor, null);
            }
            Report.ofSources(context.cassandra())
                    .put(
                            context.name(),
                            new Report(
                                    state,
                                    lastError,
                                    Map.of(
                                            "rate",
                                            rate,
                                            "sent",
                                            (double) counts.sent(),
                                            "skipped",
                                            (double) counts.skipped(),
                                            "rejected",
                                            (double) counts.rejected())));
        } catch (RuntimeException e) {
            LOG.debug("Source {} could not save its cursor", context.name(), e);
        }
        return Behaviors.same();
    }
}
