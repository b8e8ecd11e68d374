package dev.turnout.core.flow;

import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one key of a stateful step passes on: how an entity's facts changed, or tallies for later steps.
 *
 * @param cold the entity is beyond the horizon, and so are the rows that come from it alone
 *
 */
public record Revision(List<Object> withdrawn, List<Object> added, boolean cold, List<Addition> tallies) {
    record Addition(Cell cell, Tally tally, long times, boolean cold) {}

    static Revision ofFacts(List<Object> withdrawn, List<Object> added, boolean cold) {
        return new Revision(withdrawn, added, cold, List.of());
    }

    static Revision between(List<Object> before, List<Object> after) {
        if (before.isEmpty()) {
            return ofFacts(before, after, false);
        }
        // An entity may yield one fact twice, and then it counts twice.
        Map<Object, Integer> unmatched = new HashMap<>();
        before.forEach(fact -> unmatched.merge(fact, 1, Integer::sum));
        List<Object> added = new ArrayList<>(after);
        added.removeIf(fact -> unmatched.merge(fact, -1, Integer::sum) >= 0);
        List<Object> withdrawn = new ArrayList<>();
        unmatched.forEach((fact, times) -> withdrawn.addAll(Collections.nCopies(Math.max(0, times), fact)));
        return ofFacts(withdrawn, added, false);
    }

    static Revision of(List<Addition> tallies) {
        return new Revision(List.of(), List.of(), false, tallies);
    }

    /** Passes a sum on unchanged, to the later step that keeps its cell. */
    static Revision passing(String id, Sum sum) {
        return of(List.of(new Addition(Cell.of(id), sum.tally(), 1, sum.cold())));
    }
}
