package dev.turnout.sql.run.time;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.view.Tally;
import dev.turnout.sql.run.Tuple;
import dev.turnout.sql.run.aggregate.Aggregator;
import dev.turnout.sql.run.aggregate.Contribution;
import dev.turnout.sql.run.aggregate.Slots;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running {@code COUNT}, {@code SUM}, {@code AVG} or variance, as exact as that of a group. */
public record Summed(Aggregator function, Slots slots, List<Integer> columns) implements Fold<Tally> {
    @Override
    public Tally of(Tuple row) {
        Contribution added = new Contribution(slots);
        @Nullable Object[] values = new Object[columns.size()];
        Arrays.setAll(values, i -> row.values()[columns.get(i)]);
        function.add(values, row.id(), added);
        return added.group();
    }

    @Override
    public Tally then(Tally earlier, Tally later) {
        return new Tally().add(earlier, 1).add(later, 1);
    }

    @Override
    public @Nullable Object result(@Nullable Tally state) {
        return function.result(requireNonNull(state));
    }

    @Override
    public String write(Tally state) {
        return Base64.getEncoder().encodeToString(Wire.bytes(state::write));
    }

    @Override
    public Tally read(String text) {
        return Tally.read(new Input(Base64.getDecoder().decode(text)));
    }
}
