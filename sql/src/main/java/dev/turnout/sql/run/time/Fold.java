package dev.turnout.sql.run.time;

import dev.turnout.sql.run.Tuple;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A running function: its state for some rows in order can be made from the states of any two halves of them.
 *
 * @param <S> that state. Null stands for rows that change nothing
 */
public interface Fold<S> extends Serializable {
    @Nullable
    S of(Tuple row);

    S then(S earlier, S later);

    /** Without what no later row's value depends on. */
    default S carried(S state) {
        return state;
    }

    /** The value of the last of the rows. */
    @Nullable
    Object result(@Nullable S state);

    /** Equal states give equal text, with no separator in it. */
    String write(S state);

    S read(String text);
}
