package dev.turnout.core.settings;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * All settings, typed.
 *
 * @param sources read by the live sources themselves
 * @param source what they were read from, for another process; behind a function, since it holds the secrets
 */
public record Settings(
        Duration horizon,
        int topDepth,
        Duration lease,
        KafkaSettings kafka,
        CassandraSettings cassandra,
        Storage storage,
        Spark spark,
        Speed speed,
        Batch batch,
        Supplier<KeywordSettings> keywords,
        Http http,
        Postgres postgres,
        Local local,
        Map<OutputTopic, String> outputs,
        Set<Extra> without,
        Section sources,
        Secret schemaRegistry,
        List<Path> extensions,
        Supplier<Config> source) {

    public record Storage(String master, String checkpoints) {}

    public record Spark(String master, Map<String, Secret> properties) {}

    public record Speed(int partitions, int maxRecords, Duration stallTimeout) {}

    public record Batch(Schedule schedule, Duration archiveInterval, Duration handOverTimeout, Duration grace) {}

    /** The lists that {@code /metrics} carries, each a view, or a view, a slash and a scope. */
    public record Watched(List<String> views, List<String> trends, int top) {}

    public record Http(String host, int port, Secret token, List<String> allowedOrigins, Watched watched) {
        public String url() {
            return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    public record Postgres(String host, int port, Tls tls) {
        public String address() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    public record Local(
            int kafkaPort,
            int kafkaControllerPort,
            int cassandraPort,
            int cassandraStoragePort,
            long kafkaHeap,
            long cassandraHeap,
            long pipelineHeap) {}

    public static Settings of(Config config) {
        Section root = new Section(config, "");
        Section storage = root.section("storage");
        Section spark = root.section("spark");
        Section speed = root.section("speed");
        Section batch = root.section("batch");
        Section http = root.section("http");
        Section local = root.section("local");
        if (root.duration("lease").toSeconds() < 3 || root.duration("lease").toDays() > 0) {
            throw root.wrong("lease", "3s or more, and less than a day");
        }
        // It travels in a header, which has no agreed encoding beyond ASCII, and loses the spaces at its ends.
        if (!http.text("token").matches("(\\p{Graph}(\\p{Print}{0,4000}\\p{Graph})?)?")) {
            throw http.wrong("token", "up to 4,000 ASCII letters, digits and signs, with no space at either end");
        }
        if (!root.text("sql.schema-registry").matches("(https?://[\\w.~%:@/\\[\\]-]+(,\\s*|$))*")) {
            throw root.wrong("sql.schema-registry", "an http or https URL, or several with commas between them");
        }
        // The word lists are read anew by each batch run, and once here so that a fault shows at start.
        Supplier<KeywordSettings> keywords = () -> KeywordSettings.of(root.section("keywords"));
        requireNonNull(keywords.get());
        return new Settings(
                root.duration("horizon"),
                root.number("top-depth", 1, 1000),
                root.duration("lease"),
                KafkaSettings.of(root.section("kafka")),
                CassandraSettings.of(root.section("cassandra")),
                new Storage(
                        storage.matching("master", ".+", "a path or URI"),
                        storage.matching("checkpoints", ".+", "a path or URI")),
                new Spark(
                        spark.matching(
                                "master",
                                "local(\\[(\\*|[1-9]\\d*)(\\s*,\\s*\\d+)?])?|local-cluster\\[.*]|yarn|[\\w+]+://.+",
                                "a Spark master, such as local[*], yarn or spark://HOST:PORT"),
                        spark.properties("properties")),
                new Speed(
                        speed.number("partitions", 1, 10_000),
                        speed.number("max-records", 1, 1_000_000_000),
                        speed.duration("stall-timeout")),
                new Batch(
                        Schedule.of(batch),
                        batch.duration("archive-interval"),
                        batch.duration("hand-over-timeout"),
                        batch.duration("grace")),
                keywords,
                new Http(
                        http.matching("host", "[\\w.:%-]+", "a host name or an IP address"),
                        port(http, "port"),
                        http.secret("token"),
                        origins(http),
                        new Watched(
                                http.list("metrics.views"),
                                http.list("metrics.trends"),
                                http.number("metrics.top", 1, 100))),
                new Postgres(
                        root.matching("postgres.host", "[\\w.:%-]+", "a host name or an IP address"),
                        port(root, "postgres.port"),
                        Tls.ofServer(root.section("postgres.tls"))),
                new Local(
                        port(local, "kafka-port"),
                        port(local, "kafka-controller-port"),
                        port(local, "cassandra-port"),
                        port(local, "cassandra-storage-port"),
                        local.heap("kafka-heap", 128),
                        local.heap("cassandra-heap", 256),
                        local.heap("pipeline-heap", 512)),
                OutputTopic.of(root.section("outputs")),
                Extra.switchedOff(root),
                root.section("sources"),
                root.section("sql").secret("schema-registry"),
                extensions(config),
                () -> config);
    }

    public static List<Path> extensions(Config config) {
        return new Section(config, "").paths("extensions");
    }

    private static List<String> origins(Section http) {
        List<String> origins = http.list("allowed-origins").stream()
                .map(origin -> origin.toLowerCase(Locale.ROOT).replaceFirst("/$", ""))
                .toList();
        if (!origins.stream().allMatch(origin -> origin.matches("\\*|https?://[\\w.:\\[\\]-]+"))) {
            throw http.wrong("allowed-origins", "a list of origins such as \"https://app.example.org\", or \"*\"");
        }
        return origins;
    }

    private static int port(Section section, String key) {
        return section.number(key, 1, 65_535);
    }
}
