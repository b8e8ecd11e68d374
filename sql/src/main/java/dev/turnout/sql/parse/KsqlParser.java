package dev.turnout.sql.parse;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataType;

/** The parts of a {@code CREATE} in ksqlDB's dialect. */
record KsqlParser(Scanner in) {

    SqlStatement.Column column() {
        Fragment name = in.identifier("a column");
        DataType type = Types.parse(in);
        in.refuse("HEADER", "HEADER columns are not supported: the master dataset keeps no headers");
        in.refuse("HEADERS", "HEADERS columns are not supported: the master dataset keeps no headers");
        return new SqlStatement.Column(name, type, in.takeAll("PRIMARY", "KEY") || in.take("KEY"));
    }

    Map<String, Fragment> properties() {
        Map<String, Fragment> properties = new TreeMap<>();
        if (in.take("WITH")) {
            var unused = in.inParentheses(() -> {
                Fragment key = in.name("a property");
                in.require("=");
                if (properties.put(key.text().toUpperCase(Locale.ROOT), in.value("a value")) != null) {
                    throw key.error(key.text() + " is set twice");
                }
                return key;
            });
        }
        return properties;
    }

    Select select() {
        if (!in.sees("SELECT") && !in.sees("WITH") && !in.sees("(")) {
            throw in.expected("SELECT");
        }
        return QueryClauses.of(in.rest());
    }
}
