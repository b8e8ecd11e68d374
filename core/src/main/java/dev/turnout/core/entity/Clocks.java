package dev.turnout.core.entity;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Each source's own time: that of its tenth-newest entity, so that a few misdated records move nothing. */
public final class Clocks implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int WITNESSES = 10;

    private final Map<String, PriorityQueue<Long>> newest = new HashMap<>();

    private final Map<String, Long> oldest = new HashMap<>();

    void observe(String clock, long time) {
        oldest.merge(clock, time, Math::min);
        PriorityQueue<Long> times = newest.computeIfAbsent(clock, name -> new PriorityQueue<>());
        if (times.size() < WITNESSES) {
            times.add(time);
        } else if (time > times.element()) {
            times.remove();
            times.add(time);
        }
    }

    public Clocks merge(Clocks other) {
        other.newest.forEach((clock, times) -> times.forEach(time -> observe(clock, time)));
        other.oldest.forEach((clock, time) -> oldest.merge(clock, time, Math::min));
        return this;
    }

    public Horizon minus(Duration horizon) {
        Map<String, Long> cutoffs = new TreeMap<>();
        newest.forEach((clock, times) -> {
            if (times.size() == WITNESSES) {
                cutoffs.put(clock, times.element() - horizon.toMillis());
            }
        });
        Set<String> forgetful = new TreeSet<>(cutoffs.keySet());
        forgetful.removeIf(clock -> requireNonNull(oldest.get(clock)) >= requireNonNull(cutoffs.get(clock)));
        return new Horizon(cutoffs, forgetful);
    }
}
