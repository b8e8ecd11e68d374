package dev.turnout.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.api.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A word, a literal or a sign of a query. A word is in lower case, and a text literal is in standard quotes.
 *
 * @param position in the client's query, from 1
 * @param spaced whether white space or a comment came before it
 */
record Token(String text, int position, boolean spaced) {
    private static final Pattern NEXT = Pattern.compile(
            "(?<blank>\\s++|--[^\\n]*+|/\\*.*?\\*/)|[eE]'(?<escaped>(?:[^'\\\\]++|''|\\\\.)*+)'"
                    + "|\\$(?<tag>\\p{Alpha}\\w*+|)\\$(?<dollar>.*?)\\$\\k<tag>\\$|'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"|`(?:[^`]++|``)*+`"
                    + "|(?<word>[\\p{L}_][\\p{L}\\p{N}_]*+)|\\$\\d{1,5}|\\d++(?:\\.\\d*+)?(?:[eE][-+]?\\d++)?\\w*+|(?<open>['\"`]|/\\*|\\$\\w*+\\$)|::|<>|!=|[-=]>|!?~~?\\*?|.",
            Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile(
            "''|\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|u(\\p{XDigit}{4})|U(000\\p{XDigit}{5})|(.))", Pattern.DOTALL);

    /** After these, a bracket opens no call, and a sign is no operator between two values. */
    private static final Set<String> KEYWORDS = Set.of(
            "select from where and or not on in when then else case by as having distinct between like ilike is all join limit offset union values"
                    .split(" "));

    static List<Token> of(String query) {
        List<Token> tokens = new ArrayList<>();
        boolean spaced = true;
        int position = 1;
        for (Matcher next = NEXT.matcher(query);
                next.find();
                position += query.codePointCount(next.start(), next.end())) {
            if (next.group("open") != null) {
                throw new PgException(PgException.SYNTAX, "this quote or comment is never closed", position);
            }
            boolean blank = next.group("blank") != null;
            if (!blank) {
                tokens.add(new Token(
                        next.group("word") != null
                                ? next.group().toLowerCase(Locale.ROOT)
                                : next.group("escaped") != null
                                        ? quoted(unescaped(next.group("escaped")))
                                        : next.group("dollar") != null ? quoted(next.group("dollar")) : next.group(),
                        position,
                        spaced));
            }
            spaced = blank;
        }
        return tokens;
    }

    private static String unescaped(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(IntStream.rangeClosed(1, 4)
                        .filter(group -> escape.group(group) != null)
                        .mapToObj(
                                group -> Character.toString(Integer.parseInt(escape.group(group), group == 1 ? 8 : 16)))
                        .findFirst()
                        .orElseGet(() -> {
                            String sign = requireNonNullElse(escape.group(5), "'");
                            return "bfnrt".contains(sign) ? ("\\" + sign).translateEscapes() : sign;
                        })));
    }

    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Tokens of ours that stand where this one does. */
    List<Token> spelling(String sql) {
        return of(sql).stream()
                .map(token -> new Token(token.text, position, token.spaced))
                .toList();
    }

    /** The parts between the separators that are in no brackets. */
    static List<List<Token>> split(List<Token> tokens, String separator) {
        List<List<Token>> parts = new ArrayList<>();
        int from = 0;
        for (int at; (at = find(tokens, from, separator)) < tokens.size(); from = at + 1) {
            parts.add(tokens.subList(from, at));
        }
        parts.add(tokens.subList(from, tokens.size()));
        return parts;
    }

    /** The first of some words that is in no brackets, or else the end. */
    static int find(List<Token> tokens, int from, String... words) {
        int at = from;
        for (int depth = 0; at < tokens.size() && !(depth == 0 && tokens.get(at).is(words)); at++) {
            depth += tokens.get(at).nesting();
        }
        return at;
    }

    int nesting() {
        return is("(", "[") ? 1 : is(")", "]") ? -1 : 0;
    }

    boolean is(String... words) {
        return Arrays.asList(words).contains(text);
    }

    boolean isText() {
        return text.startsWith("'");
    }

    boolean isName() {
        return text.startsWith("\"")
                || text.startsWith("`")
                || ((Character.isLetter(text.charAt(0)) || text.startsWith("_")) && !KEYWORDS.contains(text));
    }

    boolean endsValue() {
        return isName() || isText() || nesting() < 0 || Character.isDigit(text.charAt(0));
    }

    /** A name or a text without its quotes. */
    String bare() {
        String quote = text.substring(0, 1);
        return "'\"`".contains(quote) ? text.substring(1, text.length() - 1).replace(quote + quote, quote) : text;
    }

    PgException unexpected() {
        return new PgException(PgException.SYNTAX, "syntax error at or near " + Labels.shortened(text, 40), position);
    }
}
