package dev.turnout.core.flow;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.entity.Entity;
import dev.turnout.core.entity.EventEntity;
import dev.turnout.core.entity.Fact;
import dev.turnout.core.entity.Facts;
import dev.turnout.core.entity.Horizon;
import dev.turnout.core.entity.KeywordExtractor;
import dev.turnout.core.entity.PostEntity;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.view.View;
import dev.turnout.core.view.ViewShape;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One generation's way from records to tallies: {@link #parts}, then {@link #whole} (batch) or {@link #advance}
 * (speed) for each entity, then {@link #sums}. It travels to executors.
 */
public final class Flow implements Serializable {
    /** The state of an event that has expired. Without it, a late RSVP would look like a new event. */
    private static final byte[] FORGOTTEN = {0};

    private static final long serialVersionUID = 1;
    private static final int COMBINER_BYTES = 48 << 20;
    private static final int BYTES_PER_SUM = 200;

    private final Map<String, View<?>> views = new LinkedHashMap<>();
    private final Set<Class<?>> inputs = new HashSet<>();
    private final EntityReader reader;
    private final KeywordExtractor extractor;

    /** An entity's new state, null if it stays as it is, and what that does to its facts. */
    public record Advance(byte @Nullable [] state, Revision revision) {}

    public Flow(List<View<?>> views, EntityReader reader, KeywordExtractor extractor) {
        for (View<?> view : views) {
            this.views.put(view.shape().name(), view);
            inputs.add(view.input());
        }
        this.reader = reader;
        this.extractor = extractor;
    }

    public View<?> view(String name) {
        return requireNonNull(views.get(name), name);
    }

    public List<ViewShape> shapes() {
        return views.values().stream().map(View::shape).toList();
    }

    /** Parses records into encoded {@link Part}s, by entity. */
    public Iterator<Keyed> parts(Iterator<Envelope> records) {
        return new Combiner<Envelope, String, Part>(
                records,
                COMBINER_BYTES,
                (envelope, table) -> {
                    int before = table.size();
                    reader.read(envelope, (key, entity) -> table.merge(key, new Part(entity, 1), Part::absorb));
                    int size = envelope.value() == null ? 0 : envelope.value().length;
                    return table.size() == before ? 200 + size / 16 : 400L * (table.size() - before) + size;
                },
                (key, part) -> new Keyed(key, part.toBytes()));
    }

    /** An entity from all its parts. */
    public Entity whole(Iterator<byte[]> parts) {
        return completed(Part.merge(parts).entity());
    }

    Entity completed(Entity entity) {
        if (entity instanceof EventEntity event) {
            event.finishText(inputs.contains(Fact.EventKeywords.class) ? extractor : null);
        }
        return entity;
    }

    public Revision contributionOf(Entity entity, Horizon horizon) {
        return new Revision(List.of(), Facts.of(entity, inputs), entity.expired(horizon));
    }

    /** What the speed layer starts with for an entity of the batch layer, if anything. */
    public static Optional<byte[]> initialState(byte[] encoded, Horizon horizon) {
        Entity entity = Entity.of(encoded);
        if (!entity.expired(horizon)) {
            return Optional.of(encoded);
        }
        // A post tells its age in every version, so it needs no marker.
        return entity instanceof EventEntity ? Optional.of(FORGOTTEN) : Optional.empty();
    }

    /** What the speed layer starts with for a sum of the batch layer, if anything. */
    public Optional<byte[]> initialSum(String id, byte[] encoded, Horizon horizon) {
        Cell cell = Cell.of(id);
        View<?> view = view(cell.view());
        return view.isCold(cell.scope(), horizon)
                        || (view.rowPerEntity() && Sum.of(encoded).settled())
                ? Optional.empty()
                : Optional.of(encoded);
    }

    /** The part that spares the next batch run the extraction of an entity's keywords, if it has any. */
    public static Optional<byte[]> keywordsPart(byte[] encoded) {
        return Entity.of(encoded) instanceof EventEntity event
                ? event.keywordsOnly().map(part -> new Part(part, 0).toBytes())
                : Optional.empty();
    }

    /** Applies new parts to an entity's streaming state. */
    public Advance advance(byte @Nullable [] state, Iterator<byte[]> parts, Horizon horizon) {
        Part news = Part.merge(parts);
        Revision late = new Revision(List.of(), List.of(new Fact.Counted(Fact.Counted.LATE, news.records())), false);
        if (state == null) {
            Entity entity = news.entity();
            if (entity.mayBeForgotten(horizon)) {
                return new Advance(entity.toBytes(), late);
            }
            if (entity instanceof PostEntity && entity.expired(horizon)) {
                return new Advance(null, late);
            }
            return new Advance(completed(entity).toBytes(), Revision.between(List.of(), Facts.of(entity, inputs)));
        }
        if (Arrays.equals(state, FORGOTTEN)) {
            return new Advance(null, late);
        }
        Entity entity = Entity.of(state);
        List<Fact> before = Facts.of(entity, inputs);
        entity.absorb(news.entity());
        return new Advance(completed(entity).toBytes(), Revision.between(before, Facts.of(entity, inputs)));
    }

    /** Runs every view over the revisions, giving encoded {@link Sum}s by {@link Cell#id}. */
    public Iterator<Keyed> sums(Iterator<Revision> revisions) {
        return new Combiner<Revision, Cell, Sum>(
                revisions,
                COMBINER_BYTES,
                (revision, table) -> {
                    int before = table.size();
                    contribute(revision, table);
                    return (long) BYTES_PER_SUM * (table.size() - before);
                },
                (cell, sum) -> new Keyed(cell.id(), sum.toBytes()));
    }

    /** Gathers changed rows by {@link Cell#scopeId}, each group one run of encoded {@link RowChange}s. */
    public static Iterator<Keyed> byScope(Iterator<Keyed> rows) {
        return new Combiner<Keyed, String, Output>(
                rows,
                COMBINER_BYTES / 8,
                (row, table) -> {
                    table.computeIfAbsent(row.key(), scope -> new Output(row.value().length, -1))
                            .writeBytes(row.value());
                    return (long) BYTES_PER_SUM + row.value().length;
                },
                (scope, run) -> new Keyed(scope, run.toBytes()));
    }

    void contribute(Revision revision, Map<Cell, Sum> table) {
        for (View<?> view : views.values()) {
            contribute(view, revision.withdrawn(), -1, false, table);
            contribute(view, revision.added(), 1, revision.settled() && view.rowPerEntity(), table);
        }
    }

    private static <T extends Fact> void contribute(
            View<T> view, List<Fact> facts, int sign, boolean settles, Map<Cell, Sum> table) {
        for (Fact fact : facts) {
            if (view.input().isInstance(fact)) {
                String name = view.shape().name();
                view.contribute(view.input().cast(fact), (scope, key, tally) -> table.computeIfAbsent(
                                new Cell(name, scope, key), cell -> new Sum())
                        .add(tally, sign, settles));
            }
        }
    }
}
