package dev.turnout.engine;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.Formats;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.extension.Jar;
import dev.turnout.core.flow.StateSteps;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.handover.BrokenGenerationException;
import dev.turnout.storage.handover.Generation;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** A generation's files: what the batch layer leaves for the speed layer to start from, and that layer's checkpoint. */
public final class Snapshot {
    private static final String PREFIX = "generation-";
    private static final String MANIFEST = "manifest.json";
    private static final String DEFINITIONS = "definitions.json";

    private final SparkSession spark;
    private final Folder folder;

    /** The first three are the speed layer's initial state. The others serve the next batch run. */
    public enum Content {
        ENTITIES,
        SUMS,
        LEADERS,
        MEMOS,
        WHOLES
    }

    /**
     * Written last, when the rest is whole.
     *
     * @param empty says that there is no history, and so no content
     * @param partitions those of the streaming state and of the cold store
     * @param cold the shards that hold what the horizon keeps out of an initial state
     * @param coldBytes the size of that, by the source or the view that it is kept for
     * @param basis tells the next batch run whether it may start from the wholes
     * @param continued the generation whose wholes it started from; 0 if it parsed every record
     */
    public record Manifest(
            int format,
            int builtIns,
            Definitions definitions,
            Horizon horizon,
            boolean empty,
            int partitions,
            Map<Content, List<String>> cold,
            Map<String, Long> coldBytes,
            @Nullable String basis,
            long continued) {
        public Manifest {
            cold = requireNonNullElse(cold, Map.of());
            coldBytes = requireNonNullElse(coldBytes, Map.of());
        }

        public boolean isRunBy(BuiltIns present) {
            return format == Formats.STATE && builtIns == present.version();
        }
    }

    public Snapshot(SparkSession spark, Settings settings, long generation) {
        this(spark, Folder.at(settings.storage().checkpoints(), spark).resolve(PREFIX + generation));
    }

    private Snapshot(SparkSession spark, Folder folder) {
        this.spark = spark;
        this.folder = folder;
    }

    /** The files of one of its additions: the definitions, and the wholes that the new views need. */
    public Snapshot addition(String name) {
        return new Snapshot(spark, folder.resolve("addition-" + name));
    }

    public void finish(Definitions ofAddition) {
        folder.write(DEFINITIONS, Json.write(ofAddition));
    }

    /** Those of a generation, with the additions that it has. */
    public Optional<Definitions> definitions(Generation generation) {
        return generation.added() == 0
                ? manifest().map(Manifest::definitions)
                : addition(generation.lastAdded().files())
                        .folder
                        .read(DEFINITIONS)
                        .map(json -> Json.read(json, Definitions.class));
    }

    public boolean has(Content content) {
        return folderOf(content).exists();
    }

    /** The generations that have files. */
    public static List<Long> existing(SparkSession spark, Settings settings) {
        return existing(Folder.at(settings.storage().checkpoints(), spark));
    }

    public static List<Long> existing(Folder checkpoints) {
        return checkpoints.names().stream()
                .filter(name -> name.matches(PREFIX + "\\d+"))
                .map(name -> Long.valueOf(name.substring(PREFIX.length())))
                .toList();
    }

    public Optional<Manifest> manifest() {
        requireKnownFormat();
        return folder.read(MANIFEST).map(json -> Json.read(json, Manifest.class));
    }

    /** Fails if a newer Turnout wrote it. One that is merely damaged passes, since a batch run replaces it. */
    public void requireKnownFormat() {
        int format;
        try {
            format = folder.read(MANIFEST)
                    .map(json -> Json.object(json).path("format").asInt())
                    .orElse(0);
        } catch (TurnoutException | UncheckedIOException e) {
            return;
        }
        Formats.require("the state in " + folder.uri(), format, Formats.STATE);
    }

    public void finish(Manifest manifest) {
        folder.write(MANIFEST, Json.write(manifest));
    }

    /** Keeps this generation's own copy of an extension. */
    public void keep(Jar jar, byte[] bytes) {
        folder.resolve("extensions").write(jar.digest() + ".jar", bytes);
    }

    byte[] jar(Jar jar) {
        return folder.resolve("extensions")
                .bytes(jar.digest() + ".jar")
                .orElseThrow(() -> new BrokenGenerationException("its copy of " + jar.name() + " is gone"));
    }

    public void write(Content content, Dataset<Tuple2<String, byte[]>> rows) {
        rows.write()
                .mode(SaveMode.Overwrite)
                .option("compression", "snappy")
                .option("parquet.enable.dictionary", false)
                .parquet(uri(content));
    }

    public Dataset<Tuple2<String, byte[]>> read(Content content) {
        return spark.read()
                .option("parquet.page.verify-checksum.enabled", true)
                .schema(Frames.KEYED.schema())
                .parquet(uri(content))
                .as(Frames.KEYED);
    }

    /** As {@link #read}, but passes over files that are damaged or gone. */
    public Dataset<Tuple2<String, byte[]>> readWhatIsLeft(Content content) {
        return spark.read()
                .option("ignoreCorruptFiles", true)
                .option("ignoreMissingFiles", true)
                .schema(Frames.KEYED.schema())
                .parquet(uri(content))
                .as(Frames.KEYED);
    }

    /** Changes when a file of it is changed or lost. */
    public String fingerprint(Content content) {
        return folderOf(content).fingerprint();
    }

    /** Returns the names of the shards, for the manifest. */
    public List<String> writeCold(Content content, Dataset<Tuple2<String, byte[]>> rows, int shards) {
        return ColdStore.write(rows, coldFolder(content), shards);
    }

    public StateSteps.Cold cold(Content content, Manifest manifest) {
        return ColdStore.open(spark, coldFolder(content), manifest.cold().getOrDefault(content, List.of()));
    }

    private Folder coldFolder(Content content) {
        return folder.resolve("cold-" + content.name().toLowerCase(Locale.ROOT));
    }

    private Folder folderOf(Content content) {
        return folder.resolve(content.name().toLowerCase(Locale.ROOT));
    }

    private String uri(Content content) {
        return folderOf(content).uri();
    }

    /** This generation's own copy of the user's keyword model. */
    public Folder model() {
        return folder.resolve("model");
    }

    public Folder checkpoint() {
        return folder.resolve("checkpoint");
    }

    public void delete() {
        folder.delete();
    }
}
