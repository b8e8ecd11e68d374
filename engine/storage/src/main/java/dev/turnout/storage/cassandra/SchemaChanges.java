package dev.turnout.storage.cassandra;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.TruncateException;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Changes the schema of a ring, of Cassandra 4.1 or 5. */
record SchemaChanges(CqlSession session, Duration timeout) {
    /** The one table option that Cassandra 4 lacks. */
    private static final String NO_SNAPSHOTS = " (WITH|AND) allow_auto_snapshot = false$";

    void run(String cql) {
        boolean before5 = nodes().isAnyBefore5();
        session.execute(SimpleStatement.newInstance(before5 ? cql.replaceFirst(NO_SNAPSHOTS, "") : cql)
                .setNode(coordinator())
                .setTimeout(timeout.plusSeconds(60)));
        awaitAgreement();
    }

    /**
     * Two nodes that create one table each give it an id of their own. So every copy of Turnout asks the same node, and
     * never one that has been away and does not know all tables yet.
     */
    private @Nullable Node coordinator() {
        if (nodes().connected().count() < 2) {
            return null;
        }
        Collection<List<Node>> camps = awaitAgreement();
        int answering = camps.stream().mapToInt(List::size).sum();
        return camps.stream()
                .filter(camp -> 2 * camp.size() > answering)
                .flatMap(List::stream)
                .min(Comparator.comparing(node -> String.valueOf(node.getHostId())))
                .orElseThrow(() -> new TurnoutException("Cassandra's nodes do not agree on the schema"));
    }

    /** The nodes by their schema. The driver's own wait goes by one node's gossip, in which all still agree on the old one. */
    private Collection<List<Node>> awaitAgreement() {
        Map<UUID, List<Node>> camps = new HashMap<>();
        Waiting.until(timeout, () -> {
            camps.clear();
            nodes().connected().forEach(node -> nodes().schemaOf(node)
                    .forEach(schema -> camps.computeIfAbsent(schema, any -> new ArrayList<>())
                            .add(node)));
            return camps.size() <= 1;
        });
        return camps.values();
    }

    private Nodes nodes() {
        return new Nodes(session);
    }

    /**
     * Brings up to date a node that was cut off while tables were made. Cassandra may leave it behind until it is
     * restarted, and meanwhile it fails every read of those tables that it takes part in. A schema that it has not heard
     * of makes it fetch all of it, so we change a comment on a node that is up to date.
     *
     * @return whether any node was behind
     */
    boolean mend(String table) {
        if (nodes().connected().count() < 2 || awaitAgreement().size() < 2) {
            return false;
        }
        run("ALTER TABLE " + table + " WITH comment = 'Nodes were last brought to agree at " + Instant.now() + "'");
        return true;
    }

    /** False if it was not begun because a node is away. Any other failure may leave it half done, or yet to happen. */
    boolean truncate(String table) {
        if (nodes().connected()
                .anyMatch(node -> nodes().schemaOf(node).findAny().isEmpty())) {
            return false;
        }
        try {
            run("TRUNCATE " + table);
            return true;
        } catch (TruncateException e) {
            if (String.valueOf(e.getMessage()).contains("Cannot achieve consistency level ALL")) {
                return false;
            }
            throw e;
        }
    }
}
