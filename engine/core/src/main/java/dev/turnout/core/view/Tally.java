package dev.turnout.core.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Wire;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The sum of a row's contributions: how many there are, whole and decimal sums, and a count per element for what
 * cannot be summed. All of it is exact, so a contribution that is withdrawn leaves no trace. Contributions that are never
 * withdrawn may also have <em>peaks</em>, of which the greatest is kept.
 */
public final class Tally {
    private static final long[] NO_SUMS = {};
    private static final BigDecimal[] NO_DECIMALS = {};

    /** One contribution with nothing in it. It must never be added to. */
    public static final Tally ONE = of();

    private long count;
    private long[] sums = NO_SUMS;
    private BigDecimal[] decimals = NO_DECIMALS;
    private long[] peaks = NO_SUMS;
    private @Nullable Map<String, Long> elements;

    /** One contribution. */
    public static Tally of(long... sums) {
        Tally tally = new Tally();
        tally.count = 1;
        tally.sums = sums;
        return tally;
    }

    public Tally withElement(String element) {
        return withElement(element, 1);
    }

    public Tally withElement(String element, long times) {
        if (elements == null) {
            elements = new HashMap<>(2);
        }
        if (times != 0) {
            elements.merge(element, times, (mine, more) -> mine + more == 0 ? null : mine + more);
        }
        return this;
    }

    public Tally withSum(int index, long value) {
        sums = index < sums.length ? sums : Arrays.copyOf(sums, index + 1);
        sums[index] += value;
        return this;
    }

    public Tally withDecimal(int index, BigDecimal value) {
        if (index >= decimals.length) {
            int known = decimals.length;
            decimals = Arrays.copyOf(decimals, index + 1);
            Arrays.fill(decimals, known, decimals.length, BigDecimal.ZERO);
        }
        decimals[index] = decimals[index].add(value);
        return this;
    }

    public Tally withPeak(int index, long value) {
        if (index >= peaks.length) {
            int known = peaks.length;
            peaks = Arrays.copyOf(peaks, index + 1);
            Arrays.fill(peaks, known, peaks.length, Long.MIN_VALUE);
        }
        peaks[index] = Math.max(peaks[index], value);
        return this;
    }

    /** Adds {@code other} so many times. A negative number withdraws it. */
    public Tally add(Tally other, long times) {
        count += times * other.count;
        sums = sums.length < other.sums.length ? Arrays.copyOf(sums, other.sums.length) : sums;
        for (int i = 0; i < other.sums.length; i++) {
            sums[i] += times * other.sums[i];
        }
        for (int i = other.decimals.length - 1; i >= 0; i--) {
            withDecimal(i, other.decimals[i].multiply(BigDecimal.valueOf(times)));
        }
        for (int i = other.peaks.length - 1; i >= 0; i--) {
            if (times <= 0) {
                throw new IllegalArgumentException("a peak cannot be withdrawn");
            }
            withPeak(i, other.peaks[i]);
        }
        if (other.elements != null) {
            for (Map.Entry<String, Long> element : other.elements.entrySet()) {
                withElement(element.getKey(), times * element.getValue());
            }
        }
        return this;
    }

    public long count() {
        return count;
    }

    public long sum(int index) {
        return index < sums.length ? sums[index] : 0;
    }

    public BigDecimal decimal(int index) {
        return index < decimals.length ? decimals[index] : BigDecimal.ZERO;
    }

    public long peak(int index) {
        return index < peaks.length ? peaks[index] : Long.MIN_VALUE;
    }

    /** How often it holds each element. */
    public Map<String, Long> elements() {
        return elements == null ? Map.of() : elements;
    }

    /** How often it holds each element that starts with a mark. The mark is taken off. */
    public Map<String, Long> elements(char mark) {
        Map<String, Long> marked = new HashMap<>();
        elements().forEach((element, times) -> {
            if (element.charAt(0) == mark) {
                marked.put(element.substring(1), times);
            }
        });
        return marked;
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
        out.writeVarInt(peaks.length, true);
        out.writeLongs(peaks, false);
        out.writeVarInt(decimals.length, true);
        for (BigDecimal decimal : decimals) {
            out.writeString(decimal.stripTrailingZeros().toString());
        }
        out.writeVarInt(elements().size(), true);
        if (elements != null) {
            for (Map.Entry<String, Long> element : elements.entrySet()) {
                Wire.writeBytes(out, element.getKey().getBytes(UTF_8));
                out.writeVarLong(element.getValue(), false);
            }
        }
    }

    public static Tally read(Input in) {
        Tally tally = new Tally();
        tally.count = in.readVarLong(false);
        tally.sums = in.readLongs(in.readVarInt(true), false);
        tally.peaks = in.readLongs(in.readVarInt(true), false);
        int decimals = in.readVarInt(true);
        for (int i = 0; i < decimals; i++) {
            tally.withDecimal(i, new BigDecimal(in.readString()));
        }
        int elements = in.readVarInt(true);
        tally.elements = elements == 0 ? null : new HashMap<>(elements + elements / 3 + 1);
        for (int left = elements; left > 0; left--) {
            tally.withElement(Wire.readText(in), in.readVarLong(false));
        }
        return tally;
    }
}
