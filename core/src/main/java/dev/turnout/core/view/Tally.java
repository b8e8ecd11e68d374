package dev.turnout.core.view;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Wire;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The sum of a row's contributions: how many there are, whole and decimal sums, and a count per element for what
 * cannot be summed. All of it is exact, so a contribution that is withdrawn leaves no trace.
 */
public final class Tally {
    private static final long[] NO_SUMS = {};
    private static final BigDecimal[] NO_DECIMALS = {};
    static final Tally ONE = of();

    private long count;
    private long[] sums = NO_SUMS;
    private BigDecimal[] decimals = NO_DECIMALS;
    private @Nullable Map<String, Long> elements;

    /** One contribution. */
    public static Tally of(long... sums) {
        return weighing(1, sums);
    }

    static Tally weighing(long count, long[] sums) {
        Tally tally = new Tally();
        tally.count = count;
        tally.sums = sums;
        return tally;
    }

    public Tally withElement(String element) {
        addElement(element, 1);
        return this;
    }

    public Tally withDecimals(BigDecimal[] values) {
        decimals = values;
        return this;
    }

    /** Adds {@code other} if {@code sign} is 1, and withdraws it if -1. */
    public void add(Tally other, int sign) {
        count += sign * other.count;
        if (sums.length < other.sums.length) {
            sums = Arrays.copyOf(sums, other.sums.length);
        }
        for (int i = 0; i < other.sums.length; i++) {
            sums[i] += sign * other.sums[i];
        }
        if (decimals.length < other.decimals.length) {
            decimals = new BigDecimal[other.decimals.length];
            Arrays.fill(decimals, BigDecimal.ZERO);
        }
        for (int i = 0; i < other.decimals.length; i++) {
            decimals[i] = sign > 0 ? decimals[i].add(other.decimals[i]) : decimals[i].subtract(other.decimals[i]);
        }
        if (other.elements != null) {
            other.elements.forEach((element, times) -> addElement(element, sign * times));
        }
    }

    private void addElement(String element, long times) {
        if (elements == null) {
            elements = new HashMap<>(2);
        }
        elements.merge(element, times, (mine, more) -> mine + more == 0 ? null : mine + more);
    }

    public long count() {
        return count;
    }

    public long sum(int index) {
        return index < sums.length ? sums[index] : 0;
    }

    public BigDecimal decimal(int index) {
        return decimals[index];
    }

    public Set<String> elements() {
        return elements == null ? Set.of() : elements.keySet();
    }

    public boolean isZero() {
        for (long sum : sums) {
            if (sum != 0) {
                return false;
            }
        }
        for (BigDecimal decimal : decimals) {
            if (decimal.signum() != 0) {
                return false;
            }
        }
        return count == 0 && elements().isEmpty();
    }

    public void write(Output out) {
        out.writeVarLong(count, false);
        out.writeVarInt(sums.length, true);
        out.writeLongs(sums, false);
        Wire.writeAll(
                out,
                Arrays.asList(decimals),
                decimal -> out.writeString(decimal.stripTrailingZeros().toString()));
        Wire.writeAll(out, elements == null ? Set.of() : elements.entrySet(), entry -> {
            out.writeString(entry.getKey());
            out.writeVarLong(entry.getValue(), false);
        });
    }

    public static Tally read(Input in) {
        Tally tally = weighing(in.readVarLong(false), in.readLongs(in.readVarInt(true), false));
        tally.decimals = Wire.readAll(in, () -> new BigDecimal(in.readString())).toArray(NO_DECIMALS);
        for (int left = in.readVarInt(true); left > 0; left--) {
            tally.addElement(in.readString(), in.readVarLong(false));
        }
        return tally;
    }
}
