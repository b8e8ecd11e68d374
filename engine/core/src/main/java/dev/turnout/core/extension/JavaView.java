package dev.turnout.core.extension;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.api.Column;
import dev.turnout.api.Contributions;
import dev.turnout.api.Key;
import dev.turnout.api.Labels;
import dev.turnout.api.Scope;
import dev.turnout.api.Shape;
import dev.turnout.api.Spelling;
import dev.turnout.api.Values;
import dev.turnout.api.View;
import dev.turnout.core.isolation.Budget;
import dev.turnout.core.plan.FactReader;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.RowMaker;
import dev.turnout.core.plan.Step;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Measure;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link View} of the API, as the engine runs it. */
final class JavaView<T> implements FactReader<T>, RowMaker {
    /** A top list holds up to a thousand keys in one Cassandra value. */
    private static final int LONGEST_KEY = 2100;

    private final View<T> view;
    private final Shape<T> declared;
    private final ViewShape shape;
    private final Columns columns;
    private final int ranking;
    private final boolean users;

    JavaView(View<T> view, boolean users) {
        this.view = view;
        this.users = users;
        declared = view.shape();
        columns = new Columns(declared.columns());
        List<String> names = declared.columns().stream().map(Column::name).toList();
        ranking = declared.ranking().map(column -> names.indexOf(column.name())).orElse(-1);
        Map<String, String> types = new LinkedHashMap<>();
        Map<String, Spelling> spellings = new TreeMap<>();
        declared.key().forEach(part -> {
            types.put(part.name(), part.isWhole() ? "bigint" : "text");
            spellings.put(part.name(), part.spelling());
        });
        declared.columns().forEach(column -> types.put(column.name(), Columns.type(column)));
        declared.scopes().forEach(kind -> spellings.put(kind.name() + ":", kind.spelling()));
        spellings.values().removeIf(Spelling.EXACT::equals);
        int bucketHours = declared.bucket()
                .map(bucket -> bucket == Shape.Bucket.HOUR ? 1 : 24)
                .orElse(0);
        shape = new ViewShape(
                declared.name(),
                declared.name().startsWith("_") ? ViewShape.Exposure.UNRANKED : ViewShape.Exposure.PUBLIC,
                declared.scopes().stream().map(Key::name).toList(),
                declared.key().stream().map(Key::name).toList(),
                names,
                types,
                spellings,
                bucketHours,
                Trend.periodFor(bucketHours),
                ViewShape.Grain.KEY,
                typing(declared));
    }

    private static ViewShape.Typing typing(Shape<?> declared) {
        return new ViewShape.Typing(
                declared.columns().stream()
                        .filter(column -> column.kind() == Column.Kind.DECIMAL_SUM)
                        .collect(Collectors.toMap(Column::name, column -> "\"decimal(38," + column.scale() + ")\"")),
                declared.ranking()
                        .or(() -> declared.columns().stream()
                                .filter(column -> column.kind() == Column.Kind.COUNT)
                                .findFirst())
                        .filter(column -> column.kind() != Column.Kind.DECIMAL_SUM)
                        .map(column -> column.name() + " DESC")
                        .orElse(""));
    }

    void addTo(Plan plan) {
        String by = "by " + String.join(", ", shape.keys());
        plan.lineage().add(Step.of(input()), Lineage.view(name()));
        if (plan.keeps(name())) {
            plan.add((FactReader<?>) this);
            plan.add((RowMaker) this);
        }
        if (shape.exposure() == ViewShape.Exposure.PUBLIC) {
            plan.publish(shape);
            if (plan.keeps(name())) {
                plan.add(new Step("view " + name(), "AGGREGATE", by, Step.of(input())));
                plan.add(new Step("turnout." + shape.topTable(), "TABLE", "Cassandra", "view " + name()));
            }
        }
        shape.trend().filter(trend -> plan.keeps(trend.shape().name())).ifPresent(trend -> {
            JavaView<?> counted = declared.trend()
                    .<JavaView<?>>map(other -> new JavaView<>(other, users))
                    .orElse(this);
            plan.lineage().add(Step.of(counted.input()), Lineage.view(name()));
            new TrendViews<>(trend, counted).addTo(plan);
            String step = "view " + name() + " per " + (shape.bucketHours() == 1 ? "hour" : "day");
            plan.add(new Step(step, "AGGREGATE", by, Step.of(counted.input())));
            plan.add(new Step("turnout." + trend.table(), "TABLE", "Cassandra", step));
        });
    }

    @Override
    public String name() {
        return shape.name();
    }

    @Override
    public Class<T> input() {
        return declared.input();
    }

    @Override
    public Set<Enum<?>> fields() {
        return declared.fields();
    }

    @Override
    public ViewShape shape() {
        return shape;
    }

    @Override
    public boolean isUsers() {
        return users;
    }

    @Override
    public void contribute(T fact, Tallies out) {
        view.contribute(fact, new Contributions() {
            private Values last = Values.NONE;
            private Tally tally = Tally.ONE;

            @Override
            public void add(Scope scope, Values values, Object... key) {
                if (!values.equals(last)) {
                    tally = columns.tally(values);
                    if (users) {
                        requireFit(tally);
                    }
                    last = values;
                }
                out.add(new Cell(name(), stored(scope), stored(key)), tally, values.times());
            }
        });
    }

    private static void requireFit(Tally tally) {
        long characters =
                tally.elements().keySet().stream().mapToLong(String::length).sum();
        if (characters > ViewRow.MOST_BYTES / 3
                && tally.elements().keySet().stream()
                                .mapToLong(text -> text.getBytes(UTF_8).length)
                                .sum()
                        > ViewRow.MOST_BYTES) {
            throw new Budget.ExceededException("a row is limited to 8 MiB");
        }
    }

    private String stored(Scope scope) {
        String name = scope.name();
        if (name.equals(Scopes.WORLD)) {
            return name;
        }
        for (String kind : shape.scopes()) {
            if (name.startsWith(kind) && name.startsWith(":", kind.length())) {
                return bounded(Labels.storable(name));
            }
        }
        throw new IllegalArgumentException("the view's shape has no kind of scope for " + name);
    }

    private String stored(Object[] key) {
        List<Key> parts = declared.key();
        if (key.length != parts.size()) {
            throw new IllegalArgumentException("the view's key has " + parts.size() + " parts, not " + key.length);
        }
        return bounded(
                key.length == 1
                        ? text(parts.get(0), key[0])
                        : shape.keyOf(IntStream.range(0, key.length)
                                .mapToObj(i -> text(parts.get(i), key[i]))
                                .toList()));
    }

    private static String text(Key part, @Nullable Object value) {
        if (value == null
                || !(part.isWhole() ? value instanceof Long || value instanceof Integer : value instanceof String)) {
            throw new IllegalArgumentException(
                    part.name() + " must be " + (part.isWhole() ? "a whole number" : "text") + ", not " + value);
        }
        return Labels.storable(value.toString());
    }

    private static String bounded(String text) {
        if (text.length() > LONGEST_KEY) {
            throw new IllegalArgumentException(
                    "a key or a scope is longer than the limit of " + LONGEST_KEY + " characters");
        }
        return text;
    }

    @Override
    public Optional<ViewRow> row(String key, Tally tally) {
        if (tally.count() == 0) {
            return Optional.empty();
        }
        List<@Nullable Object> values = columns.values(tally);
        return Optional.of(shape.row(key, ranking < 0 ? tally.count() : Measure.of(values.get(ranking)), values));
    }

    @Override
    public boolean hasRowPerEntity() {
        return declared.hasRowPerEntity();
    }
}
