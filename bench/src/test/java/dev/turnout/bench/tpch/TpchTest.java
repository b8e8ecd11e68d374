package dev.turnout.bench.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.core.Json;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.engine.Sparks;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.testkit.Layers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** TPC-H's 22 queries as views at scale 0.01, through the speed layer's steps, with no batch run after the load. */
class TpchTest {
    private final Random random = new Random(1);
    private final Map<Tpch.Table, List<Map<String, String>>> current = new LinkedHashMap<>();
    private final List<Envelope> unsent = new ArrayList<>();
    private long offset;

    @Test
    void theViewsEqualTrinosAnswersAndAfterChangesSparks() {
        Catalogue catalogue = new Catalogue();
        ScriptParser.parse(Tpch.script(Tpch.all())).stream()
                .map(statement -> ((SqlStatement.Create) statement).stored(Map.of()))
                .forEach(stored -> catalogue.statements.put(stored.name(), stored));
        Layers layers = new Layers(org.apache.commons.lang3.SerializationUtils.clone(
                new Flow(new Relations(catalogue, new Secret("")).withAllViews().serving(catalogue.viewNames()))));
        Tpch.tables()
                .forEach(table ->
                        current.put(table, new ArrayList<>(table.rows(0.01).toList())));
        current.forEach((table, rows) -> rows.forEach(row -> put(table, row, false)));
        flush(layers);

        SparkSession spark = Sparks.session(Settings.of(SettingsLoader.load(List.of(), Map.of())))
                .newSession();
        spark.conf().set("spark.sql.shuffle.partitions", 1);
        Map<String, List<List<String>>> loaded = new HashMap<>();
        Map<String, Dataset<Row>> oracle = oracle(spark);
        oracle.forEach((name, query) -> {
            loaded.put(name, served(layers, name, query));
            if (!name.equals(Tpch.REVENUE)) {
                List<List<String>> answer = Tpch.answer(name);
                assertThat(loaded.get(name)).as(name).hasSameSizeAs(answer);
                answer.forEach(
                        row -> assertThat(loaded.get(name)).as(name + " " + row).anyMatch(own -> IntStream.range(
                                        0, row.size())
                                .allMatch(i -> roundsTo(own.get(i), row.get(i)))));
            }
        });

        for (int round = 0; round < 4; round++) {
            current.forEach((table, rows) -> IntStream.range(0, rows.size() < 100 ? 0 : 1 + rows.size() / 100)
                    .forEach(i -> change(table, rows)));
            flush(layers);
        }
        oracle(spark).forEach((name, query) -> assertThat(served(layers, name, query))
                .as(name)
                .containsExactlyInAnyOrderElementsOf(Recomputation.rows(query)));
        assertThat(oracle.entrySet())
                .filteredOn(query ->
                        !served(layers, query.getKey(), query.getValue()).equals(loaded.get(query.getKey())))
                .hasSizeGreaterThan(17);
        assertThat(layers.rows(OwnViews.REJECTS.name(), "world")).isEmpty();
    }

    /** Deletes a row, adds one under a new key, or gives one a value of another's. */
    private void change(Tpch.Table table, List<Map<String, String>> rows) {
        int at = random.nextInt(rows.size());
        Map<String, String> row = new HashMap<>(rows.get(at));
        int kind = random.nextInt(4);
        if (kind == 0) {
            put(table, rows.remove(at), true);
            return;
        }
        if (kind == 1) {
            row.put(table.key().get(table.key().size() - 1), Long.toString(1_000_000 + offset));
            rows.add(row);
        } else {
            table.columns().keySet().stream()
                    .filter(column -> !table.key().contains(column) && random.nextBoolean())
                    .forEach(column -> row.put(
                            column, rows.get(random.nextInt(rows.size())).get(column)));
            rows.set(at, row);
        }
        put(table, row, false);
    }

    private void put(Tpch.Table table, Map<String, String> row, boolean deletes) {
        unsent.add(new Envelope(
                Envelope.DECLARED,
                table.name(),
                0,
                0,
                offset++,
                0,
                table.keyOf(row),
                deletes ? null : Json.write(row).getBytes(UTF_8)));
    }

    private void flush(Layers layers) {
        layers.stream(unsent);
        unsent.clear();
    }

    private Map<String, Dataset<Row>> oracle(SparkSession spark) {
        Map<Tpch.Table, Dataset<Row>> texts = new HashMap<>();
        current.forEach((table, rows) -> texts.put(
                table,
                spark.createDataFrame(
                        rows.stream()
                                .map(row -> RowFactory.create(table.columns().keySet().stream()
                                        .map(row::get)
                                        .toArray()))
                                .toList(),
                        Recomputation.asTexts(table))));
        return Recomputation.of(spark, texts);
    }

    private static List<List<String>> served(Layers layers, String name, Dataset<Row> query) {
        return Recomputation.served(layers.rows(name.toUpperCase(Locale.ROOT), "world"), query);
    }

    /** Trino gives an average or a quotient fewer digits than Spark does. */
    private static boolean roundsTo(String own, String trinos) {
        if (!trinos.matches("-?\\d+(\\.\\d+)?") || !own.matches("-?\\d+(\\.\\d+)?")) {
            return own.strip().equals(trinos.strip());
        }
        int scale = Math.min(new BigDecimal(trinos).scale(), new BigDecimal(own).scale());
        return new BigDecimal(own)
                .setScale(scale, RoundingMode.HALF_UP)
                .equals(new BigDecimal(trinos).setScale(scale, RoundingMode.HALF_UP));
    }
}
