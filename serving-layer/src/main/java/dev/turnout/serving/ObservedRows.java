package dev.turnout.serving;

import dev.turnout.core.flow.Rows;
import dev.turnout.core.trend.Shortlist;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Rows whose scans tell a listener of each row, with its scope, before they hand it on. */
record ObservedRows(Rows rows, int topDepth, BiConsumer<String, ViewRow> listener) implements Rows {
    @Override
    public Optional<ViewRow> get(String view, String scope, String key) {
        return rows.get(view, scope, key);
    }

    @Override
    public List<ViewRow> top(ViewShape view, String scope, int count) {
        return count > view.depth(topDepth) ? Rows.super.top(view, scope, count) : rows.top(view, scope, count);
    }

    @Override
    public Optional<Shortlist> shortlist(Trend trend, String scope) {
        return rows.shortlist(trend, scope);
    }

    @Override
    public void scan(String view, String scope, Consumer<ViewRow> out) {
        rows.scan(view, scope, row -> {
            listener.accept(scope, row);
            out.accept(row);
        });
    }

    @Override
    public void scanTogether(String view, List<String> scopes, Consumer<Map<String, ViewRow>> out) {
        rows.scanTogether(view, scopes, ofKey -> {
            ofKey.forEach(listener);
            out.accept(ofKey);
        });
    }
}
