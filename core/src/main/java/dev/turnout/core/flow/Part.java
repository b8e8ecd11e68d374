package dev.turnout.core.flow;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.entity.Entity;
import java.util.Iterator;

/** Part of an entity, on its way to the rest, with the number of records merged into it. */
public final class Part {
    private final Entity entity;
    private long records;

    public Part(Entity entity, long records) {
        this.entity = entity;
        this.records = records;
    }

    /** Merges the encoded parts of one entity; there must be at least one. */
    public static Part merge(Iterator<byte[]> parts) {
        Part merged = read(parts.next());
        parts.forEachRemaining(part -> merged.absorb(read(part)));
        return merged;
    }

    private static Part read(byte[] bytes) {
        Input in = new Input(bytes);
        return new Part(Entity.read(in), in.readVarLong(true));
    }

    Part absorb(Part other) {
        entity.absorb(other.entity);
        records += other.records;
        return this;
    }

    public Entity entity() {
        return entity;
    }

    long records() {
        return records;
    }

    public byte[] toBytes() {
        return Wire.bytes(out -> {
            entity.write(out);
            out.writeVarLong(records, true);
        });
    }
}
