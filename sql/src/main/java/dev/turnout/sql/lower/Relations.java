package dev.turnout.sql.lower;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.plan.Lineage;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.analyse.Catalyst;
import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.analyse.Optimiser;
import dev.turnout.sql.analyse.TimeJoins;
import dev.turnout.sql.expression.UserFunctions;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.parse.Select;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.TopicEncoder;
import dev.turnout.sql.run.time.StreamClock;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Expiry;
import dev.turnout.storage.control.Findings;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** One compilation of a catalogue. A relation is compiled when it is first asked for, with all that it reads. */
public final class Relations {
    private final Catalogue catalogue;
    private final Declaring declaring;
    private final UserFunctions functions;
    private final SqlPlan plan = new SqlPlan();
    private final BuiltInTables builtIn = new BuiltInTables(plan);
    private final Map<String, Relation> opened = new HashMap<>();
    private final Map<String, CompiledView> views = new LinkedHashMap<>();
    private final Set<String> underWay = new HashSet<>();
    private final Set<String> topics = new TreeSet<>();
    private boolean readsBuiltIn;

    public Relations(Catalogue catalogue, Secret registry) {
        this.catalogue = catalogue;
        declaring = new Declaring(registry, catalogue.findings);
        functions = new UserFunctions(catalogue.functions);
        plan.add(functions);
    }

    public static List<String> builtInNames() {
        return BuiltInTables.NAMES;
    }

    /** How the catalogue spells a name. Lenses' dialect may have two that differ in letter case alone. */
    public static Optional<String> spelling(Catalogue catalogue, String name) {
        return catalogue.names().contains(name)
                ? Optional.of(name)
                : catalogue.names().stream().filter(name::equalsIgnoreCase).findFirst();
    }

    public Optional<Declared> declared(String name) {
        String spelt = spelling(catalogue, name).orElse(name);
        return Optional.ofNullable(catalogue.tables.get(spelt))
                .map(declaring::of)
                .or(() -> Optional.ofNullable(catalogue.statements.get(spelt))
                        .filter(stored -> !stored.view())
                        .map(stored -> declaring.of(SqlStatement.Create.of(stored))));
    }

    public List<Declared> allDeclared() {
        return catalogue.names().stream()
                .flatMap(name -> declared(name).stream())
                .toList();
    }

    public UserFunctions functions() {
        return functions;
    }

    Findings findings() {
        return catalogue.findings;
    }

    /** What the catalogue has hides a built-in table of the same name, unless only that is spelt so in Lenses' dialect. */
    private Relation open(Fragment name, Dialect dialect, Predicate<String> mentioned) {
        if (name.text().endsWith(TimeJoins.VERSIONS)) {
            return versions(name.with(name.text().substring(0, name.text().length() - TimeJoins.VERSIONS.length())));
        }
        boolean plainlyBuiltIn = dialect == Dialect.LENSES
                && BuiltInTables.NAMES.contains(name.text())
                && !catalogue.names().contains(name.text());
        String spelt = spelling(catalogue, name.text())
                .filter(found -> !plainlyBuiltIn && !(underWay.contains(found) && isBuiltIn(found)))
                .orElse(null);
        if (spelt == null) {
            if (!isBuiltIn(name.text())) {
                throw name.error("there is no stream or table " + name.text() + "; CREATE declares one, and "
                        + String.join(", ", BuiltInTables.NAMES) + " are built in");
            }
            String table = name.text().toLowerCase(Locale.ROOT);
            readsBuiltIn = true;
            builtIn.want(column -> table.equals("posts") && mentioned.test(column));
            return opened.computeIfAbsent(" " + table, key -> builtIn.open(table));
        }
        if (underWay.contains(spelt)) {
            throw name.error(spelt + " would read itself");
        }
        Relation known = opened.get(spelt);
        Catalogue.UserView lenses = catalogue.views.get(spelt);
        if (known != null || catalogue.tables.containsKey(spelt)) {
            return known != null
                    ? known
                    : remembered(spelt, source(declared(spelt).orElseThrow(), false));
        }
        return define(
                lenses != null
                        ? SqlStatement.DefineView.of(lenses)
                        : SqlStatement.Create.of(requireNonNull(catalogue.statements.get(spelt))));
    }

    /** Each message of a stream is a version as it is. */
    private Relation versions(Fragment name) {
        Declared table = declared(name.text()).filter(Declared::table).orElse(null);
        Relation versions = table == null
                ? open(name)
                : opened.computeIfAbsent(table.name() + TimeJoins.VERSIONS, key -> source(table, true));
        if (versions.kind() != Kind.STREAM) {
            throw name.error(name.text()
                    + " has only its current rows: FOR SYSTEM_TIME AS OF takes a declared table, or a stream");
        }
        return versions;
    }

    private Relation remembered(String name, Relation relation) {
        opened.put(name, relation);
        return relation;
    }

    public Relation open(Fragment name) {
        return open(name, Dialect.KSQL, column -> true);
    }

    /** For a query, which may read only some of a post's fields. */
    public Relation open(Fragment name, Select query) {
        return open(name, query.dialect(), query.mentions());
    }

    public boolean has(String name) {
        return isBuiltIn(name)
                || underWay.stream().anyMatch(name::equalsIgnoreCase)
                || spelling(catalogue, name).isPresent();
    }

    private static boolean isBuiltIn(String name) {
        return BuiltInTables.NAMES.contains(name.toLowerCase(Locale.ROOT));
    }

    private Relation source(Declared declared, boolean versions) {
        DeclaredSource source = new DeclaredSource(
                declared,
                versions ? declared.schema().add(TimeJoins.DELETES, DataTypes.BooleanType) : declared.schema(),
                versions,
                new Outlet());
        plan.add(source);
        topics.add(declared.topic());
        Kind kind = versions || !declared.table()
                ? Kind.STREAM
                : declared.options().window() == WindowKey.NONE ? Kind.TABLE : Kind.WINDOWED;
        return new Relation(
                declared.name(),
                source.schema(),
                declared.columns().size(),
                declared.keys(),
                kind,
                0,
                source.rows(),
                declared.key().format(),
                declared.value().format(),
                plan.step(declared.topic(), "TOPIC", ""),
                Lineage.source(source),
                kind == Kind.STREAM ? declared.topic() : null,
                declared.timedBy(),
                declared.options().window());
    }

    /** Compiles a definition, in place of any that the catalogue has under its name. Errors have their place in it. */
    public Relation define(SqlStatement definition) {
        if (definition instanceof SqlStatement.DefineView view) {
            return define(
                    new SqlStatement.Head(view.name(), true, false, false, Map.of(), ""),
                    compiler -> compiler.compile(view.query(), List.of()));
        }
        SqlStatement.Create create = (SqlStatement.Create) definition;
        return define(
                create,
                Optional.ofNullable(
                                catalogue.statements.get(create.head().name().text()))
                        .stream()
                        .flatMap(stored -> stored.inserts().values().stream())
                        .map(text -> SqlStatement.InsertSelect.of(text).select())
                        .toList());
    }

    /** The same, with the queries that insert into it. */
    public Relation define(SqlStatement.Create create, List<Select> inserts) {
        Select select = create.select();
        if (select != null) {
            return define(create.head(), compiler -> compiler.compile(select, inserts));
        }
        Declared declared = declaring.of(create);
        if (inserts.isEmpty()) {
            return remembered(declared.name(), source(declared, false));
        }
        if (declared.table()
                || declared.options().window() != WindowKey.NONE
                || !declared.options().headers().isEmpty()
                || declared.options().history() > 0) {
            throw inserts.get(0)
                    .text()
                    .at(0)
                    .error("INSERT INTO … SELECT takes a stream that has no window, no headers and no HISTORY");
        }
        return define(create.head(), compiler -> compiler.compile(source(declared, false), inserts));
    }

    private Relation define(SqlStatement.Head head, Function<ViewCompiler, CompiledView> compile) {
        String name = head.name().text();
        underWay.add(name);
        CompiledView view = compile.apply(new ViewCompiler(head, this));
        underWay.remove(name);
        views.put(name, view);
        return remembered(name, view.relation());
    }

    /** Has the plan keep the time of a stream, or of the one that a view reads first, as a row of {@link Expiry#CLOCKS}. */
    void keepClock(String name) {
        Relation relation = open(Fragment.of(name));
        Relation stream =
                Optional.ofNullable(views.get(name)).map(CompiledView::clock).orElse(relation);
        stream.rows().feed(new StreamClock(new Cell(Expiry.CLOCKS, Scopes.WORLD, name), stream.visible()));
    }

    public Relations withAllViews() {
        catalogue.viewNames().forEach(name -> open(Fragment.of(name)));
        return this;
    }

    /** Whether a relation that has been asked for stems from this one. */
    public boolean hasRead(String name) {
        return opened.containsKey(name) || opened.containsKey(name + TimeJoins.VERSIONS);
    }

    /** The declared topics that those relations stem from. */
    public Set<String> topics() {
        return topics;
    }

    public boolean readsBuiltIn() {
        return readsBuiltIn;
    }

    public Optional<ViewShape> shape(String view) {
        return Optional.ofNullable(views.get(view))
                .map(compiled -> compiled.presentation().shape());
    }

    /** The plan so far, in which nothing is served. */
    public SqlPlan plan() {
        return plan;
    }

    /** Serves the views among these names, and ends the compilation. */
    public SqlPlan serving(Collection<String> names) {
        return serving(names, Map.of());
    }

    /**
     * The same, within the limits of their topics.
     *
     * @param largestRows the most bytes of a row, for each topic that takes fewer than Cassandra does */
    public SqlPlan serving(Collection<String> names, Map<String, Integer> largestRows) {
        views.forEach((name, view) -> {
            if (names.contains(name)) {
                view.serve(plan, largestRows.getOrDefault(view.topic(), Integer.MAX_VALUE));
            }
        });
        return plan;
    }

    /** Keeps a relation's rows, each as the text of a {@link Tuple}, in the tallies of a view that shows none. */
    public void tap(Relation relation, String view) {
        tap(relation.rows(), relation.schema(), view);
    }

    /**
     * The same for a part of a one-off query, which is computed as a view would be.
     *
     * @throws TurnoutException if no view could; nothing has changed then
     */
    public void tap(LogicalPlan prepared, Respelled text, String view) {
        Lowering lowering = new Lowering(view, text);
        Lowered rows = Catalyst.about(text, () -> lowering.query(Optimiser.optimised(prepared)));
        lowering.requireStorable(prepared, rows.columns());
        lowering.commit(plan);
        tap(rows.outlet(), Lowered.schemaOf(rows.columns()), view);
    }

    private static void tap(Outlet rows, StructType schema, String view) {
        rows.feed((row, times, out) ->
                out.add(new Cell(view, Scopes.WORLD, row.id()), Tally.of().withElement(row.toText(schema)), times));
    }

    /** Whether a relation that has been asked for stems from this built-in table. */
    public boolean hasReadBuiltIn(String name) {
        return opened.containsKey(" " + name.toLowerCase(Locale.ROOT));
    }

    public List<TopicEncoder> encoders() {
        return views.values().stream().map(view -> view.encoder(declaring)).toList();
    }
}
