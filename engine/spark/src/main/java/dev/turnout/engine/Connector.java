package dev.turnout.engine;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.spark.connector.cql.CassandraConnectionFactory;
import com.datastax.spark.connector.cql.CassandraConnector;
import com.datastax.spark.connector.cql.CassandraConnectorConf;
import dev.turnout.core.settings.CassandraSettings;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.Sessions;
import java.io.Serializable;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;

/** Cassandra from inside a task, through the Spark Cassandra connector's one shared session per executor. */
public final class Connector implements Serializable {
    private static final long serialVersionUID = 1;

    private final CassandraSettings settings;
    private final CassandraConnector connector;

    private record Factory(CassandraSettings settings) implements CassandraConnectionFactory {
        @Override
        public CqlSession createSession(CassandraConnectorConf conf) {
            return Sessions.open(settings, false);
        }
    }

    public Connector(CassandraSettings settings) {
        this.settings = settings;
        // The factory alone decides how to connect. Of the rest, only how long an idle session is kept is used.
        CassandraConnectorConf defaults = CassandraConnectorConf.apply(new SparkConf(false));
        connector = CassandraConnector.apply(
                defaults.contactInfo(),
                defaults.localDC(),
                defaults.keepAliveMillis(),
                defaults.minReconnectionDelayMillis(),
                defaults.maxReconnectionDelayMillis(),
                defaults.queryRetryCount(),
                defaults.connectTimeoutMillis(),
                defaults.readTimeoutMillis(),
                new Factory(settings));
    }

    /** Closing it hands the session back. */
    public Cassandra open() {
        return new Cassandra(settings, connector::openSession);
    }

    /** Opens a session that stays open until the present task ends, for reads that outlive the call that starts them. */
    public Cassandra openUntilTaskEnds() {
        Cassandra cassandra = open();
        TaskContext.get()
                .addTaskCompletionListener((org.apache.spark.util.TaskCompletionListener) task -> cassandra.close());
        return cassandra;
    }
}
