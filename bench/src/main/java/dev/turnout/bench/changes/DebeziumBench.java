package dev.turnout.bench.changes;

import static java.util.stream.Collectors.joining;

import dev.turnout.app.local.Jvm;
import dev.turnout.bench.Arena;
import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import dev.turnout.core.Waiting;
import dev.turnout.core.view.Scopes;
import dev.turnout.serving.Query;
import dev.turnout.sql.parse.ScriptParser;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "debezium",
        description = "Views over Debezium's change stream, against the same queries in PostgreSQL.")
public final class DebeziumBench implements Callable<Integer> {
    private static final String TOPIC = "shop.public.things";

    /** Each query as Turnout and as PostgreSQL spell it. */
    private static final Map<String, List<String>> VIEWS = Map.of(
            "NUMBERS",
                    both(
                            "SELECT id, small, large, price, CAST(exact * 1000000000 AS BIGINT) AS e, CAST(single * 16 AS INT) AS s, CAST(FLOOR(ratio) AS BIGINT) AS r FROM things"),
            "GROUPS",
                    both(
                            "SELECT word, mood, COUNT(*) AS n, SUM(price) AS total, MAX(large) AS most FROM things WHERE flag GROUP BY word, mood"),
            "TEXTS",
                    List.of(
                            "SELECT id, md5(essay) AS e, token, doc, lower(hex(raw)) AS r, counts[1] AS c, counts[2] AS gap, tags[1] AS t FROM things",
                            "SELECT id, md5(essay), token, doc, encode(raw, 'hex'), counts[1], counts[2], tags[1] FROM things"),
            "TIMES",
                    List.of(
                            "SELECT id, born, CAST(opens AS STRING) AS o, unix_micros(seen) AS s, unix_micros(noted) AS n, unix_micros(paid) AS p FROM things",
                            "SELECT id, born, opens::text, "
                                    + Stream.of("seen", "noted", "paid")
                                            .map("(extract(epoch FROM %s) * 1000000)::bigint"::formatted)
                                            .collect(joining(", "))
                                    + " FROM things"));

    @Option(names = "--transactions", description = "In each phase (default: 500).")
    int count = 500;

    @Option(names = "--seed")
    long seed = 1;

    private static List<String> both(String query) {
        return List.of(query, query);
    }

    @Override
    public Integer call() throws IOException, SQLException {
        try (Arena arena = new Arena();
                Database server = new Database();
                Deployment deployment = arena.deploy("changes", Map.of());
                Connection database = deployment.awaitValue("PostgreSQL", server::connect)) {
            Transactions transactions = new Transactions(database, seed);
            transactions.commit(count / 5);
            transactions.run("CREATE TABLE marks (id int PRIMARY KEY); INSERT INTO marks VALUES (0)");
            deployment.topics().create(List.of(TOPIC), Map.of(), 3, 1);
            deployment.topics().create(List.of("shop.public.marks"), Map.of(), 1, 1);
            Child debezium = debezium(deployment, server.port);
            Child pipeline = deployment.run(List.of());
            try (debezium;
                    pipeline) {
                awaitMark(deployment, 1);
                deployment.awaitServed();
                deployment.sql(
                        ScriptParser.parse("CREATE TABLE things WITH (KAFKA_TOPIC = '" + TOPIC + "', FORMAT = 'JSON');"
                                + VIEWS.entrySet().stream()
                                        .map(view -> "CREATE TABLE " + view.getKey() + " AS "
                                                + view.getValue().get(0) + ";")
                                        .collect(joining())));
                int wrong = compare("a snapshot", deployment, database);
                List<String> phases =
                        List.of("SELECT 1", "ALTER TABLE things ADD COLUMN later int", "TRUNCATE things", "SELECT 1");
                for (int phase = 0; phase < phases.size(); phase++) {
                    transactions.commit(count / 2);
                    transactions.run(phases.get(phase));
                    transactions.commit(count / 2);
                    transactions.run("INSERT INTO marks VALUES (" + (phase + 1) + ")");
                    awaitMark(deployment, phase + 2);
                    wrong += compare("transactions around " + phases.get(phase), deployment, database);
                }
                deployment.batch();
                return wrong + compare("a batch run", deployment, database) == 0 ? 0 : 1;
            }
        }
    }

    /** Debezium sends changes in the order of their commits. The pause lets those for other partitions land. */
    private static void awaitMark(Deployment deployment, int marks) {
        deployment.await("Debezium", () -> deployment.table("shop.public.marks").size() == marks);
        Waiting.sleep(Duration.ofSeconds(1));
    }

    /** Besides where things are, it is told only to use the plugin that PostgreSQL ships, and not to skip truncates. */
    private static Child debezium(Deployment deployment, int port) throws IOException {
        Path built = Path.of(System.getProperty("turnout.home"), "bench", "debezium", "target");
        Jvm jvm = Jvm.of(
                "dev.turnout.bench.debezium.DebeziumMain",
                List.of("-Xmx512m"),
                List.of(
                        deployment.settings().kafka().bootstrapServers(),
                        "name=shop",
                        "topic.prefix=shop",
                        "connector.class=io.debezium.connector.postgresql.PostgresConnector",
                        "offset.storage.file.filename=" + deployment.directory().resolve("offsets"),
                        "database.hostname=127.0.0.1",
                        "database.port=" + port,
                        "database.user=postgres",
                        "database.dbname=postgres",
                        "plugin.name=pgoutput",
                        "skipped.operations=none"),
                deployment.directory().resolve("debezium.log"));
        return new Child(new Jvm(
                built.resolve("classes") + File.pathSeparator + Files.readString(built.resolve("classpath")),
                jvm.arguments(),
                jvm.log())::start);
    }

    private static int compare(String after, Deployment deployment, Connection database) throws SQLException {
        deployment.awaitServed();
        deployment.await(
                "no view to be set aside", () -> deployment.serving().notices().isEmpty());
        deployment.awaitServed();
        int wrong = 0;
        int rows = 0;
        for (var view : VIEWS.entrySet()) {
            Set<String> expected = rows(database, view.getValue().get(1));
            Set<String> served =
                    deployment
                            .serving()
                            .query(Query.top(view.getKey(), Scopes.WORLD, Query.ALL))
                            .value()
                            .rows()
                            .stream()
                            .map(row -> row.exactColumns().properties().stream()
                                    .map(column -> column.getValue().isBigDecimal()
                                            ? column.getValue().decimalValue().toPlainString()
                                            : column.getValue().asText())
                                    .collect(joining("|")))
                            .collect(Collectors.toSet());
            List<String> differing = Stream.concat(
                            expected.stream()
                                    .filter(row -> !served.contains(row))
                                    .map("missing "::concat),
                            served.stream()
                                    .filter(row -> !expected.contains(row))
                                    .map("extra "::concat))
                    .sorted(Comparator.comparing(row -> row.substring(row.indexOf(' '))))
                    .toList();
            differing.stream().limit(4).forEach(row -> System.out.println("  " + view.getKey() + ": " + row));
            wrong += differing.size();
            rows += expected.size();
        }
        deployment.serving().rejects().rows().stream()
                .limit(3)
                .forEach(reject -> System.out.println(
                        "  rejected: " + reject.columns().path("reason").asText()));
        System.out.printf("After %s: %d rows, %d differ%n", after, rows, wrong);
        return wrong;
    }

    private static Set<String> rows(Connection database, String query) throws SQLException {
        Set<String> rows = new HashSet<>();
        try (Statement statement = database.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    values.add(String.valueOf(result.getString(i)));
                }
                rows.add(String.join("|", values));
            }
        }
        database.commit();
        return rows;
    }
}
