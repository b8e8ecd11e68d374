package dev.turnout.sql.lower;

import static java.util.Objects.requireNonNull;

import dev.turnout.api.UnreadableException;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.RowMaker;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.parse.Select;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Expiry;
import dev.turnout.storage.control.Findings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A catalogue's streams that have a {@code HISTORY}, and its views that have a {@code RETENTION}. */
public final class Expiries implements Expiry {
    private static final long serialVersionUID = 1;

    private final Map<String, Long> spans = new TreeMap<>();
    private final Map<String, Declared> streams = new TreeMap<>();
    private final Findings findings;
    private final SqlPlan plan;
    private final Set<String> read;
    private final boolean readsBuiltIn;

    public Expiries(Catalogue catalogue, Secret registry) {
        findings = catalogue.findings;
        Relations relations = new Relations(catalogue, registry);
        catalogue.statements.forEach((name, stored) -> {
            SqlStatement.Create create = SqlStatement.Create.of(stored);
            long span = Optional.ofNullable(create.select())
                    .map(Select::window)
                    .map(Select.Window::retention)
                    .orElseGet(new Properties(create.head())::history);
            if (span > 0) {
                spans.put(name, span);
                relations.keepClock(name);
                relations.declared(name).ifPresent(stream -> streams.put(stream.topic(), stream));
            }
        });
        plan = relations.plan();
        plan.add(whole -> whole.add(new Clock()));
        read = relations.topics();
        readsBuiltIn = relations.readsBuiltIn();
    }

    private record Clock() implements RowMaker {
        @Override
        public ViewShape shape() {
            return ViewShape.internal(CLOCKS, ViewShape.Exposure.UNRANKED, List.of("name"));
        }

        @Override
        public int level() {
            return Lowering.MOST_LEVELS + 1;
        }

        @Override
        public Optional<ViewRow> row(String key, Tally tally) {
            return Optional.of(new ViewRow(key, tally.peak(0), "{}"));
        }
    }

    @Override
    public Optional<Plan.Part> clocks() {
        return spans.isEmpty() ? Optional.empty() : Optional.of(plan);
    }

    @Override
    public boolean reads(String topic, String label) {
        return read.contains(topic) || (readsBuiltIn && !label.equals(Envelope.DECLARED));
    }

    @Override
    public void set(List<ViewRow> clocks) {
        findings.cutoffs.clear();
        clocks.forEach(clock -> findings.cutoffs.put(
                clock.key(),
                Math.min(clock.measure(), System.currentTimeMillis()) - requireNonNull(spans.get(clock.key()))));
    }

    @Override
    public Set<String> topics() {
        return streams.keySet();
    }

    /** A message whose time cannot be read stays, as the reject that it is. */
    @Override
    public boolean isExpired(Envelope message) {
        Declared stream = streams.get(message.topic());
        Long cutoff = stream == null ? null : findings.cutoffs.get(stream.name());
        try {
            return stream != null
                    && cutoff != null
                    && stream.read(message).stream()
                            .anyMatch(change ->
                                    change.row().values()[stream.columns().size()] instanceof Long time
                                            && time < cutoff);
        } catch (UnreadableException e) {
            return false;
        }
    }
}
