package dev.turnout.storage.cassandra;

import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.storage.handover.Generation;
import java.util.List;

/** The counts of rejects that a generation serves. */
public record RejectTotals(Cassandra cassandra, Generation generation) {
    /** Whether any of these keys of {@link OwnViews#TOTALS} counts one. */
    public boolean countAny(List<String> totals) {
        ViewReader rows = new ViewReader(cassandra, generation);
        return !totals.isEmpty()
                && (totals.stream().anyMatch(total -> rows.get(OwnViews.TOTALS.name(), Scopes.WORLD, total)
                                .isPresent())
                        || ofGroups().stream().map(ViewRow::key).anyMatch(totals::contains));
    }

    /** See {@link OwnViews#GROUP_TOTALS}. */
    public List<ViewRow> ofGroups() {
        return new ViewReader(cassandra, generation)
                .topList(OwnViews.GROUP_TOTALS, Scopes.WORLD, Integer.MAX_VALUE)
                .map(ViewReader.TopList::rows)
                .orElse(List.of());
    }
}
