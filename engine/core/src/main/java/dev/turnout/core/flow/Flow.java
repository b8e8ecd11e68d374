package dev.turnout.core.flow;

import static java.util.Objects.requireNonNull;

import dev.turnout.api.Person;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.isolation.Outage;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.Operator;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.RowMaker;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One generation's way from records to tallies: {@link #parts}; then {@link #whole} (batch) or {@link StateSteps}
 * (speed) for each entity; then {@link #sums}, once for each level of operators and once for the rows. In the speed layer each key goes to the step of its {@link #levelOf level}. It travels to executors, and one thread at a time uses a copy.
 */
public final class Flow implements Serializable {
    private static final long serialVersionUID = 1;

    private final List<Plan.Part> planParts;
    private final Plan.Selection selection;
    private final Map<String, String> topicNames;
    private final People erased;
    private final List<Outage> aside;
    private final boolean onlyAdded;
    private transient @Nullable Running running;

    private record Running(
            Plan plan,
            EntityReader reader,
            Contributor contributor,
            Attempts attempts,
            Set<String> skipped,
            Meter meter) {}

    /** @param topicNames those that the settings give to the topics of sources */
    public Flow(List<Plan.Part> parts, Plan.Selection selection, Map<String, String> topicNames, People erased) {
        this(parts, selection, topicNames, erased, List.of(), false);
    }

    private Flow(
            List<Plan.Part> parts,
            Plan.Selection selection,
            Map<String, String> topicNames,
            People erased,
            List<Outage> aside,
            boolean onlyAdded) {
        this.aside = aside;
        this.onlyAdded = onlyAdded;
        this.planParts = parts;
        this.selection = selection;
        this.topicNames = topicNames;
        this.erased = erased;
    }

    /** All the views of these parts, over their standard topics. */
    public Flow(Plan.Part... parts) {
        this(List.of(parts), Plan.Selection.ALL, Map.of(), People.NOBODY);
    }

    /** The same flow, with some views set aside. It has the same steps and keys, so it can go on from the same state. */
    public Flow without(List<Outage> outages) {
        return new Flow(planParts, selection, topicNames, erased, List.copyOf(outages), onlyAdded);
    }

    /** The same flow, for the plan's last {@link Addition}. It runs only what that needs, and lists the rejects of nothing older. */
    public Flow forAddition() {
        return new Flow(planParts, selection, topicNames, erased, aside, true);
    }

    private Running running() {
        if (running == null) {
            Plan plan = new Plan(planParts, selection, topicNames);
            Set<String> skipped = aside.stream().map(Outage::part).collect(Collectors.toCollection(HashSet::new));
            Predicate<String> listed = view -> true;
            if (onlyAdded) {
                skipped.addAll(plan.lastAddition().needless(plan));
                listed = plan.lastAddition()::has;
            }
            Meter meter = new Meter();
            running = new Running(
                    plan,
                    new EntityReader(plan, erased, skipped, meter),
                    new Contributor(plan, new Attempts(skipped, listed, meter)),
                    new Attempts(skipped, listed, meter),
                    skipped,
                    meter);
        }
        return running;
    }

    public Plan plan() {
        return running().plan;
    }

    public Meter meter() {
        return running().meter;
    }

    EntityReader reader() {
        return running().reader;
    }

    Contributor contributor() {
        return running().contributor;
    }

    public RowMaker view(String name) {
        return requireNonNull(plan().view(name), name);
    }

    /** The row of a whole sum; none for an operator's. */
    public Optional<ViewRow> row(Cell cell, Sum sum) {
        return Optional.ofNullable(outcome(cell, sum).row());
    }

    RowMaker.Outcome outcome(Cell cell, Sum sum) {
        RowMaker view = plan().view(cell.view());
        try {
            return view == null || isAside(cell.view())
                    ? RowMaker.Outcome.NOTHING
                    : view.outcome(cell.key(), sum.tally());
        } catch (RuntimeException e) {
            throw outageOf(Trend.viewOf(cell.view()), e);
        }
    }

    /** What a cell's whole sum is served as: its row, and if that has a reject, the rows that list it. */
    public Map<Cell, ViewRow> served(Cell cell, Sum sum) {
        RowMaker.Outcome outcome = outcome(cell, sum);
        Map<Cell, ViewRow> own = outcome.row() == null ? Map.of() : Map.of(cell, outcome.row());
        if (outcome.reject() == null) {
            return own;
        }
        Map<Cell, ViewRow> all = new HashMap<>(own);
        all.putAll(OwnViews.rowsOfGroup(outcome.reject()));
        return all;
    }

    Map<Cell, ViewRow> rejects(Cell cell, Sum sum) {
        RowMaker view = plan().view(cell.view());
        return view == null || isAside(cell.view())
                ? Map.of()
                : view.reject(cell.key(), sum.tally())
                        .map(OwnViews::rowsOfGroup)
                        .orElse(Map.of());
    }

    boolean isAside(String stored) {
        return !aside.isEmpty() && aside.stream().anyMatch(outage -> outage.holds(stored));
    }

    /** A step that works on sums has no message to blame, so if it fails, its view does as a whole. */
    private static TurnoutException outageOf(String view, RuntimeException failure) {
        return failure instanceof TurnoutException known
                ? known
                : new Outage.Failure(Lineage.view(view), TurnoutException.describe(failure), "");
    }

    /** Whether a key is an entity's, rather than the id of a cell. */
    public static boolean isEntity(String key) {
        return EntityReader.isEntity(key);
    }

    /** The step of the speed layer that keeps an entity, a cell or a {@link Cell#scopeId scope}. The first is 0. */
    public int levelOf(String key) {
        if (isEntity(key)) {
            return 0;
        }
        String stored = Cell.viewIn(key);
        return plan().stepOf(stored, plan().levelOf(stored) + (Cell.isScopeId(key) ? 1 : 0));
    }

    /** Whether a key is that of the entity that a record which cannot be read becomes. */
    public boolean isReject(String key) {
        return isEntity(key) && reader().kindOf(key).source() instanceof RejectSource;
    }

    /** The name of the source or the view that such a key is kept for. */
    public String ownerOf(String key) {
        return isEntity(key) ? reader().kindOf(key).source().name() : plan().ownerOf(Cell.viewIn(key));
    }

    /** What the speed layer's state has a key under. That of a view which was retired and built again says so. */
    public String stateKey(String key) {
        int edition = editionOf(key);
        return edition == 0 ? key : "\2" + edition + "\2" + key;
    }

    int editionOf(String key) {
        return plan().additions().isEmpty() || isEntity(key) ? 0 : plan().editionOf(ownerOf(key));
    }

    /** Parses records into small encoded entities, by key. Facts without an identity become sums at once. */
    public Iterator<Keyed> parts(Iterator<Envelope> records) {
        return new Combiner(this).over(records, Combiner::add);
    }

    /** The parts that a batch run has besides those of its records. */
    public List<Keyed> seeds() {
        Sum one = new Sum();
        one.add(Tally.ONE, 1, false);
        return plan().seeds().stream()
                .map(cell -> new Keyed(cell.id(), one.toBytes()))
                .toList();
    }

    /** An entity, or a sum, from all its parts. */
    public byte[] whole(String key, Iterator<byte[]> parts) {
        return isEntity(key)
                ? merged(key, parts).completed().toBytes()
                : Sum.merge(parts).toBytes();
    }

    Entity<?> merged(String key, Iterator<byte[]> parts) {
        Entity<?> merged = reader().entity(key, parts.next());
        parts.forEachRemaining(part -> merged.absorb(reader().entity(key, part)));
        return merged;
    }

    /** All that a whole entity contributes. */
    public Revision contributionOf(String key, byte[] whole, Horizon horizon) {
        if (!isEntity(key)) {
            return Revision.passing(key, Sum.of(whole));
        }
        Entity<?> entity = reader().entity(key, whole);
        List<Object> facts = entity.facts(key);
        return Revision.ofFacts(List.of(), facts, entity.date(Clocks.UNREAD, horizon));
    }

    /** What an operator makes of a key's whole sum, from no state. */
    public Revision operate(String id, Sum whole) {
        return Revision.of(
                whole.tally().isZero()
                        ? List.of()
                        : apply(operatorOf(id).orElseThrow(), Cell.of(id).key(), new Tally(), whole.tally()));
    }

    /** Whether a cell is an operator's, and no view's. */
    public boolean isOperators(String id) {
        return operatorOf(id).isPresent();
    }

    Optional<Operator> operatorOf(String id) {
        return Optional.ofNullable(plan().operator(Cell.viewIn(id)));
    }

    List<Revision.Addition> apply(Operator operator, String key, Tally before, Tally change) {
        List<Revision.Addition> out = new ArrayList<>();
        Running now = running();
        try {
            if (aside.isEmpty() || !now.skipped.contains(Lineage.view(operator.view()))) {
                operator.apply(
                        key,
                        before,
                        change,
                        now.attempts.into(
                                (cell, tally, times) -> out.add(new Revision.Addition(cell, tally, times, false))));
            }
        } catch (RuntimeException e) {
            throw outageOf(operator.view(), e);
        }
        return out;
    }

    /** Adds the sum of a {@link Fanout}'s cell to each cell that it stands for. */
    void fanOut(Map.Entry<Cell, Sum> pane, Function<Cell, Sum> table) {
        requireNonNull(plan().fanout(pane.getKey().view()))
                .targets(pane.getKey().key(), cell -> table.apply(cell)
                        .add(pane.getValue().tally(), 1, false));
    }

    public void advance(Clocks clocks, String key, byte[] entity) {
        reader().entity(key, entity).date(clocks, Horizon.NONE);
    }

    /** Whether an entity goes to the cold store, rather than into the speed layer's initial state. */
    public boolean isCold(String key, byte[] entity, Horizon horizon) {
        return !horizon.cutoffs().isEmpty() && reader().entity(key, entity).date(Clocks.UNREAD, horizon);
    }

    /** Likewise for a sum. An operator's always does, so its streaming state holds only what has changed since the cut. */
    public boolean isColdSum(String id, byte[] encoded, Horizon horizon) {
        Cell cell = Cell.of(id);
        RowMaker view = plan().view(cell.view());
        return view == null
                || view.isCold(cell.scope(), horizon)
                || (view.hasRowPerEntity() && Sum.of(encoded).cold());
    }

    /** The part that spares the next batch run the costly work on an entity, if there was any. */
    public Optional<byte[]> memo(String key, byte[] entity) {
        return reader().entity(key, entity).memo();
    }

    /** The erased person whom a record belongs to, or if it cannot be read, seems to name. */
    public Optional<Person> erasedOwner(Envelope record) {
        EntityReader.Reading reading = readIfPossible(record);
        return Stream.concat(reading.parts.stream().map(EntityReader.Part::owner), reading.erasures.stream())
                .filter(person -> person != null && erased.contains(person))
                .findFirst();
    }

    /** The people whose erasure a record asks for. */
    public List<Person> erasures(Envelope record) {
        return readIfPossible(record).erasures;
    }

    /** A source that cannot go on must not stop the archive. The record is nobody's, and the views' own read meets the outage. */
    private EntityReader.Reading readIfPossible(Envelope record) {
        try {
            return reader().unfiltered(record);
        } catch (Outage.Failure e) {
            return new EntityReader.Reading();
        }
    }

    /** Runs every reader over the revisions, giving encoded {@link Sum}s by {@link Cell#id}. */
    public Iterator<Keyed> sums(Iterator<Revision> revisions) {
        return new Combiner(this).over(revisions, Combiner::add);
    }
}
