package dev.turnout.bench.faults;

import dev.turnout.bench.Child;
import dev.turnout.core.Waiting;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.BatchRequests;
import dev.turnout.storage.control.Generation;
import dev.turnout.storage.control.Layer;
import dev.turnout.storage.control.Progress;
import dev.turnout.storage.control.Report;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/** Faults of processes: kill -9 at chosen moments, and a pause. */
record ProcessFaults(Rig rig) {
    private static final int ATTEMPTS = 8;

    void killInMicroBatch() {
        Cassandra cassandra = rig.deployment.cassandra();
        Generation serving = rig.serving();
        rig.deployment.await(
                "a micro-batch",
                () -> Progress.read(cassandra, serving, Progress.Stage.BEGUN)
                                .orElseThrow()
                                .microBatch()
                        > Progress.read(cassandra, serving, Progress.Stage.DONE)
                                .orElseThrow()
                                .microBatch());
        Waiting.sleep(Duration.ofMillis(rig.random.nextInt(300)));
        rig.pipeline.restart();
    }

    boolean says(Layer layer, String state) {
        return Report.ofLayers(rig.deployment.cassandra())
                .get(layer.label())
                .filter(report -> report.state().equals(state))
                .isPresent();
    }

    /** Some steps are short, so it runs batches until it catches one at the step. */
    void killDuringHandOver(BooleanSupplier atStep) {
        BatchRequests requests = new BatchRequests(rig.deployment.cassandra());
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            rig.deployment.await("the last clean-up", () -> rig.control().used.size() == 1);
            long before = rig.serving().number();
            long ticket = requests.request(false);
            for (boolean over = false; !over; Waiting.sleep(Duration.ofMillis(15))) {
                over = requests.outcome(ticket).isPresent();
                if (atStep.getAsBoolean()) {
                    rig.pipeline.restart();
                    rig.awaitNewGeneration(before);
                    return;
                }
            }
        }
        throw new IllegalStateException("the step was never seen");
    }

    /** A second copy takes over from one that is paused, and hands over once; then the first wakes up. */
    void pauseHolder() {
        Child former = rig.pipeline;
        String holder = rig.control().holders.get(Layer.SPEED);
        former.signal("STOP");
        rig.pipeline = rig.deployment.run(Rig.JVM);
        rig.deployment.await(
                "the take-over",
                () -> !Objects.equals(holder, rig.control().holders.get(Layer.SPEED)));
        rig.deployment.awaitServed();
        former.signal("CONT");
        Waiting.sleep(Duration.ofSeconds(5));
        rig.deployment.batch();
        former.close();
    }

    void killServer(Child server, String name) {
        server.kill();
        rig.awaitProblem(name);
        server.restart();
        rig.servers.awaitListening();
    }
}
