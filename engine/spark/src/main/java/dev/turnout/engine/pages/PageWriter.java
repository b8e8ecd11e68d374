package dev.turnout.engine.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Emitter;
import dev.turnout.core.Wire;
import dev.turnout.core.flow.Keyed;
import dev.turnout.core.view.Scopes;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Tuple2;

/** Packs a task's output into {@link Page}s. A key's page follows from the key alone, in a task that runs again too. */
public final class PageWriter {
    private static final int PAGE_BYTES = 32 << 10;
    /** With many partitions and levels, pages go out before they are full. */
    private static final int OPEN_BYTES = 16 << 20;

    private final int partitions;
    private final Consumer<Page> out;
    private final Map<Long, Output> open = new HashMap<>();
    private long openBytes;

    public PageWriter(int partitions, Consumer<Page> out) {
        this.partitions = partitions;
        this.out = out;
    }

    /** The pages of some keys and values, made as they are asked for. {@code place} adds each to the writer, or leaves it out. */
    public static Iterator<Tuple2<Long, byte[]>> pages(
            Iterator<Tuple2<String, byte[]>> items, int partitions, BiConsumer<PageWriter, Keyed> place) {
        return new Emitter<>() {
            private final PageWriter writer = new PageWriter(partitions, page -> emit(page.toTuple()));

            @Override
            protected boolean advance() {
                if (!items.hasNext()) {
                    writer.flush();
                    return false;
                }
                Tuple2<String, byte[]> item = items.next();
                place.accept(writer, new Keyed(item._1(), item._2()));
                return true;
            }
        };
    }

    public void add(int level, Keyed item) {
        byte[] key = item.key().getBytes(UTF_8);
        int hash = hash(key);
        int scopeEnd = endOfNarrowScope(item.key());
        int spread = scopeEnd < 0 ? hash : item.key().substring(0, scopeEnd).hashCode() * 0x9E3779B1;
        write(
                Page.address(Math.floorMod(hash, partitions), level, 1 + (spread >>> 16) % Page.HASHED),
                key,
                item.value());
    }

    /** The rows of a scope other than the world share a bucket, so that they are written and ranked together. Else -1. */
    private static int endOfNarrowScope(String key) {
        int start = key.indexOf(0) + 1;
        int end = start == 0 || key.startsWith(Scopes.WORLD, start) ? -1 : key.indexOf(0, start);
        return end > start ? end : -1;
    }

    public void addInitial(int level, Keyed state) {
        byte[] key = state.key().getBytes(UTF_8);
        write(Page.address(Math.floorMod(hash(key), partitions), level, Page.INITIAL), key, state.value());
    }

    /** Letters of one lane reach one task. */
    public void addLetter(int level, int lane, Keyed letter) {
        write(
                Page.address(Math.floorMod(lane, partitions), level, Page.LETTERS),
                letter.key().getBytes(UTF_8),
                letter.value());
    }

    /** The cold store spreads its keys alike, so a task needs only one of its shards. */
    private static int hash(byte[] key) {
        return UTF8String.fromBytes(key).hashCode();
    }

    private void write(long address, byte[] key, byte[] value) {
        Output page = open.computeIfAbsent(address, same -> new Output(256, -1));
        openBytes -= page.position();
        Wire.writeBytes(page, key);
        Wire.writeBytes(page, value);
        if (page.position() >= PAGE_BYTES) {
            open.remove(address);
            out.accept(new Page(address, page.toBytes()));
            return;
        }
        openBytes += page.position();
        if (openBytes > OPEN_BYTES) {
            flush();
        }
    }

    public void flush() {
        open.forEach((address, page) -> out.accept(new Page(address, page.toBytes())));
        open.clear();
        openBytes = 0;
    }
}
