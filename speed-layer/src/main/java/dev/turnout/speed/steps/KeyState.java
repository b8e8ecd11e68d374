package dev.turnout.speed.steps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.flow.StateSteps;
import dev.turnout.core.view.Tally;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.execution.streaming.state.StateStore;
import org.jspecify.annotations.Nullable;

/** A task's state store, one key at a time. It keeps count of the bytes that it holds for each view and source. */
final class KeyState implements StateSteps.State {
    /** The key of those counts. No other key starts so. */
    private static final String SIZES = "\3";

    private final StateStore store;
    private final StoreMemory memory;
    private final @Nullable KnownKeys known;
    private final RecentValues recent;
    private final UnsafeRowWriter key = new UnsafeRowWriter(1, 256);
    private final UnsafeRowWriter value = new UnsafeRowWriter(1, 256);
    private final Tally growth = new Tally();
    private String owner = "";
    private long ownersGrowth;
    private String current = "";
    private byte @Nullable [] stored;

    /** @param recentBytes its share of the heap */
    KeyState(StateStore store, StoreMemory memory, long recentBytes) {
        this.store = store;
        this.memory = memory;
        known = memory.keysAt(store.version());
        recent = memory.lend(store.version(), recentBytes);
    }

    /** Moves to a key of a view or a source. */
    KeyState at(String next, String nextOwner) {
        moveTo(next, nextOwner);
        byte[] remembered = recent.get(next);
        if (remembered != null) {
            stored = remembered.length == 0 ? null : remembered;
        } else if (known != null && !known.mayHave(next)) {
            stored = null;
        } else {
            UnsafeRow row = store.get(key.getRow());
            stored = row == null ? null : row.getBinary(0);
            recent.put(next, requireNonNullElse(stored, RecentValues.ABSENT));
        }
        return this;
    }

    /** Adds a key that the store does not have. */
    void add(String next, byte[] itsValue, String itsOwner) {
        moveTo(next, itsOwner);
        stored = null;
        set(itsValue);
    }

    private void moveTo(String next, String nextOwner) {
        if (!nextOwner.equals(owner)) {
            growth.withElement(owner, ownersGrowth);
            owner = nextOwner;
            ownersGrowth = 0;
        }
        current = next;
        fill(key, next.getBytes(UTF_8));
    }

    private static UnsafeRow fill(UnsafeRowWriter writer, byte[] bytes) {
        writer.reset();
        writer.write(0, bytes);
        return writer.getRow();
    }

    @Override
    public byte @Nullable [] get() {
        return stored;
    }

    @Override
    public void set(byte @Nullable [] next) {
        if (next != null) {
            if (known != null) {
                known.add(current);
            }
            store.put(key.getRow(), fill(value, next));
        } else if (stored != null) {
            store.remove(key.getRow());
        }
        recent.put(current, requireNonNullElse(next, RecentValues.ABSENT));
        ownersGrowth += size(next) - size(stored);
        stored = next;
    }

    private long size(byte @Nullable [] bytes) {
        return bytes == null ? 0 : (long) current.length() + bytes.length;
    }

    /**
     * Makes the changes durable, and gives the store's bytes by view and source.
     *
     * @param leftBehind those whose bytes so far no longer count
     */
    Map<String, Long> commit(Set<String> leftBehind) {
        byte[] before = at(SIZES, "").get();
        Tally sizes = before == null ? new Tally() : Tally.read(new Input(before));
        leftBehind.forEach(name -> growth.withElement(name, -sizes.elements().getOrDefault(name, 0L)));
        sizes.add(growth, 1);
        if (!growth.isZero()) {
            set(Wire.bytes(sizes::write));
        }
        long version = store.commit();
        if (known != null) {
            known.reach(version);
        }
        memory.giveBack(recent, version);
        return sizes.elements();
    }
}
