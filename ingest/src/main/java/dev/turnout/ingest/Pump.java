package dev.turnout.ingest;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.ChildFailed;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.PostStop;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.turnout.core.settings.KafkaSettings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The actor that moves one {@link Feed} into Kafka. It reads a chunk only while few are unacknowledged, so memory
 * is bounded however slow Kafka is. It stops at the feed's end, or when the feed or Kafka fails; what happens
 * then is its supervisor's decision.
 */
public final class Pump {
    private static final int MOST_IN_FLIGHT = 8;

    public sealed interface Message {}

    private record Read(
            Optional<Feed.Chunk> chunk, @Nullable Throwable failure) implements Message {}

    private record Acknowledged(Publisher.Receipt receipt) implements Message {}

    /** Told of each chunk, in order, when Kafka has acknowledged it and all before it. */
    public interface Listener {
        void acknowledged(Feed.Chunk chunk, Counts counts);
    }

    private final ActorContext<Message> context;
    private final Feed feed;
    private final Listener listener;
    private final Consumer<Throwable> onFailure;
    private final ActorRef<Publisher.Publish> publisher;
    private final ActorRef<Publisher.Receipt> receipts;

    /** Reads block, and must not keep the actor from its receipts. */
    private final ExecutorService reader = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "feed-reader");
        thread.setDaemon(true);
        return thread;
    });

    private final Deque<Feed.Chunk> inFlight = new ArrayDeque<>();
    private final Map<Long, Counts> early = new HashMap<>();
    private long acknowledged;
    private boolean reading;
    private @Nullable Read end;

    private Pump(
            ActorContext<Message> context,
            Feed feed,
            KafkaSettings kafka,
            Listener listener,
            Consumer<Throwable> onFailure) {
        this.context = context;
        this.onFailure = onFailure;
        this.feed = feed;
        this.listener = listener;
        publisher = context.spawn(Publisher.create(kafka), "publisher", DispatcherSelector.blocking());
        context.watch(publisher);
        receipts = context.messageAdapter(Publisher.Receipt.class, Acknowledged::new);
    }

    /** A failure goes to {@code onFailure} before it stops. If thrown, Akka would log it, with any secret in it. */
    public static Behavior<Message> create(
            Supplier<Feed> open, KafkaSettings kafka, Listener listener, Consumer<Throwable> onFailure) {
        return Behaviors.setup(context -> {
            Feed feed;
            try {
                feed = open.get();
            } catch (RuntimeException e) {
                onFailure.accept(e);
                return Behaviors.stopped();
            }
            Pump pump = new Pump(context, feed, kafka, listener, onFailure);
            pump.proceed();
            return Behaviors.receive(Message.class)
                    .onMessage(Read.class, pump::onRead)
                    .onMessage(Acknowledged.class, message -> pump.onReceipt(message.receipt()))
                    .onSignal(ChildFailed.class, failed -> pump.fail(failed.getCause()))
                    .onSignal(PostStop.class, signal -> {
                        pump.reader.shutdownNow();
                        pump.feed.close();
                        return Behaviors.same();
                    })
                    .build();
        });
    }

    private Behavior<Message> onRead(Read read) {
        reading = false;
        if (read.chunk().isEmpty()) {
            end = read;
        } else {
            publisher.tell(new Publisher.Publish(
                    acknowledged + inFlight.size(), read.chunk().get().items(), receipts));
            inFlight.add(read.chunk().get());
        }
        return proceed();
    }

    private Behavior<Message> onReceipt(Publisher.Receipt receipt) {
        if (receipt.failure() != null) {
            return fail(receipt.failure());
        }
        early.put(receipt.sequence(), receipt.counts());
        for (Counts counts = early.remove(acknowledged); counts != null; counts = early.remove(++acknowledged)) {
            feed.acknowledged(inFlight.element());
            listener.acknowledged(inFlight.remove(), counts);
        }
        return proceed();
    }

    private Behavior<Message> proceed() {
        if (end == null && !reading && inFlight.size() < MOST_IN_FLIGHT) {
            reading = true;
            context.pipeToSelf(
                    CompletableFuture.supplyAsync(feed::next, reader),
                    (chunk, failure) -> new Read(failure == null ? chunk : Optional.empty(), failure));
        }
        if (end == null || !inFlight.isEmpty()) {
            return Behaviors.same();
        }
        // Even a feed that failed has had all that it read acknowledged by now.
        if (end.failure() != null) {
            return fail(end.failure());
        }
        return Behaviors.stopped();
    }

    private Behavior<Message> fail(Throwable failure) {
        onFailure.accept(failure);
        return Behaviors.stopped();
    }
}
