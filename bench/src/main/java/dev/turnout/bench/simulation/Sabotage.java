package dev.turnout.bench.simulation;

/** A safeguard that the simulated servers defeat, to show that the simulation notices. */
public enum Sabotage {
    NONE,
    /** The next generation seems to have passed any point. */
    BARRIER,
    /** A query seems to have taken on each addition as soon as it is asked to. */
    ADDITION,
    /** A query goes on reading while readers still have a view that it has retired. */
    RETIREMENT,
    /** Each copy sees its own name in the control row. */
    HOLDER_FENCE,
    /** Replaced tables are the same tables. */
    TABLE_FENCE,
    /** Every generation seems sealed. */
    SEAL,
    /** A new run of a query fences no producer. */
    PRODUCER_FENCE,
    /** No micro-batch seems to have written an output topic while it was compared with its view. */
    TOPIC_TAIL,
    /** An append to the master dataset commits though another has come first. */
    NUMBERED_APPENDS,
    /** Deleting the master dataset's unused files fails no write. */
    VACUUM_FENCE
}
