package dev.turnout.core.view;

/** Where a view puts what one fact adds to it. */
public interface Contributions {
    /** Adds a tally to a row. The tally is not kept, so it may be given again for other rows. */
    void add(String scope, String key, Tally tally);

    default void count(String scope, String key) {
        add(scope, key, Tally.ONE);
    }

    default void addToWorldAndCountry(String country, String key, Tally tally) {
        add(Scope.WORLD, key, tally);
        add(Scope.country(country), key, tally);
    }
}
