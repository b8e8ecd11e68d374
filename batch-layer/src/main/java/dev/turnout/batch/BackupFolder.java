package dev.turnout.batch;

import dev.turnout.core.Digest;
import dev.turnout.core.Formats;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.extension.Jar;
import dev.turnout.engine.Folder;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Topics;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A backup's files. Each run adds a part, which is never changed but may be replaced after an erasure, and then a manifest that names every file with its
 * digest, as the manifest's own name does for itself. A run that is cut short leaves the backup before it whole.
 */
record BackupFolder(Folder folder) {
    private static final int FORMAT = 1;
    private static final String MANIFEST = "manifest-\\d{6}-\\p{XDigit}+\\.json";

    /**
     * @param files the digest of each, by its path within the backup
     * @param forgotten the digests of erased people, whom the parts of an earlier release may still hold
     * @param erasures the names of the lists of erased messages
     * @param titles to the output topics; null if an earlier release wrote it
     */
    record Manifest(
            int format,
            int run,
            long records,
            Cut cut,
            Catalogue catalogue,
            Map<String, Topics.Layout> topics,
            Set<String> forgotten,
            List<Jar> extensions,
            Map<String, String> files,
            @Nullable Set<String> erasures,
            @Nullable Map<String, TopicLedger.Title> titles) {
        static final Manifest NONE = new Manifest(
                FORMAT, 0, 0, Cut.START, new Catalogue(), Map.of(), Set.of(), List.of(), Map.of(), Set.of(), Map.of());
    }

    /** The latest manifest, once every file has been checked against it. */
    Optional<Manifest> verified() {
        List<String> names = manifests();
        if (names.isEmpty()) {
            if (folder.names().stream()
                    .anyMatch(name -> name.matches("part-\\d{6}-.*") && !name.startsWith("part-000001-"))) {
                throw damaged("its manifest is missing");
            }
            return Optional.empty();
        }
        String name = names.get(names.size() - 1);
        require(name, name.substring(name.lastIndexOf('-') + 1, name.indexOf('.')));
        String json = folder.read(name).orElseThrow();
        Formats.require(
                "the backup in " + folder.uri(),
                Json.object(json).path("format").asInt(),
                FORMAT);
        Manifest manifest = Json.read(json, Manifest.class);
        manifest.files.forEach(this::require);
        return Optional.of(manifest);
    }

    private void require(String name, String digest) {
        Folder file = folder.resolve(name);
        if (!file.exists()) {
            throw damaged(name + " is missing");
        }
        try {
            if (!file.digest().startsWith(digest)) {
                throw damaged(name + " has changed");
            }
        } catch (TurnoutException e) {
            throw e.getCause() instanceof org.apache.hadoop.fs.ChecksumException ? damaged(name + " has changed") : e;
        }
    }

    private TurnoutException damaged(String how) {
        return new TurnoutException("the backup in " + folder.uri() + " is damaged: " + how);
    }

    private List<String> manifests() {
        return folder.names().stream().filter(name -> name.matches(MANIFEST)).toList();
    }

    /** Writes records as a new part, and returns the digests of its files. */
    Map<String, String> write(int run, Dataset<Row> records) {
        String name = "part-%06d-%s".formatted(run, UUID.randomUUID());
        Folder part = folder.resolve(name);
        Sparks.leavingSlots(records).write().parquet(part.uri());
        return part.names().stream()
                .filter(file -> file.endsWith(".parquet"))
                .collect(Collectors.toMap(
                        file -> name + "/" + file, file -> part.resolve(file).digest()));
    }

    Dataset<Row> read(SparkSession spark, Collection<String> files) {
        return spark.read()
                .schema(Frames.RECORDS)
                .parquet(files.stream()
                        .filter(file -> file.endsWith(".parquet"))
                        .map(file -> folder.resolve(file).uri())
                        .toArray(String[]::new));
    }

    static String pathOf(Jar jar) {
        return "extensions/" + jar.digest() + ".jar";
    }

    /** Returns the digest of the copy. */
    String keep(Jar jar, byte[] bytes) {
        Folder copy = folder.resolve(pathOf(jar));
        if (!copy.exists()) {
            folder.resolve("extensions").write(jar.digest() + ".jar", bytes);
        }
        return Digest.hex(bytes);
    }

    /** Earlier manifests go, so that losing this one cannot pass for an older backup. */
    void commit(Manifest manifest) {
        String json = Json.write(manifest);
        String prefix = "manifest-%06d-".formatted(manifest.run);
        folder.write(prefix + Digest.hex(json) + ".json", json);
        manifests().stream().filter(name -> name.compareTo(prefix) < 0).forEach(name -> folder.resolve(name)
                .delete());
        // Parts that were replaced go too, and those of runs that were cut short.
        folder.names().stream()
                .filter(name -> name.matches("part-\\d{6}-.*")
                        && Integer.parseInt(name, 5, 11, 10) <= manifest.run
                        && manifest.files.keySet().stream().noneMatch(file -> file.startsWith(name + "/")))
                .forEach(name -> folder.resolve(name).delete());
    }
}
