package dev.turnout.speed.steps;

import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.ScopeSteps;
import dev.turnout.core.flow.StateSteps;
import dev.turnout.engine.Connector;
import dev.turnout.storage.handover.Generation;
import java.io.Serializable;

/** All that the tasks of a query's stateful steps work with. */
record Steps(
        StateSteps keys,
        ScopeSteps scopes,
        Stores stores,
        int partitions,
        Generation generation,
        Connector connector,
        TopicSink topics)
        implements Serializable {
    Flow flow() {
        return keys.flow();
    }

    Steps writingTo(TopicSink others) {
        return new Steps(keys, scopes, stores, partitions, generation, connector, others);
    }
}
