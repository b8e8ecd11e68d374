package dev.turnout.engine.migration;

import dev.turnout.engine.Folder;
import dev.turnout.engine.Frames;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** A master dataset of format 1 has no column for headers. Its files stay as they are. */
public final class MasterOfFormat1 {
    private MasterOfFormat1() {}

    /** It can be repeated. */
    public static void upgrade(SparkSession spark, Folder records, boolean empty) {
        if (!empty
                && !List.of(spark.read().format("delta").load(records.uri()).columns())
                        .contains("headers")) {
            spark.sql("ALTER TABLE delta.`%s` ADD COLUMNS (%s)"
                    .formatted(
                            records.uri().replace("`", "``"),
                            Frames.RECORDS.apply("headers").toDDL()));
        }
    }
}
