package dev.turnout.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.app.run.Interruption;
import dev.turnout.core.UsageException;
import dev.turnout.serving.Causes;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Parses the command line, and turns every failure into one line and an exit status. */
@Command(
        name = "turnout",
        description = "Exact views of RSVPs, events and posts, from Kafka to Cassandra.",
        mixinStandardHelpOptions = true,
        version = "Turnout 0.1.0",
        scope = CommandLine.ScopeType.INHERIT)
public final class Main {
    private static final Map<String, Supplier<Runnable>> COMMANDS = commands();

    private Main() {}

    private static Map<String, Supplier<Runnable>> commands() {
        Map<String, Supplier<Runnable>> commands = new LinkedHashMap<>();
        commands.put("demo", DemoCommand::new);
        commands.put("up", UpCommand::new);
        commands.put("down", DownCommand::new);
        commands.put("run", RunCommand::new);
        commands.put("ingest", IngestCommand::new);
        commands.put("batch", BatchCommand::new);
        commands.put("query", QueryCommand::new);
        commands.put("report", ReportCommand::new);
        commands.put("status", StatusCommand::new);
        commands.put("rejects", RejectsCommand::new);
        commands.put("check", CheckCommand::new);
        commands.put("forget", ForgetCommand::new);
        commands.put("backup", BackupCommand::new);
        commands.put("restore", RestoreCommand::new);
        commands.put("sql", SqlCommand::new);
        commands.put("test", TestCommand::new);
        commands.put("keywords", KeywordsCommand::new);
        commands.put("simulate", SimulateCommand::new);
        commands.put("topology", TopologyCommand::new);
        return commands;
    }

    public static void main(String[] arguments) {
        Terminal.silenceLibraries(arguments.length == 0 ? "" : arguments[0]);
        CommandLine line = new CommandLine(new Main());
        // Reading the options of every command would double the time that a short one takes to start.
        boolean named = arguments.length > 0 && COMMANDS.containsKey(arguments[0]);
        COMMANDS.forEach((name, command) -> {
            if (!named || name.equals(arguments[0])) {
                line.addSubcommand(name, command.get());
            }
        });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Interruption.lastWords()
                .ifPresent(words -> Terminal.say("turnout: interrupted: " + words))));
        line.setOut(new PrintWriter(Terminal.OUT, true, UTF_8))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(110)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    Throwable cause = failure instanceof CompletionException && failure.getCause() != null
                            ? failure.getCause()
                            : failure;
                    LoggerFactory.getLogger(Main.class).warn("The command failed", cause);
                    Terminal.say("turnout: " + Causes.of(cause));
                    return cause instanceof UsageException ? 2 : 1;
                })
                .setParameterExceptionHandler((failure, given) -> {
                    Terminal.say("turnout: " + failure.getMessage() + " (see "
                            + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help)");
                    return 2;
                });
        int status;
        try {
            status = line.execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
        } catch (OutOfMemoryError e) {
            Terminal.say("turnout: out of memory; TURNOUT_JAVA_OPTS=-Xmx8g gives it more");
            status = 1;
        }
        Interruption.says(null);
        Optional<String> unwritten = Terminal.finish();
        if (unwritten.isPresent() && status == 0) {
            Terminal.say("turnout: " + unwritten.get());
            status = 1;
        }
        Yarn.exit(arguments.length == 0 ? 2 : status);
    }
}
