package dev.turnout.engine.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import dev.turnout.core.Json;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.control.Register;
import dev.turnout.storage.handover.Generation;
import java.io.File;
import java.util.List;

/** Brings a keyspace up to date. Each step can be repeated, and the control row changes last. */
public final class Migrations {
    private Migrations() {}

    /** Whoever writes to the keyspace calls this first. */
    public static void ensure(Cassandra cassandra) {
        Schema.ensure(cassandra);
        Register<Object> control = new Register<>(cassandra, "control", Json::object);
        if (control.read() instanceof ObjectNode stored && ControlOfFormat1.isIn(stored)) {
            Generation serving = ControlOfFormat1.upgraded(stored).serving();
            if (serving != null) {
                RowsOfFormat1.upgrade(cassandra, serving);
            }
            control.replace(latest -> latest instanceof ObjectNode row && ControlOfFormat1.isIn(row)
                    ? ControlOfFormat1.upgraded(row)
                    : latest);
        }
    }

    /** The launcher of format 1 ignored HADOOP_CONF_DIR, so a history that it left on the local disk stays there. */
    public static Config keepingLocalHistory(Config given) {
        Config kept = given;
        if (new File(given.getString("storage.master"), "records").isDirectory()) {
            for (String key : List.of("storage.master", "storage.checkpoints")) {
                if (!given.getString(key).matches("\\w+:/.*")) {
                    kept = kept.withValue(
                            key,
                            ConfigValueFactory.fromAnyRef("file:" + new File(given.getString(key)).getAbsolutePath()));
                }
            }
        }
        return kept;
    }
}
