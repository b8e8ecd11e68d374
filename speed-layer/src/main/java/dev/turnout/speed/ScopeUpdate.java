package dev.turnout.speed;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.view.ViewRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a micro-batch has to write for one scope: some of its changed rows, and its top list if that changed.
 *
 * @param since the micro-batch in which the top list became {@code before}; -1 for the batch layer's
 */
record ScopeUpdate(
        String view,
        String scope,
        List<RowChange> rows,
        List<ViewRow> before,
        @Nullable List<ViewRow> after,
        long since) {
    byte[] toBytes() {
        return Wire.bytes(out -> {
            out.writeString(view);
            out.writeString(scope);
            Wire.writeAll(out, rows, row -> row.write(out));
            Wire.writeAll(out, before, row -> row.write(out));
            Wire.writeOptional(out, after, top -> Wire.writeAll(out, top, row -> row.write(out)));
            out.writeLong(since);
        });
    }

    static ScopeUpdate of(byte[] bytes) {
        Input in = new Input(bytes);
        return new ScopeUpdate(
                in.readString(),
                in.readString(),
                Wire.readAll(in, () -> RowChange.read(in)),
                Wire.readAll(in, () -> ViewRow.read(in)),
                Wire.readOptional(in, () -> Wire.readAll(in, () -> ViewRow.read(in))),
                in.readLong());
    }
}
