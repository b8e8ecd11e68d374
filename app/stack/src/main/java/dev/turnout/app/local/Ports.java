package dev.turnout.app.local;

import com.typesafe.config.Config;
import dev.turnout.core.TurnoutException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** The local stack's ports. */
public final class Ports {
    private static final List<String> KEYS = List.of(
            "local.kafka-port",
            "local.kafka-controller-port",
            "local.cassandra-port",
            "local.cassandra-storage-port",
            "http.port",
            "postgres.port");

    private Ports() {}

    /** The ports in the settings, by key. Fails if one is in use. */
    public static Map<String, Integer> configured(Config config) {
        Map<String, Integer> ports = new LinkedHashMap<>();
        for (String key : KEYS) {
            int port = config.getInt(key);
            if (!isFree(port) || ports.containsValue(port)) {
                throw new TurnoutException("port " + port + " (" + key
                        + ") is in use: stop what holds it, change the setting, or pass --free-ports");
            }
            ports.put(key, port);
        }
        return ports;
    }

    public static boolean allFree(Config config) {
        return KEYS.stream().map(config::getInt).allMatch(Ports::isFree);
    }

    /** Below the range that outgoing connections draw from, so that none is taken while a server restarts. */
    public static Map<String, Integer> unused() {
        Iterator<Integer> free = ThreadLocalRandom.current()
                .ints(10_000, 30_000)
                .distinct()
                .filter(Ports::isFree)
                .iterator();
        return KEYS.stream().collect(Collectors.toMap(key -> key, key -> free.next()));
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }
}
