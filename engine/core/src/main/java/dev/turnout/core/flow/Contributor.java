package dev.turnout.core.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.plan.FactReader;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Origin;
import dev.turnout.core.record.Rejected;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a plan's readers over facts. A reader that fails adds nothing for that fact, which becomes a reject. */
final class Contributor {
    private final Plan plan;
    private final Attempts attempts;
    private final Map<Class<?>, List<FactReader<?>>> readers = new HashMap<>();
    private long bytes;

    Contributor(Plan plan, Attempts attempts) {
        this.plan = plan;
        this.attempts = attempts;
    }

    /** Returns roughly by how many bytes the table's tallies grew. */
    long add(Revision revision, Function<Cell, Sum> table) {
        bytes = 0;
        for (Object fact : revision.withdrawn()) {
            add(fact, null, -1, false, table);
        }
        for (Object fact : revision.added()) {
            add(fact, null, 1, revision.cold(), table);
        }
        for (Revision.Addition addition : revision.tallies()) {
            add(table.apply(addition.cell()), addition.tally(), addition.times(), addition.cold());
        }
        return bytes;
    }

    /** Adds what a fact without an identity contributes. Returns roughly by how many bytes the tallies grew. */
    long append(Object fact, Envelope record, Function<Cell, Sum> table) {
        bytes = 0;
        add(fact, record, 1, false, table);
        return bytes;
    }

    private void add(Object given, @Nullable Envelope record, int sign, boolean cold, Function<Cell, Sum> table) {
        Object fact = given instanceof Entity.Traced traced ? traced.fact() : given;
        Origin origin = given instanceof Entity.Traced traced ? traced.origin() : null;
        attempts.into((cell, tally, times) -> add(table.apply(cell), tally, sign * times, cold));
        for (FactReader<?> reader : readers.computeIfAbsent(fact.getClass(), this::readersOf)) {
            read(reader, fact, record, origin);
        }
        attempts.finish(1);
    }

    private <T> void read(FactReader<T> reader, Object given, @Nullable Envelope record, @Nullable Origin origin) {
        T fact = reader.input().cast(given);
        if (!reader.reads(fact)) {
            return;
        }
        attempts.attempt(
                reader.name(),
                reader.isUsers(),
                why -> record == null
                        ? reader.reject(why, fact, origin)
                        : Rejected.of(
                                why,
                                new String(requireNonNullElse(record.value(), new byte[0]), UTF_8),
                                record.origin()),
                out -> reader.contribute(fact, out));
    }

    private void add(Sum sum, Tally tally, long times, boolean cold) {
        int before = sum.tally().elements().size();
        sum.add(tally, times, cold);
        if (sum.tally().elements().size() > before) {
            for (String element : tally.elements().keySet()) {
                bytes += 80 + element.length();
            }
        }
    }

    private List<FactReader<?>> readersOf(Class<?> type) {
        return plan.readers().stream()
                .filter(reader -> reader.input().isAssignableFrom(type))
                .toList();
    }
}
