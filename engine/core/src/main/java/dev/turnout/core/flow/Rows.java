package dev.turnout.core.flow;

import dev.turnout.core.trend.Shortlist;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One generation's merged rows, wherever they are kept. */
public interface Rows {
    Optional<ViewRow> get(String view, String scope, String key);

    /** Every row of a scope, in no order. */
    void scan(String view, String scope, Consumer<ViewRow> out);

    /** Each key that any of some scopes has, in no order, with its row in each of them that has one, by scope. */
    default void scanTogether(String view, List<String> scopes, Consumer<Map<String, ViewRow>> out) {
        Map<String, Map<String, ViewRow>> byKey = new HashMap<>();
        scopes.forEach(scope -> scan(view, scope, row -> byKey.computeIfAbsent(row.key(), key -> new HashMap<>())
                .put(scope, row)));
        byKey.values().forEach(out);
    }

    /** The shortlist of a trend's {@code SCOPE@PERIOD}, if it has one. */
    default Optional<Shortlist> shortlist(Trend trend, String scope) {
        return Optional.empty();
    }

    /** The first {@code count} rows of a scope, in served order. */
    default List<ViewRow> top(ViewShape view, String scope, int count) {
        Leaders leaders = new Leaders(count);
        scan(view.name(), scope, leaders::offer);
        return leaders.top();
    }
}
