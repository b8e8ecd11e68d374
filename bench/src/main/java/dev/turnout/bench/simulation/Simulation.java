package dev.turnout.bench.simulation;

import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One seed's run. Two copies live through a storm of faults, under input and requests for batch runs. Then the faults
 * end, and a batch run must succeed while the input goes on. Then the input ends, and every read must be exact.
 */
public final class Simulation {
    private static final int STORM_ROUNDS = 40;
    private static final int STEPS_PER_ROUND = 25;
    private static final int PATIENCE_ROUNDS = 400;

    private final Scheduler scheduler;
    private final Stores stores;
    private final Copy operator;
    private final Checker checker;
    private final List<Copy> copies = new ArrayList<>();
    private int started;
    private int recordsPerStep;

    /** {@code violation} is null if every guarantee held. */
    public record Outcome(
            long generations, long reads, @Nullable String violation) {}

    private Simulation(long seed, Sabotage sabotage, Consumer<String> trace) {
        scheduler = new Scheduler(seed, trace);
        stores = new Stores(sabotage);
        operator = new Copy(scheduler, stores, "operator", false);
        checker = new Checker(new Copy(scheduler, stores, "reader", false));
        recordsPerStep = scheduler.oneIn(4) ? 30 : 2;
    }

    /** The same arguments give the same trace. */
    public static Outcome run(long seed, Sabotage sabotage, Consumer<String> trace) {
        Simulation simulation = new Simulation(seed, sabotage, trace);
        String violation = null;
        try {
            simulation.run();
        } catch (Violation e) {
            violation = e.getMessage();
        }
        return new Outcome(simulation.stores.control.handOver().lastNumber(), simulation.checker.reads, violation);
    }

    private void run() {
        scheduler.spawn(operator.host, this::operate);
        scheduler.spawn(new Scheduler.Host("reader", false), checker::step);
        for (int round = 0; round < STORM_ROUNDS; round++) {
            round();
        }
        scheduler.calm = true;
        if (scheduler.oneIn(2)) {
            // A batch run would hide what the storm did to the speed layer's rows.
            int heavy = recordsPerStep;
            recordsPerStep = 0;
            await("exact reads", () -> stores.badDefinition || isExactAndPublished());
            recordsPerStep = heavy;
        }
        stores.badDefinition = false;
        long ticket = request();
        await("a batch run that succeeds", () -> {
            Control.Tickets tickets = stores.control.tickets();
            // What the storm left behind may cost a few runs.
            if (tickets.answered() == tickets.requested() && tickets.requested() < ticket + 3) {
                request();
            }
            return tickets.succeeded() >= ticket;
        });
        recordsPerStep = 0;
        await(
                "exact reads and an empty idle slot",
                () -> isExactAndPublished() && stores.control.handOver().phase() == Phase.IDLE);
    }

    private boolean isExactAndPublished() {
        return stores.control.handOver().published() && checker.isExact();
    }

    private long request() {
        return operator.update(control -> control.request(false)).tickets().requested();
    }

    private void await(String what, BooleanSupplier condition) {
        for (int round = 0; !condition.getAsBoolean(); round++) {
            if (round == PATIENCE_ROUNDS) {
                throw new Violation("waited in vain for " + what + ", at " + stores.control.handOver());
            }
            round();
        }
    }

    private void round() {
        startCopies();
        scheduler.run(STEPS_PER_ROUND);
    }

    private void startCopies() {
        copies.removeIf(copy -> copy.host.crashed);
        while (copies.size() < 2) {
            copies.add(new Copy(scheduler, stores, "copy " + ++started, true));
        }
    }

    private void operate() {
        startCopies();
        stores.logEnd += scheduler.random.nextInt(recordsPerStep + 1);
        if (scheduler.calm) {
            return;
        }
        if (scheduler.oneIn(10)) {
            operator.attempt(this::request);
        }
        if (scheduler.oneIn(4) && !stores.control.isBatchRequested()) {
            stores.catalogue++;
            operator.attempt(() -> operator.update(Control::requestDefinitions));
        }
        stores.badDefinition ^= scheduler.oneIn(stores.badDefinition ? 30 : 300);
        if (scheduler.oneIn(300) && stores.control.serving() != null) {
            scheduler.trace.accept("the serving generation's checkpoint is lost");
            stores.checkpoints.remove(stores.control.serving().number());
        }
    }
}
