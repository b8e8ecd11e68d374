package dev.turnout.core.settings;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How to reach Cassandra. */
public record CassandraSettings(
        List<String> contactPoints,
        String localDatacenter,
        String keyspace,
        Map<String, Integer> replication,
        String consistency,
        Duration timeout,
        String username,
        Secret password,
        Tls tls)
        implements Serializable {

    static CassandraSettings of(Section cassandra) {
        List<String> contactPoints = cassandra.addresses("contact-points");
        String datacenter = cassandra.matching("local-datacenter", "[\\w.-]+", "a data centre's name");
        if (cassandra.duration("timeout").toMillis() < 500) {
            throw cassandra.wrong("timeout", "500ms or more");
        }
        Map<String, Integer> replication = new TreeMap<>();
        for (String entry : cassandra.list("replication")) {
            if (!entry.matches("[\\w.-]+:\\d{1,2}")) {
                throw cassandra.wrong("replication", "a list of datacenter:replicas");
            }
            int colon = entry.indexOf(':');
            replication.put(entry.substring(0, colon), Integer.valueOf(entry.substring(colon + 1)));
        }
        return new CassandraSettings(
                contactPoints,
                datacenter,
                cassandra.matching("keyspace", "[a-z][a-z0-9_]{0,47}", "a lower-case CQL name"),
                replication.isEmpty() ? Map.of(datacenter, 1) : replication,
                cassandra.matching(
                        "consistency",
                        "(LOCAL_)?(ONE|QUORUM)|TWO|THREE|EACH_QUORUM|ALL",
                        "a consistency level such as LOCAL_QUORUM"),
                cassandra.duration("timeout"),
                cassandra.text("username"),
                cassandra.secret("password"),
                Tls.of(cassandra.section("tls")));
    }
}
