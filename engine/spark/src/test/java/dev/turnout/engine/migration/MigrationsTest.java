package dev.turnout.engine.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.core.Json;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.trend.Counts;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Phase;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationsTest {
    private static final String GENERATION = """
            {"number":%d,"slot":"%s","stamp":1,"startedAt":1,"cut":{"offsets":{"topics":{}},"topics":{}},"topDepth":100,"userViews":[],"catalogue":0}""";

    private static Control upgraded(String fields) {
        return ControlOfFormat1.upgraded(Json.object("{\"serving\":" + GENERATION.formatted(4, "B")
                + ",\"published\":true,\"requested\":3,\"answered\":2,\"holders\":{\"SPEED\":\"pid 1\"},"
                + fields.replace("NEXT", GENERATION.formatted(5, "A")) + "}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "used":["B"] | IDLE
            "used":["A","B"] | RETIRING
            "used":["A","B"],"next":NEXT | BUILDING
            "used":["A","B"],"next":NEXT,"ready":true | CATCHING_UP
            """)
    void aControlRowHasThePhaseThatItsFieldsImply(String fields, Phase phase) {
        Control control = upgraded(fields);

        assertThat(control.handOver().phase()).isEqualTo(phase);
        assertThat(control.handOver().published()).isTrue();
        assertThat(control.isBatchRequested()).isTrue();
        assertThat(control.serving().tables().name("leaders")).isEqualTo("leaders_b");
        assertThat(Control.parse(Json.write(control))).isEqualTo(control);
        assertThat(ControlOfFormat1.isIn(Json.object(Json.write(control)))).isFalse();
    }

    @Test
    void aTrendsRowsOfSixBucketsBecomeOneThatReachesBack() {
        Trend trend = upgraded("\"used\":[]").serving().trends().stream()
                .filter(each -> each.base().name().equals("hashtags"))
                .findFirst()
                .orElseThrow();
        Map<String, String> counts = Map.of("world@79999", "[0,0,0,9,1,2]", "world@80000", "[3,0,0,0,0,4]");
        Rows old = new Rows() {
            @Override
            public Optional<ViewRow> get(String view, String scope, String key) {
                return Optional.ofNullable(counts.get(scope))
                        .map(six -> new ViewRow(key, 1, "{\"hashtag\":\"a\",\"counts\":" + six + "}"));
            }

            @Override
            public void scan(String view, String scope, Consumer<ViewRow> out) {
                get(view, scope, "a").ifPresent(out);
            }
        };
        Map<Cell, ViewRow> rows = new HashMap<>();

        RowsOfFormat1.periodsOf(trend, 79_999)
                .forEach(period -> RowsOfFormat1.convert(trend, old, "world", period, rows::put));

        assertThat(rows).hasSize(4);
        assertThat(Counts.of(rows.get(new Cell("_trend_hashtags", "world@4999", "a")))
                        .series(95, 4))
                .containsExactly(0, 9, 1, 2);
        assertThat(Counts.of(rows.get(new Cell("_trend_hashtags", "world@5000", "a")))
                        .series(5, 8))
                .containsExactly(1, 2, 3, 0, 0, 0, 0, 4);
        assertThat(Counts.of(rows.get(new Cell("_index_hashtags", "world@5000", "world")))
                        .series(0, 3))
                .containsExactly(1, 2, 3);
    }
}
