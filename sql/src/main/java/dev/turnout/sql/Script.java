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
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Runs a script. All of it is checked against a copy of the catalogue first, so a faulty one changes nothing. */
public final class Script {
    private static final String AUTOCREATE = "defaults.topic.autocreate";

    /** Taken so that scripts written for Lenses and ksqlDB run. Results come with every micro-batch, from the start. */
    private static final Pattern WITHOUT_EFFECT = Pattern.compile(
            "(ksql|producer|consumer|cache|statestore|max|num|fetch)\\..*|commit.interval.ms|auto.offset.reset|processing.guarantee|replication.factor");

    private static final Pattern ALL_OF =
            Pattern.compile("(?is)SELECT\\s*\\*\\s*FROM\\s+[`\"]?([\\w.-]+)[`\"]?(?:\\s+LIMIT\\s+0*([1-9]\\d{0,8}))?");

    private final Settings settings;
    private final Host host;
    private final Declarations declarations;
    private final Amendments amendments;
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
        amendments = new Amendments(declarations);
        amendments.learn(draft, host.java().functions().values());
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
            return create(completed(create));
        }
        if (statement instanceof SqlStatement.InsertSelect insert) {
            return declare(
                    "the query into " + insert.stream().text(),
                    "is defined",
                    () -> {},
                    catalogue -> amendments.insert(catalogue, insert));
        }
        if (statement instanceof SqlStatement.AddColumns alter) {
            return declare(
                    alter.name().text(), "is altered", () -> {}, catalogue -> amendments.addColumns(catalogue, alter));
        }
        if (statement instanceof SqlStatement.NameType type) {
            return declare(
                    "type " + type.name().text(),
                    type.type() == null ? "is dropped" : "is defined",
                    () -> {},
                    catalogue -> Amendments.nameType(catalogue, type));
        }
        if (statement instanceof SqlStatement.Terminate query) {
            return terminate(query.id());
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
            return drop(drop);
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
        return listing(statement);
    }

    private Runnable listing(SqlStatement statement) {
        Listings listings = new Listings(draft, settings.schemaRegistry(), host);
        if (statement instanceof SqlStatement.Print print) {
            return listings.print(print);
        }
        if (statement instanceof SqlStatement.DescribeTopic describe) {
            return listings.describeTopic(describe.topic());
        }
        return statement instanceof SqlStatement.OneOff select
                ? select(select.query())
                : statement instanceof SqlStatement.Describe describe
                        ? listings.describe(describe.name())
                        : statement instanceof SqlStatement.Explain explain
                                ? listings.explain(explain)
                                : listings.show(((SqlStatement.Show) statement).kind());
    }

    /** Columns that were found once stay as they are, until the declaration is replaced. */
    private SqlStatement.Create completed(SqlStatement.Create create) {
        return Relations.spelling(draft, create.head().name().text())
                .map(draft.statements::get)
                .filter(known -> create.select() == null
                        && create.columns().isEmpty()
                        && !create.head().replace()
                        && !known.view()
                        && known.topic().equals(create.head().topic()))
                .map(SqlStatement.Create::of)
                .orElseGet(() -> new Inference(settings.schemaRegistry(), host).completed(create));
    }

    private Runnable terminate(Fragment id) {
        return Amendments.inserting(draft, id.text())
                .map(stream -> declare(
                        "the query " + id.text(),
                        "is ended, and its rows leave " + stream.name(),
                        () -> {},
                        catalogue -> amendments.terminate(catalogue, id)))
                .orElse(() -> host.say("TERMINATE " + id.text()
                        + " does nothing: a view is kept exact until DROP ends it, and no INSERT has that id"));
    }

    private Runnable drop(SqlStatement.Drop drop) {
        Optional<String> topic = Relations.spelling(draft, drop.name().text())
                .filter(name -> drop.deletesTopic())
                .map(name -> Optional.ofNullable(draft.statements.get(name))
                        .map(Catalogue.Statement::topic)
                        .orElse(name));
        Runnable declare = declare(
                (drop.onlyView() ? "view " : "") + drop.name().text(),
                "is dropped",
                () -> {},
                catalogue -> declarations.drop(catalogue, drop));
        topic.filter(name -> draft.allTopics().contains(name)
                        || host.java().topics().containsKey(name)
                        || settings.kafka().topics().containsValue(name)
                        || !host.isOurs(name))
                .ifPresent(name -> {
                    throw drop.name()
                            .error(
                                    "the topic " + name
                                            + " is read by something else, or holds records that another program wrote: DROP without DELETE TOPIC");
                });
        return () -> {
            declare.run();
            topic.ifPresent(name -> {
                host.deleteTopic(name);
                host.say("topic " + name + " is deleted");
            });
        };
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
                    amendments.learn(catalogue, host.java().functions().values());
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
        } else if (!WITHOUT_EFFECT.matcher(key).matches()) {
            throw option.key()
                    .error(key + " cannot be set to that; SET takes " + AUTOCREATE
                            + " (true or false), and those of ksqlDB and Kafka's clients, which do nothing");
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
        if (relations().declared(name).isEmpty()
                && Relations.spelling(draft, name).isPresent()) {
            throw new UsageException(name + " is a view: name the stream or table that it reads");
        }
        Declared table = relations()
                .declared(name)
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
