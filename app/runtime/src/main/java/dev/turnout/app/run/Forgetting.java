package dev.turnout.app.run;

import static java.util.stream.Collectors.joining;

import dev.turnout.app.assembly.Standard;
import dev.turnout.batch.ErasedMessages;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Folder;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.Sparks;
import dev.turnout.engine.migration.Migrations;
import dev.turnout.serving.ServingLayer;
import dev.turnout.sql.MessageSearch;
import dev.turnout.sql.Script;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.ControlRow;
import dev.turnout.storage.control.Erasure;
import dev.turnout.storage.control.Notes;
import dev.turnout.storage.control.Register;
import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.kafka.TopicConfigs;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** One erasure, from naming what is to go until it can say where copies are left, and for how long. */
public final class Forgetting {
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    private final Settings settings;
    private final Cassandra cassandra;
    private final Topics topics;
    private final Consumer<String> say;

    /** The topics that the records came on. */
    private final Set<String> sources = new TreeSet<>();

    /** Each checks its part after the batch run, and says how it went. */
    private final List<Supplier<String>> outcomes = new ArrayList<>();

    public Forgetting(Settings settings, Cassandra cassandra, Topics topics, Consumer<String> say) {
        this.settings = settings;
        this.cassandra = cassandra;
        this.topics = topics;
        this.say = say;
        Migrations.ensure(cassandra);
    }

    /**
     * Records that these people are to be erased.
     *
     * @param people what to call each, by fingerprint */
    public void people(Map<String, String> people) {
        Notes<Erasure> requests = Erasure.byFingerprint(cassandra);
        people.forEach((person, name) -> {
            requests.put(person, Erasure.REQUESTED);
            sources.addAll(Standard.plan(settings).topics().keySet());
            sources.add(settings.kafka().topic(KafkaSettings.REJECTS));
            outcomes.add(() -> outcome(name, requests.get(person).orElse(Erasure.REQUESTED)));
        });
    }

    private static String outcome(String name, Erasure erasure) {
        if (erasure.erasedFrom() == null) {
            throw new TurnoutException("the batch layer has not erased " + name + ": run the command again");
        }
        return erasure.records() == 0
                ? "No record of " + name + " is in " + erasure.erasedFrom() + ". Any that come will be kept out."
                : "Erased. " + erasure.records() + " records of " + name + " are gone from " + erasure.erasedFrom()
                        + ".";
    }

    public void messages(String name, String condition) {
        MessageSearch search = new Script(
                        settings, new SqlHost(settings, new ServingLayer(cassandra), topics, false, say, rows -> {}))
                .search(name, condition);
        Set<ErasedMessages.Position> found = new HashSet<>();
        AtomicLong rejects = new AtomicLong();
        search.run((message, reject) -> {
            if (found.add(ErasedMessages.Position.of(message)) && reject) {
                rejects.incrementAndGet();
            }
        });
        sources.add(search.topic());
        found.forEach(message -> sources.add(message.topic()));
        if (found.isEmpty()) {
            outcomes.add(() -> "No message of " + name + " meets that condition.");
            return;
        }
        Folder master = Folder.at(settings.storage().master(), Sparks.hadoop(settings));
        String list = new ErasedMessages(master).add(found);
        outcomes.add(() -> {
            if (!new ErasedMessages(master).erased().contains(list)) {
                throw new TurnoutException("the batch layer has not erased them from " + master.uri()
                        + ": set storage.master as it does, and run the command again");
            }
            return "Erased. %d messages of %s and %d rejects are gone from %s."
                    .formatted(found.size() - rejects.get(), name, rejects.get(), master.uri());
        });
    }

    /**
     * Runs the batch run that erases what has been recorded.
     *
     * @param now whether to have the views' topics cleaned at once, and wait for that */
    public void erase(boolean mayRunBatchHere, boolean now) {
        say.accept("Recorded. Erasing in a batch run...");
        long generation = new BatchJob(settings, cassandra, mayRunBatchHere).run(false, false);
        outcomes.forEach(outcome -> say.accept(outcome.get()));
        awaitEarlierFiles(generation);
        say.accept("Generation " + generation + " is served without them.");
        Register<TopicLedger> register = TopicLedger.register(cassandra);
        if (now) {
            register.update(ledger -> ledger.titles
                    .keySet()
                    .forEach(topic -> ledger.cleanings.computeIfPresent(topic, (same, cleaning) -> cleaning.dueAt(0))));
            if (!Waiting.until(PATIENCE, () -> ofViews(register.read()).values().stream()
                    .allMatch(cleaning -> cleaning.obstacle() != null))) {
                throw new TurnoutException("the topics "
                        + String.join(", ", ofViews(register.read()).keySet())
                        + " are not clean yet: see turnout status");
            }
        }
        tellOfCopies(register.read(), now);
    }

    /** The streaming state and the cold files of the generation before go with its tables, after its readers' grace. */
    private void awaitEarlierFiles(long generation) {
        ControlRow row = new ControlRow(cassandra);
        Folder checkpoints = Folder.at(settings.storage().checkpoints(), Sparks.hadoop(settings));
        if (!Waiting.until(
                PATIENCE,
                () -> LongStream.of(generation - 1, generation - 2)
                                .noneMatch(row.read().handOver()::needsFilesOf)
                        && Snapshot.existing(checkpoints).stream().allMatch(number -> number >= generation))) {
            throw new TurnoutException(
                    "the state of earlier generations is still in " + checkpoints.uri() + ": see turnout status");
        }
    }

    private static Map<String, TopicLedger.Cleaning> ofViews(TopicLedger ledger) {
        Map<String, TopicLedger.Cleaning> cleanings = new TreeMap<>(ledger.cleanings);
        cleanings.keySet().retainAll(ledger.titles.keySet());
        return cleanings;
    }

    private void tellOfCopies(TopicLedger ledger, boolean now) {
        Map<String, Long> leaving = new TreeMap<>();
        Map<String, String> staying = new TreeMap<>();
        sources.stream()
                .filter(topic -> !ledger.titles.containsKey(topic)
                        && !topics.ids(List.of(topic)).isEmpty())
                .forEach(
                        topic -> retained(topic)
                                .ifPresentOrElse(
                                        millis -> leaving.put(topic, System.currentTimeMillis() + millis),
                                        () -> staying.put(
                                                topic,
                                                "it has no limit of retention, and holds others' records too. Set its retention.ms, or delete the records")));
        Map<String, TopicLedger.Cleaning> cleanings = ofViews(ledger);
        sources.forEach(topic ->
                Optional.ofNullable(ledger.cleanings.get(topic)).ifPresent(cleaning -> cleanings.put(topic, cleaning)));
        cleanings.forEach((topic, cleaning) -> {
            staying.remove(topic);
            if (cleaning.obstacle() == null) {
                leaving.put(topic, cleaning.due());
            } else {
                staying.put(topic, cleaning.obstacle());
            }
        });
        if (now && ofViews(ledger).isEmpty()) {
            say.accept("The views' topics are clean.");
        }
        say.accept("The last copy leaves Turnout's topics by "
                + day(leaving.values().stream().reduce(System.currentTimeMillis(), Math::max))
                + leaving.entrySet().stream()
                        .map(topic -> topic.getKey() + " by " + day(topic.getValue()))
                        .collect(joining(", ", leaving.isEmpty() ? "" : ": ", ".")));
        staying.forEach((topic, why) -> say.accept("But copies stay in the topic " + topic + ": " + why + "."));
        Catalogue.register(cassandra).read().topics().stream()
                .filter(topic -> !sources.contains(topic) && ledger.titles.containsKey(topic))
                .forEach(topic -> say.accept("What is declared over the view's topic " + topic
                        + " has messages of its own: erase those with --from too."));
        if (now && !ofViews(ledger).isEmpty()) {
            throw new TurnoutException(
                    "the topics " + String.join(", ", ofViews(ledger).keySet()) + " could not be cleaned");
        }
    }

    /** For how long a topic may keep a record: a broker deletes a file when the last record in it has had its time. */
    private Optional<Long> retained(String topic) {
        TopicConfigs configs = topics.configs();
        return configs.number(topic, "retention.ms")
                .filter(millis -> millis >= 0
                        && millis < Long.MAX_VALUE / 4
                        && configs.get(topic, "cleanup.policy").orElse("").contains("delete"))
                .map(millis -> millis + configs.number(topic, "segment.ms").orElse(0L));
    }

    /** The day after, so that it holds in every time zone. */
    private static LocalDate day(long millis) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC).plusDays(1);
    }
}
