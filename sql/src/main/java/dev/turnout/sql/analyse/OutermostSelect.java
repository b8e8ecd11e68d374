package dev.turnout.sql.analyse;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.expression.KsqlFunctions;
import dev.turnout.sql.expression.TimeFunctions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.parse.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedExtractValue;
import org.apache.spark.sql.catalyst.analysis.UnresolvedStar;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.BaseGroupingSets;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * The outermost {@code SELECT} of a parsed query, where the dialects have their say: ksqlDB's {@code WINDOW} and
 * {@code PARTITION BY}, and how each dialect names a view's columns.
 */
public final class OutermostSelect {
    /** An item that nothing names is called so, with its position, until the view's columns are named. */
    static final String UNNAMED = " unnamed ";

    /** The values of PARTITION BY are selected under this name, after the query's own items. */
    static final String PARTITION = " partition ";

    private static final int MOST_KEYS = 50;

    private final Select select;
    private final Respelled text;
    private final boolean ofView;

    private final NamedInputs inputs = new NamedInputs();

    private final List<@Nullable String> groupNames = new ArrayList<>();

    private boolean plain = true;

    OutermostSelect(Select select, Respelled text, boolean ofView) {
        this.select = select;
        this.text = text;
        this.ofView = ofView;
    }

    Select select() {
        return select;
    }

    /** Whether ksqlDB could run it: one SELECT over named inputs that are joined with ON. Only then is a key added to it. */
    boolean isPlain() {
        return plain && inputs.areAll() && inputs.areJoinedByOn();
    }

    /** The name of each value of its GROUP BY; null for one that has none. */
    List<@Nullable String> groupNames() {
        return groupNames;
    }

    LogicalPlan rewrite(LogicalPlan plan, boolean aliasesFirst) {
        if (plan instanceof Project || plan instanceof Aggregate) {
            return Trees.at(plan, () -> block(plan, aliasesFirst));
        }
        plain &= plan.nodeName().equals("UnresolvedHaving");
        if (plan.children().isEmpty()
                || (plan.children().size() > 1
                        && (select.window() != null || !select.partitionBy().isEmpty()))) {
            throw text.at(0).error("expected a SELECT; WINDOW and PARTITION BY take one alone");
        }
        List<LogicalPlan> children = new ArrayList<>(Trees.list(plan.children()));
        children.set(0, rewrite(children.get(0), aliasesFirst));
        return timed(Trees.over(plan, children.toArray(LogicalPlan[]::new)));
    }

    private LogicalPlan block(LogicalPlan block, boolean aliasesFirst) {
        LogicalPlan below = block.children().head();
        LogicalPlan from = below instanceof Filter where ? where.child() : below;
        inputs.find(from);
        List<Expression> items = Trees.plain(
                block instanceof Aggregate aggregate
                        ? aggregate.aggregateExpressions()
                        : ((Project) block).projectList());
        List<Expression> groups = new ArrayList<>(
                block instanceof Aggregate aggregate ? Trees.list(aggregate.groupingExpressions()) : List.of());
        boolean aggregates = block instanceof Aggregate || items.stream().anyMatch(Query::aggregates);
        if (groups.size() > MOST_KEYS && ofView) {
            throw Catalyst.placeOf(text, groups.get(MOST_KEYS))
                    .error("a view is grouped by up to " + MOST_KEYS + " values");
        }
        plain &= groups.stream().noneMatch(BaseGroupingSets.class::isInstance);
        groups.replaceAll(group -> select.dialect() == Dialect.LENSES
                ? lensesGroup(group.children().last(), items, aliasesFirst)
                : noted(group));
        List<Expression> named = new ArrayList<>(
                ofView
                        ? IntStream.range(0, items.size())
                                .boxed()
                                .flatMap(i -> named(items.get(i), i))
                                .toList()
                        : items);
        for (Fragment part : select.partitionBy()) {
            if (aggregates) {
                throw part.error("PARTITION BY does not go with an aggregate, whose key is its GROUP BY");
            }
            named.addAll(
                    ofView ? List.of(Trees.alias(partitionKey(part, items), PARTITION + named.size())) : List.of());
        }
        Select.Window window = select.window();
        LogicalPlan rows =
                window == null ? timedJoins(from) : windowed(window, aggregates, timedJoins(from), groups, named);
        LogicalPlan filtered = below instanceof Filter ? timed(Trees.over(below, rows)) : rows;
        return timed(
                aggregates
                        ? new Aggregate(Trees.seq(groups), Trees.named(named), filtered)
                        : new Project(Trees.named(named), filtered));
    }

    /** The first ksqlDB let it name an item of the select list. A column that is selected itself comes first. */
    private Expression partitionKey(Fragment part, List<Expression> items) {
        Respelled key = Respelled.of(Dialect.KSQL.toSpark(part));
        Expression parsed = Catalyst.about(key, () -> new CatalystSqlParser().parseExpression(key.text()));
        String name = parsed instanceof UnresolvedAttribute column
                        && items.stream().map(Trees::unaliased).noneMatch(parsed::equals)
                ? column.name()
                : "";
        return items.stream()
                .filter(item -> item instanceof Alias alias && alias.name().equalsIgnoreCase(name))
                .map(Trees::unaliased)
                .findFirst()
                .orElse(parsed);
    }

    private Expression noted(Expression group) {
        groupNames.add(nameOf(group));
        return group;
    }

    /** Lenses names a key by its alias, by its field, or by the alias of the item that it equals. */
    private Expression lensesGroup(Expression written, List<Expression> items, boolean aliasesFirst) {
        Map<String, Expression> aliases = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        items.stream()
                .filter(Alias.class::isInstance)
                .map(Alias.class::cast)
                .filter(alias -> !alias.name().equalsIgnoreCase(nameOf(alias.child())))
                .forEach(alias -> aliases.put(alias.name(), alias.child()));
        Expression value = Trees.unaliased(written);
        if (!value.exists(UnresolvedAttribute.class::isInstance)) {
            throw Catalyst.placeOf(text, value)
                    .error("GROUP BY needs a field or an expression over fields, not a constant or a position");
        }
        groupNames.add(Optional.ofNullable(nameOf(written))
                .or(() -> aliases.keySet().stream()
                        .filter(alias -> value.equals(aliases.get(alias)))
                        .findFirst())
                .orElse("group_" + (groupNames.size() + 1)));
        return Trees.rewrite(
                value,
                node -> node instanceof UnresolvedAttribute name && (aliasesFirst || inputs.count(name.name()) == 0)
                        ? Optional.ofNullable(aliases.get(name.name()))
                        : Optional.empty());
    }

    private LogicalPlan windowed(
            Select.Window window,
            boolean aggregates,
            LogicalPlan from,
            List<Expression> groups,
            List<Expression> items) {
        Read.Input first =
                inputs.areAll() && !inputs.all().isEmpty() ? inputs.all().get(0).getValue() : null;
        boolean timed =
                first == null || (first.schema().size() > first.visible() && inputs.count(ViewShape.WINDOW_START) == 0);
        if (!aggregates || !timed) {
            throw window.place()
                    .error(
                            aggregates
                                    ? "a window needs rows that have a ROWTIME, and no window yet"
                                    : "a window needs an aggregate");
        }
        List<String> bounds = List.of(ViewShape.WINDOW_START, ViewShape.WINDOW_END);
        for (String bound : bounds) {
            groups.add(noted(UnresolvedAttribute.quoted(bound)));
            if (!ofView && items.stream().noneMatch(item -> bound.equalsIgnoreCase(nameOf(item)))) {
                items.add(UnresolvedAttribute.quoted(bound));
            }
        }
        return Explodes.inline(
                KsqlFunctions.fill(
                        window.isSession()
                                ? TimeFunctions.SESSIONS + "(_0, _1)"
                                : KsqlFunctions.WINDOWS + "(_0, _1, _2)",
                        List.of(
                                first == null ? UnresolvedAttribute.quoted("ROWTIME") : inputs.time(),
                                new Literal(window.size(), DataTypes.LongType),
                                new Literal(window.advance(), DataTypes.LongType))),
                bounds,
                first == null ? null : inputs.all().get(0).getKey(),
                from);
    }

    private Stream<Expression> named(Expression item, int position) {
        if (item instanceof UnresolvedStar star && inputs.all().size() > 1 && isPlain()) {
            List<Expression> columns = inputs.all().stream()
                    .filter(input ->
                            star.target().forall(target -> target.mkString(".").equalsIgnoreCase(input.getKey())))
                    .flatMap(input -> Stream.of(input.getValue().schema().fieldNames())
                            .limit(input.getValue().visible())
                            .<Expression>map(name -> Trees.alias(
                                    NamedInputs.column(input.getKey(), name),
                                    input.getKey().toUpperCase(Locale.ROOT) + "_" + name)))
                    .toList();
            return columns.isEmpty() ? Stream.of(item) : columns.stream();
        }
        if (item instanceof UnresolvedAlias unnamed) {
            return Stream.of(Trees.at(
                    item,
                    () -> Trees.alias(
                            unnamed.child(), requireNonNullElse(nameOf(unnamed.child()), UNNAMED + position))));
        }
        String name = nameOf(item);
        return Stream.of(
                item instanceof UnresolvedAttribute column
                                && name != null
                                && !name.equals(column.nameParts().last())
                        ? Trees.alias(item, name)
                        : item);
    }

    /** In a join, a column that several inputs have is named with its input's alias, as in ksqlDB. */
    private @Nullable String nameOf(Expression parsed) {
        if (parsed instanceof UnresolvedAttribute column) {
            boolean shared = isPlain()
                    && column.nameParts().size() == 2
                    && inputs.count(column.nameParts().last()) > 1
                    && inputs.all().stream().anyMatch(input -> input.getKey()
                            .equalsIgnoreCase(column.nameParts().head()));
            return shared
                    ? column.nameParts().mkString("_")
                    : column.nameParts().last();
        }
        boolean field = select.dialect() == Dialect.KSQL
                && parsed instanceof UnresolvedExtractValue value
                && value.extraction() instanceof Literal literal
                && literal.dataType() instanceof StringType;
        return field
                ? ((UnresolvedExtractValue) parsed).extraction().toString()
                : parsed instanceof Alias alias ? alias.name() : null;
    }

    private LogicalPlan timedJoins(LogicalPlan from) {
        return from instanceof Join ? timed((LogicalPlan) from.mapChildren(this::timedJoins)) : from;
    }

    /** With the {@link NamedInputs#meaning} of each name that is no column. */
    private LogicalPlan timed(LogicalPlan node) {
        return Trees.inExpressions(
                node,
                expression -> Trees.rewrite(
                        expression,
                        inner -> inner instanceof UnresolvedAttribute name
                                ? inputs.meaning(name)
                                        .map(value -> inner.equals(expression) && isItem(node, inner)
                                                ? Trees.alias(
                                                        value, name.nameParts().last())
                                                : value)
                                : Optional.empty()));
    }

    @SuppressWarnings("ReferenceEquality") // An equal node in GROUP BY is no item.
    private static boolean isItem(LogicalPlan node, Expression expression) {
        return (node instanceof Project project && project.projectList().exists(item -> item == expression))
                || (node instanceof Aggregate aggregate
                        && aggregate.aggregateExpressions().exists(item -> item == expression));
    }
}
