package dev.turnout.testkit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.api.Column;
import dev.turnout.api.Contributions;
import dev.turnout.api.Extension;
import dev.turnout.api.JsonValue;
import dev.turnout.api.Key;
import dev.turnout.api.Message;
import dev.turnout.api.Scope;
import dev.turnout.api.Shape;
import dev.turnout.api.Source;
import dev.turnout.api.Values;
import dev.turnout.api.Versions;
import dev.turnout.api.View;
import dev.turnout.api.facts.Post;
import dev.turnout.core.TurnoutException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestPipelineTest {
    private static final Key WORD = Key.text("word");

    record Reading(String id, long value, boolean isNew) {}

    private static <T> View<T> view(Shape<T> shape, BiConsumer<T, Contributions> function) {
        return new View<>() {
            @Override
            public Shape<T> shape() {
                return shape;
            }

            @Override
            public void contribute(T fact, Contributions out) {
                function.accept(fact, out);
            }
        };
    }

    private static Extension readings(BinaryOperator<Reading> merge, View<?> view) {
        return new Extension() {
            @Override
            public List<View<?>> views() {
                return List.of(view);
            }

            @Override
            public List<Source<?>> sources() {
                return List.of(new Source<Reading>() {
                    @Override
                    public String name() {
                        return "readings";
                    }

                    @Override
                    public Class<Reading> entity() {
                        return Reading.class;
                    }

                    @Override
                    public void read(Message message, Versions<Reading> out) {
                        JsonValue json = message.json();
                        out.add(
                                json.get("id").text(),
                                new Reading(
                                        json.get("id").text(), json.get("value").whole(), true));
                    }

                    @Override
                    public Reading merge(Reading one, Reading other) {
                        return merge.apply(one, other);
                    }
                });
            }
        };
    }

    private static View<Reading> statistics() {
        Column<Long> sum = Column.sum("total");
        Column<Long> min = Column.min("least");
        Column<Long> max = Column.max("most");
        Column<Double> mean = Column.mean("mean");
        Column<String> ids = Column.set("ids");
        return view(
                Shape.of("statistics", Reading.class)
                        .keyedBy(Key.whole("sign"))
                        .with(sum, min, max, mean, ids)
                        .rankedBy(min),
                (reading, out) -> out.add(
                        Scope.WORLD,
                        Values.of(sum, reading.value)
                                .and(min, reading.value)
                                .and(max, reading.value)
                                .and(mean, (double) reading.value)
                                .and(ids, reading.isNew ? reading.id : null),
                        Long.signum(reading.value)));
    }

    private static String[] json(String... lines) {
        return Stream.of(lines).map(line -> line.replace('\'', '"')).toArray(String[]::new);
    }

    @Test
    void everyKindOfColumnFollowsAChange() {
        TestPipeline pipeline = TestPipeline.of(
                        readings(BinaryOperator.maxBy(Comparator.comparingLong(Reading::value)), statistics()))
                .send(
                        "readings",
                        json(
                                "{'id':'a','value':-9}",
                                "{'id':'b','value':10}",
                                "{'ID':'c','value':'9'}",
                                "{'id':'d','value':-4}"))
                .send("readings", json("{'id':'a','value':2}", "{'id':'e','value':1.5}"));
        assertThat(pipeline.rows("statistics"))
                .containsExactly(json(
                        "{'sign':1,'total':21,'least':2,'most':10,'mean':7.0,'ids':['a','b','c']}",
                        "{'sign':-1,'total':-4,'least':-4,'most':-4,'mean':-4.0,'ids':['d']}"));
        assertThat(pipeline.rejects()).containsExactly("readings/0@5: value must be a whole number, not 1.5");
        pipeline.checkLaw();
    }

    @Test
    void theLawFindsAMergeThatDependsOnOrderOrOnRepeats() {
        for (BinaryOperator<Reading> merge : List.<BinaryOperator<Reading>>of(
                (one, other) -> other, (one, other) -> new Reading(one.id, one.value + other.value, true))) {
            TestPipeline pipeline = TestPipeline.of(readings(merge, statistics()))
                    .send("readings", json("{'id':'a','value':1}", "{'id':'a','value':2}"));
            assertThatThrownBy(pipeline::checkLaw)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("statistics, scope world");
        }
    }

    @Test
    void aSourceThatThrowsInAMergeCostsThatEntity() {
        TestPipeline pipeline = TestPipeline.of(readings(
                        (one, other) -> {
                            throw new IllegalStateException("twice");
                        },
                        statistics()))
                .send("readings", json("{'id':'a','value':1}", "{'id':'b','value':5}"))
                .send("readings", json("{'id':'a','value':2}"));
        assertThat(pipeline.rows("statistics")).singleElement().asString().contains("\"total\":5");
        assertThat(pipeline.rejects()).containsExactly("source readings: IllegalStateException: twice");
    }

    @Test
    void aViewThatThrowsLosesThatFactAloneAndSaysSoUntilItGoes() {
        TestPipeline pipeline = TestPipeline.of(view(
                        Shape.of("picky", Post.class)
                                .keyedBy(WORD)
                                .with(Column.count("count"))
                                .trending(Shape.Bucket.DAY),
                        (post, out) -> {
                            out.count(Scope.WORLD, "all");
                            out.count(
                                    Scope.WORLD,
                                    post.hashtags().get(0).equals("b")
                                            ? post.text().orElse("")
                                            : "fine");
                        }))
                .send(
                        "posts",
                        json(
                                "{'id':1,'text':'#a','timestamp_ms':1700000000000}",
                                "{'id':2,'text':'#b','timestamp_ms':1700000000000}"));
        assertThat(pipeline.rows("picky"))
                .containsExactly(json("{'word':'all','count':1}", "{'word':'fine','count':1}"));
        assertThat(pipeline.rows("hashtags")).hasSize(2);
        assertThat(pipeline.rejects())
                .containsExactly(
                        "view picky: IllegalStateException: add .reading(Post.Field.TEXT) to the view's shape");
        pipeline.checkLaw();
        assertThat(pipeline.send("posts", json("{'delete':{'status':{'id':2}}}"))
                        .rejects())
                .isEmpty();
    }

    @Test
    void aViewThatExplodesLosesThatFactThoughItSwallowsTheRefusal() {
        TestPipeline pipeline = TestPipeline.of(
                        view(Shape.of("greedy", Post.class).keyedBy(WORD).with(Column.count("count")), (post, out) -> {
                            try {
                                IntStream.range(0, post.id().equals("2") ? 5_000_000 : 1)
                                        .forEach(row -> out.count(Scope.WORLD, "row" + row));
                            } catch (RuntimeException e) {
                                assertThat(e).hasMessageContaining("limited");
                            }
                        }))
                .send("posts", json("{'id':1,'text':'#a'}", "{'id':2,'text':'#b'}"));
        assertThat(pipeline.rows("greedy")).containsExactly(json("{'word':'row0','count':1}"));
        assertThat(pipeline.rejects())
                .containsExactly("view greedy: one message is limited to 200,000 changes to rows");
        assertThat(pipeline.rows("_rejects")).singleElement().asString().contains("TwitterStreaming/0@1");
        assertThat(pipeline.send("posts", json("{'id':2,'text':'#b'}")).rows("_rejects"))
                .singleElement()
                .asString()
                .contains("TwitterStreaming/0@2");
    }

    @Test
    void aShapeThatCannotWorkIsOneLine() {
        Map.of(
                        Shape.of("hashtags", Post.class).keyedBy(WORD),
                        "clashes with the view hashtags",
                        Shape.of("Words", Post.class).keyedBy(WORD),
                        "lower-case letters",
                        Shape.of("words", Post.class).keyedBy(WORD).with(Column.sum("rank")),
                        "cannot have a column rank",
                        Shape.of("words", Reading.class).keyedBy(WORD),
                        "which no source yields")
                .forEach((shape, cause) -> assertThatThrownBy(() -> TestPipeline.of(view(shape, (fact, out) -> {})))
                        .isInstanceOf(TurnoutException.class)
                        .hasMessageContaining(cause));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        {'id_str':'1','user':{'id_str':'7','screen_name':'Ann'},'text':'RT…','retweeted_status':{'id_str':'9','text':'cut','extended_tweet':{'full_text':'hi','entities':{'user_mentions':[{'screen_name':'Bo'},{'screen_name':'BO'}],'urls':[{'url':'t','expanded_url':'https://a.example'}]}}}} | [7] [ann] [hi] [bo] [https://a.example] [9] []
        {'data':{'id':'1','author_id':'7','text':'hi','entities':{'mentions':[{'username':'Bo'}]},'referenced_tweets':[{'type':'replied_to','id':'8'}]},'includes':{'users':[{'id':'7','username':'Ann'}]}} | [7] [ann] [hi] [bo] [] [] [8]
        {'did':'did:a','kind':'commit','commit':{'collection':'app.bsky.feed.post','rkey':'1','record':{'text':'é @Bo.example','reply':{'parent':{'uri':'at://did:b/app.bsky.feed.post/8'}},'facets':[{'index':{'byteStart':3,'byteEnd':14},'features':[{'did':'did:b'}]},{'features':[{'uri':'https://a.example'}]}]}}} | [did:a] [] [é @Bo.example] [bo.example] [https://a.example] [] [did:b/8]
        {'id':'1','account':{'id':'7','acct':'Ann@a.example'},'in_reply_to_id':'8','content':'<p>hi <a href=https://b.example class=mention>@bo</a> <a href=https://a.example>x</a></p>','mentions':[{'acct':'Bo@b.example'}]} | [7] [ann@a.example] [hi @bo x] [bo@b.example] [https://a.example] [] [8]
        {'id':'tag:search.twitter.com,2005:1','verb':'post','actor':{'id':'id:twitter.com:7','preferredUsername':'Ann'},'body':'hi','inReplyTo':{'link':'http://twitter.com/bo/statuses/8'},'twitter_entities':{'user_mentions':[{'screen_name':'Bo'}]}} | [7] [ann] [hi] [bo] [] [] [8]
        {'id':1,'date':'2020-01-01','rawContent':'hi','user':{'id':7,'username':'Ann'},'mentionedUsers':[{'username':'Bo'}],'links':[{'url':'https://a.example'}]} | [7] [ann] [hi] [bo] [https://a.example] [] []
        """)
    void everyNetworkGivesTheFieldsThatAreReadOnDemand(String record, String fields) {
        TestPipeline pipeline = TestPipeline.of(view(
                Shape.of("fields", Post.class).reading(Post.Field.values()).keyedBy(WORD),
                (post, out) -> out.count(
                        Scope.WORLD,
                        post.fields().values().stream().map(List::toString).collect(joining(" ")))));
        assertThat(pipeline.send("posts", json(record)).rows("fields"))
                .containsExactly("{\"word\":\"" + fields + "\"}");
    }
}
