package dev.turnout.sql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Makes random queries that Turnout and DuckDB both take. Each has the columns {@code k INT, n BIGINT, d DECIMAL(8, 2),
 * w STRING}, so any can stand inside any other.
 */
final class QueryMaker {
    private static final String ALL = "k, n, d, w";

    private final Random random;
    private final List<String> relations;
    private int aliases;

    /** @param relations the names that it may read */
    QueryMaker(Random random, List<String> relations) {
        this.random = random;
        this.relations = relations;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String alias() {
        return "q" + ++aliases;
    }

    private String from(int depth, String alias) {
        return (depth <= 0 || random.nextInt(4) == 0
                        ? relations.get(random.nextInt(relations.size()))
                        : "(" + query(depth - 1) + ")")
                + " " + alias;
    }

    String query(int depth) {
        String t = alias();
        return switch (random.nextInt(13)) {
            case 0, 1 -> "SELECT " + ALL + " FROM " + from(depth, t) + " WHERE " + condition(t, depth);
            case 2, 3, 4 -> join(t, depth);
            case 5 ->
                "SELECT " + ALL + " FROM " + from(depth, t)
                        + pick(" UNION ", " UNION ALL ", " INTERSECT ", " INTERSECT ALL ", " EXCEPT ", " EXCEPT ALL ")
                        + "SELECT " + ALL + " FROM " + from(depth, alias());
            case 6 ->
                "SELECT DISTINCT k, " + pick("n", "CAST(1 AS BIGINT)") + " AS n, CAST(0 AS DECIMAL(8, 2)) AS d, w FROM "
                        + from(depth, t);
            case 7, 8 -> aggregate(t, depth);
            case 9 ->
                "SELECT " + ALL + " FROM " + from(depth, t) + " ORDER BY " + order() + " LIMIT " + random.nextInt(5)
                        + pick("", "", " OFFSET 2");
            case 10 -> over(t, depth);
            case 11 ->
                "SELECT k, " + scalar(t, depth) + " AS n, d, CASE WHEN " + subquery(t, 0) + " THEN 'y' WHEN NOT ("
                        + simple(t) + ") THEN 'n' END AS w FROM " + from(depth, t);
            default ->
                "WITH %1$s AS (%2$s) SELECT x.k, y.n, x.d, y.w FROM %1$s x, %1$s y WHERE x.k = y.k AND x.w = y.w AND %3$s"
                        .formatted(t, "SELECT " + ALL + " FROM " + from(depth, alias()), simple("x"));
        };
    }

    private String join(String l, int depth) {
        String r = alias();
        String on = pick(
                        "%1$s.k = %2$s.k",
                        "%1$s.k = %2$s.k",
                        "%1$s.k = %2$s.n",
                        "%1$s.w = %2$s.w AND %1$s.k = %2$s.k",
                        "%1$s.k IS NOT DISTINCT FROM %2$s.k",
                        "%1$s.w IS NOT DISTINCT FROM %2$s.w AND %1$s.k = %2$s.k",
                        "%1$s.d IS NOT DISTINCT FROM %2$s.d",
                        "%1$s.d = %2$s.d")
                + pick(
                        "",
                        "",
                        " AND %1$s.n < %2$s.n",
                        " AND " + simple(l),
                        " AND " + simple(r),
                        " AND (%1$s.w <> %2$s.w OR %2$s.d IS NULL)");
        String where = pick("", "", " WHERE " + simple(l), " WHERE " + simple(r), " WHERE " + r + ".w IS NULL");
        return "SELECT %s.k AS k, %s.n AS n, COALESCE(%s.d, %s.d) AS d, %s.w AS w FROM "
                        .formatted(pick(l, r), pick(l, r), r, l, pick(l, r))
                + from(depth, l) + pick(" JOIN ", " LEFT JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ")
                + from(depth, r) + " ON " + on.formatted(l, r) + where;
    }

    private String aggregate(String t, int depth) {
        String filter = pick("", "", " FILTER (WHERE " + simple(t) + ")");
        String n = pick(
                "COUNT(*)" + filter,
                "COUNT(DISTINCT w)" + filter,
                "COUNT(DISTINCT n) + COUNT(DISTINCT d)",
                "MAX(n)" + filter,
                "MIN(n)",
                "SUM(k)" + filter,
                "SUM(DISTINCT k)",
                "SUM(CAST(n AS DECIMAL(25, 0))) % 1000",
                "MEDIAN(k) * 2",
                "FLOOR(VAR_POP(k) * 100 + 0.501)",
                "FLOOR(STDDEV_SAMP(k) * 100 + 0.501)",
                "MAX_BY(k, -k)");
        String values =
                " AS BIGINT) AS n, CAST(" + pick("SUM(d)", "MAX(d)", "MIN(d)" + filter) + " AS DECIMAL(8, 2)) AS d, ";
        String tail = " FROM " + from(depth, t);
        String having = pick("", "", " HAVING COUNT(*) > 1");
        return switch (random.nextInt(4)) {
            case 0 -> "SELECT CAST(COUNT(w) % 3 AS INT) AS k, CAST(" + n + values + "MIN(w) AS w" + tail + having;
            // DuckDB gives a grand total over no rows, and Spark's ROLLUP none.
            case 1 ->
                "SELECT k, CAST(" + n + values + "w" + tail + " GROUP BY " + pick("ROLLUP", "CUBE")
                        + "(k, w) HAVING COUNT(*) > 0";
            case 2 -> "SELECT k, CAST(" + n + values + "w" + tail + " GROUP BY w, k" + having;
            default -> "SELECT k, CAST(" + n + values + "MAX(w) AS w" + tail + " GROUP BY k" + having;
        };
    }

    /** A row's number and its neighbours are asked for only under an order in which rows that tie are equal. */
    private String over(String t, int depth) {
        String partition = pick("", "PARTITION BY k ", "PARTITION BY w ");
        if (random.nextInt(3) == 0) {
            return "SELECT k, " + pick("LAG(n)", "LEAD(n)", "LAG(n, 2, k)", "LEAD(n, 2, 5)") + " OVER (" + partition
                    + "ORDER BY " + order() + ") AS n, d, w FROM " + from(depth, t);
        }
        String function = pick("ROW_NUMBER", "RANK", "DENSE_RANK");
        return "SELECT k, CAST(place AS BIGINT) AS n, d, w FROM (SELECT " + ALL + ", " + function + "() OVER ("
                + partition + "ORDER BY " + (function.equals("ROW_NUMBER") ? order() : "d" + direction())
                + ") AS place FROM " + from(depth, t) + ") " + alias()
                + pick(" WHERE place <= 2", " WHERE place = 1", " WHERE 4 > place", " WHERE place > 1");
    }

    private String order() {
        List<String> columns = new ArrayList<>(List.of(ALL.split(", ")));
        Collections.shuffle(columns, random);
        return columns.stream().map(column -> column + direction()).collect(joining(", "));
    }

    private String direction() {
        return pick(" ASC", " DESC") + pick(" NULLS FIRST", " NULLS LAST");
    }

    private String simple(String t) {
        return pick(
                        "%1$s.n > 0",
                        "%1$s.k <> 1",
                        "%1$s.w IS NULL",
                        "(%1$s.d < 1 OR %1$s.w = 'a')",
                        "%1$s.k IN (0, 2)",
                        "COALESCE(%1$s.k, 2) = 2")
                .formatted(t);
    }

    private String condition(String t, int depth) {
        return switch (random.nextInt(6)) {
            case 0 -> simple(t);
            case 1 -> simple(t) + pick(" OR ", " AND ") + subquery(t, depth);
            case 2 -> t + ".n" + pick(" < ", " = ", " >= ") + scalar(t, depth);
            case 3 -> "(" + subquery(t, depth) + ") IS " + pick("", "NOT ") + "NULL";
            default -> subquery(t, depth);
        };
    }

    private String subquery(String t, int depth) {
        String u = alias();
        String where = pick(
                        "",
                        " WHERE " + simple(u),
                        " WHERE %1$s.w = %2$s.w",
                        " WHERE %1$s.k = %2$s.k AND %1$s.n <> %2$s.n")
                .formatted(u, t);
        String column = pick("k", "n", "d");
        return pick(
                                "EXISTS (SELECT 1",
                                "NOT EXISTS (SELECT 1",
                                "%1$s.%2$s IN (SELECT %3$s.%2$s",
                                "%1$s.%2$s NOT IN (SELECT %3$s.%2$s")
                        .formatted(t, column, u)
                + " FROM " + from(depth, u) + where + ")";
    }

    private String scalar(String t, int depth) {
        String u = alias();
        return "(SELECT " + pick("COUNT(*)", "MAX(" + u + ".n)", "COUNT(DISTINCT " + u + ".w) + 1") + " FROM "
                + from(depth, u)
                + pick("", " WHERE " + simple(u), " WHERE %1$s.k = %2$s.k", " WHERE %1$s.w = %2$s.w")
                        .formatted(u, t) + ")";
    }
}
