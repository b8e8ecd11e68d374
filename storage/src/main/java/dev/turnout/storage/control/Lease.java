package dev.turnout.storage.control;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.turnout.storage.cassandra.Cassandra;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;

/** One copy's turn at a layer. A lease says who is alive; {@link Control#holders} says who may write. */
public final class Lease {
    private final Cassandra cassandra;
    private final Layer layer;
    private final Duration term;
    private final String holder = "pid " + ProcessHandle.current().pid() + " " + UUID.randomUUID();

    public Lease(Cassandra cassandra, Layer layer, Duration term) {
        this.cassandra = cassandra;
        this.layer = layer;
        this.term = term;
    }

    public static boolean isHeld(Cassandra cassandra, Layer layer) {
        Row row = cassandra
                .execute("SELECT holder FROM turnout.leases WHERE layer = ?", layer.label())
                .one();
        return row != null && !row.isNull(0);
    }

    public Layer layer() {
        return layer;
    }

    public Duration term() {
        return term;
    }

    public String holder() {
        return holder;
    }

    /** Takes or renews the lease; false if another copy has it. */
    public boolean hold() {
        return cassandra
                .execute(
                        "UPDATE turnout.leases USING TTL ? SET holder = ? WHERE layer = ? IF holder IN (null, ?)",
                        (int) term.toSeconds(),
                        holder,
                        layer.label(),
                        holder)
                .wasApplied();
    }

    /** Shuts out every former holder. */
    public void claim() {
        Register.control(cassandra).update(control -> {
            if (!hold()) {
                throw new LeaseLostException(layer);
            }
            control.holders.put(layer, holder);
        });
    }

    /** Changes the control document, provided that this copy still holds the layer. */
    public Control update(Consumer<Control> change) {
        return Register.control(cassandra).update(control -> {
            control.requireHolder(this);
            change.accept(control);
        });
    }

    /** Reads the control document, provided that this copy still holds the layer. */
    public Control read() {
        Control control = Register.control(cassandra).read();
        control.requireHolder(this);
        return control;
    }

    public void release() {
        cassandra.execute("DELETE FROM turnout.leases WHERE layer = ? IF holder = ?", layer.label(), holder);
    }
}
