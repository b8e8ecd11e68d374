package dev.turnout.sql.run;

import dev.turnout.core.plan.Tallies;
import java.io.Serializable;

/** Takes the rows of a relation as they come, and with a negative number of times, as they go. */
public interface Inlet extends Serializable {
    void accept(Tuple row, long times, Tallies out);
}
