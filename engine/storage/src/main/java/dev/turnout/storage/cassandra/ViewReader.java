package dev.turnout.storage.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.protocol.internal.util.Bytes;
import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.trend.Shortlist;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.handover.BrokenGenerationException;
import dev.turnout.storage.handover.Generation;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Reads one generation's rows: the realtime row where there is one, else the batch row. */
public final class ViewReader implements Rows {
    public static final int RANGES = 64;

    public static final String SEAL = "_seal";
    private static final String PARTITION = " WHERE generation = ? AND view_name = ? AND scope = ? AND shard = ?";

    private final Cassandra cassandra;
    private final Generation generation;
    private final long latest;

    /** A later micro-batch has changed a row, whose earlier value is gone. */
    public static final class OvertakenException extends RuntimeException {
        private static final long serialVersionUID = 1;

        OvertakenException() {
            super(null, null, false, false);
        }
    }

    /** A scope's top list, and the timestamp of the write that put it there. */
    public record TopList(String view, String scope, List<ViewRow> rows, long timestamp) {}

    /** One stored version of a row, from either table. */
    public record Stored(Cell cell, @Nullable ViewRow row, long timestamp) implements Serializable {}

    public ViewReader(Cassandra cassandra, Generation generation) {
        this(cassandra, generation, Long.MAX_VALUE);
    }

    /** @param latest to get or scan a row that was written or removed after this timestamp throws {@link OvertakenException} */
    public ViewReader(Cassandra cassandra, Generation generation, long latest) {
        this.latest = latest;
        this.cassandra = cassandra;
        this.generation = generation;
    }

    /** The wider a scope, the more partitions it is spread over. */
    public static int shards(String scope) {
        return scope.startsWith(Scopes.WORLD) ? 8 : scope.startsWith("topic:") ? 1 : 2;
    }

    static int shard(String key, int shards) {
        return Math.floorMod(key.hashCode(), shards);
    }

    /**
     * False once any of the slot's tables is being emptied. Each was sealed before its first row was written, so a
     * reader that asks after reading knows that it read them whole.
     */
    public boolean isSealed() {
        try {
            Iterator<Row> batch = select("batchview", SEAL, SEAL, SEAL);

            Iterator<Row> realtime = select("realtimeview", SEAL, SEAL, SEAL);
            return topList(SEAL, SEAL, 0).isPresent() && batch.hasNext() && realtime.hasNext();
        } catch (RuntimeException e) {
            if (isMissingTable(e)) {
                return false;
            }
            throw e;
        }
    }

    /** Whether a read failed because its table was dropped, as those of a slot are when they are replaced. */
    public static boolean isMissingTable(RuntimeException failure) {
        return failure instanceof InvalidQueryException || failure.getCause() instanceof InvalidQueryException;
    }

    /** Fails if the tables were emptied meanwhile. Call it before writing anything that was read from them. */
    public void requireSealed() {
        if (!isSealed()) {
            throw new BrokenGenerationException("its tables were emptied");
        }
    }

    @Override
    public Optional<ViewRow> get(String view, String scope, String key) {
        Iterator<Row> realtime = upToLatest(select("realtimeview", view, scope, key));
        Iterator<Row> batch = select("batchview", view, scope, key);
        return Optional.ofNullable(
                realtime.hasNext() ? row(realtime.next()) : batch.hasNext() ? row(batch.next()) : null);
    }

    /** A key's row in each of some scopes that has one. The reads go out together. */
    public Map<String, ViewRow> get(String view, List<String> scopes, String key) {
        List<Iterator<Row>> realtime = scopes.stream()
                .map(scope -> select("realtimeview", view, scope, key))
                .toList();
        List<Iterator<Row>> batch = scopes.stream()
                .map(scope -> select("batchview", view, scope, key))
                .toList();
        Map<String, ViewRow> rows = new HashMap<>();
        for (int i = 0; i < scopes.size(); i++) {
            String scope = scopes.get(i);
            new MergedRows(realtime.get(i), batch.get(i)).forEachRemaining(row -> rows.put(scope, row));
        }
        return rows;
    }

    private Iterator<Row> select(String table, String view, String scope, String key) {
        return cassandra.read(
                columnsOf(table) + " AND row_key = ?",
                generation.number(),
                generation.storedName(view),
                scope,
                shard(key, shards(scope)),
                key);
    }

    private String columnsOf(String table) {
        return "SELECT row_key, measure, columns" + (latest == Long.MAX_VALUE ? "" : ", WRITETIME(columns)") + " FROM "
                + table(generation, table) + PARTITION;
    }

    private Iterator<Row> upToLatest(Iterator<Row> rows) {
        return latest == Long.MAX_VALUE
                ? rows
                : new Iterator<>() {
                    @Override
                    public boolean hasNext() {
                        return rows.hasNext();
                    }

                    @Override
                    public Row next() {
                        Row row = rows.next();
                        if (row.getLong(3) > latest) {
                            throw new OvertakenException();
                        }
                        return row;
                    }
                };
    }

    @Override
    public void scan(String view, String scope, Consumer<ViewRow> out) {
        IntStream.range(0, shards(scope))
                .mapToObj(shard -> shard(view, scope, shard))
                .toList()
                .forEach(rows -> rows.forEachRemaining(out));
    }

    /** The scopes must have the same number of shards. Each shard comes sorted by key, so it holds a page of each. */
    @Override
    public void scanTogether(String view, List<String> scopes, Consumer<Map<String, ViewRow>> out) {
        record Head(ViewRow row, String scope, Iterator<ViewRow> rest) {}
        PriorityQueue<Head> heads =
                new PriorityQueue<>((one, other) -> ViewRow.compareKeys(one.row.key(), other.row.key()));
        BiConsumer<String, Iterator<ViewRow>> advance = (scope, rows) -> {
            if (rows.hasNext()) {
                heads.add(new Head(rows.next(), scope, rows));
            }
        };
        for (int shard = 0; !scopes.isEmpty() && shard < shards(scopes.get(0)); shard++) {
            for (String scope : scopes) {
                advance.accept(scope, shard(view, scope, shard, scopes.size()));
            }
            while (!heads.isEmpty()) {
                String key = heads.element().row.key();
                Map<String, ViewRow> ofKey = new HashMap<>();
                while (!heads.isEmpty() && heads.element().row.key().equals(key)) {
                    Head head = heads.remove();
                    ofKey.put(head.scope, head.row);
                    advance.accept(head.scope, head.rest);
                }
                out.accept(ofKey);
            }
        }
    }

    /** The rows of one of a scope's {@link #shards}, a page at a time. */
    public Iterator<ViewRow> shard(String view, String scope, int shard) {
        return shard(view, scope, shard, 1);
    }

    private Iterator<ViewRow> shard(String view, String scope, int shard, int open) {
        Object[] partition = {generation.number(), generation.storedName(view), scope, shard};
        return new MergedRows(
                upToLatest(cassandra.readAmong(open, columnsOf("realtimeview"), partition)),
                cassandra.readAmong(open, columnsOf("batchview"), partition));
    }

    @Override
    public List<ViewRow> top(ViewShape view, String scope, int count) {
        if (count > view.depth(generation.topDepth())) {
            return Rows.super.top(view, scope, count);
        }
        return topList(view.name(), scope, count).map(TopList::rows).orElse(List.of()).stream()
                .map(row -> !row.mayBeCut()
                        ? row
                        : get(view.name(), scope, row.key())
                                .filter(whole ->
                                        whole.listed(generation.topDepth()).equals(row))
                                .orElse(row))
                .toList();
    }

    public Optional<TopList> topList(String view, String scope, int count) {
        return list(view, scope).map(found -> topList(view, found, count));
    }

    @Override
    public Optional<Shortlist> shortlist(Trend trend, String scope) {
        return list(trend.shape().name(), scope).map(found -> Shortlist.read(trend, valueOf(found)));
    }

    /** The timestamp of the write that put a scope's list there; 0 without one. */
    public long listedAt(String view, String scope) {
        return list(view, scope).map(found -> found.getLong(3)).orElse(0L);
    }

    private Optional<Row> list(String view, String scope) {
        return Optional.ofNullable(cassandra
                .execute(
                        leaders() + " WHERE generation = ? AND view_name = ? AND scope = ?",
                        generation.number(),
                        generation.storedName(view),
                        scope)
                .one());
    }

    private static Input valueOf(Row list) {
        return new Input(Bytes.getArray(requireNonNull(list.getByteBuffer(2))));
    }

    /** The top list of every scope of some views, a few at a time. */
    public void eachTopList(Set<String> views, int count, Consumer<TopList> out) {
        eachStoredList(views::contains, (view, row) -> out.accept(topList(view, row, count)));
    }

    /** Every top list and shortlist of some views, as it is stored. */
    public void eachList(Predicate<String> views, BiConsumer<Cell, byte[]> out) {
        eachStoredList(
                views,
                (view, row) -> out.accept(
                        new Cell(view, requireNonNull(row.getString(1)), ""),
                        Bytes.getArray(requireNonNull(row.getByteBuffer(2)))));
    }

    private void eachStoredList(Predicate<String> views, BiConsumer<String, Row> out) {
        cassandra
                .read(leaders())
                .forEachRemaining(row -> viewOf(row).filter(views).ifPresent(view -> out.accept(view, row)));
    }

    /** Empty for what another generation or a retired view has left. */
    private Optional<String> viewOf(Row row) {
        return row.getLong("generation") == generation.number()
                ? generation.viewStoredAs(requireNonNull(row.getString("view_name")))
                : Optional.empty();
    }

    /** The scopes of some views that have a list, by {@link Cell#scopeId}. */
    public Set<String> listed(Set<String> views) {
        Set<String> scopes = new HashSet<>();
        eachTopList(views, 0, list -> scopes.add(new Cell(list.view, list.scope, "").scopeId()));
        return scopes;
    }

    private String leaders() {
        return "SELECT view_name, scope, top_rows, WRITETIME(top_rows), generation FROM "
                + table(generation, "leaders");
    }

    private static TopList topList(String view, Row row, int count) {
        Input in = valueOf(row);
        List<ViewRow> rows = Stream.generate(() -> ViewRow.read(in))
                .limit(Math.min(count, in.readVarInt(true)))
                .toList();
        return new TopList(view, requireNonNull(row.getString(1)), rows, row.getLong(3));
    }

    /** Every stored row, of both tables, in one of the {@link #RANGES} of tokens. */
    public Stream<Stored> stored(int range) {
        long width = Long.MAX_VALUE / RANGES * 2 + 2;
        long firstToken = Long.MIN_VALUE + range * width;
        long lastToken = firstToken + width - 1;
        String token = "token(generation, view_name, scope, shard)";
        return Stream.of("batchview", "realtimeview")
                .map(table ->
                        "SELECT row_key, measure, columns, view_name, scope, WRITETIME(columns), generation FROM %s WHERE %s >= ? AND %s <= ?"
                                .formatted(table(generation, table), token, token))
                .map(cql -> cassandra.execute(cql, firstToken, lastToken))
                .flatMap(rows -> StreamSupport.stream(rows.spliterator(), false))
                .flatMap(row -> viewOf(row)
                        .filter(view -> !view.equals(SEAL))
                        .map(view -> new Stored(
                                new Cell(view, requireNonNull(row.getString(4)), key(row)), row(row), row.getLong(5)))
                        .stream());
    }

    static String table(Generation generation, String stem) {
        return "turnout." + generation.tables().name(stem);
    }

    static String key(Row row) {
        return requireNonNull(row.getString(0));
    }

    static @Nullable ViewRow row(Row row) {
        String json = row.getString(2);
        return json == null || json.isEmpty() ? null : new ViewRow(key(row), row.getLong(1), json);
    }
}
