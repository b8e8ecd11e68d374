package dev.turnout.speed.steps;

import dev.turnout.core.flow.RowChange;
import dev.turnout.core.view.RowEncoder;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The output topics that a micro-batch writes to. */
public interface TopicSink extends Serializable {
    /** Null if no topic takes the view's rows. */
    @Nullable
    RowEncoder encoderOf(String view);

    /** Opens a lane. No two tasks that run at once have the same. */
    Sender open(long microBatch, int lane);

    /** One task's way to the topics. */
    interface Sender {
        void send(String view, List<RowChange> changes);

        /** Waits for Kafka, and gives the cause for each topic that lacks a row. */
        Map<String, String> finish();
    }
}
