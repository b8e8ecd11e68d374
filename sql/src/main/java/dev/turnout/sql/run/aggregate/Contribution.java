package dev.turnout.sql.run.aggregate;

import dev.turnout.core.view.Tally;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one row adds to its group, and to the group's buckets. */
public final class Contribution {
    private final Tally group;
    private @Nullable Tally byRow;
    private List<String> byValue = List.of();

    public Contribution(Slots slots) {
        group = Tally.of(new long[slots.sums()]);
    }

    Contribution(Tally group) {
        this.group = group;
    }

    public Tally group() {
        return group;
    }

    /** Puts an element in the bucket that the row belongs to. */
    void spreadByRow(String element) {
        byRow = (byRow == null ? new Tally() : byRow).withElement(element);
    }

    /** Puts an element in the bucket where every equal one is. */
    void spreadByValue(String element) {
        byValue = byValue.isEmpty() ? new ArrayList<>(2) : byValue;
        byValue.add(element);
    }

    public @Nullable Tally byRow() {
        return byRow;
    }

    public List<String> byValue() {
        return byValue;
    }
}
