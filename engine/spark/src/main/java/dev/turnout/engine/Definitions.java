package dev.turnout.engine;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.extension.Jar;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.plan.Addition;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.settings.Extra;
import dev.turnout.core.settings.KeywordSettings;
import dev.turnout.core.settings.OutputTopic;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.control.Catalogue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * Everything besides Turnout's own code that decides a generation's numbers. The batch layer fixes it and the speed layer
 * reads it back, so the two agree even if the settings or the jars have changed in between.
 *
 * @param model the fingerprint of the user's keyword model, or empty
 * @param forgotten the fingerprints of people who are kept out
 * @param extensions those that the snapshot has a copy of
 * @param largestRows the most bytes of a row that each view's topic takes
 * @param erasures the names of the lists of messages that have been erased
 * @param skipped the parts that were set aside when it was built
 * @param additions how the catalogue has changed since then
 */
public record Definitions(
        KeywordSettings keywords,
        String model,
        Set<String> forgotten,
        Catalogue catalogue,
        Map<OutputTopic, String> outputs,
        List<Jar> extensions,
        Map<String, Integer> largestRows,
        Set<String> erasures,
        Set<String> skipped,
        List<Addition> additions) {
    public Definitions {
        additions = requireNonNullElse(additions, List.of());
        largestRows = new TreeMap<>(requireNonNullElse(largestRows, Map.of()));
        erasures = new TreeSet<>(requireNonNullElse(erasures, Set.of()));
        skipped = new TreeSet<>(requireNonNullElse(skipped, Set.of()));
        extensions = requireNonNullElse(extensions, List.of());
        forgotten = new TreeSet<>(forgotten);
        outputs = new TreeMap<>(outputs);
    }

    /** Whether the memos of one hold for the other. */
    public boolean completesLike(Definitions other) {
        return keywords.equals(other.keywords)
                && model.equals(other.model)
                && extensions.equals(other.extensions)
                && erasures.equals(other.erasures);
    }

    public Flow flow(SparkSession spark, Settings settings, BuiltIns builtIns, Snapshot snapshot, Set<Extra> without) {
        Map<Jar, byte[]> jars = new LinkedHashMap<>();
        extensions.forEach(jar -> jars.put(jar, snapshot.jar(jar)));
        return new Flow(
                Stream.concat(
                                Stream.of(
                                        builtIns.extensions(spark, this, snapshot),
                                        Broadcasts.jars(spark, jars),
                                        builtIns.sql(settings, catalogue, largestRows)),
                                additions.stream())
                        .toList(),
                Plan.Selection.without(without),
                settings.kafka().topics(),
                Broadcasts.people(spark, forgotten));
    }

    /** With one more addition. The views that were there keep their limits. */
    public Definitions with(Addition addition, Catalogue next, Map<String, Integer> limits) {
        Map<String, Integer> largest = new TreeMap<>(limits);
        largest.putAll(largestRows);
        return new Definitions(
                keywords,
                model,
                forgotten,
                next,
                outputs,
                extensions,
                largest,
                erasures,
                skipped,
                Stream.concat(additions.stream(), Stream.of(addition)).toList());
    }
}
