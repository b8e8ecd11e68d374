package dev.turnout.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import dev.turnout.app.Main;
import dev.turnout.app.local.Jvm;
import dev.turnout.app.local.Ports;
import dev.turnout.app.run.BatchJob;
import dev.turnout.app.run.SqlHost;
import dev.turnout.app.run.Visibility;
import dev.turnout.core.Json;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.core.view.ViewRow;
import dev.turnout.recount.Tables;
import dev.turnout.serving.Answer;
import dev.turnout.serving.Query;
import dev.turnout.serving.ServingLayer;
import dev.turnout.serving.StatusReader;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One Turnout's keyspace, topics and folders on some servers, as an operator and a reader would use them. */
public final class Deployment implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final Path directory;
    private final Settings settings;
    private final Cassandra cassandra;
    private final Topics topics;

    /**
     * @param name of its keyspace, and the prefix of its topics
     * @param overrides settings, among them the addresses of the servers
     */
    public Deployment(Path directory, String name, Map<String, Object> overrides) {
        this.directory = directory;
        Map<String, Object> values = new HashMap<>(Map.of(
                "cassandra.keyspace",
                name,
                "storage.master",
                directory.resolve("master").toString(),
                "storage.checkpoints",
                directory.resolve("checkpoints").toString(),
                "http.port",
                requireNonNull(Ports.unused().get("http.port")),
                "batch.schedule",
                "off",
                "batch.grace",
                "1s",
                "lease",
                "5s"));
        Stream.of("rsvps", "events", "posts", "rejects", "topology", "ingests")
                .forEach(topic -> values.put("kafka.topics." + topic, name + "_" + topic));
        values.put("postgres.port", requireNonNull(Ports.unused().get("postgres.port")));
        values.putAll(overrides);
        write(
                configFile(),
                ConfigFactory.parseMap(values)
                        .root()
                        .render(ConfigRenderOptions.concise().setFormatted(true)));
        settings = Settings.of(SettingsLoader.load(List.of(configFile()), Map.of()));
        cassandra = Cassandra.forCommand(settings.cassandra());
        topics = new Topics(settings.kafka());
    }

    public static void write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path directory() {
        return directory;
    }

    public Path configFile() {
        return directory.resolve("turnout.conf");
    }

    public Settings settings() {
        return settings;
    }

    public Cassandra cassandra() {
        return cassandra;
    }

    public Topics topics() {
        return topics;
    }

    public ServingLayer serving() {
        return new ServingLayer(cassandra);
    }

    /** A connection to its Postgres port. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://" + settings.postgres().address() + "/turnout?loginTimeout=10",
                "turnout",
                settings.http().token().reveal());
    }

    public ObjectNode status() {
        return new StatusReader(settings, cassandra, topics).read();
    }

    /** Starts {@code turnout run} in a JVM of its own. */
    public Child run(List<String> jvmOptions, String... arguments) {
        return start(Main.class, jvmOptions, command("run", arguments));
    }

    /** The arguments of a {@code turnout} command against this deployment. */
    public List<String> command(String name, String... arguments) {
        return Stream.concat(Stream.of(name, "--config", configFile().toString()), Stream.of(arguments))
                .toList();
    }

    /** Starts any program with the heap and the collector that a pipeline gets. */
    public Child start(Class<?> program, List<String> jvmOptions, List<String> arguments) {
        List<String> options = new ArrayList<>(List.of(
                "-Xmx2g",
                Jvm.pipelineOptions(),
                "-Dturnout.log=" + directory.resolve("pipeline.log"),
                "-Djava.io.tmpdir=" + directory));
        options.addAll(jvmOptions);
        return new Child(
                Jvm.of(program.getName(), options, arguments, directory.resolve("pipeline-output.log"))::start);
    }

    /** Waits for something, through failures of the servers. */
    public void await(String what, BooleanSupplier condition) {
        Instant deadline = Instant.now().plus(PATIENCE);
        for (RuntimeException last = null; ; Waiting.sleep(Duration.ofMillis(50))) {
            try {
                if (condition.getAsBoolean()) {
                    return;
                }
            } catch (RuntimeException e) {
                last = e;
            }
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("gave up waiting for " + what + "; status: " + status(), last);
            }
        }
    }

    public <T> T awaitValue(String what, Supplier<Optional<T>> value) {
        AtomicReference<Optional<T>> found = new AtomicReference<>(Optional.empty());
        await(what, () -> found.updateAndGet(before -> value.get()).isPresent());
        return requireNonNull(found.get()).orElseThrow();
    }

    /** Waits until all that Kafka holds now is served, in the public tables too. */
    public void awaitServed() {
        Offsets ends = awaitValue(
                "a generation", () -> Optional.ofNullable(serving().control().serving())
                        .filter(generation -> generation.cut().isOf(topics.ids(generation.topics())))
                        .map(generation -> topics.ends(generation.topics())));
        Visibility visibility = new Visibility(serving(), topics);
        await("the views to catch up", () -> visibility.shows(ends));
    }

    public long batch() {
        return new BatchJob(settings, cassandra, false).run(false, false);
    }

    public List<ObjectNode> query(Query query) {
        return serving().query(query).value().rows().stream()
                .map(ViewRow::columns)
                .toList();
    }

    /** Runs a script, and waits until the views have caught up. */
    public List<Answer> sql(List<SqlStatement> statements) {
        List<Answer> printed = new ArrayList<>();
        new SqlHost(settings, serving(), topics, false, message -> {}, printed::add).run(statements, true);
        return printed;
    }

    /** A compacted JSON topic, read to its end. */
    public Map<String, ObjectNode> table(String topic) {
        Map<String, ObjectNode> latest = new HashMap<>();
        KafkaClients.readAll(
                settings.kafka(),
                topic,
                record -> latest.compute(
                        new String(record.key(), UTF_8),
                        (key, old) -> record.value() == null ? null : Json.object(new String(record.value(), UTF_8))));
        return latest;
    }

    /** How the full scan, the top list and the public table of every scope differ from a recount. */
    public List<String> differences(Tables expected, Collection<String> views) {
        return differences(expected, views, scope -> true);
    }

    /** The same, for some of the scopes. */
    public List<String> differences(Tables expected, Collection<String> views, Predicate<String> chosen) {
        List<String> differences = new ArrayList<>();
        for (String view : views) {
            RankTable table = new RankTable(cassandra, "top_" + view);
            Set<String> scopes = new TreeSet<>(expected.scopes(view));
            table.eachScope(scopes::add);
            scopes.removeIf(chosen.negate());
            for (String scope : scopes) {
                int depth = settings.topDepth();
                expected.difference(view, scope, Query.ALL, query(Query.top(view, scope, Query.ALL)))
                        .ifPresent(found -> differences.add("scan of " + found));
                expected.difference(view, scope, depth, query(Query.top(view, scope, depth)))
                        .ifPresent(found -> differences.add("top of " + found));
                expected.difference(view, scope, depth, table.read(scope))
                        .ifPresent(found -> differences.add("public table of " + found));
            }
        }
        return differences;
    }

    @Override
    public void close() {
        topics.close();
        cassandra.close();
    }

    /** Runs a script, and does not wait for its views. */
    public void define(List<SqlStatement> statements) {
        new SqlHost(settings(), serving(), topics(), false, message -> {}, answer -> {}).run(statements, false);
    }
}
