package dev.turnout.storage.handover;

/**
 * Kafka has no write timestamps, so a paused holder is kept out of the output topics by transactions. A successor fences
 * every producer before its own first write, and a producer that is made after that finds here that it may not write.
 */
public final class OutputFence {
    private OutputFence() {}

    /**
     * Call it after a producer has got its epoch: then either this fails, or the successor's fence is yet to come.
     *
     * @param tenure the name under which the speed layer was held when the task was made
     * @param microBatch the generation's latest at that time
     */
    public static void require(
            Control.Store controls, Progress.Store progress, String tenure, Generation generation, long microBatch) {
        Control control = controls.read();
        if (!tenure.equals(control.holders().get(Layer.SPEED))
                || !control.handOver().isServing(generation.number())
                || progress.read(generation, Progress.Stage.BEGUN)
                        .filter(begun -> begun.microBatch() > microBatch)
                        .isPresent()) {
            throw new LeaseLostException(Layer.SPEED);
        }
    }
}
