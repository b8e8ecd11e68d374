package dev.turnout.bench.nexmark;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Nexmark's queries, as each product states them. Their columns come in the same order, the key first. Left out are q6, which Flink
 * cannot state, q10, q12 and q13, which are about files and the wall clock, and q16, q21 and q22, whose fields this stream lacks.
 */
enum Question {
    /** A filter. */
    Q2(
            List.of("bid"),
            List.of("id", "auction", "price"),
            1,
            "CREATE STREAM q2 AS SELECT id, auction, price FROM bid WHERE auction % 123 = 0",
            "SELECT id, auction, price FROM bid WHERE MOD(auction, 123) = 0"),

    /** A join. */
    Q3(
            List.of("person", "auction"),
            List.of("id", "name", "city", "region"),
            1,
            "CREATE TABLE q3 AS " + Shared.LOCAL_SELLERS,
            Shared.LOCAL_SELLERS),

    /** A join under two aggregations. */
    Q4(
            List.of("auction", "bid"),
            List.of("category", "average"),
            1,
            "CREATE TABLE closing AS " + Shared.CLOSING_PRICES
                    + "; CREATE TABLE q4 AS SELECT category, CAST(FLOOR(AVG(price)) AS BIGINT) AS average FROM closing GROUP BY category",
            "SELECT category, AVG(price) FROM (" + Shared.CLOSING_PRICES + ") GROUP BY category"),

    /** The hopping count within q5. */
    Q5(List.of("bid"), List.of("auction", "windowstart", "bids"), 2, """
            CREATE TABLE q5 AS SELECT auction, COUNT(*) AS bids
            FROM bid WINDOW HOPPING (SIZE 10 SECONDS, ADVANCE BY 2 SECONDS) GROUP BY auction""", """
            SELECT auction, window_start, COUNT(*)
            FROM TABLE(HOP(TABLE bid, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '10' SECOND))
            GROUP BY auction, window_start, window_end"""),

    /** Daily statistics for each auction. */
    Q17(
            List.of("bid"),
            List.of(
                    "auction",
                    "day_number",
                    "bids",
                    "cheap",
                    "middling",
                    "dear",
                    "lowest",
                    "highest",
                    "average",
                    "total"),
            2,
            "CREATE TABLE q17 AS " + Shared.STATISTICS.formatted("CAST(FLOOR(AVG(price)) AS BIGINT)"),
            Shared.STATISTICS.formatted("AVG(price)")),
    /** Every bid as it is. */
    Q0("bid", "id auction bidder price", 1, "STREAM", "SELECT id, auction, bidder, price FROM bid"),
    /** A conversion of currency. */
    Q1("bid", "id auction euros", 1, "STREAM", "SELECT id, auction, price * 908 / 1000 AS euros FROM bid"),
    /** The highest bids of each ten seconds. */
    Q7("bid", "id auction price", 1, "TABLE", """
        SELECT b.id AS id, b.auction AS auction, b.price AS price FROM bid b
        JOIN (SELECT made / 10000 AS span, MAX(price) AS highest FROM bid GROUP BY made / 10000) m
        ON b.price = m.highest AND b.made / 10000 = m.span"""),
    /** People who sell within the ten seconds in which they came. */
    Q8("person auction", "id name", 1, "TABLE", """
        SELECT p.id AS id, p.name AS name FROM person p
        JOIN auction a ON p.id = a.seller AND p.made / 10000 = a.made / 10000 GROUP BY p.id, p.name"""),
    /** Each auction's winning bid. */
    Q9("auction bid", "id bid_id price", 1, "TABLE", """
        SELECT id, bid_id, price FROM (SELECT a.id AS id, b.id AS bid_id, b.price AS price,
          ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.price DESC, b.id) AS place
          FROM bid b JOIN auction a ON b.auction = a.id WHERE b.made BETWEEN a.made AND a.expires) t WHERE place = 1"""),
    /** Each bidder's sessions. */
    Q11(
            List.of("bid"),
            List.of("bidder", "windowstart", "bids"),
            2,
            "CREATE TABLE q11 AS SELECT bidder, COUNT(*) AS bids FROM bid WINDOW SESSION (10 SECONDS) GROUP BY bidder",
            """
        SELECT bidder, window_start, COUNT(*) FROM TABLE(SESSION(TABLE bid PARTITION BY bidder, DESCRIPTOR(ts), INTERVAL '10' SECOND))
        GROUP BY bidder, window_start, window_end"""),
    /** A calculation under a filter. */
    Q14("bid", "id euros part", 1, "STREAM", """
        SELECT id, price * 908 / 1000 AS euros, CASE WHEN MOD(made / 3600000, 24) BETWEEN 8 AND 18 THEN 'light' ELSE 'night' END AS part
        FROM bid WHERE price * 908 / 1000 > 1000000 AND price * 908 / 1000 < 50000000"""),
    /** Distinct counts for each day. */
    Q15("bid", "day_number bids bidders auctions", 1, "TABLE", """
        SELECT made / 86400000 AS day_number, COUNT(*) AS bids, COUNT(DISTINCT bidder) AS bidders, COUNT(DISTINCT auction) AS auctions
        FROM bid GROUP BY made / 86400000"""),
    /** Each bidder's last bid in each auction. */
    Q18("bid", "bidder auction price", 2, "TABLE", """
        SELECT bidder, auction, price FROM (SELECT bidder, auction, price,
          ROW_NUMBER() OVER (PARTITION BY bidder, auction ORDER BY id DESC) AS place FROM bid) t WHERE place = 1"""),
    /** Each auction's ten highest bids. */
    Q19("bid", "auction place price", 2, "TABLE", """
        SELECT auction, place, price FROM (SELECT auction, price,
          ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC) AS place FROM bid) t WHERE place <= 10"""),
    /** Bids with their auction. */
    Q20(
            "auction bid",
            "id price seller",
            1,
            "STREAM",
            "SELECT b.id AS id, b.price AS price, a.seller AS seller FROM bid b JOIN auction a ON b.auction = a.id WHERE a.category = 10");

    /** Those that have a hand-written twin, and make the headline figure. */
    static Set<Question> five() {
        return EnumSet.range(Q2, Q17);
    }

    private static final class Shared {
        static final String LOCAL_SELLERS = """
                SELECT a.id AS id, p.name AS name, p.city AS city, p.region AS region
                FROM auction a JOIN person p ON a.seller = p.id
                WHERE a.category = 10 AND p.region IN ('OR', 'ID', 'CA')""";
        static final String CLOSING_PRICES = """
                SELECT a.id AS id, a.category AS category, MAX(b.price) AS price
                FROM bid b JOIN auction a ON b.auction = a.id
                WHERE b.made BETWEEN a.made AND a.expires GROUP BY a.id, a.category""";
        static final String STATISTICS = """
                SELECT auction, made / 86400000 AS day_number, COUNT(*) AS bids,
                  SUM(CASE WHEN price < 10000 THEN 1 ELSE 0 END) AS cheap,
                  SUM(CASE WHEN price >= 10000 AND price < 1000000 THEN 1 ELSE 0 END) AS middling,
                  SUM(CASE WHEN price >= 1000000 THEN 1 ELSE 0 END) AS dear,
                  MIN(price) AS lowest, MAX(price) AS highest, %s AS average, SUM(price) AS total
                FROM bid GROUP BY auction, made / 86400000""";
    }

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
    final List<String> topics;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> columns;

    final int keyColumns;
    final String turnout;
    final String flink;

    Question(List<String> topics, List<String> columns, int keyColumns, String turnout, String flink) {
        this.topics = topics;
        this.columns = columns;
        this.keyColumns = keyColumns;
        this.turnout = turnout.replace("VIEW_NAME", label());
        this.flink = flink;
    }

    /** For one that both state alike. */
    Question(String topics, String columns, int keyColumns, String kind, String select) {
        this(
                List.of(topics.split(" ")),
                List.of(columns.split(" ")),
                keyColumns,
                "CREATE " + kind + " VIEW_NAME AS " + select,
                select);
    }

    /** The columns that both declare for a topic. */
    String declared(String topic) {
        return switch (topic) {
            case "person" ->
                "id BIGINT, name STRING, city STRING, region STRING"
                        + (flink.contains("p.made") ? ", made BIGINT" : "");
            case "auction" -> "id BIGINT, seller BIGINT, category INT, made BIGINT, expires BIGINT";
            default ->
                "id BIGINT, auction BIGINT, price BIGINT, made BIGINT"
                        + (flink.contains("bidder") ? ", bidder BIGINT" : "");
        };
    }

    /** Turnout's declarations of its topics. */
    String declarations() {
        return topics.stream()
                .map(topic -> topic.equals("bid")
                        ? "CREATE STREAM bid (%s) WITH (KAFKA_TOPIC = 'bid', VALUE_FORMAT = 'JSON', TIMESTAMP = 'made');"
                                .formatted(declared(topic).replace("auction BIGINT", "auction BIGINT KEY"))
                        : "CREATE TABLE %s (%s) WITH (KAFKA_TOPIC = '%1$s', VALUE_FORMAT = 'JSON');"
                                .formatted(topic, declared(topic).replace("id BIGINT", "id BIGINT PRIMARY KEY")))
                .collect(Collectors.joining("\n"));
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
