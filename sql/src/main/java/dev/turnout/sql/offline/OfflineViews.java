package dev.turnout.sql.offline;

import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.InMemoryViews;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.sql.ViewTopics;
import dev.turnout.sql.lower.Expiries;
import dev.turnout.sql.lower.Searches;
import dev.turnout.sql.run.TopicEncoder;
import dev.turnout.storage.control.Expiry;
import dev.turnout.storage.control.Search;
import dev.turnout.storage.kafka.Cut;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A batch run over a {@link MemoryLog}, in this process. */
public final class OfflineViews {
    private static final Secret NO_REGISTRY = new Secret("");

    private final MemoryLog log;
    private final List<String> wanted;
    private final Function<Plan.Part, Flow> flows;
    private final List<Search> searches;
    private final Optional<Expiry> expiry;
    private ViewTopics inSql;
    private Flow flow;
    private InMemoryViews views;

    /**
     * Send the input to the log after this, and then call {@link #finish}.
     *
     * @param wanted the views in SQL to compute
     * @param flows adds the sources and views in Java
     * @param expires whether {@code HISTORY} and {@code RETENTION} take effect
     */
    public OfflineViews(MemoryLog log, List<String> wanted, Function<Plan.Part, Flow> flows, boolean expires) {
        this.log = log;
        this.wanted = wanted;
        this.flows = flows;
        searches = Searches.of(log.catalogue(), NO_REGISTRY).stream()
                .filter(search -> !search.topics().isEmpty())
                .toList();
        expiry = Optional.<Expiry>of(new Expiries(log.catalogue(), NO_REGISTRY))
                .filter(some -> expires && some.clocks().isPresent());
        compile();
        if (!looksAhead()) {
            feed();
        }
    }

    /** Whether what a message means may depend on later ones. If not, none need be kept. */
    private boolean looksAhead() {
        return !searches.isEmpty() || expiry.isPresent();
    }

    private void compile() {
        inSql = new ViewTopics(log.catalogue(), NO_REGISTRY, wanted);
        flow = flows.apply(inSql.plan());
        views = new InMemoryViews(flow);
    }

    private void feed() {
        log.forEach(message -> {
            if (expiry.isEmpty() || !expiry.get().isExpired(message)) {
                views.add(message);
            }
        });
        log.passTo(views::add);
    }

    public Plan plan() {
        return flow.plan();
    }

    public List<TopicEncoder> encoders() {
        return inSql.encoders();
    }

    /** The rows so far, which may be none before {@link #finish}. */
    public Rows rows() {
        return views.rows();
    }

    public Rows finish() {
        searches.forEach(search -> log.forEach(
                message -> search.follow(message.topic(), Set.copyOf(search.leads(message)), Cut.START, Cut.START)));
        expiry.ifPresent(due -> {
            InMemoryViews clocks = new InMemoryViews(flows.apply(due.clocks().orElseThrow()));
            log.forEach(clocks::add);
            List<ViewRow> times = new ArrayList<>();
            clocks.rows().scan(Expiry.CLOCKS, Scopes.WORLD, times::add);
            due.set(times);
            compile();
        });
        if (looksAhead()) {
            feed();
        }
        inSql.fill(flow.plan().lineage(), views::rows, log::send);
        return views.rows();
    }
}
