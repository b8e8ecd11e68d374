package dev.turnout.sql.parse;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The parts of a {@code CREATE} in ksqlDB's dialect. */
record KsqlParser(Scanner in, Macros macros) {

    SqlStatement.Column column() {
        Fragment name = in.identifier("a column");
        DataType type = Types.parse(in, macros);
        String header = in.take("HEADERS")
                ? ""
                : in.take("HEADER")
                        ? in.inParentheses(() -> in.value("a header's key"))
                                .get(0)
                                .text()
                        : null;
        DataType wanted = header == null ? type : header.isEmpty() ? Types.HEADERS : DataTypes.BinaryType;
        if (!type.equals(wanted)) {
            throw name.error(name.text() + " must have the type " + Types.name(wanted));
        }
        return new SqlStatement.Column(
                name, type, header == null && (in.takeAll("PRIMARY", "KEY") || in.take("KEY")), header);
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
        return QueryClauses.of(in.rest(), macros);
    }
}
