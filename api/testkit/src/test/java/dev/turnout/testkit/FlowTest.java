package dev.turnout.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.builtin.BuiltIn;
import dev.turnout.builtin.RecordParser;
import dev.turnout.builtin.meetup.KeywordExtractor;
import dev.turnout.core.Json;
import dev.turnout.core.extension.Extensions;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Keyed;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import dev.turnout.recount.Recount;
import dev.turnout.recount.Tables;
import dev.turnout.simulator.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The law of the flow, without Spark: for any order, duplication, cut and horizon, batch plus speed equals the recount. */
class FlowTest {
    private static final long DAY = 86_400_000;
    private static final KeywordExtractor NAME_WORDS =
            (name, description) -> Stream.of(name.split(" ")).distinct().toList();

    private final AtomicInteger extractions = new AtomicInteger();
    private final Flow flow = new Flow(Extensions.of(new BuiltIn(
            (name, description) -> {
                extractions.incrementAndGet();
                return NAME_WORDS.keywords(name, description);
            },
            false)));
    private final Layers layers = new Layers(flow);
    private long offset;
    private final Recount recount = new Recount();

    private void stream(List<String> lines) {
        layers.stream(lines.stream().map(this::record).toList());
        lines.forEach(recount::add);
    }

    private Envelope record(String line) {
        byte[] bytes = line.getBytes(UTF_8);
        return new Envelope(
                RecordParser.parse(bytes, null).get(0).source().label(),
                "t",
                0,
                0,
                offset++,
                Long.MAX_VALUE / 2,
                null,
                bytes);
    }

    /** The served rows by view and scope, with each bucket of a trend as a view of its own, as in the recount. */
    private Map<String, Map<String, List<ObjectNode>>> tables() {
        Map<String, Map<String, List<ObjectNode>>> tables = new TreeMap<>();
        BiFunction<String, String, List<ObjectNode>> list = (view, scope) ->
                tables.computeIfAbsent(view, name -> new TreeMap<>()).computeIfAbsent(scope, name -> new ArrayList<>());
        List<Map.Entry<Cell, ViewRow>> rows = new ArrayList<>();
        layers.served().forEach((cell, row) -> {
            if (!cell.view().startsWith("_")) {
                rows.add(Map.entry(cell, row));
            } else if (cell.view().startsWith("_trend_")) {
                String[] scope = cell.scope().split("@");
                ObjectNode columns = row.columns();
                int period = cell.view().endsWith("hashtags") ? 96 : 28;
                for (int i = 1; i < columns.path("counts").size(); i++) {
                    long slot = columns.path("counts").path(0).asLong() + i - 1;
                    long count = columns.path("counts").path(i).asLong();
                    String view = cell.view().substring("_trend_".length()) + "@"
                            + (Long.parseLong(scope[1]) * period + slot);
                    if (count != 0 && slot >= 0) {
                        rows.add(Map.entry(
                                new Cell(view, scope[0], ""),
                                new ViewRow(
                                        row.key(),
                                        count,
                                        columns.put("count", count).toString())));
                    }
                }
            }
        });
        rows.stream().sorted(Map.Entry.comparingByValue(ViewRow.ORDER)).forEach(row -> list.apply(
                        row.getKey().view(), row.getKey().scope())
                .add(row.getValue().columns()));
        return tables;
    }

    private void assertEqualsTheRecount() {
        Tables expected = recount.views(NAME_WORDS::keywords);
        var served = tables();
        assertThat(served.keySet()).isEqualTo(expected.views());
        served.forEach((view, scopes) -> {
            assertThat(scopes.keySet()).as(view).isEqualTo(expected.scopes(view));
            assertThat(scopes.entrySet().stream()
                            .flatMap(scope ->
                                    expected
                                            .difference(view, scope.getKey(), Integer.MAX_VALUE, scope.getValue())
                                            .stream()))
                    .isEmpty();
        });
    }

    /** Simulated records over a year, with ties and repeats, and posts that come again with other dates and tags. */
    private static List<String> history(Random random) {
        Simulator simulator = new Simulator(random.nextInt(1000), false);
        List<String> lines = IntStream.range(0, 600)
                .mapToObj(i -> simulator.next(
                        Simulator.EPOCH + (i < 400 ? i / 100 * 60 : 365) * DAY + random.nextInt(3) * 50_000_000L))
                .collect(Collectors.toList());
        lines.addAll(List.copyOf(lines.subList(0, random.nextInt(200))));
        for (int i = 0; i < 60; i++) {
            lines.add(post(random.nextInt(12), 1 + random.nextInt(3) * 182, "tag" + random.nextInt(3)));
            lines.add(rsvp("new" + i, 1, 365, "yes"));
            lines.add(rsvp("old" + (8 + i / 3), i, 1, "yes"));
            lines.add(rsvp(
                    "old" + random.nextInt(8),
                    random.nextInt(2),
                    random.nextInt(3),
                    random.nextBoolean() ? "yes" : "no"));
        }
        Collections.shuffle(lines, random);
        return lines;
    }

    private static String post(int id, long day, String tag) {
        return Json.write(Map.of(
                "id_str",
                id,
                "timestamp_ms",
                Simulator.EPOCH + day * DAY,
                "entities",
                Map.of("hashtags", List.of(Map.of("text", tag)))));
    }

    private static String rsvp(String event, int member, long day, String response) {
        return Json.write(Map.of(
                "event_id", event, "member_id", member, "response", response, "mtime", Simulator.EPOCH + day * DAY));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    void batchPlusSpeedEqualsTheRecount(long seed) {
        Random random = new Random(seed);
        List<String> lines = history(random);
        int from = 0;
        for (int cut : List.of(250 + random.nextInt(100), 450 + random.nextInt(100), lines.size())) {
            for (int to; from < cut; from = to) {
                to = Math.min(cut, from + 1 + random.nextInt(40));
                stream(lines.subList(from, to));
            }
            assertEqualsTheRecount();
            layers.batch(Duration.ofDays(1 + random.nextInt(7)));
        }

        assertEqualsTheRecount();
        Stream.of("\1bold", "\1ctwitter:", "events\0", "_trend_hashtags\0", "_trend_topics\0")
                .forEach(kind -> assertThat(layers.thawed())
                        .as("cold keys that were changed")
                        .anyMatch(key -> key.startsWith(kind)));
    }

    @Test
    void aColdRowCanGoAndComeBack() {
        stream(List.of(rsvp("old", 1, 0, "yes"), post(100, 0, "old")));
        stream(IntStream.range(0, 10)
                .boxed()
                .flatMap(i -> Stream.of(rsvp("new" + i, 1, 300, "yes"), post(i, 300, "new")))
                .toList());
        layers.batch(Duration.ofDays(7));
        assertThat(layers.state())
                .containsKeys("\1bnew0", "\1ctwitter:0")
                .doesNotContainKeys("\1bold", "\1ctwitter:100");
        assertThat(layers.state()).doesNotContainKey(new Cell("events", "world", "old").id());

        for (String line : List.of(
                rsvp("old", 1, 1, "no"),
                rsvp("old", 2, 1, "yes"),
                post(100, 300, "old"),
                post(100, 0, "old"),
                "{\"delete\":{\"status\":{\"id_str\":100}}}")) {
            stream(List.of(line));
            assertEqualsTheRecount();
        }
    }

    @Test
    void anEventsOwnTopicsCountUntilAnRsvpGivesSome() {
        stream(Stream.of(
                        "{'id':'e','name':'ridge walk','created':1767268800000,'topics':{'edges':[{'node':{'urlkey':'hiking'}}]},'group':{'category':{'shortname':'outdoors'}}}",
                        "{'event_id':'e','member_id':1,'response':'yes','mtime':1767268800000}")
                .map(line -> line.replace('\'', '"'))
                .toList());
        assertEqualsTheRecount();
        assertThat(tables().get("keywords"))
                .containsOnlyKeys("world", "country:ZZ", "topic:hiking", "category:outdoors");

        stream(List.of(
                "{'event_id':'e','member_id':1,'response':'yes','mtime':1767268800001,'group_topics':[{'urlkey':'walks'}]}"
                        .replace('\'', '"')));
        assertEqualsTheRecount();
        assertThat(tables().get("keywords@20454"))
                .containsOnlyKeys("world", "country:ZZ", "topic:walks", "category:outdoors");
    }

    @Test
    void keywordsAreExtractedOncePerText() {
        String event = "{\"id\":\"e\",\"name\":\"chess\"}";
        stream(List.of(event));
        stream(List.of(event, rsvp("e", 1, 0, "yes")));
        Keyed part = flow.parts(List.of(record(event)).iterator()).next();
        flow.whole(
                part.key(),
                List.of(
                                part.value(),
                                flow.memo(part.key(), layers.state().get(part.key()))
                                        .orElseThrow())
                        .iterator());
        assertThat(extractions).hasValue(1);

        stream(List.of(event.replace("chess", "go")));
        assertThat(extractions).hasValue(2);
    }

    @Test
    void aCitysPositionIsTheMeanOfItsEventsThatHaveOne() {
        stream(Stream.of("'lat':10,'lon':20,", "'lat':11,'lon':21,", "")
                .map(place -> ("{'id':" + place.hashCode() + ",'name':'Walk','group':{" + place
                                + "'country':'gb','state':'17','localized_location':'Leeds, UK'}}")
                        .replace('\'', '"'))
                .toList());

        assertThat(tables().get("cities").get("country:GB"))
                .containsExactly(Json.object(
                        "{'country':'GB','state':'','city':'Leeds','lat':10.5,'lon':20.5,'events':3,'number_rsvps':0,'guests_count':0,'rsvps_count':0}"
                                .replace('\'', '"')));
    }
}
