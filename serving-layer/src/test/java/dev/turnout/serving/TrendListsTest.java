package dev.turnout.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.builtin.BuiltIn;
import dev.turnout.core.Json;
import dev.turnout.core.extension.Extensions;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.InMemoryViews;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TrendListsTest {
    private static final long HOUR = 3_600_000;
    private static final long NOW = 480_005 * HOUR;
    private static final Flow FLOW = new Flow(Extensions.of(BuiltIn.PLAIN));
    private static final Trend TREND = new Trend(FLOW.view("hashtags").shape());

    private final TrendLists lists = new TrendLists(TREND, 100);
    private final Map<String, List<ViewRow>> table = new HashMap<>();
    private final List<String> written = new ArrayList<>();

    /** One old post, and so many new ones with a tag. */
    private static Rows rows(String tag, int posts, long hoursOfPast) {
        InMemoryViews views = new InMemoryViews(FLOW);
        views.add(post(Map.of("id", "old", "text", "#old", "lang", "de", "timestamp_ms", NOW - hoursOfPast * HOUR)));
        IntStream.range(0, posts)
                .forEach(id -> views.add(post(Map.of("id", id, "text", "#" + tag, "timestamp_ms", NOW))));
        return views.rows();
    }

    private static Envelope post(Map<String, Object> fields) {
        return new Envelope("posts", "t", 0, 0, 0, NOW, null, Json.write(fields).getBytes(UTF_8));
    }

    /** A micro-batch that has written the index, and not yet the counts. */
    private static Rows halfWritten(Rows before, Rows after) {
        return new Rows() {
            @Override
            public Optional<ViewRow> get(String view, String scope, String key) {
                return before.get(view, scope, key);
            }

            @Override
            public void scan(String view, String scope, Consumer<ViewRow> out) {
                (view.startsWith("_index_") ? after : before).scan(view, scope, out);
            }
        };
    }

    private List<String> refresh(Rows rows) {
        lists.refresh(rows, Set.copyOf(table.keySet()), (scope, rising) -> {
            if (scope.equals("world")) {
                written.add(scope);
            }
            table.put(scope, rising);
        });
        return table.getOrDefault("world", List.of()).stream()
                .map(row -> row.key() + " " + row.columns().path("count"))
                .toList();
    }

    @Test
    void aRefreshInTheMiddleOfAMicroBatchIsMadeGoodByTheNext() {
        assertThat(refresh(halfWritten(rows("a", 5, 10), rows("a", 9, 10)))).containsExactly("a 5");
        assertThat(refresh(rows("a", 9, 10))).containsExactly("a 9");
    }

    @Test
    void aScopeThatHasNotChangedIsNotWrittenAgain() {
        refresh(rows("a", 5, 10));
        refresh(rows("a", 5, 10));

        assertThat(written).containsExactly("world");
    }

    @Test
    void aPastThatArrivesLaterStartsATrend() {
        assertThat(refresh(rows("a", 5, 0))).isEmpty();
        assertThat(refresh(rows("a", 5, 10))).containsExactly("a 5");
    }

    @Test
    void keysOfOneHashCodeAreToldApart() {
        assertThat("aan".hashCode()).isEqualTo("ac0".hashCode());
        refresh(rows("aan", 5, 10));

        assertThat(refresh(rows("ac0", 5, 10))).containsExactly("ac0 5");
    }

    @Test
    void moreRisingKeysThanAreKeptGiveTheTrueTop() {
        Rows clock = rows("a", 5, 10);
        ScannedRows many = (view, scope, out) -> {
            if (!view.equals(TREND.shape().name())) {
                clock.scan(view, scope, out);
            } else if (scope.equals("world@5000")) {
                out.accept(TREND.shape().row("past", 0, List.of(List.of(0L, 1L << 40))));
                LongStream.rangeClosed(1, 100_000)
                        .forEach(i -> out.accept(TREND.shape().row("k" + i, 0, List.of(List.of(5L, i)))));
            }
        };
        assertThat(new TrendReader(TREND, many, null)
                        .trending("world", 2, null, 10)
                        .rows())
                .extracting(ViewRow::key)
                .containsExactlyElementsOf(IntStream.range(0, 10)
                        .mapToObj(i -> "k" + (100_000 - i))
                        .toList());
    }
}
