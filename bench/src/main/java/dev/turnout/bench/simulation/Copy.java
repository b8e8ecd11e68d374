package dev.turnout.bench.simulation;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.handover.BatchSide;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.handover.LeaseLostException;
import dev.turnout.storage.handover.Progress;
import dev.turnout.storage.handover.SpeedSide;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.kafka.Offsets;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One process that hosts both layers, each under its lease, and the servers as that process sees them. */
final class Copy implements Control.Store, Progress.Store {
    static final Duration LEASE = Duration.ofSeconds(5);

    private static final Settings.Batch BATCH = new Settings.Batch(
            last -> Optional.of(last.plusSeconds(600)),
            Duration.ofMinutes(1),
            Duration.ofMinutes(2),
            Duration.ofSeconds(1));

    /** So that a handful of records counts as heavy input. */
    private static final int FEW_RECORDS = 4;

    final Scheduler scheduler;
    final Stores stores;
    final Scheduler.Host host;
    private final Map<Layer, String> names = new EnumMap<>(Layer.class);
    private @Nullable SpeedSide speed;
    private @Nullable BatchSide batch;

    /** The last {@code StartProcessing}. It may wait through any pause, and so be stale when it is read. */
    @Nullable
    Generation order;

    Copy(Scheduler scheduler, Stores stores, String name, boolean hostsLayers) {
        this.scheduler = scheduler;
        this.stores = stores;
        host = new Scheduler.Host(name, hostsLayers);
        if (hostsLayers) {
            scheduler.spawn(
                    host, () -> attempt(() -> List.of(Layer.SPEED, Layer.BATCH).forEach(this::holdsLease)));
            scheduler.spawn(host, () -> attempt(this::stepSpeed));
            scheduler.spawn(host, () -> attempt(this::stepBatch));
        }
    }

    <T> T get(String what, Supplier<T> effect) {
        return scheduler.read(host, what, effect);
    }

    void put(String what, Runnable effect) {
        scheduler.write(host, what, effect);
    }

    /** As the actors' supervisors do, it goes on after any failure that the product means to happen. */
    void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            warn("a step failed", e);
        }
    }

    void warn(String what, Throwable failure) {
        if (!(failure instanceof TurnoutException)) {
            throw new Violation(what + ": " + failure);
        }
        scheduler.trace.accept(host.name + ": " + what + ": " + failure.getMessage());
    }

    private boolean holdsLease(Layer layer) {
        return get("lease", () -> {
            Stores.Held held = stores.leases.get(layer);
            if (held != null && !held.copy().equals(host.name) && held.until() > scheduler.now()) {
                return false;
            }
            stores.leases.put(layer, new Stores.Held(host.name, scheduler.now() + LEASE.toMillis()));
            return true;
        });
    }

    private Tenure claim(Layer layer) {
        Tenure tenure = Tenure.claim(
                this,
                layer,
                host.name,
                () -> holdsLease(layer),
                scheduler,
                line -> scheduler.trace.accept(host.name + ": " + line));
        names.put(layer, tenure.name());
        scheduler.trace.accept(host.name + " holds the " + layer.label() + " layer");
        return tenure;
    }

    private void stepSpeed() {
        if (speed == null && holdsLease(Layer.SPEED)) {
            Tenure tenure = claim(Layer.SPEED);
            speed = new SpeedSide(tenure, new SimulatedSpeed(this, tenure), FEW_RECORDS);
        }
        SpeedSide side = speed;
        if (side != null) {
            try {
                Generation ordered = order;
                order = null;
                if (ordered != null) {
                    side.startProcessing(ordered);
                }
                side.step();
                if (scheduler.oneIn(10)) {
                    side.inspect();
                }
            } catch (LeaseLostException e) {
                speed = null;
                side.stop();
            }
        }
    }

    private void stepBatch() {
        if (batch == null && holdsLease(Layer.BATCH)) {
            Tenure tenure = claim(Layer.BATCH);
            batch = new BatchSide(tenure, new SimulatedBatch(this, tenure), BATCH, LEASE);
        }
        try {
            if (batch != null) {
                batch.step();
            }
        } catch (LeaseLostException e) {
            batch = null;
        }
    }

    @Override
    public Control read() {
        return get("read the control row", this::visibleControl);
    }

    private Control visibleControl() {
        Control control = stores.control;
        return stores.sabotage != Sabotage.HOLDER_FENCE
                ? control
                : new Control(
                        control.handOver(),
                        names,
                        control.lastTenure(),
                        control.tickets(),
                        control.running(),
                        control.runs(),
                        control.losses(),
                        control.aside());
    }

    @Override
    public Control update(UnaryOperator<Control> change) {
        while (true) {
            Map.Entry<Long, Control> seen =
                    get("read the control row", () -> Map.entry(stores.revision, visibleControl()));
            Control next = change.apply(seen.getValue());
            if (scheduler.call(host, "compare and set", () -> setIfUnchanged(seen.getKey(), next), true)) {
                return next;
            }
        }
    }

    private boolean setIfUnchanged(long revision, Control next) {
        if (stores.revision != revision) {
            return false;
        }
        stores.revision++;
        stores.control = next;
        return true;
    }

    @Override
    public Optional<Progress> read(Generation generation, Progress.Stage stage) {
        return get("read progress", () -> Optional.ofNullable(
                        stores.progress.get(generation.slot().name() + stage))
                .filter(progress -> progress.generation() == generation.number()));
    }

    @Override
    public void write(Generation generation, Progress.Stage stage, Progress progress) {
        Comparator<Progress> byTimestamp =
                Comparator.comparingLong(Progress::generation).thenComparingLong(Progress::microBatch);
        put(
                "write progress",
                () -> stores.progress.merge(
                        generation.slot().name() + stage, progress, BinaryOperator.maxBy(byTimestamp)));
    }

    @Override
    public Offsets reached(Generation generation) {
        return stores.sabotage == Sabotage.BARRIER
                ? Stores.offsets(Long.MAX_VALUE)
                : Progress.Store.super.reached(generation);
    }
}
