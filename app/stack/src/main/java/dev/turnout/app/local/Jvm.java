package dev.turnout.app.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.TurnoutException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A JVM to start, whose output is appended to {@code log}. */
public record Jvm(String classPath, List<String> arguments, Path log) {
    private static final long LARGEST_LOG = 20 << 20;

    /** It gets a session of its own where it can, so that Ctrl-C reaches us alone and we stop things in order. */
    public Process start() {
        List<String> command = new ArrayList<>();
        Stream.of("/usr/bin/setsid", "/bin/setsid")
                .filter(tool -> Files.isExecutable(Path.of(tool)))
                .findFirst()
                .ifPresent(command::add);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().put("CLASSPATH", classPath);
        try {
            Files.createDirectories(log.getParent());
            if (log.toFile().length() > LARGEST_LOG) {
                Files.move(log, Path.of(log + ".1"), StandardCopyOption.REPLACE_EXISTING);
            }
            Process process = builder.start();
            process.getOutputStream().close();
            return process;
        } catch (IOException e) {
            throw new TurnoutException("cannot start java: " + e.getMessage(), e);
        }
    }

    /** The argument that tunes a JVM for long work on few cores. */
    public static String pipelineOptions() {
        return "@" + Home.required().resolve("conf/pipeline.options");
    }

    /** Another command of Turnout's. */
    public static Jvm turnout(List<String> options, List<String> command, Path log) {
        return of("dev.turnout.app.Main", options, command, log);
    }

    /** A main class on this JVM's own class path. */
    public static Jvm of(String mainClass, List<String> options, List<String> command, Path log) {
        List<String> arguments = new ArrayList<>(
                List.of("@" + Home.required().resolve("conf/jvm.options"), "-Dturnout.home=" + Home.required()));
        arguments.addAll(options);
        arguments.add(mainClass);
        arguments.addAll(command);
        return new Jvm(System.getProperty("java.class.path"), arguments, log);
    }

    /** The line in which it said why it stopped, or where to look. */
    public String lastWords() {
        try {
            List<String> lines =
                    new String(Files.readAllBytes(log), UTF_8).lines().toList();
            return lines.isEmpty() || !lines.get(lines.size() - 1).startsWith("turnout: ")
                    ? "see " + log
                    : lines.get(lines.size() - 1).substring("turnout: ".length());
        } catch (IOException e) {
            return "see " + log;
        }
    }

    static Path write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            return Files.move(Files.writeString(Path.of(file + ".draft"), text), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new TurnoutException("cannot write " + file + ": " + TurnoutException.describe(e), e);
        }
    }
}
