package dev.turnout.storage.control;

import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.handover.Control;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@link Control} in Cassandra. */
public record ControlRow(Cassandra cassandra) implements Control.Store {
    private static final AtomicReference<Map.@Nullable Entry<String, Control>> LAST = new AtomicReference<>();

    @Override
    public Control read() {
        return register().read();
    }

    @Override
    public Control update(UnaryOperator<Control> change) {
        return register().replace(change);
    }

    private Register<Control> register() {
        return new Register<>(cassandra, "control", ControlRow::parsed);
    }

    /** It is read for every query and micro-batch, and seldom changes. */
    private static Control parsed(String json) {
        Map.Entry<String, Control> known = LAST.get();
        if (known == null || !known.getKey().equals(json)) {
            known = Map.entry(json, Control.parse(json));
            LAST.set(known);
        }
        return known.getValue();
    }
}
