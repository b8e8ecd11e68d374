package dev.turnout.core.flow;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Wire;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * Packs the sums that the next step would only pass on, and unpacks those that it keeps. The steps in between never
 * open a bundle, so a sum is encoded once however far it goes. Its bundle follows from its id alone, so a task that runs
 * again sends it to the same partition.
 */
final class Bundles implements Iterator<Keyed> {
    /** No view's name starts so, nor an entity's key. The level and a number follow, as one character each. */
    private static final char MARK = '\2';

    private static final int COUNT = 256;
    private static final int BYTES = 4 << 10;

    private final Iterator<Keyed> input;
    private final int nextLevel;
    private final ToIntFunction<String> levelOf;
    private final Map<String, Output> open = new HashMap<>();
    private final Deque<Keyed> ready = new ArrayDeque<>();

    /** @param levelOf the level of the step that keeps a key */
    Bundles(Iterator<Keyed> input, int nextLevel, ToIntFunction<String> levelOf) {
        this.input = input;
        this.nextLevel = nextLevel;
        this.levelOf = levelOf;
    }

    static boolean isOne(String key) {
        return key.charAt(0) == MARK;
    }

    @Override
    public boolean hasNext() {
        while (ready.isEmpty() && input.hasNext()) {
            route(input.next());
        }
        if (ready.isEmpty()) {
            open.forEach((key, bundle) -> ready.add(new Keyed(key, bundle.toBytes())));
            open.clear();
        }
        return !ready.isEmpty();
    }

    @Override
    public Keyed next() {
        return hasNext() ? ready.remove() : ready.element();
    }

    private void route(Keyed item) {
        boolean bundled = isOne(item.key());
        int level = bundled ? item.key().charAt(1) : levelOf.applyAsInt(item.key());
        if (bundled && level == nextLevel) {
            for (Input bundle = new Input(item.value()); !bundle.eof(); ) {
                ready.add(new Keyed(bundle.readString(), Wire.readBytes(bundle)));
            }
        } else if (bundled || level == nextLevel) {
            ready.add(item);
        } else {
            pack(item, level);
        }
    }

    private void pack(Keyed sum, int level) {
        String key = "" + MARK + (char) level + (char) Math.floorMod(sum.key().hashCode(), COUNT);
        Output bundle = open.computeIfAbsent(key, same -> new Output(256, -1));
        bundle.writeString(sum.key());
        Wire.writeBytes(bundle, sum.value());
        if (bundle.position() > BYTES) {
            open.remove(key);
            ready.add(new Keyed(key, bundle.toBytes()));
        }
    }
}
