package dev.turnout.keywords;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a word means, as a unit vector: the mean of those of its pieces, which {@code distil.py} took from a sentence model. Floats are
 * added in one order, so every machine gets the same.
 */
final class Meaning {
    static final int SIZE = 96;

    private static final int MOST_REMEMBERED = 30_000;
    private static final int NEIGHBOURS = 3;
    private static final Map<String, Piece> PIECES = pieces();
    private static final Map<String, Meaning> KNOWN = new ConcurrentHashMap<>();
    private static final Set<String> LISTED = English.list("english-subjects.txt");
    private static final List<float[]> SUBJECTS = vectors(LISTED);
    private static final List<float[]> SMALL_TALK = vectors(English.list("english-generic.txt"));

    /** The likeness of a word that has no vector, which must not count against it. */
    private static final float[] UNTOLD = {0.65f, 0.55f};

    final float[] vector = new float[SIZE];

    /** From 0 for the most frequent words to 1 for the rarest. */
    final float rarity;

    private volatile float @Nullable [] likeness;

    private record Piece(byte[] vector, int rank) {}

    /** The longest known piece comes first, as in the model's own tokeniser. A word in another script has none. */
    private Meaning(String word) {
        int rank = 0;
        for (String part : StringUtils.stripAccents(word).split("[^a-z]+", -1)) {
            for (int start = 0, end = part.length(); start < end; ) {
                Piece piece = PIECES.get((start == 0 ? "" : "##") + part.substring(start, end));
                if (piece == null) {
                    end--;
                    continue;
                }
                for (int i = 0; i < SIZE; i++) {
                    vector[i] += piece.vector[i] * (end - start);
                }
                rank = Math.max(rank, start == 0 ? piece.rank : PIECES.size());
                start = end;
                end = part.length();
            }
        }
        float length = length(vector);
        for (int i = 0; i < SIZE; i++) {
            vector[i] /= length;
        }
        rarity = rank / (rank + 1500f);
    }

    static Meaning of(String word) {
        if (KNOWN.size() > MOST_REMEMBERED) {
            KNOWN.clear();
        }
        return KNOWN.computeIfAbsent(word, Meaning::new);
    }

    static boolean isListed(String word) {
        return LISTED.contains(word);
    }

    /** How near it is to its nearest listed subjects. */
    float likeSubjects() {
        return likeness()[0];
    }

    float likeSmallTalk() {
        return likeness()[1];
    }

    private float[] likeness() {
        float[] known = likeness;
        if (known == null) {
            known = rarity == 0 ? UNTOLD : new float[] {nearest(SUBJECTS), nearest(SMALL_TALK)};
            likeness = known;
        }
        return known;
    }

    private float nearest(List<float[]> others) {
        float[] best = new float[NEIGHBOURS];
        for (float[] other : others) {
            float closeness = dot(vector, other);
            if (closeness > best[0]) {
                best[0] = closeness;
                Arrays.sort(best);
            }
        }
        return (best[0] + best[1] + best[2]) / NEIGHBOURS;
    }

    void addTo(float[] sum, float times) {
        for (int i = 0; i < SIZE; i++) {
            sum[i] += times * rarity * vector[i];
        }
    }

    static float dot(float[] one, float[] other) {
        float sum = 0;
        for (int i = 0; i < SIZE; i++) {
            sum += one[i] * other[i];
        }
        return sum;
    }

    /** Never 0, so that it can divide. */
    static float length(float[] vector) {
        return (float) Math.sqrt(dot(vector, vector) + 1e-6);
    }

    private static List<float[]> vectors(Set<String> words) {
        return words.stream().map(word -> new Meaning(word).vector).toList();
    }

    private static Map<String, Piece> pieces() {
        try (InputStream file = requireNonNull(Meaning.class.getResourceAsStream("vectors.bin"))) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(file.readAllBytes()));
            Map<String, Piece> pieces = new HashMap<>();
            while (in.available() > 0) {
                pieces.put(in.readUTF(), new Piece(in.readNBytes(SIZE), pieces.size()));
            }
            return pieces;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
