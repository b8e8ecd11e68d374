package dev.turnout.core.flow;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.view.Tally;
import java.util.Iterator;

/** A row's tally, and whether it comes from one cold entity alone. */
public final class Sum {
    private final Tally tally;
    private boolean cold;

    public Sum() {
        this(new Tally(), false);
    }

    private Sum(Tally tally, boolean cold) {
        this.tally = tally;
        this.cold = cold;
    }

    public static Sum merge(Iterator<byte[]> parts) {
        Sum sum = parts.hasNext() ? of(parts.next()) : new Sum();
        while (parts.hasNext()) {
            Input in = new Input(parts.next());
            sum.add(Tally.read(in), 1, in.readBoolean());
        }
        return sum;
    }

    public static Sum of(byte[] bytes) {
        Input in = new Input(bytes);
        return new Sum(Tally.read(in), in.readBoolean());
    }

    public void add(Tally other, long times, boolean ofColdEntity) {
        tally.add(other, times);
        cold |= ofColdEntity;
    }

    public Tally tally() {
        return tally;
    }

    public boolean cold() {
        return cold;
    }

    public byte[] toBytes() {
        return Wire.bytes(out -> {
            tally.write(out);
            out.writeBoolean(cold);
        });
    }
}
