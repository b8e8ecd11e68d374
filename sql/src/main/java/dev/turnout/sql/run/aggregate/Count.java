package dev.turnout.sql.run.aggregate;

import dev.turnout.core.view.Tally;
import org.jspecify.annotations.Nullable;

/** {@code COUNT}: the rows in which no argument is NULL. */
public record Count(int slot) implements Aggregator {
    public Count(Slots slots) {
        this(slots.takeSums(1));
    }

    @Override
    public void add(@Nullable Object[] values, String id, Contribution to) {
        for (Object value : values) {
            if (value == null) {
                return;
            }
        }
        to.group().withSum(slot, 1);
    }

    @Override
    public Object result(Tally group) {
        return group.sum(slot);
    }
}
