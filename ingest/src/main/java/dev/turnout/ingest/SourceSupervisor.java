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
import dev.turnout.ingest.resume.Repeats;
import dev.turnout.storage.control.Report;
import dev.turnout.storage.kafka.Offsets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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
    private final Set<String> topics;

    // The pump writes these five from its own thread.
    private final AtomicReference<Counts> total = new AtomicReference<>(Counts.NONE);
    private final AtomicReference<SourceContext.@Nullable Place> unsaved = new AtomicReference<>();
    private volatile @Nullable Repeats repeats;
    private volatile String state = "connecting";
    private volatile Throwable failure = new TurnoutException("the source ended");

    private @Nullable String lastError;
    private Instant attempted = Instant.now();
    private int failures;
    private long sentAtLastTick;
    private long lastTick = System.nanoTime();

    private SourceSupervisor(
            ActorContext<Message> actor,
            TimerScheduler<Message> timers,
            LiveSource source,
            SourceContext context,
            Set<String> topics) {
        this.topics = topics;
        this.actor = actor;
        this.timers = timers;
        this.source = source;
        this.context = context;
    }

    /** @param topics all that its records may go to */
    static Behavior<Message> create(LiveSource source, SourceContext context, Set<String> topics) {
        return Behaviors.setup(actor -> Behaviors.withTimers(timers -> {
            SourceSupervisor supervisor = new SourceSupervisor(actor, timers, source, context, topics);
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
                    Offsets point = requireNonNull(repeats).after(counts.written());
                    if (chunk.cursor() != null) {
                        unsaved.set(new SourceContext.Place(chunk.cursor(), point));
                    }
                },
                cause -> failure = cause);
        actor.watch(actor.spawnAnonymous(pump, DispatcherSelector.blocking()));
        return Behaviors.same();
    }

    private Feed open() {
        try {
            Optional<SourceContext.Place> place = context.place();
            Feed feed = source.open(context);
            try {
                Repeats known = new Repeats(
                        context.name(),
                        context.settings().kafka(),
                        topics,
                        place.map(SourceContext.Place::point),
                        feed.overlaps());
                repeats = known;
                if (place.isEmpty()) {
                    feed.start()
                            .ifPresent(cursor ->
                                    context.save(new SourceContext.Place(cursor, known.after(Offsets.START))));
                }
                state = "connected";
                return known.sifting(feed);
            } catch (RuntimeException e) {
                feed.close();
                throw e;
            }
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
        lastError = context.sources().withoutSecrets(TurnoutException.describe(thrown));
        LOG.warn("Source {}: {}", context.name(), lastError);
        failures = Instant.now().isAfter(attempted.plus(STEADY)) ? 0 : failures + 1;
        Optional<Duration> asked =
                refusal.isEmpty() ? Optional.of(Duration.ZERO) : refusal.get().pause();
        state = asked.isPresent() ? "waiting to reconnect" : "stopped";
        asked.ifPresent(least -> {
            long ceiling = Math.min(
                    context.sources().longestPause().toMillis(), FIRST_PAUSE.toMillis() << Math.min(failures, 20));
            timers.startSingleTimer(
                    Message.CONNECT,
                    least.plusMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1)));
        });
        return tick();
    }

    /** A cursor that cannot be saved now is saved later. Until then a crash only leaves more repeats to pass over. */
    private Behavior<Message> tick() {
        Counts counts = requireNonNull(total.get());
        long now = System.nanoTime();
        double rate =
                Math.round((counts.sent() - sentAtLastTick) * 1e10 / Math.max(now - lastTick, TICK.toNanos())) / 10.0;
        sentAtLastTick = counts.sent();
        lastTick = now;
        try {
            SourceContext.Place place = unsaved.get();
            if (place != null) {
                context.save(place);
                unsaved.compareAndSet(place, null);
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
