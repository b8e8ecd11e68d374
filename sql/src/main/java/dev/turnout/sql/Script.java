package dev.turnout.sql;

import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.sql.lower.Constants;
import dev.turnout.sql.lower.Declared;
import dev.turnout.sql.lower.Properties;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.sql.parse.Select;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Ownership;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Runs a script. All of it is checked against a copy of the catalogue first, so a faulty one changes nothing. */
public final class Script {
    private static final String AUTOCREATE = "defaults.topic.autocreate";

    /** Taken so that scripts written for Lenses and ksqlDB run. Results come with every micro-batch, from the start. */
    private static final Set<String> WITHOUT_EFFECT =
            Set.of("commit.interval.ms", "auto.offset.reset", "cache.max.bytes.buffering", "processing.guarantee");

    private static final Pattern ALL_OF =
            Pattern.compile("(?is)SELECT\\s*\\*\\s*FROM\\s+[`\"]?([\\w.-]+)[`\"]?(?:\\s+LIMIT\\s+0*([1-9]\\d{0,8}))?");

    private final Settings settings;
    private final Host host;
    private final Declarations declarations;
    private final Catalogue draft;
    private final Set<String> written;
    private boolean autocreate = true;

    public Script(Settings settings, Host host) {
        this.settings = settings;
        this.host = host;
        declarations = new Declarations(
                settings, host.java().publicViews(), host.java().topics().keySet());
        draft = copy(host.catalogue());
        written = draft.viewTopics();
    }

    private static Catalogue copy(Catalogue catalogue) {
        return Json.read(Json.write(catalogue), Catalogue.class);
    }

    public void run(List<SqlStatement> statements) {
        List<Runnable> steps = statements.stream().map(this::plan).toList();
        steps.forEach(Runnable::run);
    }

    private Runnable plan(SqlStatement statement) {
        if (statement instanceof SqlStatement.Create create) {
            return create(create);
        }
        if (statement instanceof SqlStatement.CreateTable table) {
            return declare(
                    "table " + table.name().text(),
                    "is defined",
                    () -> createCompacted(table.name()),
                    catalogue -> declarations.createTable(catalogue, table));
        }
        if (statement instanceof SqlStatement.DefineView view) {
            requireTopic(view.name(), view.name().text());
            Runnable declare = declare(
                    "view " + view.name().text(),
                    "is defined",
                    () -> createCompacted(view.name()),
                    catalogue -> declarations.defineView(catalogue, view));
            requireFree(view.name(), view.name(), view.name().text());
            return declare;
        }
        if (statement instanceof SqlStatement.Drop drop) {
            return declare(
                    (drop.onlyView() ? "view " : "") + drop.name().text(),
                    "is dropped",
                    () -> {},
                    catalogue -> declarations.drop(catalogue, drop));
        }
        if (statement instanceof SqlStatement.InsertValues insert) {
            Supplier<List<Outgoing>> messages = records(insert.table()).messages(insert);
            return () -> {
                host.send(messages.get());
                host.say(insert.rows().size() + " rows written to "
                        + insert.table().text());
            };
        }
        if (statement instanceof SqlStatement.Delete delete) {
            TableRecords records = records(delete.table());
            if (!records.table().table()) {
                throw delete.table().error("a stream's messages cannot be deleted");
            }
            Expression condition = new Constants(records.table()).condition(delete.where());
            return () -> host.say(records.delete(condition) + " rows deleted from "
                    + delete.table().text());
        }
        if (statement instanceof SqlStatement.SetOption option) {
            set(option);
            return () -> {};
        }
        Listings listings = new Listings(draft, settings.schemaRegistry(), host);
        return statement instanceof SqlStatement.OneOff select
                ? select(select.query())
                : statement instanceof SqlStatement.Describe describe
                        ? listings.describe(describe.name())
                        : statement instanceof SqlStatement.Explain explain
                                ? listings.explain(explain)
                                : listings.show(((SqlStatement.Show) statement).kind());
    }

    /**
     * Its topic keeps the timestamps that messages bring, since they are their ROWTIME. Kafka would count an old one
     * against its retention, so a stream's topic has none unless the statement asks for it.
     */
    private Runnable create(SqlStatement.Create create) {
        SqlStatement.Head head = create.head();
        if (create.select() != null) {
            requireTopic(head.name(), head.topic());
        }
        Map<String, String> config = new HashMap<>(Map.of(
                "message.timestamp.type",
                "CreateTime",
                "retention.ms",
                head.property("RETENTION_MS").map(Fragment::text).orElse("-1")));
        Properties properties = new Properties(head);
        Runnable declare = declare(
                (head.table() ? "table " : "stream ") + head.name().text(),
                "is defined",
                () -> {
                    if (!host.java().topics().containsKey(head.topic())) {
                        host.createTopic(
                                head.topic(),
                                config,
                                properties.number("PARTITIONS", 1),
                                properties.number("REPLICAS", settings.kafka().replication()));
                    }
                },
                catalogue -> declarations.create(catalogue, create));
        if (create.select() != null) {
            requireFree(head.name(), head.property("KAFKA_TOPIC").orElse(head.name()), head.topic());
        }
        boolean keyed = relations().open(head.name()).kind().isKeyed()
                || settings.outputs().containsValue(head.topic());
        config.put("cleanup.policy", keyed ? "compact" : "delete");
        return declare;
    }

    /** A topic that a view has now stays its own through a replacement, whatever others have added to it. */
    private void requireFree(Fragment name, Fragment place, String topic) {
        Relations relations = relations();
        relations.open(name);
        if (!written.contains(topic)
                && !relations.encoders().stream()
                        .filter(view -> view.topic().equals(topic))
                        .allMatch(host::isFree)) {
            throw place.error(String.valueOf(Ownership.refusal(topic).getMessage()));
        }
    }

    private void requireTopic(Fragment place, String topic) {
        if (!autocreate && !host.hasTopic(topic)) {
            throw place.error("the topic " + topic + " does not exist, and " + AUTOCREATE + " is false");
        }
    }

    private void createCompacted(Fragment name) {
        if (!host.java().topics().containsKey(name.text())) {
            host.createTopic(
                    name.text(),
                    Map.of("message.timestamp.type", "LogAppendTime", "cleanup.policy", "compact"),
                    settings.kafka().partitions(),
                    settings.kafka().replication());
        }
    }

    private Runnable declare(String what, String outcome, Runnable createTopic, Predicate<Catalogue> change) {
        boolean changes = change.test(draft);
        return () -> {
            createTopic.run();
            if (changes) {
                host.update(catalogue -> {
                    if (change.test(catalogue)) {
                        catalogue.revision = Math.max(catalogue.revision + 1, System.currentTimeMillis());
                    }
                });
            }
            host.say(what + " " + (changes ? outcome : "is unchanged"));
        };
    }

    private void set(SqlStatement.SetOption option) {
        String key = option.key().text().toLowerCase(Locale.ROOT);
        String value = option.value().text().replaceAll("['\"]", "").toLowerCase(Locale.ROOT);
        if (key.equals(AUTOCREATE) && value.matches("true|false")) {
            autocreate = value.equals("true");
        } else if (!WITHOUT_EFFECT.contains(key) && !key.startsWith("ksql.")) {
            throw option.key()
                    .error(key + " cannot be set to that; SET takes " + AUTOCREATE + " (true or false), ksql.*, "
                            + String.join(", ", new TreeSet<>(WITHOUT_EFFECT)));
        }
    }

    private TableRecords records(Fragment name) {
        return new TableRecords(
                relations()
                        .declared(name.text())
                        .orElseThrow(() -> name.error(
                                "there is no stream or table " + name.text() + " that is declared over a topic")),
                host);
    }

    private Relations relations() {
        return new Relations(draft, settings.schemaRegistry());
    }

    /** Checks a condition on a declared stream or table, and gives the search for what {@code forget} erases by it. */
    public MessageSearch search(String name, String condition) {
        Fragment given = Fragment.of(name);
        if (Relations.spelling(draft, name).filter(draft.viewNames()::contains).isPresent()) {
            throw new UsageException(name + " is a view: name the stream or table that it reads");
        }
        Declared table = relations()
                .declared(given.text())
                .orElseThrow(() -> new TurnoutException("no stream or table " + name + " is declared"));
        return new MessageSearch(
                table,
                new Constants(table).condition(ScriptParser.condition(condition, table.dialect())),
                host,
                settings.kafka().topic(KafkaSettings.REJECTS));
    }

    /** Checks a query against the catalogue as it is at this point. */
    public OneOff oneOff(Select query) {
        return new OneOff(
                query,
                new Relations(copy(draft), settings.schemaRegistry()),
                host.java().publicViews());
    }

    /** All of a view, or of a table in Lenses' dialect, is read as it stands, which needs no Spark. */
    private Runnable select(Select select) {
        Fragment text = select.text().at(0).with(select.text().text().strip());
        Matcher all = ALL_OF.matcher(text.text());
        if (all.matches()) {
            Optional<String> defined = Relations.spelling(draft, all.group(1));
            String name = defined.orElse(all.group(1));
            int limit = all.group(2) == null ? Integer.MAX_VALUE : Integer.parseInt(all.group(2));
            if (defined.isPresent()
                    ? draft.viewNames().contains(name)
                    : host.java().publicViews().stream()
                            .anyMatch(view -> view.name().equalsIgnoreCase(name))) {
                return () -> host.printView(name, limit);
            }
            if (draft.tables.containsKey(name)) {
                TableRecords records = records(text.with(name));
                return () -> host.print(
                        List.copyOf(records.paths().keySet()),
                        records.select().stream().limit(limit).toList());
            }
        }
        OneOff query = oneOff(select);
        return () -> host.select(query);
    }
}
