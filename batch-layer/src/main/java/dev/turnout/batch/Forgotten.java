package dev.turnout.batch;

import dev.turnout.core.flow.EntityReader;
import dev.turnout.core.flow.TableReader;
import dev.turnout.core.record.Person;
import dev.turnout.engine.Folder;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** The people who are kept out: one empty file each beside the master dataset, named by a digest of the id. */
public final class Forgotten {
    private final Folder people;
    private final Folder erased;

    public Forgotten(Folder master) {
        people = master.resolve("forgotten");
        erased = master.resolve("erased");
    }

    public void add(Person person) {
        if (!all().contains(person.fingerprint())) {
            people.write(person.fingerprint(), "");
        }
    }

    Set<String> all() {
        return people.names().stream()
                .filter(name -> name.matches("\\p{XDigit}+"))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Erases the records of everyone added since it last ran to its end. */
    void eraseFrom(MasterDataset master) {
        Set<String> pending = all();
        erased.names().forEach(pending::remove);
        if (!pending.isEmpty()) {
            master.erase(matches(pending));
            pending.forEach(fingerprint -> erased.write(fingerprint, ""));
        }
    }

    Dataset<Row> without(Dataset<Row> records) {
        Set<String> all = all();
        return all.isEmpty() ? records : records.where(functions.not(matches(all)));
    }

    private static Column matches(Set<String> fingerprints) {
        EntityReader reader = new EntityReader(fingerprints, TableReader.NONE);
        return functions
                .udf((UDF2<String, byte[], Boolean>) reader::isForgotten, DataTypes.BooleanType)
                .apply(functions.col("source"), functions.col("value"));
    }
}
