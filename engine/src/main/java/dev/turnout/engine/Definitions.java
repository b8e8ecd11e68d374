package dev.turnout.engine;

import dev.turnout.keywords.BuiltInKeywords;
import dev.turnout.keywords.ModelKeywords;

import dev.turnout.core.flow.EntityReader;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.entity.KeywordExtractor;
import dev.turnout.core.settings.KeywordSettings;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import dev.turnout.core.flow.TableReader;
import dev.turnout.core.view.Views;

/**
 * Everything besides the code that decides a generation's numbers. The batch layer fixes it and the speed layer
 * reads it back, so the two agree even if the settings have changed in between.
 *
 * @param model the fingerprint of the user's keyword model, or empty
 * @param forgotten the fingerprints of people who are kept out
 */
public record Definitions(KeywordSettings keywords, String model, Set<String> forgotten) {
    public boolean extractsLike(Definitions other) {
        return keywords.equals(other.keywords) && model.equals(other.model);
    }

    public Flow flow(SparkSession spark, Snapshot snapshot) {
        KeywordExtractor extractor = model.isEmpty() ? new BuiltInKeywords(keywords) : ModelKeywords.load(spark, snapshot.model().uri(), keywords);
        return new Flow(Views.all(), new EntityReader(forgotten, TableReader.NONE), extractor);
    }
}
