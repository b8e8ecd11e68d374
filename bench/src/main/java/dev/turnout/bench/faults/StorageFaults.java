package dev.turnout.bench.faults;

import dev.turnout.bench.Deployment;
import dev.turnout.core.Waiting;
import dev.turnout.core.view.Scopes;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.control.BatchRequests;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Phase;
import dev.turnout.storage.handover.SlotTables;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.commons.io.FileUtils;

/** Faults of what Turnout stores: checkpoints, tables and the files that a batch run needs. */
record StorageFaults(Rig rig) {
    void failBatchRun() throws IOException {
        Path list = rig.deployment.directory().resolve(FaultHarness.WORD_LIST);
        Files.delete(list);
        rig.requireBatchFailure("keywords.boilerplate");
        rig.judge();
        Deployment.write(list, "");
        rig.deployment.batch();
    }

    /** Dropping a table of the old slot during the grace period makes its TRUNCATE fail. */
    void failTruncate() {
        SlotTables old = rig.serving().tables();
        long before = rig.serving().number();
        new BatchRequests(rig.deployment.cassandra()).request(false);
        rig.awaitNewGeneration(before);
        rig.deployment.cassandra().alter("DROP TABLE turnout." + old.name("leaders"));
        rig.deployment.await(
                "new tables", () -> !rig.control().handOver().idleTables().equals(old));
        rig.judge();
        rig.deployment.batch();
    }

    /** A running query has its state in memory, so it is made to start again. */
    void damageCheckpoint(boolean delete) {
        long before = rig.serving().number();
        File checkpoint = rig.deployment
                .directory()
                .resolve("checkpoints/generation-" + before + "/checkpoint")
                .toFile();
        rig.pipeline.signal("STOP");
        if (delete) {
            FileUtils.deleteQuietly(checkpoint);
        } else {
            FileUtils.listFiles(new File(checkpoint, "offsets"), null, true)
                    .forEach(file -> Deployment.write(file.toPath(), "damaged"));
        }
        rig.dismissSpeedLayer();
        rig.pipeline.signal("CONT");
        rig.awaitNewGeneration(before);
    }

    /** As a TRUNCATE by mistake would. Reads must be refused, and not be wrong, until the rebuild. */
    void emptyTable() {
        Generation serving = rig.serving();
        rig.probes.outage(Probes.Outage.NO_ANSWERS);
        rig.deployment
                .cassandra()
                .alter("TRUNCATE turnout." + serving.tables().name(SlotTables.STEMS.get(rig.random.nextInt(3))));
        rig.awaitNewGeneration(serving.number());
        rig.probes.outage(Probes.Outage.NONE);
    }

    void emptyKeyspace() {
        long before = rig.serving().number();
        Cassandra cassandra = rig.deployment.cassandra();
        rig.probes.outage(Probes.Outage.NO_ROWS);
        rig.pipeline.signal("STOP");
        cassandra
                .execute(
                        "SELECT table_name FROM system_schema.tables WHERE keyspace_name = ?",
                        cassandra.settings().keyspace())
                .forEach(table -> cassandra.alter("TRUNCATE turnout." + table.getString(0)));
        rig.pipeline.signal("CONT");
        rig.awaitNewGeneration(before);
        rig.awaitRecovery();
        rig.probes.outage(Probes.Outage.NONE);
    }

    /** As a paused holder's DROP would, long after its successor has published the table. */
    void dropPublicTable() {
        RankTable table = new RankTable(rig.deployment.cassandra(), "top_all_notes");
        rig.deployment.cassandra().alter("DROP TABLE turnout." + table.name());
        rig.deployment.await(
                "the table to be back", () -> !table.read(Scopes.WORLD).isEmpty());
    }

    /** A loss of power: Cassandra starts again from its files as they were some acknowledged writes ago. */
    void loseWrites() throws IOException {
        long before = rig.serving().number();
        rig.deployment.await("the last clean-up", () -> rig.control().handOver().phase() == Phase.IDLE);
        File data = rig.deployment.directory().resolve("cassandra").toFile();
        File earlier = rig.deployment.directory().resolve("cassandra-earlier").toFile();
        rig.probes.outage(Probes.Outage.OLD_ROWS);
        rig.servers.cassandra().signal("STOP");
        FileUtils.copyDirectory(data, earlier);
        rig.servers.cassandra().signal("CONT");
        Waiting.sleep(Duration.ofSeconds(3));
        // With no input no micro-batch runs, so nothing but looking can show the loss.
        rig.traffic.paused(() -> {
            rig.deployment.awaitServed();
            rig.servers.cassandra().kill();
            if (!FileUtils.deleteQuietly(data) || !earlier.renameTo(data)) {
                throw new IllegalStateException("cannot put back " + earlier);
            }
            rig.servers.cassandra().restart();
            rig.servers.awaitListening();
            rig.awaitProblem("lost writes");
            rig.awaitNewGeneration(before);
            rig.awaitRecovery();
        });
        rig.probes.outage(Probes.Outage.NONE);
    }
}
