package dev.turnout.core.trend;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Wire;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one scope and period that can lead a default window or the trend, wherever the clock goes from here. It
 * keeps a ranking for each such window and for each slot in which the window may end, so a tick of the clock costs nothing.
 * Each ranking has a <em>floor</em>, and the list holds every row that sorts at or before any of them.
 */
public final class Shortlist {
    /** A scope of no more rows gets no list: scanning it is a flat read already. */
    public static final int FEW_ROWS = 2000;

    /** In place of a window's length, the ranking by {@link Scores#highest}. */
    public static final int RISING = 0;

    /** Keys are listed by the most that they could score, and some fall short of that, so more of them are kept. */
    private static final int MORE_RISING = 5;

    private static final int MOST_CHARACTERS = ViewRow.MOST_BYTES / 4;

    private final Trend trend;
    private final int depth;
    private final int[] kinds;
    private final Map<String, ViewRow> rows = new HashMap<>();

    /** By {@link #ranking}. Null while no row has been left out of one. */
    private final @Nullable ViewRow[] floors;

    private @Nullable ViewRow totals;

    /** The newest slot that the scope has had. The clock is there or beyond, so no earlier window is ranked. */
    private int from;

    private int trimmedTo;

    private interface Places {
        /** False to stop. */
        boolean accept(int ranking, long measure);
    }

    public Shortlist(Trend trend, int depth) {
        this.trend = trend;
        this.depth = depth;
        kinds = new int[] {1, Trend.WINDOW, trend.past(), RISING};
        floors = new ViewRow[kinds.length * trend.period()];
    }

    /** A key's new row, or null if it has none. */
    public void put(String key, @Nullable ViewRow row) {
        if (row == null || !admits(row)) {
            rows.remove(key);
            return;
        }
        rows.put(key, row);
        if (rows.size() > trimmedTo + trimmedTo / 2 + FEW_ROWS) {
            trim(2 * depth);
        }
    }

    /** The scope's new row in the index. */
    public void total(@Nullable ViewRow index) {
        totals = index;
        from = Math.max(from, index == null ? 0 : index.columns().path("newest").asInt());
    }

    /** Whether a row belongs in the list. */
    public boolean admits(ViewRow row) {
        return !eachPlace(row, (ranking, measure) -> {
            ViewRow floor = floors[ranking];
            return floor != null
                    && (measure != floor.measure()
                            ? measure < floor.measure()
                            : ViewRow.compareKeys(row.key(), floor.key()) > 0);
        });
    }

    /** Gives the row's measure in each ranking that it is part of; false if it was stopped. */
    private boolean eachPlace(ViewRow row, Places out) {
        Counts counts = Counts.of(row);
        int past = trend.past();
        int end = Math.max(from, counts.first());
        long window = 0;
        for (int slot = end - past; slot < end; slot++) {
            window += counts.at(slot);
        }
        for (int last = Math.min(trend.period() - 1, counts.last() + past - 1); end <= last; end++) {
            long latest = counts.at(end);
            long recent = latest + counts.at(end - 1L);
            window += latest - counts.at((long) end - past);
            long before = window - recent + counts.at((long) end - past) + counts.at(end - past - 1L);
            long score = Scores.highest(recent, before, past);
            if ((window > 0 && !out.accept(ranking(2, end), window))
                    || (recent > 0 && !out.accept(ranking(1, end), recent))
                    || (latest > 0 && !out.accept(ranking(0, end), latest))
                    || (score > 0 && !out.accept(ranking(3, end), score))) {
                return false;
            }
        }
        return true;
    }

    private int ranking(int kind, int end) {
        return end * kinds.length + kind;
    }

    private void trim(int kept) {
        Map<Integer, List<ViewRow>> rankings = new HashMap<>();
        rows.values()
                .forEach(row -> eachPlace(
                        row, (ranking, measure) -> rankings.computeIfAbsent(ranking, same -> new ArrayList<>())
                                .add(new ViewRow(row.key(), measure, ""))));
        rankings.forEach((ranking, places) -> {
            int most = kinds[ranking % kinds.length] == RISING ? MORE_RISING * kept : kept;
            ViewRow floor = floors[ranking];
            places.removeIf(place -> floor != null && ViewRow.ORDER.compare(place, floor) > 0);
            if (places.size() > most) {
                places.sort(ViewRow.ORDER);
                floors[ranking] = places.get(most - 1);
            }
        });
        rows.values().removeIf(row -> !admits(row));
        trimmedTo = rows.size();
    }

    public Collection<ViewRow> rows() {
        return rows.values();
    }

    public Counts totals() {
        return totals == null ? Counts.NONE : Counts.of(totals);
    }

    /** The checksum of all the scope's rows, when this list was made. */
    public long checksum() {
        return totals == null ? 0 : totals.measure();
    }

    /** Whether it ranks a window of this length, or {@link #RISING}, that ends in this slot. */
    public boolean ranks(int kind, int end) {
        return end >= from && indexOf(kind) >= 0;
    }

    /**
     * Whether a top that was found among {@link #rows} is the scope's.
     *
     * @param last the last row of that top, or null if it has fewer rows than were asked for
     */
    public boolean vouchesFor(int kind, int end, @Nullable ViewRow last) {
        ViewRow floor = floors[ranking(indexOf(kind), end)];
        return floor == null || (last != null && ViewRow.ORDER.compare(last, floor) <= 0);
    }

    private int indexOf(int kind) {
        int index = kinds.length - 1;
        while (index >= 0 && kinds[index] != kind) {
            index--;
        }
        return index;
    }

    /** Writes the list. It must fit in one write to Cassandra, so with very long keys it keeps fewer of them. */
    public void write(Output out) {
        if (rows.size() > trimmedTo + trimmedTo / 4) {
            trim(2 * depth);
        }
        for (int kept = depth; kept > 0 && characters() > MOST_CHARACTERS; kept /= 2) {
            trim(kept);
        }
        out.writeVarInt(depth, true);
        out.writeVarInt(from, true);
        out.writeVarInt(trimmedTo, true);
        Wire.writeOptional(out, totals, row -> row.write(out));
        for (int ranking = ranking(0, from); ranking < floors.length; ranking++) {
            Wire.writeOptional(out, floors[ranking], floor -> floor.write(out));
        }
        Wire.writeAll(out, rows.values(), row -> row.write(out));
    }

    private long characters() {
        return rows.values().stream()
                .mapToLong(row -> row.key().length() + row.json().length())
                .sum();
    }

    public static Shortlist read(Trend trend, Input in) {
        Shortlist list = new Shortlist(trend, in.readVarInt(true));
        list.from = in.readVarInt(true);
        list.trimmedTo = in.readVarInt(true);
        list.totals = Wire.readOptional(in, () -> ViewRow.read(in));
        for (int ranking = list.ranking(0, list.from); ranking < list.floors.length; ranking++) {
            list.floors[ranking] = Wire.readOptional(in, () -> ViewRow.read(in));
        }
        Wire.readAll(in, () -> ViewRow.read(in)).forEach(row -> list.rows.put(row.key(), row));
        return list;
    }
}
