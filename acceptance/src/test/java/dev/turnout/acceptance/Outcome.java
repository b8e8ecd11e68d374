package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** How a command ended. */
record Outcome(int status, String out, String err) {
    static Outcome of(Path directory, List<String> command) {
        try {
            Path out = Files.createTempFile(directory, "command", ".out");
            Path err = Files.createTempFile(directory, "command", ".err");
            Process process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            if (!process.waitFor(8, TimeUnit.MINUTES)) {
                process.destroy();
                throw new IllegalStateException("it did not end: " + command);
            }
            return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    Outcome succeeded() {
        assertThat(status).as(err.substring(Math.max(0, err.length() - 2000))).isZero();
        return this;
    }

    List<ObjectNode> rows() {
        return succeeded().out.lines().map(Json::object).toList();
    }
}
