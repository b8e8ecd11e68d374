package dev.turnout.bench.changes;

import static java.util.Objects.requireNonNull;

import dev.turnout.app.local.Ports;
import dev.turnout.bench.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** A PostgreSQL server of our own, from the programs that {@code pg_config} names. */
final class Database implements AutoCloseable {
    private final Path directory = Files.createTempDirectory("turnout-postgres");
    private final Path programs = Path.of(Child.output("pg_config", "--bindir").strip());
    final int port = requireNonNull(Ports.unused().get("http.port"));
    private final Child server;

    Database() throws IOException {
        if (isRoot()) {
            Files.setOwner(
                    directory,
                    directory.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        try (Child made = start("initdb", "-U", "postgres", "-E", "UTF8", "-A", "trust", "data")) {
            made.status();
        }
        server = start(
                "postgres",
                "-D",
                "data",
                "-p",
                Integer.toString(port),
                "-h",
                "127.0.0.1",
                "-k",
                "",
                "-c",
                "wal_level=logical");
    }

    private static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    /** It refuses to run as root. */
    private Child start(String program, String... arguments) {
        List<String> command = new ArrayList<>(
                isRoot() ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        return Child.of(command, Map.of(), directory.resolve("log"));
    }

    Optional<Connection> connect() {
        try {
            return Optional.of(DriverManager.getConnection(
                    "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres&options=-cTimeZone=UTC"));
        } catch (SQLException starting) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        server.close();
        FileUtils.deleteQuietly(directory.toFile());
    }
}
