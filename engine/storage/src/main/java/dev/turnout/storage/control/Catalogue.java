package dev.turnout.storage.control;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.Json;
import dev.turnout.storage.cassandra.Cassandra;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables and views that users have defined in SQL. A batch run turns it into a generation. */
public final class Catalogue {
    /** Grows with every change. */
    public long revision;

    public Map<String, Table> tables = new TreeMap<>();
    public Map<String, UserView> views = new TreeMap<>();

    /** The streams, tables and views in ksqlDB's dialect, by name. */
    public Map<String, Statement> statements = new TreeMap<>();

    /** What {@code CREATE TYPE} has named. A definition that uses one has its own copy. */
    public Map<String, String> types = new TreeMap<>();

    /** For each function of an extension, the types of its arguments and then that of its result, when it was last seen. */
    public Map<String, List<String>> functions = new TreeMap<>();

    /** They change without a new revision. */
    public Findings findings = new Findings();

    /**
     * A {@code CREATE}, as it was written.
     *
     * @param topic the one that it declares, or for a view, the one that it writes to
     * @param inserts each {@code INSERT INTO … SELECT} that adds to it, by its id
     */
    public record Statement(String name, String text, String topic, boolean view, Map<String, String> inserts)
            implements Serializable {
        public Statement {
            inserts = new TreeMap<>(requireNonNullElse(inserts, Map.of()));
        }

        /** Whether its rows are served, and written to its topic. */
        public boolean writes() {
            return view || !inserts.isEmpty();
        }
    }

    /** The topics that streams and tables are declared over. */
    public Set<String> topics() {
        Set<String> topics = new TreeSet<>(tables.keySet());
        statements.values().stream()
                .filter(statement -> !statement.view)
                .forEach(statement -> topics.add(statement.topic));
        return topics;
    }

    /** The declared topics, and the ones that views write to. */
    public Set<String> allTopics() {
        Set<String> topics = topics();
        topics.addAll(viewTopics());
        return topics;
    }

    public Set<String> viewTopics() {
        Set<String> topics = new TreeSet<>(views.keySet());
        statements.values().stream().filter(Statement::writes).forEach(statement -> topics.add(statement.topic));
        return topics;
    }

    /** Takes a saved catalogue's definitions. One that has been made since keeps its name. */
    public void addAll(Catalogue saved) {
        saved.tables.forEach(tables::putIfAbsent);
        saved.statements.forEach(statements::putIfAbsent);
        saved.views.forEach(views::putIfAbsent);
        saved.types.forEach(types::putIfAbsent);
        saved.functions.forEach(functions::putIfAbsent);
        findings.addAll(saved.findings);
        revision = Math.max(revision, saved.revision);
    }

    /** Whether a definition that an earlier catalogue has too means the same in both. */
    public boolean agreesWith(Catalogue earlier) {
        return functions.entrySet().containsAll(earlier.functions.entrySet()) && findings.agreeWith(earlier.findings);
    }

    /** Its definitions that a later catalogue has replaced or dropped. */
    public Catalogue changedIn(Catalogue later) {
        Catalogue changed = new Catalogue();
        changed.addAll(this);
        changed.tables.entrySet().removeAll(later.tables.entrySet());
        changed.views.entrySet().removeAll(later.views.entrySet());
        changed.statements.entrySet().removeAll(later.statements.entrySet());
        return changed;
    }

    public void replaceBy(Catalogue saved) {
        Stream.of(tables, views, statements, types).forEach(Map::clear);
        addAll(saved);
    }

    public List<String> viewNames() {
        return Stream.concat(
                        views.keySet().stream(),
                        statements.values().stream().filter(Statement::writes).map(Statement::name))
                .toList();
    }

    public List<String> names() {
        return Stream.of(tables, views, statements)
                .flatMap(kind -> kind.keySet().stream())
                .toList();
    }

    /** A field's path, such as {@code _key.pid}, and its Spark SQL type. */
    public record Field(String path, String type) implements Serializable {}

    /** A keyed topic of the same name. */
    public record Table(String name, List<Field> fields, String keyFormat, String valueFormat)
            implements Serializable {}

    /** The clauses of a {@code SELECT TABLE}, each in Spark SQL. Its results go to the topic of its name. */
    public record UserView(
            String name,
            List<String> select,
            String from,
            @Nullable String where,
            List<String> groupBy,
            @Nullable String having)
            implements Serializable {}

    public static Register<Catalogue> register(Cassandra cassandra) {
        return new Register<>(cassandra, "catalogue", json -> Json.read(json, Catalogue.class));
    }
}
