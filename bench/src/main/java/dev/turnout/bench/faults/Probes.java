package dev.turnout.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Loop;
import dev.turnout.bench.Sender;
import dev.turnout.core.Waiting;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.serving.Answer;
import dev.turnout.serving.Query;
import dev.turnout.serving.ServingLayer;
import dev.turnout.storage.cassandra.RankTable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A reader that polls throughout, in every way that there is to read. A count that falls is a dip. A double count may
 * hide within the lag, so two probes check themselves. The crowd's members join in order, each with a known number of
 * guests, so its two columns fit each other only at a true point of the log. And one post changes its hashtag at every
 * tick, so its scope must always hold one row, with a count of one.
 */
final class Probes implements AutoCloseable {
    /** For how long reads may fail while the harness has done nothing to the tables or to Cassandra. */
    private static final Duration LONGEST_REFUSAL = Duration.ofSeconds(20);

    private static final int MOST_GUESTS = 97;

    final List<String> wrong = new CopyOnWriteArrayList<>();
    final Set<Long> generations = new ConcurrentSkipListSet<>();
    final AtomicLong reads = new AtomicLong();
    final AtomicLong refusals = new AtomicLong();
    final AtomicLong joined = new AtomicLong();

    private final Deployment deployment;
    private final LongSupplier ticks;
    private final Map<String, Long> highest = new HashMap<>();
    private final Map<String, Instant> refusedSince = new HashMap<>();
    private final Loop loop;
    private final Loop joins;
    private volatile Outage outage = Outage.NONE;
    private volatile Instant outageEnded = Instant.EPOCH;

    /** What the harness has done that excuses a reader's trouble. */
    enum Outage {
        NONE,
        /** Reads may be refused. */
        NO_ANSWERS,
        /** Rows may be missing too. A lower value is still wrong. */
        NO_ROWS,
        /** Cassandra has gone back in time, so a value may be one of an earlier point. */
        OLD_ROWS
    }

    Probes(Deployment deployment, LongSupplier ticks) {
        this.deployment = deployment;
        this.ticks = ticks;
        loop = new Loop(this::read, Duration.ofMillis(250));
        joins = new Loop(this::join, Duration.ofMillis(500));
    }

    static List<String> records(long tick, long now) {
        return List.of(
                Sender.post("probe" + tick, "zz", now, "probe"),
                Sender.post("fickle", "zy", now, "tick" + tick),
                Sender.rsvp("crowd", tick, now, "yes", tick % MOST_GUESTS, "zy"));
    }

    /** The crowd's members, or -1 if its row is one that no point of the log has. */
    static long members(JsonNode crowd) {
        long members = crowd.path("number_rsvps").asLong();
        return crowd.path("guests_count").asLong()
                        == LongStream.rangeClosed(1, members)
                                .map(member -> member % MOST_GUESTS)
                                .sum()
                ? members
                : -1;
    }

    void outage(Outage next) {
        outageEnded = Instant.now();
        outage = next;
    }

    private void read() {
        ToLongFunction<List<ObjectNode>> count =
                rows -> rows.get(0).path("count").asLong();
        ToLongFunction<List<ObjectNode>> crowd = rows -> members(rows.get(0));
        everyWay("hashtags", "lang:zz", "probe", count);
        everyWay("events", "country:ZY", "crowd", crowd);
        everyWay("crowds", Scopes.WORLD, "crowd", crowd);
        everyWay(
                "hashtags",
                "lang:zy",
                null,
                rows -> rows.size() == 1 && count.applyAsLong(rows) == 1
                        ? Long.parseLong(rows.get(0).path("hashtag").asText().substring("tick".length()))
                        : -1);
        probe(
                "the country's row",
                () -> query(new Query("countries", Scopes.WORLD, "ZY", 1, null, false, false)),
                crowd);
        probe("the window", () -> query(new Query("hashtags", "lang:zz", "probe", 1, "24h", false, false)), count);
    }

    /** Three views count the crowd, and one statement must see them agree. The port goes with its process, so a refusal is no fault. */
    private void join() {
        Outage before = outage;
        try (Connection port = deployment.connect();
                Statement statement = port.createStatement()) {
            port.setNetworkTimeout(Runnable::run, 10_000);
            ResultSet row = statement.executeQuery("""
     SELECT (SELECT number_rsvps FROM crowds), (SELECT number_rsvps FROM events WHERE event_id = 'crowd'),
       (SELECT number_rsvps FROM countries WHERE country = 'ZY')""");
            row.next();
            List<Long> members = List.of(row.getLong(1), row.getLong(2), row.getLong(3));
            if (before == Outage.NONE
                    && outage == Outage.NONE
                    && Set.copyOf(members).size() > 1) {
                wrong.add(Instant.now() + " one statement saw the crowd as " + members);
            }
            joined.incrementAndGet();
        } catch (SQLException e) {
            Waiting.sleep(Duration.ofMillis(500));
        }
    }

    private void everyWay(String view, String scope, @Nullable String key, ToLongFunction<List<ObjectNode>> value) {
        if (key != null) {
            probe(
                    view + " " + scope + " by key",
                    () -> query(new Query(view, scope, key, 1, null, false, false)),
                    value);
        }
        probe(view + " " + scope + " by top list", () -> query(Query.top(view, scope, 10)), value);
        probe(
                view + " " + scope + " by CQL",
                () -> new RankTable(deployment.cassandra(), "top_" + view).read(scope),
                value);
    }

    private List<ObjectNode> query(Query query) {
        ServingLayer.Served<Answer> served = deployment.serving().query(query);
        generations.add(served.generation());
        return served.value().rows().stream().map(ViewRow::columns).toList();
    }

    private void probe(String way, Supplier<List<ObjectNode>> read, ToLongFunction<List<ObjectNode>> valueOf) {
        Outage before = outage;
        Instant asked = Instant.now();
        List<ObjectNode> rows;
        try {
            rows = read.get();
        } catch (RuntimeException e) {
            refusals.incrementAndGet();
            Instant since = Collections.max(List.of(refusedSince.computeIfAbsent(way, first -> asked), outageEnded));
            if (outage == Outage.NONE && Instant.now().isAfter(since.plus(LONGEST_REFUSAL))) {
                wrong.add("%s %s: refused since %s: %s".formatted(Instant.now(), way, since, e));
                refusedSince.remove(way);
            }
            return;
        }
        refusedSince.remove(way);
        reads.incrementAndGet();
        long value = rows.isEmpty() ? 0 : valueOf.applyAsLong(rows);
        long last = before == Outage.OLD_ROWS || outage == Outage.OLD_ROWS ? 0 : highest.getOrDefault(way, 0L);
        if (value > ticks.getAsLong()
                || (value < last && !(rows.isEmpty() && (before == Outage.NO_ROWS || outage == Outage.NO_ROWS)))) {
            wrong.add("%s %s: read %s after %d, with %d sent"
                    .formatted(Instant.now(), way, rows, last, ticks.getAsLong()));
        }
        highest.put(way, Math.max(last, value));
    }

    @Override
    public void close() {
        loop.close();
        joins.close();
    }
}
