package dev.turnout.app.assembly;

import dev.turnout.api.Source;
import dev.turnout.builtin.BuiltIn;
import dev.turnout.core.Digest;
import dev.turnout.core.flow.Flow;
import dev.turnout.keywords.BuiltInKeywords;
import dev.turnout.sql.lower.Relations;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Tells this build of the code that reads records from any other, with no number that someone must remember to raise. */
final class Build {
    static final String DIGEST = Digest.hex(Runtime.version()
            + Stream.of(Source.class, Flow.class, BuiltIn.class, BuiltInKeywords.class, Relations.class, Build.class)
                    .map(type -> FileUtils.toFile(
                            type.getProtectionDomain().getCodeSource().getLocation()))
                    .distinct()
                    .map(Build::digest)
                    .collect(Collectors.joining()));

    private Build() {}

    /** A jar lists a checksum of each of its files. Classes that are in no jar count as new in each process. */
    private static String digest(@Nullable File location) {
        if (location == null || !location.isFile()) {
            return UUID.randomUUID().toString();
        }
        try (ZipFile jar = new ZipFile(location)) {
            return Digest.hex(
                    jar.stream().map(entry -> entry.getName() + entry.getCrc()).collect(Collectors.joining(" ")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
