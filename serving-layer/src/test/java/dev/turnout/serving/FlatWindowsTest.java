package dev.turnout.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.builtin.BuiltIn;
import dev.turnout.core.Json;
import dev.turnout.core.extension.Extensions;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.flow.ScopeSteps;
import dev.turnout.core.flow.StateSteps;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.trend.Shortlist;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.testkit.Layers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows and trends from the shortlists of the real steps, against a plain count of the posts. */
class FlatWindowsTest {
    private static final long HOUR = 3_600_000;

    /** The first hour of a period. */
    private static final long START = 480_000;

    private static final int DEPTH = 4;

    private final Flow flow = new Flow(Extensions.of(BuiltIn.PLAIN));
    private final Layers layers = new Layers(flow);
    private final ScopeSteps steps = new ScopeSteps(flow, Horizon.NONE, DEPTH);
    private final Map<String, byte[]> state = new HashMap<>();
    private final Map<String, byte[]> lists = new HashMap<>();
    private final Map<Integer, Post> posts = new HashMap<>();
    private final List<Envelope> pending = new ArrayList<>();
    private int offset;
    private int scanned;

    private record Post(long hour, List<String> tags) {}

    private final Rows rows = new Rows() {
        @Override
        public Optional<ViewRow> get(String view, String scope, String key) {
            return Optional.ofNullable(layers.served().get(new Cell(view, scope, key)));
        }

        @Override
        public void scan(String view, String scope, Consumer<ViewRow> out) {
            scanned += view.startsWith("_trend_") ? 1 : 0;
            layers.rows(view, scope).forEach(out);
        }

        @Override
        public Optional<Shortlist> shortlist(Trend trend, String scope) {
            return Optional.ofNullable(lists.get(new Cell(trend.shape().name(), scope, "").scopeId()))
                    .map(value -> Shortlist.read(trend, new Input(value)));
        }
    };

    private int post(long hour, List<String> tags) {
        posts.put(offset, new Post(hour, tags));
        send(Map.of("id_str", offset, "timestamp_ms", hour * HOUR, "text", "#" + String.join(" #", tags)));
        return offset - 1;
    }

    private void delete(int id) {
        posts.remove(id);
        send(Map.of("delete", Map.of("status", Map.of("id_str", id))));
    }

    private void send(Map<String, Object> record) {
        pending.add(new Envelope(
                "posts",
                "t",
                0,
                0,
                offset++,
                Long.MAX_VALUE / 2,
                null,
                Json.write(record).getBytes(UTF_8)));
    }

    /** Candidates come in pieces, and in any order. */
    private void microBatch(Random random) {
        Map<Cell, ViewRow> before = new HashMap<>(layers.served());
        layers.stream(pending);
        pending.clear();
        Set<Cell> cells = new HashSet<>(before.keySet());
        cells.addAll(layers.served().keySet());
        Map<String, List<byte[]>> candidates = new HashMap<>();
        for (Cell cell : cells) {
            ViewRow row = layers.served().get(cell);
            if (flow.plan().trend(cell.view()) != null && (row == null || !row.equals(before.get(cell)))) {
                steps.candidates(
                                cell,
                                List.of(new RowChange(
                                        requireNonNullElse(row, new ViewRow(cell.key(), 0, "")), row == null)),
                                before.containsKey(cell) ? 0 : 1)
                        .forEach(keyed -> candidates
                                .computeIfAbsent(keyed.key(), id -> new ArrayList<>())
                                .add(keyed.value()));
            }
        }
        candidates.forEach((id, its) -> {
            Collections.shuffle(its, random);
            Cell scope = Cell.of(id);
            steps.rank(scope, its.iterator(), stateOf(id), 0, out -> rows.scan(scope.view(), scope.scope(), out))
                    .ifPresent(list -> lists.put(id, list.value()));
        });
        scanned = 0;
    }

    private StateSteps.State stateOf(String id) {
        return new StateSteps.State() {
            @Override
            public byte[] get() {
                return state.get(id);
            }

            @Override
            public void set(byte[] value) {
                state.put(id, value);
            }
        };
    }

    private List<String> served(String window, boolean trending, String column) {
        return new Query("hashtags", "world", null, DEPTH, window, trending, false, null, column.equals("previous"))
                .answerFrom(rows, flow.plan().publicViews()).rows().stream()
                        .map(row -> row.key() + " " + row.columns().path(column).asDouble())
                        .toList();
    }

    /** Over so many hours, which end so many before the newest. */
    private Map<String, Double> counts(int hours, int back) {
        long end = posts.values().stream().mapToLong(Post::hour).max().orElseThrow() - back;
        Map<String, Double> counts = new HashMap<>();
        posts.values().stream()
                .filter(post -> post.hour <= end && post.hour > end - hours)
                .forEach(post -> post.tags.forEach(tag -> counts.merge(tag, 1.0, Double::sum)));
        return counts;
    }

    /** As docs/trends.md defines them, for a history of more than a day. */
    private Map<String, Double> scores() {
        Map<String, Double> now = counts(2, 0);
        Map<String, Double> past = counts(24, 2);
        double allNow = now.values().stream().reduce(0.0, Double::sum);
        double allPast = past.values().stream().reduce(0.0, Double::sum);
        Map<String, Double> scores = new HashMap<>();
        now.forEach((tag, count) -> {
            double before = past.getOrDefault(tag, 0.0);
            double expected = before * Math.max(2.0 / 24, (allNow - count) / (allPast - before));
            double score = (count - expected) / Math.sqrt(expected + 1);
            if (count >= 3 && score >= 3) {
                scores.put(tag, Math.round(score * 100) / 100.0);
            }
        });
        return scores;
    }

    private static List<String> top(Map<String, Double> ranking, Map<String, Double> shown) {
        return ranking.keySet().stream()
                .sorted(Comparator.comparing((String tag) -> -ranking.get(tag)).thenComparing(tag -> tag))
                .limit(DEPTH)
                .map(tag -> tag + " " + shown.getOrDefault(tag, 0.0))
                .toList();
    }

    private void assertExact() {
        for (int hours : List.of(1, 2, 24)) {
            assertThat(served(hours + "h", false, "count")).isEqualTo(top(counts(hours, 0), counts(hours, 0)));
        }
        assertThat(served("24h", false, "previous")).isEqualTo(top(counts(24, 0), counts(24, 24)));
        assertThat(served(null, true, "score")).isEqualTo(top(scores(), scores()));
    }

    private void crowd(Random random, long hour, int size) {
        for (int i = 0; i < size; i++) {
            post(
                    hour - (random.nextInt(4) == 0 ? random.nextInt(30) : 0),
                    List.of(
                            "rare" + random.nextInt(20_000),
                            "common" + (int) Math.pow(300, random.nextDouble()),
                            "burst" + hour / 3 + "x" + random.nextInt(45)));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void theyAreExactAndScanNothingAsTheClockPassesIntoTheNextPeriod(long seed) {
        Random random = new Random(seed);
        for (long hour = START + 50; hour < START + 90; hour++) {
            crowd(random, hour, 120);
            if (hour == START + 55) {
                microBatch(random);
            }
        }
        for (long hour = START + 90; hour < START + 104; hour += random.nextInt(4)) {
            crowd(random, hour, 250);
            random.ints(40, 0, offset).filter(posts::containsKey).forEach(this::delete);
            microBatch(random);

            assertExact();
            assertThat(scores()).isNotEmpty();
            assertThat(scanned).as("scans in hour " + (hour - START)).isZero();
        }
        assertThat(served("5h", false, "count")).isEqualTo(top(counts(5, 0), counts(5, 0)));
        assertThat(served("50h", false, "count")).isEqualTo(top(counts(50, 0), counts(50, 0)));
        assertThat(lists.values()).allSatisfy(list -> assertThat(
                        Shortlist.read(new Trend(flow.view("hashtags").shape()), new Input(list))
                                .rows())
                .hasSizeLessThan(Shortlist.FEW_ROWS / 4));
    }

    @Test
    void aKeyJustAboveTheFloorIsListed() {
        Random random = new Random(1);
        IntStream.range(0, 3000).forEach(i -> post(START + i % 30, List.of("once" + i)));
        microBatch(random);
        post(START + 29, List.of("twice"));
        post(START + 29, List.of("twice", "a"));
        microBatch(random);
        assertExact();
        assertThat(scanned).isZero();
    }

    @Test
    void whenTheLeadersAreDeletedOrTheClockGoesBackTheScopeIsScanned() {
        Random random = new Random(1);
        IntStream.range(0, 3000).forEach(i -> post(START + i % 30, List.of("once" + i)));
        List<Integer> leaders = IntStream.range(0, 200)
                .mapToObj(i -> post(START + 29, List.of("leader" + i % 50)))
                .toList();
        microBatch(random);
        assertExact();
        assertThat(scanned).isZero();

        leaders.forEach(this::delete);
        microBatch(random);
        assertExact();
        assertThat(scanned).isPositive();

        int ahead = post(START + 35, List.of("ahead"));
        microBatch(random);
        delete(ahead);
        microBatch(random);
        assertExact();
    }
}
