package dev.turnout.sql;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Sum;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.compile.Expressions;
import dev.turnout.sql.compile.Relation;
import dev.turnout.sql.compile.Relations;
import dev.turnout.sql.dialect.Dialect;
import dev.turnout.sql.dialect.Fragment;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.operator.Tuple;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** A {@code SELECT} that Spark SQL runs once, over the rows that a batch run would give. It can change nothing, and read no file. */
public final class OneOff {
    private static final Pattern RELATION = Pattern.compile("'UnresolvedRelation \\[(.*?)], \\[");
    private static final Pattern OUTREACH = Pattern.compile(
            "(?m)^[ :+-]*'?(InsertInto\\w*|MergeInto\\w*|UpdateTable|DeleteFromTable|ScriptTransformation|PlanWithUnresolvedIdentifier)\\b");
    private static final String TAP = "_select ";

    private final Fragment text;
    private final Relations relations;

    /** The query as Spark SQL, and as ksqlDB's dialect: those of the two that parse. */
    private final List<String> readings = new ArrayList<>();

    private final Map<String, Relation> tapped = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, ViewShape> views = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Its rows, with names for their columns. */
    public record Result(List<String> columns, List<ObjectNode> rows) {}

    OneOff(Fragment text, Relations relations, List<String> defined, List<ViewShape> javaViews) {
        this.text = text;
        this.relations = relations;
        Fragment query = text.with(text.text().replaceFirst("(?i)\\s+EMIT\\s+CHANGES(\\s+LIMIT\\s+\\d+)?$", "$1"));
        for (String name : RELATION.matcher(parse(query))
                .results()
                .map(found -> found.group(1))
                .distinct()
                .toList()) {
            if (name.contains(", ")) {
                throw text.error(
                        "a SELECT reads streams, tables and views by their plain names, and no file or catalogue");
            }
            if (Stream.concat(defined.stream(), Relations.builtInNames().stream())
                    .anyMatch(name::equalsIgnoreCase)) {
                tapped.computeIfAbsent(name, same -> relations.open(text.with(name)));
            } else {
                javaViews.stream()
                        .filter(view -> view.name().equalsIgnoreCase(name))
                        .forEach(view -> views.put(name, view));
            }
        }
        tapped.forEach((name, relation) -> relations.tap(relation, TAP + name));
    }

    /** Returns the plans, as text. A word in double quotes is a name where that can be, as it is in the views. */
    private String parse(Fragment query) {
        StringBuilder plans = new StringBuilder();
        List<TurnoutException> failures = new ArrayList<>();
        for (Dialect dialect : query.text().matches("(?s)[^\\\\]*\"[^\\\\]*")
                ? List.of(Dialect.KSQL, Dialect.LENSES)
                : List.of(Dialect.LENSES, Dialect.KSQL)) {
            try {
                String sql = dialect.toSpark(query).text();
                plans.append(new CatalystSqlParser().parseQuery(sql).treeString(true, false, Integer.MAX_VALUE, false));
                readings.add(sql);
            } catch (Exception | StackOverflowError e) {
                // Spark throws checked exceptions without declaring them.
                failures.add(Expressions.complaint(query, e));
            }
        }
        if (readings.isEmpty()) {
            throw failures.get(0);
        }
        if (OUTREACH.matcher(plans).find()) {
            throw text.error("a SELECT can change nothing, run no program, and name nothing by IDENTIFIER");
        }
        return plans.toString();
    }

    /** What computes the rows that it reads, besides the views in Java that {@link #selection} keeps. */
    public Plan.Part plan() {
        return relations.plan();
    }

    public Plan.Selection selection() {
        return Plan.Selection.only(views.values().stream().map(ViewShape::name).toList());
    }

    public Set<String> declaredTopics() {
        return relations.topics();
    }

    public boolean readsSources() {
        return relations.readsBuiltIn() || !views.isEmpty();
    }

    /** Runs it. {@code sums} are those of a batch run of {@code flow}, by cell. */
    public Result run(SparkSession shared, Dataset<Tuple2<String, byte[]>> sums, Flow flow, int mostRows) {
        SparkSession spark = shared.newSession();
        // Spark would fill in ${env:NAME}, and so show the process's secrets.
        spark.conf().set("spark.sql.variable.substitute", false);
        spark.conf().set("spark.sql.runSQLOnFiles", false);
        Allowed.restrict(spark);
        JavaRDD<Tuple2<String, byte[]>> all = sums.javaRDD().persist(StorageLevel.DISK_ONLY());
        try {
            tapped.forEach((name, relation) -> register(spark, name, relation, all));
            views.forEach((name, view) -> register(spark, name, view, all, flow));
            return rows(
                    mostRows == Integer.MAX_VALUE
                            ? analysed(spark)
                            : analysed(spark).limit(mostRows));
        } catch (Exception e) {
            // Spark throws checked exceptions without declaring them.
            throw e instanceof TurnoutException known ? known : text.error(TurnoutException.describe(e));
        } finally {
            all.unpersist();
        }
    }

    /** ROWTIME and its like are columns only of a query that names them. */
    private void register(SparkSession spark, String name, Relation relation, JavaRDD<Tuple2<String, byte[]>> sums) {
        StructType schema = relation.schema();
        String prefix = TAP + name + ViewShape.SEPARATOR;
        JavaRDD<InternalRow> rows = sums.filter(sum -> sum._1().startsWith(prefix))
                .flatMap(sum -> Sum.of(sum._2()).tally().elements().entrySet().stream()
                        .flatMap(row -> Collections.<InternalRow>nCopies(
                                row.getValue().intValue(),
                                new GenericInternalRow(
                                        Tuple.of(row.getKey(), schema).values()))
                                .stream())
                        .iterator());
        spark.internalCreateDataFrame(rows.rdd(), schema, false)
                .drop(Stream.of(schema.fieldNames())
                        .skip(relation.visible())
                        .filter(hidden -> !text.text().toUpperCase(Locale.ROOT).contains(hidden))
                        .toArray(String[]::new))
                .createOrReplaceTempView("`" + name + "`");
    }

    /** A view in Java gives the rows of {@code world}. */
    private static void register(
            SparkSession spark, String name, ViewShape view, JavaRDD<Tuple2<String, byte[]>> sums, Flow flow) {
        StructType schema = StructType.fromDDL(view.allColumns().stream()
                .map(column -> "`" + column + "` "
                        + switch (view.types().getOrDefault(column, "text")) {
                            case "text" -> "STRING";
                            case "decimal" -> "DECIMAL(38, 10)";
                            case "bigint", "double" -> view.types().get(column);
                            default -> "ARRAY<STRING>";
                        })
                .collect(joining(", ")));
        String prefix = new Cell(view.name(), Scopes.WORLD, "").id();
        JavaRDD<InternalRow> rows = sums.filter(sum -> sum._1().startsWith(prefix))
                .flatMap(sum -> flow.row(Cell.of(sum._1()), Sum.of(sum._2())).stream()
                        .map(row -> (InternalRow) Typed.fromJson(new JsonTree(row.exactColumns(), ""), schema))
                        .iterator());
        spark.internalCreateDataFrame(rows.rdd(), schema, false).createOrReplaceTempView("`" + name + "`");
    }

    private Dataset<Row> analysed(SparkSession spark) {
        List<TurnoutException> failures = new ArrayList<>();
        for (String sql : readings) {
            try {
                // Unlike spark.sql, this runs nothing, even if the text were a command.
                LogicalPlan plan = spark.sessionState()
                        .executePlan(
                                new CatalystSqlParser().parseQuery(sql),
                                org.apache.spark.sql.execution.CommandExecutionMode.SKIP())
                        .analyzed();
                Allowed.stranger(plan).ifPresent(step -> {
                    throw text.error(
                            "a SELECT reads streams, tables and views, and no file; " + step + " is not allowed in it");
                });
                return Dataset.ofRows(spark, plan);
            } catch (Exception e) {
                // Spark throws checked exceptions without declaring them.
                failures.add(Expressions.complaint(text, e));
            }
        }
        throw failures.get(0);
    }

    private static Result rows(Dataset<Row> result) {
        StructField[] fields = result.schema().fields();
        List<String> names = new ArrayList<>();
        Stream.of(fields)
                .forEach(field -> names.add(
                        names.contains(field.name()) ? field.name() + "_" + (names.size() + 1) : field.name()));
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
        return new Result(names, rows);
    }
}
