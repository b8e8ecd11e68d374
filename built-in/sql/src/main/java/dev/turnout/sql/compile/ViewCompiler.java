package dev.turnout.sql.compile;

import static java.util.stream.Collectors.joining;

import dev.turnout.api.Labels;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.dialect.Dialect;
import dev.turnout.sql.dialect.Fragment;
import dev.turnout.sql.dialect.Select;
import dev.turnout.sql.dialect.SqlStatement;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.operator.Grouping;
import dev.turnout.sql.operator.Metered;
import dev.turnout.sql.operator.Outlet;
import dev.turnout.sql.operator.Presentation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Compiles one view: wires its steps to the outlets of what it reads. */
final class ViewCompiler {
    /** Each level is one more stage of every micro-batch. */
    private static final int MOST_LEVELS = 24;

    private final SqlPlan plan;
    private final SqlStatement.Head head;
    private final Select select;
    private final Properties properties;
    private final String name;
    private final JoinChain chain = new JoinChain();
    private Input input;
    private int keys;
    private boolean metered;
    private int ranking = -1;
    private @Nullable Grouping grouping;

    /** @param grouping null for a view that does not aggregate */
    record Compiled(
            Relation relation,
            Presentation presentation,
            @Nullable Grouping grouping,
            String topic,
            Dialect dialect) {}

    ViewCompiler(SqlPlan plan, SqlStatement.Head head, Select select, Relation from) {
        this.plan = plan;
        this.head = head;
        this.select = select;
        properties = new Properties(head);
        name = head.name().text();
        input = Input.of(from, select.from().alias(), name);
    }

    /** @param inputs what each of the query's {@link Select#inputs} names */
    Compiled compile(List<Relation> inputs) {
        properties.requireKnown("SCOPE", "RANK");
        inputs.forEach(from -> plan.reads(name, from.part()));
        for (int i = 0; i < select.joins().size(); i++) {
            input = new Joins(
                            plan,
                            select,
                            select.joins().get(i),
                            name,
                            "join " + name + " " + (i + 1),
                            chain,
                            inputs.get(0).topic())
                    .join(input, inputs.get(i + 1));
        }
        List<Outputs.Item> items = Outputs.items(select, input);
        boolean aggregates = !select.groupBy().isEmpty()
                || select.having() != null
                || items.stream()
                        .anyMatch(item -> Expressions.each(item.parsed()).anyMatch(Aggregates::isOne));
        Select.Window window = select.window();
        if (window != null) {
            window(window, aggregates);
        }
        Fragment where = select.where();
        if (where != null) {
            Expression condition = input.columns().condition(where, select.dialect());
            chain.push(condition);
            metered = Metered.isIn(condition);
            input = input.then(
                    List.of(),
                    input.kind(),
                    input.rows().where(condition),
                    plan.step("where " + name, "FILTER", where.text(), input.step()));
        }
        Relation relation = aggregates ? aggregate(items, inputs.get(0)) : project(explode(items), inputs.get(0));
        if (relation.level() > MOST_LEVELS) {
            throw head.name()
                    .error("a view is limited to " + MOST_LEVELS + " levels of joins and aggregations below it");
        }
        plan.step(head.topic(), "TOPIC", "", relation.step());
        return new Compiled(relation, presentation(relation), grouping, head.topic(), select.dialect());
    }

    private void window(Select.Window window, boolean aggregates) {
        if (!aggregates || input.time() < 0 || input.columns().count(ViewShape.WINDOW_START) > 0) {
            throw window.place()
                    .error(
                            aggregates
                                    ? "a window needs rows that have a ROWTIME, and no window yet"
                                    : "a window needs an aggregate");
        }
        input = input.then(
                Stream.of(ViewShape.WINDOW_START, ViewShape.WINDOW_END)
                        .map(bound -> new Expressions.Field(select.from().alias(), bound, DataTypes.LongType))
                        .toList(),
                input.kind(),
                input.rows().window(input.columns().column(input.time()), window.size(), window.advance()),
                plan.step(
                        "window " + name,
                        "SPLIT",
                        Duration.ofMillis(window.size()) + " every " + Duration.ofMillis(window.advance()),
                        input.step()));
    }

    private Relation aggregate(List<Outputs.Item> items, Relation from) {
        if (!select.partitionBy().isEmpty()) {
            throw select.partitionBy()
                    .get(0)
                    .error("PARTITION BY does not go with an aggregate, whose key is its GROUP BY");
        }
        Groups groups = groups(items);
        keys = groups.groups.size();
        ranking = groups.ranking;
        Grouping operator = new Grouping(
                name, input.level(), groups.groups, groups.aggregates.all(), groups.outputs.values, groups.having);
        grouping = operator;
        // A reject says which message it is about by the row's id.
        if (!metered
                && !operator.isMetered()
                && groups.aggregates.all().stream()
                        .noneMatch(each -> each.kind().isByOffset())) {
            chain.dropIds();
        }
        input.rows().feed(operator);
        plan.add(operator::addTo);
        String step = plan.step(
                "view " + name,
                "AGGREGATE",
                texts(select.items()),
                plan.step("group " + name, "GROUP_BY", texts(select.groupBy()), input.step()));
        Fragment having = select.having();
        return relation(
                groups.outputs.schema(),
                false,
                select.window() == null ? Relation.Kind.TABLE : Relation.Kind.WINDOWED,
                operator.level(),
                operator.results(),
                from,
                having == null ? step : plan.step("having " + name, "FILTER", having.text(), step));
    }

    /** A built-in table may have gained a column since a stored view gave that name to something else. */
    private Groups groups(List<Outputs.Item> items) {
        try {
            return new Groups(select, input, items, false);
        } catch (TurnoutException e) {
            if (select.dialect() == Dialect.KSQL) {
                throw e;
            }
            return new Groups(select, input, items, true);
        }
    }

    /** Makes each exploded list a column of the input. */
    private List<Outputs.Item> explode(List<Outputs.Item> items) {
        List<Expression> lists = new ArrayList<>();
        List<Outputs.Item> rest = items.stream()
                .map(item -> new Outputs.Item(
                        item.fragment(),
                        Expressions.rewrite(item.parsed(), node -> {
                            if (!Expressions.isExplode(node)) {
                                return Optional.empty();
                            }
                            Expression list = node.children().size() == 1
                                    ? input.columns()
                                            .scalar(
                                                    item.fragment(),
                                                    node.children().head())
                                    : null;
                            if (list == null || !(list.dataType() instanceof ArrayType)) {
                                throw item.fragment().error("EXPLODE takes one array");
                            }
                            lists.add(list);
                            return Optional.of(UnresolvedAttribute.quoted(" " + (lists.size() - 1)));
                        }),
                        item.name(),
                        item.copy()))
                .toList();
        if (!lists.isEmpty()) {
            input = input.then(
                    IntStream.range(0, lists.size())
                            .mapToObj(i -> new Expressions.Field(
                                    "", " " + i, ((ArrayType) lists.get(i).dataType()).elementType()))
                            .toList(),
                    unkeyed(),
                    input.rows().explode(lists),
                    plan.step("explode " + name, "SPLIT", "", input.step()));
        }
        return rest;
    }

    private Relation.Kind unkeyed() {
        return input.kind() == Relation.Kind.STREAM ? Relation.Kind.STREAM : Relation.Kind.LIST;
    }

    private Relation project(List<Outputs.Item> selected, Relation from) {
        List<Outputs.Item> items = new ArrayList<>(selected.stream()
                .map(item -> new Outputs.Item(
                        item.fragment(),
                        input.columns().scalar(item.fragment(), item.parsed()),
                        item.name(),
                        item.copy()))
                .toList());
        Outputs outputs = new Outputs(select.dialect());
        for (List<Expression> same : keysOf(items)) {
            Optional<Outputs.Item> item = selecting(items, same);
            item.ifPresent(items::remove);
            outputs.add(
                    item.map(Outputs.Item::fragment).orElse(head.name()),
                    item.isPresent() ? item.get().name() : nameOf(same.get(0), items, outputs),
                    item.map(Outputs.Item::parsed).orElse(same.get(0)));
            keys++;
        }
        items.forEach(item -> outputs.add(item.fragment(), item.name(), item.parsed()));
        List<Expression> values = new ArrayList<>(outputs.values);
        if (input.time() >= 0) {
            values.add(input.columns().column(input.time()));
        }
        return relation(
                outputs.schema(),
                input.time() >= 0,
                select.partitionBy().isEmpty() ? input.kind() : unkeyed(),
                input.level(),
                input.rows().project(values),
                from,
                plan.step("view " + name, "SELECT", texts(select.items()), input.step()));
    }

    /** As in ksqlDB, a stream that is joined takes the join's key, provided that it selects it. */
    private List<List<Expression>> keysOf(List<Outputs.Item> items) {
        if (!select.partitionBy().isEmpty()) {
            return select.partitionBy().stream()
                    .map(part -> input.columns().scalar(part, Expressions.parse(part, select.dialect())))
                    .filter(part -> !(part.dataType() instanceof NullType))
                    .map(List::of)
                    .toList();
        }
        boolean joined = !input.kind().isKeyed()
                && !input.joinKeys().isEmpty()
                && input.joinKeys().stream()
                        .allMatch(same -> selecting(items, same).isPresent());
        return joined ? input.joinKeys() : input.keys();
    }

    private static Optional<Outputs.Item> selecting(List<Outputs.Item> items, List<Expression> same) {
        return same.stream()
                .flatMap(key -> items.stream()
                        .filter(item -> !item.copy() && item.parsed().semanticEquals(key)))
                .findFirst();
    }

    /** For a key column that is not selected. */
    private @Nullable String nameOf(Expression key, List<Outputs.Item> items, Outputs outputs) {
        if (!(key instanceof BoundReference column)) {
            return null;
        }
        Expressions.Field field = input.columns().fields().get(column.ordinal());
        boolean taken = outputs.indexOf(field.name()) >= 0
                || items.stream().anyMatch(item -> field.name().equalsIgnoreCase(item.name()));
        return (taken ? field.qualifier() + "_" + field.name() : field.name()).toUpperCase(Locale.ROOT);
    }

    /** @param timed whether the rows end with the ROWTIME of their input */
    private Relation relation(
            StructType columns, boolean timed, Relation.Kind kind, int level, Outlet rows, Relation from, String step) {
        Optional<Expression> time = properties.time(columns);
        Outlet result = time.isEmpty()
                ? rows
                : rows.project(Stream.concat(
                                IntStream.range(0, columns.size()).mapToObj(Expressions.over("", columns)::column),
                                time.stream())
                        .toList());
        StructField[] fields = columns.fields();
        boolean lenses = select.dialect() == Dialect.LENSES;
        return new Relation(
                name,
                timed || time.isPresent() ? Relation.withHidden(columns, Relation.ROWTIME) : columns,
                fields.length,
                IntStream.range(0, keys).boxed().toList(),
                kind,
                level,
                result,
                lenses
                        ? from.keyFormat()
                        : properties.format(
                                "KEY",
                                from.keyFormat(),
                                new StructType(
                                        Arrays.copyOf(fields, kind == Relation.Kind.WINDOWED ? keys - 2 : keys))),
                lenses
                        ? from.valueFormat()
                        : properties.format(
                                "VALUE",
                                from.valueFormat(),
                                new StructType(Arrays.copyOfRange(fields, keys, fields.length))),
                step,
                Lineage.view(name),
                kind == Relation.Kind.STREAM ? from.topic() : null);
    }

    private Presentation presentation(Relation relation) {
        StructType columns = relation.columns();
        int rank = properties.column("RANK", columns).orElse(ranking);
        DataType measure = rank < 0 ? DataTypes.LongType : columns.fields()[rank].dataType();
        if (!(measure instanceof NumericType || measure instanceof TimestampType || measure instanceof DateType)) {
            throw head.property("RANK").orElseThrow().error("RANK must name a column of numbers, dates or times");
        }
        Optional<Integer> scope = properties.column("SCOPE", columns);
        List<String> names = List.of(columns.fieldNames());
        Map<String, String> types = new LinkedHashMap<>();
        Stream.of(columns.fields())
                .forEach(field ->
                        types.put(field.name(), Typed.cqlType(field.dataType()).orElseThrow()));
        ViewShape.Grain grain =
                switch (relation.kind()) {
                    case TABLE -> ViewShape.Grain.KEY;
                    case WINDOWED -> ViewShape.Grain.WINDOW;
                    case STREAM, LIST -> ViewShape.Grain.MESSAGE;
                };
        return new Presentation(
                new ViewShape(
                        name,
                        ViewShape.Exposure.PUBLIC,
                        scope.map(names::get).stream()
                                .map(kind -> kind.toLowerCase(Locale.ROOT))
                                .toList(),
                        List.copyOf(names.subList(0, keys)),
                        List.copyOf(names.subList(keys, names.size())),
                        types,
                        Map.of(),
                        0,
                        0,
                        grain),
                relation.schema(),
                rank,
                scope.orElse(-1),
                relation.kind() == Relation.Kind.STREAM ? relation.visible() : -1,
                ViewRow.MOST_BYTES);
    }

    private static String texts(List<Fragment> fragments) {
        return Labels.shortened(
                fragments.stream().map(Fragment::text).collect(joining(", ")).replaceAll("\\s+", " "), 500);
    }
}
