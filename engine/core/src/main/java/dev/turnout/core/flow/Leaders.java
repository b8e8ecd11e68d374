package dev.turnout.core.flow;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Wire;
import dev.turnout.core.view.ViewRow;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The exact top of one scope, under decrements too. It holds every row that sorts at or before its floor, up to
 * twice the depth, so only when more than half of them have fallen below the floor must the scope be read again.
 */
public final class Leaders implements Serializable {
    private static final long serialVersionUID = 1;

    private final int depth;
    private final List<ViewRow> rows = new ArrayList<>();

    /** Null while no row has been left out. */
    private @Nullable ViewRow floor;

    public Leaders(int depth) {
        this.depth = depth;
    }

    /** Adds a row whose key is not among the leaders. */
    public void offer(ViewRow row) {
        if (admits(row)) {
            rows.add(row);
            if (rows.size() / 4 > depth) {
                trim();
            }
        }
    }

    /** Adds the leaders of other keys of the same scope. */
    public Leaders merge(Leaders other) {
        if (other.floor != null && (floor == null || ViewRow.ORDER.compare(other.floor, floor) < 0)) {
            ViewRow higher = other.floor;
            floor = higher;
            rows.removeIf(row -> ViewRow.ORDER.compare(row, higher) > 0);
        }
        other.rows.forEach(this::offer);
        return this;
    }

    /** Changes to some rows of a scope. Of all but the best, only the key is kept. */
    public record Changes(List<String> others, Leaders best) {
        public static Changes of(int depth, List<RowChange> changes) {
            Leaders best = new Leaders(depth);
            for (RowChange change : changes) {
                if (change.row() != null) {
                    best.offer(change.row().listed(depth));
                }
            }
            best.trim();
            List<String> others = new ArrayList<>();
            for (RowChange change : changes) {
                if (change.row() == null || !best.admits(change.row())) {
                    others.add(change.key());
                }
            }
            return new Changes(others, best);
        }

        public void write(Output out) {
            Wire.writeAll(out, others, out::writeString);
            best.write(out);
        }
    }

    private boolean admits(ViewRow row) {
        return floor == null || ViewRow.ORDER.compare(row, floor) <= 0;
    }

    /**
     * Applies encoded {@link Changes} of the same depth, with at most one change for each key among them all.
     *
     * @param scan gives every row of the scope, as it is after these changes
     */
    public void apply(Iterator<byte[]> changes, Consumer<Consumer<ViewRow>> scan) {
        Map<String, ViewRow> unchanged = new HashMap<>(2 * rows.size());
        rows.forEach(row -> unchanged.put(row.key(), row));
        Leaders changed = new Leaders(depth);
        changes.forEachRemaining(some -> {
            Input in = new Input(some);
            for (int others = in.readVarInt(true); others > 0; others--) {
                unchanged.remove(in.readString());
            }
            Leaders best = read(in);
            best.rows.forEach(row -> unchanged.remove(row.key()));
            changed.merge(best);
        });
        rows.removeIf(row -> !unchanged.containsKey(row.key()));
        merge(changed);
        if (floor != null && rows.size() < depth) {
            rows.clear();
            floor = null;
            scan.accept(row -> offer(row.listed(depth)));
        }
    }

    private void trim() {
        rows.sort(ViewRow.ORDER);
        if (rows.size() > 2L * depth) {
            rows.subList(2 * depth, rows.size()).clear();
            floor = rows.get(rows.size() - 1);
        }
    }

    /** Rank 1 first. */
    public List<ViewRow> top() {
        trim();
        return List.copyOf(rows.subList(0, Math.min(depth, rows.size())));
    }

    public void write(Output out) {
        trim();
        out.writeVarInt(depth, true);
        Wire.writeOptional(out, floor, row -> row.write(out));
        Wire.writeAll(out, rows, row -> row.write(out));
    }

    public static Leaders read(Input in) {
        Leaders leaders = new Leaders(in.readVarInt(true));
        leaders.floor = Wire.readOptional(in, () -> ViewRow.read(in));
        leaders.rows.addAll(Wire.readAll(in, () -> ViewRow.read(in)));
        return leaders;
    }
}
