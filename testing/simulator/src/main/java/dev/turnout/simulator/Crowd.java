package dev.turnout.simulator;

import java.util.List;
import java.util.SplittableRandom;

/** How many groups, events and topics the simulated members spread over. */
enum Crowd {
    /** Small enough for every list to move while one watches. */
    SMALL(400, 300, 1000, 24),

    /** As in Meetup's streams of 2015; WorkloadTest compares the two. */
    LIFELIKE(5000, 7000, 11_000, 33) {
        @Override
        int event(SplittableRandom random, int open) {
            return (int) (open * Math.pow(random.nextDouble(), 2));
        }

        @Override
        World.City city(SplittableRandom random) {
            return World.skewed(random, random.nextInt(100) < 60 ? AMERICAN : World.CITIES);
        }
    };

    private static final List<World.City> AMERICAN =
            World.CITIES.stream().filter(city -> city.country().equals("us")).toList();

    final int groups;
    final int openEvents;
    final int topics;

    /** How often an English description repeats its small print, at most. */
    final int smallPrint;

    Crowd(int groups, int openEvents, int topics, int smallPrint) {
        this.groups = groups;
        this.openEvents = openEvents;
        this.topics = topics;
        this.smallPrint = smallPrint;
    }

    /** Which of the open events, newest first, the next record is about. */
    int event(SplittableRandom random, int open) {
        return World.skewed(random, open);
    }

    World.City city(SplittableRandom random) {
        return World.skewed(random, World.CITIES);
    }
}
