package dev.turnout.app.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.Scope;
import dev.turnout.core.view.ViewRow;
import dev.turnout.serving.Answer;
import dev.turnout.serving.Query;
import dev.turnout.serving.ServingLayer;
import dev.turnout.sql.Script;
import dev.turnout.sql.dialect.SqlStatement;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.control.BatchRequests;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Control;
import dev.turnout.storage.control.Generation;
import dev.turnout.storage.kafka.Topics;
import java.util.List;
import java.util.function.Consumer;

/** Runs scripts against a pipeline. A change to the catalogue takes effect through a batch run, which it asks for. */
public record SqlHost(
        Settings settings,
        Cassandra cassandra,
        Topics topics,
        boolean mayRunBatchHere,
        Consumer<String> messages,
        Consumer<Answer> results)
        implements Script.Host {
    public void run(List<SqlStatement> statements, boolean wait) {
        Schema.ensure(cassandra);
        long before = Catalogue.register(cassandra).read().revision;
        try {
            new Script(settings, cassandra, topics, this).run(statements);
        } finally {
            if (Catalogue.register(cassandra).read().revision != before && isBehind()) {
                new BatchRequests(cassandra).request(false);
            }
        }
        if (wait) {
            catchUp();
        }
    }

    private boolean isBehind() {
        Generation serving = new ServingLayer(cassandra).control().serving;
        return serving == null
                || serving.catalogue() < Catalogue.register(cassandra).read().revision;
    }

    @Override
    public void catchUp() {
        while (isBehind()) {
            Control control = new ServingLayer(cassandra).control();
            new BatchJob(settings, cassandra, mayRunBatchHere)
                    .await(
                            control.requested > control.answered
                                    ? control.requested
                                    : new BatchRequests(cassandra).request(false));
        }
        Generation serving = requireNonNull(new ServingLayer(cassandra).control().serving);
        new Visibility(settings, cassandra)
                .awaitStreamed(topics.ends(serving.cut().topics().keySet()));
    }

    @Override
    public void say(String message) {
        messages.accept(message);
    }

    @Override
    public void print(List<String> columns, List<ObjectNode> rows) {
        results.accept(new Answer(
                columns,
                rows.stream().map(row -> new ViewRow("", 0, row.toString())).toList()));
    }

    @Override
    public void printView(String name, int limit) {
        results.accept(new ServingLayer(cassandra)
                .query(Query.top(name, Scope.WORLD, limit))
                .value());
    }
}
