package dev.turnout.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.record.Envelope;
import dev.turnout.simulator.Simulator;
import dev.turnout.testkit.Layers;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** What one more message costs the clauses of time as its key's history grows, through the speed layer's steps, without Spark. */
@Command(
        name = "history",
        description =
                "The cost of a message after ten times the history of its key, and the state that a batch run leaves.")
final class HistoryBench implements Runnable {
    private static final int CHANGES = 1000;
    private static final int ROUNDS = 5;
    private static final int SHORT = 10_000;
    private static final String DECLARED = """
    CREATE STREAM s (k STRING, n INT, ts BIGINT) WITH (KAFKA_TOPIC = 'S', TIMESTAMP = 'ts');
    CREATE TABLE t (k STRING PRIMARY KEY, n INT, ts BIGINT) WITH (KAFKA_TOPIC = 'T', TIMESTAMP = 'ts');
    CREATE TABLE v AS\s""";
    private static final Map<String, String> VIEWS = new TreeMap<>(Map.of(
            "within", "SELECT a.n AS a, b.n AS b FROM s a LEFT JOIN s b WITHIN 5 MINUTES ON a.k = b.k AND a.n != b.n",
            "as of", "SELECT s.n AS a, t.n AS b FROM s JOIN t FOR SYSTEM_TIME AS OF s.ROWTIME ON s.k = t.k",
            "session", "SELECT k, COUNT(*) FROM s WINDOW SESSION (3 MINUTES) GROUP BY k",
            "running sum", "SELECT n, SUM(n) OVER (PARTITION BY k ORDER BY ROWTIME) AS total FROM s"));

    @Override
    public void run() {
        VIEWS.forEach((name, select) -> {
            Key small = new Key(select, SHORT);
            Key large = new Key(select, 10 * SHORT);
            double[] median = IntStream.rangeClosed(0, ROUNDS)
                    .mapToObj(round -> new double[] {small.micros(), large.micros()})
                    .skip(1)
                    .sorted(Comparator.comparingDouble(round -> round[1] / round[0]))
                    .toList()
                    .get(ROUNDS / 2);
            System.out.printf(
                    "%-12s %5.0f µs after 10,000 messages, %5.0f µs after 100,000: %.2f ×. State: %d KiB streamed, %d KiB after a batch run%n",
                    name,
                    median[0],
                    median[1],
                    median[1] / median[0],
                    large.kibibytes(),
                    large.batch().kibibytes());
        });
    }

    /** One key, with a message every minute or so, and a new version of its row in the table after every tenth. */
    private static final class Key {
        private final Layers layers;
        private final Random random = new Random(1);
        private long time = Simulator.EPOCH;
        private int sent;

        Key(String select, int history) {
            layers = GroupsBench.layers(DECLARED + select);
            layers.stream(Stream.generate(this::next).limit(history).toList());
        }

        private Envelope next() {
            time += (long) (random.nextExponential() * 60_000);
            return new Envelope(
                    Envelope.DECLARED,
                    sent % 10 == 0 ? "T" : "S",
                    0,
                    0,
                    sent,
                    0,
                    "k".getBytes(UTF_8),
                    ("{\"k\":\"k\",\"n\":" + sent++ + ",\"ts\":" + time + "}").getBytes(UTF_8));
        }

        /** Each message is a micro-batch of its own. */
        double micros() {
            return Arena.secondsOf(() -> IntStream.range(0, CHANGES).forEach(i -> layers.stream(List.of(next()))))
                    * 1e6
                    / CHANGES;
        }

        Key batch() {
            layers.batch(Duration.ofDays(1));
            return this;
        }

        long kibibytes() {
            return layers.state().entrySet().stream()
                            .mapToLong(entry -> entry.getKey().length() + entry.getValue().length)
                            .sum()
                    >> 10;
        }
    }
}
