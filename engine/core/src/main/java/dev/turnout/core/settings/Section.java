package dev.turnout.core.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValueType;
import dev.turnout.core.TurnoutException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.commons.io.input.BOMInputStream;

/** One section of the settings, read with errors that name the key. */
public final class Section {
    private final Config root;
    private final String prefix;

    Section(Config root, String prefix) {
        this.root = root;
        this.prefix = prefix;
    }

    public Section section(String name) {
        return new Section(root, prefix + name + ".");
    }

    public String text(String key) {
        return get(key, "text", root::getString);
    }

    public String matching(String key, String pattern, String expected) {
        String value = text(key);
        if (!value.matches(pattern)) {
            throw wrong(key, expected + ", not \"" + value + "\"");
        }
        return value;
    }

    public Secret secret(String key) {
        return new Secret(text(key));
    }

    public boolean flag(String key) {
        return get(key, "true or false", root::getBoolean);
    }

    public int number(String key, int least, int most) {
        String expected = "a whole number from " + least + " to " + most;
        double value = get(key, expected, root::getDouble);
        if (value < least || value > most || value != Math.rint(value)) {
            throw wrong(key, expected);
        }
        return (int) value;
    }

    public long bytes(String key) {
        return get(key, "a size such as 512M", root::getBytes);
    }

    public Duration duration(String key) {
        String expected = "a positive duration of up to 100 years, such as 30s, 6h or 7d";
        Duration value = get(key, expected, root::getDuration);
        if (value.toMillis() <= 0 || value.toDays() > 36_525) {
            throw wrong(key, expected);
        }
        return value;
    }

    /** A list, or text separated by commas, which is how the environment gives one. */
    public List<String> list(String key) {
        if (root.getValue(prefix + key).valueType() == ConfigValueType.LIST) {
            return List.copyOf(get(key, "a list of texts", root::getStringList));
        }
        return Arrays.stream(text(key).split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** A list of {@code host:port}. */
    List<String> addresses(String key) {
        List<String> addresses = list(key);
        if (addresses.isEmpty()
                || !addresses.stream()
                        .allMatch(address -> address.matches("\\S+:[1-9]\\d{0,4}")
                                && Integer.parseInt(address.substring(address.lastIndexOf(':') + 1)) <= 65_535)) {
            throw wrong(key, "host:port, or several of them, with ports from 1 to 65535");
        }
        return addresses;
    }

    /** The size of a JVM's heap. */
    long heap(String key, int leastMebibytes) {
        long bytes = bytes(key);
        if (bytes < (long) leastMebibytes << 20 || bytes > 1L << 40) {
            throw wrong(key, "a size from " + leastMebibytes + "M to 1T");
        }
        return bytes;
    }

    Set<String> keys(String key) {
        return new TreeSet<>(root.getObject(prefix + key).keySet());
    }

    /** A list of files. A relative name is looked up beside the file that set it. */
    public List<Path> paths(String key) {
        Path origin =
                Path.of(requireNonNullElse(root.getValue(prefix + key).origin().filename(), ""));
        return list(key).stream()
                .map(name -> origin.resolveSibling(name).toAbsolutePath().normalize())
                .toList();
    }

    /** Free-form properties for another library. Any of them may be a password. */
    public Map<String, Secret> properties(String key) {
        Map<String, Secret> properties = new TreeMap<>();
        for (var entry : get(key, "a block of properties", root::getConfig).entrySet()) {
            properties.put(
                    String.join(".", ConfigUtil.splitPath(entry.getKey())),
                    new Secret(String.valueOf(entry.getValue().unwrapped())));
        }
        return properties;
    }

    /** The text of the file that the key names, looked up beside the file that set it; empty if it names none. */
    public String file(String key) {
        String name = text(key);
        if (name.isEmpty()) {
            return "";
        }
        ConfigOrigin origin = root.getValue(prefix + key).origin();
        try (InputStream in = origin.resource() != null
                ? Section.class.getResourceAsStream("/" + SettingsLoader.BUNDLED + name)
                : Files.newInputStream(
                        Path.of(requireNonNullElse(origin.filename(), "")).resolveSibling(name))) {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(
                            BOMInputStream.builder().setInputStream(in).get().readAllBytes()))
                    .toString();
        } catch (IOException e) {
            throw wrong(key, "a readable UTF-8 file (" + TurnoutException.describe(e) + ")");
        }
    }

    public TurnoutException wrong(String key, String expected) {
        String origin = root.hasPath(prefix + key)
                ? " (" + root.getValue(prefix + key).origin().description() + ")"
                : "";
        return new TurnoutException("setting " + prefix + key + origin + " must be " + expected);
    }

    private <T> T get(String key, String expected, Function<String, T> getter) {
        try {
            return getter.apply(prefix + key);
        } catch (ConfigException e) {
            throw wrong(key, expected);
        }
    }
}
