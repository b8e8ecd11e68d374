package dev.turnout.app;

import dev.turnout.storage.control.Report;

import dev.turnout.app.run.BatchJob;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Control;
import java.time.Duration;
import dev.turnout.core.entity.Fact;
import dev.turnout.storage.control.Generation;
import java.time.Instant;
import dev.turnout.storage.control.Layer;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.control.Progress;
import dev.turnout.serving.ServingLayer;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.kafka.Topics;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import static java.util.Objects.requireNonNull;

/** Waits until records show in the views. */
record Visibility(Settings settings, Cassandra cassandra, boolean mayRunBatchHere) {
    /** How long the pipeline may stand still before waiting is given up. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    void await(Offsets written) {
        ServingLayer serving = new ServingLayer(cassandra);
        Offsets last = Offsets.START;
        Instant moved = Instant.now();
        Instant speedLayerSeen = Instant.now();
        while (true) {
            Control control = serving.control();
            Generation generation = control.serving;
            Offsets reached = generation == null ? Offsets.START : Progress.reached(cassandra, generation);
            if (generation != null && control.published && reached.covers(written) && isOfPresentTopics(generation)) {
                if (!generation.cut().offsets().covers(written) && serving.totals().value().containsKey(Fact.Counted.LATE)) {
                    Terminal.say("Some records are late, so they need a batch run...");
                    new BatchJob(settings, cassandra, mayRunBatchHere).run(false);
                }
                return;
            }
            moved = reached.equals(last) ? moved : Instant.now();
            last = reached;
            speedLayerSeen = Lease.isHeld(cassandra, Layer.SPEED) ? Instant.now() : speedLayerSeen;
            if (Instant.now().isAfter(moved.plus(PATIENCE)) || Instant.now().isAfter(speedLayerSeen.plusSeconds(90))) {
                String cause = Report.ofLayers(cassandra).get(Layer.SPEED.label()).map(Report::problem).orElse("see turnout status");
throw new TurnoutException("the records are in Kafka, but the speed layer is not reading them: " + cause);
            }
            Waiting.sleep(Duration.ofMillis(100));
        }
    }

    /** Offsets into a topic that has since been created anew say nothing about ours. */
    private boolean isOfPresentTopics(Generation generation) {
        try (Topics topics = new Topics(settings.kafka())) {
            return topics.ids(generation.cut().topics().keySet()).entrySet().stream().allMatch(topic -> requireNonNull(generation.cut().topics().get(topic.getKey())).id().equals(topic.getValue()));
        }
    }
}
