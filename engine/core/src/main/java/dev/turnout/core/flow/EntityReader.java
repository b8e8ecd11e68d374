package dev.turnout.core.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.turnout.api.Labels;
import dev.turnout.api.Person;
import dev.turnout.api.Source;
import dev.turnout.api.TunedSource;
import dev.turnout.api.Versions;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.isolation.Budget;
import dev.turnout.core.isolation.Outage;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Origin;
import dev.turnout.core.record.Reject;
import dev.turnout.core.record.Rejected;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands each record to the sources that read its topic. It never fails on one: what cannot be read becomes a reject. */
final class EntityReader {
    /** No view's name starts so, which tells the key of an entity from the id of a cell. */
    private static final char MARK = '\1';

    private static final int MOST_PER_RECORD = 200_000;

    /** How every record of the simulator begins, so that the dashboard can say what it shows. */
    private static final byte[] SIMULATED = "{\"simulated\":true".getBytes(UTF_8);

    private final List<Entity.Kind<?>> kinds = new ArrayList<>();
    private final Entity.Kind<?>[] byPlace;
    private final Entity.Kind<Rejected> rejects;
    private final Map<String, Entity.Kind<?>> byLabel = new HashMap<>();
    private final Map<String, List<Entity.Kind<?>>> declared = new HashMap<>();
    private final Map<String, String> labels;
    private final People erased;
    private final Set<String> skipped;
    private final Meter meter;

    record Part(String key, Entity<?> entity, @Nullable Person owner) {}

    /** What one record says. */
    static final class Reading {
        final List<Part> parts = new ArrayList<>(1);
        final List<Object> facts = new ArrayList<>(0);
        final List<Person> erasures = new ArrayList<>(0);
    }

    /** @param skipped the parts that are set aside */
    EntityReader(Plan plan, People erased, Set<String> skipped, Meter meter) {
        this.skipped = skipped;
        this.meter = meter;
        this.erased = erased;
        labels = plan.topics();
        TunedSource.Demand demand = new TunedSource.Demand() {
            @Override
            public boolean includes(Class<?> fact) {
                return plan.readers().stream().anyMatch(reader -> reader.input().isAssignableFrom(fact));
            }

            @Override
            public boolean includes(Enum<?> field) {
                return plan.readers().stream()
                        .anyMatch(reader -> reader.fields().contains(field));
            }
        };
        List<String> places = plan.places();
        byPlace = new Entity.Kind<?>[1 + places.size()];
        rejects = add(new RejectSource(), 0, demand, plan);
        plan.sources().forEach(source -> add(source, 1 + places.indexOf(Lineage.source(source)), demand, plan));
    }

    private <E> Entity.Kind<E> add(Source<E> source, int place, TunedSource.Demand demand, Plan plan) {
        Entity.Kind<E> kind = Entity.Kind.of("" + MARK + (char) ('a' + place), source, demand, plan);
        kinds.add(kind);
        byPlace[place] = kind;
        source.topics().forEach((label, topic) -> {
            if (label.equals(Envelope.DECLARED)) {
                declared.computeIfAbsent(topic, name -> new ArrayList<>()).add(kind);
            } else {
                byLabel.put(label, kind);
            }
        });
        return kind;
    }

    static boolean isEntity(String key) {
        return key.charAt(0) == MARK;
    }

    Entity<?> entity(String key, byte[] bytes) {
        return kindOf(key).read(bytes);
    }

    Entity.Kind<?> kindOf(String key) {
        return byPlace[key.charAt(1) - 'a'];
    }

    /** Nothing at all, for a record of someone who has been erased. */
    Reading read(Envelope envelope) {
        Reading reading = unfiltered(envelope);
        if (reading.parts.removeIf(part -> part.owner != null && erased.contains(part.owner))
                && reading.parts.isEmpty()) {
            return new Reading();
        }
        for (Entity.Kind<?> kind : declared.getOrDefault(envelope.topic(), List.of())) {
            read(kind, envelope, reading);
        }
        return reading;
    }

    /** What the record's own source makes of it, whoever it belongs to. */
    Reading unfiltered(Envelope archived) {
        // A topic that SQL read before a source took it was archived under no source's name.
        String label = byLabel.containsKey(archived.source()) ? archived.source() : labels.get(archived.topic());
        Entity.Kind<?> kind = label == null ? null : byLabel.get(label);
        Reading reading = new Reading();
        if (label != null && kind != null) {
            read(kind, label.equals(archived.source()) ? archived : archived.under(label), reading);
            if (archived.value() != null && Arrays.mismatch(archived.value(), SIMULATED) == SIMULATED.length) {
                reading.facts.add(OwnViews.Counted.SIMULATED);
            }
        }
        return reading;
    }

    private <E> void read(Entity.Kind<E> kind, Envelope envelope, Reading reading) {
        if (!skipped.isEmpty() && skipped.contains(Lineage.source(kind.source()))) {
            return;
        }
        int parts = reading.parts.size();
        int facts = reading.facts.size();
        Meter.Account outer = meter.switchTo(meter.of(kind.source().name()));
        try {
            kind.call(() -> kind.source()
                    .read(envelope, new Collector<>(kind, reading, kind.keepsOrigin() ? envelope.origin() : null)));
            if (kind.source() instanceof RejectSource) {
                Part reject = reading.parts.remove(parts);
                reading.parts.add(new Part(reject.key, reject.entity, erasedIn(envelope)));
            }
        } catch (Outage.Failure e) {
            throw e;
        } catch (TurnoutException e) {
            // The record is not at fault: something that the source needs, such as a schema registry, is.
            throw new Outage.Failure(Lineage.source(kind.source()), TurnoutException.describe(e), envelope.position());
        } catch (Throwable thrown) {
            Rejected rejected = Rejected.of(new Reject(envelope.position(), Rejected.reason(thrown)), envelope);
            reading.parts.subList(parts, reading.parts.size()).clear();
            reading.facts.subList(facts, reading.facts.size()).clear();
            reading.parts.add(new Part(
                    rejects.prefix() + rejected.id(), new Entity<>(rejects, rejected, null), erasedIn(envelope)));
        } finally {
            meter.switchTo(outer);
        }
    }

    /** A reject belongs to any erased person whom it seems to name. */
    private @Nullable Person erasedIn(Envelope reject) {
        byte[] record = reject.value();
        return record == null || !byLabel.containsKey(reject.source())
                ? null
                : kinds.stream()
                        .flatMap(kind -> kind.source() instanceof TunedSource<?> tuned
                                ? tuned.namedIn(record).stream()
                                : Stream.<Person>empty())
                        .filter(erased::contains)
                        .findFirst()
                        .orElse(null);
    }

    private record Collector<E>(
            Entity.Kind<E> kind, Reading reading, @Nullable Origin origin) implements Versions<E> {
        @Override
        public void add(String identity, E version) {
            part(identity, version, null);
        }

        @Override
        public void add(String identity, E version, Person owner) {
            part(identity, version, owner);
        }

        private void part(String identity, E version, @Nullable Person owner) {
            requireRoom();
            reading.parts.add(new Part(
                    kind.prefix().concat(Labels.storable(identity)),
                    new Entity<>(kind, requireNonNull(version), origin),
                    owner));
        }

        private void requireRoom() {
            if (reading.parts.size() + reading.facts.size() >= MOST_PER_RECORD) {
                throw new Budget.ExceededException("one record is limited to 200,000 versions and facts");
            }
        }

        @Override
        public void append(Object fact) {
            requireRoom();
            reading.facts.add(requireNonNull(fact));
        }

        @Override
        public void erase(Person person) {
            reading.erasures.add(person);
        }

        @Override
        public void skip() {
            append(OwnViews.Counted.SKIPPED);
        }
    }
}
