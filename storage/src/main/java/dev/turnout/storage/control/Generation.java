package dev.turnout.storage.control;

import dev.turnout.core.view.View;
import dev.turnout.core.view.ViewShape;
import dev.turnout.core.view.Views;
import dev.turnout.storage.cassandra.Slot;
import dev.turnout.storage.kafka.Cut;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * One batch run's views, and the realtime rows on top of them.
 *
 * @param stamp the write timestamp of its batch rows, above every timestamp of earlier generations
 * @param userViews the views defined in SQL
 * @param catalogue the revision of the SQL catalogue that they come from
 */
public record Generation(
        long number,
        Slot slot,
        long stamp,
        long startedAt,
        Cut cut,
        int topDepth,
        List<ViewShape> userViews,
        long catalogue)
        implements Serializable {
    public long timestampOf(long microBatch) {
        return stamp + 1 + microBatch;
    }

    public List<ViewShape> publicViews() {
        return Stream.concat(Views.PUBLIC.stream().map(View::shape), userViews.stream())
                .toList();
    }
}
