package dev.turnout.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Sparks;
import dev.turnout.serving.Causes;
import dev.turnout.serving.ServingLayer;
import dev.turnout.sql.OneOff;
import dev.turnout.sql.Script;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.kafka.Topics;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;

/**
 * The process that runs queries over history. It reads the settings and then each query from standard input, answers
 * each with a line of JSON, and ends when its input does.
 */
public final class ConsoleMain {

    private ConsoleMain() {}

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        PrintStream answers = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        System.setOut(System.err);
        // It must not outlive a pipeline that is killed while a query runs.
        ProcessHandle.current().parent().ifPresent(parent -> {
            var unused = parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1));
        });
        ObjectInputStream in = new ObjectInputStream(System.in);
        Settings settings = Settings.of((Config) in.readObject());
        ((Map<?, ?>) in.readObject()).forEach((name, value) -> System.setProperty((String) name, (String) value));
        try (Cassandra cassandra = Cassandra.forCommand(settings.cassandra());
                Topics topics = new Topics(settings.kafka())) {
            answers.println(Sparks.session(settings).range(1).count());
            while (true) {
                answers.println(answer(
                        (String) in.readObject(),
                        (Integer) in.readObject(),
                        settings,
                        new SqlHost(settings, new ServingLayer(cassandra), topics, false, message -> {}, rows -> {})));
            }
        } catch (EOFException closed) {
            System.exit(0);
        }
    }

    private static String answer(String text, int mostRows, Settings settings, SqlHost host) {
        try {
            List<SqlStatement> statements = ScriptParser.parse(text);
            if (statements.size() != 1 || !(statements.get(0) instanceof SqlStatement.OneOff select)) {
                throw new TurnoutException("only one SELECT can be run here; turnout sql runs the other statements");
            }
            OneOff.Result result = host.select(new Script(settings, host).oneOff(select.query()), mostRows + 1);
            return Selections.json(result.columns(), result.rows().stream(), result.failures(), mostRows);
        } catch (RuntimeException e) {
            return Json.write(Map.of("error", Causes.of(e)));
        }
    }
}
