package dev.turnout.sql.lower;

import dev.turnout.api.Arrival;
import dev.turnout.api.Codec;
import dev.turnout.api.Message;
import dev.turnout.api.TunedSource;
import dev.turnout.api.UnreadableException;
import dev.turnout.api.Versions;
import dev.turnout.core.plan.FactReader;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.LatestValue;
import dev.turnout.core.record.Origin;
import dev.turnout.core.record.Reject;
import dev.turnout.core.record.Rejected;
import dev.turnout.sql.analyse.TimeJoins;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.Tuple;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A declared stream or table, as a source like any other, and the reader that hands on its rows. With {@code versions}, a table gives a row for each change, as a stream would. */
record DeclaredSource(Declared declared, StructType schema, boolean versions, Outlet rows)
        implements TunedSource<DeclaredSource.Entry>,
                Codec<DeclaredSource.Entry>,
                FactReader<DeclaredSource.Fact>,
                Plan.Part {
    /** One key of a table. */
    record Entry(LatestValue<TableRow> latest) {}

    /**
     * @param row a stream's {@link Tuple}, or the text of a table's, which can be compared with the one before
     * @param lacks the column for which no message has had a value; else null
     */
    record Fact(String relation, Object row, @Nullable String lacks) {}

    @Override
    public void addTo(Plan plan) {
        plan.addDeclared(this);
        plan.add((FactReader<?>) this);
    }

    @Override
    public String name() {
        return versions ? declared.name() + TimeJoins.VERSIONS : declared.name();
    }

    @Override
    public Class<Entry> entity() {
        return Entry.class;
    }

    @Override
    public Map<String, String> topics() {
        return Map.of(Envelope.DECLARED, declared.topic());
    }

    @Override
    public void read(Message message, Versions<Entry> out) {
        MessageReader reader = new MessageReader(declared, (Envelope) message);
        List<Declared.Change> changes = reader.changes(!versions);
        if (versions && changes.isEmpty() && reader.truncation().isPresent()) {
            throw new UnreadableException(
                    "a truncate ends no version: FOR SYSTEM_TIME AS OF still finds each key's last");
        }
        for (int i = 0; i < changes.size(); i++) {
            Declared.Change change = changes.get(i);
            if (versions) {
                out.append(version(change, message, i));
            } else if (declared.table()) {
                out.add(
                        change.row().id(),
                        new Entry(LatestValue.of(
                                message.epoch(),
                                message.arrival(),
                                change.deletes() ? TableRow.DELETED : TableRow.of(change.row(), schema))));
            } else {
                out.append(new Fact(name(), change.row(), null));
            }
        }
    }

    /** A deletion has no time of its own in a TIMESTAMP column, so it goes by its message's. */
    private Fact version(Declared.Change change, Message message, int number) {
        Tuple row = new Tuple(Tuple.idOf(message), change.row().values())
                .plus("#" + number, new Object[] {change.deletes()});
        if (change.deletes()) {
            row.values()[declared.columns().size()] = message.arrival().timestamp();
        }
        return new Fact(name(), row, change.deletes() ? null : lacking(TableRow.of(row, schema)));
    }

    @Override
    public Entry merge(Entry one, Entry other) {
        if (isWhole(one) && isWhole(other)) {
            return new Entry(one.latest.merge(other.latest));
        }
        LatestValue<TableRow> merged = new LatestValue<>();
        one.latest.versions().forEach(version -> merged.add(completed(version, other.latest.versions())));
        other.latest.versions().forEach(version -> merged.add(completed(version, one.latest.versions())));
        return new Entry(merged);
    }

    private static boolean isWhole(Entry entry) {
        for (LatestValue.Version<TableRow> version : entry.latest.versions()) {
            if (!version.value().kept().isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private LatestValue.Version<TableRow> completed(
            LatestValue.Version<TableRow> version, List<LatestValue.Version<TableRow>> others) {
        Arrival arrival = version.arrival();
        return others.stream()
                .filter(other -> other.epoch() == version.epoch()
                        && other.arrival().partition() == arrival.partition()
                        && other.arrival().offset() <= arrival.offset())
                .findFirst()
                .map(earlier -> new LatestValue.Version<>(
                        version.epoch(),
                        arrival,
                        version.value().after(earlier.value(), earlier.arrival().offset(), schema)))
                .orElse(version);
    }

    @Override
    public void describe(Entry entry, Consumer<Object> facts) {
        TableRow row = entry.latest.get();
        if (row.text() != null) {
            facts.accept(new Fact(name(), row.text(), row.kept().isEmpty() ? null : lacking(row)));
        }
    }

    private @Nullable String lacking(TableRow row) {
        return row.kept().entrySet().stream()
                .filter(column -> !column.getValue().known())
                .map(column -> schema.fieldNames()[column.getKey()])
                .findFirst()
                .orElse(null);
    }

    @Override
    public Class<Fact> input() {
        return Fact.class;
    }

    @Override
    public boolean reads(Fact fact) {
        return fact.relation.equals(name());
    }

    @Override
    public void contribute(Fact fact, Tallies out) {
        if (fact.lacks != null) {
            throw new UnreadableException("Debezium left out the value of " + fact.lacks + ", and "
                    + (versions ? "a version needs all of its own" : "no earlier message of this key has it")
                    + ": set REPLICA IDENTITY FULL on the source table");
        }
        rows.accept(fact.row instanceof Tuple row ? row : Tuple.of((String) fact.row, schema), 1, out);
    }

    /** A table's row ends with the ROWTIME, the partition and the offset of its message. */
    @Override
    public Rejected reject(Reject why, Fact fact, @Nullable Origin unused) {
        Tuple row = Tuple.of((String) fact.row, schema);
        long[] place = Stream.of(row.values())
                .skip(declared.columns().size())
                .mapToLong(value -> value instanceof Long number ? number : 0)
                .toArray();
        return Rejected.of(
                why, row.toJson(declared.columns()), Origin.of(declared.topic(), place[1], place[2], place[0]));
    }

    @Override
    public Optional<Codec<Entry>> codec() {
        return Optional.of(this);
    }

    @Override
    public void write(Entry entry, Out out) {
        out.whole(entry.latest.versions().size());
        entry.latest.versions().forEach(version -> {
            LongStream.of(
                            version.epoch(),
                            version.arrival().timestamp(),
                            version.arrival().partition(),
                            version.arrival().offset())
                    .forEach(out::whole);
            out.text(version.value().text());
            out.whole(version.value().kept().size());
            version.value().kept().forEach((column, from) -> {
                out.whole(column);
                out.whole(from.offset());
                out.whole(from.known() ? 1 : 0);
            });
        });
    }

    @Override
    public Entry read(In in) {
        LatestValue<TableRow> latest = new LatestValue<>();
        for (long left = in.whole(); left > 0; left--) {
            latest.add(new LatestValue.Version<>(
                    (int) in.whole(), new Arrival(in.whole(), (int) in.whole(), in.whole()), row(in)));
        }
        return new Entry(latest);
    }

    private static TableRow row(In in) {
        String text = in.optionalText();
        long count = in.whole();
        Map<Integer, TableRow.From> kept = count == 0 ? Map.of() : new TreeMap<>();
        for (long left = count; left > 0; left--) {
            kept.put((int) in.whole(), new TableRow.From(in.whole(), in.whole() == 1));
        }
        return new TableRow(text, kept);
    }
}
