package dev.turnout.batch;

import dev.turnout.api.Source;
import dev.turnout.api.TunedSource;
import dev.turnout.core.Digest;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.engine.Folder;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.control.Erasure;
import dev.turnout.storage.control.Notes;
import dev.turnout.storage.kafka.Cut;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** The part of a batch run that erases the people and the messages named to {@code forget}, and accounts that were deleted. */
record Eraser(MasterDataset master, Notes<Erasure> requests, Code code, Cleanings cleanings) {
    private static final String SEARCHED = "searched";

    /** @param lists of messages, which were all in Kafka before the cut was taken */
    void run(Cut cut, Set<String> lists) {
        eraseMessages(cut, lists);
        erasePeople(cut);
    }

    private void eraseMessages(Cut cut, Set<String> lists) {
        ErasedMessages messages = new ErasedMessages(master.folder());
        List<ErasedMessages.Position> positions = messages.read(lists);
        if (!positions.isEmpty()) {
            cleanings.ofViewsOver(
                    positions.stream().map(ErasedMessages.Position::topic).collect(Collectors.toSet()));
            cleanings.ofStreams(positions, cut);
            master.erase(ErasedMessages.isAmong(code.spark(), positions));
        }
        lists.forEach(messages::markErased);
    }

    private void erasePeople(Cut cut) {
        Forgotten forgotten = new Forgotten(master.folder());
        Map<String, Erasure> requested = requests.all();
        forgotten.add(requested.keySet());
        Set<String> deleted = findDeletedAccounts(cut, forgotten);
        // Whoever is named again is searched for again, so that the answer is of today's files.
        requested.values().removeIf(request -> request.erasedFrom() != null);
        Set<String> pending = forgotten.pending();
        pending.addAll(requested.keySet());
        if (pending.isEmpty()) {
            return;
        }
        boolean onlyAccounts = requested.isEmpty() && deleted.containsAll(pending);
        Column owner = Forgotten.owner(code, pending);
        Map<String, Long> found = requested.isEmpty() ? Map.of() : count(owner);
        // Recorded first, since after a crash there would be nothing left to count.
        requested.replaceAll(
                (person, request) -> new Erasure(Math.max(request.records(), found.getOrDefault(person, 0L)), null));
        requested.forEach(requests::put);
        Set<String> marked = marks().keySet();
        cleanings.ofViewsOver(cut.topics().entrySet().stream()
                .filter(topic -> onlyAccounts
                        ? marked.contains(topic.getValue().source())
                        : !topic.getValue().source().equals(Envelope.DECLARED))
                .map(Map.Entry::getKey)
                .toList());
        // A deleted account has records only in the source that said so, so the rest need not be parsed for it.
        master.erase(
                onlyAccounts
                        ? functions
                                .col("source")
                                .isin(Stream.concat(marks().keySet().stream(), Stream.of(KafkaSettings.REJECTS))
                                        .toArray())
                                .and(owner.isNotNull())
                        : owner.isNotNull());
        if (!requested.isEmpty() && !count(owner).isEmpty()) {
            throw new TurnoutException("records that were to be erased are still in "
                    + master.folder().uri());
        }
        forgotten.markErased(pending);
        requested.forEach((person, request) -> requests.put(
                person, new Erasure(request.records(), master.folder().uri())));
    }

    private Map<String, Long> count(Column owner) {
        return master
                .all()
                .select(owner.as("owner"))
                .where("owner IS NOT NULL")
                .groupBy("owner")
                .count()
                .collectAsList()
                .stream()
                .collect(Collectors.toMap(row -> row.getString(0), row -> row.getLong(1)));
    }

    /** By the label of a topic, the text that its notices of deleted accounts hold. */
    private Map<String, String> marks() {
        Map<String, String> marks = new TreeMap<>();
        for (Source<?> source : code.sources(Set.of()).plan().sources()) {
            if (source instanceof TunedSource<?> tuned) {
                tuned.erasureMark()
                        .ifPresent(mark -> source.topics().keySet().forEach(label -> marks.put(label, mark)));
            }
        }
        return marks;
    }

    /** Searches the records that were archived since the last search. A note of how far it got spares work, and no more. */
    private Set<String> findDeletedAccounts(Cut cut, Forgotten forgotten) {
        Folder notes = master.folder().resolve(SEARCHED);
        List<String> earlier = notes.names().stream()
                .filter(name -> name.matches("\\d+\\.json"))
                .toList();
        Cut from = earlier.stream()
                .reduce((one, later) -> later)
                .flatMap(notes::read)
                .map(json -> Json.read(json, Cut.class))
                .orElse(Cut.START);
        if (master.isEmpty() || from.equals(cut)) {
            return Set.of();
        }
        Flow sources = code.sources(Set.of());
        Column deleted = Code.of(
                DataTypes.createArrayType(DataTypes.StringType),
                record -> sources.erasures(record).stream().map(Digest::of).toArray());
        Column marked = marks().entrySet().stream()
                .map(mark -> functions
                        .col("source")
                        .equalTo(mark.getKey())
                        .and(functions.col("value").cast(DataTypes.StringType).contains(mark.getValue())))
                .reduce(functions.lit(false), Column::or);
        Set<String> accounts =
                new HashSet<>(Sparks.leavingSlots(master.recordsFrom(from).where(marked))
                        .select(functions.explode(deleted))
                        .as(Encoders.STRING())
                        .collectAsList());
        forgotten.add(accounts);
        notes.write("%015d.json".formatted(System.currentTimeMillis()), Json.write(cut));
        earlier.forEach(name -> notes.resolve(name).delete());
        return accounts;
    }
}
