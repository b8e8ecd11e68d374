package dev.turnout.core.flow;

import dev.turnout.core.view.ViewShape;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The views that are being served, as a query reads them. */
public interface ServedViews {
    /**
     * One generation.
     *
     * @param stale for each view that is set aside, why
     */
    record State(List<ViewShape> views, int topDepth, Map<String, String> stale, Rows rows) {}

    List<ViewShape> views();

    /** Reads one row, or one top list. The reading may be repeated. */
    <T> T oneValue(Function<State, T> reading);

    /**
     * Gets and scans rows, all of which are of the same point of the log. The reading may be cut short by an exception, and repeated.
     *
     * @param waiting called between attempts; it throws to give up
     */
    <T> T atOnePoint(Function<State, T> reading, Runnable waiting);
}
