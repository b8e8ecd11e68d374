package dev.turnout.sql.parse;

import dev.turnout.api.Labels;
import dev.turnout.core.TurnoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Walks over a script, and knows its line and column. Comments count as white space. */
final class Scanner {
    private static final int MAX_DEPTH = 64;
    private static final int MAX_EXPRESSION = 10_000;
    private static final int MAX_QUERY = 500_000;

    private final String text;
    private int at;
    private int line;
    private int lineStart;

    /** In ksqlDB's dialect a backslash continues a line, and escapes nothing. */
    private boolean ksql;

    Scanner(String text) {
        this(Fragment.of(text));
    }

    Scanner(Fragment part) {
        text = part.text();
        line = part.line();
        lineStart = 1 - part.column();
    }

    void speak(Dialect dialect) {
        ksql = dialect == Dialect.KSQL;
    }

    int position() {
        return at;
    }

    /** What has been read since a position. */
    String since(int position) {
        return text.substring(position, at).strip();
    }

    /** Reads a name. As in ksqlDB, it becomes upper case unless it is quoted. */
    Fragment identifier(String what) {
        Fragment start = here();
        int from = at;
        if (sees("\"") || sees("`")) {
            quoted(new StringBuilder());
            String quote = text.substring(from, from + 1);
            return start.with(text.substring(from + 1, at - 1).replace(quote + quote, quote));
        }
        while (at < text.length() && isNamePart(text.charAt(at)) && text.charAt(at) != '.') {
            at++;
        }
        if (at == from) {
            throw expected(what);
        }
        return start.with(text.substring(from, at).toUpperCase(Locale.ROOT));
    }

    /** A text without its quotes, or a bare word or number. */
    Fragment value(String what) {
        Fragment start = here();
        if (!sees("'")) {
            return name(what);
        }
        StringBuilder out = new StringBuilder();
        quoted(out);
        return start.with(out.substring(1, out.length() - 1).replace("''", "'"));
    }

    int number(String what, int most) {
        Fragment digits = name(what);
        if (!digits.text().matches("\\d{1,9}") || Integer.parseInt(digits.text()) > most) {
            throw digits.error("expected " + what + ", up to " + most);
        }
        return Integer.parseInt(digits.text());
    }

    <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (take(","));
        return items;
    }

    <T> List<T> inParentheses(Supplier<T> item) {
        require("(");
        List<T> items = list(item);
        require(")");
        return items;
    }

    /** Takes the words if the first of them comes next. */
    boolean takeAll(String... tokens) {
        boolean found = sees(tokens[0]);
        if (found) {
            require(tokens);
        }
        return found;
    }

    /** Fails by name if the keyword comes next. */
    void refuse(String keyword, String cause) {
        if (sees(keyword)) {
            throw here().error(cause);
        }
    }

    /** An empty fragment at the next thing. */
    Fragment here() {
        skipBlank();
        return new Fragment("", line, at - lineStart + 1);
    }

    boolean atEnd() {
        skipBlank();
        return at == text.length();
    }

    TurnoutException expected(String what) {
        Fragment place = here();
        return place.error("expected " + what + ", found "
                + (atEnd()
                        ? "the end of the script"
                        : "\""
                                + Labels.shortened(
                                        text.substring(at, Math.min(text.length(), at + 40))
                                                .split("\\s", 2)[0],
                                        30)
                                + "\""));
    }

    /** Whether a keyword, in any letter case, or a sign comes next. */
    boolean sees(String token) {
        skipBlank();
        return isAt(token);
    }

    private boolean isAt(String token) {
        return text.regionMatches(true, at, token, 0, token.length())
                && !(isNamePart(token.charAt(0))
                        && at + token.length() < text.length()
                        && (isNamePart(text.charAt(at + token.length())) || text.charAt(at + token.length()) == '-'));
    }

    boolean take(String token) {
        boolean found = sees(token);
        at += found ? token.length() : 0;
        return found;
    }

    void require(String... tokens) {
        for (String token : tokens) {
            if (!take(token)) {
                throw expected(token);
            }
        }
    }

    /** A name may hold dots and hyphens, as topics do, or stand in backticks. */
    Fragment name(String what) {
        Fragment start = here();
        StringBuilder name = new StringBuilder();
        while (at < text.length()
                && !text.startsWith("--", at)
                && (isNamePart(text.charAt(at)) || "-`\"".indexOf(text.charAt(at)) >= 0)) {
            name.append(text.charAt(at++));
        }
        String bare = name.toString().replace("`", "").replace("\"", "");
        if (bare.isEmpty()) {
            throw expected(what);
        }
        return new Fragment(bare, start.line(), start.column());
    }

    /** Up to a comma, a semicolon, a closing parenthesis or one of the keywords, outside any parentheses. */
    Fragment expression(String... keywords) {
        return upTo(",)", keywords);
    }

    /** Up to the end of the statement. */
    Fragment rest() {
        return upTo("");
    }

    private Fragment upTo(String signs, String... keywords) {
        Fragment start = here();
        StringBuilder out = new StringBuilder();
        for (int depth = 0; at < text.length(); ) {
            char next = text.charAt(at);
            boolean wordStart =
                    out.isEmpty() || !(isNamePart(out.charAt(out.length() - 1)) || text.startsWith("->", at - 2));
            if (next == ';'
                    || (depth == 0
                            && (signs.indexOf(next) >= 0
                                    || (wordStart && Stream.of(keywords).anyMatch(this::isAt))))) {
                break;
            }
            depth += next == '(' || next == '[' ? 1 : next == ')' || next == ']' ? -1 : 0;
            int longest = signs.isEmpty() ? MAX_QUERY : MAX_EXPRESSION;
            if (depth > MAX_DEPTH || out.length() > longest) {
                throw start.error((signs.isEmpty() ? "a query" : "an expression") + " is limited to " + MAX_DEPTH
                        + " levels and " + longest + " characters");
            }
            int from = at;
            if (skipComment()) {
                out.append(text.substring(from, at).replaceAll("[^\\n]", " "));
            } else if (next == '\'' || next == '"' || next == '`') {
                quoted(out);
            } else {
                char taken = advance();
                out.append(ksql && taken == '\\' ? ' ' : taken);
            }
        }
        if (out.toString().isBlank()) {
            throw expected("an expression");
        }
        return new Fragment(out.toString().stripTrailing(), start.line(), start.column());
    }

    /** Copies it as it is written. */
    private void quoted(StringBuilder out) {
        Fragment start = here();
        char quote = advance();
        out.append(quote);
        while (at < text.length()) {
            char next = advance();
            if (next == '\\' && quote != '`' && !ksql && at < text.length()) {
                out.append(next).append(advance());
            } else if (next == quote && at < text.length() && text.charAt(at) == quote) {
                out.append(quote).append(advance());
            } else {
                out.append(next);
                if (next == quote) {
                    return;
                }
            }
        }
        throw start.error("this quote is never closed");
    }

    private void skipBlank() {
        while (at < text.length()) {
            if (Character.isWhitespace(text.charAt(at))
                    || Character.isSpaceChar(text.charAt(at))
                    || text.charAt(at) == '\uFEFF'
                    || text.charAt(at) == '\\') {
                advance();
            } else if (!skipComment()) {
                return;
            }
        }
    }

    private boolean skipComment() {
        int end;
        if (text.startsWith("--", at)) {
            for (end = at; end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r'; ) {
                end++;
            }
        } else if (text.startsWith("/*", at)) {
            end = text.indexOf("*/", at + 2) + 2;
            if (end == 1) {
                throw new Fragment("", line, at - lineStart + 1).error("this comment is never closed");
            }
        } else {
            return false;
        }
        while (at < end) {
            advance();
        }
        return true;
    }

    private char advance() {
        char next = text.charAt(at++);
        if (next == '\n' || (next == '\r' && !text.startsWith("\n", at))) {
            line++;
            lineStart = at;
        }
        return next;
    }

    private static boolean isNamePart(char character) {
        return Character.isLetterOrDigit(character) || character == '_' || character == '.';
    }

    /** Looks past a list in parentheses, and reads nothing. */
    boolean seesAfterParentheses(String keyword) {
        Scanner ahead = new Scanner(text);
        ahead.at = at;
        for (int depth = 0; !ahead.atEnd() && (depth > 0 || ahead.sees("(")); ) {
            char next = ahead.advance();
            depth += next == '(' ? 1 : next == ')' ? -1 : next == ';' ? -depth : 0;
        }
        return ahead.sees(keyword);
    }

    /** Whether these come next. It reads nothing. */
    boolean seesAll(String... tokens) {
        Scanner ahead = new Scanner(text);
        ahead.at = at;
        return Stream.of(tokens).allMatch(ahead::take);
    }
}
