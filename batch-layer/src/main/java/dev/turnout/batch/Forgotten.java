package dev.turnout.batch;

import dev.turnout.core.Digest;
import dev.turnout.core.flow.Flow;
import dev.turnout.engine.Folder;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;

/**
 * The people who are kept out, by the digests of their ids, in files beside the master dataset. Files are only ever
 * added. Each lists people, one a line; one without an ending stands for the person of its name.
 */
final class Forgotten {
    private final Folder kept;
    private final Folder erased;

    Forgotten(Folder master) {
        kept = master.resolve("forgotten");
        erased = master.resolve("erased");
    }

    Set<String> all() {
        return read(kept);
    }

    void add(Set<String> fingerprints) {
        append(kept, fingerprints);
    }

    /** The people whose records may still be in the master dataset. */
    Set<String> pending() {
        Set<String> pending = all();
        pending.removeAll(read(erased));
        return pending;
    }

    void markErased(Set<String> fingerprints) {
        append(erased, fingerprints);
    }

    private static Set<String> read(Folder folder) {
        Set<String> people = new HashSet<>();
        for (String name : folder.names()) {
            if (name.matches("\\p{XDigit}+")) {
                people.add(name);
            } else if (name.matches("\\p{XDigit}+\\.txt")) {
                folder.read(name).orElseThrow().lines().forEach(people::add);
            }
        }
        return people;
    }

    private static void append(Folder folder, Set<String> fingerprints) {
        Set<String> added = new TreeSet<>(fingerprints);
        added.removeAll(added.isEmpty() ? Set.of() : read(folder));
        if (!added.isEmpty()) {
            String lines = String.join("\n", added) + "\n";
            folder.write(Digest.hex(lines) + ".txt", lines);
        }
    }

    Dataset<Row> without(Dataset<Row> records, Supplier<Code> code) {
        return without(all(), records, code);
    }

    static Dataset<Row> without(Set<String> fingerprints, Dataset<Row> records, Supplier<Code> code) {
        return fingerprints.isEmpty()
                ? records
                : records.where(owner(code.get(), fingerprints).isNull());
    }

    /** Which of these people a record belongs to; null if none. */
    static Column owner(Code code, Set<String> fingerprints) {
        Flow sources = code.sources(fingerprints);
        return Code.of(
                DataTypes.StringType,
                record -> sources.erasedOwner(record).map(Digest::of).orElse(null));
    }
}
