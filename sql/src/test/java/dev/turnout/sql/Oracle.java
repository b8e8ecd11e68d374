package dev.turnout.sql;

import org.apache.spark.sql.SparkSession;

/** Plain Spark SQL, which says what a view must equal. It ends with the JVM. */
final class Oracle {
    static final SparkSession SPARK = SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 1)
            .config("spark.sql.codegen.wholeStage", false)
            .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
            .config("spark.sql.adaptive.enabled", false)
            .config("spark.sql.session.timeZone", "UTC")
            .getOrCreate();

    private Oracle() {}
}
