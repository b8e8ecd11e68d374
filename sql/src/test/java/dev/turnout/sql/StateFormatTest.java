package dev.turnout.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.builtin.BuiltIn;
import dev.turnout.core.Digest;
import dev.turnout.core.Formats;
import dev.turnout.core.extension.Extensions;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.flow.ScopeSteps;
import dev.turnout.core.flow.StateSteps;
import dev.turnout.core.flow.Sum;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.trend.Shortlist;
import dev.turnout.core.view.Cell;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** A generation's state is read by whichever build runs next, so its bytes may change only with {@link Formats#STATE}. */
class StateFormatTest {
    /** Add a line for a new format. Never change one: a build of that format is out there. */
    private static final Map<Integer, String> DIGESTS = Map.of(
            4,
            "759e87d67150613a9c20440c68b08197",
            5,
            "48cd1b08c380b28e30e122a9849e36af",
            6,
            "48cd1b08c380b28e30e122a9849e36af",
            7,
            "48cd1b08c380b28e30e122a9849e36af");

    @Test
    void theBytesOfStateAreThoseOfItsFormat() {
        InMemory engine = new InMemory()
                .run("""
            CREATE STREAM s (k STRING, n INT, d DECIMAL(9, 2), x DOUBLE, t TIMESTAMP) WITH (KAFKA_TOPIC='s', TIMESTAMP='t');
            CREATE TABLE t (k STRING PRIMARY KEY, tags ARRAY<STRING>) WITH (KAFKA_TOPIC='t');
            CREATE STREAM joined AS SELECT s.k, n, tags FROM s LEFT JOIN t ON s.k = t.k;
            CREATE TABLE sums AS SELECT k, SUM(d) d, AVG(x) x, MAX(n) n, COUNT_DISTINCT(n) c, LATEST_BY_OFFSET(k) l FROM s WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY k;
            CREATE STREAM said AS SELECT EXPLODE(mentions) AS who FROM posts""")
                .put("t", "a", "{\"tags\":[\"é\"]}")
                .put("s", null, "{\"k\":\"a\",\"n\":1,\"d\":2.5,\"x\":0.1,\"t\":5000}")
                .put("s", null, "{\"n\":\"no\"}")
                .put(
                        "TwitterStreaming",
                        null,
                        "{\"id\":1,\"lang\":\"en\",\"text\":\"#tea @Bo\",\"timestamp_ms\":1700000000000}")
                .put(
                        "rsvps_filtered_stream",
                        null,
                        "{\"event_id\":\"e\",\"member_id\":1,\"response\":\"yes\",\"mtime\":1700000000000,\"guests\":2,\"group_topics\":[{\"urlkey\":\"walks\"}]}")
                .put("events", null, "{\"id\":\"e\",\"name\":\"Walk\",\"group\":{\"city\":\"Arad\",\"lat\":1.5}}");
        Map<String, byte[]> state = new TreeMap<>(engine.layers().state());
        state.replaceAll(StateFormatTest::withoutChance);
        ScopeSteps ranking = new ScopeSteps(
                new Flow(
                        Extensions.of(BuiltIn.PLAIN),
                        engine.relations().serving(engine.catalogue().viewNames())),
                Horizon.NONE,
                3);
        // So many rows are said to be new that a trend's scope gets its shortlist.
        engine.layers().served().forEach((cell, row) -> ranking.candidates(
                        cell, List.of(RowChange.to(row)), Shortlist.FEW_ROWS + 1)
                .forEach(candidate -> ranking.rank(
                        Cell.of(candidate.key()),
                        List.of(candidate.value()).iterator(),
                        new StateSteps.State() {
                            @Override
                            public byte[] get() {
                                return null;
                            }

                            @Override
                            public void set(byte[] value) {
                                state.put("ranked " + cell.id(), value);
                            }
                        },
                        0,
                        out -> {})));

        assertThat(state).hasSizeGreaterThan(30);
        assertThat(Digest.hex(state.entrySet().stream()
                        .map(entry -> entry.getKey() + Digest.hex(entry.getValue()))
                        .collect(joining())))
                .as("the state's bytes have changed: raise Formats.STATE, and add its digest")
                .isEqualTo(DIGESTS.get(Formats.STATE));
    }

    /** A tally's elements are written in any order, so one that has several counts by its bytes alone, sorted. */
    private static byte[] withoutChance(String key, byte[] value) {
        byte[] bytes = value.clone();
        if (!Flow.isEntity(key) && Sum.of(value).tally().elements().size() > 1) {
            Arrays.sort(bytes);
        }
        return bytes;
    }
}
