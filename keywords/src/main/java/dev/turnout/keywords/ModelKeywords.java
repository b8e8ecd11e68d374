package dev.turnout.keywords;

import com.johnsnowlabs.nlp.HasOutputAnnotationCol;
import com.johnsnowlabs.nlp.LightPipeline;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.Labels;
import dev.turnout.core.settings.KeywordSettings;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** A user's saved Spark NLP pipeline. The driver loads it and broadcasts it, so executors read no file. */
public final class ModelKeywords implements Extractor {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_KEYWORD = 100;

    private final Broadcast<PipelineModel> model;
    private final KeywordSettings settings;
    private transient @Nullable WordLists lists;

    private ModelKeywords(Broadcast<PipelineModel> model, KeywordSettings settings) {
        this.model = model;
        this.settings = settings;
    }

    public static ModelKeywords load(SparkSession spark, String uri, KeywordSettings settings) {
        PipelineModel model;
        try {
            model = PipelineModel.load(uri);
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            throw new TurnoutException(
                    "keywords.model.path is not a saved PipelineModel: " + TurnoutException.describe(e), e);
        }
        List<String> columns = Stream.of(model.stages())
                .filter(HasOutputAnnotationCol.class::isInstance)
                .map(stage -> ((HasOutputAnnotationCol) stage).getOutputCol())
                .toList();
        if (!columns.contains(settings.modelColumn())) {
            throw new TurnoutException(
                    "keywords.model.output-column must be one of the model's columns: " + String.join(", ", columns));
        }
        return new ModelKeywords(
                JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(model), settings);
    }

    @Override
    public Extraction extract(String name, String description) {
        String text = Markup.plain(name, description);
        String language = Languages.detect(text, Token.split(text)).language();
        if (text.isBlank()) {
            return new Extraction(language, List.of());
        }
        WordLists known = lists == null ? new WordLists(settings) : lists;
        lists = known;
        List<String> results = new LightPipeline(model.value(), false)
                .annotateJava(text)
                .getOrDefault(settings.modelColumn(), List.of());
        return new Extraction(
                language,
                results.stream()
                        .map(result -> Labels.storable(
                                result.strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT)))
                        .filter(keyword -> keyword.length() <= LONGEST_KEYWORD
                                && keyword.codePoints().anyMatch(Character::isLetterOrDigit))
                        .flatMap(keyword -> known.apply(keyword).stream())
                        .distinct()
                        .limit(settings.perEvent())
                        .toList());
    }
}
