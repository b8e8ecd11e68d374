package dev.turnout.speed;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.flow.ListChange;
import dev.turnout.core.flow.RowChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is left to write for a scope once its rows are in Cassandra: some of them to an output topic, or its new list. */
record ScopeUpdate(
        String view,
        String scope,
        List<RowChange> rows,
        @Nullable ListChange list) {
    byte[] toBytes() {
        return Wire.bytes(out -> {
            out.writeString(view);
            out.writeString(scope);
            Wire.writeAll(out, rows, row -> row.write(out));
            Wire.writeOptional(out, list, change -> change.write(out));
        });
    }

    static ScopeUpdate of(byte[] bytes) {
        Input in = new Input(bytes);
        return new ScopeUpdate(
                in.readString(),
                in.readString(),
                Wire.readAll(in, () -> RowChange.read(in)),
                Wire.readOptional(in, () -> ListChange.read(in)));
    }
}
