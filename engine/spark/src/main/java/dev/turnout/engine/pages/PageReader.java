package dev.turnout.engine.pages;

import dev.turnout.core.Emitter;
import dev.turnout.core.flow.Keyed;
import dev.turnout.engine.Frames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Takes a task's pages, which come sorted by their address. */
public final class PageReader {
    /** Small buckets are sorted together, since RocksDB and Cassandra take keys faster in order. */
    private static final int BYTES_AT_A_TIME = 2 << 20;

    /** A bucket past this size is left to Spark's sorter, which is slower, and spills to disk. */
    private static final int MOST_BYTES = 24 << 20;

    private final Iterator<Page> pages;
    private final int level;
    private @Nullable Page ahead;
    private Iterator<Keyed> sorted = Collections.emptyIterator();
    private @Nullable Keyed first;

    /** One key, and all that the micro-batch has for it. */
    public record Group(String key, List<Keyed> items) {
        public Iterator<byte[]> values() {
            return Frames.map(items.iterator(), Keyed::value);
        }
    }

    public PageReader(Iterator<Tuple2<Long, byte[]>> shuffled, int level) {
        pages = Frames.map(shuffled, page -> new Page(page._1(), page._2()));
        this.level = level;
        ahead = pages.hasNext() ? pages.next() : null;
    }

    /** Once this step's are taken: passes on one page of a later step, and returns false if none is left. */
    public boolean passOn(Consumer<Page> out) {
        Page page = take();
        if (page == null) {
            return false;
        }
        if (page.level() <= level) {
            throw new IllegalStateException("a page for level " + page.level() + " has come too late");
        }
        out.accept(page);
        return true;
    }

    private @Nullable Page take() {
        Page page = ahead;
        ahead = pages.hasNext() ? pages.next() : null;
        return page;
    }

    /** The next page if it is in one of this step's buckets from {@code first} to {@code last}; else null. */
    private @Nullable Page take(int first, int last) {
        return ahead != null && ahead.level() == level && ahead.bucket() >= first && ahead.bucket() <= last
                ? take()
                : null;
    }

    /** The keys and values that are left in one of this step's buckets, in no order. */
    public Iterator<Keyed> bucket(int bucket) {
        return new Emitter<>() {
            @Override
            protected boolean advance() {
                Page page = take(bucket, bucket);
                if (page != null) {
                    page.forEach(this::emit);
                }
                return page != null;
            }
        };
    }

    /** The next key of the hashed buckets; null after the last. */
    public @Nullable Group group() {
        if (first == null) {
            sorted = someBuckets();
            first = sorted.hasNext() ? sorted.next() : null;
        }
        if (first == null) {
            return null;
        }
        String key = first.key();
        List<Keyed> items = new ArrayList<>(2);
        for (; first != null && first.key().equals(key); first = sorted.hasNext() ? sorted.next() : null) {
            items.add(first);
        }
        return new Group(key, items);
    }

    private Iterator<Keyed> someBuckets() {
        List<Keyed> items = new ArrayList<>();
        long bytes = 0;
        for (Page page = take(1, Page.HASHED);
                page != null;
                page = take(1, bytes < BYTES_AT_A_TIME ? Page.HASHED : page.bucket())) {
            bytes += page.bytes().length;
            page.forEach(items::add);
            if (bytes > MOST_BYTES) {
                return Shuffles.sorted(List.of(items.iterator(), bucket(page.bucket())));
            }
        }
        items.sort((one, other) -> one.key().compareTo(other.key()));
        return items.iterator();
    }
}
