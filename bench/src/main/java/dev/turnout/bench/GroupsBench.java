package dev.turnout.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.flow.Flow;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.Secret;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.testkit.Layers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;

/** What one more message costs a view whose join key and group are large, through the speed layer's steps, without Spark. */
@Command(
        name = "groups",
        description = "The cost of one change to a large SQL group and join key, over that to a small one.")
final class GroupsBench implements Runnable {
    private static final int CHANGES = 2000;
    private static final int ROUNDS = 5;
    private static final Map<String, String> VIEWS = new TreeMap<>(Map.of(
            "sum", "SELECT k, COUNT(*), SUM(n) FROM s GROUP BY k",
            "max and distinct", "SELECT k, MAX(n), COUNT_DISTINCT(n) FROM s GROUP BY k",
            "topk and latest", "SELECT k, TOPK(n, 3), LATEST_BY_OFFSET(n) FROM s GROUP BY k",
            "join", "SELECT name, COUNT(*) FROM s JOIN t ON k = id GROUP BY name"));

    private long offset;

    @Override
    public void run() {
        VIEWS.forEach((name, select) -> {
            Layers small = filled(select, 2000);
            Layers large = filled(select, 200_000);
            double[][] rounds = IntStream.rangeClosed(0, ROUNDS)
                    .mapToObj(round -> new double[] {micros(small, 2000), micros(large, 200_000)})
                    .skip(1)
                    .sorted(Comparator.comparingDouble(round -> round[1] / round[0]))
                    .toArray(double[][]::new);
            double[] median = rounds[ROUNDS / 2];
            System.out.printf(
                    "%-17s %6.0f µs with 2,000 members, %6.0f µs with 200,000: %.2f ×%n",
                    name, median[0], median[1], median[1] / median[0]);
        });
    }

    /** Both layers for a script whose last view is V. */
    static Layers layers(String script) {
        Catalogue catalogue = new Catalogue();
        ScriptParser.parse(script).stream()
                .map(statement -> ((SqlStatement.Create) statement).stored(Map.of()))
                .forEach(stored -> catalogue.statements.put(stored.name(), stored));
        return new Layers(
                new Flow(new Relations(catalogue, new Secret("")).withAllViews().serving(List.of("V"))));
    }

    private Layers filled(String select, int members) {
        Layers layers = layers(
                "CREATE STREAM s (k STRING, n INT); CREATE TABLE t (id STRING PRIMARY KEY, name STRING); CREATE TABLE v AS "
                        + select);
        layers.stream(List.of(message("T", "{\"id\":\"k\",\"name\":\"one\"}")));
        layers.stream(IntStream.range(0, members).mapToObj(this::member).toList());
        return layers;
    }

    /**
     * Each change is a micro-batch of its own. The state is put back after every hundred, so that the group keeps its
     * size: to copy a large state after each would leave that one alone with cold CPU caches.
     */
    private double micros(Layers layers, int members) {
        Map<String, byte[]> before = new HashMap<>(layers.state());
        long nanos = 0;
        for (int i = 0; i < CHANGES; i++) {
            List<Envelope> change = List.of(member(members + i));
            long started = System.nanoTime();
            layers.stream(change);
            nanos += System.nanoTime() - started;
            if (i % 100 == 99) {
                layers.state().clear();
                layers.state().putAll(before);
            }
        }
        return nanos / 1000.0 / CHANGES;
    }

    private Envelope member(int n) {
        return message("S", "{\"k\":\"k\",\"n\":" + n + "}");
    }

    private Envelope message(String topic, String value) {
        return new Envelope(Envelope.DECLARED, topic, 0, 0, offset++, 0, null, value.getBytes(UTF_8));
    }
}
