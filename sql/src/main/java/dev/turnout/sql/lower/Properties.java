package dev.turnout.sql.lower;

import dev.turnout.sql.analyse.RowExpressions;
import dev.turnout.sql.expression.KsqlFunctions;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Spans;
import dev.turnout.sql.parse.SqlStatement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/** The {@code WITH} of a {@code CREATE}. */
public record Properties(SqlStatement.Head head) {
    private static final List<String> KNOWN = List.of(
            "KAFKA_TOPIC",
            "FORMAT",
            "KEY_FORMAT",
            "VALUE_FORMAT",
            "KEY_DELIMITER",
            "VALUE_DELIMITER",
            "WRAP_SINGLE_VALUE",
            "PARTITIONS",
            "REPLICAS",
            "RETENTION_MS",
            "TIMESTAMP",
            "TIMESTAMP_FORMAT",
            "CLEANUP_POLICY",
            "KEY_SCHEMA_FULL_NAME",
            "VALUE_SCHEMA_FULL_NAME",
            "VALUE_AVRO_SCHEMA_FULL_NAME");

    void requireKnown(String... more) {
        List<String> all = Stream.concat(KNOWN.stream(), Stream.of(more)).toList();
        head.with().forEach((name, value) -> {
            if (!all.contains(name)) {
                throw value.error(
                        "the property " + name + " is not supported here; there are " + String.join(", ", all));
            }
        });
        Stream.of("PARTITIONS", "REPLICAS").forEach(name -> number(name, 1));
        head.property("RETENTION_MS")
                .filter(value -> !value.text().matches("-1|\\d{1,18}"))
                .ifPresent(value -> {
                    throw value.error("RETENTION_MS must be a whole number");
                });
    }

    public int number(String name, int otherwise) {
        return head.property(name)
                .map(value -> {
                    if (!value.text().matches("[1-9]\\d{0,3}")) {
                        throw value.error(name + " must be a whole number from 1 to 9999");
                    }
                    return Integer.parseInt(value.text());
                })
                .orElse(otherwise);
    }

    /** @param side {@code KEY} or {@code VALUE} */
    Serde.Format format(String side, Serde.Format inherited, StructType columns) {
        Optional<Fragment> named = head.property(side + "_FORMAT").or(() -> head.property("FORMAT"));
        Serde.Kind kind = named.map(
                        format -> Stream.of(Serde.Kind.values())
                                .filter(each ->
                                        each.name().equalsIgnoreCase(format.text()) && each != Serde.Kind.STRING)
                                .findFirst()
                                .orElseThrow(
                                        () -> format.error(
                                                "the format " + format.text()
                                                        + " is not supported; there are JSON, JSON_SR, AVRO, PROTOBUF, PROTOBUF_NOSR, DELIMITED, KAFKA and NONE")))
                .orElse(inherited.kind());
        if (((kind == Serde.Kind.KAFKA || kind == Serde.Kind.STRING) && columns.size() > 1)
                || (kind == Serde.Kind.NONE && !columns.isEmpty())) {
            if (named.isPresent()) {
                throw named.get().error("the format " + kind + " cannot hold " + columns.size() + " columns");
            }
            kind = Serde.Kind.JSON;
        }
        char delimiter =
                head.property(side + "_DELIMITER").map(Properties::delimiter).orElse(inherited.delimiter());
        boolean wrapped = side.equals("VALUE")
                && head.property("WRAP_SINGLE_VALUE")
                        .filter(flag -> flag.text().equalsIgnoreCase("false"))
                        .isEmpty();
        return new Serde.Format(
                kind, wrapped || (kind.name().matches("DELIMITED|PROTOBUF.*") && !columns.isEmpty()), delimiter, true);
    }

    private static char delimiter(Fragment given) {
        String text = given.text().replaceFirst("(?i)^TAB$", "\t").replaceFirst("(?i)^SPACE$", " ");
        if (!text.matches("[^\"\\r\\n]") || text.length() != 1) {
            throw given.error("a delimiter is one character, TAB or SPACE");
        }
        return text.charAt(0);
    }

    /** The column that a property names; empty if it is not set. */
    Optional<Integer> column(String name, StructType columns) {
        return head.property(name).map(value -> IntStream.range(0, columns.size())
                .filter(i ->
                        columns.fieldNames()[i].equalsIgnoreCase(value.text().replace("`", "")))
                .findFirst()
                .orElseThrow(() ->
                        value.error(name + " must be one of the columns " + String.join(", ", columns.fieldNames()))));
    }

    /** A row's time in epoch milliseconds, if {@code TIMESTAMP} names a column. */
    Optional<Expression> time(StructType columns) {
        return column("TIMESTAMP", columns).map(index -> {
            Fragment place = head.property("TIMESTAMP").orElseThrow();
            DataType type = columns.fields()[index].dataType();
            if (!(type instanceof IntegralType
                    || type instanceof TimestampType
                    || type instanceof StringType
                    || type instanceof DateType)) {
                throw place.error("TIMESTAMP must name a column of type BIGINT, TIMESTAMP, DATE or STRING");
            }
            Optional<Fragment> format = head.property("TIMESTAMP_FORMAT").filter(given -> type instanceof StringType);
            Expression time = KsqlFunctions.fill(
                    type instanceof IntegralType
                            ? "cast(_0 AS BIGINT)"
                            : format.isPresent()
                                    ? "unix_millis(ksql_parse(_0, _1))"
                                    : "unix_millis(cast(_0 AS TIMESTAMP))",
                    List.of(
                            UnresolvedAttribute.quoted(columns.fieldNames()[index]),
                            new Literal(
                                    UTF8String.fromString(
                                            format.map(Fragment::text).orElse("")),
                                    DataTypes.StringType)));
            return RowExpressions.of(time, format.orElse(place), head.name().text(), columns, Relation.ROWTIME);
        });
    }

    /** What a number in a TIMESTAMP column of the value counts. */
    TimeUnit unit(Serde.Format value) {
        return head.property("TIMESTAMP_UNIT")
                .map(unit -> {
                    if (!unit.text().matches("(?i)(MILLI|MICRO|NANO)?SECONDS")
                            || value.kind() != Serde.Kind.JSON
                            || !value.wrapped()) {
                        throw unit.error(
                                "TIMESTAMP_UNIT is SECONDS, MILLISECONDS, MICROSECONDS or NANOSECONDS, and is for values that are JSON objects");
                    }
                    return TimeUnit.valueOf(unit.text().toUpperCase(Locale.ROOT));
                })
                .orElse(TimeUnit.MILLISECONDS);
    }

    /** One of some words, in upper case; the first if it is not set. */
    String choice(String name, String... words) {
        return head.property(name)
                .map(value -> Stream.of(words)
                        .filter(value.text()::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> value.error(name + " must be one of " + String.join(", ", words))))
                .orElse(words[0]);
    }

    WindowKey window() {
        String type = choice("WINDOW_TYPE", "NONE", "TUMBLING", "HOPPING", "SESSION");
        if (type.endsWith("ING") != head.property("WINDOW_SIZE").isPresent()) {
            throw head.name()
                    .error("WINDOW_SIZE goes with a WINDOW_TYPE of TUMBLING or HOPPING, and each needs the other");
        }
        return type.endsWith("ING") ? WindowKey.START : WindowKey.valueOf(type);
    }

    /** In milliseconds; 0 if it is not set. */
    public long history() {
        return head.property("HISTORY")
                .map(span -> {
                    if (head.table() || Spans.of(span) == 0) {
                        throw span.error(
                                "HISTORY takes a length of time above 0, and is for streams: a table keeps each key's latest value");
                    }
                    return Spans.of(span);
                })
                .orElse(0L);
    }
}
