package dev.turnout.speed.steps;

import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.ScopeSteps;
import dev.turnout.core.flow.StateSteps;
import dev.turnout.engine.Connector;
import dev.turnout.storage.handover.Generation;
import java.io.Serializable;
import java.util.List;

/** All that the tasks of a query's stateful steps work with. */
record Steps(
        StateSteps keys,
        ScopeSteps scopes,
        Stores stores,
        List<Place> places,
        int partitions,
        Generation generation,
        Connector connector,
        TopicSink topics)
        implements Serializable {
    Flow flow() {
        return keys.flow();
    }

    KeyState open(MicroBatch microBatch, int level, int partition) {
        return stores.open(microBatch, places.get(level), partition, partitions, places.size());
    }

    Steps writingTo(TopicSink others) {
        return new Steps(keys, scopes, stores, places, partitions, generation, connector, others);
    }

    Steps running(Flow flow, List<Place> its, Generation next) {
        return new Steps(
                new StateSteps(flow, keys.horizon(), keys.entities(), keys.sums()),
                new ScopeSteps(flow, scopes.horizon(), scopes.topDepth()),
                stores,
                its,
                partitions,
                next,
                connector,
                topics);
    }
}
