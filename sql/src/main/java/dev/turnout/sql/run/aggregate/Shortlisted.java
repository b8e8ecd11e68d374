package dev.turnout.sql.run.aggregate;

import dev.turnout.core.view.Tally;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate whose result is a few of its values, such as {@code MAX}. Any value may be withdrawn, so buckets keep
 * them all. Each bucket sends its own best, its <em>candidates</em>, to the group, which picks the best of those.
 */
abstract class Shortlisted implements Aggregator {
    private static final long serialVersionUID = 1;

    private final char mark;
    private final boolean onlyGrows;

    /** @param onlyGrows whether no row is ever withdrawn, so that a value that is once beaten can be forgotten */
    Shortlisted(Slots slots, boolean onlyGrows) {
        mark = slots.takeMark();
        this.onlyGrows = onlyGrows;
    }

    /** A row's values as text; null if the row does not count. */
    abstract @Nullable String element(@Nullable Object[] values, String id);

    /** Those of some elements that can be in the result, best first, each as often as it can. */
    abstract List<String> candidates(Map<String, Long> elements);

    abstract @Nullable Object resultOf(List<String> candidates);

    @Override
    public void add(@Nullable Object[] values, String id, Contribution to) {
        String element = element(values, id);
        if (element != null) {
            to.spreadByRow(mark + element);
        }
    }

    @Override
    public boolean isSpread() {
        return true;
    }

    @Override
    public void summarise(Tally bucket, Tally change, Tally group) {
        Map<String, Long> changed = change.elements(mark);
        if (changed.isEmpty()) {
            return;
        }
        Map<String, Long> elements = bucket.elements(mark);
        Map<String, Long> difference = new HashMap<>();
        candidates(elements).forEach(element -> difference.merge(element, -1L, Long::sum));
        elements.forEach(
                (element, times) -> changed.merge(element, times, (more, old) -> old + more == 0 ? null : old + more));
        candidates(changed).forEach(element -> difference.merge(element, 1L, Long::sum));
        // A group that prunes itself may have dropped a beaten candidate already, so it is told only of new ones.
        difference.forEach(
                (element, times) -> group.withElement(mark + element, onlyGrows ? Math.max(0, times) : times));
    }

    @Override
    public boolean prunes() {
        return onlyGrows;
    }

    @Override
    public void prune(Tally tally) {
        if (onlyGrows) {
            Map<String, Long> elements = tally.elements(mark);
            List<String> kept = candidates(elements);
            elements.forEach((element, times) -> tally.withElement(mark + element, -times));
            kept.forEach(element -> tally.withElement(mark + element));
        }
    }

    @Override
    public @Nullable Object result(Tally group) {
        return resultOf(candidates(group.elements(mark)));
    }
}
