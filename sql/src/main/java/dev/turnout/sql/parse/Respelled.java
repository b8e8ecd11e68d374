package dev.turnout.sql.parse;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A stretch of a script as Spark's parser takes it, which knows where each of its characters was written.
 *
 * @param places for each stretch of the text, by its first index, where the script has it
 */
public record Respelled(String text, NavigableMap<Integer, Fragment> places) {
    /** A fragment that needs no respelling for Spark. */
    public static Respelled of(Fragment fragment) {
        return new Respelled(fragment.text(), new TreeMap<>(Map.of(0, fragment)));
    }

    /** This, then words of ours, then more of the script. */
    Respelled then(String words, Fragment more) {
        NavigableMap<Integer, Fragment> all = new TreeMap<>(places);
        all.put(text.length() + words.length(), more);
        return new Respelled(text + words + more.text(), all);
    }

    /** The place of a character. */
    public Fragment at(int index) {
        Map.Entry<Integer, Fragment> stretch = requireNonNullElse(places.floorEntry(index), places.firstEntry());
        return stretch.getValue()
                .after(text.substring(stretch.getKey(), Math.max(stretch.getKey(), Math.min(index, text.length()))));
    }

    /** The same, by a line from 1 and a position in it from 0, as Spark gives them. */
    public Fragment at(int line, int position) {
        int start = 0;
        for (int passed = 1; passed < line && text.indexOf('\n', start) >= 0; passed++) {
            start = text.indexOf('\n', start) + 1;
        }
        return at(text.offsetByCodePoints(start, Math.min(position, text.codePointCount(start, text.length()))));
    }

    /** Where a word first stands, in any letter case; else the start. */
    public Fragment find(String word) {
        Matcher found = Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(word) + "(?!\\w)")
                .matcher(text);
        return at(found.find() ? found.start() : 0);
    }
}
