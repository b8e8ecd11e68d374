package dev.turnout.app;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.view.ViewRow;
import dev.turnout.serving.Answer;
import dev.turnout.serving.Causes;
import dev.turnout.serving.Format;
import dev.turnout.serving.ServingLayer;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.Macros;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.control.Catalogue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.completer.StringsCompleter;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** {@code turnout sql} at a terminal. A statement ends with a semicolon. */
final class Prompt {
    private static final List<String> WORDS = List.of(
            ("SELECT FROM WHERE GROUP ORDER HAVING LIMIT JOIN LEFT WITHIN WINDOW TUMBLING HOPPING SESSION EMIT CHANGES FINAL CREATE REPLACE "
                            + "STREAM TABLE INSERT INTO VALUES DROP SHOW STREAMS TABLES VIEWS TOPICS DESCRIBE EXPLAIN PRINT KAFKA_TOPIC")
                    .split(" "));

    private final Queries queries;
    private final Macros macros;
    private final Format format;
    private volatile boolean stopped;

    Prompt(Queries queries, Macros macros, Format format) {
        this.queries = queries;
        this.macros = macros;
        this.format = format;
    }

    void run() {
        try (org.jline.terminal.Terminal terminal =
                TerminalBuilder.builder().provider("exec").dumb(true).build()) {
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .completer(new StringsCompleter(this::words))
                    .option(LineReader.Option.CASE_INSENSITIVE, true)
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .variable(LineReader.HISTORY_FILE, Path.of(System.getProperty("user.home"), ".turnout_history"))
                    .build();
            Thread own = Thread.currentThread();
            terminal.handle(org.jline.terminal.Terminal.Signal.INT, signal -> {
                stopped = true;
                own.interrupt();
            });
            Terminal.say("End a statement with ; and leave with Ctrl-D. Tab completes names.");
            for (String text; (text = statement(reader)) != null; ) {
                attempt(text);
            }
        } catch (IOException e) {
            throw new TurnoutException("cannot use the terminal: " + e.getMessage(), e);
        }
    }

    /** Null at the end. Ctrl-C drops what has been typed. */
    private static @Nullable String statement(LineReader reader) {
        StringBuilder text = new StringBuilder();
        try {
            while (!text.toString().replaceAll("'[^']*'|--.*", " ").matches("[^']*;\\s*")) {
                text.append(reader.readLine(text.toString().isBlank() ? "turnout> " : "      -> "))
                        .append('\n');
                if (text.toString().strip().matches("(?i)(exit|quit|\\\\q);?")) {
                    return null;
                }
            }
            return text.toString();
        } catch (UserInterruptException e) {
            return "";
        } catch (EndOfFileException e) {
            return null;
        }
    }

    private void attempt(String text) {
        stopped = false;
        try {
            List<SqlStatement> statements = ScriptParser.parse(text, macros);
            if (statements.size() == 1
                    && statements.get(0) instanceof SqlStatement.OneOff once
                    && once.query().clauses().containsKey("EMIT")) {
                follow(statements);
            } else if (!statements.isEmpty()) {
                queries.run(statements, false, this::print);
            }
        } catch (Exception e) {
            // Spark throws checked exceptions without declaring them.
            Terminal.say(stopped ? "stopped" : Causes.of(e));
        }
        var unused = Thread.interrupted();
    }

    private void print(Answer answer) {
        format.print(answer, Terminal.OUT);
        Terminal.OUT.flush();
    }

    /** Runs a query again and again, and prints the rows that have gone and come. */
    private void follow(List<SqlStatement> query) {
        Terminal.say("Ctrl-C stops it.");
        Map<String, Integer> shown = new LinkedHashMap<>();
        while (!stopped) {
            queries.run(query, false, answer -> {
                shown.replaceAll((row, times) -> -times);
                answer.rows().forEach(row -> shown.merge(row.json(), 1, Integer::sum));
                List<ViewRow> changes = shown.entrySet().stream()
                        .sorted(Comparator.comparing(row -> row.getValue() > 0))
                        .flatMap(row -> Collections.nCopies(
                                Math.abs(row.getValue()),
                                new ViewRow(
                                        "",
                                        0,
                                        "{\"±\":\"" + (row.getValue() > 0 ? "+" : "-") + "\","
                                                + row.getKey().substring(1)))
                                .stream())
                        .toList();
                if (!changes.isEmpty()) {
                    print(new Answer(
                            Stream.concat(Stream.of("±"), answer.columns().stream())
                                    .toList(),
                            changes));
                }
                shown.clear();
                answer.rows().forEach(row -> shown.merge(row.json(), 1, Integer::sum));
            });
            Waiting.sleep(Duration.ofSeconds(1));
        }
    }

    private Collection<String> words() {
        Set<String> words = new TreeSet<>(WORDS);
        words.addAll(Relations.builtInNames());
        try {
            words.addAll(Catalogue.register(queries.cassandra()).read().names());
            Stream.ofNullable(new ServingLayer(queries.cassandra()).control().serving())
                    .flatMap(served -> served.publicViews().stream())
                    .forEach(view -> {
                        words.add(view.name());
                        words.addAll(view.allColumns());
                    });
        } catch (RuntimeException e) {
            return words;
        }
        return words;
    }
}
