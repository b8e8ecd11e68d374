package dev.turnout.core.flow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.api.Codec;
import dev.turnout.api.Source;
import dev.turnout.api.TunedSource;
import dev.turnout.core.Wire;
import dev.turnout.core.isolation.Watch;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.Origin;
import dev.turnout.core.record.Reject;
import dev.turnout.core.record.Rejected;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one identity. A single record is itself a small entity. If its source throws on it, it is
 * broken for good, whatever it is merged with, and yields one reject.
 */
final class Entity<E> {
    /** A fact, and the newest record of its entity, for a reject to name. */
    record Traced(Object fact, Origin origin) {}

    /**
     * A source, as a flow runs it. Its entities' keys start with {@code prefix}.
     *
     * @param watched whether it is a user's
     * @param traced the classes of its facts that some reader wants the origin of
     */
    record Kind<E>(String prefix, Source<E> source, Codec<E> codec, boolean watched, List<Class<?>> traced) {
        static <E> Kind<E> of(String prefix, Source<E> source, TunedSource.Demand demand, Plan plan) {
            Source<E> tailored = source instanceof TunedSource<E> tuned ? tuned.tailoredTo(demand) : source;
            Optional<Codec<E>> codec = tailored instanceof TunedSource<E> tuned ? tuned.codec() : Optional.empty();
            return new Kind<>(
                    prefix,
                    tailored,
                    codec.orElseGet(() -> new Binary.AsJson<>(source.entity())),
                    plan.watches(source),
                    source.facts().stream()
                            .filter(fact -> plan.readers().stream()
                                    .anyMatch(reader -> reader.wantsOrigin()
                                            && reader.input().isAssignableFrom(fact)))
                            .toList());
        }

        /** Every call into the source goes through here. */
        void call(Runnable call) {
            if (watched) {
                Watch.run(() -> Lineage.source(source), call);
            } else {
                call.run();
            }
        }

        boolean keepsOrigin() {
            return watched || !traced.isEmpty();
        }

        Entity<E> read(byte[] bytes) {
            Input in = new Input(bytes);
            Entity<E> entity = new Entity<>(
                    this,
                    null,
                    keepsOrigin()
                            ? Wire.readOptional(in, () -> new Origin(in.readString(), in.readVarLong(true)))
                            : null);
            entity.failure = in.readString();
            if (entity.failure == null) {
                entity.guarded(() -> entity.value = codec.read(new Binary.In(in)));
            }
            return entity;
        }
    }

    private final Kind<E> kind;
    private @Nullable E value;
    private @Nullable String failure;

    /** Its newest record, if its kind keeps that. */
    private @Nullable Origin origin;

    Entity(Kind<E> kind, @Nullable E value, @Nullable Origin origin) {
        this.kind = kind;
        this.value = value;
        this.origin = origin;
    }

    /** Merges another part of the same identity into this one. */
    Entity<E> absorb(Entity<?> other) {
        origin = Origin.later(origin, other.origin);
        if (other.failure != null) {
            failure = failure == null || other.failure.compareTo(failure) < 0 ? other.failure : failure;
        }
        whileWhole(mine -> value = kind.source.merge(mine, kind.source.entity().cast(requireNonNull(other.value))));
        return this;
    }

    Entity<E> completed() {
        if (kind.source instanceof TunedSource<E> tuned) {
            whileWhole(mine -> value = tuned.complete(mine));
        }
        return this;
    }

    List<Object> facts(String key) {
        List<Object> facts = new ArrayList<>();
        String problem = failure;
        try {
            if (problem == null) {
                kind.call(() -> kind.source.describe(requireNonNull(value), fact -> facts.add(requireNonNull(fact))));
                kind.traced.forEach(type -> trace(type, facts));
                return facts;
            }
        } catch (Throwable thrown) {
            problem = Rejected.reason(thrown);
        }
        return List.of(Rejected.of(
                new Reject(Lineage.source(kind.source), problem),
                key.substring(kind.prefix.length()),
                requireNonNullElse(origin, Origin.unknown(0))));
    }

    /** Of several facts of one class, such as an event's RSVPs, the newest record may have made any, so none names it. */
    private void trace(Class<?> type, List<Object> facts) {
        Origin newest = origin;
        if (newest != null && facts.stream().filter(type::isInstance).limit(2).count() == 1) {
            facts.replaceAll(fact -> type.isInstance(fact) ? new Traced(fact, newest) : fact);
        }
    }

    Optional<byte[]> memo() {
        return failure == null && kind.source instanceof TunedSource<E> tuned
                ? tuned.memo(requireNonNull(value)).map(part -> new Entity<>(kind, part, null).toBytes())
                : Optional.empty();
    }

    /** Moves the clocks, and tells whether the speed layer may start without it. This alters no result. */
    boolean date(Clocks clocks, Horizon horizon) {
        Set<Boolean> beyond = new HashSet<>();
        if (kind.source instanceof TunedSource<E> tuned) {
            whileWhole(mine -> tuned.date(mine, new TunedSource.Dates() {
                @Override
                public void advance(String clock, long time) {
                    clocks.observe(clock, time);
                }

                @Override
                public void warmUntil(String clock, long time) {
                    beyond.add(horizon.isBeyond(clock, time));
                }
            }));
        }
        return beyond.contains(true) && !beyond.contains(false);
    }

    byte[] toBytes() {
        byte[] bytes = Wire.bytes(out -> {
            writeHead(out);
            whileWhole(mine -> kind.codec.write(mine, new Binary.Out(out)));
        });
        return failure == null ? bytes : Wire.bytes(this::writeHead);
    }

    private void writeHead(Output out) {
        if (kind.keepsOrigin()) {
            Wire.writeOptional(out, origin, newest -> {
                out.writeString(newest.position());
                out.writeVarLong(newest.timestamp(), true);
            });
        }
        out.writeString(failure);
    }

    private void whileWhole(Consumer<E> call) {
        if (failure == null) {
            guarded(() -> call.accept(requireNonNull(value)));
        }
    }

    private void guarded(Runnable call) {
        try {
            kind.call(call);
        } catch (Throwable thrown) {
            failure = Rejected.reason(thrown);
        }
    }
}
