package dev.turnout.engine;

import dev.turnout.core.extension.Extensions;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.settings.OutputTopic;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Expiry;
import dev.turnout.storage.control.Search;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** What comes with the product. The application gives it to the layers, which run it as they run any extension. */
public interface BuiltIns {
    /** Changes whenever the same records and settings would give other rows. A batch run then starts by itself. */
    int version();

    /** Changes with any change to the code that reads records. The next batch run then parses them all. */
    String build();

    /** The sources and views in Java, for their names and shapes, and for reading records. */
    Extensions plain();

    /** The sources and views in Java, with the keyword extractor of one generation. */
    Extensions extensions(SparkSession spark, Definitions definitions, Snapshot snapshot);

    /**
     * What computes the views that SQL defines.
     *
     * @param largestRows the most bytes of a row, by the topic of its view */
    Plan.Part sql(Settings settings, Catalogue catalogue, Map<String, Integer> largestRows);

    /** In the order in which they must run. They add to the catalogue's findings. */
    List<Search> searches(Settings settings, Catalogue catalogue);

    Expiry expiry(Settings settings, Catalogue catalogue);

    List<RowEncoder> encoders(Settings settings, Catalogue catalogue, Map<OutputTopic, String> outputs);
}
