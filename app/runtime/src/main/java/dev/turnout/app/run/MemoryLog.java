package dev.turnout.app.run;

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
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A catalogue and topics in memory, for {@code report}. */
public final class MemoryLog implements Host {
    private final Plan java;
    private final Consumer<String> notices;
    private final Catalogue catalogue = new Catalogue();
    private final List<Envelope> log = new ArrayList<>();
    private final long started = System.currentTimeMillis();
    private Consumer<Envelope> reader = log::add;
    private long offset;

    public MemoryLog(Plan java, Consumer<String> notices) {
        this.java = java;
        this.notices = notices;
    }

    /** Hands over what the script has written, and from now on, keeps nothing. */
    void drainTo(Consumer<Envelope> next) {
        log.forEach(next);
        log.clear();
        reader = next;
    }

    @Override
    public void send(List<Outgoing> messages) {
        for (Outgoing message : messages) {
            Long own = java.topics().containsKey(message.topic()) ? null : message.timestamp();
            reader.accept(new Envelope(
                    java.topics().getOrDefault(message.topic(), Envelope.DECLARED),
                    message.topic(),
                    0,
                    0,
                    offset++,
                    requireNonNullElse(own, started),
                    message.key(),
                    message.value()));
        }
    }

    @Override
    public void read(String topic, Consumer<Envelope> out) {
        log.stream().filter(record -> record.topic().equals(topic)).forEach(out);
    }

    @Override
    public List<Envelope> latest(String topic, int count) {
        return List.of();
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
