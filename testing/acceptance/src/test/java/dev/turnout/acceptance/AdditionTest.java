package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.app.assembly.Standard;
import dev.turnout.batch.Audit;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Loop;
import dev.turnout.core.Json;
import dev.turnout.engine.Sparks;
import dev.turnout.serving.UnknownViewException;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.cassandra.PublicTables;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.kafka.Headers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Views that are defined, replaced and dropped while messages keep coming, against a plain recount, with no batch run to repair anything. */
class AdditionTest {
    private record Sale(int shop, long amount) {}

    private final Pipeline pipeline = new Pipeline("adding", Map.of());
    private final Deployment deployment = pipeline.deployment;
    private final Random random = new Random(1);
    private final List<Sale> sales = new ArrayList<>();
    private final Map<Integer, String> towns = new HashMap<>();
    private long unreadable;

    @AfterEach
    void stop() {
        pipeline.close();
    }

    private void run(String script) {
        deployment.sql(ScriptParser.parse(script));
    }

    private void send(String topic, String key, String value) {
        pipeline.sender.sendUncounted(List.of(new ProducerRecord<>(topic, key.getBytes(UTF_8), value.getBytes(UTF_8))));
    }

    private void trade() {
        Sale sale = new Sale(random.nextInt(8), random.nextInt(10));
        sales.add(sale);
        send("till", "k", "{\"shop\":" + sale.shop + ",\"amount\":" + sale.amount + "}");
        if (sales.size() % 5 == 0) {
            int shop = random.nextInt(6);
            towns.put(shop, "town " + random.nextInt(3));
            send("premises", Integer.toString(shop), "{\"town\":\"" + towns.get(shop) + "\"}");
        }
        if (sales.size() % 20 == 0) {
            send("till", "k", "{\"amount\":\"some " + unreadable++ + "\"}");
        }
    }

    private Map<String, Long> rows(String view, String key) {
        return pipeline.all(view).stream()
                .collect(Collectors.toMap(
                        row -> row.path(key).asText(), row -> row.path("N").asLong()));
    }

    /** The views that mean the same throughout. */
    private Map<String, Long> requireKept() {
        deployment.awaitServed();
        Map<String, Long> byTown = sales.stream()
                .filter(sale -> towns.containsKey(sale.shop))
                .collect(groupingBy(sale -> towns.get(sale.shop), summingLong(Sale::amount)));
        long zeros = sales.stream().filter(sale -> sale.amount == 0).count();
        assertThat(rows("per_shop", "SHOP"))
                .isEqualTo(sales.stream()
                        .collect(groupingBy(sale -> Integer.toString(sale.shop), summingLong(Sale::amount))));
        assertThat(rows("per_town", "TOWN")).isEqualTo(byTown);

        assertThat(rows("shares_seen", "")).containsValue((long) sales.size());
        assertThat(rows("constant", "")).containsValue(7L);
        assertThat(deployment.status().path("rejects").asLong())
                .as("one for each message that cannot be read, and one for each division by zero")
                .isEqualTo(unreadable + zeros);
        assertThat(new RankTable(deployment.cassandra(), "top_per_town").read("world"))
                .hasSameSizeAs(byTown.keySet());
        deployment.await("the topic", () -> pipeline.table("PER_TOWN").size() == byTown.size());
        return byTown;
    }

    private void requireExact() {
        long best = Collections.max(requireKept().values());
        assertThat(rows("best_town", "")).containsValue(best);
        deployment.await(
                "the topic",
                () -> pipeline.topic("LARGE").size() >= amountsOver(5).size());
        assertThat(pipeline.topic("LARGE").stream().map(record -> amount(record.value())))
                .containsExactlyElementsOf(amountsOver(5));
    }

    @Test
    void changesOfDefinitionsCoverAllHistoryAndTakeNoBatchRun() {
        deployment.topics().createForSources(List.of("till", "premises"));
        run("CREATE STREAM till (shop INT, amount BIGINT) WITH (KAFKA_TOPIC = 'till', VALUE_FORMAT = 'JSON')");
        run(
                "CREATE TABLE prices WITH (SCOPE = 'shop') AS SELECT shop, COUNT_DISTINCT(amount) AS n, 1 AS one FROM till GROUP BY shop");
        IntStream.range(0, 50).forEach(i -> trade());
        long generation = deployment.batch();

        Loop feed = new Loop(this::trade, Duration.ofMillis(50));
        try (feed) {
            run("""
                    CREATE TABLE per_shop AS SELECT shop, SUM(amount) AS n FROM till GROUP BY shop;
                    CREATE STREAM shares AS SELECT 100 / amount AS share FROM till""");
            run("""
                    CREATE TABLE a_shop (id STRING PRIMARY KEY, town STRING) WITH (KAFKA_TOPIC = 'premises', VALUE_FORMAT = 'JSON');
                    CREATE TABLE per_town AS SELECT s.town, SUM(t.amount) AS n FROM till t JOIN a_shop s ON CAST(t.shop AS STRING) = s.id GROUP BY s.town;
                    CREATE TABLE best_town AS SELECT MAX(n) AS n FROM per_town""");
            run("""
                    CREATE TABLE shares_seen AS SELECT COUNT(*) AS n FROM shares;
                    CREATE STREAM large AS SELECT amount FROM till WHERE amount > 5;
                    CREATE TABLE constant AS SELECT 7 AS n""");
        }
        requireExact();

        Loop more = new Loop(this::trade, Duration.ofMillis(50));
        try (more) {
            run(
                    "CREATE OR REPLACE TABLE prices WITH (SCOPE = 'shop') AS SELECT shop, COUNT_DISTINCT(amount) AS n FROM till GROUP BY shop");
            run("""
            CREATE OR REPLACE TABLE prices WITH (SCOPE = 'shop') AS
              SELECT shop, COUNT_DISTINCT(amount) AS n, 1 AS one FROM till WHERE shop < 4 AND amount > 2 GROUP BY shop;
            CREATE OR REPLACE STREAM large AS SELECT amount FROM till WHERE amount > 7;
            CREATE OR REPLACE TABLE a_shop (id STRING PRIMARY KEY, street STRING, town STRING) WITH (KAFKA_TOPIC = 'premises', VALUE_FORMAT = 'JSON');
            CREATE TABLE all_shops AS SELECT SUM(n) AS n FROM per_shop""");
            run("DROP TABLE best_town");
        }
        requireChanged();
        pipeline.restart();
        IntStream.range(0, 50).forEach(i -> trade());
        requireChanged();
        List<Audit.Difference> differences = new ArrayList<>();
        assertThat(new Audit(
                                Sparks.session(deployment.settings()),
                                deployment.settings(),
                                deployment.cassandra(),
                                new Standard())
                        .run(differences::add))
                .isEqualTo(generation);
        assertThat(differences).isEmpty();

        run("CREATE OR REPLACE STREAM shares AS SELECT amount AS share FROM till");
        assertThat(deployment.status().path("generation").asLong())
                .as("only a batch run withdraws the rejects of a view")
                .isGreaterThan(generation);
        assertThat(deployment.status().path("rejects").asLong()).isEqualTo(unreadable);
    }

    private void requireChanged() {
        requireKept();
        Map<String, Long> prices = new HashMap<>();
        sales.stream()
                .filter(sale -> sale.shop < 4 && sale.amount > 2)
                .distinct()
                .forEach(sale -> prices.merge(Integer.toString(sale.shop), 1L, Long::sum));
        assertThat(rows("prices", "SHOP")).isEqualTo(prices);
        assertThat(rows("all_shops", ""))
                .containsValue(sales.stream().mapToLong(Sale::amount).sum());
        assertThat(pipeline.table("PRICES")).hasSameSizeAs(prices);

        RankTable top = new RankTable(deployment.cassandra(), "top_prices");
        List<String> scopes = new ArrayList<>();
        top.eachScope(scopes::add);
        assertThat(scopes).containsExactlyInAnyOrder("world", "shop:0", "shop:1", "shop:2", "shop:3");
        assertThat(top.read("world"))
                .as("a column that was dropped and came back")
                .hasSize(4)
                .allMatch(row -> row.path("one").asInt() == 1);
        assertThat(new PublicTables(deployment.cassandra()).names())
                .contains("top_prices")
                .doesNotContain("top_best_town");
        assertThatThrownBy(() -> pipeline.all("best_town")).isInstanceOf(UnknownViewException.class);

        Map<String, byte[]> latest = new HashMap<>();
        pipeline.topic("LARGE").forEach(record -> latest.put(Headers.text(record, Headers.ROW), record.value()));
        assertThat(latest.values().stream().filter(Objects::nonNull).map(AdditionTest::amount))
                .containsExactlyInAnyOrderElementsOf(amountsOver(7));
    }

    private static long amount(byte[] value) {
        return Json.object(new String(value, UTF_8)).path("AMOUNT").asLong();
    }

    private List<Long> amountsOver(long least) {
        return sales.stream().map(Sale::amount).filter(amount -> amount > least).toList();
    }
}
