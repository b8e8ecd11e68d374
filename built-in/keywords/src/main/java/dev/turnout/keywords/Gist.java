package dev.turnout.keywords;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What a text is about, as the sums of the meanings of the words in its phrases, and how close a candidate comes to that. */
final class Gist {
    private final float[] whole = new float[Meaning.SIZE];
    private final float[] title = new float[Meaning.SIZE];
    private final Map<String, Integer> counts;
    private final Set<String> titleWords;

    /** Cosines with the whole text, with the text's other words, and with the title's other words. */
    record Closeness(double toText, double toRest, double toTitle) {}

    /** @param counts in the order of the text, so that the sums are the same everywhere */
    Gist(Map<String, Integer> counts, Set<String> titleWords) {
        this.counts = counts;
        this.titleWords = titleWords;
        counts.keySet().forEach(word -> add(word, whole, title, 1));
    }

    private void add(String word, float[] toWhole, float[] toTitle, int sign) {
        Meaning meaning = Meaning.of(word);
        meaning.addTo(toWhole, sign * (float) Math.sqrt(counts.getOrDefault(word, 0)));
        if (titleWords.contains(word)) {
            meaning.addTo(toTitle, sign);
        }
    }

    /** A phrase in a script that the model lacks gets middling values. */
    Closeness of(Candidate candidate) {
        float[] own = new float[Meaning.SIZE];
        float[] rest = whole.clone();
        float[] restOfTitle = title.clone();
        for (String word : new LinkedHashSet<>(candidate.words)) {
            Meaning.of(word).addTo(own, 1);
            add(word, rest, restOfTitle, -1);
        }
        if (Meaning.dot(own, own) == 0) {
            return new Closeness(0.5, 0.25, 0.1);
        }
        float length = Meaning.length(own);
        return new Closeness(cosine(own, length, whole), cosine(own, length, rest), cosine(own, length, restOfTitle));
    }

    private static double cosine(float[] own, float length, float[] other) {
        return Meaning.dot(own, other) / length / Meaning.length(other);
    }
}
