package dev.turnout.sql;

import dev.turnout.core.entity.Fact;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.dialect.Fragment;
import dev.turnout.sql.dialect.SqlStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/** Splits a {@code SELECT TABLE} into what is evaluated for each row, what is summed, and what for each group. */
final class ViewCompiler {
    private static final int MOST_COLUMNS = 50;

    private final SqlStatement.DefineView view;
    private final Expressions expressions;
    private final Map<String, Expression> aliases = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Expression> parsedGroups = new ArrayList<>();
    private final List<Expression> groups = new ArrayList<>();
    private final List<Aggregator> aggregators = new ArrayList<>();

    private ViewCompiler(SqlStatement.DefineView view, StructType schema) {
        this.view = view;
        expressions = new Expressions(schema);
    }

    static <T extends Fact> SqlView<T> compile(SqlStatement.DefineView view, Relation<T> from) {
        if (view.select().size() + view.groupBy().size() > MOST_COLUMNS) {
            throw view.name().error("a view is limited to " + MOST_COLUMNS + " columns");
        }
        return new ViewCompiler(view, from.schema()).compile(from);
    }

    private <T extends Fact> SqlView<T> compile(Relation<T> from) {
        List<Expression> selected =
                view.select().stream().map(Expressions::parse).toList();
        selected.stream()
                .filter(Alias.class::isInstance)
                .map(Alias.class::cast)
                .forEach(alias -> aliases.put(alias.name(), alias.child()));
        List<String> keys = view.groupBy().stream().map(this::addGroup).toList();
        List<String> columns = new ArrayList<>();
        List<Expression> outputs = new ArrayList<>();
        int ranking = -1;
        for (int i = 0; i < selected.size(); i++) {
            Fragment fragment = view.select().get(i);
            int known = aggregators.size();
            Expression output = column(fragment, perGroup(fragment, Expressions.unaliased(selected.get(i))));
            String name = Expressions.nameOf(selected.get(i))
                    .orElse(fragment.text()
                            .toLowerCase(Locale.ROOT)
                            .replaceAll("\\W+", "_")
                            .replaceAll("^[\\d_]+|_$", ""));
            if (!(output instanceof BoundReference key
                    && key.ordinal() < keys.size()
                    && keys.get(key.ordinal()).equalsIgnoreCase(name))) {
                ranking = ranking < 0 && aggregators.size() > known && output.dataType() instanceof NumericType
                        ? outputs.size()
                        : ranking;
                columns.add(claim(fragment, name));
                outputs.add(output);
            }
        }
        Fragment condition = view.having();
        Expression having = condition == null
                ? null
                : Expressions.requireBoolean(
                        condition, perGroup(condition, withAliases(Expressions.parse(condition), true)));
        return new SqlView<>(
                new ViewShape(view.name().text(), ViewShape.Exposure.PUBLIC, List.of(), keys, columns),
                from,
                view.where() == null ? null : expressions.condition(view.where()),
                groups,
                aggregators,
                outputs,
                having,
                ranking);
    }

    /** Returns the name of its column: a field's last part, else the alias that SELECT gives the same expression. */
    private String addGroup(Fragment fragment) {
        Expression written = Expressions.parse(fragment);
        Expression parsed = withAliases(Expressions.unaliased(written), false);
        Expression group = column(fragment, expressions.scalar(fragment, parsed));
        if (group.foldable()) {
            throw fragment.error("GROUP BY needs a field or an expression over fields, not a constant or a position");
        }
        parsedGroups.add(parsed);
        groups.add(group);
        return claim(
                fragment,
                Expressions.nameOf(written)
                        .or(() -> aliases.keySet().stream()
                                .filter(alias -> parsed.equals(aliases.get(alias)))
                                .findFirst())
                        .orElse("group_" + groups.size()));
    }

    /** Inside an aggregate a name is always a field. In HAVING, an alias hides a field of the same name. */
    private Expression withAliases(Expression parsed, boolean aliasesFirst) {
        return Expressions.rewrite(
                parsed,
                node -> Expressions.isAggregate(node)
                        ? Optional.of(node)
                        : node instanceof UnresolvedAttribute name
                                        && (aliasesFirst || !expressions.hasField(name.name()))
                                ? Optional.ofNullable(aliases.get(name.name()))
                                : Optional.empty());
    }

    private Expression perGroup(Fragment fragment, Expression parsed) {
        return Expressions.rewrite(expressions.ofGroup(fragment, parsedGroups, parsed), node -> {
            if (node instanceof AggregateExpression aggregate) {
                aggregators.add(aggregator(fragment, aggregate));
                return Optional.of(new BoundReference(groups.size() + aggregators.size() - 1, node.dataType(), true));
            }
            return IntStream.range(0, groups.size())
                    .filter(i -> groups.get(i).semanticEquals(node))
                    .<Expression>mapToObj(i -> new BoundReference(i, node.dataType(), true))
                    .findFirst();
        });
    }

    private Aggregator aggregator(Fragment fragment, AggregateExpression aggregate) {
        String name = aggregate.aggregateFunction().prettyName().toLowerCase(Locale.ROOT);
        if (!Expressions.AGGREGATES.contains(name)) {
            throw fragment.error(name.toUpperCase(Locale.ROOT) + " is not supported");
        }
        Aggregator.Kind kind = aggregate.isDistinct()
                ? Aggregator.Kind.DISTINCT
                : Aggregator.Kind.valueOf(name.toUpperCase(Locale.ROOT));
        List<Expression> arguments =
                new ArrayList<>(Expressions.list(aggregate.aggregateFunction().children()));
        if (kind != Aggregator.Kind.COUNT) {
            arguments.forEach(argument -> column(fragment, argument));
        }
        return new Aggregator(aggregators.size(), kind, arguments, aggregate.dataType());
    }

    private static Expression column(Fragment fragment, Expression expression) {
        if (Values.cqlType(expression.dataType()).isEmpty()) {
            throw fragment.error("a value of type " + expression.dataType().simpleString()
                    + " cannot be grouped by, aggregated or selected");
        }
        return expression;
    }

    private String claim(Fragment fragment, String name) {
        if (!name.matches("[A-Za-z_]\\w{0,99}") || name.matches("(?i)scope|rank") || !names.add(name)) {
            throw fragment.error(
                    "\"" + name
                            + "\" cannot name a column: it must be a plain name, used once, and neither scope nor rank. Give it another with AS");
        }
        return name;
    }
}
