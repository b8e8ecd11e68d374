package dev.turnout.engine.pages;

import dev.turnout.core.Emitter;
import dev.turnout.core.flow.Keyed;
import dev.turnout.engine.Frames;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Takes a task's pages, which come sorted by their address. */
public final class PageReader {
    /** Small buckets are sorted together, since RocksDB and Cassandra take keys faster in order. */
    private static final int BYTES_AT_A_TIME = 2 << 20;

    private final Iterator<Page> pages;
    private final int level;
    private @Nullable Page ahead;
    private List<Keyed> sorted = List.of();
    private int at;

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

    /** The keys and values of {@link Page#INITIAL} or {@link Page#LETTERS}, in no order. */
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
        if (at == sorted.size()) {
            sorted = someBuckets();
            at = 0;
        }
        if (sorted.isEmpty()) {
            return null;
        }
        int first = at++;
        String key = sorted.get(first).key();
        while (at < sorted.size() && sorted.get(at).key().equals(key)) {
            at++;
        }
        return new Group(key, sorted.subList(first, at));
    }

    private List<Keyed> someBuckets() {
        List<Keyed> items = new ArrayList<>();
        long bytes = 0;
        for (Page page = take(1, Page.HASHED);
                page != null;
                page = take(1, bytes < BYTES_AT_A_TIME ? Page.HASHED : page.bucket())) {
            bytes += page.bytes().length;
            page.forEach(items::add);
        }
        items.sort((one, other) -> one.key().compareTo(other.key()));
        return items;
    }
}
