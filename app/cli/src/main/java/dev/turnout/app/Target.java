package dev.turnout.app;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import dev.turnout.app.local.Home;
import dev.turnout.app.local.StackDirectory;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.engine.migration.Migrations;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command: which settings, and which local stack. */
final class Target {
    @Option(names = "--config", paramLabel = "FILE", description = "Settings that differ from conf/turnout.conf.")
    @Nullable
    Path config;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "The local stack to start or to talk to.")
    @Nullable
    Path dataDirectory;

    @Option(
            names = "--extension",
            paramLabel = "JAR",
            description = "A jar with views or sources, besides those of the setting extensions.")
    List<Path> extensions = new ArrayList<>();

    private boolean warned;

    /** The settings before any local stack has its say. */
    Config config() {
        List<Path> files = new ArrayList<>();
        Home.path()
                .map(home -> home.resolve("conf/turnout.conf"))
                .filter(Files::exists)
                .ifPresent(files::add);
        if (config != null) {
            files.add(config.toAbsolutePath());
        }
        if (!warned) {
            SettingsLoader.unknownVariables(System.getenv())
                    .forEach(name -> Terminal.say("turnout: warning: " + name + " names no setting, and is ignored"));
            warned = true;
        }
        return withExtensions(SettingsLoader.load(files, System.getenv()));
    }

    private Config withExtensions(Config given) {
        return given.withValue(
                "extensions",
                ConfigValueFactory.fromIterable(Stream.concat(Settings.extensions(given).stream(), extensions.stream())
                        .map(jar -> jar.toAbsolutePath().normalize().toString())
                        .distinct()
                        .toList()));
    }

    /** The stack that was named; else, unless the settings name servers of their own, a default one that runs. */
    Optional<StackDirectory> stack() {
        if (dataDirectory != null) {
            return Optional.of(new StackDirectory(dataDirectory));
        }
        Config given = config();
        if (!given.getString("kafka.bootstrap-servers").equals("127.0.0.1:9092")
                || !Settings.of(given).cassandra().contactPoints().equals(List.of("127.0.0.1:9042"))) {
            return Optional.empty();
        }
        return Stream.of(UpCommand.DIRECTORY, DemoCommand.DIRECTORY)
                .flatMap(name -> StackDirectory.named(name).stream())
                .filter(stack -> !stack.processes().isEmpty())
                .findFirst();
    }

    Settings settings(StackDirectory stack) {
        return Settings.of(withExtensions(
                ConfigFactory.parseFile(stack.settingsFile().toFile()).withFallback(config())));
    }

    /** The settings for a command that needs servers. Fails if the stack that was named is not running. */
    Settings settings() {
        Optional<StackDirectory> stack = stack();
        if (stack.isPresent() && stack.get().processes().isEmpty()) {
            throw new TurnoutException("no stack is running in " + stack.get().path() + ": turnout up starts it");
        }
        return stack.map(this::settings).orElseGet(this::offlineSettings);
    }

    Settings offlineSettings() {
        Settings settings = Settings.of(Home.path().isPresent() ? Migrations.keepingLocalHistory(config()) : config());
        Yarn.announce(settings);
        return settings;
    }

    /** For commands that must reach nothing, not even a schema registry. */
    Settings settingsWithoutServers() {
        return Settings.of(config().withValue("sql.schema-registry", ConfigValueFactory.fromAnyRef("")));
    }

    /** For commands that may start Spark. */
    Settings settingsLoggingTo(String log) {
        Terminal.logTo(stack().map(stack -> stack.log(log)).orElse(Path.of("turnout-data", "logs", log + ".log")));
        return settings();
    }

    List<String> argumentsFor(StackDirectory stack) {
        List<String> arguments =
                new ArrayList<>(List.of("--data-dir", stack.path().toString()));
        extensions.forEach(jar ->
                arguments.addAll(List.of("--extension", jar.toAbsolutePath().toString())));
        if (config != null) {
            arguments.addAll(List.of("--config", config.toAbsolutePath().toString()));
        }
        return arguments;
    }
}
