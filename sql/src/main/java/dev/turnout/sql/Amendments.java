package dev.turnout.sql;

import dev.turnout.api.SqlFunction;
import dev.turnout.sql.expression.UserFunctions;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.control.Catalogue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statements that add to a definition or name a type. Each tells whether it changed the catalogue. */
record Amendments(Declarations declarations) {
    private static Catalogue.Statement stored(Catalogue catalogue, Fragment name) {
        return Relations.spelling(catalogue, name.text())
                .map(catalogue.statements::get)
                .orElseThrow(() -> name.error("there is no stream or table " + name.text() + " in ksqlDB's dialect"));
    }

    boolean insert(Catalogue catalogue, SqlStatement.InsertSelect statement) {
        Catalogue.Statement stream = stored(catalogue, statement.stream());
        if (stream.inserts().values().stream()
                .anyMatch(text -> Declarations.words(text).equals(Declarations.words(statement.text())))) {
            return false;
        }
        Fragment named = statement.id();
        String id = named != null
                ? named.text().toUpperCase(Locale.ROOT)
                : IntStream.iterate(1, n -> n + 1)
                        .mapToObj(n -> "INSERTQUERY_" + n)
                        .filter(free -> inserting(catalogue, free).isEmpty())
                        .findFirst()
                        .orElseThrow();
        if (inserting(catalogue, id).isPresent()) {
            throw statement.stream().error("there already is a query " + id + ": TERMINATE it first");
        }
        if (!stream.writes()) {
            declarations.requireRoomForView(catalogue, statement.stream().with(stream.name()), stream.topic(), true);
        }
        SqlStatement.Create create = SqlStatement.Create.of(stream);
        Relations relations = declarations.relations(catalogue);
        relations.define(
                create,
                Stream.concat(
                                stream.inserts().values().stream().map(text -> SqlStatement.InsertSelect.of(text)
                                        .select()),
                                Stream.of(statement.select()))
                        .toList());
        Map<String, String> inserts = new TreeMap<>(stream.inserts());
        inserts.put(id, statement.text());
        catalogue.statements.put(stream.name(), create.stored(inserts));
        Declarations.requireViewsWork(catalogue, relations, statement.stream());
        declarations.requireSoleReaders(catalogue, statement.stream(), stream.topic());
        return true;
    }

    /** The stream that the query of an id inserts into. */
    static Optional<Catalogue.Statement> inserting(Catalogue catalogue, String id) {
        return catalogue.statements.values().stream()
                .filter(stream -> stream.inserts().containsKey(id.toUpperCase(Locale.ROOT)))
                .findFirst();
    }

    boolean terminate(Catalogue catalogue, Fragment id) {
        return inserting(catalogue, id.text())
                .map(stream -> stream.inserts().remove(id.text().toUpperCase(Locale.ROOT)))
                .isPresent();
    }

    boolean addColumns(Catalogue catalogue, SqlStatement.AddColumns statement) {
        SqlStatement.Create known = SqlStatement.Create.of(stored(catalogue, statement.name()));
        if (known.select() != null) {
            throw statement.name().error(statement.name().text() + " is a view: CREATE OR REPLACE changes its columns");
        }
        List<SqlStatement.Column> columns = new ArrayList<>(known.columns());
        statement.columns().stream()
                .filter(added -> columns.stream()
                        .noneMatch(column ->
                                column.path().text().equals(added.path().text())
                                        && column.type().equals(added.type())))
                .toList()
                .forEach(columns::add);
        SqlStatement.Head head = known.head();
        return columns.size() > known.columns().size()
                && declarations.create(
                        catalogue,
                        new SqlStatement.Create(
                                        new SqlStatement.Head(
                                                statement
                                                        .name()
                                                        .with(head.name().text()),
                                                head.table(),
                                                true,
                                                false,
                                                head.with(),
                                                ""),
                                        columns,
                                        null)
                                .with(columns, Map.of()));
    }

    static boolean nameType(Catalogue catalogue, SqlStatement.NameType statement) {
        String name = statement.name().text();
        String known = catalogue.types.get(name);
        String wanted = statement.type();
        if (!statement.onlyIfNeeded() && (wanted == null ? known == null : known != null && !known.equals(wanted))) {
            throw statement
                    .name()
                    .error(
                            wanted == null
                                    ? "there is no type " + name
                                    : "the type " + name + " already has another definition: DROP TYPE it first");
        }
        return wanted == null
                ? catalogue.types.remove(name) != null
                : catalogue.types.putIfAbsent(name, wanted) == null;
    }

    /** Notes the signatures of the functions that extensions have now, if every view still works with them. */
    void learn(Catalogue catalogue, Collection<SqlFunction> functions) {
        boolean changed = false;
        for (SqlFunction function : functions) {
            List<String> before = catalogue.functions.put(function.name(), UserFunctions.signature(function));
            changed |= before != null && !before.equals(UserFunctions.signature(function));
        }
        if (changed) {
            Declarations.requireViewsWork(catalogue, declarations.relations(catalogue), Fragment.of(""));
        }
    }
}
