package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.app.assembly.Standard;
import dev.turnout.batch.Audit;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.MockService;
import dev.turnout.bench.Sender;
import dev.turnout.core.Json;
import dev.turnout.engine.Sparks;
import dev.turnout.serving.Topologies;
import dev.turnout.serving.UnknownViewException;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.topology.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SqlTest {
    private static final List<String> SCHEMAS = new CopyOnWriteArrayList<>();
    private static final MockService REGISTRY = new MockService(call -> {
        if (call.target().contains("/refused-")) {
            call.reply(409, "", "{\"message\":\"incompatible schema\"}");
        } else if (call.target().endsWith("/latest")) {
            call.reply(404, "", "{\"error_code\":40401}");
        } else if (call.method().equals("POST")) {
            SCHEMAS.add(Json.object(call.body()).path("schema").asText());
            call.reply(
                    200,
                    "",
                    "{\"id\":"
                            + SCHEMAS.indexOf(
                                    Json.object(call.body()).path("schema").asText()) + "}");
        } else {
            int id = Integer.parseInt(call.target().replaceFirst(".*/", ""));
            call.reply(
                    id < SCHEMAS.size() ? 200 : 404,
                    "",
                    id < SCHEMAS.size() ? Json.write(Map.of("schema", SCHEMAS.get(id))) : "{\"error_code\":40403}");
        }
    });

    private static Pipeline pipeline;

    @BeforeAll
    static void start() throws IOException {
        pipeline = new Pipeline(
                "tables",
                Map.of(
                        "sql.schema-registry",
                        REGISTRY.url("http"),
                        "keywords.model.path",
                        SavedModel.save(Shared.directory("model").resolve("saved")),
                        "keywords.model.output-column",
                        "words"));
    }

    @AfterAll
    static void stop() {
        pipeline.close();
        REGISTRY.close();
    }

    private static List<String> run(List<SqlStatement> statements) {
        return pipeline.deployment.sql(statements).stream()
                .flatMap(answer -> answer.rows().stream())
                .map(row -> row.json().replaceAll("\"[\\w.]+\":|[\"{}]", ""))
                .toList();
    }

    private static List<String> run(String script) {
        return run(ScriptParser.parse(script));
    }

    @Test
    void theGameSessionsExampleGivesItsPublishedResultsRowByRow() throws IOException {
        List<SqlStatement> script = ScriptParser.parse(Files.readString(Shared.capture("sql/game-sessions.sql")));
        SqlStatement.InsertValues insert = (SqlStatement.InsertValues) script.get(1);
        run(script.stream().filter(statement -> statement != insert).toList());
        insert.rows()
                .forEach(row ->
                        run(List.of(new SqlStatement.InsertValues(insert.table(), insert.columns(), List.of(row)))));
        List<Boolean> italianIsNull = pipeline.topic("groupby-table-language-filtered").stream()
                .filter(record -> new String(record.key(), UTF_8).endsWith("IT"))
                .map(record -> record.value() == null)
                .toList();
        assertThat(italianIsNull).startsWith(false).endsWith(true);
        for (Runnable step : List.<Runnable>of(() -> {}, pipeline.deployment::batch, () -> run(script))) {
            step.run();
            assertThat(run("SELECT * FROM groupby-table-country-multi"))
                    .containsExactly(
                            "Italy,2,120.0,60.0",
                            "Spain,2,86.0,43.0",
                            "Mexico,1,70.0,70.0",
                            "UK,1,5.0,5.0",
                            "USA,1,10.0,10.0");
            assertThat(run("SELECT * FROM groupby-table-language-filtered"))
                    .containsExactly("EN,2,15.0,7.5", "ES,2,86.0,43.0");
            assertThat(new RankTable(pipeline.deployment.cassandra(), "top_groupby_table_country")
                            .read("world")
                            .get(0))
                    .isEqualTo(Json.object("{\"country\":\"Italy\",\"gamesplayed\":2}"));
        }
        assertThat(pipeline.topic("game-sessions").get(0).value()[0])
                .as("Confluent's magic byte")
                .isZero();
    }

    @Test
    void aViewCoversHistoryFollowsChangesAndCanBeDropped() {
        pipeline.send(List.of(
                Sender.rsvp("e", 1, 1, "yes", 2, "ro"),
                Sender.rsvp("e", 2, 1, "yes", 3, "ro"),
                Sender.rsvp("e", 2, 2, "no", 0, "ro")));
        run("""
                CREATE TABLE docks(_key string, free int, town string) FORMAT (string, json);
                INSERT INTO docks(_key, free, town) VALUES ('a', 4, 'Cluj'), ('b', 9, 'Cluj'), ('c', 1, 'Iași'), ('d', 0, 'Arad');
                INSERT INTO by-town SELECT TABLE MAX(free) AS most FROM docks GROUP BY town HAVING most > 0;
                INSERT INTO answers SELECT TABLE COUNT(*) AS members, SUM(guests) AS guests FROM rsvps GROUP BY response""");
        pipeline.sender.sendUncounted(
                List.of(new ProducerRecord<>("docks", "a".getBytes(UTF_8), "{\"free\":\"many\"}".getBytes(UTF_8))));
        assertThat(
                        run(
                                "DELETE FROM docks WHERE _key = 'b'; INSERT INTO docks VALUES ('c', 2, 'Cluj'); SELECT * FROM by-town; SELECT * FROM answers; SELECT * FROM docks LIMIT 1"))
                .containsExactly("Cluj,4", "no,1,0", "yes,1,2", "a,4,Cluj");
        assertThat(pipeline.table("by-town")).isEqualTo(Map.of("Cluj", Json.object("{\"most\":4}")));
        assertThat(pipeline.topic("by-town").stream().map(record -> new String(record.key(), UTF_8)))
                .contains("Iași")
                .doesNotContain("Arad");
        assertThat(pipeline.deployment.serving().rejects().rows().get(0).json()).contains("free must be int");
        assertThat(new Topologies(
                                pipeline.deployment.settings(),
                                pipeline.deployment.cassandra(),
                                pipeline.deployment.topics(),
                                Map.of())
                        .read().applications().get(0).nodes().stream().map(Node::name))
                .contains("group by-town", "view by-town", "having by-town");

        assertThatThrownBy(() -> run("DROP VIEW by-town;\nINSERT INTO docks VALUES ('e', 'x', 'y')"))
                .hasMessageStartingWith("line 2, column 32: free must be int");
        pipeline.deployment.await(
                "the view's cost",
                () -> pipeline.deployment
                                .status()
                                .at("/costs/by-town/state_bytes")
                                .asLong()
                        > 0);
        assertThat(run("EXPLAIN by-town"))
                .anyMatch(step ->
                        step.matches("view by-town,.*\\d+% of the time, \\d+ rows in, \\d+ out, 1 KiB of state"));
        assertThat(run("DESCRIBE by-town")).containsExactly("town,text", "most,int");
        assertThat(run("DROP VIEW by-town; SHOW VIEWS")).noneMatch(view -> view.startsWith("by-town"));
        assertThatThrownBy(() -> pipeline.all("by-town")).isInstanceOf(UnknownViewException.class);
    }

    @Test
    void aTopicThatCannotBeWrittenStopsNoViewAndNoBatchRun() {
        run("""
                CREATE TABLE scores(_key int, team string) FORMAT (avro, avro);
                INSERT INTO scores VALUES (1, 'red');
                INSERT INTO refused SELECT TABLE COUNT(*) AS players FROM scores GROUP BY team""");
        Supplier<String> problems =
                () -> pipeline.deployment.status().path("problems").toString();
        pipeline.deployment.await("the problem to show", () -> problems.get()
                .matches(".*the topic refused is behind its view: .* 409.*"));

        assertThat(run("INSERT INTO scores VALUES (2, 'red'); SELECT * FROM refused"))
                .containsExactly("red,2");
        run("DROP VIEW refused");
        pipeline.deployment.await("the problem to go", () -> problems.get().equals("[]"));
    }

    @Test
    void theShopFollowsChangesThroughAReplacementAndAnswersOneOffQuestions() throws IOException {
        Deployment deployment = pipeline.deployment;
        Path shop = Shared.HOME.resolve("examples/shop");
        run(Files.readString(shop.resolve("shop.sql"))
                + "CREATE STREAM seen AS SELECT product, ARRAY[customer_id] AS who FROM clicks PARTITION BY product;");
        Outcome.ofMain(
                        deployment.directory(),
                        deployment
                                .command(
                                        "ingest",
                                        "--wait",
                                        "--messages",
                                        shop.resolve("messages.jsonl").toString())
                                .toArray(String[]::new))
                .succeeded();
        assertThat(
                        run(
                                "SELECT * FROM revenue_per_country; SELECT * FROM orders_per_minute; SELECT * FROM visitors_per_product"))
                .containsExactly(
                        "RO,68.50,3",
                        "PT,37.00,2",
                        "1777885260000,1777885320000,3",
                        "1777885200000,1777885260000,2",
                        "sencha,2,3",
                        "kettle,1,1");
        assertThat(new RankTable(deployment.cassandra(), "top_top_products")
                        .read("category:tea").stream()
                                .map(row -> row.path("product").asText()))
                .containsExactly("oolong", "assam", "sencha", "rooibos");
        assertThat(pipeline.topic("SEEN").stream()
                        .map(record -> new String(record.key(), UTF_8) + new String(record.value(), UTF_8)))
                .containsExactlyInAnyOrder(
                        "sencha{\"WHO\":[1]}", "sencha{\"WHO\":[1]}", "sencha{\"WHO\":[2]}", "kettle{\"WHO\":[3]}");
        assertThat(
                        run(
                                "SELECT product, rank() OVER (ORDER BY amount DESC) AS place FROM orders WHERE product IN (SELECT product FROM clicks) ORDER BY 2"))
                .containsExactly("kettle,1", "sencha,2");

        run("""
        CREATE OR REPLACE TABLE revenue_per_country AS SELECT c.country, CAST(COUNT(*) AS STRING) AS orders, SUM(o.amount) AS total
          FROM orders o JOIN customers c ON o.customer_id = c.id WHERE c.country = 'RO' GROUP BY c.country""");
        run("""
        INSERT INTO clicks VALUES (2, 'kettle', '2020-01-01');
        INSERT INTO orders VALUES (7, 1, 'urn', 'kitchen', 9999999999.99, '2026-05-04T09:00:01Z');
        INSERT INTO customers VALUES (3, 'PT')""");
        assertThat(
                        run(
                                "SELECT * FROM revenue_per_country; SELECT * FROM orders_per_minute; SELECT * FROM visitors_per_product"))
                .containsExactly(
                        "RO,3,10000000018.59",
                        "1777885200000,1777885260000,3",
                        "1777885260000,1777885320000,3",
                        "kettle,2,2",
                        "sencha,2,3");
        assertThat(deployment
                        .cassandra()
                        .execute("SELECT total FROM turnout.top_revenue_per_country WHERE scope = 'world'")
                        .one()
                        .getBigDecimal(0))
                .isEqualTo("10000000018.59");
        assertThat(pipeline.table("REVENUE_PER_COUNTRY")).containsOnlyKeys("\"RO\"");
        assertThat(pipeline.topic("SEEN")).as("a hand-over repeats no message").hasSize(5);
        List<Audit.Difference> differences = new ArrayList<>();
        new Audit(Sparks.session(deployment.settings()), deployment.settings(), deployment.cassandra(), new Standard())
                .run(differences::add);
        assertThat(differences).isEmpty();
        run(
                "DROP TABLE funnel; DROP TABLE visits; DROP TABLE priced_orders; DROP TABLE revenue_per_country; DROP TABLE top_products; DROP TABLE visitors_per_product; DROP TABLE orders_per_minute; DROP STREAM seen");
    }

    @Test
    void aUsersSavedModelGivesTheKeywords() {
        pipeline.send(List.of("{\"id\":\"m\",\"name\":\"The Zoom\",\"description\":\"<b>of</b> a kite flies\"}"));
        assertThat(pipeline.all("keywords").stream()
                        .map(row -> row.path("keyword").asText()))
                .containsExactly("kite");
    }

    @Test
    void timeMergesHeadersAndTruncatesWorkOnRealTopics() {
        pipeline.deployment.topics().create(List.of("depot"), Map.of(), 1, 1);
        run("""
    CREATE STREAM beats (k STRING KEY, ts BIGINT, via BYTES HEADER('via')) WITH (KAFKA_TOPIC = 'beats', TIMESTAMP = 'ts', HISTORY = '1 DAY');
    CREATE STREAM echoes (k STRING KEY, ts BIGINT) WITH (KAFKA_TOPIC = 'echoes', TIMESTAMP = 'ts');
    CREATE STREAM heard WITH (KAFKA_TOPIC = 'heard') AS SELECT k, ts, FROM_BYTES(via, 'utf8') AS via FROM beats;
    INSERT INTO heard SELECT k, ts, 'echo' AS via FROM echoes;
    CREATE TABLE closed WITH (KAFKA_TOPIC = 'closed') AS SELECT k, COUNT(*) AS n FROM beats WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY k EMIT FINAL;
    CREATE TABLE recent AS SELECT k, COUNT(*) AS n FROM echoes WINDOW TUMBLING (SIZE 1 SECOND, RETENTION 1 HOUR) GROUP BY k;
    CREATE TABLE depot (id INT PRIMARY KEY, n INT) WITH (KAFKA_TOPIC = 'depot', FORMAT = 'JSON');
    CREATE TABLE stocked AS SELECT SUM(n) AS n FROM depot""");
        ProducerRecord<byte[], byte[]> headed = message("beats", "a", "{'ts':100}");
        headed.headers().add("via", "air".getBytes(UTF_8));
        pipeline.sender.sendUncounted(List.of(headed, message("depot", "1", "{'op':'c','after':{'id':1,'n':5}}")));
        assertThat(
                        run(
                                "INSERT INTO echoes VALUES ('a', 300); SELECT * FROM heard; SELECT * FROM closed; SELECT * FROM stocked"))
                .containsExactlyInAnyOrder("a,100,air", "a,300,echo", "a,0,1000,1", "5");
        assertThat(pipeline.topic("closed"))
                .as("the clock has not passed the window")
                .isEmpty();

        run("INSERT INTO beats (k, ts) VALUES ('a', 200), ('a', 172800000); INSERT INTO echoes VALUES ('a', 7200000)");
        pipeline.deployment.await(
                "the window's record", () -> !pipeline.topic("closed").isEmpty());
        assertThat(pipeline.topic("closed")).singleElement().satisfies(record -> assertThat(
                        new String(record.value(), UTF_8))
                .isEqualTo("{\"N\":2}"));
        assertThat(pipeline.topic("heard")).hasSize(5);

        pipeline.sender.sendUncounted(List.of(
                message("depot", null, "{'op':'t','before':null,'after':null}"),
                message("depot", "2", "{'op':'c','after':{'id':2,'n':7}}")));
        pipeline.deployment.await(
                "the batch run that a truncate asks for",
                () -> pipeline.all("stocked").toString().equals("[{\"N\":7}]"));
        assertThat(run("SELECT * FROM closed; SELECT * FROM recent"))
                .containsExactly("a,172800000,172801000,1", "a,7200000,7201000,1");
        assertThat(pipeline.deployment.status().at("/streams/BEATS/messages").asLong())
                .isEqualTo(1);

        assertThatThrownBy(() -> run("DROP TABLE stocked; DROP TABLE depot DELETE TOPIC"))
                .hasMessageContaining("another program wrote");
        run(
                "DROP TABLE closed; DROP TABLE recent; DROP TABLE stocked; DROP TABLE depot; DROP STREAM heard DELETE TOPIC");
        assertThat(pipeline.deployment.topics().names()).contains("beats").doesNotContain("heard");
    }

    private static ProducerRecord<byte[], byte[]> message(String topic, String key, String value) {
        return new ProducerRecord<>(
                topic,
                key == null ? null : key.getBytes(UTF_8),
                value.replace('\'', '"').getBytes(UTF_8));
    }
}
