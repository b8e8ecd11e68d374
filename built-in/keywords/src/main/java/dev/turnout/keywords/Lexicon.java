package dev.turnout.keywords;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What WordNet knows of English words and compounds. It is read once, when first needed. */
final class Lexicon {
    private static final String FOLDER = "/net/sf/extjwnl/data/wordnet/wn31/";
    static final int ACTS = 4;
    static final int TIMES = 28;
    private static final int PERSONS = 18;

    /** The synsets of location, structure, facility, geological formation, body of water, place of business, way and surface. */
    private static final Set<Integer> PLACES =
            Set.of(27365, 4348764, 3319968, 9310874, 9248053, 3959296, 4571984, 4369112);

    /** Those of diversion, game, discipline, music, and doctrine. */
    private static final Set<Integer> PURSUITS = Set.of(427931, 456623, 6005806, 7034009, 5952149);

    private static final Map<String, Entry> ENTRIES = new HashMap<>(1 << 18);
    private static final Set<String> NAMES_OF_PEOPLE = new HashSet<>();

    static {
        readSenses(readNouns());
    }

    /** A word, by its most frequent meaning as a noun. */
    static final class Entry {
        static final Entry UNKNOWN = new Entry();

        /** For nouns, verbs, adjectives and adverbs: one for each sense, and one for each use of it in WordNet's corpus. */
        private final int[] uses = new int[4];

        private @Nullable Synset sense;
        private boolean capitalised;

        boolean isKnown() {
            return !equals(UNKNOWN);
        }

        /** Whether it is mostly written in lower case. */
        boolean isCommon() {
            return isKnown()
                    && (!capitalised
                            || uses[1] + uses[3] > uses[0]
                            || (sense != null && sense.instance && uses[2] > uses[0]));
        }

        boolean isProper() {
            return isKnown() && !isCommon();
        }

        /** Whether it names one particular person, place or thing. */
        boolean isInstance() {
            return isProper() && sense != null && sense.instance;
        }

        boolean isPlace() {
            return sense != null && sense.isUnder(PLACES);
        }

        boolean isPursuit() {
            return sense != null && sense.isUnder(PURSUITS);
        }

        /** WordNet's number for the kind of thing that it is, such as 4 for acts and 13 for food; 0 if it is no noun. */
        int kind() {
            return sense == null ? 0 : sense.kind;
        }

        int uses() {
            return uses[0] + uses[1] + uses[2] + uses[3];
        }

        double nounShare() {
            return isKnown() ? (double) uses[0] / uses() : 1;
        }

        double verbShare() {
            return isKnown() ? (double) uses[1] / uses() : 0;
        }

        /** The tagger guesses at words that it has not met. This puts right a part of speech that the word never is. */
        Tag corrected(Tag guess, String word) {
            boolean participle = word.endsWith("ing") || word.endsWith("ed");
            boolean possible =
                    switch (guess) {
                        case NOUN, PROPER_NOUN -> uses[0] > 0;
                        case VERB -> uses[1] > 0 || participle;
                        case ADJECTIVE -> uses[2] > 0;
                        case OTHER, UNKNOWN -> uses[3] > 0;
                    };
            if (!isKnown()) {
                return guess == Tag.OTHER && word.length() > 2 && !word.endsWith("ly") ? Tag.NOUN : guess;
            }
            return possible
                    ? guess
                    : uses[0] > uses[2] ? Tag.NOUN : uses[2] > 0 ? Tag.ADJECTIVE : uses[1] > 0 ? Tag.VERB : Tag.OTHER;
        }
    }

    private static final class Synset {
        final int offset;
        final List<Synset> parents = new ArrayList<>(1);
        List<String> capitalised = List.of();
        int kind;
        boolean instance;

        Synset(int offset) {
            this.offset = offset;
        }

        boolean isUnder(Set<Integer> roots) {
            if (roots.contains(offset)) {
                return true;
            }
            for (Synset parent : parents) {
                if (parent.isUnder(roots)) {
                    return true;
                }
            }
            return false;
        }
    }

    private Lexicon() {}

    /** Looks up a word in lower case, or a compound with spaces. */
    static Entry of(String lemma) {
        return ENTRIES.getOrDefault(lemma, Entry.UNKNOWN);
    }

    /** Whether it is a first or last name of somebody whom WordNet lists. */
    static boolean isNameOfPeople(String word) {
        return NAMES_OF_PEOPLE.contains(word);
    }

    /** Each line is "offset kind n words word id … pointers symbol offset n 0000 … | gloss". */
    private static Map<Integer, Synset> readNouns() {
        Map<Integer, Synset> synsets = new HashMap<>(1 << 17);
        eachLine("data.noun", line -> {
            String[] fields = line.substring(0, line.indexOf('|')).split(" ", -1);
            Synset synset = synsets.computeIfAbsent(Integer.valueOf(fields[0]), Synset::new);
            synset.kind = Integer.parseInt(fields[1]);
            int pointers = 4 + 2 * Integer.parseInt(fields[3], 16);
            for (int at = pointers + 1; at + 3 < fields.length; at += 4) {
                if (fields[at].startsWith("@")) {
                    synset.instance |= fields[at].equals("@i");
                    synset.parents.add(synsets.computeIfAbsent(Integer.valueOf(fields[at + 1]), Synset::new));
                }
            }
            for (int at = 4; at < pointers; at += 2) {
                if (Character.isUpperCase(fields[at].charAt(0))) {
                    String name = fields[at].toLowerCase(Locale.ROOT);
                    synset.capitalised = synset.capitalised.isEmpty() ? new ArrayList<>(2) : synset.capitalised;
                    synset.capitalised.add(name);
                    if (synset.instance && synset.kind == PERSONS) {
                        NAMES_OF_PEOPLE.addAll(List.of(name.split("_", -1)));
                    }
                }
            }
        });
        return synsets;
    }

    /** Each line is "lemma%type:… offset rank uses". */
    private static void readSenses(Map<Integer, Synset> nouns) {
        eachLine("index.sense", line -> {
            String[] fields = line.split(" ", -1);
            int percent = line.indexOf('%');
            String lemma = line.substring(0, percent);
            int type = line.charAt(percent + 1) == '5' ? 2 : line.charAt(percent + 1) - '1';
            Entry entry = ENTRIES.computeIfAbsent(lemma.replace('_', ' '), word -> new Entry());
            entry.uses[type] += 1 + Integer.parseInt(fields[3]);
            if (type == 0 && fields[2].equals("1")) {
                entry.sense = requireNonNull(nouns.get(Integer.valueOf(fields[1])));
                entry.capitalised = entry.sense.capitalised.contains(lemma);
            }
        });
        nouns.values().forEach(synset -> synset.capitalised = List.of());
    }

    private static void eachLine(String file, Consumer<String> out) {
        try (BufferedReader in = new BufferedReader(
                new InputStreamReader(requireNonNull(Lexicon.class.getResourceAsStream(FOLDER + file)), ISO_8859_1))) {
            // The licence stands first, indented.
            in.lines().filter(line -> !line.startsWith(" ")).forEach(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
