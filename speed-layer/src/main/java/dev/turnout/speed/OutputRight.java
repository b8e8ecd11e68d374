package dev.turnout.speed;

import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Connector;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.ControlRow;
import dev.turnout.storage.control.ProgressNotes;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.OutputFence;
import java.io.Serializable;
import java.util.UUID;

/**
 * What lets a task write to the output topics; see {@link OutputFence}.
 *
 * @param tenure the name under which the speed layer was held when the task was made
 * @param microBatch the generation's latest at that time
 * @param run tells this run of the query from others
 * @param largestBatch the most bytes that every topic takes in one piece
 */
record OutputRight(
        KafkaSettings kafka,
        Connector connector,
        String prefix,
        String tenure,
        Generation generation,
        long microBatch,
        UUID run,
        int largestBatch)
        implements Serializable {
    /** How the transactional ids of one deployment begin. */
    static String prefix(Settings settings) {
        return "turnout." + settings.cassandra().keyspace() + ".";
    }

    OutputRight at(long latest) {
        return new OutputRight(kafka, connector, prefix, tenure, generation, latest, run, largestBatch);
    }

    void require() {
        try (Cassandra cassandra = connector.open()) {
            OutputFence.require(
                    new ControlRow(cassandra), new ProgressNotes(cassandra), tenure, generation, microBatch);
        }
    }
}
