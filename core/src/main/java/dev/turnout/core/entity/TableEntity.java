package dev.turnout.core.entity;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Wire;
import dev.turnout.core.record.Arrival;
import org.jspecify.annotations.Nullable;

/** One key of a user's table: its value at the greatest offset. A null value deletes the key. */
public final class TableEntity implements Entity {
    static final int TAG = 5;

    private final String table;
    private final byte[] key;
    private byte @Nullable [] value;
    private Version version;

    /**
     * @param position the offset, counted on across every re-creation of the topic
     */
    public TableEntity(String table, byte[] key, byte @Nullable [] value, long position, Arrival arrival) {
        this.table = table;
        this.key = key;
        this.value = value;
        this.version = new Version(position, arrival);
    }

    @Override
    public void absorb(Entity part) {
        TableEntity other = (TableEntity) part;
        if (other.version.isAfter(version)) {
            value = other.value;
            version = other.version;
        }
    }

    @Override
    public void describe(Facts out) {
        if (value != null) {
            out.add(new Fact.TableRow(table, key, value));
        }
    }

    @Override
    public void write(Output out) {
        out.writeByte(TAG);
        version.write(out);
        out.writeString(table);
        Wire.writeBytes(out, key);
        Wire.writeOptional(out, value, bytes -> Wire.writeBytes(out, bytes));
    }

    static TableEntity read(Input in) {
        Version version = Version.read(in);
        return new TableEntity(
                in.readString(),
                Wire.readBytes(in),
                Wire.readOptional(in, () -> Wire.readBytes(in)),
                version.time(),
                version.arrival());
    }
}
