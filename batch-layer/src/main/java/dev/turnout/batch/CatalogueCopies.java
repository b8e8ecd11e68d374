package dev.turnout.batch;

import dev.turnout.core.Json;
import dev.turnout.engine.Folder;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Register;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Keeps the SQL catalogue safe. */
final class CatalogueCopies {

    private CatalogueCopies() {}

    /** Each revision is copied beside the master dataset, from where a keyspace that has lost it gets it back. */
    static Catalogue catalogue(BatchLayer.Context context, MasterDataset master) {
        Folder copies = master.folder().resolve("catalogue");
        Register<Catalogue> register = Catalogue.register(context.cassandra());
        List<String> names = names(copies);
        Catalogue catalogue = register.read();
        if (catalogue.revision == 0 && !names.isEmpty()) {
            Catalogue saved = Json.read(copies.read(names.get(names.size() - 1)).orElseThrow(), Catalogue.class);
            return register.update(emptied -> emptied.addAll(saved));
        }
        String name = "%015d.json".formatted(catalogue.revision);
        if (!names.isEmpty() && names.contains(name) && !name.equals(names.get(names.size() - 1))) {
            // Cassandra has gone back to a revision that had already been replaced.
            Catalogue saved = Json.read(copies.read(names.get(names.size() - 1)).orElseThrow(), Catalogue.class);
            return register.update(lost -> {
                if (lost.revision == catalogue.revision) {
                    lost.replaceBy(saved);
                }
            });
        }
        if (catalogue.revision > 0 && !names.contains(name)) {
            copies.write(name, Json.write(catalogue));
        }
        return catalogue;
    }

    /** The topics that any view has ever been defined to write to. */
    static Set<String> viewTopics(MasterDataset master) {
        Folder copies = master.folder().resolve("catalogue");
        return names(copies).stream()
                .flatMap(name -> Json.read(copies.read(name).orElseThrow(), Catalogue.class).viewTopics().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static List<String> names(Folder copies) {
        return copies.names().stream()
                .filter(name -> name.matches("\\d+\\.json"))
                .toList();
    }
}
