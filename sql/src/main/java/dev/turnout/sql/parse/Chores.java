package dev.turnout.sql.parse;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The short statements, which have no query: those that list, describe, alter and drop, and those of types. */
record Chores(Scanner in, KsqlParser ksql) {
    static final String NO_CONNECTORS =
            "Turnout runs no connectors: manage it in Kafka Connect, and declare a stream or a table over its topic";

    private static final List<String> KINDS = List.of("STREAMS", "TABLES", "VIEWS", "QUERIES", "TOPICS", "TYPES");
    private static final int PRINTED = 20;

    /** Empty, with nothing read, if another statement comes next. */
    Optional<SqlStatement> statement() {
        if (in.take("SHOW") || in.take("LIST")) {
            return Optional.of(show());
        }
        if (in.take("DESCRIBE")) {
            return Optional.of(describe());
        }
        if (in.take("DROP")) {
            return Optional.of(drop());
        }
        if (in.takeAll("CREATE", "TYPE")) {
            return Optional.of(createType());
        }
        if (in.take("ALTER")) {
            return Optional.of(alter());
        }
        if (in.take("TERMINATE")) {
            in.take("QUERY");
            return Optional.of(new SqlStatement.Terminate(in.name("a query's id")));
        }
        return in.take("PRINT") ? Optional.of(print()) : Optional.empty();
    }

    private SqlStatement show() {
        in.take("ALL");
        in.refuse("CONNECTORS", NO_CONNECTORS);
        String kind = KINDS.stream()
                .filter(in::take)
                .findFirst()
                .orElseThrow(() -> in.expected("one of " + String.join(", ", KINDS)));
        in.take("EXTENDED");
        return new SqlStatement.Show(kind);
    }

    private SqlStatement describe() {
        in.refuse("CONNECTOR", NO_CONNECTORS);
        if (in.take("TOPIC")) {
            return in.atEnd() || in.sees(";")
                    ? new SqlStatement.Describe(in.here().with("TOPIC"))
                    : new SqlStatement.DescribeTopic(in.value("a topic"));
        }
        var unused = Stream.of("TABLE", "VIEW", "STREAM", "EXTENDED").anyMatch(in::take);
        Fragment name = in.name("a name");
        in.take("EXTENDED");
        return new SqlStatement.Describe(name);
    }

    private SqlStatement drop() {
        in.refuse("CONNECTOR", NO_CONNECTORS);
        String kind = Stream.of("STREAM", "TABLE", "VIEW", "TYPE")
                .filter(in::take)
                .findFirst()
                .orElseThrow(() -> in.expected("STREAM, TABLE, VIEW or TYPE"));
        boolean ifExists = in.takeAll("IF", "EXISTS");
        if (kind.equals("TYPE")) {
            Fragment name = in.identifier("a type's name");
            ksql.macros().name(name.text(), null);
            return new SqlStatement.NameType(name, null, ifExists);
        }
        return new SqlStatement.Drop(in.name("a name"), kind.equals("VIEW"), ifExists, in.takeAll("DELETE", "TOPIC"));
    }

    private SqlStatement createType() {
        in.speak(Dialect.KSQL);
        boolean ifNotExists = in.takeAll("IF", "NOT", "EXISTS");
        Fragment name = in.identifier("a type's name");
        if (Types.isBuiltIn(name.text())) {
            throw name.error(name.text() + " is a type already");
        }
        in.require("AS");
        String type = Types.sql(Types.parse(in, ksql.macros()));
        if (!ifNotExists || ksql.macros().type(name.text()).isEmpty()) {
            ksql.macros().name(name.text(), type);
        }
        return new SqlStatement.NameType(name, type, ifNotExists);
    }

    private SqlStatement alter() {
        in.speak(Dialect.KSQL);
        if (!in.take("STREAM") && !in.take("TABLE")) {
            throw in.expected("STREAM or TABLE");
        }
        return new SqlStatement.AddColumns(in.name("a name"), in.list(() -> {
            in.require("ADD");
            in.take("COLUMN");
            return ksql.column();
        }));
    }

    private SqlStatement print() {
        Fragment topic = in.value("a topic");
        boolean fromBeginning = in.takeAll("FROM", "BEGINNING");
        int interval = in.take("INTERVAL") || in.take("SAMPLE") ? in.number("an interval", 1000) : 1;
        return new SqlStatement.Print(
                topic, fromBeginning, Math.max(1, interval), in.take("LIMIT") ? in.number("a limit", 10_000) : PRINTED);
    }
}
