package dev.turnout.sql.run.time;

import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.run.Tuple;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some {@link Fold}s that run side by side. Their states are an array. */
record Folds(List<Fold<Object>> all) implements Serializable {
    @Nullable
    Object[] none() {
        return new Object[all.size()];
    }

    static boolean isNone(@Nullable Object[] states) {
        for (Object state : states) {
            if (state != null) {
                return false;
            }
        }
        return true;
    }

    @Nullable
    Object[] of(Tuple row) {
        @Nullable Object[] states = none();
        Arrays.setAll(states, i -> all.get(i).of(row));
        return states;
    }

    @Nullable
    Object[] then(@Nullable Object[] earlier, @Nullable Object[] later) {
        @Nullable Object[] states = none();
        for (int i = 0; i < states.length; i++) {
            Object one = earlier[i];
            Object other = later[i];
            states[i] = one == null ? other : other == null ? one : all.get(i).then(one, other);
        }
        return states;
    }

    /** @param carried whether later rows alone will read it */
    String write(@Nullable Object[] states, boolean carried) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < states.length; i++) {
            Object state = states[i];
            text.append(
                            state == null
                                    ? ""
                                    : "="
                                            + all.get(i)
                                                    .write(carried ? all.get(i).carried(state) : state))
                    .append(ViewShape.SEPARATOR);
        }
        return text.toString();
    }

    @Nullable
    Object[] read(String text, int start) {
        @Nullable Object[] states = none();
        for (int i = 0, from = start; i < states.length; i++) {
            int to = text.indexOf(0, from);
            states[i] = to == from ? null : all.get(i).read(text.substring(from + 1, to));
            from = to + 1;
        }
        return states;
    }
}
