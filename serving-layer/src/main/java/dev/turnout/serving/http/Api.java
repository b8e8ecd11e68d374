package dev.turnout.serving.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.api.core.DriverException;
import com.sun.net.httpserver.HttpServer;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.serving.Causes;
import dev.turnout.serving.Changes;
import dev.turnout.serving.Finder;
import dev.turnout.serving.LongReads;
import dev.turnout.serving.ServingLayer;
import dev.turnout.serving.StatusReader;
import dev.turnout.serving.Topologies;
import dev.turnout.serving.UnknownViewException;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.BatchRequests;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.kafka.Topics;
import dev.turnout.topology.Node;
import dev.turnout.topology.NodeType;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server and its routes. {@code dashboard/openapi.json} describes them. */
public final class Api implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Api.class);
    private static final Pattern OF_A_VIEW = Pattern.compile("(/api/(?:views|trending)/)([^/]+)(/changes|/scopes)?");
    private static final int MOST_THREADS = 256;

    private final Guard guard;
    private final Cassandra cassandra;
    private final ViewRoutes views;
    private final Monitor monitor;
    private final Topologies topologies;
    private final SqlRoutes sql;
    private final WatchedLists watched;
    private final Topics topics;
    private final Feeds feeds = new Feeds();
    private final ExecutorService threads =
            new ThreadPoolExecutor(0, MOST_THREADS, 30, TimeUnit.SECONDS, new SynchronousQueue<>());
    private volatile @Nullable HttpServer server;

    /** Fails if the settings would expose the API without a token. */
    public Api(
            Settings settings,
            Cassandra cassandra,
            Topics topics,
            Map<String, List<String>> liveSources,
            Console console) {
        this.cassandra = cassandra;
        this.topics = topics;
        guard = new Guard(settings.http());
        guard.address();
        ServingLayer serving = new ServingLayer(cassandra);
        monitor = new Monitor(new StatusReader(settings, cassandra, topics));
        views = new ViewRoutes(
                serving, new Finder(serving), new LongReads(Duration.ofSeconds(5), Duration.ofMinutes(1)), monitor);
        sql = new SqlRoutes(serving, console);
        watched = new WatchedLists(serving, settings.http().watched());
        topologies = new Topologies(settings, cassandra, topics, liveSources);
    }

    public void listen() throws IOException {
        // Without this, each small answer waits 40 ms for the client's delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxReqTime", "30");
        HttpServer listening = HttpServer.create(guard.address(), MOST_THREADS);
        listening.setExecutor(threads);
        listening.createContext("/", raw -> {
            try (raw) {
                answer(new Exchange(raw));
            }
        });
        listening.start();
        server = listening;
    }

    private void answer(Exchange exchange) throws IOException {
        try {
            if (guard.admits(exchange)) {
                route(exchange);
            }
        } catch (HttpProblem e) {
            exchange.json(e.status(), Map.of("error", String.valueOf(e.getMessage())));
        } catch (UsageException e) {
            exchange.json(e instanceof UnknownViewException ? 404 : 400, Map.of("error", TurnoutException.describe(e)));
        } catch (TurnoutException | DriverException | CompletionException | KafkaException e) {
            exchange.with("Retry-After", "2").json(503, Map.of("error", Causes.of(e)));
        } catch (RuntimeException e) {
            LOG.error("A request failed", e);
            exchange.json(500, Map.of("error", TurnoutException.describe(e)));
        }
    }

    private void route(Exchange exchange) throws IOException {
        String path = exchange.path();
        String allowed = path.equals("/api/batch") || path.equals("/api/select") ? "POST" : "GET";
        if (!exchange.raw().getRequestMethod().replace("HEAD", "GET").equals(allowed)) {
            exchange.with("Allow", allowed);
            throw new HttpProblem(405, "this route takes " + allowed);
        }
        Matcher ofView = OF_A_VIEW.matcher(path);
        String view = ofView.matches() ? ofView.group(2) : "";
        switch (view.isEmpty() ? path : ofView.group(1) + "*" + requireNonNullElse(ofView.group(3), "")) {
            case "/api/views" -> views.shapes(exchange, sql.console());
            case "/api/views/*" -> views.view(exchange, view);
            case "/api/views/*/scopes" -> views.scopes(exchange, view);
            case "/api/views/*/changes" ->
                feeds.changes(exchange, new Changes(views.serving(), ViewRoutes.query(exchange, view)));
            case "/api/trending/*" -> views.trending(exchange, view);
            case "/api/search" -> views.search(exchange);
            case "/api/sql" -> sql.definitions(exchange);
            case "/api/select" -> sql.select(exchange);
            case "/api/rejects" -> views.rejects(exchange);
            case "/api/status" -> exchange.json(200, monitor.status());
            case "/api/events" -> feeds.status(exchange, monitor);
            case "/api/topology" -> topology(exchange);
            case "/api/batch" -> exchange.json(202, Map.of("ticket", requestBatch()));
            case "/api/openapi.json" -> Assets.send(exchange, "/openapi.json");
            case "/metrics" ->
                exchange.send(
                        200,
                        "text/plain; version=0.0.4",
                        Metrics.of(monitor.status(), watched).getBytes(UTF_8));
            case "/healthz" -> health(exchange);
            case "/" -> Assets.send(exchange, "/index.html");
            default -> Assets.send(exchange, path);
        }
    }

    private void health(Exchange exchange) throws IOException {
        var served = views.serving().read((generation, rows) -> generation.startedAt());
        if (monitor.promptly().path("stalled").asBoolean()) {
            throw new HttpProblem(503, "the views stand still while records wait");
        }
        exchange.json(200, Map.of("generation", served.generation(), "started", served.value()));
    }

    private long requestBatch() {
        if (!Lease.isHeld(cassandra, Layer.BATCH)) {
            throw new HttpProblem(409, "no batch layer is running to take the request: submit turnout batch");
        }
        return new BatchRequests(cassandra).request(false);
    }

    /** With the number of records in each topic, from which a reader can work out the rates of other applications too. */
    private void topology(Exchange exchange) throws IOException {
        Topologies.Listing listing = topologies
                .read()
                .select(exchange.parameters().get("name"), exchange.parameters().get("type"));
        Map<String, Long> records = new TreeMap<>();
        topics.ends(listing.applications().stream()
                        .flatMap(application -> application.nodes().stream())
                        .filter(node -> node.type() == NodeType.TOPIC
                                && node.name().matches("(?!\\.+$)" + KafkaSettings.TOPIC_NAME))
                        .map(Node::name)
                        .distinct()
                        .toList())
                .byPartition()
                .forEach((partition, end) -> records.merge(partition.topic(), end, Long::sum));
        exchange.json(
                200,
                Map.of("applications", listing.applications(), "problems", listing.problems(), "records", records));
    }

    @Override
    public void close() {
        HttpServer listening = server;
        server = null;
        if (listening != null) {
            listening.stop(0);
        }
        feeds.close();
        sql.console().close();
        threads.shutdownNow();
    }

    /** Where it listens. Fails if the settings would open it to others with no token. */
    public static InetSocketAddress address(Settings settings) {
        return new Guard(settings.http()).address();
    }
}
