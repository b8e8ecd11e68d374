package dev.turnout.batch;

import dev.turnout.core.extension.Jar;
import dev.turnout.core.extension.Jars;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.People;
import dev.turnout.core.plan.Addition;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.Extra;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Broadcasts;
import dev.turnout.engine.BuiltIns;
import dev.turnout.engine.Frames;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.handover.Generation;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The sources and views as they are now: those that are built in, and those in the jars that this process is given. */
record Code(SparkSession spark, Settings settings, BuiltIns builtIns, Map<Jar, byte[]> jars) {
    static Code present(BatchLayer.Context context) {
        return new Code(
                context.spark(),
                context.settings(),
                context.builtIns(),
                Jar.present(context.settings().extensions()));
    }

    Plan plan(Catalogue catalogue, Set<Extra> without, List<Addition> additions) {
        return new Plan(
                Stream.concat(
                                Stream.of(builtIns.plain(), Jars.of(jars), builtIns.sql(settings, catalogue, Map.of())),
                                additions.stream())
                        .toList(),
                Plan.Selection.without(without),
                settings.kafka().topics());
    }

    boolean hasJarsOf(Generation generation) {
        return Jar.digests(jars.keySet()).equals(Jar.digests(generation.extensions()));
    }

    /** A flow that computes no view, for reading a record in this process. */
    Flow flow(Catalogue catalogue) {
        return new Flow(
                List.of(builtIns.plain(), Jars.of(jars), builtIns.sql(settings, catalogue, Map.of())),
                view -> false,
                settings.kafka().topics(),
                People.NOBODY);
    }

    /** A flow that computes some SQL alone, on executors too. */
    Flow only(Plan.Part sql) {
        return new Flow(
                List.of(builtIns.plain(), Broadcasts.jars(spark, jars), sql),
                view -> false,
                settings.kafka().topics(),
                People.NOBODY);
    }

    /** A flow that computes nothing, and knows whose each record is. */
    Flow sources(Set<String> erased) {
        return new Flow(
                List.of(builtIns.plain(), Broadcasts.jars(spark, jars)),
                view -> false,
                settings.kafka().topics(),
                Broadcasts.people(spark, erased));
    }

    /** A function of each record of the master dataset. */
    static Column of(DataType type, RecordFunction function) {
        UDF1<Row, @Nullable Object> call = record -> function.of(Frames.envelope(record));
        return functions
                .udf(call, type)
                .apply(functions.struct(Stream.of(Frames.RECORDS.fieldNames())
                        .map(functions::col)
                        .toArray(Column[]::new)));
    }

    interface RecordFunction extends Serializable {
        @Nullable
        Object of(Envelope record);
    }
}
