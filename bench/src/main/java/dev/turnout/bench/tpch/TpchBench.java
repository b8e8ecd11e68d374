package dev.turnout.bench.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.turnout.bench.Arena;
import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Sender;
import dev.turnout.core.Json;
import dev.turnout.core.view.Scopes;
import dev.turnout.engine.Sparks;
import dev.turnout.serving.Query;
import dev.turnout.sql.parse.ScriptParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "tpch", description = "TPC-H's 22 queries as views: what one changed order costs, beside a recompute.")
public final class TpchBench implements Callable<Integer> {
    private static final int CHUNK = 20_000;

    @Option(names = "--scale", description = "TPC-H's scale factor (default: 0.1).")
    double scale = 0.1;

    @Option(names = "--orders", description = "How many are changed, one at a time (default: 15).")
    int orders = 15;

    private final Map<Tpch.Table, List<Map<String, String>>> current = new LinkedHashMap<>();

    @Override
    public Integer call() throws IOException {
        Tpch.tables()
                .forEach(table ->
                        current.put(table, new ArrayList<>(table.rows(scale).toList())));
        try (Arena arena = new Arena();
                Deployment deployment = arena.deploy("tpch", Map.of());
                Sender sender = new Sender(deployment.settings().kafka())) {
            deployment
                    .topics()
                    .createForSources(
                            current.keySet().stream().map(Tpch.Table::name).toList());
            current.forEach((table, rows) -> {
                for (int from = 0; from < rows.size(); from += CHUNK) {
                    sender.sendUncounted(rows.subList(from, Math.min(rows.size(), from + CHUNK)).stream()
                            .map(row -> record(table, row))
                            .toList());
                }
            });
            try (Child pipeline = deployment.run(List.of())) {
                deployment.awaitServed();
                deployment.sql(ScriptParser.parse(Tpch.script(Tpch.all())));
                double recompute = deployment.serving().control().runs().get(0).millis() / 1e3;
                Random random = new Random(1);
                List<Double> changes = IntStream.range(0, orders)
                        .mapToObj(i -> changeAnOrder(random))
                        .map(change -> Arena.secondsOf(() -> {
                            sender.sendUncounted(change);
                            deployment.awaitServed();
                        }))
                        .toList();
                System.out.printf(
                        Locale.ROOT,
                        "%,d rows. A batch run takes %.0f s, and one changed order %s s: %.0f × less. %d MiB of the heap are live.%n",
                        current.values().stream().mapToLong(List::size).sum(),
                        recompute,
                        Arena.spread(changes, "%.2f"),
                        recompute / Arena.median(changes),
                        pipeline.heap());
                requireExact(deployment);
            }
        }
        return 0;
    }

    private static ProducerRecord<byte[], byte[]> record(Tpch.Table table, Map<String, String> row) {
        return new ProducerRecord<>(
                table.name(), table.keyOf(row), Json.write(row).getBytes(UTF_8));
    }

    /** Gives an order another's customer and priority, and each of its lines another's price and quantity. */
    private List<ProducerRecord<byte[], byte[]>> changeAnOrder(Random random) {
        List<Map<String, String>> all = rowsOf("orders");
        String order = requireNonNull(all.get(random.nextInt(all.size())).get("o_orderkey"));
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        Map<String, List<String>> changing = Map.of(
                "orders",
                List.of("o_custkey", "o_orderpriority"),
                "lineitem",
                List.of("l_extendedprice", "l_quantity"));
        current.forEach((table, rows) -> {
            List<String> columns = changing.getOrDefault(table.name(), List.of());
            for (Map<String, String> row : columns.isEmpty() ? List.<Map<String, String>>of() : rows) {
                if (order.equals(row.get(table.key().get(0)))) {
                    Map<String, String> other = rows.get(random.nextInt(rows.size()));
                    columns.forEach(column -> row.put(column, requireNonNull(other.get(column))));
                    records.add(record(table, row));
                }
            }
        });
        return records;
    }

    private List<Map<String, String>> rowsOf(String name) {
        return current.entrySet().stream()
                .filter(table -> table.getKey().name().equals(name))
                .findFirst()
                .orElseThrow()
                .getValue();
    }

    /** No batch run has followed the changes. */
    private void requireExact(Deployment deployment) {
        SparkSession spark = Sparks.session(deployment.settings());
        Map<Tpch.Table, Dataset<Row>> texts = new HashMap<>();
        current.forEach((table, rows) -> {
            Path file = deployment.directory().resolve(table.name() + ".jsonl");
            Deployment.write(file, rows.stream().map(Json::write).collect(joining("\n")));
            texts.put(table, spark.read().schema(Recomputation.asTexts(table)).json(file.toString()));
        });
        Recomputation.of(spark, texts).forEach((name, query) -> {
            List<List<String>> served = Recomputation.served(
                    deployment
                            .serving()
                            .query(Query.top(name, Scopes.WORLD, Query.ALL))
                            .value()
                            .rows(),
                    query);
            if (!counted(served).equals(counted(Recomputation.rows(query)))) {
                throw new IllegalStateException(name + " differs from Spark SQL's answer");
            }
        });
        System.out.println("Every view equals Spark SQL's answer.");
    }

    private static Map<List<String>, Long> counted(List<List<String>> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }
}
