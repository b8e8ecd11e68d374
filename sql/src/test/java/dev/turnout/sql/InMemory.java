package dev.turnout.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.builtin.BuiltIn;
import dev.turnout.core.extension.Extensions;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.offline.MemoryLog;
import dev.turnout.sql.parse.Macros;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.testkit.Layers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.Encoders;
import scala.Tuple2;

/** Scripts and messages through both layers' real steps, with no server. A change to the catalogue starts a batch run. */
final class InMemory extends MemoryLog {
    static final Settings SETTINGS = Settings.of(SettingsLoader.load(List.of(), Map.of()));

    final List<ObjectNode> printed = new ArrayList<>();
    final List<String> said = new ArrayList<>();
    private final Plan.Part java;
    private final List<Envelope> unread = new ArrayList<>();
    private Layers layers;

    InMemory() {
        this(Extensions.of(BuiltIn.PLAIN));
    }

    InMemory(Plan.Part java) {
        super(new Flow(java).plan(), notice -> {});
        this.java = java;
    }

    InMemory run(String script) {
        new Script(SETTINGS, this).run(ScriptParser.parse(script, new Macros(() -> catalogue().types)));
        return this;
    }

    Relations relations() {
        return new Relations(catalogue(), new Secret("")).withAllViews();
    }

    Layers layers() {
        if (layers == null) {
            layers = new Layers(org.apache.commons.lang3.SerializationUtils.clone(
                    new Flow(java, relations().serving(catalogue().viewNames()))));
            layers.stream(log());
        }
        return layers;
    }

    List<Envelope> log() {
        List<Envelope> log = new ArrayList<>();
        forEach(log::add);
        return log;
    }

    InMemory put(String topic, Object key, String value) {
        send(List.of(message(topic, key, value)));
        return this;
    }

    static Outgoing message(String topic, Object key, String value) {
        return new Outgoing(
                topic,
                null,
                key == null ? null : key.toString().getBytes(UTF_8),
                value == null ? null : value.getBytes(UTF_8));
    }

    /** Sends the rows of views to their topics, where a stream or a table reads those. */
    InMemory withViewTopics() {
        ViewTopics topics =
                new ViewTopics(catalogue(), new Secret(""), catalogue().viewNames());
        topics.fill(
                new Flow(topics.plan()).plan().lineage(),
                () -> new Rows() {
                    @Override
                    public Optional<ViewRow> get(String view, String scope, String key) {
                        return Optional.ofNullable(layers().served().get(new Cell(view, scope, key)));
                    }

                    @Override
                    public void scan(String view, String scope, Consumer<ViewRow> out) {
                        layers().rows(view, scope).forEach(out);
                    }
                },
                this::send);
        return this;
    }

    /** The reason for each reject that is listed for a view. */
    List<String> rejects(String view) {
        return layers().rows(OwnViews.REJECTS.name(), "world").stream()
                .map(ViewRow::columns)
                .filter(reject -> reject.path("origin").asText().equals("view " + view))
                .map(reject -> reject.path("reason").asText())
                .toList();
    }

    List<String> rows(String view) {
        return rows(view, "world");
    }

    /** With single quotes, for the sake of the expectations. */
    List<String> rows(String view, String scope) {
        return layers().rows(view, scope).stream()
                .map(row -> row.json().replace('"', '\''))
                .toList();
    }

    @Override
    public void send(List<Outgoing> messages) {
        Layers running = layers();
        unread.clear();
        super.send(messages);
        running.stream(List.copyOf(unread));
    }

    @Override
    protected Envelope received(Outgoing message, long place) {
        Envelope plain = super.received(message, place);
        unread.add(new Envelope(
                plain.source(),
                plain.topic(),
                0,
                0,
                place,
                requireNonNullElse(message.timestamp(), 0L),
                plain.key(),
                plain.value(),
                plain.headers()));
        return unread.get(unread.size() - 1);
    }

    @Override
    public void update(Consumer<Catalogue> change) {
        super.update(change);
        layers = null;
    }

    @Override
    public void say(String message) {
        said.add(message);
    }

    @Override
    public void print(List<String> columns, List<ObjectNode> rows) {
        printed.addAll(rows);
    }

    @Override
    public void printView(String name, int limit) {
        throw new UnsupportedOperationException("read it with rows");
    }

    @Override
    public void select(OneOff query) {
        Flow flow = new Flow(java, query.plan());
        Layers batch = new Layers(flow);
        batch.append(log());
        List<Tuple2<String, byte[]>> sums = batch.sums().entrySet().stream()
                .map(sum -> new Tuple2<>(sum.getKey(), sum.getValue()))
                .toList();
        OneOff.Result result = query.run(
                Oracle.SPARK,
                Oracle.SPARK.createDataset(sums, Encoders.tuple(Encoders.STRING(), Encoders.BINARY())),
                flow,
                Integer.MAX_VALUE);
        printed.addAll(result.rows());
        said.addAll(result.failures());
    }
}
