package dev.turnout.batch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Leaders;
import dev.turnout.core.flow.Sum;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.engine.BatchViews;
import dev.turnout.engine.BuiltIns;
import dev.turnout.engine.Connector;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Snapshot;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.control.ControlRow;
import dev.turnout.storage.control.ProgressNotes;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Progress;
import dev.turnout.storage.kafka.Cut;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Recomputes every view at the point that the serving generation has reached, and compares it with what is served.
 * It writes nothing. Rows that change while it runs are from a later point, and are passed over.
 */
public final class Audit {
    /** The driver fetches them a partition at a time. */
    private static final int DIFFERENCES_AT_A_TIME = 10_000;

    private final SparkSession spark;
    private final Settings settings;
    private final Cassandra cassandra;
    private final BuiltIns builtIns;

    /** {@code expected} and {@code served} are JSON, or null for no row. */
    public record Difference(
            String table,
            String view,
            String scope,
            String key,
            @Nullable String expected,
            @Nullable String served) implements Serializable {}

    public Audit(SparkSession spark, Settings settings, Cassandra cassandra, BuiltIns builtIns) {
        this.builtIns = builtIns;
        this.spark = spark;
        this.settings = settings;
        this.cassandra = cassandra;
    }

    /** Reports each difference, and returns the generation that it audited. */
    public long run(Consumer<Difference> out) {
        Control control = new ControlRow(cassandra).read();
        Generation generation = control.serving();
        if (generation == null || !control.handOver().published()) {
            throw new TurnoutException("no generation is fully served yet");
        }
        Progress reached = new ProgressNotes(cassandra)
                .read(generation, Progress.Stage.DONE)
                .orElseThrow(() -> new TurnoutException("the serving generation has no progress: run turnout batch"));
        long timestamp = generation.timestampOf(reached.microBatch());
        Snapshot snapshot = new Snapshot(spark, settings, generation.number());
        Flow flow = snapshot.definitions(generation)
                .orElseThrow(() ->
                        new TurnoutException("the serving generation's checkpoint folder is gone: run turnout batch"))
                .flow(spark, settings, builtIns, snapshot, generation.without())
                .without(control.asideIn(generation.number()));
        // A view that is set aside stands at an earlier point, and says so itself.
        List<ViewShape> views = generation.publicViews().stream()
                .filter(view -> control.outageOf(view.name()).isEmpty())
                .toList();
        Dataset<Row> records = new History(spark, settings)
                .before(
                        new Cut(
                                reached.offsets().in(generation.topics()),
                                generation.cut().topics()),
                        generation.cut().offsets());
        JavaPairRDD<String, ViewRow> expected = BatchViews.sums(
                        BatchViews.entities(records, Frames.empty(spark), flow), flow, Horizon.NONE)
                .javaRDD()
                .flatMapToPair(sum ->
                        flow.row(Cell.of(sum._1()), Sum.of(sum._2())).map(row -> new Tuple2<>(sum._1(), row)).stream()
                                .iterator())
                .persist(StorageLevel.DISK_ONLY());
        Connector connector = new Connector(settings.cassandra());
        JavaRDD<Difference> differences = rows(expected, views, connector, generation, timestamp)
                .union(topLists(expected, views, connector, generation, timestamp))
                .union(new ShortlistAudit(connector, generation, timestamp).run(cassandra, expected))
                .persist(StorageLevel.DISK_ONLY());
        try {
            long found = differences.count();
            Generation now = new ControlRow(cassandra).read().serving();
            if (now == null || now.number() != generation.number()) {
                throw new TurnoutException(
                        "a hand-over replaced generation " + generation.number() + " during the check: run it again");
            }
            if (now.added() != generation.added()
                    || now.showsRetired(now.additions().size())) {
                throw new TurnoutException("the definitions changed during the check: run it again");
            }
            if (found > 0) {
                differences
                        .repartition((int) (found / DIFFERENCES_AT_A_TIME) + 1)
                        .toLocalIterator()
                        .forEachRemaining(out);
            }
            return generation.number();
        } finally {
            differences.unpersist();
            expected.unpersist();
        }
    }

    /** Whether a micro-batch after the audited one wrote at this timestamp. Anything else that did is no excuse. */
    static boolean isLater(long written, long audited, Cassandra cassandra, Generation generation) {
        return written > audited
                && new ProgressNotes(cassandra)
                        .read(generation, Progress.Stage.BEGUN)
                        .filter(begun -> written <= generation.timestampOf(begun.microBatch()))
                        .isPresent();
    }

    private static JavaRDD<Difference> rows(
            JavaPairRDD<String, ViewRow> expected,
            List<ViewShape> views,
            Connector connector,
            Generation generation,
            long timestamp) {
        Set<String> audited = views.stream().map(ViewShape::name).collect(Collectors.toSet());
        views.forEach(view ->
                view.trend().ifPresent(trend -> audited.add(trend.shape().name())));
        return JavaSparkContext.fromSparkContext(expected.context())
                .parallelize(IntStream.range(0, ViewReader.RANGES).boxed().toList(), 16)
                .flatMap(range -> new ViewReader(connector.openUntilTaskEnds(), generation)
                        .stored(range)
                        .iterator())
                .mapToPair(stored -> new Tuple2<>(stored.cell().id(), stored))
                .reduceByKey((one, other) -> one.timestamp() > other.timestamp() ? one : other)
                .fullOuterJoin(expected)
                .mapPartitions(joined -> {
                    Cassandra cassandra = connector.openUntilTaskEnds();
                    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(joined, 0), false)
                            .flatMap(pair -> {
                                Cell cell = Cell.of(pair._1());
                                ViewReader.Stored stored = pair._2()._1().orNull();
                                String served = stored == null || stored.row() == null
                                        ? null
                                        : stored.row().json();
                                String wanted = pair._2()._2().isPresent()
                                        ? pair._2()._2().get().json()
                                        : null;
                                boolean fine = Objects.equals(served, wanted)
                                        || !audited.contains(cell.view())
                                        || (stored != null
                                                && isLater(stored.timestamp(), timestamp, cassandra, generation));
                                return fine
                                        ? Stream.empty()
                                        : Stream.of(new Difference(
                                                "merged", cell.view(), cell.scope(), cell.key(), wanted, served));
                            })
                            .iterator();
                });
    }

    private static JavaRDD<Difference> topLists(
            JavaPairRDD<String, ViewRow> expected,
            List<ViewShape> audited,
            Connector connector,
            Generation generation,
            long timestamp) {
        Map<String, ViewShape> views = audited.stream().collect(Collectors.toMap(ViewShape::name, view -> view));
        JavaPairRDD<String, ViewRow> rows = expected.filter(
                        row -> views.containsKey(Cell.of(row._1()).view()))
                .mapToPair(row -> new Tuple2<>(Cell.of(row._1()).scopeId(), row._2()));
        JavaPairRDD<String, Leaders> servedScopes = JavaSparkContext.fromSparkContext(expected.context())
                .parallelize(audited)
                .flatMapToPair(view -> {
                    List<Tuple2<String, Leaders>> scopes = new ArrayList<>();
                    new RankTable(connector.openUntilTaskEnds(), view.topTable())
                            .eachScope(scope -> scopes.add(new Tuple2<>(
                                    new Cell(view.name(), scope, "").scopeId(), new Leaders(generation.topDepth()))));
                    return scopes.iterator();
                });
        return rows.aggregateByKey(
                        new Leaders(generation.topDepth()),
                        (leaders, row) -> {
                            leaders.offer(row.listed(generation.topDepth()));
                            return leaders;
                        },
                        Leaders::merge)
                .union(servedScopes)
                .reduceByKey(Leaders::merge)
                .mapPartitions(scopes -> {
                    Cassandra cassandra = connector.openUntilTaskEnds();
                    List<Difference> differences = new ArrayList<>();
                    scopes.forEachRemaining(scope -> compare(
                            cassandra,
                            generation,
                            timestamp,
                            requireNonNull(views.get(Cell.of(scope._1()).view())),
                            Cell.of(scope._1()).scope(),
                            scope._2().top(),
                            differences));
                    return differences.iterator();
                });
    }

    private static void compare(
            Cassandra cassandra,
            Generation generation,
            long timestamp,
            ViewShape view,
            String scope,
            List<ViewRow> expected,
            List<Difference> out) {
        List<ObjectNode> table = new RankTable(cassandra, view.topTable()).read(scope);
        List<Difference> found = new ArrayList<>();
        compare(view.topTable(), view, scope, expected, table, found);
        if (!found.isEmpty()) {
            // The table and the list are written side by side, so a newer list may be a moment away.
            long begun = new ProgressNotes(cassandra)
                    .read(generation, Progress.Stage.BEGUN)
                    .map(Progress::microBatch)
                    .orElse(0L);
            Waiting.until(Duration.ofSeconds(10), () -> new ProgressNotes(cassandra)
                    .read(generation, Progress.Stage.DONE)
                    .filter(done -> done.microBatch() >= begun)
                    .isPresent());
        }
        Optional<ViewReader.TopList> list =
                new ViewReader(cassandra, generation).topList(view.name(), scope, Integer.MAX_VALUE);
        compare(
                "leaders",
                view,
                scope,
                expected,
                list.map(ViewReader.TopList::rows).orElse(List.of()).stream()
                        .map(ViewRow::columns)
                        .toList(),
                found);
        if (list.isEmpty() || !isLater(list.get().timestamp(), timestamp, cassandra, generation)) {
            out.addAll(found);
        }
    }

    private static void compare(
            String table,
            ViewShape view,
            String scope,
            List<ViewRow> expected,
            List<ObjectNode> served,
            List<Difference> out) {
        for (int i = 0; i < Math.max(expected.size(), served.size()); i++) {
            ObjectNode wanted = i < expected.size() ? expected.get(i).columns() : null;
            ObjectNode found = i < served.size() ? served.get(i) : null;
            if (wanted == null
                    || found == null
                    || !view.allColumns().stream()
                            .allMatch(column -> same(
                                    wanted.path(column),
                                    found.path(found.has(column) ? column : column.toLowerCase(Locale.ROOT))))) {
                out.add(new Difference(
                        table,
                        view.name(),
                        scope,
                        "rank " + (i + 1),
                        Objects.toString(wanted, null),
                        Objects.toString(found, null)));
            }
        }
    }

    /** Cassandra prints a decimal in its own way, nested values as text, and NaN and the infinities as null. */
    private static boolean same(JsonNode wanted, JsonNode found) {
        return wanted.equals(found)
                || (wanted.isContainerNode()
                        && found.isTextual()
                        && wanted.equals(Json.read(found.asText(), JsonNode.class)))
                || (wanted.isNumber()
                        && found.isNumber()
                        && wanted.decimalValue().compareTo(found.decimalValue()) == 0)
                || (found.isNull() && wanted.asText().matches("NaN|-?Infinity"));
    }
}
