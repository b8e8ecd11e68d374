package dev.turnout.core.flow;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Wire;
import dev.turnout.core.view.ViewRow;
import java.util.BitSet;
import java.util.List;

/**
 * A scope's new top list or shortlist.
 *
 * @param value as it is stored
 * @param ranks those of a top list that differ from before, from 0; one past its end, if it has become shorter
 * @param since the micro-batch that made the list before it; -1 for the batch layer
 */
public record ListChange(byte[] value, BitSet ranks, long since) {
    static ListChange between(List<ViewRow> before, List<ViewRow> after, long since) {
        BitSet ranks = new BitSet();
        for (int rank = 0; rank < after.size(); rank++) {
            ranks.set(rank, rank >= before.size() || !before.get(rank).equals(after.get(rank)));
        }
        ranks.set(after.size(), before.size() > after.size());
        return new ListChange(ranks.isEmpty() ? new byte[0] : valueOf(after), ranks, since);
    }

    public static byte[] valueOf(List<ViewRow> top) {
        return Wire.bytes(out -> Wire.writeAll(out, top, row -> row.write(out)));
    }

    /** The rows of a top list. A shortlist has another form. */
    public List<ViewRow> rows() {
        Input in = new Input(value);
        return Wire.readAll(in, () -> ViewRow.read(in));
    }

    public void write(Output out) {
        Wire.writeBytes(out, value);
        Wire.writeBytes(out, ranks.toByteArray());
        out.writeLong(since);
    }

    public static ListChange read(Input in) {
        return new ListChange(Wire.readBytes(in), BitSet.valueOf(Wire.readBytes(in)), in.readLong());
    }
}
