package dev.turnout.keywords;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.johnsnowlabs.nlp.DocumentAssembler;
import com.johnsnowlabs.nlp.LightPipeline;
import dev.turnout.core.settings.KeywordSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.Transformer;

/**
 * The built-in Spark NLP pipeline. Only its settings travel: each executor builds the stages itself, and none of
 * them is fitted, so it needs no Spark session and no file.
 */
public record BuiltInKeywords(KeywordSettings settings) implements Extractor {
    /** Raise it with any change to the results. Stored keywords and running generations are then rebuilt. */
    public static final int VERSION = 3;

    private static final String COLUMN = "keywords";

    /** During a hand-over two generations, with their own settings, run side by side. */
    private static final Map<KeywordSettings, LightPipeline> PIPELINES = new HashMap<>();

    private static final int MOST_PIPELINES = 4;

    @Override
    public Extraction extract(String name, String description) {
        List<String> chunks = requireNonNull(
                pipeline(settings).annotateJava(Markup.plain(name, description)).get(COLUMN));
        return new Extraction(chunks.get(0), List.copyOf(chunks.subList(1, chunks.size())));
    }

    @Override
    public List<Verdict> explain(String name, String description) {
        Candidates text = new Candidates(Markup.plain(name, description), new WordLists(settings));
        List<Verdict> verdicts = new ArrayList<>();
        Ranking.FITTED.judge(
                text,
                settings.perEvent(),
                (candidate, score, droppedAs) -> verdicts.add(new Verdict(
                        candidate.spelling(text),
                        droppedAs == null,
                        score == null ? null : (Double) (Math.round(score * 100) / 100.0),
                        droppedAs == null ? merits(candidate, text) : droppedAs)));
        text.passedOver.forEach((word, why) -> verdicts.add(new Verdict(word, false, null, why)));
        verdicts.sort(Comparator.comparing((Verdict verdict) -> !verdict.chosen())
                .thenComparing(verdict -> verdict.score() == null));
        return verdicts;
    }

    /** The three features that added most to its score. */
    private static String merits(Candidate candidate, Candidates text) {
        return Stream.of(Feature.values())
                .filter(feature -> Ranking.FITTED.weighed(feature, candidate, text) > 0)
                .sorted(Comparator.comparingDouble(feature -> -Ranking.FITTED.weighed(feature, candidate, text)))
                .limit(3)
                .map(Feature::label)
                .collect(joining(", "));
    }

    private static synchronized LightPipeline pipeline(KeywordSettings settings) {
        if (PIPELINES.size() > MOST_PIPELINES) {
            PIPELINES.clear();
        }
        return PIPELINES.computeIfAbsent(settings, key -> {
            DocumentAssembler documents = new DocumentAssembler();
            documents.setOutputCol("document");
            KeyphraseAnnotator keyphrases = new KeyphraseAnnotator(settings);
            keyphrases.setInputCols(new String[] {"document"});
            keyphrases.setOutputCol(COLUMN);
            return new LightPipeline(
                    new PipelineModel("turnout_keywords", new Transformer[] {documents, keyphrases}), false);
        });
    }
}
