package dev.turnout.sql.run.aggregate;

import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Texts;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * {@code COUNT(DISTINCT x)} and its like. Buckets count how often each value occurs, and the inner function is told
 * only of a value's first row and of its last withdrawal.
 */
public record Distinct(char mark, List<DataType> types, Aggregator inner) implements Aggregator {
    /** @param inner one that is not spread itself */
    public Distinct(Slots slots, List<DataType> types, Aggregator inner) {
        this(slots.takeMark(), types, inner);
    }

    @Override
    public void add(@Nullable Object[] values, String id, Contribution to) {
        StringBuilder element = new StringBuilder().append(mark);
        for (int i = 0; i < values.length; i++) {
            if (values[i] == null) {
                return;
            }
            element.append(i == 0 ? "" : ViewShape.SEPARATOR).append(Texts.toText(values[i], types.get(i)));
        }
        to.spreadByValue(element.toString());
    }

    @Override
    public boolean isSpread() {
        return true;
    }

    @Override
    public void summarise(Tally bucket, Tally change, Tally group) {
        change.elements(mark).forEach((element, times) -> {
            long before = bucket.elements().getOrDefault(mark + element, 0L);
            if (before == 0 || before + times == 0) {
                String[] texts = element.split(ViewShape.SEPARATOR, -1);
                Contribution one = new Contribution(new Tally());
                inner.add(
                        IntStream.range(0, texts.length)
                                .mapToObj(i -> Texts.fromText(texts[i], types.get(i)))
                                .toArray(),
                        "",
                        one);
                group.add(one.group(), before == 0 ? 1 : -1);
            }
        });
    }

    @Override
    public @Nullable Object result(Tally group) {
        return inner.result(group);
    }
}
