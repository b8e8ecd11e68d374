package dev.turnout.sql.run;

import dev.turnout.core.plan.Operator;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.view.Tally;
import java.io.Serializable;

/**
 * Where a stateful operator stands in the plan.
 *
 * @param name that of its state, which no other operator and no view has
 * @param inputLevel the last level of operators that its input comes through
 */
public record Stage(String view, String name, int inputLevel) implements Serializable {
    /** What a change to one key's tally does; see {@link Operator#apply}. */
    public interface Change {
        void apply(String key, Tally before, Tally change, Tallies out);
    }

    /**
     * An operator of this stage.
     *
     * @param after how many levels after the input it runs
     */
    public Operator operator(String state, int after, Change function) {
        return new Plain(view, state, inputLevel + after, function);
    }

    private record Plain(String view, String name, int level, Change function) implements Operator {
        @Override
        public void apply(String key, Tally before, Tally change, Tallies out) {
            function.apply(key, before, change, out);
        }
    }
}
