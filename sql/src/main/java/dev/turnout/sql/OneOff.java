package dev.turnout.sql;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Sum;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.analyse.Catalyst;
import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.analyse.Optimiser;
import dev.turnout.sql.analyse.Query;
import dev.turnout.sql.analyse.Read;
import dev.turnout.sql.analyse.Sessions;
import dev.turnout.sql.expression.KsqlAggregates;
import dev.turnout.sql.expression.Reported;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.instant.Table;
import dev.turnout.sql.lower.Relation;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.parse.Select;
import dev.turnout.sql.run.Tuple;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;

/**
 * A {@code SELECT} that is run once, over the rows that a batch run would give. It is analysed as a view's query is.
 * Its aggregates are computed by a view's operators, where there are such, so that they come out the same to the last
 * digit. Spark runs the rest.
 */
public final class OneOff {
    private static final String TAP = "_select ";
    private static final int MOST_FAILURES = 10;

    private final Respelled text;
    private final Relations relations;
    private final List<ViewShape> javaViews;
    private final Set<String> viewsRead = new TreeSet<>();

    /** Each {@link Read} in it is of a {@link Kept}. */
    private final LogicalPlan plan;

    private final Set<String> taps = new HashSet<>();

    /**
     * Its rows, with names for their columns.
     *
     * @param failures why some value is NULL, or some row is left out: what a view would list as rejects
     */
    public record Result(List<String> columns, List<ObjectNode> rows, List<String> failures) {}

    /** Rows that the batch run leaves in the tallies of one view: a view in Java, or one that shows nothing. */
    private record Kept(String name, StructType schema, int visible, List<Integer> keys, Kind kind)
            implements Read.Input {
        Kept(String name, StructType schema) {
            this(name, schema, schema.size(), List.of(), Kind.LIST);
        }
    }

    private record Reading(Respelled text, LogicalPlan plan) {}

    OneOff(Select select, Relations relations, List<ViewShape> javaViews) {
        this.relations = relations;
        this.javaViews = javaViews;
        Reading reading = read(select);
        text = reading.text;
        plan = Catalyst.about(text, () -> tapped(reading.plan));
    }

    /** A text that is no query as ksqlDB writes texts and lambdas may be one as Spark does. */
    private Reading read(Select select) {
        try {
            return read(
                    select,
                    select.toSpark(
                            false, name -> relations.has(name) || javaView(name).isPresent()));
        } catch (TurnoutException first) {
            try {
                return read(select, select.withSparksSigns());
            } catch (TurnoutException second) {
                throw first;
            }
        }
    }

    private Reading read(Select select, Respelled spelling) {
        Query query = new Query(
                select,
                spelling,
                name -> relations.has(name.text())
                        ? relations.open(name, select)
                        : javaView(name.text()).<Read.Input>map(this::rowsOf).orElseGet(() -> relations.open(name)),
                relations.functions(),
                Query.Use.IN_SPARK);
        return new Reading(
                spelling,
                Catalyst.about(spelling, () -> Optimiser.prepared(ComputeCurrentTime.apply(query.resolve(false)))));
    }

    private Optional<ViewShape> javaView(String name) {
        return javaViews.stream()
                .filter(view -> view.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** A view in Java gives the rows of {@code world}. */
    private Kept rowsOf(ViewShape view) {
        viewsRead.add(view.name());
        return new Kept(view.name(), Table.of(view).schema());
    }

    /** Has the batch run keep the rows of each outermost aggregate that it can compute, and of each other leaf. */
    private LogicalPlan tapped(LogicalPlan node) {
        if (node instanceof Read read && read.relation() instanceof Relation relation) {
            if (taps.add(TAP + relation.part())) {
                relations.tap(relation, TAP + relation.part());
            }
            return new Project(
                    Trees.named(Trees.list(read.output())),
                    new Read(new Kept(TAP + relation.part(), relation.schema()), read.columns()));
        }
        if (node instanceof Aggregate aggregate) {
            try {
                String tap = TAP + taps.size();
                relations.tap(aggregate, text, tap);
                taps.add(tap);
                return new Read(new Kept(tap, node.schema()), Trees.list(node.output()));
            } catch (TurnoutException noOperator) {
                if (Sessions.areIn(aggregate)
                        || Trees.plain(aggregate.aggregateExpressions()).stream()
                                .flatMap(Trees::each)
                                .anyMatch(KsqlAggregates::isOne)) {
                    throw noOperator;
                }
            }
        }
        return Trees.inSubqueries((LogicalPlan) node.mapChildren(this::tapped), this::tapped);
    }

    /** What computes the rows that it reads, besides the views in Java that {@link #selection} keeps. */
    public Plan.Part plan() {
        return relations.plan();
    }

    public Plan.Selection selection() {
        return Plan.Selection.only(List.copyOf(viewsRead));
    }

    public Set<String> declaredTopics() {
        return relations.topics();
    }

    public boolean readsSources() {
        return relations.readsBuiltIn() || !viewsRead.isEmpty();
    }

    /** Runs it. {@code sums} are those of a batch run of {@code flow}, by cell. */
    public Result run(SparkSession shared, Dataset<Tuple2<String, byte[]>> sums, Flow flow, int mostRows) {
        SparkSession spark = shared.newSession();
        relations.functions().runIn(flow);
        spark.conf().set("spark.sql.legacy.timeParserPolicy", "CORRECTED");
        CollectionAccumulator<String> failures = spark.sparkContext().collectionAccumulator();
        JavaRDD<Tuple2<String, byte[]>> all = sums.javaRDD().persist(StorageLevel.DISK_ONLY());
        try {
            Dataset<Row> result = Dataset.ofRows(
                    spark,
                    Trees.everywhere(
                            plan,
                            node -> node instanceof Read read
                                    ? leaf(spark, read, all, flow)
                                    : Trees.inExpressions(
                                            node, expression -> Reported.throughout(expression, failures))));
            List<String> names = distinct(List.of(result.columns()));
            List<ObjectNode> rows = rows(mostRows == Integer.MAX_VALUE ? result : result.limit(mostRows), names);
            return new Result(
                    names,
                    rows,
                    Stream.concat(failures.value().stream(), rejects(all, flow).stream())
                            .distinct()
                            .toList());
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            throw e instanceof TurnoutException known ? known : text.at(0).error(TurnoutException.describe(e));
        } finally {
            all.unpersist();
        }
    }

    /** A name that comes again gets its column's number. */
    public static List<String> distinct(List<String> columns) {
        List<String> names = new ArrayList<>();
        columns.forEach(name -> names.add(names.contains(name) ? name + "_" + (names.size() + 1) : name));
        return names;
    }

    private LogicalPlan leaf(SparkSession spark, Read read, JavaRDD<Tuple2<String, byte[]>> sums, Flow flow) {
        StructType schema = read.relation().schema();
        String prefix = new Cell(read.relation().name(), Scopes.WORLD, "").id();
        JavaRDD<Tuple2<String, byte[]>> own = sums.filter(sum -> sum._1().startsWith(prefix));
        JavaRDD<InternalRow> rows = taps.contains(read.relation().name())
                ? own.flatMap(sum -> Sum.of(sum._2()).tally().elements().entrySet().stream()
                        .flatMap(row -> Collections.<InternalRow>nCopies(
                                row.getValue().intValue(),
                                new GenericInternalRow(
                                        Tuple.of(row.getKey(), schema).values()))
                                .stream())
                        .iterator())
                : own.flatMap(sum -> flow.row(Cell.of(sum._1()), Sum.of(sum._2())).stream()
                        .map(row -> (InternalRow) Typed.fromJson(new JsonTree(row.exactColumns(), ""), schema))
                        .iterator());
        return new LogicalRDD(
                Trees.seq(read.columns()),
                rows.rdd(),
                new UnknownPartitioning(0),
                Trees.seq(List.of()),
                false,
                spark,
                scala.Option.empty(),
                scala.Option.empty());
    }

    private static List<String> rejects(JavaRDD<Tuple2<String, byte[]>> sums, Flow flow) {
        String prefix = new Cell(OwnViews.RECENT_REJECTS.name(), Scopes.WORLD, "").id();
        return sums.filter(sum -> sum._1().startsWith(prefix))
                .flatMap(sum -> flow.row(Cell.of(sum._1()), Sum.of(sum._2())).stream()
                        .map(ViewRow::columns)
                        .filter(reject -> reject.path("origin").asText().startsWith(Lineage.view(TAP)))
                        .map(reject -> reject.path("reason").asText())
                        .iterator())
                .take(MOST_FAILURES);
    }

    private static List<ObjectNode> rows(Dataset<Row> result, List<String> names) {
        StructField[] fields = result.schema().fields();
        List<ObjectNode> rows = new ArrayList<>();
        for (InternalRow row : result.queryExecution().executedPlan().executeCollect()) {
            ObjectNode object = Json.MAPPER.createObjectNode();
            for (int i = 0; i < fields.length; i++) {
                object.set(
                        names.get(i),
                        Typed.toJson(row.isNullAt(i) ? null : row.get(i, fields[i].dataType()), fields[i].dataType()));
            }
            rows.add(object);
        }
        return rows;
    }
}
