package dev.turnout.storage.handover;

import java.util.Set;
import java.util.TreeSet;

/**
 * Deletes the files that the master dataset no longer holds. Delta's own vacuum would also delete the files of a write
 * that has not committed yet, which may be another copy's, and that write would then commit without its records. So we
 * list the files first, and then make every write that is under way fail at its commit. A listed file that the table
 * does not hold after that can never join it, however long either process was paused.
 */
public interface Vacuum {
    Set<String> listFiles();

    void failWritesUnderWay();

    Set<String> heldFiles();

    void delete(String file);

    default void run() {
        Set<String> unused = new TreeSet<>(listFiles());
        failWritesUnderWay();
        unused.removeAll(heldFiles());
        unused.forEach(this::delete);
    }
}
