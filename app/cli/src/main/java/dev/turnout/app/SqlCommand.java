package dev.turnout.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import dev.turnout.serving.Format;
import dev.turnout.sql.parse.Macros;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.kafka.Topics;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Run SQL: declare streams and tables over topics, define lasting views, or select once.")
final class SqlCommand implements Runnable {
    @Mixin
    Target target;

    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "A script; - reads standard input. So does nothing, which at a terminal gives a prompt.")
    @Nullable
    String file;

    @Option(
            names = {"-e", "--execute"},
            paramLabel = "TEXT",
            description = "Statements to run, after those of FILE.")
    List<String> texts = new ArrayList<>();

    @Option(
            names = {"-d", "--define"},
            paramLabel = "NAME=VALUE",
            description = "A variable, as DEFINE sets one.")
    Map<String, String> variables = new HashMap<>();

    @Option(names = "--wait", description = "Return when the views have caught up.")
    boolean wait;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), jsonl or csv.")
    Format format = Format.TABLE;

    @Override
    @SuppressWarnings("SystemConsoleNull") // Java 17 has no other test for a terminal.
    public void run() {
        List<String> scripts = new ArrayList<>(texts);
        boolean prompts = file == null && texts.isEmpty() && System.console() != null;
        if (!prompts && (file != null || texts.isEmpty())) {
            scripts.add(0, read(requireNonNullElse(file, "-")));
        }
        Settings settings = target.settingsLoggingTo("sql");
        try (Cassandra cassandra = Cassandra.forCommand(settings.cassandra());
                Topics topics = new Topics(settings.kafka())) {
            Macros macros = new Macros(() ->
                    Schema.exists(cassandra) ? Catalogue.register(cassandra).read().types : Map.of());
            macros.variables().putAll(variables);
            List<SqlStatement> statements = scripts.stream()
                    .flatMap(script -> ScriptParser.parse(script, macros).stream())
                    .toList();
            Queries queries =
                    new Queries(settings, cassandra, topics, target.stack().isEmpty());
            if (prompts) {
                new Prompt(queries, macros, format).run();
            } else {
                queries.run(statements, wait, answer -> format.print(answer, Terminal.OUT));
            }
        }
    }

    static String read(String name) {
        try (InputStream in = name.equals("-") ? System.in : new FileInputStream(name)) {
            byte[] bytes = in.readNBytes(ScriptParser.MAX_BYTES + 1);
            if (bytes.length > ScriptParser.MAX_BYTES) {
                throw new TurnoutException("the script is larger than the limit of 16 MiB");
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (IOException e) {
            throw new TurnoutException(
                    "cannot read "
                            + (e instanceof CharacterCodingException
                                    ? name + ": it is not UTF-8 text"
                                    : e.getMessage()),
                    e);
        }
    }
}
