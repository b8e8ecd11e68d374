package dev.turnout.sql.compile;

import static java.util.stream.Collectors.joining;

import dev.turnout.sql.dialect.Fragment;
import dev.turnout.sql.operator.Aggregator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/** The aggregates of one view. Each call becomes an {@link Aggregator}, and a column of the group in its place. */
final class Aggregates {
    static final String NAMES =
            Stream.of(Aggregator.Kind.values()).map(Enum::name).collect(joining(", "));

    private static final int MOST = 200;
    private static final int LARGEST_K = 1000;

    private final Input input;
    private final List<Aggregator> aggregators = new ArrayList<>();

    Aggregates(Input input) {
        this.input = input;
    }

    static boolean isOne(Expression parsed) {
        return parsed instanceof UnresolvedFunction function
                && Stream.of(Aggregator.Kind.values())
                        .anyMatch(kind -> kind.name().equalsIgnoreCase(Expressions.name(function)));
    }

    List<Aggregator> all() {
        return List.copyOf(aggregators);
    }

    /** An expression over a group's keys followed by its aggregates. */
    Expression perGroup(Fragment fragment, Expression parsed, List<Expression> groups) {
        Expression named = Expressions.rewrite(
                parsed,
                node -> isOne(node)
                        ? Optional.of(UnresolvedAttribute.quoted(" " + add(fragment, (UnresolvedFunction) node)))
                        : Optional.empty());
        int width = input.columns().fields().size();
        Expression bound = input.columns()
                .plus(aggregators.stream()
                        .map(each -> new Expressions.Field("", " " + each.index(), each.type()))
                        .toList())
                .scalar(fragment, named);
        return Expressions.rewrite(bound, node -> {
            Optional<Expression> group = IntStream.range(0, groups.size())
                    .filter(i -> groups.get(i).semanticEquals(node))
                    .<Expression>mapToObj(i -> new BoundReference(i, node.dataType(), true))
                    .findFirst();
            if (group.isPresent() || !(node instanceof BoundReference column)) {
                return group;
            }
            if (column.ordinal() < width) {
                throw fragment.error(
                        input.columns().fields().get(column.ordinal()).name()
                                + " must be in GROUP BY, or inside an aggregate");
            }
            return Optional.of(new BoundReference(groups.size() + column.ordinal() - width, node.dataType(), true));
        });
    }

    private int add(Fragment fragment, UnresolvedFunction call) {
        Aggregator.Kind kind = call.isDistinct()
                ? Aggregator.Kind.COUNT_DISTINCT
                : Aggregator.Kind.valueOf(Expressions.name(call).toUpperCase(Locale.ROOT));
        List<Expression> arguments = new ArrayList<>();
        Expressions.list(call.arguments())
                .forEach(argument -> arguments.add(input.columns().scalar(fragment, argument)));
        int limit = limit(fragment, kind, arguments);
        if (kind != Aggregator.Kind.COUNT) {
            if (arguments.isEmpty() || (arguments.size() > 1 && kind != Aggregator.Kind.COUNT_DISTINCT)) {
                throw fragment.error(kind + " takes one value");
            }
            arguments.forEach(argument -> Outputs.requireColumn(fragment, argument));
            arguments.set(0, fit(fragment, kind, arguments.get(0), call));
        }
        if (aggregators.size() == MOST) {
            throw fragment.error("a view is limited to " + MOST + " aggregates");
        }
        aggregators.add(new Aggregator(aggregators.size(), kind, arguments, limit, input.onlyGrows()));
        return aggregators.size() - 1;
    }

    /** Takes the constant that follows the value off the arguments. */
    private int limit(Fragment fragment, Aggregator.Kind kind, List<Expression> arguments) {
        Object last = arguments.size() == 2 && arguments.get(1) instanceof Literal literal ? literal.value() : null;
        if (kind == Aggregator.Kind.TOPK || kind == Aggregator.Kind.TOPKDISTINCT) {
            if (!(last instanceof Integer k) || k < 1 || k > LARGEST_K) {
                throw fragment.error(kind + " takes a value, and a number from 1 to " + LARGEST_K);
            }
            arguments.remove(1);
            return k;
        }
        if (!kind.isByOffset()) {
            return 0;
        }
        if (input.kind() != Relation.Kind.STREAM) {
            throw fragment.error(kind + " needs a stream: the rows of a table have no offsets");
        }
        if (arguments.size() > 1 && !(last instanceof Boolean)) {
            throw fragment.error(
                    kind + " of several values is not supported; it takes a value, and whether to ignore nulls");
        }
        arguments.subList(Math.min(1, arguments.size()), arguments.size()).clear();
        return Boolean.FALSE.equals(last) ? 1 : 0;
    }

    private Expression fit(Fragment fragment, Aggregator.Kind kind, Expression value, UnresolvedFunction call) {
        DataType type = value.dataType();
        boolean summed = kind == Aggregator.Kind.SUM || kind == Aggregator.Kind.AVG;
        if (summed && (type instanceof StringType || type instanceof NullType)) {
            return input.columns()
                    .scalar(
                            fragment,
                            KsqlFunctions.fill(
                                    "cast(_0 AS DOUBLE)",
                                    List.of(call.arguments().head())));
        }
        if (summed
                ? !(type instanceof NumericType)
                : !kind.isByOffset() && !org.apache.spark.sql.catalyst.expressions.RowOrdering.isOrderable(type)) {
            throw fragment.error(kind + " cannot take a value of type " + type.simpleString());
        }
        return value;
    }
}
