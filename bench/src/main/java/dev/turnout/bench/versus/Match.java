package dev.turnout.bench.versus;

import dev.turnout.bench.Arena;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Figures;
import dev.turnout.builtin.RecordKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the parts of one run share: the servers, the options and the figures. */
record Match(
        Arena arena, boolean keepsAll, int rounds, @Nullable Path profiles, Figures figures) {
    /** With these, a contestant keeps five views: neither keywords nor trend buckets. */
    private static final Map<String, Object> FIVE_VIEWS = Map.of("views.keywords", false, "views.trends", false);

    /** @param topics the prefix of its topics, which contestants may share */
    Deployment deploy(String name, String topics, Map<String, Object> overrides) {
        Map<String, Object> settings = new HashMap<>(overrides);
        // The lease outlasts the turns for which a contestant is suspended.
        settings.putAll(keepsAll ? Map.of() : FIVE_VIEWS);
        settings.putAll(Map.of("lease", "10m", "batch.grace", "3s"));
        Stream.of(RecordKind.values())
                .forEach(source -> settings.put("kafka.topics." + source.label(), topics + "_" + source.label()));
        return arena.deploy(name, settings);
    }

    TurnoutContestant turnout(String name, String topics) {
        return new TurnoutContestant(deploy(name, topics, Map.of()), profiles);
    }

    StreamsContestant streams(String name, String topics, Duration commitInterval) {
        return new StreamsContestant(deploy(name, topics, Map.of()), commitInterval, profiles);
    }
}
