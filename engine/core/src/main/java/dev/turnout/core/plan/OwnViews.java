package dev.turnout.core.plan;

import dev.turnout.api.Labels;
import dev.turnout.core.Digest;
import dev.turnout.core.Json;
import dev.turnout.core.record.Rejected;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The views that every plan has: the rejects, and the totals that {@code status} tells of. */
public final class OwnViews {
    /** Every reject with its record. */
    public static final ViewShape REJECTS = rejects("_rejects", ViewShape.Exposure.UNRANKED);

    /** The newest, with an excerpt. */
    public static final ViewShape RECENT_REJECTS = rejects("_recent_rejects", ViewShape.Exposure.RANKED);

    public static final ViewShape TOTALS =
            ViewShape.internal("_totals", ViewShape.Exposure.RANKED, List.of("what"), "count");

    /**
     * Rejects that are found only when a group's row is made come too late to be added to the totals. The step that ranks
     * rows counts them instead, in a list of this name whose keys are those of the totals.
     */
    public static final String GROUP_TOTALS = "_group_totals";

    /** The key of such a reject starts so, and goes on with its origin and a space. */
    public static final String OF_GROUP = "group of ";

    /** Followed by a topic, or by {@link Lineage#view}, it is the total of its rejects. */
    public static final String REJECTS_OF = "rejects:";

    private static final Set<String> NAMES = Set.of(REJECTS.name(), RECENT_REJECTS.name(), TOTALS.name(), GROUP_TOTALS);

    private static final int EXCERPT = 200;
    private static final long OFFSETS = 1 << 20;

    /** A record of a kind that is only counted. */
    public enum Counted {
        SKIPPED,
        SIMULATED;

        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private OwnViews() {}

    private static ViewShape rejects(String name, ViewShape.Exposure exposure) {
        return ViewShape.internal(
                name, exposure, List.of("id"), "time", "origin", "reason", "position", "bytes", "record");
    }

    public static boolean has(String stored) {
        return NAMES.contains(stored);
    }

    static void addTo(Plan plan) {
        // Any operator may make a reject.
        int last = plan.lastLevel();
        plan.add(new Listing(REJECTS, last));
        plan.add(new Listing(RECENT_REJECTS, last));
        plan.add(new Totals(last));
        plan.add(new Reader<>(REJECTS.name(), Rejected.class, OwnViews::list));
        plan.add(new Reader<>(TOTALS.name(), Counted.class, (kind, out) -> count(kind.key(), out)));
    }

    /** What a reject adds to the lists and to the totals. */
    public static void list(Rejected rejected, Tallies out) {
        // Many rejects share a millisecond, and then their offsets keep them in the order in which they were sent.
        String offset = rejected.position().substring(rejected.position().lastIndexOf('@') + 1);
        long order = rejected.timestamp() * OFFSETS + (offset.isEmpty() ? 0 : Long.parseLong(offset) % OFFSETS);
        for (ViewShape list : List.of(REJECTS, RECENT_REJECTS)) {
            String columns = Json.plainly(columns(list, rejected));
            out.add(
                    new Cell(list.name(), Scopes.WORLD, rejected.id()),
                    Tally.of(order).withElement(columns),
                    1);
        }
        count(KafkaSettings.REJECTS, out);
        if (rejected.origin().equals(rejected.position())) {
            count(REJECTS_OF + rejected.position().replaceFirst("/.*", ""), out);
        } else if (rejected.origin().startsWith(Lineage.view(""))) {
            count(REJECTS_OF + rejected.origin(), out);
        }
    }

    /** The rows that list a group's reject. */
    public static Map<Cell, ViewRow> rowsOfGroup(Rejected rejected) {
        String key = OF_GROUP + rejected.origin() + " " + Digest.hex(rejected.id() + rejected.reason());
        return Stream.of(REJECTS, RECENT_REJECTS)
                .collect(Collectors.toMap(
                        list -> new Cell(list.name(), Scopes.WORLD, key),
                        list -> list.row(key, 0, columns(list, rejected))));
    }

    private static List<Object> columns(ViewShape list, Rejected rejected) {
        return List.of(
                Instant.ofEpochMilli(rejected.timestamp()).toString(),
                rejected.origin(),
                rejected.reason(),
                rejected.position(),
                rejected.size(),
                list.equals(REJECTS) ? rejected.record() : Labels.shortened(rejected.record(), EXCERPT));
    }

    private static void count(String what, Tallies out) {
        out.add(new Cell(TOTALS.name(), Scopes.WORLD, what), Tally.ONE, 1);
    }

    private record Reader<T>(String name, Class<T> input, BiConsumer<T, Tallies> function) implements FactReader<T> {
        @Override
        public void contribute(T fact, Tallies out) {
            function.accept(fact, out);
        }
    }

    private record Listing(ViewShape shape, int level) implements RowMaker {
        /** The JVM may word the same exception otherwise the next time, and leave a reason withdrawn that never came. */
        @Override
        public Optional<ViewRow> row(String key, Tally tally) {
            return tally.elements().entrySet().stream()
                    .filter(columns -> tally.count() > 0 && columns.getValue() > 0)
                    .map(Map.Entry::getKey)
                    .min(Comparator.naturalOrder())
                    .map(columns -> shape.row(key, tally.sum(0) / tally.count(), Json.read(columns, List.class)));
        }
    }

    private record Totals(int level) implements RowMaker {
        @Override
        public ViewShape shape() {
            return TOTALS;
        }

        @Override
        public Optional<ViewRow> row(String key, Tally tally) {
            return tally.count() == 0
                    ? Optional.empty()
                    : Optional.of(TOTALS.row(key, tally.count(), List.of(tally.count())));
        }
    }
}
