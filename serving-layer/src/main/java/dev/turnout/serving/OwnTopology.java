package dev.turnout.serving;

import dev.turnout.core.entity.Fact;
import dev.turnout.core.record.Source;
import dev.turnout.core.settings.Extra;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.View;
import dev.turnout.core.view.ViewShape;
import dev.turnout.core.view.Views;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.topology.AppType;
import dev.turnout.topology.Node;
import dev.turnout.topology.NodeType;
import dev.turnout.topology.Representation;
import dev.turnout.topology.Topology;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turnout's graph, derived from the sources and views that are configured, so that it cannot drift. */
public final class OwnTopology {
    private static final String EVENTS = "current events";
    private static final String POSTS = "current posts";
    private static final String KEYWORDS = "extract keywords";

    private final Settings settings;
    private final Map<String, Node> nodes = new LinkedHashMap<>();

    private OwnTopology(Settings settings) {
        this.settings = settings;
    }

    public static Topology of(Settings settings, Catalogue catalogue) {
        OwnTopology graph = new OwnTopology(settings);
        graph.addSources();
        Views.published(settings.without())
                .forEach(view -> graph.addView(view.shape().name(), "top_", parentOf(view), view.shape()));
        Views.trends(settings.without())
                .forEach(trend -> graph.addView(
                        trend.base().name() + " per " + (trend.bucket().toDays() == 0 ? "hour" : "day"),
                        "trending_",
                        parentOf(trend),
                        trend.base()));
        settings.outputs().forEach((output, topic) -> graph.add(topic, NodeType.TOPIC, "", "view " + output.view()));
        catalogue.views.values().forEach(view -> graph.addUserView(view, catalogue));
        return new Topology(Topology.VERSION, AppType.SPARK_STREAMING, "turnout", List.copyOf(graph.nodes.values()));
    }

    private static String parentOf(View<?> view) {
        return view.input() == Fact.CurrentPost.class
                ? POSTS
                : view.input() == Fact.EventKeywords.class ? KEYWORDS : EVENTS;
    }

    private void addSources() {
        KafkaSettings kafka = settings.kafka();
        Stream.of(Source.RSVPS, Source.EVENTS, Source.POSTS)
                .forEach(source -> add(kafka.topic(source), NodeType.TOPIC, source.label()));
        settings.sources().enabled().forEach((name, feeds) -> {
            add("source " + name, NodeType.SOURCE, "");
            feeds.forEach(source -> add(kafka.topic(source), NodeType.TOPIC, "", "source " + name));
        });
        add(
                EVENTS,
                NodeType.JOIN,
                "each event with the current RSVP of each member",
                kafka.topic(Source.RSVPS),
                kafka.topic(Source.EVENTS));
        add(POSTS, NodeType.SELECT, "the latest version of each post that is not deleted", kafka.topic(Source.POSTS));
        if (!settings.without().contains(Extra.KEYWORDS)) {
            add(KEYWORDS, NodeType.SPLIT, "Spark NLP", EVENTS);
        }
    }

    private void addView(String name, String tablePrefix, String parent, ViewShape shape) {
        add("view " + name, NodeType.AGGREGATE, "by " + String.join(", ", shape.keys()), parent);
        add("turnout." + tablePrefix + shape.name(), NodeType.TABLE, "Cassandra", "view " + name);
    }

    private void addUserView(Catalogue.UserView view, Catalogue catalogue) {
        String parent = catalogue.tables.containsKey(view.from())
                ? view.from()
                : view.from().equals(Source.POSTS.label()) ? POSTS : EVENTS;
        if (catalogue.tables.containsKey(parent)) {
            add(parent, NodeType.TOPIC, "");
        }
        if (view.where() != null) {
            parent = add("where " + view.name(), NodeType.FILTER, view.where(), parent);
        }
        parent = add("group " + view.name(), NodeType.GROUP_BY, String.join(", ", view.groupBy()), parent);
        parent = add("view " + view.name(), NodeType.AGGREGATE, String.join(", ", view.select()), parent);
        if (view.having() != null) {
            parent = add("having " + view.name(), NodeType.FILTER, view.having(), parent);
        }
        add(view.name(), NodeType.TOPIC, "", parent);
    }

    /** Adds a node, or more parents to one that is there. */
    private String add(String name, NodeType type, String description, String... parents) {
        Representation representation =
                type == NodeType.TOPIC || type == NodeType.SOURCE ? Representation.STREAM : Representation.TABLE;
        nodes.merge(
                name,
                new Node(name, type, description, representation, List.of(parents)),
                (known, more) -> new Node(
                        name,
                        known.type(),
                        known.description(),
                        known.representation(),
                        Stream.concat(known.parents().stream(), more.parents().stream())
                                .toList()));
        return name;
    }
}
