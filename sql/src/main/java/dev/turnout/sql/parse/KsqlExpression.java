package dev.turnout.sql.parse;

import dev.turnout.core.TurnoutException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Respells ksqlDB's text for Spark's parser: {@code p->city} becomes {@code p .city}, and {@code "Name"} gets backticks. */
final class KsqlExpression {
    static final Pattern TOKEN = Pattern.compile(
            "'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"|`(?:[^`]++|``)*+`|[\\p{L}\\p{N}_]++|->|=>|:=|\\s++|.",
            Pattern.DOTALL);

    /** A topic's name, and so a stream's, may hold hyphens and dots. */
    private static final Pattern RELATION = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]*+");

    private final Fragment written;
    private final boolean folds;
    private final Predicate<String> isRelation;
    private final Macros types;
    private final StringBuilder out = new StringBuilder();
    private final NavigableMap<Integer, Fragment> places = new TreeMap<>();

    /** For each bracket that is open, the word before it. */
    private final Deque<String> open = new ArrayDeque<>();

    private String previous = "";
    private int previousAt;

    /** @param folds whether names that are not quoted come out in upper case */
    KsqlExpression(Fragment written, boolean folds, Predicate<String> isRelation, Macros types) {
        this.types = types;
        this.written = written;
        this.folds = folds;
        this.isRelation = isRelation;
    }

    Respelled toSpark() {
        String text = written.text();
        Matcher token = TOKEN.matcher(text);
        Matcher relation = RELATION.matcher(text);
        Fragment place = written.with("");
        places.put(0, place);
        for (int at = 0; token.find(at); place = place.after(text.substring(token.start(), at))) {
            String word = token.group().toUpperCase(Locale.ROOT);
            int start = out.length();
            places.put(start, place);
            at = token.end();
            if (word.isBlank()) {
                out.append(word.replaceAll("[^\\n]", " "));
                continue;
            }
            Fragment here = place;
            int end = at;
            JoinClause clause = JoinClause.after(word, () -> here.after(word).with(text.substring(end)))
                    .orElse(null);
            if (clause != null) {
                out.append(new KsqlExpression(place.with(clause.respelled()), folds, isRelation, types)
                        .toSpark()
                        .text());
                at += clause.length();
            } else if (word.equals("AS") && String.valueOf(open.peek()).matches("(TRY_)?CAST")) {
                at += appendType(text.substring(at));
            } else if (previous.matches("FROM|JOIN|,")
                    && relation.region(token.start(), text.length()).lookingAt()
                    && isRelation.test(relation.group())
                    && (!previous.equals(",") || relation.group().contains("-"))) {
                out.append(relation.group().matches("\\w+") ? relation.group() : '`' + relation.group() + '`');
                at = relation.end();
            } else {
                append(token.group(), word);
            }
            previous = word;
            previousAt = start;
        }
        return new Respelled(out.toString(), places);
    }

    /** A type that ksqlDB lacks, such as SMALLINT, is left for Spark to judge. */
    private int appendType(String rest) {
        Scanner in = new Scanner(rest);
        in.speak(Dialect.KSQL);
        out.append("AS ");
        try {
            out.append(Types.parse(in, types).sql());
            return in.position();
        } catch (TurnoutException e) {
            return 0;
        }
    }

    private void append(String token, String word) {
        switch (word) {
            case "->" -> out.append(" .");
            case "=>" -> out.append("->");
            case ":=" -> {
                if ("STRUCT".equals(open.peek())) {
                    String name = out.substring(previousAt).strip().replace("`", "");
                    out.replace(previousAt, out.length(), literal(name));
                }
                out.append(" ,");
            }
            case "(", "[" -> {
                open.push(previous + (word.equals("[") ? word : ""));
                if (previous.equals("STRUCT")) {
                    out.insert(previousAt, "NAMED_");
                }
                out.append("ARRAY[".equals(open.peek()) ? "(" : word);
            }
            case ")", "]" -> out.append("ARRAY[".equals(open.poll()) ? ")" : word);
            case "MILLISECONDS", "SECONDS", "MINUTES", "HOURS", "DAYS" ->
                out.append(
                        previous.equals("(") && String.valueOf(open.peek()).startsWith("TIMESTAMP")
                                ? word.substring(0, word.length() - 1)
                                : folds ? word : token);
            default -> out.append(other(token, folds ? word : token));
        }
    }

    private static String other(String token, String word) {
        char first = token.charAt(0);
        if (token.length() > 1 && (first == '\'' || first == '"')) {
            String inner = token.substring(1, token.length() - 1).replace("" + first + first, "" + first);
            return first == '\'' ? literal(inner) : "`" + inner.replace("`", "``") + "`";
        }
        return first == '`' ? token : Character.isLetter(first) && !word.matches("\\w+") ? "`" + word + "`" : word;
    }

    private static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
}
