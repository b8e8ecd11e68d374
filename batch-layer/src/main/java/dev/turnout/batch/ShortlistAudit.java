package dev.turnout.batch;

import dev.turnout.core.trend.Shortlist;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.engine.Connector;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.handover.Generation;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The part of an {@link Audit} for shortlists: each must hold just those of the true rows that it admits. */
record ShortlistAudit(Connector connector, Generation generation, long timestamp) implements Serializable {
    JavaRDD<Audit.Difference> run(Cassandra cassandra, JavaPairRDD<String, ViewRow> expected) {
        Set<String> listed = new ViewReader(cassandra, generation)
                .listed(generation.trends().stream()
                        .map(trend -> trend.shape().name())
                        .collect(Collectors.toSet()));
        return expected.mapToPair(row -> new Tuple2<>(Cell.of(row._1()).scopeId(), row._2()))
                .filter(row -> listed.contains(row._1()))
                .repartitionAndSortWithinPartitions(new HashPartitioner(expected.getNumPartitions()))
                .mapPartitions(this::compare);
    }

    private Iterator<Audit.Difference> compare(Iterator<Tuple2<String, ViewRow>> rows) {
        Cassandra cassandra = connector.openUntilTaskEnds();
        ViewReader reader = new ViewReader(cassandra, generation);
        List<Audit.Difference> differences = new ArrayList<>();
        Tuple2<String, ViewRow> next = rows.hasNext() ? rows.next() : null;
        while (next != null) {
            String id = next._1();
            Cell scope = Cell.of(id);
            Trend trend = generation.trends().stream()
                    .filter(each -> each.shape().name().equals(scope.view()))
                    .findFirst()
                    .orElseThrow();
            Shortlist list = reader.shortlist(trend, scope.scope()).orElseThrow();
            boolean later =
                    Audit.isLater(reader.listedAt(scope.view(), scope.scope()), timestamp, cassandra, generation);
            Map<String, ViewRow> served = new HashMap<>();
            list.rows().forEach(row -> served.put(row.key(), row));
            for (; next != null && next._1().equals(id); next = rows.hasNext() ? rows.next() : null) {
                ViewRow found = served.remove(next._2().key());
                if (!later && (found == null ? list.admits(next._2()) : !found.equals(next._2()))) {
                    differences.add(difference(scope, next._2().key(), next._2(), found));
                }
            }
            if (!later) {
                served.forEach((key, row) -> differences.add(difference(scope, key, null, row)));
            }
        }
        return differences.iterator();
    }

    private static Audit.Difference difference(
            Cell scope, String key, @Nullable ViewRow expected, @Nullable ViewRow served) {
        return new Audit.Difference(
                "leaders",
                scope.view(),
                scope.scope(),
                key,
                expected == null ? null : expected.json(),
                served == null ? null : served.json());
    }
}
