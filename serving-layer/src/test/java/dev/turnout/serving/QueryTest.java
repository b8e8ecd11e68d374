package dev.turnout.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.builtin.BuiltIn;
import dev.turnout.core.Json;
import dev.turnout.core.UsageException;
import dev.turnout.core.extension.Extensions;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.InMemoryViews;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueryTest {
    private static final Flow FLOW = new Flow(Extensions.of(BuiltIn.PLAIN));

    private static List<String> keys(Query query, Rows rows, List<ViewShape> views) {
        return query.answerFrom(rows, views).rows().stream()
                .map(row -> row.key().replace('\0', ' '))
                .toList();
    }

    @Test
    void aKeyAndAScopeMayBeTypedAsPeopleWriteThem() {
        InMemoryViews views = new InMemoryViews(FLOW);
        Map.of(
                        "posts",
                        "{'id':1,'lang':'tr','text':'#İzmir'}",
                        "events",
                        "{'id':1,'group':{'country':'us','state':'il','city':'Chicago'}}")
                .forEach((source, json) -> views.add(new Envelope(
                        source,
                        source,
                        0,
                        0,
                        0,
                        0,
                        null,
                        json.replace('\'', '"').getBytes(UTF_8))));
        List<ViewShape> shapes = FLOW.plan().publicViews();
        assertThat(keys(new Query("Hashtags", "LANG:TR", "#İZMİR", 1, null, false, false), views.rows(), shapes))
                .containsExactly("izmir");
        assertThat(keys(
                        new Query("cities", "country:us", "us, il, Chicago", 1, null, false, false),
                        views.rows(),
                        shapes))
                .containsExactly("US IL Chicago");
        assertThatThrownBy(() -> keys(Query.top("countries", "lang:en", 1), views.rows(), shapes))
                .hasMessage("countries has no scope \"lang:en\"; it has world");
    }

    @Test
    void aWindowedViewIsReadInOrderOfTimeUpToItsLatestWindow() {
        ViewShape shape = new ViewShape(
                "w",
                ViewShape.Exposure.PUBLIC,
                List.of(),
                List.of("K", "WINDOWSTART", "WINDOWEND"),
                List.of(),
                Map.of(),
                Map.of(),
                0,
                0,
                ViewShape.Grain.WINDOW,
                null);
        Rows rows = new Rows() {
            @Override
            public Optional<ViewRow> get(String view, String scope, String key) {
                return Optional.empty();
            }

            @Override
            public void scan(String view, String scope, Consumer<ViewRow> out) {
                Stream.of("a 90 100", "ab 0 10", "a 100 110", "a 0 10")
                        .forEach(key -> out.accept(new ViewRow(key.replace(' ', '\0'), 0, "{}")));
            }
        };
        assertThat(keys(new Query("w", "world", null, 9, null, false, true), rows, List.of(shape)))
                .containsExactly("a 0 10", "ab 0 10", "a 90 100", "a 100 110");
        assertThat(keys(new Query("w", "world", "a", 2, null, false, false), rows, List.of(shape)))
                .containsExactly("a 90 100", "a 100 110");
    }

    private static Answer hashtags(String until, boolean trending, String... posts) {
        InMemoryViews views = new InMemoryViews(FLOW);
        for (int i = 0; i < posts.length; i++) {
            String[] post = posts[i].split(" ", 2);
            views.add(new Envelope(
                    "posts",
                    "posts",
                    0,
                    0,
                    i,
                    Long.MAX_VALUE / 2,
                    null,
                    Json.write(Map.of("id", i, "created_at", post[0], "text", post[1]))
                            .getBytes(UTF_8)));
        }
        return new Query("hashtags", "world", null, 9, "2h", trending, false, Query.instant(until), !trending)
                .answerFrom(views.rows(), FLOW.plan().publicViews());
    }

    @Test
    void aWindowEndsAnywhereAndStandsBesideTheOneBefore() {
        String[] posts = {
            "2017-05-02T08:59Z #a #gone",
            "2017-05-02T10:00Z #a",
            "2017-05-02T11:59Z #a",
            "2017-05-02T12:00Z #a",
            "2026-01-01 #b",
            "2026-01-01 #b"
        };
        for (String until : List.of("2017-05-02T12:00Z", "2017-05-02 13:30+02:00", "1493726400")) {
            Answer answer = hashtags(until, false, posts);
            assertThat(answer.rows().stream().map(row -> row.json().replace("\"", "")))
                    .containsExactly(
                            "{hashtag:a,count:2,previous:1,change:1,series:[1,1]}",
                            "{hashtag:gone,count:0,previous:1,change:-1,series:[0,0]}");
            assertThat(answer.coverage().sentence()).isEqualTo("from 2017-05-02T10:00:00Z until 2017-05-02T12:00:00Z");
        }
        assertThatThrownBy(() -> Query.instant("last week")).isInstanceOf(UsageException.class);
    }

    @Test
    void aTrendWithoutRowsSaysWhetherItLacksAPastOrARise() {
        String now = "2017-05-02T11:00Z #a";
        assertThat(hashtags(null, true, "2015-01-01 #a", now, now, now)
                        .coverage()
                        .note())
                .contains("too little history");
        assertThat(hashtags(null, true, "2017-05-02T09:00Z #a", now).coverage().note())
                .contains("nothing is rising");
        assertThat(hashtags("2017-05-02T12:00Z", true, "2017-05-02T01:00Z #b", now, now, now, "2026-01-01 #b")
                        .rows())
                .singleElement()
                .asString()
                .contains("\"count\":3");
    }
}
