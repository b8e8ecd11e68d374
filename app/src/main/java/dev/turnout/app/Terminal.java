package dev.turnout.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.app.local.Home;
import dev.turnout.serving.Format;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Set;

/** Results go to standard output, messages to standard error, and the logs of libraries to a file. */
final class Terminal {
    static final PrintStream OUT =
            new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16), false, UTF_8);

    private static final PrintStream ERR = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    private static final Set<String> SPARK_COMMANDS = Set.of("run", "batch", "check", "forget", "sql");

    private Terminal() {}

    static void say(String message) {
        ERR.println(Format.printable(message));
    }

    /** A short command's one line says all there is to say, and starting a logging system would slow it down. */
    static void silenceLibraries(String command) {
        if (Home.path().isPresent() && !SPARK_COMMANDS.contains(command)) {
            System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
            System.setProperty("slf4j.internal.verbosity", "ERROR");
        }
    }

    /** Must come before the first logger is made. Under spark-submit there is no home, and Spark's settings apply. */
    static void logTo(Path file) {
        Home.path().ifPresent(home -> {
            System.getProperties().putIfAbsent("turnout.log", file.toString());
            System.setProperty(
                    "log4j2.configurationFile",
                    home.resolve("conf/log4j2.properties").toUri().toString());
        });
    }
}
