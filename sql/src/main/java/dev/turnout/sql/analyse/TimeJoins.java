package dev.turnout.sql.analyse;

import dev.turnout.sql.expression.Computed;
import dev.turnout.sql.expression.KsqlFunctions;
import dev.turnout.sql.expression.TimeFunctions;
import dev.turnout.sql.expression.Trees;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** {@code WITHIN} and {@code FOR SYSTEM_TIME AS OF}. The parser leaves each as a call at the start of its join's condition. */
public final class TimeJoins {
    /** After a name, it asks for every version of each row. */
    public static final String VERSIONS = " versions";

    /** The hidden column that tells of a table's version whether it deletes the row. */
    public static final String DELETES = " deletes";

    private TimeJoins() {}

    private static boolean isCall(Expression node, String name) {
        return Computed.is(node, name)
                || (node instanceof UnresolvedFunction call
                        && KsqlFunctions.nameOf(call).equals(name));
    }

    private static Optional<Expression> clause(LogicalPlan node, String name) {
        return node instanceof Join join
                ? Trees.optional(join.condition()).stream()
                        .flatMap(Trees::each)
                        .filter(part -> isCall(part, name))
                        .findFirst()
                : Optional.empty();
    }

    static boolean isAsOf(LogicalPlan node) {
        return clause(node, TimeFunctions.AS_OF).isPresent();
    }

    /** The ROWTIME of the rows of a resolved join that has {@code WITHIN}: the later of the two. */
    static Optional<Expression> timeOf(Join join) {
        return clause(join, TimeFunctions.WITHIN)
                .map(within ->
                        new Greatest(Trees.seq(Trees.list(within.children()).subList(0, 2))));
    }

    /** Makes a parsed clause hold for the whole condition, whatever that has of OR, and gives {@code WITHIN} its two times. */
    static LogicalPlan completed(LogicalPlan node) {
        Expression clause = clause(node, TimeFunctions.WITHIN)
                .or(() -> clause(node, TimeFunctions.AS_OF))
                .orElse(null);
        if (clause == null) {
            return node;
        }
        Join join = (Join) node;
        Expression rest = Trees.rewrite(
                join.condition().get(),
                part -> part instanceof And and && and.left().equals(clause)
                        ? Optional.of(and.right())
                        : Optional.empty());
        Expression whole = isAsOf(join)
                ? clause
                : KsqlFunctions.fill(
                        TimeFunctions.WITHIN + "(_0, _1, _2, _3)",
                        List.of(
                                parsedTime(join.left()),
                                parsedTime(join.right()),
                                clause.children().head(),
                                clause.children().last()));
        return join.copy(join.left(), join.right(), join.joinType(), Option.apply(new And(whole, rest)), join.hint());
    }

    /** The ROWTIME of a parsed join's rows, whether it is {@link #completed} or not. */
    static Expression timeOfParsed(Join join) {
        return clause(join, TimeFunctions.WITHIN).isPresent()
                ? new Greatest(Trees.seq(List.of(parsedTime(join.left()), parsedTime(join.right()))))
                : parsedTime(join.left());
    }

    private static Expression parsedTime(LogicalPlan side) {
        if (side instanceof Join join) {
            return timeOfParsed(join);
        }
        LogicalPlan inner = side;
        while (inner instanceof SubqueryAlias alias) {
            inner = alias.child();
        }
        String time = inner instanceof Read read
                        && read.columns().size() > read.relation().visible()
                ? read.columns().get(read.relation().visible()).name()
                : "ROWTIME";
        return new UnresolvedAttribute(
                Trees.seq(side instanceof SubqueryAlias alias ? List.of(alias.alias(), time) : List.of(time)));
    }

    /**
     * A resolved join as of a time, as plain SQL: the rows and the versions are put together in order of time, and each row takes
     * the last version so far. So no condition on a version can be tested before the version is chosen.
     */
    static LogicalPlan asOf(LogicalPlan node) {
        Expression clause = clause(node, TimeFunctions.AS_OF).orElse(null);
        if (clause == null) {
            return node;
        }
        Join join = (Join) node;
        Expression time = clause.children().head();
        if (!join.joinType().sql().matches("INNER|LEFT OUTER")
                || !time.references().subsetOf(join.left().outputSet())) {
            throw new IllegalArgumentException(
                    "FOR SYSTEM_TIME AS OF takes an inner or a LEFT join, and a time of its left side");
        }
        Read versions = ((Read) join.right().collectLeaves().head()).withMetadataColumns();
        List<Expression> conditions =
                new ArrayList<>(Trees.conjuncts(join.condition().get()).skip(1).toList());
        List<List<Expression>> key = takeKey(conditions, join.left(), versions);
        List<Attribute> left = Trees.list(join.left().output());
        List<Attribute> right = Trees.list(join.right().output());

        LogicalPlan together = together(join.left(), time, key, versions, right);
        List<Expression> own = List.copyOf(Trees.list(together.output())
                .subList(left.size(), together.output().size()));
        Alias last = Trees.alias(
                Trees.running(new Last(own.get(0), true), own.subList(4, own.size()), own.subList(1, 4)),
                "the version");
        LogicalPlan priced = new Filter(own.get(2), Trees.with(last, together));

        BiFunction<Expression, Expression, Expression> reading = (value, version) -> Trees.rewrite(
                value,
                part -> part instanceof Attribute column && Trees.indexOf(right, column) >= 0
                        ? Optional.of(new GetStructField(version, Trees.indexOf(right, column) + 1, Option.empty()))
                        : Optional.empty());
        Expression matches = conditions.stream()
                .map(condition -> reading.apply(condition, last.toAttribute()))
                .reduce(new Not(new GetStructField(last.toAttribute(), 0, Option.empty())), And::new);
        Alias match = Trees.alias(new If(matches, last.toAttribute(), new Literal(null, last.dataType())), "the match");
        LogicalPlan matched = new Project(
                Trees.named(Stream.<Expression>concat(left.stream(), Stream.of(match))
                        .toList()),
                priced);
        return new Project(
                Trees.named(Stream.<Expression>concat(
                                left.stream(),
                                right.stream()
                                        .map(column -> Trees.alias(reading.apply(column, match.toAttribute()), column)))
                        .toList()),
                join.joinType().sql().equals("INNER")
                        ? new Filter(new IsNotNull(match.toAttribute()), matched)
                        : matched);
    }

    /** Takes out of some conditions those that say whose versions count, each as its left value and its right. */
    private static List<List<Expression>> takeKey(List<Expression> conditions, LogicalPlan left, Read versions) {
        boolean table = hidden(versions, DELETES).isPresent();
        List<Attribute> primary =
                versions.relation().keys().stream().map(versions.columns()::get).toList();
        List<List<Expression>> key = new ArrayList<>();
        conditions.removeIf(condition -> condition instanceof EqualTo equal
                && Stream.of(List.of(equal.left(), equal.right()), List.of(equal.right(), equal.left()))
                        .filter(sides -> sides.get(0).references().subsetOf(left.outputSet())
                                && sides.get(1).references().nonEmpty()
                                && sides.get(1).references().subsetOf(versions.outputSet()))
                        .filter(sides -> !table || primary.stream().anyMatch(Keys.uncast(sides.get(1))::semanticEquals))
                        .findFirst()
                        .map(key::add)
                        .orElse(false));
        if (table
                ? primary.stream().anyMatch(column -> key.stream()
                        .noneMatch(sides -> Keys.uncast(sides.get(1)).semanticEquals(column)))
                : key.isEmpty()) {
            throw new IllegalArgumentException("FOR SYSTEM_TIME AS OF needs an equality with "
                    + (table ? "each column of the table's key, in its own type" : "a column of the stream"));
        }
        return key;
    }

    private static Optional<Attribute> hidden(Read read, String name) {
        return read.columns().stream()
                .skip(read.relation().visible())
                .filter(column -> column.name().stripTrailing().equals(name))
                .findFirst();
    }

    /** The left side's columns; then a version, a time, whether it is a row of that side, an offset, and the key. */
    private static LogicalPlan together(
            LogicalPlan left, Expression time, List<List<Expression>> key, Read versions, List<Attribute> wanted) {
        Attribute since = hidden(versions, "ROWTIME")
                .orElseThrow(
                        () -> new IllegalArgumentException(versions.relation().name() + " has no ROWTIME"));
        Expression zero = new Literal(0L, DataTypes.LongType);
        Expression version = CreateStruct.create(Trees.seq(Stream.<Expression>concat(
                        Stream.of(hidden(versions, DELETES)
                                .<Expression>map(column -> column)
                                .orElse(Literal.FalseLiteral())),
                        wanted.stream())
                .toList()));
        Stream<Expression> ofRows = Stream.concat(
                Stream.of(new Literal(null, version.dataType()), time, Literal.TrueLiteral(), zero),
                key.stream().map(sides -> sides.get(0)));
        Stream<Expression> ofVersions = Stream.of(
                        Trees.list(left.output()).stream()
                                .<Expression>map(column -> new Literal(null, column.dataType())),
                        Stream.of(
                                version,
                                since,
                                Literal.FalseLiteral(),
                                hidden(versions, "ROWOFFSET")
                                        .<Expression>map(column -> column)
                                        .orElse(zero)),
                        key.stream().map(sides -> sides.get(1)))
                .flatMap(part -> part);
        Iterator<String> names = Stream.concat(
                        Stream.of("a version", "the time", "a row", "the offset"), Stream.generate(() -> "the key"))
                .iterator();
        Expression usable = key.stream()
                .<Expression>map(sides -> new IsNotNull(sides.get(1)))
                .reduce(new IsNotNull(since), And::new);
        return new Union(
                Trees.seq(List.of(
                        new Project(
                                Trees.named(Stream.<Expression>concat(
                                                Trees.list(left.output()).stream(),
                                                ofRows.map(value -> Trees.alias(value, names.next())))
                                        .toList()),
                                left),
                        new Project(
                                Trees.named(ofVersions
                                        .map(value -> Trees.alias(value, "a version"))
                                        .toList()),
                                new Filter(usable, versions)))),
                false,
                false);
    }
}
