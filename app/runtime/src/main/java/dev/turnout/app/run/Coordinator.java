package dev.turnout.app.run;

import static java.util.Objects.requireNonNull;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.turnout.app.assembly.Standard;
import dev.turnout.batch.BatchLayer;
import dev.turnout.core.Formats;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.StartProcessing;
import dev.turnout.engine.migration.Migrations;
import dev.turnout.feeds.SourceSettings;
import dev.turnout.ingest.Actors;
import dev.turnout.ingest.IngestLayer;
import dev.turnout.postgres.PostgresServer;
import dev.turnout.serving.Causes;
import dev.turnout.serving.ServingLayer;
import dev.turnout.serving.Snapshots;
import dev.turnout.serving.TrendingTables;
import dev.turnout.serving.http.Api;
import dev.turnout.speed.SpeedLayer;
import dev.turnout.sql.instant.Instants;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.kafka.Topics;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hosts some layers in this process, each under its lease, and passes {@link StartProcessing} from batch to speed. */
public final class Coordinator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
    private static final Duration TREND_PAUSE = Duration.ofSeconds(3);

    private static final Duration SCHEMA_PAUSE = Duration.ofSeconds(10);

    private Instant nextSchemaCheck = Instant.now().plus(SCHEMA_PAUSE);
    private final Settings settings;
    private final Cassandra cassandra;
    private final Topics topics;
    private final Set<String> sourceTopics;
    private final List<Lease> leases = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final @Nullable Api api;
    private final @Nullable PostgresServer postgres;

    /** The ports that are yet to be opened, by address. */
    private final Map<String, Listener> unopened = new LinkedHashMap<>();

    private interface Listener {
        void listen() throws IOException;
    }

    private final @Nullable SparkSession spark;
    private final ActorSystem<StartProcessing> system;

    /** Fails on what waiting cannot mend: wrong settings, or data of a newer format. */
    public Coordinator(Settings settings, Set<Layer> layers) {
        this.settings = settings;
        Preflight.check(settings, layers);
        sourceTopics = Standard.plan(settings).topics().keySet();
        cassandra = Cassandra.forLayers(settings.cassandra());
        topics = new Topics(settings.kafka(), Duration.ofSeconds(5));
        Instants instants = new Instants(new Snapshots(new ServingLayer(cassandra)));
        if (layers.contains(Layer.SERVING)) {
            api = new Api(
                    settings,
                    cassandra,
                    topics,
                    SourceSettings.of(settings.sources()).enabled(),
                    new Selections(settings, cassandra, instants));
            postgres = new PostgresServer(settings, instants, Causes::of);
            unopened.put(settings.postgres().address(), postgres::listen);
            unopened.put(settings.http().url(), api::listen);
        } else {
            api = null;
            postgres = null;
        }
        spark = layers.contains(Layer.SPEED) || layers.contains(Layer.BATCH) ? Preflight.spark(settings) : null;
        if (spark != null) {
            BatchLayer.requireKnownFormats(spark, settings);
        }
        system = Actors.start(Behaviors.setup(context -> guardian(context, layers)), "turnout");
    }

    private Behavior<StartProcessing> guardian(ActorContext<StartProcessing> context, Set<Layer> layers) {
        if (layers.contains(Layer.INGEST)) {
            keep(
                    context,
                    Layer.INGEST,
                    lease -> IngestLayer.create(
                            settings,
                            cassandra,
                            SourceSettings.of(settings.sources()),
                            Standard.extendedSources(settings)));
        }
        if (layers.contains(Layer.SERVING)) {
            keep(context, Layer.SERVING, this::trends);
        }
        if (layers.contains(Layer.BATCH)) {
            keep(
                    context,
                    Layer.BATCH,
                    lease -> BatchLayer.create(
                            new BatchLayer.Context(
                                    settings, requireNonNull(spark), cassandra, topics, lease, new Standard()),
                            context.getSelf()));
        }
        if (!layers.contains(Layer.SPEED)) {
            return Behaviors.ignore();
        }
        var speed = keep(
                context,
                Layer.SPEED,
                lease -> SpeedLayer.create(new SpeedLayer.Context(
                        settings, requireNonNull(spark), cassandra, topics, lease, new Standard())));
        return Behaviors.receiveMessage(order -> {
            speed.tell(new LeaseKeeper.Forward<>(new SpeedLayer.Start(order)));
            return Behaviors.same();
        });
    }

    private <T> ActorRef<LeaseKeeper.Message<T>> keep(
            ActorContext<?> context, Layer layer, Function<Lease, Behavior<T>> behavior) {
        Lease lease = new Lease(cassandra, layer, settings.lease());
        leases.add(lease);
        return context.spawn(
                LeaseKeeper.create(lease, this::prepare, behavior.apply(lease)),
                layer.label(),
                DispatcherSelector.blocking());
    }

    private synchronized void prepare() {
        try {
            Migrations.ensure(cassandra);
            topics.createBuiltIn();
            topics.createForSources(sourceTopics);
            topics.createCompacted(List.of(settings.kafka().topologyTopic()));
        } catch (RuntimeException e) {
            if (e instanceof Formats.NewerFormatException || isRefusedLogin(e)) {
                stopped.completeExceptionally(e);
            } else if (e.getCause() != null
                    && e.getCause().getCause()
                            instanceof org.apache.kafka.common.errors.InvalidConfigurationException refusal) {
                stopped.completeExceptionally(
                        new TurnoutException("setting kafka.topic-config cannot be used: " + refusal.getMessage(), e));
            }
            throw e;
        }
    }

    private static boolean isRefusedLogin(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .flatMap(cause -> Stream.concat(Stream.of(cause), Stream.of(cause.getSuppressed())))
                .anyMatch(cause -> cause instanceof org.apache.kafka.common.errors.AuthenticationException
                        || cause instanceof com.datastax.oss.driver.api.core.auth.AuthenticationException);
    }

    /** A refresh takes at most a fifth of the time, however many keys there are. */
    private Behavior<Duration> trends(Lease lease) {
        return Behaviors.withTimers(timers -> {
            TrendingTables tables = new TrendingTables(cassandra, lease.claim());
            timers.startSingleTimer(TREND_PAUSE, TREND_PAUSE);
            return Behaviors.receiveMessage(pause -> {
                Instant started = Instant.now();
                tables.refresh();
                timers.startSingleTimer(
                        pause,
                        pause.plus(Duration.between(started, Instant.now()).multipliedBy(4)));
                return Behaviors.same();
            });
        });
    }

    /** Serves until it is closed. Fails if Spark has died, so that whatever started us starts us again. */
    public void await() {
        for (boolean first = true; !stopped.isDone(); first = false) {
            listen(first);
            Waiting.sleep(Duration.ofMillis(500));
            mendSchema();
            if (system.getWhenTerminated().toCompletableFuture().isDone()
                    || (spark != null && spark.sparkContext().isStopped())) {
                stopped.completeExceptionally(
                        new TurnoutException("Spark or the actor system has stopped; the log says why"));
            }
        }
        stopped.join();
    }

    /** A copy that waits on the same machine gets the ports when it takes over. */
    private void listen(boolean warns) {
        unopened.entrySet().removeIf(port -> {
            try {
                port.getValue().listen();
                return true;
            } catch (IOException e) {
                if (warns) {
                    LOG.warn("Cannot listen on {} yet: {}", port.getKey(), e.getMessage());
                }
                return false;
            }
        });
    }

    /** It runs outside the layers, since a node that lacks a table may be what keeps them from their leases. */
    private void mendSchema() {
        if (Instant.now().isBefore(nextSchemaCheck)) {
            return;
        }
        try {
            if (cassandra.mendSchema()) {
                LOG.warn("A Cassandra node had missed a change of schema, and was made to fetch it");
            }
        } catch (RuntimeException e) {
            LOG.debug("The nodes' schemas could not be compared", e);
        }
        nextSchemaCheck = Instant.now().plus(SCHEMA_PAUSE);
    }

    /** Hands the leases back, so that the next copy need not wait them out. Spark is left running. */
    @Override
    public void close() {
        stopped.complete(null);
        Optional.ofNullable(api).ifPresent(Api::close);
        Optional.ofNullable(postgres).ifPresent(PostgresServer::close);
        system.terminate();
        Waiting.until(
                Duration.ofSeconds(5),
                () -> system.getWhenTerminated().toCompletableFuture().isDone());
        try {
            leases.forEach(Lease::release);
        } catch (RuntimeException e) {
            LOG.info("The leases will run out by themselves: {}", TurnoutException.describe(e));
        }
        topics.close();
        cassandra.close();
    }
}
