package dev.turnout.serving;

import dev.turnout.core.view.ViewRow;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first so many of the keys that it is offered, in served order, each with its counts. It holds no others. */
final class Best {
    /** {@code rank} has no columns. */
    record Entry(ViewRow rank, long[] series) {}

    private static final Comparator<Entry> ORDER = Comparator.comparing(Entry::rank, ViewRow.ORDER);

    private final int most;
    private final PriorityQueue<Entry> worstFirst = new PriorityQueue<>(ORDER.reversed());

    Best(int most) {
        this.most = most;
    }

    void offer(String key, long measure, long[] series) {
        Entry entry = new Entry(new ViewRow(key, measure, ""), series);
        if (worstFirst.size() < most) {
            worstFirst.add(entry);
        } else if (ORDER.compare(entry, worstFirst.element()) < 0) {
            worstFirst.remove();
            worstFirst.add(entry);
        }
    }

    /** Null while it has room. */
    @Nullable
    ViewRow last() {
        return worstFirst.size() < most ? null : worstFirst.element().rank();
    }

    Stream<Entry> sorted() {
        return worstFirst.stream().sorted(ORDER);
    }
}
