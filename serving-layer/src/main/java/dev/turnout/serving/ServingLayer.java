package dev.turnout.serving;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.isolation.Outage;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.RejectTotals;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.ControlRow;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.ReaderSide;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the serving generation's merged views. This is the code path of both {@code query} and the API. */
public final class ServingLayer {

    private final Cassandra cassandra;
    private final SharedRead<Control> control;

    public ServingLayer(Cassandra cassandra) {
        this.cassandra = cassandra;
        control = new SharedRead<>(new ControlRow(cassandra)::read);
    }

    public Cassandra cassandra() {
        return cassandra;
    }

    /** What was read, from which generation, and which of that generation's views were set aside. */
    public record Served<T>(long generation, T value, List<Outage> aside) {
        /** Why a view's rows are stale, if they are. Its name may be in any letter case. */
        public Optional<String> stale(String view) {
            return aside.stream()
                    .flatMap(outage -> outage.views().stream()
                            .filter(view::equalsIgnoreCase)
                            .map(outage::notice))
                    .findFirst();
        }
    }

    /** One line for each view that is set aside. */
    public List<String> notices() {
        Control now = control();
        return Stream.ofNullable(now.serving())
                .flatMap(serving -> serving.publicViews().stream())
                .map(ViewShape::name)
                .flatMap(view -> now.outageOf(view).map(outage -> outage.notice(view)).stream())
                .toList();
    }

    public Served<Answer> query(Query query) {
        return query(query, null);
    }

    /** The same, with {@code turns} in a process that has other work to do. */
    public Served<Answer> query(Query query, @Nullable LongReads turns) {
        // A top list is one value, so one that was found was found whole.
        return read(
                (generation, rows) -> {
                    query.requireKept(shape(query, generation), generation.without());
                    Function<Rows, Answer> reading = given -> query.answerFrom(given, generation.publicViews());
                    return turns == null ? reading.apply(rows) : turns.run(rows, generation.topDepth(), reading);
                },
                (generation, answer) -> query.isTopWithin(generation.topDepth())
                        && !answer.rows().isEmpty());
    }

    /** A view that is defined and not yet served is told from one that does not exist. */
    public ViewShape shape(Query query, Generation generation) {
        try {
            return query.shapeAmong(generation.publicViews());
        } catch (UnknownViewException e) {
            Catalogue catalogue = Catalogue.register(cassandra).read();
            Generation next = control().handOver().other();
            Stream<String> coming = Stream.concat(
                    catalogue.viewNames().stream(),
                    next == null || next.number() < generation.number()
                            ? Stream.empty()
                            : next.publicViews().stream().map(ViewShape::name));
            if (coming.anyMatch(query.view()::equalsIgnoreCase)) {
                throw new TurnoutException(
                        "the view " + query.view() + " is being built, and is served once it has all its rows", e);
            }
            if (catalogue.names().stream().anyMatch(query.view()::equalsIgnoreCase)) {
                throw new UnknownViewException(
                        query.view() + " is declared over a topic, and is no view: turnout sql reads it with SELECT");
            }
            throw e;
        }
    }

    /** Every reject with its record, oldest first. */
    public Answer rejects() {
        List<ViewRow> rejects =
                new ArrayList<>(read((generation, rows) -> rows.top(OwnViews.REJECTS, Scopes.WORLD, Query.ALL))
                        .value());
        rejects.sort(Comparator.comparingLong(ViewRow::measure).thenComparing(ViewRow::key));
        return new Answer(OwnViews.REJECTS.columns(), rejects);
    }

    /** Counts of rejects, and of skipped and simulated records. */
    public Served<Map<String, Long>> totals() {
        return read((generation, rows) -> {
            Map<String, Long> totals = rows.top(OwnViews.TOTALS, Scopes.WORLD, OwnViews.TOTALS.depth(0)).stream()
                    .collect(Collectors.toMap(ViewRow::key, ViewRow::measure));
            new RejectTotals(cassandra, generation).ofGroups().forEach(groups -> Stream.of(
                            groups.key(), KafkaSettings.REJECTS)
                    .forEach(total -> totals.merge(total, groups.measure(), Long::sum)));
            return totals;
        });
    }

    public Control control() {
        try {
            return control.get();
        } catch (com.datastax.oss.driver.api.core.servererrors.InvalidQueryException e) {
            throw new TurnoutException(
                    "the keyspace " + cassandra.settings().keyspace()
                            + " has no Turnout schema: start the pipeline first",
                    e);
        }
    }

    /** Reads whole rows of one generation; see {@link ReaderSide}. */
    public <T> Served<T> read(BiFunction<Generation, Rows, T> reading) {
        return read(reading, (generation, value) -> false);
    }

    private <T> Served<T> read(BiFunction<Generation, Rows, T> reading, BiPredicate<Generation, T> knownWhole) {
        AtomicReference<Control> seen = new AtomicReference<>(Control.START);
        return ReaderSide.read(() -> seen.updateAndGet(before -> control()), generation -> {
            ViewReader rows = new ViewReader(cassandra, generation);
            try {
                T value = reading.apply(generation, rows);
                return knownWhole.test(generation, value) || rows.isSealed()
                        ? Optional.of(new Served<>(
                                generation.number(),
                                value,
                                requireNonNull(seen.get()).asideIn(generation.number())))
                        : Optional.empty();
            } catch (RuntimeException e) {
                if (ViewReader.isMissingTable(e) && !rows.isSealed()) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }
}
