package dev.turnout.core.extension;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.turnout.api.Extension;
import dev.turnout.core.TurnoutException;
import java.io.IOException;
import java.io.Serializable;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The extensions in some jars. Each set of versions has a class loader of its own, so the serving generation goes on
 * with the code that built it while the next one is built with other code.
 */
public record Jars(List<Jar> jars, Content content) implements Extensions {
    private static final Map<List<Jar>, List<Extension>> LOADED = new ConcurrentHashMap<>();

    public interface Content extends Serializable {
        byte[] of(Jar jar);
    }

    /** Jars that are loaded in this process alone, and not sent to executors. */
    public static Jars of(Map<Jar, byte[]> present) {
        return new Jars(List.copyOf(present.keySet()), jar -> requireNonNull(present.get(jar)));
    }

    @Override
    public List<Extension> load() {
        return jars.isEmpty() ? List.of() : LOADED.computeIfAbsent(jars, same -> instantiate());
    }

    private List<Extension> instantiate() {
        List<Extension> extensions;
        try {
            List<URL> copies = new ArrayList<>();
            for (Jar jar : jars) {
                Path copy = Files.write(Files.createTempFile("turnout-extension-", ".jar"), content.of(jar));
                copy.toFile().deleteOnExit();
                copies.add(copy.toUri().toURL());
            }
            extensions = ServiceLoader.load(Extension.class, new OwnFirst(copies)).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
        } catch (IOException | ServiceConfigurationError | LinkageError e) {
            throw new TurnoutException(
                    "cannot load " + jars.stream().map(Jar::name).collect(joining(", ")) + ": "
                            + TurnoutException.describe(e),
                    e);
        }
        extensions.forEach(Rules::check);
        return extensions;
    }

    /** The class path may hold another version of the same jars, so theirs come first. The API is always Turnout's. */
    private static final class OwnFirst extends URLClassLoader {
        OwnFirst(List<URL> jars) {
            super(jars.toArray(URL[]::new), Jars.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            boolean own = !name.startsWith(Extension.class.getPackageName() + ".")
                    && findResource(name.replace('.', '/') + ".class") != null;
            return loaded != null ? loaded : own ? findClass(name) : super.loadClass(name, resolve);
        }

        @Override
        public @Nullable URL getResource(String name) {
            URL own = findResource(name);
            return own != null ? own : super.getResource(name);
        }

        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            return name.equals(Jar.SERVICE) ? findResources(name) : super.getResources(name);
        }
    }
}
