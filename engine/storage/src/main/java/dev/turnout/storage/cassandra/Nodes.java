package dev.turnout.storage.cassandra;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** Cassandra's nodes, each asked by itself. One that is silent is passed over. */
public record Nodes(CqlSession session) {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    Stream<Node> connected() {
        return session.getMetadata().getNodes().values().stream()
                .filter(node -> node.getOpenConnections() > 0 && node.getDistance() == NodeDistance.LOCAL);
    }

    /** Empty if the node does not answer, or will not. */
    Optional<List<Row>> ask(Node node, String cql, Object... values) {
        try {
            return Optional.of(session.execute(SimpleStatement.newInstance(cql, values)
                            .setNode(node)
                            .setTimeout(PATIENCE))
                    .all());
        } catch (DriverException e) {
            return Optional.empty();
        }
    }

    private Stream<Row> rows(Node node, String cql) {
        return ask(node, cql).orElse(List.of()).stream();
    }

    Stream<UUID> schemaOf(Node node) {
        return rows(node, "SELECT schema_version FROM system.local").map(row -> row.getUuid(0));
    }

    boolean isAnyBefore5() {
        return session.getMetadata().getNodes().values().stream()
                .map(Node::getCassandraVersion)
                .anyMatch(version -> version != null && version.getMajor() < 5);
    }

    /** Before Cassandra 5 only the server's own setting, which is on by default, decides whether TRUNCATE keeps a copy. */
    public boolean snapshotOnTruncate() {
        return isAnyBefore5()
                && !connected().allMatch(node -> setting(node, "auto_snapshot").equals("false"));
    }

    /** By host id, a number that changes each time that the node starts. */
    public Map<String, Long> starts() {
        Map<String, Long> starts = new TreeMap<>();
        connected()
                .forEach(node -> startOf(node).forEach(start -> starts.put(String.valueOf(node.getHostId()), start)));
        return starts;
    }

    private Stream<Long> startOf(Node node) {
        return rows(node, "SELECT gossip_generation FROM system.local").map(row -> (long) row.getInt(0));
    }

    /**
     * A node that has started since {@link #starts}, and that acknowledges a write before it is on disk, as Cassandra
     * does by default. Nothing tells whether it was stopped in order or lost power.
     */
    public Optional<String> forgetfulSince(Map<String, Long> starts) {
        return connected()
                .filter(node ->
                        startOf(node).anyMatch(start -> !start.equals(starts.get(String.valueOf(node.getHostId())))))
                .filter(node -> !setting(node, "commitlog_sync").matches("batch|group"))
                .map(node -> node.getEndPoint().toString().replaceFirst("^/", ""))
                .findFirst();
    }

    /** Empty if we may not read it. */
    private String setting(Node node, String name) {
        return rows(node, "SELECT value FROM system_views.settings WHERE name = '" + name + "'")
                .map(row -> String.valueOf(row.getString(0)))
                .findFirst()
                .orElse("");
    }
}
