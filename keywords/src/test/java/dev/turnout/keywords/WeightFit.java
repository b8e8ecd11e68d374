package dev.turnout.keywords;

import static java.util.stream.Collectors.joining;

import dev.turnout.core.Json;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.recount.KeyphraseScore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Fits {@link Ranking#WEIGHTS} by logistic regression. Run it on the Inspec development split after changing a
 * feature or a word list; it prints the weights, and their score on each half when fitted to the other.
 */
final class WeightFit {
    private record Document(Candidates candidates, KeyphraseScore gold) {}

    private record Example(double[] features, boolean gold) {}

    private WeightFit() {}

    public static void main(String[] arguments) throws IOException {
        WordLists lists = new WordLists(
                Settings.of(SettingsLoader.load(List.of(), Map.of())).keywords().get());
        List<Document> documents = Files.readAllLines(Path.of(arguments[0])).stream()
                .map(Json::object)
                .map(event -> {
                    String text = Markup.plain(
                            event.path("name").asText(),
                            event.path("description").asText());

                    return new Document(
                            new Candidates(Token.split(text), Languages.detect(text, Token.split(text)), lists),
                            KeyphraseScore.of(event));
                })
                .toList();
        List<Document> one = documents.subList(0, documents.size() / 2);
        List<Document> other = documents.subList(documents.size() / 2, documents.size());
        double[] weights = fit(documents);
        System.out.println(Arrays.stream(weights)
                .mapToObj(weight -> String.format(Locale.ROOT, "%.2f", weight))
                .collect(joining(", ")));
        System.out.printf(
                "F1@10 %.3f; cross-validated %.3f%n",
                score(documents, weights), (score(one, fit(other)) + score(other, fit(one))) / 2);
    }

    private static double[] fit(List<Document> documents) {
        List<Example> examples = documents.stream()
                .flatMap(document -> document.candidates.all().stream()
                        .filter(candidate -> !candidate.listed && Ranking.isSubject(candidate, document.candidates))
                        .map(candidate -> new Example(
                                Ranking.features(candidate, document.candidates),
                                document.gold.isHit(candidate.keyword))))
                .collect(Collectors.toList());
        double[] weights = new double[Ranking.WEIGHTS.length];
        for (int epoch = 0; epoch < 40; epoch++) {
            Collections.shuffle(examples, new Random(epoch));
            for (Example example : examples) {
                double odds = 0;
                for (int i = 0; i < weights.length; i++) {
                    odds += weights[i] * example.features[i];
                }
                double error = (example.gold ? 1 : 0) - 1 / (1 + Math.exp(-odds));
                for (int i = 0; i < weights.length; i++) {
                    weights[i] += 0.03 / (1 + epoch) * error * example.features[i];
                }
            }
        }
        return weights;
    }

    private static double score(List<Document> documents, double[] weights) {
        return documents.stream()
                .mapToDouble(document -> document.gold.f1(Ranking.best(document.candidates, 10, weights)))
                .average()
                .orElseThrow();
    }
}
