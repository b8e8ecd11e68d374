package dev.turnout.storage.handover;

import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.kafka.Cut;
import java.io.Serializable;
import java.util.List;

/**
 * New definitions that a generation takes on while it is served.
 *
 * @param files the name of those that the batch layer has left for the speed layer
 * @param hasWholes false if the new views have no past
 * @param catalogue the revision that has the definitions
 * @param cut how far those files reach, in the topics that the new views read and in the new topics
 * @param topics those that the generation did not read before
 */
public record Added(
        String files, boolean hasWholes, long catalogue, Cut cut, List<String> topics, List<ViewShape> views)
        implements Serializable {}
