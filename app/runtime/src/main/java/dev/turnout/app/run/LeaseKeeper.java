package dev.turnout.app.run;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.SupervisorStrategy;
import akka.actor.typed.Terminated;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.turnout.core.TurnoutException;
import dev.turnout.storage.control.Lease;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The actor that runs a layer's actor, supervised, for as long as this copy holds the layer's lease. */
final class LeaseKeeper<T> {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseKeeper.class);
    private static final Duration POLL = Duration.ofMillis(500);

    sealed interface Message<T> {}

    /** Dropped while the layer is not ours. */
    record Forward<T>(T message) implements Message<T> {}

    private record Renew<T>() implements Message<T> {}

    private final ActorContext<Message<T>> context;
    private final Lease lease;
    private final Runnable prepare;
    private final Behavior<T> layer;
    private @Nullable ActorRef<T> child;
    private boolean prepared;
    private String said = "";

    private LeaseKeeper(ActorContext<Message<T>> context, Lease lease, Runnable prepare, Behavior<T> layer) {
        this.context = context;
        this.lease = lease;
        this.prepare = prepare;
        this.layer = Behaviors.supervise(layer)
                .onFailure(
                        Exception.class,
                        SupervisorStrategy.restartWithBackoff(Duration.ofMillis(500), Duration.ofSeconds(10), 0.2));
    }

    /**
     * @param prepare creates what the layer needs; run before the first attempt and after each that failed
     */
    static <T> Behavior<Message<T>> create(Lease lease, Runnable prepare, Behavior<T> layer) {
        return Behaviors.setup(context -> Behaviors.withTimers(timers -> {
            LeaseKeeper<T> keeper = new LeaseKeeper<>(context, lease, prepare, layer);
            context.getSelf().tell(new Renew<>());
            return Behaviors.receive(
                    (ignored, message) -> {
                        if (!(message instanceof Forward<T> forward)) {
                            timers.startSingleTimer(
                                    new Renew<>(), keeper.renew() ? lease.term().dividedBy(3) : POLL);
                        } else if (keeper.child != null) {
                            keeper.child.tell(forward.message());
                        }
                        return Behaviors.same();
                    },
                    (ignored, signal) -> {
                        if (signal instanceof Terminated) {
                            keeper.child = null;
                        }
                        return Behaviors.same();
                    });
        }));
    }

    /** While Cassandra is down the layer keeps running: nobody else can take the lease either. */
    private boolean renew() {
        try {
            if (!prepared) {
                prepare.run();
                prepared = true;
            }
            boolean held = lease.hold();
            if (held && child == null) {
                child = context.spawnAnonymous(layer, DispatcherSelector.blocking());
                context.watch(child);
            } else if (!held && child != null) {
                context.stop(child);
            }
            say(held ? "is ours" : "is held by another copy; waiting to take over");
            return held;
        } catch (RuntimeException e) {
            prepared = false;
            say("waits: " + TurnoutException.describe(e));
            return false;
        }
    }

    private void say(String state) {
        if (!state.equals(said)) {
            LOG.info("The {} layer {}", lease.layer().label(), state);
            said = state;
        }
    }
}
