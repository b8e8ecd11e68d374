package dev.turnout.sql.lower;

import dev.turnout.core.settings.Secret;
import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.expression.Windows;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Select;
import dev.turnout.sql.run.Grouping;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.Presentation;
import dev.turnout.sql.run.Stage;
import dev.turnout.sql.run.TopicEncoder;
import dev.turnout.sql.run.time.Finals;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * A view that has its operators, and may yet be served.
 *
 * @param grouping the {@code GROUP BY} whose groups can be served as the view's rows; else null
 * @param clock what it reads first, by whose ROWTIME its windows become final and expire
 * @param sharesTopic whether it is a declared stream that queries insert into
 */
record CompiledView(
        Relation relation,
        Presentation presentation,
        @Nullable Grouping grouping,
        String topic,
        Dialect dialect,
        Select.@Nullable Window window,
        Relation clock,
        boolean sharesTopic) {
    /** @param largestRow the most bytes of a row that its topic takes */
    void serve(SqlPlan plan, int largestRow) {
        Presentation served = presentation.within(largestRow);
        plan.add(whole -> whole.publish(served.shape()));
        if (window != null && window.isFinal()) {
            holdBack(plan, window, ofTopic(served));
        }
        if (grouping != null && !relation.rows().isRead() && served.scope() < 0) {
            plan.add(grouping.serve(relation.rows(), served));
        } else {
            present(plan, relation.rows(), served);
        }
    }

    private static void present(SqlPlan plan, Outlet rows, Presentation presentation) {
        rows.feed(presentation);
        plan.add(whole -> whole.add(presentation.ofRows()));
    }

    private int finalsInput() {
        return Math.max(relation.level(), clock.level() + 1);
    }

    /** With {@code EMIT FINAL}, the topic has rows of its own: those that are final. */
    private Presentation ofTopic(Presentation served) {
        return window == null || !window.isFinal()
                ? served
                : served.unlisted("_final_" + relation.name(), finalsInput() + 2);
    }

    private void holdBack(SqlPlan plan, Select.Window windows, Presentation ofTopic) {
        // A message may still join a session for as long as its gap.
        Finals finals = new Finals(
                new Stage(relation.name(), relation.name() + "\2final", finalsInput()),
                relation.schema(),
                relation.keys().size() - 1,
                windows.grace() + (windows.isSession() ? windows.size() + 1 : 0),
                windows.isSession() ? new Windows(1, 1) : new Windows(windows.size(), windows.advance()),
                new Outlet());
        relation.rows().feed(finals);
        clock.rows().feed(finals.clock(clock.visible()));
        plan.add(finals);
        present(plan, finals.results().into(relation.name(), relation.schema(), null), ofTopic);
    }

    TopicEncoder encoder(Declaring serdes) {
        StructField[] fields = relation.columns().fields();
        int keys = relation.keys().size();
        Function<StructField[], StructType> wire = some -> new StructType(Stream.of(some)
                .map(field -> DataTypes.createStructField(
                        field.name(),
                        dialect == Dialect.LENSES ? onTheWire(field.dataType(), serdes.registry()) : field.dataType(),
                        true))
                .toArray(StructField[]::new));
        return TopicEncoder.of(
                ofTopic(presentation).shape(),
                topic,
                relation.kind() == Kind.STREAM,
                Stream.of(fields).map(StructField::dataType).toList(),
                serdes.serde(
                        relation.keyFormat(),
                        wire.apply(Arrays.copyOf(fields, relation.window() == WindowKey.NONE ? keys : keys - 2)),
                        topic,
                        "key"),
                serdes.serde(
                        relation.valueFormat(),
                        wire.apply(Arrays.copyOfRange(fields, keys, fields.length)),
                        topic,
                        "value"),
                relation.window(),
                sharesTopic);
    }

    /** The type that a view in Lenses' dialect writes. Bare Avro carries no schema, so its consumers depend on these. */
    private DataType onTheWire(DataType type, Secret registry) {
        boolean bare = !registry.isSet()
                && (relation.keyFormat().kind() == Serde.Kind.AVRO
                        || relation.valueFormat().kind() == Serde.Kind.AVRO);
        return type instanceof FloatType || (bare && type instanceof DecimalType)
                ? DataTypes.DoubleType
                : type instanceof DateType || type instanceof TimestampType ? DataTypes.StringType : type;
    }
}
