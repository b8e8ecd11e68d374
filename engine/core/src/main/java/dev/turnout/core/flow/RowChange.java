package dev.turnout.core.flow;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.view.ViewRow;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A row's new value, or its withdrawal.
 *
 * @param last the new value, or the one that is withdrawn
 */
public record RowChange(ViewRow last, boolean withdrawn) implements Serializable {
    public static RowChange to(ViewRow row) {
        return new RowChange(row, false);
    }

    public static RowChange withdrawing(ViewRow row) {
        return new RowChange(row, true);
    }

    public String key() {
        return last.key();
    }

    /** Null when it is withdrawn. */
    public @Nullable ViewRow row() {
        return withdrawn ? null : last;
    }

    public void write(Output out) {
        last.write(out);
        out.writeBoolean(withdrawn);
    }

    public static RowChange read(Input in) {
        return new RowChange(ViewRow.read(in), in.readBoolean());
    }
}
