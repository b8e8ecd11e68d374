package dev.turnout.sql.run.aggregate;

import dev.turnout.core.view.Tally;
import dev.turnout.sql.format.Texts;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** {@code COLLECT_LIST}, in order of arrival. */
public record Collected(char mark, DataType type, Arrivals arrivals) implements Aggregator {
    public Collected(Slots slots, DataType type, Arrivals arrivals) {
        this(slots.takeMark(), type, arrivals);
    }

    @Override
    public void add(@Nullable Object[] values, String id, Contribution to) {
        if (values[0] != null) {
            to.group().withElement(mark + Arrivals.element(Texts.toText(values[0], type), id));
        }
    }

    @Override
    public Object result(Tally group) {

        return new GenericArrayData(arrivals.ordered(group.elements(mark).keySet(), true, Integer.MAX_VALUE).stream()
                .map(element -> Arrivals.valueIn(element, type))
                .toArray());
    }
}
