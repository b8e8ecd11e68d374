package dev.turnout.sql.offline;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.sql.Host;
import dev.turnout.sql.OneOff;
import dev.turnout.storage.control.Catalogue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A catalogue and topics with no server, for {@code report} and {@code test}. */
public class MemoryLog implements Host {
    private final Plan java;
    private final Consumer<String> notices;
    private final Catalogue catalogue = new Catalogue();
    private final Spool log = new Spool();
    private final long started = System.currentTimeMillis();

    /** For each topic that was deleted, the offset that the log had then. */
    private final Map<String, Long> deleted = new HashMap<>();

    private Consumer<Envelope> reader = log::add;
    private Function<String, List<Outgoing>> coming = topic -> List.of();
    private long offset;

    public MemoryLog(Plan java, Consumer<String> notices) {
        this.java = java;
        this.notices = notices;
    }

    /**
     * Tells it of messages to come.
     *
     * @param sample gives some of the messages that a topic will be sent, for a declaration that takes its columns from them
     */
    public void expect(Function<String, List<Outgoing>> sample) {
        coming = sample;
    }

    /** Every message that has been kept, in order. */
    public void forEach(Consumer<Envelope> out) {
        log.forEach(message -> {
            if (message.offset() >= deleted.getOrDefault(message.topic(), 0L)) {
                out.accept(message);
            }
        });
    }

    /** Has it keep nothing from now on. */
    void passTo(Consumer<Envelope> next) {
        reader = next;
    }

    @Override
    public void send(List<Outgoing> messages) {
        messages.forEach(message -> reader.accept(received(message, offset++)));
    }

    protected Envelope received(Outgoing message, long place) {
        Long own = java.topics().containsKey(message.topic()) ? null : message.timestamp();
        return new Envelope(
                java.topics().getOrDefault(message.topic(), Envelope.DECLARED),
                message.topic(),
                0,
                0,
                place,
                requireNonNullElse(own, started),
                message.key(),
                message.value(),
                message.headers());
    }

    @Override
    public void read(String topic, Consumer<Envelope> out) {
        forEach(message -> {
            if (message.topic().equals(topic)) {
                out.accept(message);
            }
        });
    }

    @Override
    public List<Envelope> earliest(String topic, int count) {
        List<Envelope> all = new ArrayList<>();
        read(topic, all::add);
        return all.subList(0, Math.min(count, all.size()));
    }

    @Override
    public List<Envelope> latest(String topic, int count) {
        List<Envelope> all = new ArrayList<>(earliest(topic, Integer.MAX_VALUE));
        coming.apply(topic).forEach(message -> all.add(received(message, offset + all.size())));
        return all.subList(Math.max(0, all.size() - count), all.size());
    }

    @Override
    public Catalogue catalogue() {
        return catalogue;
    }

    @Override
    public void update(Consumer<Catalogue> change) {
        change.accept(catalogue);
    }

    @Override
    public Plan java() {
        return java;
    }

    @Override
    public boolean hasTopic(String name) {
        return true;
    }

    @Override
    public Map<String, Integer> topics() {
        return catalogue.allTopics().stream()
                .collect(Collectors.toMap(topic -> topic, topic -> 1, Integer::max, TreeMap::new));
    }

    @Override
    public boolean isOurs(String topic) {
        return true;
    }

    @Override
    public void deleteTopic(String name) {
        deleted.put(name, offset);
    }

    @Override
    public boolean isFree(RowEncoder view) {
        return true;
    }

    /** A topic in memory exists as soon as it is named. */
    @Override
    public void createTopic(String name, Map<String, String> config, int partitions, int replicas) {}

    /** Nothing lasts, so there is nothing to confirm. */
    @Override
    public void say(String message) {}

    @Override
    public void print(List<String> columns, List<ObjectNode> rows) {
        passOver();
    }

    @Override
    public void printView(String name, int limit) {
        passOver();
    }

    @Override
    public void select(OneOff query) {
        passOver();
    }

    private void passOver() {
        notices.accept("A statement that only prints is passed over: report prints the view that --view names.");
    }
}
