package dev.turnout.engine.pages;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.flow.Keyed;
import java.util.function.Consumer;
import scala.Tuple2;

/**
 * Some keys and values on their way to one task of one step. Spark shuffles and sorts pages, not single keys, and a step
 * passes on those of later steps unopened.
 *
 * @param address the partition, the level and the bucket, so that a task gets its pages by level and then by bucket
 */
public record Page(long address, byte[] bytes) {
    /** The bucket of a step's initial state. */
    public static final int INITIAL = 0;
    /** Those from 1 up to this one hold keys by their hash. A task needs memory for one of them at a time. */
    static final int HASHED = 64;
    /** The bucket of the rows that go to a stream's topic. */
    public static final int LETTERS = HASHED + 1;

    public static long address(int partition, int level, int bucket) {
        return ((long) partition << 32) | ((long) level << 16) | bucket;
    }

    static int partitionIn(long address) {
        return (int) (address >>> 32);
    }

    public int level() {
        return (int) (address >>> 16) & 0xFFFF;
    }

    int bucket() {
        return (int) address & 0xFFFF;
    }

    public Tuple2<Long, byte[]> toTuple() {
        return new Tuple2<>(address, bytes);
    }

    void forEach(Consumer<Keyed> out) {
        for (Input in = new Input(bytes); in.position() < bytes.length; ) {
            out.accept(new Keyed(Wire.readText(in), Wire.readBytes(in)));
        }
    }
}
