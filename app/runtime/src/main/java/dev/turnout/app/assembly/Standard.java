package dev.turnout.app.assembly;

import dev.turnout.api.Source;
import dev.turnout.api.facts.EventKeywords;
import dev.turnout.builtin.BuiltIn;
import dev.turnout.builtin.meetup.KeywordExtractor;
import dev.turnout.core.extension.Extensions;
import dev.turnout.core.extension.Jar;
import dev.turnout.core.extension.Jars;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.People;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.settings.KeywordSettings;
import dev.turnout.core.settings.OutputTopic;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.engine.Broadcasts;
import dev.turnout.engine.BuiltIns;
import dev.turnout.engine.Definitions;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.Sparks;
import dev.turnout.keywords.BuiltInKeywords;
import dev.turnout.keywords.Extractor;
import dev.turnout.keywords.ModelKeywords;
import dev.turnout.sql.lower.Expiries;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.lower.Searches;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Expiry;
import dev.turnout.storage.control.Search;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;

/** What comes with Turnout. */
public record Standard() implements BuiltIns {
    /** The built-in sources and views, and those in the jars of the settings. Fails if one cannot load, or a name clashes. */
    public static Plan plan(Settings settings) {
        Plan plan = new Plan(
                List.of(new Standard().plain(), jars(settings)),
                Plan.Selection.without(settings.without()),
                settings.kafka().topics());
        var unused = plan.outline();
        return plan;
    }

    public static Jars jars(Settings settings) {
        return Jars.of(Jar.present(settings.extensions()));
    }

    /** The sources in those jars. */
    public static List<Source<?>> extendedSources(Settings settings) {
        return jars(settings).load().stream()
                .flatMap(extension -> extension.sources().stream())
                .toList();
    }

    @Override
    public int version() {
        return BuiltInKeywords.VERSION;
    }

    @Override
    public String build() {
        return Build.DIGEST;
    }

    @Override
    public Extensions plain() {
        return Extensions.of(BuiltIn.PLAIN);
    }

    @Override
    public Extensions extensions(SparkSession spark, Definitions definitions, Snapshot snapshot) {
        KeywordExtractor extractor = definitions.model().isEmpty()
                ? shared(spark, new BuiltInKeywords(definitions.keywords()))
                : ModelKeywords.load(spark, snapshot.model().uri(), definitions.keywords());
        return Extensions.of(new BuiltIn(extractor, !definitions.outputs().isEmpty()));
    }

    /** Broadcasts an extractor, whose word lists would otherwise be most of every task. */
    private static KeywordExtractor shared(SparkSession spark, KeywordExtractor extractor) {
        Broadcast<KeywordExtractor> shared = Broadcasts.of(spark, extractor);
        return (name, description) -> shared.value().keywords(name, description);
    }

    /** For a run of its own, outside any generation. Only a user's own model needs Spark started. */
    public static Extractor extractor(Settings settings, KeywordSettings keywords) {
        return keywords.modelPath().isEmpty()
                ? new BuiltInKeywords(keywords)
                : ModelKeywords.load(Sparks.session(settings), keywords.modelPath(), keywords);
    }

    /** The built-in sources and views for such a run. The extractor is made only if one of the other parts reads keywords. */
    public static Flow flow(Settings settings, List<Plan.Part> others, Plan.Selection selection, People erased) {
        Function<BuiltIn, Flow> with = builtIn -> new Flow(
                Stream.concat(Stream.of(Extensions.of(builtIn)), others.stream())
                        .toList(),
                selection,
                settings.kafka().topics(),
                erased);
        Flow plain = with.apply(BuiltIn.PLAIN);
        return plain.plan().readers().stream()
                        .noneMatch(reader -> reader.input().isAssignableFrom(EventKeywords.class))
                ? plain
                : with.apply(new BuiltIn(extractor(settings, settings.keywords().get()), false));
    }

    @Override
    public Plan.Part sql(Settings settings, Catalogue catalogue, Map<String, Integer> largestRows) {
        return new Relations(catalogue, settings.schemaRegistry())
                .withAllViews()
                .serving(catalogue.viewNames(), largestRows);
    }

    @Override
    public List<Search> searches(Settings settings, Catalogue catalogue) {
        return Searches.of(catalogue, settings.schemaRegistry());
    }

    @Override
    public Expiry expiry(Settings settings, Catalogue catalogue) {
        return new Expiries(catalogue, settings.schemaRegistry());
    }

    @Override
    public List<RowEncoder> encoders(Settings settings, Catalogue catalogue, Map<OutputTopic, String> outputs) {
        List<RowEncoder> encoders = new ArrayList<>(new Relations(catalogue, settings.schemaRegistry())
                .withAllViews()
                .encoders());
        outputs.forEach((output, topic) -> encoders.add(new JsonOutput(output, topic)));
        return encoders;
    }
}
