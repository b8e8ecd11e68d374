package dev.turnout.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.api.UnreadableException;
import dev.turnout.core.record.Envelope;
import dev.turnout.sql.lower.Constants;
import dev.turnout.sql.lower.Declared;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Finds what {@code forget --from} erases: the messages that meet a condition, and the rejects whose text holds a value
 * that the condition asks for. In a table, a key's earlier messages go with a later one, or they would count again.
 */
public record MessageSearch(Declared table, Expression condition, Host host, String rejectsTopic) {
    public String topic() {
        return table.topic();
    }

    /**
     * Reads the topic and the rejects.
     *
     * @param found takes each message, and whether it is a reject */
    public void run(BiConsumer<Envelope, Boolean> found) {
        Predicate<Envelope> named = named();
        Map<String, List<Envelope>> lastMatches = new HashMap<>();
        host.read(table.topic(), message -> {
            try {
                List<Declared.Change> read = table.everyChange(message);
                // In a stream, a message with no value is no row, but its key may still name someone.
                if (read.isEmpty() && named.test(message)) {
                    found.accept(message, false);
                }
                read.stream().filter(change -> change.row().passes(condition)).forEach(change -> {
                    if (table.table()) {
                        remember(lastMatches.computeIfAbsent(change.row().id(), key -> new ArrayList<>(1)), message);
                    } else {
                        found.accept(message, false);
                    }
                });
            } catch (UnreadableException e) {
                if (named.test(message)) {
                    found.accept(message, true);
                }
            }
        });
        if (!lastMatches.isEmpty()) {
            host.read(table.topic(), message -> readable(message).stream()
                    .filter(change -> lastMatches.getOrDefault(change.row().id(), List.of()).stream()
                            .anyMatch(match -> !isAfter(message, match)))
                    .findAny()
                    .ifPresent(change -> found.accept(message, false)));
        }
        host.read(rejectsTopic, reject -> {
            if (named.test(reject)) {
                found.accept(reject, true);
            }
        });
    }

    private List<Declared.Change> readable(Envelope message) {
        try {
            return table.everyChange(message);
        } catch (UnreadableException e) {
            return List.of();
        }
    }

    private static void remember(List<Envelope> last, Envelope match) {
        if (last.stream().allMatch(known -> isAfter(match, known) || known.partition() != match.partition())) {
            last.removeIf(known -> known.partition() == match.partition());
            last.add(new Envelope(
                    match.source(),
                    match.topic(),
                    match.epoch(),
                    match.partition(),
                    match.offset(),
                    match.timestamp(),
                    null,
                    null));
        }
    }

    private static boolean isAfter(Envelope one, Envelope other) {
        return one.epoch() != other.epoch()
                ? one.epoch() > other.epoch()
                : one.partition() == other.partition()
                        ? one.offset() > other.offset()
                        : one.arrival().compareTo(other.arrival()) > 0;
    }

    /** A reject has no columns to test, so it goes if it holds, as a whole word, a value that the condition equates. */
    private Predicate<Envelope> named() {
        List<String> values = new Constants(table)
                .equated(condition).stream()
                        .filter(value -> !value.isBlank())
                        .map(Pattern::quote)
                        .toList();
        Pattern words = Pattern.compile("(?<![\\p{L}\\p{N}])(?:" + String.join("|", values) + ")(?![\\p{L}\\p{N}])");
        // The key on the rejects topic is the origin and the reason, whose line numbers name nobody.
        return reject -> !values.isEmpty()
                && Stream.of(reject.topic().equals(rejectsTopic) ? null : reject.key(), reject.value())
                        .anyMatch(bytes -> bytes != null
                                && words.matcher(new String(bytes, UTF_8)).find());
    }
}
