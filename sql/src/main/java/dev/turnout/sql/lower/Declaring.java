package dev.turnout.sql.lower;

import dev.turnout.core.settings.Secret;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Spans;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.sql.parse.Types;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Findings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** From a declaration in either dialect to what is {@link Declared}. */
record Declaring(Secret registry, Findings findings) {
    private static final String[] PROPERTIES = {
        "KEY",
        "TIMESTAMP_UNIT",
        "WINDOW_TYPE",
        "WINDOW_SIZE",
        "HISTORY",
        "SOURCE_TABLE",
        "DECIMAL_FORMAT",
        "KEY_SCHEMA_ID",
        "VALUE_SCHEMA_ID",
        "AVRO_SCHEMA_ID"
    };

    Serde serde(Serde.Format format, StructType columns, String topic, String side) {
        return new Serde(format, columns, topic + "-" + side, registry, findings);
    }

    Declared of(Catalogue.Table table) {
        StructType columns = struct(table.fields());
        Function<String, Serde.Kind> kind = format -> Serde.Kind.valueOf(format.toUpperCase(Locale.ROOT));
        List<Integer> keys = List.of(columns.fieldIndex(Declared.LENSES_KEY));
        return new Declared(
                table.name(),
                table.name(),
                true,
                Dialect.LENSES,
                columns,
                keys,
                serde(
                        new Serde.Format(kind.apply(table.keyFormat()), false, ',', false),
                        part(columns, keys::contains),
                        table.name(),
                        "key"),
                serde(
                        new Serde.Format(kind.apply(table.valueFormat()), true, ',', false),
                        part(columns, i -> !keys.contains(i)),
                        table.name(),
                        "value"),
                null,
                Declared.Options.plain(findings));
    }

    Declared of(SqlStatement.Create create) {
        SqlStatement.Head head = create.head();
        Properties properties = new Properties(head);
        properties.requireKnown(PROPERTIES);
        WindowKey window = properties.window();
        List<SqlStatement.Column> all = columns(create, window);
        StructType columns = new StructType(all.stream()
                .map(column -> DataTypes.createStructField(column.path().text(), column.type(), true))
                .toArray(StructField[]::new));
        int own = all.size() - (window == WindowKey.NONE ? 0 : 2);
        boolean marked = all.stream().limit(own).anyMatch(SqlStatement.Column::key);
        Optional<Integer> inValue = properties.column("KEY", columns).filter(column -> !marked);
        List<Integer> keys = IntStream.range(0, all.size())
                .filter(i -> all.get(i).key() || inValue.equals(Optional.of(i)))
                .boxed()
                .toList();
        StructType ofKey = part(columns, i -> i < own && keys.contains(i));
        StructType ofValue = part(columns, i -> !all.get(i).key() && all.get(i).header() == null);
        Serde.Format keyFormat = properties.format(
                "KEY",
                new Serde.Format(inValue.isPresent() ? Serde.Kind.STRING : Serde.Kind.KAFKA, false, ',', true),
                ofKey);
        Serde.Format valueFormat =
                properties.format("VALUE", new Serde.Format(Serde.Kind.JSON, true, ',', true), ofValue);
        Map<Integer, String> headers = new TreeMap<>();
        IntStream.range(0, own)
                .forEach(i -> Optional.ofNullable(all.get(i).header()).ifPresent(name -> headers.put(i, name)));
        return new Declared(
                head.name().text(),
                head.topic(),
                head.table(),
                Dialect.KSQL,
                columns,
                keys,
                serde(keyFormat, ofKey, head.topic(), "key"),
                serde(valueFormat, ofValue, head.topic(), "value"),
                properties.time(columns).orElse(null),
                new Declared.Options(
                        properties.unit(valueFormat),
                        inValue.isPresent(),
                        window,
                        head.property("WINDOW_SIZE").map(Spans::of).orElse(0L),
                        headers,
                        properties.history(),
                        head.property("SOURCE_TABLE").map(Fragment::text).orElse(""),
                        properties.choice("DECIMAL_FORMAT", "NUMERIC", "BASE64").equals("BASE64"),
                        findings));
    }

    /** Those that are written, the key of a table that names none, and a window's bounds. */
    private static List<SqlStatement.Column> columns(SqlStatement.Create create, WindowKey window) {
        Fragment place = create.head().name();
        List<SqlStatement.Column> all = new ArrayList<>(create.columns());
        if (all.isEmpty()) {
            throw place.error(place.text() + " needs its columns, or AS SELECT");
        }
        if (create.head().table()
                && create.head().property("KEY").isEmpty()
                && all.stream().noneMatch(SqlStatement.Column::key)) {
            all.add(0, new SqlStatement.Column(place.with("ROWKEY"), DataTypes.StringType, true, null));
        }
        if (window != WindowKey.NONE) {
            Stream.of(ViewShape.WINDOW_START, ViewShape.WINDOW_END)
                    .forEach(bound ->
                            all.add(new SqlStatement.Column(place.with(bound), DataTypes.LongType, true, null)));
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        all.stream()
                .map(SqlStatement.Column::path)
                .filter(name -> !names.add(name.text()) || name.text().isEmpty())
                .forEach(name -> {
                    throw name.error(name.text() + " is declared twice");
                });
        return all;
    }

    private static StructType part(StructType columns, IntPredicate taken) {
        return new StructType(IntStream.range(0, columns.size())
                .filter(taken)
                .mapToObj(i -> columns.fields()[i])
                .toArray(StructField[]::new));
    }

    /** Dotted paths become nested structs. */
    private static StructType struct(List<Catalogue.Field> fields) {
        Map<String, List<Catalogue.Field>> byHead = new LinkedHashMap<>();
        for (Catalogue.Field field : fields) {
            String[] path = field.path().split("\\.", 2);
            byHead.computeIfAbsent(path[0], head -> new ArrayList<>())
                    .add(new Catalogue.Field(path.length == 1 ? "" : path[1], field.type()));
        }
        return new StructType(byHead.entrySet().stream()
                .map(head -> DataTypes.createStructField(
                        head.getKey(),
                        head.getValue().get(0).path().isEmpty()
                                ? Types.of(head.getValue().get(0).type())
                                : struct(head.getValue()),
                        true))
                .toArray(StructField[]::new));
    }
}
