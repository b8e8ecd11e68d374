package dev.turnout.bench.changes;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Random transactions on one table that has every common type of column. */
final class Transactions {
    /** Each column's type, and a random value of it. */
    private static final List<List<String>> COLUMNS = """
    small  | smallint       | (random() * 60000 - 30000)::int
    large  | bigint         | 9007199254740993 + (random() * 1e15)::bigint
    price  | numeric(12, 2) | random() * 2000 - 1000
    exact  | numeric        | round((random() * 1e6 - 1e5)::numeric, (random() * 9)::int)
    single | real           | (random() * 4000)::int / 16.0
    ratio  | float8         | random() * 1e9
    flag   | boolean        | random() < 0.5
    word   | varchar(20)    | 'é"' || (random() * 5)::int
    essay  | text           | (SELECT string_agg(md5(random()::text), '') FROM generate_series(1, 300))
    born   | date           | date '1950-01-01' + (random() * 30000)::int
    opens  | time           | time '00:00' + random() * interval '1 day'
    seen   | timestamp      | timestamp '1950-01-01' + random() * interval '30000 days'
    noted  | timestamp(3)   | timestamp '1950-01-01' + random() * interval '30000 days'
    paid   | timestamptz    | timestamptz '1950-01-01 00:00+05' + random() * interval '30000 days'
    token  | uuid           | md5(random()::text)::uuid
    doc    | jsonb          | jsonb_build_object('n', (random() * 9)::int)
    raw    | bytea          | decode(md5(random()::text), 'hex')
    counts | int[]          | ARRAY[(random() * 9)::int, NULL, 3]
    tags   | text[]         | ARRAY['a,b', md5(random()::text)]
    mood   | mood           | (ARRAY['low', 'high'])[1 + (random() < 0.5)::int]::mood
    """.lines()
            .map(line -> Stream.of(line.split(" \\| ")).map(String::strip).toList())
            .toList();

    private final Random random;
    private final Connection database;
    private int ids;

    Transactions(Connection database, long seed) throws SQLException {
        this.database = database;
        random = new Random(seed);
        database.setAutoCommit(false);
        run("SELECT setseed(" + random.nextDouble()
                + "); CREATE TYPE mood AS ENUM ('low', 'high'); CREATE TABLE things (id int PRIMARY KEY, "
                + COLUMNS.stream()
                        .map(column -> column.get(0) + " " + column.get(1))
                        .collect(joining(", ")) + ")");
    }

    void run(String sql) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute(sql);
        }
        database.commit();
    }

    /** One in ten is rolled back. */
    void commit(int count) throws SQLException {
        for (int i = 0; i < count; i++) {
            run(Stream.generate(this::change).limit(1 + random.nextInt(5)).collect(joining("; "))
                    + (random.nextInt(10) == 0 ? "; ROLLBACK" : ""));
        }
    }

    private String change() {
        String row = " WHERE id = " + random.nextInt(ids + 1);
        List<String> column = COLUMNS.get(random.nextInt(COLUMNS.size()));
        return switch (random.nextInt(8)) {
            case 0 -> "DELETE FROM things" + row;
            // Under a new key Debezium would leave an unchanged essay out, and the row would be a listed reject.
            case 1 -> "UPDATE things SET essay = essay || '.', id = " + ++ids + row;
            case 2, 3, 4 -> "UPDATE things SET " + column.get(0) + " = " + value(column) + row;
            default ->
                "INSERT INTO things VALUES (" + ++ids + ", "
                        + COLUMNS.stream().map(this::value).collect(joining(", ")) + ")";
        };
    }

    private String value(List<String> column) {
        return random.nextInt(8) == 0 ? "NULL" : column.get(2);
    }
}
