package dev.turnout.postgres;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.sql.instant.Instants;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens, gives each connection a thread, and closes those that stall. */
public final class PostgresServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresServer.class);
    private static final int MOST_SESSIONS = 100;
    private static final Duration LOGGING_IN = Duration.ofSeconds(30);

    private final InetSocketAddress address;
    private final Login login;
    private final Instants instants;
    private final Function<RuntimeException, String> causes;
    private final Map<Socket, Instant> deadlines = new ConcurrentHashMap<>();
    private final Queue<Socket> arriving = new ConcurrentLinkedQueue<>();
    private final Map<Long, Session> sessions = new ConcurrentHashMap<>();
    private volatile @Nullable ServerSocket server;

    /**
     * Fails if the settings would open it to others with no password.
     *
     * @param causes puts a failure to read the views into words
     */
    public PostgresServer(Settings settings, Instants instants, Function<RuntimeException, String> causes) {
        address = address(settings);
        login = new Login(settings.postgres().tls(), settings.http().token());
        this.instants = instants;
        this.causes = causes;
    }

    public static InetSocketAddress address(Settings settings) {
        InetSocketAddress address = new InetSocketAddress(
                settings.postgres().host(), settings.postgres().port());
        if (address.isUnresolved()) {
            throw new TurnoutException(
                    "setting postgres.host must be an address of this machine, not " + address.getHostString());
        }
        if (!address.getAddress().isLoopbackAddress()
                && !settings.http().token().isSet()) {
            throw new TurnoutException("postgres.host is " + address.getHostString()
                    + ", which other machines can reach: set http.token too, which is its password");
        }
        return address;
    }

    public void listen() throws IOException {
        ServerSocket listening = new ServerSocket(address.getPort(), MOST_SESSIONS, address.getAddress());
        listening.setSoTimeout(1000);
        server = listening;
        start(() -> {
            while (!listening.isClosed()) {
                accept(listening);
            }
        });
    }

    private static void start(Runnable work) {
        Thread thread = new Thread(work, "postgres");
        thread.setDaemon(true);
        thread.start();
    }

    /** Those that never log in make way for newcomers, the oldest first. */
    private void accept(ServerSocket listening) {
        deadlines.forEach((socket, deadline) -> {
            if (Instant.now().isAfter(deadline)) {
                IOUtils.closeQuietly(socket);
            }
        });
        try {
            Socket socket = listening.accept();
            deadlines.put(socket, Instant.now().plus(LOGGING_IN));
            arriving.add(socket);
            if (arriving.size() > MOST_SESSIONS) {
                IOUtils.closeQuietly(arriving.poll());
            }
            start(() -> serve(socket));
        } catch (java.net.SocketTimeoutException nobody) {
            LOG.trace("Nobody has connected");
        } catch (IOException e) {
            Waiting.sleep(Duration.ofMillis(100));
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            Optional<Wire> wire = login.admit(
                    socket, key -> Optional.ofNullable(sessions.get(key)).ifPresent(Session::cancel));
            arriving.remove(socket);
            if (wire.isPresent()) {
                converse(socket, wire.get());
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("A client has left", e);
        } finally {
            arriving.remove(socket);
            deadlines.remove(socket);
        }
    }

    private void converse(Socket socket, Wire wire) throws IOException {
        long key = Login.RANDOM.nextLong() & Long.MAX_VALUE;
        try (Session session = new Session(wire, instants, causes)) {
            sessions.put(key, session);
            if (sessions.size() > MOST_SESSIONS) {
                throw new PgException("53300", "this port is limited to " + MOST_SESSIONS + " connections");
            }
            session.serve(key, patience -> deadlines.put(socket, Instant.now().plus(patience)));
        } catch (PgException e) {
            wire.tell("FATAL", e);
            wire.flush();
        } finally {
            sessions.remove(key);
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(server);
        sessions.values().forEach(Session::cancel);
        deadlines.keySet().forEach(IOUtils::closeQuietly);
    }
}
