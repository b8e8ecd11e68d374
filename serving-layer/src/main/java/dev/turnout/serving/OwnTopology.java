package dev.turnout.serving;

import dev.turnout.core.plan.Step;
import dev.turnout.core.settings.Settings;
import dev.turnout.topology.AppType;
import dev.turnout.topology.Node;
import dev.turnout.topology.NodeType;
import dev.turnout.topology.Representation;
import dev.turnout.topology.Topology;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turnout's graph: a generation's steps, with the live sources before them and the output topics after. */
public final class OwnTopology {
    private final Map<String, Node> nodes = new LinkedHashMap<>();

    private OwnTopology() {}

    public static Topology of(Settings settings, Map<String, List<String>> liveSources, List<Step> steps) {
        OwnTopology graph = new OwnTopology();
        steps.forEach(
                step -> graph.add(step.name(), NodeType.valueOf(step.type()), step.description(), step.parents()));
        liveSources.forEach((name, feeds) -> {
            graph.add("source " + name, NodeType.SOURCE, "", List.of());
            feeds.forEach(
                    source -> graph.add(settings.kafka().topic(source), NodeType.TOPIC, "", List.of("source " + name)));
        });
        settings.outputs().forEach((output, topic) -> {
            if (graph.nodes.containsKey("view " + output.view())) {
                graph.add(topic, NodeType.TOPIC, "", List.of("view " + output.view()));
            }
        });
        return new Topology(Topology.VERSION, AppType.SPARK_STREAMING, "turnout", List.copyOf(graph.nodes.values()));
    }

    /** Adds a node, or more parents to one that is there. */
    private void add(String name, NodeType type, String description, List<String> parents) {
        Representation representation =
                type == NodeType.TOPIC || type == NodeType.SOURCE ? Representation.STREAM : Representation.TABLE;
        nodes.merge(
                name,
                new Node(name, type, description, representation, parents),
                (known, more) -> new Node(
                        name,
                        known.type(),
                        known.description(),
                        known.representation(),
                        Stream.concat(known.parents().stream(), more.parents().stream())
                                .toList()));
    }
}
