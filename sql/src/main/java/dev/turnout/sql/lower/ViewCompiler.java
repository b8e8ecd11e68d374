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
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.instant.Table;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.parse.Select;
import dev.turnout.sql.parse.SqlStatement;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Takes one view through the steps: its text is analysed, optimised and lowered, and its rows get their shape. */
final class ViewCompiler {
    static final Serde.Format TEXT_KEYS = new Serde.Format(Serde.Kind.KAFKA, false, ',', true);
    static final Serde.Format JSON_VALUES = new Serde.Format(Serde.Kind.JSON, true, ',', true);

    private final SqlStatement.Head head;
    private final Relations relations;
    private final Properties properties;
    private final String name;
    private final Lowering lowering;

    /** What it reads, in the order in which its text names them. Its topic has the formats of the first. */
    private final List<Relation> inputs = new ArrayList<>();

    /** Rows with a view's columns, its key first, and then perhaps their ROWTIME. */
    record Shaped(Lowered rows, StructType columns, int keys, Kind kind, int ranking, boolean ascending) {
        boolean isTimed() {
            return rows.columns().size() > columns.size();
        }

        Shaped with(Lowered others) {
            return new Shaped(others, columns, keys, kind, ranking, ascending);
        }
    }

    ViewCompiler(SqlStatement.Head head, Relations relations) {
        this.head = head;
        this.relations = relations;
        properties = new Properties(head);
        name = head.name().text();
        lowering = new Lowering(name, Respelled.of(head.name()));
    }

    /** @param inserts the queries whose rows are added to its own */
    CompiledView compile(Select select, List<Select> inserts) {
        properties.requireKnown("SCOPE", "RANK");
        int calls = relations.functions().calls();
        Shaped own = query(select);
        Select.Window window = select.window();
        if (window != null
                && (window.retention() > 0 || window.isFinal())
                && !(inputs.get(0).kind() == Kind.STREAM && inputs.get(0).isTimed())) {
            throw window.place()
                    .error(
                            "RETENTION and EMIT FINAL go by the clock of a stream, which must be the first thing that the query reads");
        }
        Shaped all = merged(window == null || window.retention() == 0 ? own : retained(own), inserts);
        // A user's code is watched only while a step runs it.
        boolean serves = all.kind.isKeyed()
                && startsWithKey(all.rows, all.keys)
                && calls == relations.functions().calls();
        return finish(all, select.dialect(), select.clauses().getOrDefault("SELECT", ""), window, serves, false);
    }

    /** A declared stream that queries insert into is served as a view is. */
    CompiledView compile(Relation declared, List<Select> inserts) {
        inputs.add(declared);
        return finish(merged(Merges.keysFirst(declared, lowering), inserts), Dialect.KSQL, "*", null, false, true);
    }

    private Shaped merged(Shaped own, List<Select> inserts) {
        return inserts.isEmpty() ? own : Merges.of(own, inserts, this::query, lowering);
    }

    private CompiledView finish(
            Shaped all,
            Dialect dialect,
            String items,
            Select.@Nullable Window window,
            boolean serves,
            boolean sharesTopic) {
        String step =
                lowering.step("view", all.rows.grouping() == null ? "SELECT" : "AGGREGATE", items, all.rows.step());
        Relation relation = relation(all, dialect, window, step);
        Presentation presentation = presentation(relation, all);
        lowering.commit(relations.plan());
        relations.plan().step(head.topic(), "TOPIC", "", step);
        return new CompiledView(
                relation,
                presentation,
                serves ? all.rows.grouping() : null,
                head.topic(),
                dialect,
                window,
                inputs.isEmpty() ? relation : inputs.get(0),
                sharesTopic);
    }

    private Shaped query(Select select) {
        Respelled text = select.toSpark(true, relations::has);
        lowering.turnTo(text);
        ViewColumns columns = columns(select, text);
        Lowered rows =
                Catalyst.about(text, () -> lowering.query(Optimiser.optimised(Optimiser.prepared(columns.plan()))));
        return new Shaped(
                rows, columns.schema(), columns.keys(), columns.kind(), columns.ranking(), columns.isAscending());
    }

    /** A built-in table may have gained a column since a stored view in Lenses' dialect gave that name to something else. */
    private ViewColumns columns(Select select, Respelled text) {
        try {
            return columns(select, text, false);
        } catch (TurnoutException e) {
            if (select.dialect() == Dialect.KSQL) {
                throw e;
            }
            return columns(select, text, true);
        }
    }

    private ViewColumns columns(Select select, Respelled text, boolean aliasesFirst) {
        Query query = new Query(
                select,
                text,
                input -> {
                    inputs.add(relations.open(input, select));
                    return inputs.get(inputs.size() - 1);
                },
                relations.functions(),
                Query.Use.VIEW);
        return Catalyst.about(text, () -> new ViewColumns(query.resolve(aliasesFirst), query.outermost(), text));
    }

    /** Without the windows that had expired at the last batch run, whatever comes for them since. */
    private Shaped retained(Shaped windows) {
        Long cutoff = relations.findings().cutoffs.get(name);
        return cutoff == null
                ? windows
                : windows.with(windows.rows.then(
                        windows.rows
                                .outlet()
                                .where(new GreaterThan(
                                        new BoundReference(windows.keys - 1, DataTypes.LongType, true),
                                        new Literal(cutoff, DataTypes.LongType))),
                        windows.rows.step()));
    }

    private static boolean startsWithKey(Lowered rows, int keys) {
        List<Set<ExprId>> key = rows.key();
        return key != null
                && key.size() == keys
                && IntStream.range(0, keys)
                        .allMatch(i -> key.get(i).contains(rows.columns().get(i).exprId()));
    }

    private Relation relation(Shaped shown, Dialect dialect, Select.@Nullable Window own, String step) {
        Lowered rows = shown.rows;
        StructField[] fields = shown.columns.fields();
        Optional<Expression> time = properties.time(shown.columns);
        Outlet outlet = time.isEmpty()
                ? rows.outlet()
                : rows.outlet()
                        .project(Stream.concat(
                                        rows.bound(rows.columns().subList(0, fields.length)).stream(), time.stream())
                                .toList());
        Kind kind = shown.kind == Kind.STREAM && rows.topic() == null ? Kind.LIST : shown.kind;
        WindowKey window = window(shown, own);
        Serde.Format keyFormat = inputs.isEmpty() ? TEXT_KEYS : inputs.get(0).keyFormat();
        Serde.Format valueFormat =
                inputs.isEmpty() ? JSON_VALUES : inputs.get(0).valueFormat();
        if (dialect == Dialect.KSQL) {
            keyFormat = properties.format(
                    "KEY",
                    keyFormat,
                    new StructType(Arrays.copyOf(fields, shown.keys - (window == WindowKey.NONE ? 0 : 2))));
            valueFormat = properties.format(
                    "VALUE", valueFormat, new StructType(Arrays.copyOfRange(fields, shown.keys, fields.length)));
        }
        return new Relation(
                name,
                shown.isTimed() || time.isPresent()
                        ? Relation.withHidden(shown.columns, Relation.ROWTIME)
                        : shown.columns,
                fields.length,
                IntStream.range(0, shown.keys).boxed().toList(),
                kind,
                rows.level(),
                outlet,
                keyFormat,
                valueFormat,
                step,
                Lineage.view(name),
                kind == Kind.STREAM ? rows.topic() : null,
                null,
                window);
    }

    /** Rows keep the window of what they stem from, while they keep its key. */
    private WindowKey window(Shaped shown, Select.@Nullable Window own) {
        WindowKey inherited = inputs.stream()
                .map(Relation::window)
                .filter(window -> window != WindowKey.NONE)
                .findFirst()
                .orElse(WindowKey.NONE);
        if (shown.kind == Kind.WINDOWED) {
            return (own == null ? inherited == WindowKey.SESSION : own.isSession())
                    ? WindowKey.SESSION
                    : WindowKey.START;
        }
        return shown.kind == Kind.STREAM
                        && shown.keys >= 2
                        && shown.columns.fieldNames()[shown.keys - 1].endsWith(ViewShape.WINDOW_END)
                ? inputs.get(0).window()
                : WindowKey.NONE;
    }

    private Presentation presentation(Relation relation, Shaped shown) {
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
                List.copyOf(names.subList(0, shown.keys)),
                List.copyOf(names.subList(shown.keys, names.size())),
                types,
                Map.of(),
                0,
                0,
                grain,
                Table.typing(columns, rank.isEmpty() && shown.ascending ? -1 : rank.orElse(shown.ranking)));
        return new Presentation(
                shape,
                relation.schema(),
                rank.orElse(shown.ranking),
                rank.isEmpty() && shown.ascending,
                scope.orElse(-1),
                relation.kind() == Kind.STREAM && relation.isTimed() ? relation.visible() : -1,
                relation.level() + 1,
                ViewRow.MOST_BYTES);
    }
}
