package dev.turnout.engine.pages;

import dev.turnout.engine.Frames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.collection.ExternalSorter;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.Tuple2;
import scala.collection.JavaConverters;

/** Keeps pages for later steps of the same task, in place of a shuffle. One record may change a million rows, so they can spill to disk. */
public final class PageShelves {
    private static final long MOST_BYTES = 16 << 20;

    private final Map<Long, Shelf> shelves = new HashMap<>();
    private long bytes;

    private static final class Shelf {
        final List<Tuple2<Long, byte[]>> pages = new ArrayList<>();
        long bytes;

        @Nullable
        ExternalSorter<Long, byte[], byte[]> overflow;
    }

    public void add(Page page) {
        Shelf shelf = shelves.computeIfAbsent(
                Page.address(Page.partitionIn(page.address()), page.level(), 0), same -> new Shelf());
        shelf.pages.add(page.toTuple());
        shelf.bytes += page.bytes().length;
        bytes += page.bytes().length;
        if (bytes > MOST_BYTES) {
            shelves.values().forEach(this::overflow);
        }
    }

    private void overflow(Shelf shelf) {
        if (shelf.overflow == null) {
            ExternalSorter<Long, byte[], byte[]> sorter = Shuffles.sorter(Long::compare);
            TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> sorter.stop());
            shelf.overflow = sorter;
        }
        shelf.overflow.insertAll(JavaConverters.asScalaIterator(
                List.<Product2<Long, byte[]>>copyOf(shelf.pages).iterator()));
        shelf.pages.clear();
        bytes -= shelf.bytes;
        shelf.bytes = 0;
    }

    /** Takes away the pages of one partition of a step, sorted by their address. */
    public Iterator<Tuple2<Long, byte[]>> take(int partition, int level) {
        Shelf shelf = Objects.requireNonNullElseGet(shelves.remove(Page.address(partition, level, 0)), Shelf::new);
        bytes -= shelf.bytes;
        if (shelf.overflow == null) {
            shelf.pages.sort(Comparator.comparing(Tuple2::_1));
            return shelf.pages.iterator();
        }
        return Frames.map(
                JavaConverters.asJavaIterator(shelf.overflow.insertAllAndUpdateMetrics(JavaConverters.asScalaIterator(
                        List.<Product2<Long, byte[]>>copyOf(shelf.pages).iterator()))),
                page -> new Tuple2<>(page._1(), page._2()));
    }

    public boolean isEmpty() {
        return shelves.isEmpty();
    }
}
