package dev.turnout.app.local;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.turnout.core.TurnoutException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The checkout or the unpacked tarball that the launcher was started from. */
public final class Home {
    private Home() {}

    /** Empty under spark-submit. */
    public static Optional<Path> path() {
        return Optional.ofNullable(System.getProperty("turnout.home")).map(Path::of);
    }

    static Path required() {
        return path().orElseThrow(() ->
                new TurnoutException("the local stack is started by the turnout script, not by spark-submit"));
    }

    /** Each server has a class path of its own: their libraries clash with Spark's and with each other's. */
    static String classPathOf(String server) {
        Path packaged = required().resolve("lib").resolve(server);
        try {
            return Files.isDirectory(packaged)
                    ? Stream.of(requireNonNull(packaged.toFile().listFiles()))
                            .map(File::getPath)
                            .sorted()
                            .collect(joining(File.pathSeparator))
                    : Files.readString(required().resolve("app/servers/" + server + "/target/classpath"))
                            .strip();
        } catch (IOException e) {
            throw new TurnoutException("the " + server + " server is not built: run mvn package", e);
        }
    }
}
