package dev.turnout.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.api.Labels;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.ControlRow;
import dev.turnout.storage.control.Outlines;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Topics;
import dev.turnout.topology.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turnout's own graph, and those that other applications have published.
 *
 * @param liveSources the labels of the topics that each feeds
 */
public record Topologies(Settings settings, Cassandra cassandra, Topics topics, Map<String, List<String>> liveSources) {
    /** {@code problems} names the published records that are no topology. */
    public record Listing(List<Topology> applications, List<String> problems) {
        public Listing select(@Nullable String name, @Nullable String type) {
            return new Listing(
                    applications.stream()
                            .filter(app -> (name == null || app.name().equalsIgnoreCase(name))
                                    && (type == null || app.type().name().equalsIgnoreCase(type.replace('-', '_'))))
                            .toList(),
                    problems);
        }
    }

    public Listing read() {
        Generation serving = new ControlRow(cassandra).read().serving();
        List<Topology> applications = new ArrayList<>(List.of(OwnTopology.of(
                settings, liveSources, serving == null ? List.of() : new Outlines(cassandra).read(serving))));
        Map<String, byte[]> latest = new TreeMap<>();
        String topic = settings.kafka().topologyTopic();
        if (topics.ids(List.of(topic)).containsKey(topic)) {
            KafkaClients.readAll(
                    settings.kafka(),
                    topic,
                    record -> latest.compute(
                            record.key() == null ? "offset " + record.offset() : new String(record.key(), UTF_8),
                            (key, before) -> record.value()));
        }
        List<String> problems = new ArrayList<>();
        Map<String, Topology> published = new TreeMap<>();
        latest.forEach((key, json) -> {
            try {
                Topology topology = Topology.fromJson(json);
                published.put(topology.key(), topology);
            } catch (IllegalArgumentException e) {
                problems.add(Labels.shortened(key + ": " + e.getMessage(), 200));
            }
        });
        published.remove(applications.get(0).key());
        applications.addAll(published.values());
        return new Listing(applications, problems);
    }
}
