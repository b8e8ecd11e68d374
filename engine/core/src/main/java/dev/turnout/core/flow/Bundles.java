package dev.turnout.core.flow;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Wire;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Packs the sums that the next step would only pass on, which spares each a sort and a look at that step's state. A
 * sum's bundle follows from its id alone, so a task that runs again sends it to the same partition.
 */
final class Bundles implements Iterator<Keyed> {
    /** No view's name starts so, nor an entity's key. */
    private static final String MARK = "\2";

    private static final int COUNT = 256;
    private static final int BYTES = 16 << 10;

    private final Iterator<Keyed> input;
    private final Predicate<String> isForNextStep;
    private final Map<Integer, Output> open = new HashMap<>();

    Bundles(Iterator<Keyed> input, Predicate<String> isForNextStep) {
        this.input = input;
        this.isForNextStep = isForNextStep;
    }

    @Override
    public boolean hasNext() {
        return input.hasNext() || !open.isEmpty();
    }

    @Override
    public Keyed next() {
        while (input.hasNext()) {
            Keyed next = input.next();
            if (isForNextStep.test(next.key())) {
                return next;
            }
            int number = Math.floorMod(next.key().hashCode(), COUNT);
            Output bundle = open.computeIfAbsent(number, same -> new Output(256, -1));
            bundle.writeString(next.key());
            Wire.writeBytes(bundle, next.value());
            if (bundle.position() > BYTES) {
                return close(number, bundle);
            }
        }
        Map.Entry<Integer, Output> last = open.entrySet().iterator().next();
        return close(last.getKey(), last.getValue());
    }

    private Keyed close(int number, Output bundle) {
        open.remove(number);
        return new Keyed(MARK + number, bundle.toBytes());
    }

    static boolean isOne(String key) {
        return key.startsWith(MARK);
    }

    static Iterator<Revision> unpack(Iterator<byte[]> bundles) {
        return new Iterator<>() {
            private Input bundle = new Input(new byte[0]);

            @Override
            public boolean hasNext() {
                return !bundle.eof() || bundles.hasNext();
            }

            @Override
            public Revision next() {
                bundle = bundle.eof() ? new Input(bundles.next()) : bundle;
                return Revision.passing(bundle.readString(), Sum.of(Wire.readBytes(bundle)));
            }
        };
    }
}
