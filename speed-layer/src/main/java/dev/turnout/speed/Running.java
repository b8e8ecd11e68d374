package dev.turnout.speed;

import dev.turnout.core.flow.Flow;
import dev.turnout.core.isolation.Outage;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.engine.Definitions;
import dev.turnout.engine.Snapshot;
import dev.turnout.storage.handover.BrokenGenerationException;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Tenure;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** What a query runs, until its generation takes on another addition. */
record Running(Generation generation, Flow flow, Outputs outputs) {
    /** @param aside what it leaves out */
    static Running of(
            SpeedLayer.Context context, SparkSession spark, Tenure tenure, Generation generation, List<Outage> aside) {
        Snapshot snapshot = new Snapshot(spark, context.settings(), generation.number());
        Definitions definitions = snapshot.definitions(generation)
                .orElseThrow(() -> new BrokenGenerationException("its definitions are gone"));
        Flow flow = definitions
                .flow(spark, context.settings(), context.builtIns(), snapshot, generation.without())
                .without(aside);
        List<RowEncoder> encoders =
                context.builtIns().encoders(context.settings(), definitions.catalogue(), definitions.outputs()).stream()
                        .filter(encoder -> aside.stream().noneMatch(outage -> outage.holds(encoder.view())))
                        .toList();
        return new Running(
                generation,
                flow,
                new Outputs(
                        context,
                        tenure,
                        generation,
                        encoders,
                        flow.plan().lineage(),
                        definitions.largestRows().values().stream().reduce(Integer.MAX_VALUE, Math::min)));
    }
}
