package dev.turnout.sql.instant;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.flow.ServedViews;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** A view's row by its key, or the top of its ranking. Each is one read, and too frequent to be worth Spark's analyser. */
record Lookup(
        String items,
        String view,
        @Nullable String condition,
        @Nullable String order,
        int limit) {
    private static final String NAME = "(?:[a-z_]\\w*+|\"[\\w .-]++\")";
    private static final String EQUALITY = "(" + NAME + ")\\s*=\\s*('(?:[^'\\p{Cntrl}]|''){1,200}'|-?\\d{1,18}L?)";
    private static final Pattern PART = Pattern.compile(EQUALITY, Pattern.CASE_INSENSITIVE);
    private static final Pattern FORM = Pattern.compile(
            "\\s*SELECT\\s+(?<items>\\*|%1$s(?:\\s*,\\s*%1$s){0,99})\\s+FROM\\s+(?<view>%1$s)(?:\\s+WHERE\\s+(?<condition>%2$s(?:\\s+AND\\s+%2$s){0,9}))?"
                            .formatted(NAME, EQUALITY)
                    + "(?:\\s+ORDER\\s+BY\\s+(?<order>" + NAME
                    + ")\\s+DESC)?(?:\\s+LIMIT\\s+(?<limit>[1-9]\\d{0,3})L?)?\\s*;?\\s*",
            Pattern.CASE_INSENSITIVE);

    static Optional<Lookup> of(String query) {
        return Optional.of(FORM.matcher(query))
                .filter(Matcher::matches)
                .map(form -> new Lookup(
                        form.group("items"),
                        unquoted(form.group("view")),
                        form.group("condition"),
                        form.group("order"),
                        form.group("limit") == null ? Integer.MAX_VALUE : Integer.parseInt(form.group("limit"))));
    }

    private static String unquoted(String name) {
        return name.strip().replace("\"", "");
    }

    /** -1 unless just one column has the name. */
    private static int column(Table table, String name) {
        String[] names = table.schema().fieldNames();
        String wanted = unquoted(name);
        int[] found = IntStream.range(0, names.length)
                .filter(i -> names[i].equalsIgnoreCase(wanted))
                .toArray();
        return found.length == 1 ? found[0] : -1;
    }

    /** Empty if it takes more than one read after all. */
    Optional<Result> answer(Table table, ServedViews.State state) {
        ViewShape shape = requireNonNull(table.shape());
        List<String> names = items.equals("*")
                ? shape.allColumns()
                : Stream.of(items.split(",", -1)).map(Lookup::unquoted).toList();
        int[] selected = items.equals("*")
                ? IntStream.range(0, names.size()).toArray()
                : names.stream().mapToInt(name -> column(table, name)).toArray();
        int ordering = order == null ? 0 : column(table, order);
        if (ordering < 0 || IntStream.of(selected).anyMatch(column -> column < 0)) {
            return Optional.empty();
        }
        Optional<List<ViewRow>> found = condition != null
                ? key(table, shape, condition).map(key -> state.rows().get(shape.name(), Scopes.WORLD, key).stream()
                        .toList())
                : limit <= state.topDepth()
                        ? Optional.of(state.rows().top(shape, Scopes.WORLD, limit))
                        : Optional.empty();
        return found.filter(rows -> condition != null || rows.stream().noneMatch(ViewRow::mayBeCut))
                .map(rows -> rows.stream()
                        .<@Nullable Object[]>map(row -> table.decode(row, column -> true))
                        .toList())
                .filter(rows -> order == null || condition != null || table.isOrderedBy(ordering, rows))
                .map(rows -> new Result(
                        IntStream.range(0, selected.length)
                                .mapToObj(i -> DataTypes.createStructField(
                                        names.get(i),
                                        table.schema().fields()[selected[i]].dataType(),
                                        true))
                                .toList(),
                        rows.stream()
                                .<@Nullable Object[]>map(row -> IntStream.of(selected)
                                        .mapToObj(column -> row[column])
                                        .toArray())
                                .toList(),
                        Stream.ofNullable(state.stale().get(shape.name())).toList()));
    }

    /** The stored key, if the condition gives each part of it once, as a value of that part's own type. */
    private static Optional<String> key(Table table, ViewShape shape, String condition) {
        String[] parts = new String[shape.keys().size()];
        for (MatchResult equality : PART.matcher(condition).results().toList()) {
            int column = column(table, equality.group(1));
            if (column < 0 || column >= parts.length || parts[column] != null) {
                return Optional.empty();
            }
            String value = equality.group(2);
            DataType type = table.schema().fields()[column].dataType();
            if (value.startsWith("'") && type instanceof StringType) {
                parts[column] = value.substring(1, value.length() - 1).replace("''", "'");
            } else if (!value.startsWith("'") && type instanceof IntegralType) {
                parts[column] = Long.valueOf(value.replaceFirst("[Ll]$", "")).toString();
            } else {
                return Optional.empty();
            }
        }
        return shape.grain() == ViewShape.Grain.MESSAGE || Arrays.asList(parts).contains(null)
                ? Optional.empty()
                : Optional.of(shape.keyOf(List.of(parts)));
    }
}
