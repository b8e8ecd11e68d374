package dev.turnout.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.turnout.core.Json;
import dev.turnout.core.Waiting;
import dev.turnout.core.view.Scopes;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.handover.Generation;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.producer.ProducerRecord;
import picocli.CommandLine.Command;

@Command(name = "port", description = "Reads through the Postgres port, beside the same reads in plain CQL.")
final class PortBench implements Callable<Integer> {
    private static final int ROWS = 10_000;
    private static final int ROUNDS = 15;

    /** The pipeline's JVM optimises only code that has run this often. */
    private static final int WARM_UP_READS = 120_000;

    private static final String SCRIPT = """
    CREATE STREAM sales (id BIGINT, shop INT, n INT) WITH (KAFKA_TOPIC = 'sales');
    CREATE TABLE sold AS SELECT id, SUM(n) AS n, MAX(shop) AS shop FROM sales GROUP BY id;
    CREATE TABLE seen AS SELECT id, SUM(n) AS n FROM sales WHERE n IN (SELECT n FROM sales) GROUP BY id""";
    private static final String JOIN = "SELECT SUM(a.n - b.n) FROM sold a JOIN seen b ON a.id = b.id";

    private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();

    @Override
    public Integer call() throws IOException {
        try (Arena arena = new Arena();
                Deployment deployment = arena.deploy("port", Map.of());
                Sender sender = new Sender(deployment.settings().kafka())) {
            Child pipeline = deployment.run(List.of());
            try (pipeline) {
                deployment.awaitServed();
                deployment.sql(ScriptParser.parse(SCRIPT));
                sender.sendUncounted(
                        IntStream.range(0, ROWS).mapToObj(PortBench::sale).toList());
                deployment.awaitServed();
                deployment.batch();
                deployment.awaitServed();
                Generation served =
                        requireNonNull(deployment.serving().control().serving());
                String stored =
                        "SELECT columns FROM turnout." + served.tables().name("batchview") + " WHERE generation = "
                                + served.number() + " AND scope = 'world' AND view_name = ? AND shard = ?";
                pointReads(deployment, stored);
                scans(deployment, stored);
                whileChanging(deployment, sender);
            }
        }
        return 0;
    }

    private static ProducerRecord<byte[], byte[]> sale(int number) {
        return new ProducerRecord<>(
                "sales",
                Json.write(Map.of("id", number % ROWS, "shop", number % 50, "n", 1 + number % 997))
                        .getBytes(UTF_8));
    }

    private void pointReads(Deployment deployment, String stored) {
        List<String> keys = IntStream.range(0, ROWS).mapToObj(Integer::toString).toList();
        BiConsumer<String, List<Consumer<String>>> compare = (name, ways) -> {
            ways.forEach(way -> {
                for (long reads = 0; reads < WARM_UP_READS; ) {
                    reads += Readers.measure(keys, way, 5).getTotalCount();
                }
            });
            List<Histogram> micros =
                    ways.stream().map(way -> Readers.measure(keys, way, 10)).toList();
            System.out.printf(
                    "%s: p99 %.1f ms and %,d a second; in CQL %.1f ms and %,d; ratio %.1f%n",
                    name,
                    micros.get(0).getValueAtPercentile(99) / 1e3,
                    micros.get(0).getTotalCount() / 10,
                    micros.get(1).getValueAtPercentile(99) / 1e3,
                    micros.get(1).getTotalCount() / 10,
                    (double) micros.get(0).getValueAtPercentile(99)
                            / micros.get(1).getValueAtPercentile(99));
        };
        compare.accept(
                "A row by key",
                List.of(
                        key -> ask(deployment, "SELECT * FROM sold WHERE id = ?", Long.valueOf(key)),
                        key -> requireNonNull(deployment
                                .cassandra()
                                .execute(
                                        stored + " AND row_key = ?",
                                        "SOLD",
                                        Math.floorMod(key.hashCode(), ViewReader.shards(Scopes.WORLD)),
                                        key)
                                .one())));
        compare.accept(
                "The top 20",
                List.of(key -> ask(deployment, "SELECT * FROM sold ORDER BY n DESC LIMIT 20"), key -> deployment
                        .cassandra()
                        .execute("SELECT * FROM turnout.top_sold WHERE scope = 'world' LIMIT 20")
                        .all()));
    }

    private void scans(Deployment deployment, String stored) {
        for (String query : List.of(
                "SELECT * FROM sold WHERE shop = 7 AND n > 500",
                "SELECT shop, SUM(n), COUNT(*) FROM sold GROUP BY shop",
                JOIN)) {
            double ours = warm(() -> ask(deployment, query));
            double plain = warm(() -> Stream.of("SOLD", "SEEN")
                    .limit(query.equals(JOIN) ? 2 : 1)
                    .forEach(view -> IntStream.range(0, ViewReader.shards(Scopes.WORLD))
                            .forEach(shard -> deployment
                                    .cassandra()
                                    .execute(stored, view, shard)
                                    .forEach(row -> row.getString(0)))));
            System.out.printf(
                    "%s: %.0f ms; reading the rows in CQL %.0f ms; ratio %.1f%n",
                    query, 1e3 * ours, 1e3 * plain, ours / plain);
        }
        System.out.printf(
                "Six joins at once: all answered in %.0f ms%n",
                1e3
                        * Arena.secondsOf(() -> IntStream.range(0, 6)
                                .mapToObj(i -> CompletableFuture.runAsync(
                                        () -> ask(deployment, JOIN), task -> new Thread(task).start()))
                                .toList()
                                .forEach(CompletableFuture::join)));
    }

    private static double warm(Runnable work) {
        return Arena.median(IntStream.range(0, 2 * ROUNDS)
                .mapToObj(round -> Arena.secondsOf(work))
                .toList()
                .subList(ROUNDS, 2 * ROUNDS));
    }

    /** The two views must agree, while each micro-batch changes both. */
    private void whileChanging(Deployment deployment, Sender sender) {
        AtomicInteger sent = new AtomicInteger();
        List<Double> joins = new CopyOnWriteArrayList<>();
        Runnable send = () -> sender.sendUncounted(Stream.generate(sent::incrementAndGet)
                .limit(20)
                .map(PortBench::sale)
                .toList());
        Supplier<Double> freshness = () -> Arena.median(Stream.generate(() -> Arena.secondsOf(deployment::awaitServed))
                .limit(2 * ROUNDS)
                .toList());
        AtomicBoolean going = new AtomicBoolean(true);
        CompletableFuture<Void> traffic = CompletableFuture.runAsync(
                () -> {
                    while (going.get()) {
                        send.run();
                        Waiting.sleep(Duration.ofMillis(20));
                    }
                },
                task -> new Thread(task).start());
        double alone = Math.min(freshness.get(), freshness.get());
        CompletableFuture<Void> reader = CompletableFuture.runAsync(
                () -> {
                    while (going.get()) {
                        joins.add(Arena.secondsOf(() -> {
                            if (ask(deployment, JOIN) != 0) {
                                throw new IllegalStateException("one statement saw two points");
                            }
                        }));
                    }
                },
                task -> new Thread(task).start());
        double beside = freshness.get();
        going.set(false);
        Stream.of(traffic, reader).forEach(CompletableFuture::join);
        System.out.printf(
                "While both views change: %d joins agreed, in %s s. Freshness %.2f s beside them, %.2f s alone%n",
                joins.size(), Arena.spread(joins, "%.2f"), beside, alone);
    }

    /** Reads all rows, and returns the first number of the last. */
    private long ask(Deployment deployment, String sql, Object... parameters) {
        try {
            Connection known = idle.poll();
            Connection connection = known == null ? deployment.connect() : known;
            try (PreparedStatement query = connection.prepareStatement(sql)) {
                for (int i = 0; i < parameters.length; i++) {
                    query.setObject(i + 1, parameters[i]);
                }
                ResultSet rows = query.executeQuery();
                Long last = null;
                while (rows.next()) {
                    last = rows.getLong(1);
                }
                return requireNonNull(last, "no rows");
            } finally {
                idle.add(connection);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
