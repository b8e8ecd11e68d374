package dev.turnout.core.entity;

import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/**
 * For each source's clock, the time before which the speed layer has forgotten its entities.
 *
 * @param forgetful the clocks that had any so old
 */
public record Horizon(Map<String, Long> cutoffs, Set<String> forgetful) implements Serializable {
    public static final Horizon NONE = new Horizon(Map.of(), Set.of());

    public boolean isBeyond(String clock, long time) {
        return time < cutoffs.getOrDefault(clock, Long.MIN_VALUE);
    }

    /** Whether the time is beyond the horizon of every source. */
    public boolean isBeyondAll(long time) {
        return !cutoffs.isEmpty() && time < Collections.min(cutoffs.values());
    }
}
