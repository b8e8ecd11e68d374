package dev.turnout.sql.lower;

import dev.turnout.api.Arrival;
import dev.turnout.api.Codec;
import dev.turnout.api.Message;
import dev.turnout.api.TunedSource;
import dev.turnout.api.Versions;
import dev.turnout.core.plan.FactReader;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.LatestValue;
import dev.turnout.core.record.Origin;
import dev.turnout.core.record.Reject;
import dev.turnout.core.record.Rejected;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.Tuple;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A declared stream or table, as a source like any other, and the reader that hands on its rows. */
record DeclaredSource(Declared declared, StructType schema, Outlet rows)
        implements TunedSource<DeclaredSource.Entry>,
                Codec<DeclaredSource.Entry>,
                FactReader<DeclaredSource.Fact>,
                Plan.Part {
    /** One key of a table: its rows as text, or empty where it was deleted. */
    record Entry(LatestValue<Optional<String>> latest) {}

    /** @param row a stream's {@link Tuple}, or the text of a table's, which can be compared with the one before */
    record Fact(String relation, Object row) {}

    @Override
    public void addTo(Plan plan) {
        plan.addDeclared(this);
        plan.add((FactReader<?>) this);
    }

    @Override
    public String name() {
        return declared.name();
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
        declared.read(message).ifPresent(change -> {
            if (declared.table()) {
                out.add(
                        change.row().id(),
                        new Entry(LatestValue.of(
                                message.epoch(),
                                message.arrival(),
                                change.deletes()
                                        ? Optional.<String>empty()
                                        : Optional.of(change.row().toText(schema)))));
            } else {
                out.append(new Fact(name(), change.row()));
            }
        });
    }

    @Override
    public Entry merge(Entry one, Entry other) {
        return new Entry(one.latest.merge(other.latest));
    }

    @Override
    public void describe(Entry entry, Consumer<Object> facts) {
        entry.latest.get().ifPresent(text -> facts.accept(new Fact(name(), text)));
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
            out.text(version.value().orElse(null));
        });
    }

    @Override
    public Entry read(In in) {
        LatestValue<Optional<String>> latest = new LatestValue<>();
        for (long left = in.whole(); left > 0; left--) {
            latest.add(new LatestValue.Version<>(
                    (int) in.whole(),
                    new Arrival(in.whole(), (int) in.whole(), in.whole()),
                    Optional.ofNullable(in.optionalText())));
        }
        return new Entry(latest);
    }
}
