package dev.turnout.testkit;

import dev.turnout.core.flow.Clocks;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Keyed;
import dev.turnout.core.flow.Revision;
import dev.turnout.core.flow.StateSteps;
import dev.turnout.core.flow.Sum;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Both layers without Spark: a batch run's rows and state, and the speed layer's real steps on top of them. It serves
 * Turnout's own tests too, and is no stable interface.
 */
public final class Layers {
    private static final int RECORDS_PER_TASK = 50;

    private final Flow flow;
    private final Map<String, byte[]> state = new HashMap<>();
    private final Map<Cell, ViewRow> served = new HashMap<>();
    private final Set<String> thawed = new HashSet<>();
    private final List<Envelope> log = new ArrayList<>();
    private StateSteps steps;

    public Layers(Flow flow) {
        this.flow = flow;
        steps = recompute(Duration.ofDays(1));
    }

    /** Appends to the log, and runs a micro-batch. */
    public void stream(List<Envelope> records) {
        log.addAll(records);
        NavigableMap<Integer, Map<String, List<byte[]>>> levels = new TreeMap<>();
        route(shuffled(records, flow::parts), -1, levels);
        while (!levels.isEmpty()) {
            Map.Entry<Integer, Map<String, List<byte[]>>> level = levels.pollFirstEntry();
            List<Revision> revisions = new ArrayList<>();
            level.getValue().forEach((key, values) -> {
                if (steps.revises(key)) {
                    revisions.add(steps.revise(key, values.iterator(), state(key)));
                } else {
                    steps.row(Cell.of(key), values.iterator(), state(key))
                            .forEach((cell, change) -> served.compute(cell, (same, old) -> change.row()));
                }
            });
            route(shuffled(revisions, flow::sums), level.getKey(), levels);
        }
    }

    /** Puts the output of one step with the keys of the later steps that it is for. */
    private void route(Map<String, List<byte[]>> output, int from, Map<Integer, Map<String, List<byte[]>>> levels) {
        output.forEach((key, values) -> {
            int level = flow.levelOf(key);
            if (level <= from) {
                throw new IllegalStateException(flow.ownerOf(key) + " is fed by a step that is not before it");
            }
            levels.computeIfAbsent(level, same -> new HashMap<>())
                    .computeIfAbsent(key, same -> new ArrayList<>())
                    .addAll(values);
        });
    }

    /** Appends to the log, for the next batch run to find. */
    public void append(List<Envelope> records) {
        log.addAll(records);
    }

    /** The sums of a batch run over the log, by cell. */
    public Map<String, byte[]> sums() {
        return sums(wholes(), Horizon.NONE);
    }

    /** Replaces all rows and state by a recomputation from the log. */
    public void batch(Duration horizon) {
        steps = recompute(horizon);
    }

    private StateSteps recompute(Duration length) {
        state.clear();
        served.clear();
        Map<String, List<byte[]>> parts = wholes();
        Map<String, byte[]> entities = new HashMap<>();
        parts.forEach((key, whole) -> entities.put(key, whole.get(0)));
        entities.keySet().removeIf(key -> !Flow.isEntity(key));
        Clocks clocks = new Clocks();
        entities.forEach((key, entity) -> flow.advance(clocks, key, entity));
        Horizon horizon = clocks.minus(length);
        Map<String, byte[]> cold = new HashMap<>();
        entities.forEach((key, entity) -> (flow.isCold(key, entity, horizon) ? cold : state).put(key, entity));
        sums(parts, horizon).forEach((id, sum) -> {
            (flow.isColdSum(id, sum, horizon) ? cold : state).put(id, sum);
            served.putAll(flow.served(Cell.of(id), Sum.of(sum)));
        });
        StateSteps.Cold store = key -> {
            if (cold.containsKey(key)) {
                thawed.add(key);
            }
            return cold.get(key);
        };
        return new StateSteps(flow, horizon, store, store);
    }

    private Map<String, List<byte[]>> wholes() {
        Map<String, List<byte[]>> parts = shuffled(log, flow::parts);
        flow.seeds().forEach(seed -> parts.computeIfAbsent(seed.key(), key -> new ArrayList<>())
                .add(seed.value()));
        parts.replaceAll((key, its) -> List.of(flow.whole(key, its.iterator())));
        return parts;
    }

    private Map<String, byte[]> sums(Map<String, List<byte[]>> wholes, Horizon horizon) {
        List<Revision> revisions = new ArrayList<>();
        wholes.forEach((key, whole) -> revisions.add(flow.contributionOf(key, whole.get(0), horizon)));
        NavigableMap<Integer, Map<String, List<byte[]>>> levels = new TreeMap<>();
        route(shuffled(revisions, flow::sums), 0, levels);
        Map<String, byte[]> sums = new HashMap<>();
        while (!levels.isEmpty()) {
            Map.Entry<Integer, Map<String, List<byte[]>>> level = levels.pollFirstEntry();
            revisions.clear();
            level.getValue().forEach((id, parts) -> {
                Sum whole = Sum.merge(parts.iterator());
                sums.put(id, whole.toBytes());
                if (flow.isOperators(id)) {
                    revisions.add(flow.operate(id, whole));
                }
            });
            route(shuffled(revisions, flow::sums), level.getKey(), levels);
        }
        return sums;
    }

    /** Splits the input among several tasks, and groups their output by key, the last task's first. */
    private static <T> Map<String, List<byte[]>> shuffled(List<T> input, Function<Iterator<T>, Iterator<Keyed>> task) {
        Map<String, List<byte[]>> groups = new HashMap<>();
        for (int from = 0; from < input.size(); from += RECORDS_PER_TASK) {
            task.apply(input.subList(from, Math.min(input.size(), from + RECORDS_PER_TASK))
                            .iterator())
                    .forEachRemaining(keyed -> groups.computeIfAbsent(keyed.key(), key -> new ArrayList<>())
                            .add(keyed.value()));
        }
        groups.values().forEach(Collections::reverse);
        return groups;
    }

    private StateSteps.State state(String key) {
        return new StateSteps.State() {
            @Override
            public byte @Nullable [] get() {
                return state.get(key);
            }

            @Override
            public void set(byte @Nullable [] value) {
                state.compute(key, (same, old) -> value);
            }
        };
    }

    public Map<Cell, ViewRow> served() {
        return served;
    }

    /** A scope's rows, in served order. */
    public List<ViewRow> rows(String view, String scope) {
        return served.entrySet().stream()
                .filter(row ->
                        row.getKey().view().equals(view) && row.getKey().scope().equals(scope))
                .map(Map.Entry::getValue)
                .sorted(ViewRow.ORDER)
                .toList();
    }

    /** The streaming state, by key. */
    public Map<String, byte[]> state() {
        return state;
    }

    /** The keys that the speed layer has found in the cold store. */
    public Set<String> thawed() {
        return thawed;
    }
}
