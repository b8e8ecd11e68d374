package dev.turnout.app.run;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.serving.ServingLayer;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.control.ProgressNotes;
import dev.turnout.storage.control.Report;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Waits until records show in the views. */
public record Visibility(ServingLayer serving, Topics topics) {
    /** How long the pipeline may stand still before waiting is given up. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final Duration ABSENCE = Duration.ofSeconds(90);

    /** Returns when the views and the public tables show every record before the point. */
    public void awaitStreamed(Offsets point) {
        Cassandra cassandra = serving.cassandra();
        Offsets last = Offsets.START;
        Instant moved = Instant.now();
        Instant speedLayerSeen = Instant.now();
        while (true) {
            Control control = serving.control();
            Generation generation = control.serving();
            Offsets reached = generation == null ? Offsets.START : new ProgressNotes(cassandra).reached(generation);
            if (generation != null && reached.covers(point) && isPublic(control, generation)) {
                return;
            }
            moved = reached.equals(last) ? moved : Instant.now();
            last = reached;
            speedLayerSeen = Lease.isHeld(cassandra, Layer.SPEED) ? Instant.now() : speedLayerSeen;
            if ((Instant.now().isAfter(moved.plus(PATIENCE)) && !isInLongMicroBatch(generation))
                    || Instant.now().isAfter(speedLayerSeen.plus(ABSENCE))) {
                throw new TurnoutException("the records are in Kafka, but the speed layer is not reading them: "
                        + problem().orElse("see turnout status"));
            }
            Waiting.sleep(Duration.ofMillis(100));
        }
    }

    private boolean isInLongMicroBatch(@Nullable Generation generation) {
        return generation != null
                && problem().isEmpty()
                && new ProgressNotes(serving.cassandra()).isUnderWay(generation);
    }

    private Optional<String> problem() {
        return Report.ofLayers(serving.cassandra()).get(Layer.SPEED.label()).map(Report::problem);
    }

    /** Whether the public tables have been written up to the point. */
    public boolean shows(Offsets point) {
        Control control = serving.control();
        Generation generation = control.serving();
        return generation != null
                && new ProgressNotes(serving.cassandra()).reached(generation).covers(point)
                && isPublic(control, generation);
    }

    /** Offsets into a topic that has since been created anew say nothing. */
    private boolean isPublic(Control control, Generation generation) {
        return control.handOver().published() && generation.cut().isOf(topics.ids(generation.topics()));
    }
}
