package dev.turnout.sql.compile;

import dev.turnout.core.TurnoutException;
import dev.turnout.sql.dialect.Dialect;
import dev.turnout.sql.dialect.Fragment;
import dev.turnout.sql.operator.Metered;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UnresolvedWindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/** Spark's parser and analyzer over some columns, with no session, no catalogue and no way out. */
public final class Expressions {
    /** A function that names its argument twice doubles an expression each time that it is nested. */
    private static final int MOST_NODES = 50_000;

    /** A column, and the alias of the stream or table that it comes from. */
    record Field(String qualifier, String name, DataType type) {}

    /** They reach the JVM or files, depend on when and where they run, or make much memory from little input. */
    private static final Pattern FORBIDDEN = Pattern.compile(
            "(try_)?reflect|java_method|xpath.*|input_file.*|current_.*|curdate|now|localtimestamp|user|version|repeat|array_repeat|sequence|space|grouping.*|(session_)?window.*|raise_error|assert_true");

    private static final FunctionRegistry FUNCTIONS = functions();
    private static final Analyzer ANALYZER = new Analyzer(new SessionCatalog(
            new InMemoryCatalog(new SparkConf(false), new org.apache.hadoop.conf.Configuration(false)), FUNCTIONS));

    private final List<Field> fields;
    private final LocalRelation table;

    Expressions(List<Field> fields) {
        this.fields = fields;
        List<AttributeReference> attributes =
                list(org.apache.spark.sql.catalyst.types.DataTypeUtils.toAttributes(schema()));
        table = new LocalRelation(
                seq(IntStream.range(0, fields.size())
                        .<Attribute>mapToObj(
                                i -> attributes.get(i).withQualifier(seq(List.of(fields.get(i).qualifier))))
                        .toList()),
                seq(List.of()),
                false);
    }

    static Expressions over(String qualifier, StructType schema) {
        return new Expressions(Stream.of(schema.fields())
                .map(field -> new Field(qualifier, field.name(), field.dataType()))
                .toList());
    }

    Expressions plus(List<Field> more) {
        return new Expressions(Stream.concat(fields.stream(), more.stream()).toList());
    }

    List<Field> fields() {
        return fields;
    }

    StructType schema() {
        return new StructType(fields.stream()
                .map(field -> DataTypes.createStructField(field.name, field.type, true))
                .toArray(StructField[]::new));
    }

    Expression column(int index) {
        return new BoundReference(index, fields.get(index).type, true);
    }

    private static FunctionRegistry functions() {
        FunctionRegistry functions = FunctionRegistry$.MODULE$.builtin().clone();
        list(functions.listFunction()).stream()
                .filter(function -> FORBIDDEN.matcher(function.funcName()).matches())
                .forEach(functions::dropFunction);
        KsqlFunctions.addTo(functions);
        return functions;
    }

    /** Runs a step of compilation under fixed settings, and gives Spark's complaints the fragment's place. */
    static synchronized <T> T about(Fragment fragment, Supplier<T> step) {
        SQLConf conf = new SQLConf();
        conf.setConfString("spark.sql.session.timeZone", "UTC");
        conf.setConfString("spark.sql.lateralColumnAlias.enableImplicitResolution", "false");
        conf.setConfString("spark.sql.legacy.timeParserPolicy", "CORRECTED");
        try {
            return SQLConf.withExistingConf(conf, step::get);
        } catch (Exception | StackOverflowError e) {
            // Spark throws checked exceptions without declaring them.
            throw complaint(fragment, e);
        }
    }

    public static TurnoutException complaint(Fragment fragment, Throwable thrown) {
        if (thrown instanceof TurnoutException known) {
            return known;
        }
        Fragment place = thrown instanceof AnalysisException failure
                        && failure.line().isDefined()
                        && failure.startPosition().isDefined()
                ? fragment.from((int) failure.line().get(), (int)
                        failure.startPosition().get())
                : fragment;
        return place.error(
                thrown instanceof StackOverflowError
                        ? "the expression is too long"
                        : String.valueOf(thrown.getMessage())
                                .strip()
                                .lines()
                                .findFirst()
                                .orElse("")
                                .replaceAll("^\\[[A-Z_.]+] |[;(] ?line \\d+,? pos \\d+[;)]?|;$", ""));
    }

    static Expression parse(Fragment fragment, Dialect dialect) {
        return about(fragment, () -> {
            Expression parsed = new CatalystSqlParser().parseExpression(fragment.text());
            if (parsed instanceof Star) {
                throw fragment.error("* is allowed only in COUNT(*)");
            }
            parsed = dialect == Dialect.KSQL ? KsqlFunctions.translate(parsed) : parsed;
            each(parsed).forEach(node -> refuseUnsafe(node, fragment));
            return parsed;
        });
    }

    private static void refuseUnsafe(Expression node, Fragment fragment) {
        if (node instanceof SubqueryExpression) {
            throw fragment.error("a subquery is not supported");
        }
        if (node instanceof org.apache.spark.sql.catalyst.analysis.ExpressionWithUnresolvedIdentifier) {
            throw fragment.error("IDENTIFIER is not supported");
        }
        if (node instanceof WindowExpression || node instanceof UnresolvedWindowExpression) {
            throw fragment.error("OVER is not supported");
        }
        if (node instanceof UnresolvedFunction function) {
            String name = name(function);
            boolean ours = Aggregates.isOne(node) || name.equals("explode");
            if (!ours && !FUNCTIONS.functionExists(new FunctionIdentifier(name))) {
                throw fragment.error("the function " + name + " is "
                        + (FORBIDDEN.matcher(name).matches() ? "not allowed" : "unknown"));
            }
            if ((!ours
                            && FUNCTIONS
                                    .lookupFunction(new FunctionIdentifier(name))
                                    .get()
                                    .getGroup()
                                    .matches("(agg|window|generator)_funcs"))
                    || function.filter().isDefined()
                    || (function.isDistinct() && !name.equals("count"))) {
                throw fragment.error(name.toUpperCase(Locale.ROOT)
                        + (function.filter().isDefined() ? " with FILTER" : function.isDistinct() ? "(DISTINCT)" : "")
                        + " is not supported; the aggregates are " + Aggregates.NAMES);
            }
        }
    }

    static String name(UnresolvedFunction function) {
        return function.nameParts().mkString(".").toLowerCase(Locale.ROOT);
    }

    static boolean isExplode(Expression parsed) {
        return parsed instanceof UnresolvedFunction function && name(function).equals("explode");
    }

    long count(String name) {
        return fields.stream()
                .filter(field -> field.name.equalsIgnoreCase(name))
                .count();
    }

    /** A value of each row, ready to be evaluated. */
    Expression scalar(Fragment fragment, Expression parsed) {
        if (each(parsed).anyMatch(Aggregates::isOne)) {
            throw fragment.error("an aggregate is not allowed here");
        }
        if (each(parsed).anyMatch(Expressions::isExplode)) {
            throw fragment.error(
                    "EXPLODE can only be selected, and not beside an aggregate: define a stream with it first");
        }
        return about(
                fragment,
                () -> Metered.throughout(bound(checked(
                        fragment,
                        ((Project) analyzed(new Project(named(List.of(parsed)), table)))
                                .projectList()
                                .head()))));
    }

    Expression condition(Fragment fragment, Dialect dialect) {
        return requireBoolean(fragment, scalar(fragment, parse(fragment, dialect)));
    }

    static Expression requireBoolean(Fragment fragment, Expression expression) {
        if (!expression.dataType().equals(DataTypes.BooleanType)) {
            throw fragment.error("expected a condition, found a value of type "
                    + expression.dataType().simpleString());
        }
        return expression;
    }

    static Optional<String> nameOf(Expression parsed) {
        return parsed instanceof Alias alias
                ? Optional.of(alias.name())
                : parsed instanceof UnresolvedAttribute field
                        ? Optional.of(field.nameParts().last())
                        : Optional.empty();
    }

    static Expression unaliased(Expression expression) {
        return expression instanceof Alias alias ? alias.child() : expression;
    }

    private static Seq<NamedExpression> named(List<Expression> parsed) {
        return seq(parsed.stream()
                .<NamedExpression>map(expression -> new UnresolvedAlias(expression, scala.Option.empty()))
                .toList());
    }

    private static LogicalPlan analyzed(LogicalPlan plan) {
        return ReplaceExpressions.apply(ANALYZER.executeAndCheck(plan, new QueryPlanningTracker(scala.Option.empty())));
    }

    private static Expression checked(Fragment fragment, NamedExpression named) {
        Expression expression = unaliased((Expression) named);
        for (Expression node : each(expression).toList()) {
            if ((!node.deterministic() && list(node.children()).stream().allMatch(Expression::deterministic))
                    || node.getClass().getSimpleName().matches("Current.*|Now|LocalTimestamp")) {
                throw fragment.error(node.prettyName()
                        + " is not allowed: a view must give the same result whenever it is computed");
            }
        }
        return expression;
    }

    /** Fields become positions in the row, which also makes equal expressions from two analyses equal. */
    private Expression bound(Expression expression) {
        List<Attribute> all = list(table.output());
        return rewrite(
                expression,
                node -> node instanceof AttributeReference field
                        ? IntStream.range(0, all.size())
                                .filter(i -> all.get(i).exprId().equals(field.exprId()))
                                .mapToObj(this::column)
                                .findFirst()
                        : Optional.empty());
    }

    /** Replaces the outermost nodes that have a replacement. */
    static Expression rewrite(Expression expression, Function<Expression, Optional<Expression>> replacement) {
        return replacement.apply(expression).orElseGet(() ->
                (Expression) expression.mapChildren(child -> rewrite(child, replacement)));
    }

    static Stream<Expression> each(Expression expression) {
        List<Expression> nodes = new ArrayList<>(List.of(expression));
        for (int i = 0; i < nodes.size(); i++) {
            nodes.addAll(list(nodes.get(i).children()));
            if (nodes.size() > MOST_NODES) {
                throw new IllegalArgumentException("the expression is too large");
            }
        }
        return nodes.stream();
    }

    static <T> List<T> list(Seq<T> items) {
        return JavaConverters.seqAsJavaList(items);
    }

    static <T> Seq<T> seq(List<T> items) {
        return JavaConverters.asScalaBuffer(items).toList();
    }
}
