package dev.turnout.core.extension;

import dev.turnout.api.Extension;
import dev.turnout.api.Source;
import dev.turnout.core.plan.Plan;
import java.io.Serializable;
import java.util.List;

/** Some extensions, as a part of a plan. Only this object travels to executors, which load them for themselves. */
public interface Extensions extends Plan.Part {
    List<Extension> load();

    /** Whether they are a user's, so that their code is watched and held to the limits for one message. */
    default boolean areUsers() {
        return true;
    }

    /** For one that comes with Turnout, so that every executor has its classes. */
    static <T extends Extension & Serializable> Extensions of(T extension) {
        return new Extensions() {
            @Override
            public List<Extension> load() {
                return List.of(extension);
            }

            @Override
            public boolean areUsers() {
                return false;
            }
        };
    }

    @Override
    default void addTo(Plan plan) {
        for (Extension extension : load()) {
            try {
                for (Source<?> source : extension.sources()) {
                    plan.add(source);
                    if (areUsers()) {
                        plan.watch(source);
                    }
                }
                extension.functions().forEach(plan::add);
                extension.views().forEach(view -> new JavaView<>(view, areUsers()).addTo(plan));
            } catch (RuntimeException | LinkageError e) {
                throw Rules.broken(extension, e);
            }
        }
    }
}
