package dev.turnout.sql.lower;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.analyse.Catalyst;
import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.analyse.Optimiser;
import dev.turnout.sql.analyse.Query;
import dev.turnout.sql.analyse.ViewColumns;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.parse.Select;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.sql.run.Grouping;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.Presentation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Takes one view through the steps: its text is analysed, optimised and lowered, and its rows get their shape. */
final class ViewCompiler {
    private static final Serde.Format TEXT_KEYS = new Serde.Format(Serde.Kind.KAFKA, false, ',', true);
    private static final Serde.Format JSON_VALUES = new Serde.Format(Serde.Kind.JSON, true, ',', true);

    private final SqlStatement.Head head;
    private final Select select;
    private final Respelled text;
    private final Function<Fragment, Relation> relations;
    private final Properties properties;
    private final String name;

    /** What it reads, in the order in which its text names them. Its topic has the formats of the first. */
    private final List<Relation> inputs = new ArrayList<>();

    /** @param grouping the {@code GROUP BY} whose groups can be served as the view's rows; else null */
    record Compiled(
            Relation relation,
            Presentation presentation,
            @Nullable Grouping grouping,
            String topic,
            Dialect dialect) {}

    ViewCompiler(SqlStatement.Head head, Select select, Respelled text, Function<Fragment, Relation> relations) {
        this.head = head;
        this.select = select;
        this.text = text;
        this.relations = relations;
        properties = new Properties(head);
        name = head.name().text();
    }

    Compiled compile(SqlPlan plan) {
        properties.requireKnown("SCOPE", "RANK");
        ViewColumns columns = columns();
        Lowering lowering = new Lowering(name, text);
        Lowered rows =
                Catalyst.about(text, () -> lowering.query(Optimiser.optimised(Optimiser.prepared(columns.plan()))));
        String step = lowering.step(
                "view",
                rows.grouping() == null ? "SELECT" : "AGGREGATE",
                select.clauses().getOrDefault("SELECT", ""),
                rows.step());
        Relation relation = relation(columns, rows, step);
        Presentation presentation = presentation(relation, columns);
        lowering.commit(plan);
        plan.step(head.topic(), "TOPIC", "", step);
        return new Compiled(
                relation,
                presentation,
                relation.kind().isKeyed() && startsWithKey(rows, columns.keys()) ? rows.grouping() : null,
                head.topic(),
                select.dialect());
    }

    /** A built-in table may have gained a column since a stored view in Lenses' dialect gave that name to something else. */
    private ViewColumns columns() {
        try {
            return columns(false);
        } catch (TurnoutException e) {
            if (select.dialect() == Dialect.KSQL) {
                throw e;
            }
            return columns(true);
        }
    }

    private ViewColumns columns(boolean aliasesFirst) {
        Query query = new Query(
                select,
                text,
                input -> {
                    inputs.add(relations.apply(input));
                    return inputs.get(inputs.size() - 1);
                },
                true);
        return Catalyst.about(text, () -> new ViewColumns(query.resolve(aliasesFirst), query.outermost(), text));
    }

    private static boolean startsWithKey(Lowered rows, int keys) {
        List<Set<ExprId>> key = rows.key();
        return key != null
                && key.size() == keys
                && IntStream.range(0, keys)
                        .allMatch(i -> key.get(i).contains(rows.columns().get(i).exprId()));
    }

    private Relation relation(ViewColumns shown, Lowered rows, String step) {
        StructType columns = shown.schema();
        StructField[] fields = columns.fields();
        Optional<Expression> time = properties.time(columns);
        Outlet outlet = time.isEmpty()
                ? rows.outlet()
                : rows.outlet()
                        .project(Stream.concat(
                                        rows.bound(rows.columns().subList(0, fields.length)).stream(), time.stream())
                                .toList());
        Kind kind = shown.kind() == Kind.STREAM && rows.topic() == null ? Kind.LIST : shown.kind();
        Serde.Format keyFormat = inputs.isEmpty() ? TEXT_KEYS : inputs.get(0).keyFormat();
        Serde.Format valueFormat =
                inputs.isEmpty() ? JSON_VALUES : inputs.get(0).valueFormat();
        if (select.dialect() == Dialect.KSQL) {
            keyFormat = properties.format(
                    "KEY",
                    keyFormat,
                    new StructType(Arrays.copyOf(fields, shown.keys() - (kind == Kind.WINDOWED ? 2 : 0))));
            valueFormat = properties.format(
                    "VALUE", valueFormat, new StructType(Arrays.copyOfRange(fields, shown.keys(), fields.length)));
        }
        return new Relation(
                name,
                shown.isTimed() || time.isPresent() ? Relation.withHidden(columns, Relation.ROWTIME) : columns,
                fields.length,
                IntStream.range(0, shown.keys()).boxed().toList(),
                kind,
                rows.level(),
                outlet,
                keyFormat,
                valueFormat,
                step,
                Lineage.view(name),
                kind == Kind.STREAM ? rows.topic() : null,
                null);
    }

    private Presentation presentation(Relation relation, ViewColumns shown) {
        StructType columns = relation.columns();
        Optional<Integer> rank = properties.column("RANK", columns);
        if (rank.isPresent() && !Presentation.canRank(columns.fields()[rank.get()].dataType())) {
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
        ViewShape shape = new ViewShape(
                name,
                ViewShape.Exposure.PUBLIC,
                scope.map(names::get).stream()
                        .map(kind -> kind.toLowerCase(Locale.ROOT))
                        .toList(),
                List.copyOf(names.subList(0, shown.keys())),
                List.copyOf(names.subList(shown.keys(), names.size())),
                types,
                Map.of(),
                0,
                0,
                grain);
        boolean timed = relation.kind() == Kind.STREAM && relation.schema().size() > relation.visible();
        return new Presentation(
                shape,
                relation.schema(),
                rank.orElse(shown.ranking()),
                rank.isEmpty() && shown.isAscending(),
                scope.orElse(-1),
                timed ? relation.visible() : -1,
                relation.level() + 1,
                ViewRow.MOST_BYTES);
    }
}
