package dev.turnout.storage.control;

import dev.turnout.storage.kafka.Cut;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has been found in history, and decides how its messages are read. A generation has its own copy. */
public final class Findings implements Serializable {
    private static final long serialVersionUID = 1;

    /** By the name of a stream with {@code HISTORY} or a view with {@code RETENTION}: the time before which it has expired. */
    public Map<String, Long> cutoffs = new TreeMap<>();

    /** By topic. */
    public Map<String, List<Truncation>> truncations = new TreeMap<>();

    /** By a topic, a space and a schema's id: all that the id has stood for, the oldest first. */
    public Map<String, List<Kept>> schemas = new TreeMap<>();

    /**
     * The message that emptied a table in its database.
     *
     * @param table its name there; empty if the message gives none
     * @param position in the database's log
     */
    public record Truncation(
            String table,
            int epoch,
            int partition,
            long offset,
            long timestamp,
            @Nullable Long position) implements Serializable {}

    /**
     * A schema as a registry has it.
     *
     * @param type AVRO, PROTOBUF or JSON
     * @param references the text of each schema that it needs, by name, after those which that one needs
     */
    public record Schema(String type, String text, Map<String, String> references) implements Serializable {}

    /** One meaning of a schema's id. A registry that was reset gave it that meaning at some point between the two cuts. */
    public record Kept(Schema schema, Cut from, Cut to) implements Serializable {}

    /** How far each search has come, by {@link Search#topics its key}. */
    public record Progress(Findings findings, Map<String, Cut> searched) {}

    public boolean equalsInAll(Findings other) {
        return cutoffs.equals(other.cutoffs) && truncations.equals(other.truncations) && schemas.equals(other.schemas);
    }

    /** Whether every message that was read by the earlier ones means the same by these. */
    boolean agreeWith(Findings earlier) {
        return cutoffs.equals(earlier.cutoffs)
                && truncations.equals(earlier.truncations)
                && schemas.entrySet().containsAll(earlier.schemas.entrySet());
    }

    void addAll(Findings saved) {
        saved.cutoffs.forEach(cutoffs::putIfAbsent);
        saved.truncations.forEach(truncations::putIfAbsent);
        saved.schemas.forEach(schemas::putIfAbsent);
    }
}
