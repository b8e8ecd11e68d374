package dev.turnout.sql.lower;

import dev.turnout.sql.expression.Checked;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** What the steps that read some rows need of those rows' ids. A join stores less if it may drop them. */
enum Need {
    NOTHING,
    /** A row of a stream must tell which message it stems from, for a reject or for its offset. */
    ORIGIN,
    /** No two rows may have the same id. */
    IDENTITY;

    /** The need of a step that evaluates these, and then passes its rows on to steps with this need. */
    Need with(List<? extends Expression> evaluated) {
        return this == NOTHING && evaluated.stream().anyMatch(Checked::isIn) ? ORIGIN : this;
    }
}
