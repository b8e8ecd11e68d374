package dev.turnout.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.turnout.core.Waiting;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.cassandra.Schema;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.producer.ProducerRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What one view costs another. Each pipeline has topics of its own, and is suspended outside its turn. */
@Command(
        name = "views",
        description =
                "A simple view's freshness beside a deep view and beside many, and how soon a new or replaced view is served.")
final class ViewsBench implements Callable<Integer> {
    private static final Duration TICK = Duration.ofMillis(25);
    private static final int PER_TICK = 25;
    private static final Duration WARM_UP = Duration.ofSeconds(30);
    private static final Duration WINDOW = Duration.ofSeconds(15);
    private static final int LEVELS = 6;

    enum Part {
        FRESHNESS,
        BY_HAND,
        NEW_VIEW
    }

    @Option(names = "--only", split = ",", paramLabel = "PART", description = "Any of ${COMPLETION-CANDIDATES}.")
    Set<Part> parts = EnumSet.allOf(Part.class);

    @Option(names = "--rounds", description = "How often each is measured (default: 3).")
    int rounds = 3;

    @Option(names = "--records", description = "How many others a new view has beside it (default: 2000000).")
    int records = 2_000_000;

    private final Figures figures = new Figures();

    @Override
    public Integer call() throws IOException {
        try (Arena arena = new Arena()) {
            if (parts.contains(Part.FRESHNESS)) {
                String deep = IntStream.rangeClosed(1, LEVELS)
                        .mapToObj(level ->
                                "CREATE TABLE $_d%d AS SELECT k %% %d AS k, SUM(n) AS n FROM %s GROUP BY k %% %2$d;"
                                        .formatted(level, keysAt(level), level == 1 ? "$" : "$_d" + (level - 1)))
                        .collect(joining());
                freshness(Subject.inSql(arena, "alone", ""), Subject.inSql(arena, "deep", deep));
                freshness(Subject.inSql(arena, "three", others(2)), Subject.inSql(arena, "thirty", others(29)));
            }
            if (parts.contains(Part.BY_HAND)) {
                freshness(Subject.byHand(arena, "alone_by_hand", 0), Subject.byHand(arena, "deep_by_hand", LEVELS));
            }
            if (parts.contains(Part.NEW_VIEW)) {
                newView(arena);
            }
        }
        figures.print();
        return 0;
    }

    /** How many groups a level of the deep view has. */
    static int keysAt(int level) {
        return 1024 >> level;
    }

    private static String others(int count) {
        return IntStream.range(0, count)
                .mapToObj(view ->
                        "CREATE TABLE $_v%d AS SELECT k %% 50 AS k, COUNT(*) AS c, SUM(n) AS n FROM $ WHERE n > %1$d GROUP BY k %% 50;"
                                .formatted(view))
                .collect(joining());
    }

    private void freshness(Subject one, Subject two) {
        try (one;
                two) {
            for (int round = -1; round < rounds; round++) {
                for (Subject subject : List.of(one, two)) {
                    double p99 = subject.turn(round < 0 ? () -> subject.p99(WARM_UP) : () -> subject.p99(WINDOW));
                    if (round >= 0) {
                        figures.add("Freshness p99, " + subject.name + " (s)", p99);
                    }
                }
            }
        }
        figures.ratio(
                "p99, " + two.name + " over " + one.name,
                "Freshness p99, " + two.name + " (s)",
                "Freshness p99, " + one.name + " (s)");
    }

    private void newView(Arena arena) {
        try (Subject bare = Subject.inSql(arena, "bare", others(2));
                Subject full = Subject.inSql(arena, "full", others(2))) {
            full.turn(() -> Arena.secondsOf(() -> {
                IntStream.range(0, records / 50_000).forEach(lot -> full.send(full.name, 50_000));
                full.deployment.awaitServed();
            }));
            for (int round = -1; round < rounds; round++) {
                for (Subject subject : List.of(bare, full)) {
                    String topic = subject.name + "_small" + (round + 1);
                    double seconds = subject.turn(() -> subject.untilServed(topic));
                    double replacing = subject.turn(() -> subject.untilReplaced(topic));
                    if (round >= 0) {
                        figures.add("Until a new view is served, " + subject.name + " (s)", seconds);
                        figures.add("Until a replaced view is served, " + subject.name + " (s)", replacing);
                    }
                }
            }
            figures.add("A batch run, full (s)", full.turn(() -> Arena.secondsOf(full.deployment::batch)));
        }
        for (String figure : List.of("Until a new view is served, ", "Until a replaced view is served, ")) {
            figures.ratio(figure + "full over bare", figure + "full (s)", figure + "bare (s)");
        }
    }

    /** A pipeline with a stream, a view that counts its messages, and some more views. In their SQL, $ is the stream. */
    private static final class Subject implements AutoCloseable {
        private static final String COUNTED =
                "CREATE STREAM $ (k INT, n INT) WITH (KAFKA_TOPIC = '$', VALUE_FORMAT = 'JSON'); CREATE TABLE $_all AS SELECT COUNT(*) AS n FROM $;";

        private final String name;
        private final Deployment deployment;
        private final Child process;
        private final Sender sender;
        private final SplittableRandom random = new SplittableRandom(1);
        private long sent;

        private Subject(String name, Deployment deployment, Child process) {
            this.name = name;
            this.deployment = deployment;
            this.process = process;
            sender = new Sender(deployment.settings().kafka());
            process.signal("STOP");
        }

        static Subject inSql(Arena arena, String name, String views) {
            Deployment deployment = arena.deploy(name, Map.of("lease", "20m"));
            Child process = deployment.run(List.of());
            deployment.awaitServed();
            deployment.sql(ScriptParser.parse((COUNTED + views).replace("$", name)));
            return new Subject(name, deployment, process);
        }

        static Subject byHand(Arena arena, String name, int levels) {
            Deployment deployment = arena.deploy(name, Map.of());
            Schema.ensure(deployment.cassandra());
            deployment
                    .cassandra()
                    .alter("CREATE TABLE turnout.top_" + name + "_all (scope text PRIMARY KEY, n bigint)");
            deployment.topics().createForSources(List.of(name));
            return new Subject(
                    name,
                    deployment,
                    deployment.start(
                            ViewsByHandMain.class,
                            List.of(),
                            List.of(deployment.configFile().toString(), name, Integer.toString(levels))));
        }

        double turn(DoubleSupplier work) {
            process.signal("CONT");
            double figure = work.getAsDouble();
            process.signal("STOP");
            return figure;
        }

        void send(String topic, int count) {
            sender.sendUncounted(Stream.generate(() -> new ProducerRecord<byte[], byte[]>(
                            topic,
                            ("{\"k\":" + random.nextInt(10_000) + ",\"n\":" + random.nextInt(100) + "}")
                                    .getBytes(UTF_8)))
                    .limit(count)
                    .toList());
        }

        private long counted(String topic) {
            Row row = deployment
                    .cassandra()
                    .execute("SELECT n FROM turnout.top_" + topic + "_all WHERE scope = 'world'")
                    .one();
            return row == null ? 0 : row.getLong(0);
        }

        /** From Kafka's acknowledgement to the first read that shows a message. The first three seconds do not count. */
        double p99(Duration length) {
            Queue<long[]> unseen = new ConcurrentLinkedQueue<>();
            Histogram millis = new Histogram(3);
            long from = System.nanoTime() + TimeUnit.SECONDS.toNanos(3);
            Loop reader = new Loop(
                    () -> {
                        for (long shown = counted(name); !unseen.isEmpty() && unseen.element()[0] <= shown; ) {
                            long acknowledged = unseen.remove()[1];
                            if (acknowledged > from) {
                                millis.recordValue((System.nanoTime() - acknowledged) / 1_000_000);
                            }
                        }
                    },
                    TICK);
            try (reader) {
                for (long due = System.nanoTime(); due < from + length.toNanos(); due += TICK.toNanos()) {
                    Waiting.sleep(Duration.ofNanos(due - System.nanoTime()));
                    send(name, PER_TICK);
                    sent += PER_TICK;
                    unseen.add(new long[] {sent, System.nanoTime()});
                }
                deployment.await("the last messages", unseen::isEmpty);
            }
            require(sent, counted(name));
            return millis.getValueAtPercentile(99) / 1e3;
        }

        double untilServed(String topic) {
            deployment.topics().createForSources(List.of(topic));
            send(topic, 1000);
            Waiting.sleep(Duration.ofSeconds(2));
            return until(topic, COUNTED, 1000);
        }

        double untilReplaced(String topic) {
            return until(topic, "CREATE OR REPLACE TABLE $_all AS SELECT 2 * COUNT(*) AS n FROM $", 2000);
        }

        private double until(String topic, String script, long count) {
            double seconds = Arena.secondsOf(() -> deployment.sql(ScriptParser.parse(script.replace("$", topic))));
            require(count, counted(topic));
            return seconds;
        }

        private static void require(long expected, long served) {
            if (expected != served) {
                throw new IllegalStateException("a view counts " + served + " of " + expected + " messages");
            }
        }

        @Override
        public void close() {
            process.close();
            sender.close();
            deployment.close();
        }
    }
}
