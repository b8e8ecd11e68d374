package dev.turnout.core.isolation;

import dev.turnout.core.Waiting;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Ends a call into users' code that does not return, or that is filling the heap. Such a call cannot be counted, so it
 * decides no result: the view or source is set aside as a whole.
 */
public final class Watch {
    private static final Duration TICK = Duration.ofMillis(100);

    /** Patience is counted in ticks, so a pause of the whole process uses none of it. */
    private static final int PATIENCE_TICKS = 150;

    private static final long IDLE = 0;
    private static final long CONDEMNED = -1;
    private static final Set<Watch> ALL = ConcurrentHashMap.newKeySet();
    private static final ThreadLocal<Watch> MINE = ThreadLocal.withInitial(Watch::register);

    private final Thread thread = Thread.currentThread();

    /** The number of the call under way, or one of the two constants. */
    private final AtomicLong state = new AtomicLong();

    private long calls;
    private volatile @Nullable Supplier<String> part;
    private volatile String culprit = "";
    private volatile String verdict = "";

    // The watchdog's own notes on the call that it last saw.
    private long seen;
    private int ticks;
    private long allocatedAtFirstSight;

    static {
        Thread watchdog = new Thread(
                () -> {
                    while (true) {
                        Waiting.sleep(TICK);
                        ALL.removeIf(watch -> !watch.thread.isAlive());
                        ALL.forEach(Watch::inspect);
                    }
                },
                "watchdog");
        watchdog.setDaemon(true);
        watchdog.start();
    }

    private Watch() {}

    private static Watch register() {
        Watch watch = new Watch();
        ALL.add(watch);
        return watch;
    }

    /**
     * Calls a user's code.
     *
     * @param part names the view or source whose code it is
     * @throws Outage.Failure if the call had to be ended
     */
    public static void run(Supplier<String> part, Runnable call) {
        Watch watch = MINE.get();
        Supplier<String> outer = watch.part;
        watch.part = part;
        try {
            if (outer == null) {
                watch.outermost(call);
            } else {
                call.run();
            }
        } finally {
            watch.part = outer;
        }
    }

    private void outermost(Runnable call) {
        long number = ++calls;
        state.lazySet(number);
        try {
            call.run();
            if (state.compareAndSet(number, IDLE)) {
                return;
            }
        } catch (Throwable thrown) {
            if (state.compareAndSet(number, IDLE)) {
                throw thrown;
            }
        }
        while (!isReleased()) {
            Thread.onSpinWait();
        }
        throw new Outage.Failure(culprit, verdict, "");
    }

    /** The watchdog's last blow may land after the call has ended, so the thread waits here until none can. */
    private boolean isReleased() {
        try {
            synchronized (this) {
                state.set(IDLE);
            }
            Thread.sleep(20);
            return true;
        } catch (ThreadDeath | InterruptedException blow) {
            return false;
        }
    }

    @SuppressWarnings("deprecation") // Nothing else ends a loop that never looks at its interrupt flag.
    private synchronized void inspect() {
        long call = state.get();
        if (call > IDLE) {
            ticks = call == seen ? ticks + 1 : 0;
            seen = call;
            allocatedAtFirstSight = ticks == 0 ? allocated() : allocatedAtFirstSight;
            Supplier<String> running = part;
            if (running != null && (ticks >= PATIENCE_TICKS || isFillingHeap())) {
                culprit = running.get();
                verdict = ticks >= PATIENCE_TICKS
                        ? "one call did not return within "
                                + TICK.multipliedBy(PATIENCE_TICKS).toSeconds() + " s"
                        : "one call was filling the heap";
                state.compareAndSet(call, CONDEMNED);
            }
        }
        if (state.get() == CONDEMNED) {
            thread.stop();
        }
    }

    private boolean isFillingHeap() {
        Runtime jvm = Runtime.getRuntime();
        return allocated() - allocatedAtFirstSight > jvm.maxMemory() / 4
                && jvm.totalMemory() - jvm.freeMemory() > jvm.maxMemory() / 2;
    }

    private long allocated() {
        return ManagementFactory.getThreadMXBean() instanceof com.sun.management.ThreadMXBean threads
                ? threads.getThreadAllocatedBytes(thread.getId())
                : 0;
    }
}
