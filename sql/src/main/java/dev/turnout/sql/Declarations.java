package dev.turnout.sql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.lower.Constants;
import dev.turnout.sql.lower.Declared;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.sql.parse.Types;
import dev.turnout.storage.control.Catalogue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statements that change the catalogue. Each tells whether it did: repeating one changes nothing.
 *
 * @param taken the views in Java
 * @param sourceTopics the topics of their sources
 */
record Declarations(Settings settings, List<ViewShape> taken, Set<String> sourceTopics) {
    private static final int MOST_FIELDS = 500;
    private static final int LONGEST_CQL_NAME = 48;
    private static final Pattern WORD =
            Pattern.compile("('(?:[^']++|'')*+'|\"[^\"]*+\"|`[^`]*+`)|--.*|(?s:/\\*.*?\\*/)|(\\w++|[^\\s\\\\])");

    boolean createTable(Catalogue catalogue, SqlStatement.CreateTable statement) {
        List<Catalogue.Field> fields = new ArrayList<>();
        for (SqlStatement.Column column : statement.columns()) {
            fields.add(field(column, fields));
        }
        if (fields.stream().noneMatch(field -> (field.path() + ".").startsWith(Declared.LENSES_KEY + "."))) {
            fields.add(0, new Catalogue.Field(Declared.LENSES_KEY, "string"));
        }
        String keyFormat = format(statement.keyFormat(), "json", "avro", "string");
        if (keyFormat.equals("string")
                && fields.stream().anyMatch(field -> field.path().startsWith(Declared.LENSES_KEY + "."))) {
            throw statement.keyFormat().error("a string key has no fields: declare _key string, or use json");
        }
        Catalogue.Table table = new Catalogue.Table(
                statement.name().text(), fields, keyFormat, format(statement.valueFormat(), "json", "avro"));
        if (table.equals(catalogue.tables.get(table.name()))) {
            return false;
        }
        requireUnused(catalogue, statement.name());
        requireTopicName(statement.name(), table.name());
        if (Set.of("rsvps", "posts").contains(table.name())) {
            throw statement.name().error(table.name() + " is one of Turnout's own tables");
        }
        catalogue.tables.put(table.name(), table);
        requireSoleReaders(catalogue, statement.name(), table.name());
        return true;
    }

    private static Catalogue.Field field(SqlStatement.Column column, List<Catalogue.Field> earlier) {
        String path = column.path()
                .text()
                .replaceFirst("(?i)^_value\\.", "")
                .replaceFirst("(?i)^_key(?=\\.|$)", Declared.LENSES_KEY);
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
        return new Catalogue.Field(path, Types.name(column.type()).toLowerCase(Locale.ROOT));
    }

    private static String format(Fragment format, String... allowed) {
        return Stream.of(allowed)
                .filter(format.text()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> format.error("the format " + format.text() + " is not supported here; there are "
                        + String.join(", ", allowed)));
    }

    boolean defineView(Catalogue catalogue, SqlStatement.DefineView statement) {
        Relations relations = relations(catalogue);
        relations.define(statement);
        Catalogue.UserView known = catalogue.views.get(statement.name().text());
        if (known != null && spelling(known).equals(spelling(statement.stored()))) {
            return false;
        }
        requireUnused(catalogue, statement.name());
        requireRoomForView(catalogue, statement.name(), statement.name().text(), false);
        catalogue.views.put(statement.name().text(), statement.stored());
        return true;
    }

    boolean create(Catalogue catalogue, SqlStatement.Create statement) {
        SqlStatement.Head head = statement.head();
        Optional<String> existing = Relations.spelling(catalogue, head.name().text());
        Catalogue.Statement known = existing.map(catalogue.statements::get).orElse(null);
        if (existing.isPresent()
                && (head.ifNotExists() || (known != null && words(known.text()).equals(words(head.text()))))) {
            return false;
        }
        if (statement.columns().size() > MOST_FIELDS) {
            throw head.name().error("a stream or a table is limited to " + MOST_FIELDS + " columns");
        }
        boolean keepsTopic = known != null && known.view() && known.topic().equals(head.topic());
        Map<String, String> inserts = known == null ? Map.of() : known.inserts();
        if (head.replace()) {
            existing.ifPresent(name -> remove(catalogue, name));
        }
        requireUnused(catalogue, head.name());
        if (statement.select() != null) {
            requireRoomForView(catalogue, head.name(), head.topic(), keepsTopic);
        }
        requireTopicName(head.name(), head.topic());
        if (existing.isEmpty()
                && Relations.builtInNames().contains(head.name().text().toLowerCase(Locale.ROOT))) {
            requireNoReaderOfBuiltIn(catalogue, head.name());
        }
        catalogue.statements.put(head.name().text(), statement.stored(inserts));
        Relations relations = relations(catalogue);
        relations.define(statement);
        if (existing.isPresent()) {
            requireViewsWork(catalogue, relations, head.name());
        }
        requireSoleReaders(catalogue, head.name(), head.topic());
        return true;
    }

    static void requireViewsWork(Catalogue catalogue, Relations relations, Fragment place) {
        for (String view : catalogue.viewNames()) {
            try {
                relations.open(Fragment.of(view));
            } catch (TurnoutException e) {
                throw place.error("the view " + view + " would no longer work: "
                        + String.valueOf(e.getMessage()).replaceFirst("^line \\d+, column \\d+: ", ""));
            }
        }
    }

    /** What one declaration drops from a topic's history, or takes for its own copies, another would miss. */
    void requireSoleReaders(Catalogue catalogue, Fragment place, String topic) {
        List<Catalogue.Statement> readers = catalogue.statements.values().stream()
                .filter(stored -> !stored.view() && stored.topic().equals(topic))
                .toList();
        if (readers.size() > 1 || catalogue.tables.containsKey(topic) || sourceTopics.contains(topic)) {
            readers.stream()
                    .filter(stored -> stored.writes()
                            || SqlStatement.Create.of(stored)
                                    .head()
                                    .property("HISTORY")
                                    .isPresent())
                    .forEach(stored -> {
                        throw place.error("the stream " + stored.name() + " has "
                                + (stored.writes() ? "queries that insert into it" : "a HISTORY")
                                + ", so nothing else can read its topic " + topic + ": read the stream");
                    });
        }
    }

    private void requireNoReaderOfBuiltIn(Catalogue catalogue, Fragment name) {
        Relations relations = relations(catalogue);
        for (Catalogue.Statement other : catalogue.statements.values()) {
            relations.open(Fragment.of(other.name()));
            if (relations.hasReadBuiltIn(name.text())) {
                throw name.error("the view " + other.name() + " reads the built-in table of that name: choose another");
            }
        }
    }

    /** The same for two statements that differ only in layout, comments, letter case and how they begin. */
    static String words(String statement) {
        return WORD.matcher(statement)
                .results()
                .map(word -> word.group(1) != null
                        ? word.group(1)
                        : requireNonNullElse(word.group(2), "").toUpperCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .collect(joining(" "))
                .replaceAll("(^|; )CREATE (OR REPLACE )?(\\w+) (IF NOT EXISTS )?", "$1$3 ");
    }

    private static List<Object> spelling(Catalogue.UserView view) {
        Function<Stream<@Nullable String>, List<String>> parsed = texts ->
                texts.map(text -> text == null ? "" : Constants.normal(text)).toList();
        return List.of(
                view.from(),
                parsed.apply(view.select().stream()),
                parsed.apply(view.groupBy().stream()),
                parsed.apply(Stream.of(view.where(), view.having())));
    }

    boolean drop(Catalogue catalogue, SqlStatement.Drop statement) {
        String name = Relations.spelling(catalogue, statement.name().text())
                .filter(found -> !statement.onlyView() || catalogue.viewNames().contains(found))
                .orElse(null);
        if (name == null) {
            if (!statement.ifExists()) {
                throw statement
                        .name()
                        .error("there is no " + (statement.onlyView() ? "view " : "stream or table ")
                                + statement.name().text() + " that SQL defined");
            }
            return false;
        }
        Relations others = relations(catalogue);
        for (String view : catalogue.viewNames()) {
            if (!view.equals(name)) {
                others.open(Fragment.of(view));
                if (others.hasRead(name)) {
                    throw statement.name().error("the view " + view + " reads " + name + ": drop that first");
                }
            }
        }
        remove(catalogue, name);
        return true;
    }

    private static void remove(Catalogue catalogue, String name) {
        Stream.of(catalogue.tables, catalogue.views, catalogue.statements).forEach(kind -> kind.remove(name));
        catalogue.findings.cutoffs.remove(name);
    }

    Relations relations(Catalogue catalogue) {
        return new Relations(catalogue, settings.schemaRegistry());
    }

    private static void requireUnused(Catalogue catalogue, Fragment name) {
        Relations.spelling(catalogue, name.text()).ifPresent(known -> {
            throw name.error((catalogue.viewNames().contains(known) ? "the view " : "") + known
                    + " already has another definition: DROP it first, or CREATE OR REPLACE it");
        });
    }

    private static void requireTopicName(Fragment place, String topic) {
        if (!topic.matches(KafkaSettings.TOPIC_NAME) || topic.matches("\\.+|__.*")) {
            throw place.error(topic + " cannot be a topic's name");
        }
    }

    /** A view's topic is made equal to the view, so Turnout must have no other use for it. */
    void requireRoomForView(Catalogue catalogue, Fragment name, String topic, boolean hasThatTopic) {
        requireTopicName(name, topic);
        String table = ViewShape.topTable(name.text());
        if (table.length() > LONGEST_CQL_NAME || name.text().startsWith("_")) {
            throw name.error("a view's name has at most 44 characters, and does not start with _");
        }
        Stream.concat(taken.stream().map(ViewShape::name), catalogue.viewNames().stream())
                .filter(other -> ViewShape.topTable(other).equals(table))
                .forEach(other -> {
                    throw name.error("the view " + other + " already has the table " + table + ": choose another name");
                });
        boolean written = catalogue.views.containsKey(topic)
                || catalogue.statements.values().stream()
                        .anyMatch(other -> other.writes() && other.topic().equals(topic));
        if (written
                || (!hasThatTopic && catalogue.topics().contains(topic))
                || sourceTopics.contains(topic)
                || settings.kafka().topics().containsValue(topic)
                || settings.kafka().topologyTopic().equals(topic)
                || settings.kafka().ingestsTopic().equals(topic)
                || settings.outputs().containsValue(topic)) {
            throw name.error("the topic " + topic + " is "
                    + (settings.outputs().containsValue(topic) ? "one of those under the setting outputs" : "in use")
                    + ": give the view another name, or another KAFKA_TOPIC");
        }
    }
}
