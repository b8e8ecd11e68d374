package dev.turnout.core.plan;

import dev.turnout.core.view.Cell;
import java.util.function.Consumer;

/**
 * Makes each cell of one name stand for several others, as a pane does for the hopping windows that hold it. A task adds
 * such cells up first, and then adds each sum to all that it stands for.
 */
public interface Fanout {
    void targets(String key, Consumer<Cell> out);
}
