package dev.turnout.storage.control;

import dev.turnout.core.record.Envelope;
import dev.turnout.storage.kafka.Cut;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Looks through each message of some topics once, and adds to the catalogue's {@link Findings}. */
public interface Search extends Serializable {
    /** For each topic, a key that changes when its messages must be searched again. */
    Map<String, String> topics();

    /** What is worth noting of a message. It runs on executors. */
    List<String> leads(Envelope message);

    /** Notes the leads of a topic's messages between two cuts. */
    void follow(String topic, Set<String> leads, Cut from, Cut to);
}
