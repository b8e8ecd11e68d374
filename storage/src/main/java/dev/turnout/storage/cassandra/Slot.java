package dev.turnout.storage.cassandra;

import java.util.List;

/** One of the two sets of tables in which generations take turns. */
public enum Slot {
    A,
    B;

    public Slot other() {
        return this == A ? B : A;
    }

    String table(String stem) {
        return "turnout." + stem + (this == A ? "_a" : "_b");
    }

    /** The batch table goes first: it holds the seal by which readers notice. */
    public void truncate(Cassandra cassandra) {
        for (String stem : List.of("batchview", "realtimeview", "leaders")) {
            cassandra.alter("TRUNCATE " + table(stem));
        }
    }
}
