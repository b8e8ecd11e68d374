package dev.turnout.app.local;

import dev.turnout.core.Json;
import dev.turnout.core.settings.Settings;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A single Cassandra node, on loopback. */
public final class CassandraServer {
    private static final List<String> OPENED = List.of(
            "java.base/java.io",
            "java.base/java.lang",
            "java.base/java.lang.module",
            "java.base/java.lang.reflect",
            "java.base/java.net",
            "java.base/java.nio",
            "java.base/java.util",
            "java.base/java.util.concurrent",
            "java.base/java.util.concurrent.atomic",
            "java.base/jdk.internal.loader",
            "java.base/jdk.internal.math",
            "java.base/jdk.internal.misc",
            "java.base/jdk.internal.module",
            "java.base/jdk.internal.ref",
            "java.base/jdk.internal.reflect",
            "java.base/jdk.internal.util.jar",
            "java.base/sun.nio.ch",
            "java.management/com.sun.jmx.remote.security",
            "java.management.rmi/com.sun.jmx.remote.internal.rmi",
            "java.rmi/sun.rmi.registry",
            "java.rmi/sun.rmi.server",
            "java.sql/java.sql",
            "jdk.management/com.sun.management.internal",
            "jdk.unsupported/sun.misc");

    private static final String LOGGING = """
            <configuration>
              <appender name="out" class="ch.qos.logback.core.ConsoleAppender"><encoder><pattern>%d %p %c{0}: %m%n</pattern></encoder></appender>
              <root level="WARN"><appender-ref ref="out"/></root>
            </configuration>
            """;

    private CassandraServer() {}

    /**
     * Writes its configuration.
     *
     * @param overrides further keys of cassandra.yaml
     */
    public static Jvm prepare(Path directory, Settings.Local local, Map<String, Object> overrides, Path log) {
        Map<String, Object> yaml = new LinkedHashMap<>(Map.of(
                "cluster_name",
                "Turnout",
                "num_tokens",
                1,
                "partitioner",
                "org.apache.cassandra.dht.Murmur3Partitioner",
                "endpoint_snitch",
                "SimpleSnitch",
                "listen_address",
                "127.0.0.1",
                "rpc_address",
                "127.0.0.1",
                "storage_port",
                local.cassandraStoragePort(),
                "native_transport_port",
                local.cassandraPort(),
                "seed_provider",
                List.of(Map.of(
                        "class_name",
                        "org.apache.cassandra.locator.SimpleSeedProvider",
                        "parameters",
                        List.of(Map.of("seeds", "127.0.0.1:" + local.cassandraStoragePort()))))));
        // With one replica, only a synced commit log keeps an acknowledged write through a crash.
        yaml.putAll(Map.of(
                "commitlog_sync",
                "batch",
                "commitlog_total_space",
                "256MiB",
                "auto_snapshot",
                false,
                "dynamic_snitch",
                false,
                "file_cache_size",
                "64MiB",
                "networking_cache_size",
                "32MiB",
                "write_request_timeout",
                "10s",
                "read_request_timeout",
                "10s",
                "range_request_timeout",
                "15s",
                "cas_contention_timeout",
                "5s"));
        // Rows that wait to be flushed stay off the heap, where every collection would copy them.
        yaml.putAll(Map.of("memtable_allocation_type", "offheap_objects", "memtable_offheap_space", "192MiB"));
        // Its defaults, some 200 threads, are meant for a machine of its own.
        yaml.putAll(Map.of("native_transport_max_threads", 8, "concurrent_reads", 4, "concurrent_writes", 8));
        yaml.putAll(overrides);
        Path config = Jvm.write(directory.resolve("cassandra.yaml"), Json.write(yaml));
        String classPath = Home.classPathOf("cassandra");
        List<String> arguments = new ArrayList<>(OPENED.stream()
                .map(name -> "--add-opens=" + name + "=ALL-UNNAMED")
                .toList());
        Stream.of(classPath.split(File.pathSeparator, -1))
                .filter(jar -> new File(jar).getName().startsWith("jamm-"))
                .forEach(jar -> arguments.add("-javaagent:" + jar));
        arguments.addAll(List.of(
                "-Xmx" + local.cassandraHeap(),
                "-Xms" + local.cassandraHeap(),
                Jvm.pipelineOptions(),
                "-XX:+ExitOnOutOfMemoryError",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dlogback.configurationFile=" + Jvm.write(directory.resolve("logback.xml"), LOGGING),
                "-Dcassandra.config=" + config.toUri(),
                "-Dcassandra.storagedir=" + directory,
                "-Dcassandra-foreground=yes",
                // By default its clock wakes 500 times a second, idle or not.
                "-Dcassandra.approximate_time_precision_ms=100",
                "-Dcassandra.skip_wait_for_gossip_to_settle=0",
                "-Dcassandra.ring_delay_ms=0",
                "-Dcassandra.superuser_setup_delay_ms=0",
                "-Dcassandra.shutdown_announce_in_ms=0",
                "org.apache.cassandra.service.CassandraDaemon"));
        return new Jvm(classPath, arguments, log);
    }
}
