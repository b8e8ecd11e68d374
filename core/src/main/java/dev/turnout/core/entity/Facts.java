package dev.turnout.core.entity;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Collects an entity's facts, and tells it which kinds are worth working out. */
public final class Facts {
    private final Set<Class<?>> wanted;
    private final List<Fact> facts = new ArrayList<>();

    private Facts(Set<Class<?>> wanted) {
        this.wanted = wanted;
    }

    public static List<Fact> of(Entity entity, Set<Class<?>> wanted) {
        Facts out = new Facts(wanted);
        entity.describe(out);
        return out.facts;
    }

    boolean wants(Class<? extends Fact> kind) {
        return wanted.contains(kind);
    }

    void add(Fact fact) {
        facts.add(fact);
    }
}
