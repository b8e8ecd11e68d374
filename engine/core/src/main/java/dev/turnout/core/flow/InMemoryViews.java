package dev.turnout.core.flow;

import static java.util.Objects.requireNonNull;

import dev.turnout.api.Person;
import dev.turnout.core.plan.Operator;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewRow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** A batch run in one process, for {@code report}. Memory grows with the number of distinct entities and rows. */
public final class InMemoryViews {
    private final Flow flow;
    private final Map<String, EntityReader.Part> entities = new HashMap<>();
    private final Map<Cell, Sum> appended = new HashMap<>();
    private final Set<Person> erased = new HashSet<>();

    public InMemoryViews(Flow flow) {
        this.flow = flow;
    }

    public void add(Envelope record) {
        EntityReader.Reading reading = flow.reader().read(record);
        erased.addAll(reading.erasures);
        reading.parts.forEach(part -> entities.merge(
                part.key(),
                part,
                (known, more) -> new EntityReader.Part(
                        known.key(),
                        known.entity().absorb(more.entity()),
                        known.owner() != null ? known.owner() : more.owner())));
        reading.facts.forEach(fact ->
                flow.contributor().append(fact, record, cell -> appended.computeIfAbsent(cell, same -> new Sum())));
    }

    public Rows rows() {
        Map<Cell, Sum> sums = new HashMap<>();
        Function<Cell, Sum> table = cell -> sums.computeIfAbsent(cell, same -> new Sum());
        appended.forEach((cell, sum) -> table.apply(cell).add(sum.tally(), 1, false));
        flow.plan().seeds().forEach(cell -> table.apply(cell).add(Tally.ONE, 1, false));
        entities.values().stream()
                .filter(part -> !erased.contains(part.owner()))
                .forEach(part -> flow.contributor()
                        .add(
                                Revision.ofFacts(
                                        List.of(), part.entity().completed().facts(part.key()), false),
                                table));
        for (int level = 1; level <= flow.plan().levels(); level++) {
            fanOut(sums, table);
            for (Cell cell : List.copyOf(sums.keySet())) {
                Operator operator = flow.plan().operator(cell.view());
                if (operator != null && operator.level() == level) {
                    flow.contributor()
                            .add(
                                    Revision.of(flow.apply(
                                            operator,
                                            cell.key(),
                                            new Tally(),
                                            requireNonNull(sums.remove(cell)).tally())),
                                    table);
                }
            }
        }
        fanOut(sums, table);
        Map<Cell, ViewRow> groupRejects = new HashMap<>();
        sums.forEach((cell, sum) -> groupRejects.putAll(flow.rejects(cell, sum)));
        return new Rows() {
            @Override
            public Optional<ViewRow> get(String view, String scope, String key) {
                Cell cell = new Cell(view, scope, key);
                return Optional.ofNullable(sums.get(cell)).flatMap(sum -> flow.row(cell, sum));
            }

            @Override
            public void scan(String view, String scope, Consumer<ViewRow> out) {
                sums.forEach((cell, sum) -> {
                    if (cell.view().equals(view) && cell.scope().equals(scope)) {
                        flow.row(cell, sum).ifPresent(out);
                    }
                });
                groupRejects.forEach((cell, row) -> {
                    if (cell.view().equals(view)) {
                        out.accept(row);
                    }
                });
            }
        };
    }

    private void fanOut(Map<Cell, Sum> sums, Function<Cell, Sum> table) {
        sums.keySet().stream()
                .filter(cell -> flow.plan().fanout(cell.view()) != null)
                .toList()
                .forEach(pane -> flow.fanOut(Map.entry(pane, requireNonNull(sums.remove(pane))), table));
    }
}
