package dev.turnout.speed.steps;

import dev.turnout.core.plan.Addition;
import dev.turnout.core.plan.Plan;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which of a query's stores a step has. An addition that deepens the plan gets new ones, and the last two steps keep theirs.
 *
 * @param firstMicroBatch the one that began the store
 */
record Place(int store, long firstMicroBatch) implements Serializable {
    /** One for each step of a plan, given the micro-batch that took on each of its additions. */
    static List<Place> of(Plan plan, List<Long> microBatches) {
        List<Addition> additions = plan.additions();
        int built = additions.isEmpty() ? plan.lastLevel() : additions.get(0).lastLevel();
        List<Place> places = new ArrayList<>();
        IntStream.range(0, built).forEach(level -> places.add(new Place(level, 0)));
        for (int i = 0; i < additions.size(); i++) {
            int last = i + 1 < additions.size() ? additions.get(i + 1).lastLevel() : plan.lastLevel();
            while (places.size() < last) {
                places.add(new Place(places.size() + 2, microBatches.get(i)));
            }
        }
        places.addAll(List.of(new Place(built, 0), new Place(built + 1, 0)));
        return places;
    }
}
