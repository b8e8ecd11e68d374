package dev.turnout.sql.analyse;

import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.run.Presentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A view's columns, as they are named and ordered: those of its key, the other selected ones, and then its ROWTIME if it has one. */
public final class ViewColumns {
    private static final int MOST_COLUMNS = 500;

    private final OutermostSelect query;
    private final Respelled text;
    private final Dialect dialect;
    private final Keys found;

    /** The selected columns that have no place yet. */
    private final List<Attribute> unplaced;

    private final List<Attribute> columns = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private Kind kind;
    private int keys;
    private int unnamed;
    private int ranking = -1;
    private boolean ascending;

    public ViewColumns(LogicalPlan resolved, OutermostSelect query, Respelled text) {
        this.query = query;
        this.text = text;
        dialect = query.select().dialect();
        found = Keys.of(resolved);
        kind = query.select().window() != null && found.kind().isKeyed() ? Kind.WINDOWED : found.kind();
        unplaced = new ArrayList<>(
                Trees.list(found.plan().output()).subList(0, resolved.output().size()));
        placeKeys();
        List.copyOf(unplaced).forEach(column -> place(column, column.name()));
        findRanking(resolved);
    }

    private void placeKeys() {
        List<List<Expression>> wanted = keyValues();
        boolean whole = wanted.stream().allMatch(same -> selected(same).isPresent());
        if (!whole
                && !query.isPlain()
                && query.select().window() == null
                && query.select().partitionBy().isEmpty()) {
            // A query that ksqlDB could not run has just the columns that it selects, and then no key.
            kind = kind.unkeyed();
            return;
        }
        for (List<Expression> same : wanted) {
            String written = wanted.size() == query.groupNames().size()
                    ? query.groupNames().get(keys)
                    : null;
            Optional<Attribute> item = selected(same)
                    .filter(column -> dialect == Dialect.KSQL
                            && !(kind == Kind.WINDOWED && written != null && keys >= wanted.size() - 2));
            Attribute column = item.orElse((Attribute) same.get(0));
            String name = item.isPresent()
                    ? column.name()
                    : written != null
                            ? written
                            : query.groupNames().isEmpty() ? nameOfAdded(column) : OutermostSelect.UNNAMED;
            // An item that is the key under the key's own name is no further column.
            List<Attribute> repeats = unplaced.stream()
                    .filter(other ->
                            other.name().equalsIgnoreCase(name) && same.stream().anyMatch(other::semanticEquals))
                    .limit(1)
                    .toList();
            repeats.forEach(unplaced::remove);
            add(column, name);
            keys++;
        }
    }

    /** As in ksqlDB, a stream that is joined takes the join's key, provided that it selects it. */
    private List<List<Expression>> keyValues() {
        if (query.select().partitionBy().isEmpty()) {
            return !kind.isKeyed()
                            && !found.joinKeys().isEmpty()
                            && found.joinKeys().stream()
                                    .allMatch(same -> selected(same).isPresent())
                    ? found.joinKeys()
                    : found.keys();
        }
        kind = kind.unkeyed();
        List<Expression> items = Trees.each(found.plan())
                .filter(Project.class::isInstance)
                .map(project -> Trees.plain(((Project) project).projectList()))
                .findFirst()
                .orElseThrow();
        unplaced.removeIf(column -> column.name().startsWith(OutermostSelect.PARTITION));
        return items.stream()
                .filter(item -> item instanceof org.apache.spark.sql.catalyst.expressions.Alias alias
                        && alias.name().startsWith(OutermostSelect.PARTITION)
                        && !(item.dataType() instanceof NullType))
                .map(item -> Keys.selecting(items, List.of(Trees.unaliased(item))).stream()
                        .<Expression>map(column -> ((Attribute) column).name().startsWith(OutermostSelect.PARTITION)
                                        && Trees.unaliased(item) instanceof Attribute source
                                ? ((Attribute) column).withName(source.name()).withQualifier(source.qualifier())
                                : column)
                        .toList())
                .toList();
    }

    private Optional<Attribute> selected(List<Expression> same) {
        return same.stream()
                .flatMap(value -> unplaced.stream().filter(value::semanticEquals))
                .findFirst();
    }

    private String nameOfAdded(Attribute column) {
        boolean taken = Stream.concat(names.stream(), unplaced.stream().map(Attribute::name))
                .anyMatch(column.name()::equalsIgnoreCase);
        return ((taken && column.qualifier().nonEmpty() ? column.qualifier().last() + "_" : "") + column.name())
                .toUpperCase(Locale.ROOT);
    }

    private void place(Attribute column, String name) {
        unplaced.remove(column);
        add(column, name);
    }

    private void add(Attribute column, String given) {
        String name = !given.toLowerCase(Locale.ROOT).matches(" (unnamed|partition) .*")
                ? given
                : dialect == Dialect.KSQL
                        ? "KSQL_COL_" + unnamed++
                        : query.select()
                                .items()
                                .get(Integer.parseInt(given.substring(OutermostSelect.UNNAMED.length())))
                                .text()
                                .toLowerCase(Locale.ROOT)
                                .replaceAll("\\W+", "_")
                                .replaceAll("^[\\d_]+|_$", "");
        if (!name.matches(dialect == Dialect.KSQL ? "[^\"\\p{Cc}]{1,100}" : "[A-Za-z_]\\w{0,99}")
                || name.matches("(?i)scope|rank")
                || names.stream().anyMatch(name::equalsIgnoreCase)) {
            throw text.find(name)
                    .error(
                            "\"" + name
                                    + "\" cannot name a column: it must be a plain name, used once, and neither scope nor rank. Give it another with AS");
        }
        if (names.size() == MOST_COLUMNS) {
            throw text.at(0).error("a view is limited to " + MOST_COLUMNS + " columns");
        }
        if (Typed.cqlType(column.dataType()).isEmpty()) {
            throw text.find(name)
                    .error("a value of type " + column.dataType().simpleString() + " cannot be a view's column");
        }
        names.add(name);
        columns.add(column);
    }

    /** The first value of ORDER BY, if it is selected and is a number or a time; else the first numeric aggregate. */
    private void findRanking(LogicalPlan resolved) {
        LogicalPlan node = resolved;
        while (node.nodeName().matches("GlobalLimit|LocalLimit|Offset|Project")) {
            node = node.children().head();
        }
        if (node instanceof Sort sort) {
            SortOrder first = sort.order().head();
            ranking = first.child() instanceof Attribute column && Presentation.canRank(column.dataType())
                    ? Trees.indexOf(columns, column)
                    : -1;
            ascending = ranking >= 0 && first.isAscending();
        } else {
            ranking = IntStream.range(keys, columns.size())
                    .filter(i -> found.measures().stream().anyMatch(columns.get(i)::semanticEquals))
                    .findFirst()
                    .orElse(-1);
        }
    }

    /** The plan that gives these columns. */
    public LogicalPlan plan() {
        List<Expression> all = new ArrayList<>(IntStream.range(0, names.size())
                .<Expression>mapToObj(i -> Trees.alias(columns.get(i), names.get(i)))
                .toList());
        found.time().forEach(time -> all.add(Trees.alias(time, " time")));
        return new Project(Trees.named(all), found.plan());
    }

    public StructType schema() {
        return new StructType(IntStream.range(0, names.size())
                .mapToObj(i ->
                        DataTypes.createStructField(names.get(i), columns.get(i).dataType(), true))
                .toArray(StructField[]::new));
    }

    public Kind kind() {
        return kind;
    }

    /** How many of the first columns are the key. */
    public int keys() {
        return keys;
    }

    /** The column that rows are ordered by; -1 for none. */
    public int ranking() {
        return ranking;
    }

    public boolean isAscending() {
        return ascending;
    }
}
