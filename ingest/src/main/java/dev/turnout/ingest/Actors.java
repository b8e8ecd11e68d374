package dev.turnout.ingest;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Optional;

/** Actor systems that log through SLF4J, and leave the JVM's exit to their owner. */
public final class Actors {
    private Actors() {}

    public static <T> ActorSystem<T> start(Behavior<T> guardian, String name) {
        ClassLoader loader = Actors.class.getClassLoader();
        Config config = ConfigFactory.parseString("""
                akka.log-dead-letters = off
                akka.daemonic = on
                akka.coordinated-shutdown.run-by-jvm-shutdown-hook = off
                akka.stdout-loglevel = off
                akka.scheduler.tick-duration = 50ms
                """).withFallback(ConfigFactory.defaultReference(loader));
        return ActorSystem.create(
                guardian,
                name,
                akka.actor.BootstrapSetup.create(Optional.of(loader), Optional.of(config), Optional.empty()));
    }
}
