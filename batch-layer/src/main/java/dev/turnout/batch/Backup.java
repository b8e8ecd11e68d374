package dev.turnout.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.extension.Jar;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.engine.BuiltIns;
import dev.turnout.engine.Folder;
import dev.turnout.engine.migration.Migrations;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.ControlRow;
import dev.turnout.storage.control.Erasure;
import dev.turnout.storage.control.Ownership;
import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** Copies history out, and back in. It takes no lease, so the pipeline may run meanwhile. */
public record Backup(SparkSession spark, Settings settings, Cassandra cassandra, Topics topics, BuiltIns builtIns) {
    /** {@code copied} counts the records of this run, and {@code records} those of all. */
    public record Saved(long copied, long records, int definitions) {}

    /** {@code missing} are the copies of those extensions that the settings lack. */
    public record Restored(long records, int definitions, List<String> missing) {}

    /** Adds all that Kafka has acknowledged and that the folder lacks. After an erasure it also rewrites what the folder had. */
    public Saved save(String uri) {
        BatchLayer.requireServedHistory(spark, settings, cassandra);
        BackupFolder backup = new BackupFolder(Folder.at(uri, spark));
        BackupFolder.Manifest last = backup.verified().orElse(BackupFolder.Manifest.NONE);
        MasterDataset master = new MasterDataset(spark, settings);
        Code code = code();
        Catalogue catalogue = Catalogue.register(cassandra).read();
        History.Whole history = new History(spark, settings).toEnd(topics, labels(code, catalogue));
        if (!descends(Stream.concat(Stream.of(history.cut()), master.cuts()).toList(), last.cut())) {
            throw new TurnoutException(uri + " is a backup of another history: choose a new folder");
        }
        Set<String> forgotten = new TreeSet<>(new Forgotten(master.folder()).all());
        forgotten.addAll(Erasure.byFingerprint(cassandra).all().keySet());
        Dataset<Row> fresh = history.records()
                .where(MasterDataset.isAfter(last.cut())
                        .or(functions.not(functions
                                .col("topic")
                                .isin(last.cut().topics().keySet().toArray()))));
        ErasedMessages messages = new ErasedMessages(master.folder());
        Set<String> erasures = messages.all();
        Column erased = ErasedMessages.isAmong(spark, messages.read(erasures));
        Function<Dataset<Row>, Map<String, String>> write = records -> backup.write(
                last.run() + 1, Forgotten.without(forgotten, records.where(functions.not(erased)), () -> code));
        Map<String, String> files = new TreeMap<>(last.files());
        long kept = last.records();
        if (kept > 0
                && !(last.erasures() == null
                        ? forgotten.isEmpty() && erasures.isEmpty()
                        : forgotten.equals(last.forgotten()) && erasures.equals(last.erasures()))) {
            files.keySet().removeIf(file -> file.endsWith(".parquet"));
            files.putAll(write.apply(backup.read(spark, last.files().keySet())));
            kept = backup.read(spark, files.keySet()).count();
        }
        Map<String, String> part = history.cut().equals(last.cut()) ? Map.of() : write.apply(fresh);
        long copied = backup.read(spark, part.keySet()).count();
        files.putAll(part);
        code.jars().forEach((jar, bytes) -> files.put(BackupFolder.pathOf(jar), backup.keep(jar, bytes)));
        Set<String> names = catalogue.allTopics();
        names.addAll(history.cut().topics().keySet());
        names.removeAll(settings.kafka().topics().values());
        backup.commit(new BackupFolder.Manifest(
                BackupFolder.Manifest.NONE.format(),
                last.run() + 1,
                kept + copied,
                history.cut(),
                catalogue,
                topics.layouts(names),
                forgotten,
                List.copyOf(code.jars().keySet()),
                files,
                erasures,
                TopicLedger.register(cassandra).read().titles));
        return new Saved(copied, kept + copied, catalogue.names().size());
    }

    /** The source of each topic that is read: by the served generation, or by the next. */
    private Map<String, String> labels(Code code, Catalogue catalogue) {
        Map<String, String> labels = new TreeMap<>();
        Optional.ofNullable(new ControlRow(cassandra).read().serving())
                .ifPresent(
                        serving -> serving.cut().topics().forEach((name, topic) -> labels.put(name, topic.source())));
        labels.putAll(code.plan(new Catalogue(), Set.of(), List.of()).topics());
        labels.putAll(settings.kafka().sourcesByTopic());
        catalogue.topics().forEach(topic -> labels.putIfAbsent(topic, Envelope.DECLARED));
        return labels;
    }

    /** Whether a history that has been at these cuts holds all that lies before another. */
    private static boolean descends(List<Cut> cuts, Cut earlier) {
        return earlier.topics().keySet().stream()
                .allMatch(topic -> cuts.stream().anyMatch(cut -> cut.passes(earlier, topic)));
    }

    /** Fills an empty master dataset and catalogue. A batch run must follow. After a failure it can be run again. */
    public Restored restore(String uri) {
        BackupFolder backup = new BackupFolder(Folder.at(uri, spark));
        BackupFolder.Manifest saved = backup.verified()
                .orElseThrow(() -> new TurnoutException(
                        "there is no whole backup in " + backup.folder().uri() + ": it has no manifest"));
        Migrations.ensure(cassandra);
        MasterDataset master = new MasterDataset(spark, settings);
        Catalogue present = Catalogue.register(cassandra).read();
        boolean begun = master.cuts().anyMatch(saved.cut()::equals);
        if (!begun && !(master.isEmpty() && present.names().isEmpty())) {
            throw notEmpty(master);
        }
        Map<String, TopicLedger.Title> titles = titles(saved);
        TopicLedger.register(cassandra).update(ledger -> titles.forEach(ledger.titles::putIfAbsent));
        Code code = code();
        topics.createBuiltIn();
        saved.topics()
                .forEach((name, layout) -> topics.create(
                        List.of(name),
                        layout.config(),
                        layout.partitions(),
                        settings.kafka().replication()));
        if (!begun) {
            new Forgotten(master.folder()).add(saved.forgotten());
            // One commit holds the records and two markers: where the backup ended, and where the new topics begin.
            master.append(
                    Forgotten.without(
                            saved.forgotten(), backup.read(spark, saved.files().keySet()), () -> code),
                    new MasterDataset.Marker(1, continued(saved.cut()), List.of()),
                    new MasterDataset.Marker(0, saved.cut(), List.of()));
            if (master.cuts().noneMatch(saved.cut()::equals)) {
                throw notEmpty(master);
            }
        }
        Catalogue.register(cassandra).update(catalogue -> {
            if (catalogue.revision == 0 || !begun) {
                catalogue.addAll(saved.catalogue());
            }
        });
        return new Restored(
                saved.records(),
                saved.catalogue().names().size(),
                saved.extensions().stream()
                        .filter(jar -> !Jar.digests(code.jars().keySet()).contains(jar.digest()))
                        .map(jar -> backup.folder()
                                .resolve(BackupFolder.pathOf(jar))
                                .uri())
                        .toList());
    }

    /** The titles to the output topics that have outlived the loss. Fails if one of them is now another program's. */
    private Map<String, TopicLedger.Title> titles(BackupFolder.Manifest saved) {
        Ownership ownership = new Ownership(settings, cassandra, topics);
        Map<String, TopicLedger.Title> titles = new TreeMap<>(requireNonNullElse(saved.titles(), Map.of()));
        titles.entrySet().removeIf(title -> !ownership
                .idOf(title.getKey())
                .equals(Optional.of(title.getValue().id())));
        // An earlier release kept no titles. If the topics that it read are still there, so may be those that it wrote.
        boolean adopts = saved.titles() == null
                && saved.cut().isOf(topics.ids(saved.cut().topics().keySet()));
        for (RowEncoder view : builtIns.encoders(settings, saved.catalogue(), settings.outputs())) {
            Optional<TopicLedger.Title> adopted = adopts
                    ? ownership.adopting(view.topic()).filter(title -> ownership.holdsOnlyOurs(view, title))
                    : Optional.empty();
            adopted.ifPresent(title -> titles.put(view.topic(), title));
            if (!titles.containsKey(view.topic()) && !ownership.isFree(view)) {
                throw Ownership.refusal(view.topic());
            }
        }
        return titles;
    }

    /** The start of each topic that is new, as its next incarnation. One that outlived the loss goes on from the cut. */
    private Cut continued(Cut saved) {
        Map<String, Cut.Topic> next = new TreeMap<>(saved.topics());
        Map<String, Map<Integer, Long>> offsets = new TreeMap<>(saved.offsets().topics());
        topics.ids(next.keySet()).forEach((name, id) -> {
            Cut.Topic old = requireNonNull(next.get(name));
            if (!old.id().equals(id)) {
                next.put(name, new Cut.Topic(old.source(), id, old.epoch() + 1));
                offsets.remove(name);
            }
        });
        return new Cut(new Offsets(offsets), next);
    }

    private static TurnoutException notEmpty(MasterDataset master) {
        return new TurnoutException("this Turnout already has records or definitions (see "
                + master.folder().uri() + "): restore into a new one");
    }

    private Code code() {
        return new Code(spark, settings, builtIns, Jar.present(settings.extensions()));
    }
}
