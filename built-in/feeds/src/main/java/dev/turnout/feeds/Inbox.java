package dev.turnout.feeds;

import dev.turnout.builtin.RecordParser;
import dev.turnout.core.TurnoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one connection, between the thread that receives them and the feed. When it is full the receiver
 * waits, and so the socket is no longer read: memory stays bounded while Kafka is slow.
 */
final class Inbox implements AutoCloseable {
    /** What is longer is cut here, and then rejected for its size. */
    static final int LONGEST_MESSAGE = 2 * RecordParser.MAX_BYTES;

    private static final int CAPACITY_BYTES = 4 << 20;
    private static final int BYTES_PER_MESSAGE = 256;

    private final Duration silence;
    private List<byte[]> messages = new ArrayList<>();
    private long bytes;
    private long lastHeard = System.nanoTime();
    private long oldestWaiting;
    private volatile long oldestTaken;
    private @Nullable RuntimeException end;
    private Runnable disconnect = () -> {};

    Inbox(Duration silence) {
        this.silence = silence;
    }

    synchronized void onClose(Runnable action) {
        disconnect = action;
    }

    /** False once the connection has ended. An empty message is a sign of life. */
    synchronized boolean put(byte[] message) {
        while (bytes >= CAPACITY_BYTES && end == null) {
            pause(Duration.ofSeconds(1));
        }
        if (end == null) {
            oldestWaiting = messages.isEmpty() ? System.currentTimeMillis() : oldestWaiting;
            messages.add(message);
            bytes += message.length + BYTES_PER_MESSAGE;
            lastHeard = System.nanoTime();
            notifyAll();
        }
        return end == null;
    }

    synchronized void fail(Throwable cause) {
        if (end == null) {
            end = cause instanceof RuntimeException runtime
                    ? runtime
                    : new TurnoutException("the connection broke: " + TurnoutException.describe(cause));
        }
        notifyAll();
    }

    /** All that has come, after waiting a moment if nothing has. Only when it is empty does it tell of the end. */
    synchronized List<byte[]> take() {
        if (messages.isEmpty() && end == null) {
            pause(Duration.ofMillis(250));
        }
        if (messages.isEmpty() && end != null) {
            throw end;
        }
        if (messages.isEmpty() && System.nanoTime() - lastHeard > silence.toNanos()) {
            throw new TurnoutException("the connection was silent for " + silence.toSeconds() + " s");
        }
        List<byte[]> taken = messages;
        oldestTaken = oldestWaiting;
        // The time that we kept the receiver waiting is not the service's silence.
        lastHeard = taken.isEmpty() ? lastHeard : System.nanoTime();
        messages = new ArrayList<>();
        bytes = 0;
        notifyAll();
        return taken;
    }

    /** When the first of the messages last taken arrived, in epoch milliseconds. */
    long oldestTaken() {
        return oldestTaken;
    }

    private void pause(Duration most) {
        try {
            TimeUnit.MILLISECONDS.timedWait(this, most.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            fail(e);
        }
    }

    /** Closing a socket can wait for a read, so it is done on the side. */
    @Override
    public synchronized void close() {
        fail(new TurnoutException("closed"));
        Thread closer = new Thread(disconnect, "source-closer");
        closer.setDaemon(true);
        closer.start();
    }
}
