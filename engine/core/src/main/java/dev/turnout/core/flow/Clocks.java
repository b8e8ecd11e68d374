package dev.turnout.core.flow;

import dev.turnout.core.plan.Horizon;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;

/** Each source's own time: that of its tenth-newest entity, so that a few misdated records move nothing. */
public final class Clocks implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int WITNESSES = 10;

    /** Clocks that record nothing, for a caller that does not need the time. */
    static final Clocks UNREAD = new Clocks();

    private final Map<String, PriorityQueue<Long>> newest = new HashMap<>();

    void observe(String clock, long time) {
        if (equals(UNREAD)) {
            return;
        }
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

        return this;
    }

    public Horizon minus(Duration horizon) {
        Map<String, Long> cutoffs = new TreeMap<>();
        newest.forEach((clock, times) -> {
            if (times.size() == WITNESSES) {
                cutoffs.put(clock, times.element() - horizon.toMillis());
            }
        });
        return new Horizon(cutoffs);
    }
}
