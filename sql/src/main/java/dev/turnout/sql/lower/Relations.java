package dev.turnout.sql.lower;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.plan.Lineage;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.analyse.Catalyst;
import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.analyse.Optimiser;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.parse.Select;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.sql.run.Grouping;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.Presentation;
import dev.turnout.sql.run.TopicEncoder;
import dev.turnout.storage.control.Catalogue;
import java.util.Arrays;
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
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/** One compilation of a catalogue. A relation is compiled when it is first asked for, with all that it reads. */
public final class Relations {
    private final Catalogue catalogue;
    private final Secret registry;
    private final SqlPlan plan = new SqlPlan();
    private final BuiltInTables builtIn = new BuiltInTables(plan);
    private final Map<String, Relation> opened = new HashMap<>();
    private final Map<String, ViewCompiler.Compiled> views = new LinkedHashMap<>();
    private final Set<String> underWay = new HashSet<>();
    private final Set<String> topics = new TreeSet<>();
    private boolean readsBuiltIn;

    public Relations(Catalogue catalogue, Secret registry) {
        this.catalogue = catalogue;
        this.registry = registry;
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
                .map(table -> Declared.of(table, registry))
                .or(() -> Optional.ofNullable(catalogue.statements.get(spelt))
                        .filter(stored -> !stored.view())
                        .map(stored -> Declared.of(SqlStatement.Create.of(stored), registry)));
    }

    /** What the catalogue has hides a built-in table of the same name, unless only that is spelt so in Lenses' dialect. */
    private Relation open(Fragment name, Dialect dialect, Predicate<String> mentioned) {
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
        return known != null
                ? known
                : declared(spelt)
                        .map(this::open)
                        .orElseGet(() -> define(
                                lenses != null
                                        ? SqlStatement.DefineView.of(lenses)
                                        : SqlStatement.Create.of(requireNonNull(catalogue.statements.get(spelt)))));
    }

    public Relation open(Fragment name) {
        return open(name, Dialect.KSQL, column -> true);
    }

    /** For a one-off query, which may read only some of a post's fields. */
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

    private Relation open(Declared declared) {
        DeclaredSource source = new DeclaredSource(declared, declared.schema(), new Outlet());
        plan.add(source);
        topics.add(declared.topic());
        Relation relation = new Relation(
                declared.name(),
                source.schema(),
                declared.columns().size(),
                declared.keys(),
                declared.table() ? Kind.TABLE : Kind.STREAM,
                0,
                source.rows(),
                declared.key().format(),
                declared.value().format(),
                plan.step(declared.topic(), "TOPIC", ""),
                Lineage.source(source),
                declared.table() ? null : declared.topic(),
                declared.timedBy());
        opened.put(declared.name(), relation);
        return relation;
    }

    /** Compiles a definition, in place of any that the catalogue has under its name. Errors have their place in it. */
    public Relation define(SqlStatement definition) {
        if (definition instanceof SqlStatement.DefineView view) {
            return define(new SqlStatement.Head(view.name(), true, false, false, Map.of(), ""), view.query());
        }
        SqlStatement.Create create = (SqlStatement.Create) definition;
        Select select = create.select();
        return select == null ? open(Declared.of(create, registry)) : define(create.head(), select);
    }

    private Relation define(SqlStatement.Head head, Select select) {
        String name = head.name().text();
        underWay.add(name);
        ViewCompiler.Compiled view = new ViewCompiler(
                        head,
                        select,
                        select.toSpark(true, this::has),
                        input -> open(input, select.dialect(), select.mentions()))
                .compile(plan);
        underWay.remove(name);
        views.put(name, view);
        opened.put(name, view.relation());
        return view.relation();
    }

    public Relations withAllViews() {
        catalogue.viewNames().forEach(name -> open(Fragment.of(name)));
        return this;
    }

    /** Whether a relation that has been asked for stems from this one. */
    public boolean hasRead(String name) {
        return opened.containsKey(name);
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
            Presentation presentation =
                    view.presentation().within(largestRows.getOrDefault(view.topic(), Integer.MAX_VALUE));
            Grouping grouping = view.grouping();
            if (!names.contains(name)) {
                return;
            }
            plan.add(whole -> whole.publish(presentation.shape()));
            if (grouping != null && !view.relation().rows().isRead() && presentation.scope() < 0) {

                plan.add(grouping.serve(view.relation().rows(), presentation));
            } else {
                view.relation().rows().feed(presentation);
                plan.add(whole -> whole.add(presentation.ofRows()));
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

    public List<RowEncoder> encoders() {
        return views.values().stream().<RowEncoder>map(this::encoder).toList();
    }

    private TopicEncoder encoder(ViewCompiler.Compiled view) {
        Relation relation = view.relation();
        ViewShape shape = view.presentation().shape();
        StructField[] fields = relation.columns().fields();
        int keys = shape.keys().size();
        Function<StructField[], StructType> wire = some -> new StructType(Stream.of(some)
                .map(field -> DataTypes.createStructField(
                        field.name(),
                        view.dialect() == Dialect.LENSES ? onTheWire(field.dataType(), relation) : field.dataType(),
                        true))
                .toArray(StructField[]::new));
        return TopicEncoder.of(
                shape,
                view.topic(),
                relation.kind() == Kind.STREAM,
                Stream.of(fields).map(StructField::dataType).toList(),
                new Serde(
                        relation.keyFormat(),
                        wire.apply(Arrays.copyOf(fields, shape.grain() == ViewShape.Grain.WINDOW ? keys - 2 : keys)),
                        view.topic() + "-key",
                        registry),
                new Serde(
                        relation.valueFormat(),
                        wire.apply(Arrays.copyOfRange(fields, keys, fields.length)),
                        view.topic() + "-value",
                        registry));
    }

    /** The type that a view in Lenses' dialect writes. Bare Avro carries no schema, so its consumers depend on these. */
    private DataType onTheWire(DataType type, Relation relation) {
        boolean bare = !registry.isSet()
                && (relation.keyFormat().kind() == Serde.Kind.AVRO
                        || relation.valueFormat().kind() == Serde.Kind.AVRO);
        return type instanceof FloatType || (bare && type instanceof DecimalType)
                ? DataTypes.DoubleType
                : type instanceof DateType || type instanceof TimestampType ? DataTypes.StringType : type;
    }
}
