package dev.turnout.bench.simulation;

import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.handover.Vacuum;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The master dataset as Delta keeps it: files, and a log whose commits fail if they conflict. */
final class SimulatedMaster {
    /** The records of the log from one offset up to another. */
    private record Part(long from, long to) {}

    /** What a writer read before it began. */
    private record Version(long appends, long cut, long fences) {}

    private final Sabotage sabotage;
    private final Map<String, Part> files = new TreeMap<>();
    private final List<String> held = new ArrayList<>();
    private Version version = new Version(0, 0, 0);
    private int written;

    SimulatedMaster(Sabotage sabotage) {
        this.sabotage = sabotage;
    }

    /** Appends the rest of the log, and returns the cut. */
    long archive(Copy copy, Tenure tenure) {
        // Deleting unused files must be safe at any moment, so it is tried before an append as well as after one.
        if (copy.scheduler.oneIn(2)) {
            vacuum(copy);
        }
        Version read = copy.get("read the marker", () -> version);
        long end = copy.get("cut", () -> copy.stores.logEnd);
        if (end > read.cut) {
            tenure.read();
            String name = "part " + written++;
            copy.put("write " + name, () -> files.put(name, new Part(read.cut, end)));
            copy.put("commit " + name, () -> commit(read, name, end));
        }
        if (copy.scheduler.oneIn(5)) {
            vacuum(copy);
        }
        return end;
    }

    private void commit(Version read, String name, long end) {
        if (read.fences != version.fences
                || (read.appends != version.appends && sabotage != Sabotage.NUMBERED_APPENDS)) {
            throw new Scheduler.Failure("another process has changed the master dataset");
        }
        held.add(name);
        version = new Version(version.appends + 1, Math.max(version.cut, end), version.fences);
        requireWhole();
    }

    private void vacuum(Copy copy) {
        new Vacuum() {
            @Override
            public Set<String> listFiles() {
                return copy.get("list the master dataset", () -> Set.copyOf(files.keySet()));
            }

            @Override
            public void failWritesUnderWay() {
                copy.put(
                        "fence the master dataset",
                        () -> version = new Version(
                                version.appends,
                                version.cut,
                                version.fences + (sabotage == Sabotage.VACUUM_FENCE ? 0 : 1)));
            }

            @Override
            public Set<String> heldFiles() {
                return copy.get("read the commit log", () -> Set.copyOf(held));
            }

            @Override
            public void delete(String file) {
                copy.put("delete " + file, () -> {
                    files.remove(file);
                    requireWhole();
                });
            }
        }.run();
    }

    /** How many records it holds before a cut. */
    long count(long cut) {
        return held.stream()
                .flatMap(name -> Stream.ofNullable(files.get(name)))
                .mapToLong(part -> Math.max(0, Math.min(cut, part.to) - part.from))
                .sum();
    }

    private void requireWhole() {
        if (count(version.cut) != version.cut) {
            throw new Violation(
                    "the master dataset holds " + count(version.cut) + " of the first " + version.cut + " records");
        }
    }
}
