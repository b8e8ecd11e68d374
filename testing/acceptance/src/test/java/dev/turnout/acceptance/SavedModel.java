package dev.turnout.acceptance;

import com.johnsnowlabs.nlp.DocumentAssembler;
import com.johnsnowlabs.nlp.annotators.Chunker;
import com.johnsnowlabs.nlp.annotators.Tokenizer;
import com.johnsnowlabs.nlp.annotators.pos.perceptron.PerceptronApproach;
import com.johnsnowlabs.nlp.training.POS;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.engine.Sparks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.sql.SparkSession;

/** A user's own Spark NLP model: a part-of-speech tagger that is trained here, whose nouns are the column {@code words}. */
final class SavedModel {
    private SavedModel() {}

    static String save(Path folder) throws IOException {
        Files.createDirectories(folder.getParent());
        SparkSession spark = Sparks.session(Settings.of(SettingsLoader.load(List.of(), Map.of())));
        DocumentAssembler documents = new DocumentAssembler();
        documents.setInputCol("text").setOutputCol("document");
        Tokenizer tokens = new Tokenizer();
        tokens.setInputCols(new String[] {"document"});
        tokens.setOutputCol("tokens");
        PerceptronApproach tagger = new PerceptronApproach().setPosColumn("tags");
        tagger.setInputCols(new String[] {"document", "tokens"});
        tagger.setOutputCol("pos");
        Chunker nouns = new Chunker().setRegexParsers(new String[] {"<NN>"});
        nouns.setInputCols(new String[] {"document", "pos"});
        nouns.setOutputCol("words");
        Path corpus = Files.writeString(
                Files.createTempFile(folder.getParent(), "corpus", ".txt"),
                "The|DT Zoom|NN of|IN a|DT kite|NN flies|VB\n".repeat(30));
        new org.apache.spark.ml.Pipeline()
                .setStages(new PipelineStage[] {documents, tokens, tagger, nouns})
                .fit(new POS().readDataset(spark, corpus.toString(), "|", "tags", "document", "text"))
                .save(folder.toString());
        return folder.toString();
    }
}
