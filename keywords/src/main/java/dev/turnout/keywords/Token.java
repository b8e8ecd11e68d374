package dev.turnout.keywords;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A word of the text.
 *
 * @param text as written
 * @param word in lower case
 * @param joined whether only spaces separate it from the word before
 */
record Token(String text, String word, boolean joined, boolean inTitle) {
    private static final Pattern DOTTED = Pattern.compile("(?i)\\.(js|net)(?![\\p{L}\\d])");
    private static final int LONGEST = 40;

    /** The first line is the title. Scripts written without spaces give no words, except for katakana. */
    static List<Token> split(String text) {
        List<Token> tokens = new ArrayList<>();
        Matcher dotted = DOTTED.matcher(text);
        boolean joined = false;
        boolean inTitle = true;
        for (int at = 0; at < text.length(); ) {
            char first = text.charAt(at);
            int end = first == '.'
                            && dotted.region(at, text.length()).lookingAt()
                            && dotted.group(1).length() == 3
                    ? dotted.end()
                    : end(text, at, dotted);
            if (end == at) {
                inTitle &= first != '\n';
                joined &= first == ' ';
                at++;
                continue;
            }
            String written = text.substring(at, end);
            boolean fits = written.length() <= (isKatakana(first) ? 12 : LONGEST);
            if (fits) {
                tokens.add(new Token(written, written.toLowerCase(Locale.ROOT), joined && !isKatakana(first), inTitle));
            }
            joined = fits && !isKatakana(first);
            at = end;
        }
        return tokens;
    }

    private static int end(String text, int start, Matcher dotted) {
        int end = start;
        if (isKatakana(text.charAt(start))) {
            while (end < text.length() && isKatakana(text.charAt(end))) {
                end++;
            }
            return end;
        }
        while (isWordAt(text, end)
                || (end > start && isWordAt(text, end + 1) && "-'&".indexOf(text.charAt(end)) >= 0)) {
            end++;
        }
        if (end == start || end == text.length()) {
            return end;
        }
        if (text.charAt(end) == '.' && dotted.region(end, text.length()).lookingAt()) {
            return dotted.end();
        }
        if (end - start == 1 && Character.isLetter(text.charAt(start))) {
            return end + (text.startsWith("++", end) ? 2 : text.charAt(end) == '#' ? 1 : 0);
        }
        return end;
    }

    private static boolean isKatakana(char character) {
        return character >= 0x30A1 && character <= 0x30FC && character != 0x30FB;
    }

    private static boolean isWordAt(String text, int index) {
        if (index >= text.length()) {
            return false;
        }
        char character = text.charAt(index);
        if (character < 0x300) {
            return Character.isLetterOrDigit(character);
        }
        return switch (Character.UnicodeScript.of(character)) {
            case HAN, HIRAGANA, KATAKANA, THAI, LAO, KHMER, MYANMAR, TIBETAN, COMMON, INHERITED, UNKNOWN -> false;
            default ->
                Character.isLetterOrDigit(character)
                        || Character.getType(character) == Character.NON_SPACING_MARK
                        || Character.getType(character) == Character.COMBINING_SPACING_MARK;
        };
    }

    boolean isCapitalised() {
        return Character.isUpperCase(text.charAt(0));
    }

    boolean isAcronym() {
        return text.length() > 1
                && text.length() < 7
                && Character.isUpperCase(text.charAt(0))
                && Character.isUpperCase(text.charAt(1));
    }
}
