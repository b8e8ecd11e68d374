package dev.turnout.core.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.entity.Clocks;
import dev.turnout.core.entity.Entity;
import dev.turnout.core.entity.Horizon;
import dev.turnout.core.entity.KeywordExtractor;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.RecordParser;
import dev.turnout.core.view.View;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.Views;
import dev.turnout.recount.Recount;
import dev.turnout.recount.Tables;
import dev.turnout.simulator.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The law of the flow, without Spark: for any order, duplication and cut, batch plus speed equals the recount. */
class FlowTest {
    private static final KeywordExtractor NAME_WORDS =
            (name, description) -> Stream.of(name.split(" ")).distinct().toList();

    private final AtomicInteger extractions = new AtomicInteger();
    private final Flow flow = new Flow(Views.all(Set.of()), EntityReader.PLAIN, (name, description) -> {
        extractions.incrementAndGet();
        return NAME_WORDS.keywords(name, description);
    });
    private final Map<String, byte[]> state = new HashMap<>();
    private final Map<String, Sum> sums = new TreeMap<>();
    private Horizon horizon = Horizon.NONE;
    private long offset;

    private Map<String, List<byte[]>> parts(List<String> lines) {
        Map<String, List<byte[]>> parts = new HashMap<>();
        for (int from = 0; from < lines.size(); from += 50) {
            flow.parts(lines.subList(from, Math.min(lines.size(), from + 50)).stream()
                            .map(line -> line.getBytes(UTF_8))
                            .map(bytes -> new Envelope(
                                    RecordParser.parse(bytes, null)
                                            .get(0)
                                            .source()
                                            .label(),
                                    "t",
                                    0,
                                    0,
                                    offset++,
                                    Long.MAX_VALUE / 2,
                                    null,
                                    bytes))
                            .iterator())
                    .forEachRemaining(part -> parts.computeIfAbsent(part.key(), key -> new ArrayList<>())
                            .add(0, part.value()));
        }
        return parts;
    }

    private void add(Revision revision) {
        flow.sums(List.of(revision).iterator())
                .forEachRemaining(sum -> sums.computeIfAbsent(sum.key(), key -> new Sum())
                        .add(Sum.of(sum.value()).tally(), 1, false));
    }

    private void batch(List<String> lines, Duration length) {
        Map<String, Entity> entities = new HashMap<>();
        parts(lines).forEach((key, parts) -> entities.put(key, flow.whole(parts.iterator())));
        Clocks clocks = new Clocks();
        entities.values().forEach(entity -> entity.tell(clocks));
        horizon = clocks.minus(length);
        entities.forEach((key, entity) -> {
            add(flow.contributionOf(entity, horizon));
            Flow.initialState(entity.toBytes(), horizon).ifPresent(bytes -> state.put(key, bytes));
        });
    }

    private void stream(List<String> lines) {
        parts(lines).forEach((key, parts) -> {
            Flow.Advance advance = flow.advance(state.get(key), parts.iterator(), horizon);
            Optional.ofNullable(advance.state()).ifPresent(bytes -> state.put(key, bytes));
            add(advance.revision());
        });
    }

    private Map<String, List<ObjectNode>> rows(String view) {
        Map<String, List<ViewRow>> rows = new TreeMap<>();
        sums.forEach((id, sum) -> Optional.of(Cell.of(id))
                .filter(cell -> cell.view().equals(view))
                .ifPresent(cell -> flow.view(view).row(cell.key(), sum.tally()).ifPresent(row -> rows.computeIfAbsent(
                                cell.scope(), scope -> new ArrayList<>())
                        .add(row))));
        return rows.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, scope -> scope.getValue().stream()
                .sorted(ViewRow.ORDER)
                .map(ViewRow::columns)
                .toList()));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    void batchPlusSpeedEqualsTheRecount(long seed) {
        Random random = new Random(seed);
        Simulator simulator = new Simulator(seed, false);
        // Few distinct times, so that ties are common.
        List<String> lines = Stream.generate(() -> simulator.next(Simulator.EPOCH + random.nextInt(5) * 50_000_000L))
                .limit(700)
                .collect(Collectors.toList());
        lines.addAll(List.copyOf(lines.subList(0, random.nextInt(300))));
        Collections.shuffle(lines, random);
        int cut = random.nextInt(lines.size());
        batch(lines.subList(0, cut), Duration.ofDays(30));
        for (int from = cut, to; from < lines.size(); from = to) {
            to = Math.min(lines.size(), from + 1 + random.nextInt(80));
            stream(lines.subList(from, to));
        }
        Recount recount = new Recount();
        lines.forEach(recount::add);
        Tables expected = recount.views(NAME_WORDS::keywords);
        for (View<?> view : Views.PUBLIC) {
            String name = view.shape().name();
            Map<String, List<ObjectNode>> served = rows(name);
            assertThat(served.keySet()).isNotEmpty().isEqualTo(expected.scopes(name));
            served.forEach((scope, rows) -> assertThat(expected.difference(name, scope, Integer.MAX_VALUE, rows))
                    .isEmpty());
        }
    }

    private static String rsvp(String event, int member, long day) {
        return Json.write(Map.of(
                "event_id",
                event,
                "member_id",
                member,
                "response",
                "yes",
                "mtime",
                Simulator.EPOCH + day * 86_400_000));
    }

    @Test
    void aRecordAboutAForgottenEventIsLateRatherThanANewEvent() {
        List<String> history =
                new ArrayList<>(List.of(rsvp("old", 1, 0), rsvp("old", 2, 0), rsvp("misdated", 1, 9000)));
        IntStream.range(0, 10).forEach(i -> history.add(rsvp("recent" + i, 1, 30)));
        batch(history, Duration.ofDays(7));
        stream(List.of(rsvp("old", 1, 31), rsvp("recent0", 2, 31), rsvp("unseen", 1, 0)));
        Map<String, Integer> members = rows("events").get("world").stream()
                .collect(Collectors.toMap(row -> row.path("event_id").asText(), row -> row.path("number_rsvps")
                        .asInt()));
        assertThat(members).containsEntry("old", 2).containsEntry("recent0", 2).containsEntry("unseen", 1);
        assertThat(rows("_totals").get("world")).containsExactly(Json.object("{\"what\":\"late\",\"count\":1}"));
    }

    @Test
    void keywordsAreExtractedOncePerText() {
        String event = "{\"id\":\"e\",\"name\":\"chess\"}";
        batch(List.of(event), Duration.ofDays(7));
        stream(List.of(event, rsvp("e", 1, 0)));
        List<byte[]> nextRun = parts(List.of(event)).get("ee");
        nextRun.add(Flow.keywordsPart(state.get("ee")).orElseThrow());
        flow.whole(nextRun.iterator());
        assertThat(extractions).hasValue(1);
        stream(List.of(event.replace("chess", "go")));
        assertThat(extractions).hasValue(2);
    }

    @Test
    void aCitysPositionIsTheMeanOfItsEventsThatHaveOne() {
        stream(Stream.of("'lat':10,'lon':20,", "'lat':11,'lon':21,", "")
                .map(place -> ("{'id':'" + place + "x','group':{" + place
                                + "'country':'gb','state':'17','localized_location':'Leeds, UK'}}")
                        .replaceFirst("'id':'.*x'", "'id':" + place.hashCode())
                        .replace('\'', '"'))
                .toList());
        assertThat(rows("cities").get("country:GB"))
                .containsExactly(Json.object(
                        "{'country':'GB','state':'','city':'Leeds','lat':10.5,'lon':20.5,'events':3,'number_rsvps':0,'guests_count':0,'rsvps_count':0}"
                                .replace('\'', '"')));
    }

    @Test
    void aDeleteOfAnUnknownPostIsLateOnlyIfPostsWereForgotten() {
        List<String> history = IntStream.range(0, 10)
                .mapToObj(id -> "{\"id_str\":" + id + ",\"timestamp_ms\":" + Simulator.EPOCH + "}")
                .collect(Collectors.toList());
        batch(history, Duration.ofDays(7));
        stream(List.of("{\"delete\":{\"status\":{\"id\":77}}}"));
        assertThat(rows("_totals")).isEmpty();
        history.add("{\"id_str\":78,\"timestamp_ms\":1}");
        batch(history, Duration.ofDays(7));
        stream(List.of("{\"delete\":{\"status\":{\"id\":78}}}"));
        assertThat(rows("_totals").get("world")).hasSize(1);
    }
}
