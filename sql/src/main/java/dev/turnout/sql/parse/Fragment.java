package dev.turnout.sql.parse;

import dev.turnout.core.TurnoutException;

/** A stretch of a script, and where it begins. */
public record Fragment(String text, int line, int column) {
    public TurnoutException error(String cause) {
        return new TurnoutException("line " + line + ", column " + column + ": " + cause);
    }

    /** The place that is reached by reading some text from here. */
    Fragment after(String read) {
        int lastBreak = read.lastIndexOf('\n');
        return new Fragment(
                "",
                line + (int) read.chars().filter(each -> each == '\n').count(),
                lastBreak < 0 ? column + read.length() : read.length() - lastBreak);
    }

    /** The part of it between two indexes. */
    Fragment part(int from, int to) {
        return after(text.substring(0, from)).with(text.substring(from, to));
    }

    /** A fragment with no place in a script, for text that has already been accepted. */
    public static Fragment of(String text) {
        return new Fragment(text, 1, 1);
    }

    /** Other text at the same place. */
    public Fragment with(String other) {
        return new Fragment(other, line, column);
    }
}
