package dev.turnout.sql;

import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.View;
import dev.turnout.core.view.Views;
import dev.turnout.sql.dialect.Fragment;
import dev.turnout.sql.dialect.SqlStatement;
import dev.turnout.storage.control.Catalogue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The statements that change the catalogue. Each tells whether it did: repeating one changes nothing. */
record Declarations(Settings settings) {
    private static final int MOST_FIELDS = 500;
    private static final int LONGEST_CQL_NAME = 48;

    boolean createTable(Catalogue catalogue, SqlStatement.CreateTable statement) {
        List<Catalogue.Field> fields = new ArrayList<>();
        for (SqlStatement.Column column : statement.columns()) {
            fields.add(field(column, fields));
        }
        if (fields.stream().noneMatch(field -> (field.path() + ".").startsWith(UserTable.KEY + "."))) {
            fields.add(0, new Catalogue.Field(UserTable.KEY, "string"));
        }
        String keyFormat = format(statement.keyFormat(), "json", "avro", "string");
        if (keyFormat.equals("string")
                && fields.stream().anyMatch(field -> field.path().startsWith(UserTable.KEY + "."))) {
            throw statement.keyFormat().error("a string key has no fields: declare _key string, or use json");
        }
        Catalogue.Table table = new Catalogue.Table(
                statement.name().text(), fields, keyFormat, format(statement.valueFormat(), "json", "avro"));
        if (table.equals(catalogue.tables.get(table.name()))) {
            return false;
        }
        requireUnused(catalogue, statement.name());
        catalogue.tables.put(table.name(), table);
        return true;
    }

    private static Catalogue.Field field(SqlStatement.Column column, List<Catalogue.Field> earlier) {
        String path = column.path()
                .text()
                .replaceFirst("(?i)^_value\\.", "")
                .replaceFirst("(?i)^_key(?=\\.|$)", UserTable.KEY);
        DataType type = Values.TYPES.get(column.type().text().toLowerCase(Locale.ROOT));
        if (type == null) {
            throw column.type()
                    .error("the type " + column.type().text()
                            + " is not supported; there are int, long, float, double, string and boolean");
        }
        if (earlier.size() == MOST_FIELDS || !path.matches("[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*){0,9}")) {
            throw column.path()
                    .error("a table has up to " + MOST_FIELDS
                            + " fields, each of up to ten plain names joined by dots");
        }
        String prefix = path.toLowerCase(Locale.ROOT) + ".";
        if (earlier.stream()
                .map(field -> field.path().toLowerCase(Locale.ROOT) + ".")
                .anyMatch(other -> other.startsWith(prefix) || prefix.startsWith(other))) {
            throw column.path().error(path + " is declared twice");
        }
        return new Catalogue.Field(path, type.simpleString());
    }

    private static String format(Fragment format, String... allowed) {
        return Stream.of(allowed)
                .filter(format.text()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> format.error("the format " + format.text() + " is not supported here; there are "
                        + String.join(", ", allowed)));
    }

    boolean defineView(Catalogue catalogue, SqlStatement.DefineView statement) {
        SqlTables tables = new SqlTables(catalogue, settings.schemaRegistry());
        String topTable = tables.compile(statement).shape().topTable();
        Catalogue.UserView known = catalogue.views.get(statement.name().text());
        if (known != null && spelling(known).equals(spelling(statement.stored()))) {
            return false;
        }
        requireUnused(catalogue, statement.name());
        if (topTable.length() > LONGEST_CQL_NAME || statement.name().text().startsWith("_")) {
            throw statement.name().error("a view's name has at most 44 characters, and does not start with _");
        }
        Stream.concat(
                        Views.PUBLIC.stream().map(View::shape),
                        catalogue.views.values().stream()
                                .map(view -> tables.compile(view).shape()))
                .filter(other -> other.topTable().equals(topTable))
                .forEach(other -> {
                    throw statement
                            .name()
                            .error("the view " + other.name() + " already has the table " + topTable
                                    + ": choose another name");
                });
        catalogue.views.put(statement.name().text(), statement.stored());
        return true;
    }

    /** The same for two definitions that differ only in layout and in the case of keywords. */
    private static List<Object> spelling(Catalogue.UserView view) {
        Function<Stream<@Nullable String>, List<String>> parsed = texts -> texts.map(text ->
                        text == null ? "" : Expressions.parse(Fragment.of(text)).sql())
                .toList();
        return List.of(
                view.from(),
                parsed.apply(view.select().stream()),
                parsed.apply(view.groupBy().stream()),
                parsed.apply(Stream.of(view.where(), view.having())));
    }

    boolean dropView(Catalogue catalogue, SqlStatement.DropView statement) {
        boolean dropped = catalogue.views.remove(statement.name().text()) != null;
        if (!dropped && !statement.ifExists()) {
            throw statement.name().error("there is no view " + statement.name().text() + " that SQL defined");
        }
        return dropped;
    }

    private void requireUnused(Catalogue catalogue, Fragment name) {
        String text = name.text();
        if (!text.matches(KafkaSettings.TOPIC_NAME) || text.matches("\\.+|__.*")) {
            throw name.error(text + " cannot be a topic's name");
        }
        if (catalogue.views.containsKey(text)) {
            throw name.error("the view " + text + " already has another definition: DROP VIEW it first");
        }
        if (catalogue.tables.containsKey(text)) {
            throw name.error("the table " + text + " is already declared, with another definition");
        }
        if (BuiltInTables.BY_NAME.containsKey(text)
                || settings.kafka().topics().containsValue(text)
                || settings.kafka().topologyTopic().equals(text)
                || settings.outputs().containsValue(text)) {
            throw name.error(text + " is one of Turnout's own tables or topics");
        }
    }
}
