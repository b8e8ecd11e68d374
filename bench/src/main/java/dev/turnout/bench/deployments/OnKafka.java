package dev.turnout.bench.deployments;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.turnout.app.local.CassandraServer;
import dev.turnout.app.local.KafkaServer;
import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Keys;
import dev.turnout.bench.Servers;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.handover.Phase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** Three brokers that ask for SCRAM and a client certificate, and grant only the ACLs that the manual lists. */
record OnKafka(Drill drill) {
    private static final String PASSWORD = "a-simulated-password";

    /** {@code local} has the ports for clients and controllers. Brokers and the administrator use {@code inside}. */
    private record Broker(int id, Settings.Local local, int inside) {}

    void run() throws Exception {
        Path store = Keys.create(drill.directory);
        List<Broker> brokers = IntStream.range(0, 3)
                .mapToObj(id -> new Broker(id, Servers.onUnusedPorts(), Drill.port()))
                .toList();
        Uuid cluster = Uuid.randomUuid();
        List<Child> nodes = brokers.stream()
                .map(broker -> drill.keep(new Child(KafkaServer.prepare(
                        drill.directory.resolve("kafka" + broker.id),
                        broker.local,
                        properties(broker, brokers, store),
                        drill.directory.resolve("kafka" + broker.id + ".log"),
                        cluster)::start)))
                .toList();
        Settings.Local local = Servers.onUnusedPorts();
        drill.keep(new Child(
                CassandraServer.prepare(
                                drill.directory.resolve("cassandra"),
                                local,
                                Map.of(),
                                drill.directory.resolve("cassandra.log"))::start));
        brokers.forEach(broker -> Servers.awaitListening("127.0.0.1", broker.inside));
        Admin admin = drill.keep(Admin.create(Map.of(
                "bootstrap.servers",
                brokers.stream().map(broker -> "127.0.0.1:" + broker.inside).collect(joining(",")))));
        grant(admin);

        Map<String, Object> login = Map.of(
                "cassandra.contact-points",
                "127.0.0.1:" + local.cassandraPort(),
                "kafka.bootstrap-servers",
                brokers.stream()
                        .map(broker -> "127.0.0.1:" + broker.local.kafkaPort())
                        .collect(joining(",")),
                "kafka.sasl.mechanism",
                "SCRAM-SHA-512",
                "kafka.sasl.username",
                "turnout",
                "kafka.sasl.password",
                PASSWORD,
                "kafka.tls.enabled",
                true,
                "kafka.tls.ca-file",
                drill.directory.resolve("ca.pem").toString(),
                "kafka.replication",
                3,
                "kafka.max-message-size",
                "2M");
        Deployment deployment =
                drill.deploy(login, Map.of("kafka.tls.certificate-file", "ca.pem", "kafka.tls.key-file", "key.pem"));
        Child pipeline = drill.launcher("run");
        drill.load();
        try (Deployment stranger = new Deployment(drill.directory.resolve("stranger"), "drill", login)) {
            Drill.require(!stranger.status().path("kafka_up").asBoolean(), "Kafka took a client without a certificate");
        }
        String topic = deployment.settings().kafka().topic("rsvps");
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        Drill.require(
                requireNonNull(admin.describeConfigs(List.of(resource))
                                .all()
                                .get()
                                .get(resource))
                        .get("min.insync.replicas")
                        .value()
                        .equals("2"),
                "one replica is enough to acknowledge");
        killLeaders(admin, topic, nodes);
        drill.crash(pipeline);
        drill.step("backup", () -> Drill.require(drill.launcher("backup copy").status() == 0, "backup failed"));
        Drill.require(!drill.log("turnout-data/logs/pipeline").contains(PASSWORD), "the password is in the log");
    }

    private void killLeaders(Admin admin, String topic, List<Child> nodes) throws Exception {
        for (boolean inHandOver : List.of(false, true)) {
            Child leader = nodes.get(requireNonNull(admin.describeTopics(List.of(topic))
                            .allTopicNames()
                            .get()
                            .get(topic))
                    .partitions()
                    .get(0)
                    .leader()
                    .id());
            drill.step("kill -9 of the leader" + (inHandOver ? " in a hand-over" : ""), () -> {
                if (inHandOver) {
                    drill.reach(Phase.CATCHING_UP);
                }
                leader.kill();
            });
            drill.step("a batch run with two brokers", drill.deployment()::batch);
            leader.restart();
            drill.step("the broker comes back", () -> Waiting.sleep(Duration.ofSeconds(40)));
        }
    }

    private static Map<String, String> properties(Broker broker, List<Broker> all, Path store) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "node.id",
                Integer.toString(broker.id),
                "controller.quorum.voters",
                all.stream()
                        .map(each -> each.id + "@127.0.0.1:" + each.local.kafkaControllerPort())
                        .collect(joining(",")),
                "listeners",
                "CLIENT://127.0.0.1:%d,INSIDE://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d"
                        .formatted(broker.local.kafkaPort(), broker.inside, broker.local.kafkaControllerPort()),
                "listener.security.protocol.map",
                "CLIENT:SASL_SSL,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "inter.broker.listener.name",
                "INSIDE",
                "sasl.enabled.mechanisms",
                "SCRAM-SHA-512",
                "listener.name.client.scram-sha-512.sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required;",
                "listener.name.client.ssl.client.auth",
                "required",
                "authorizer.class.name",
                "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users",
                "User:ANONYMOUS"));
        properties.putAll(Map.of(
                "ssl.keystore.location",
                store.toString(),
                "ssl.keystore.password",
                Keys.PASSWORD,
                "ssl.truststore.location",
                store.toString(),
                "ssl.truststore.password",
                Keys.PASSWORD,
                "offsets.topic.replication.factor",
                "3",
                "transaction.state.log.replication.factor",
                "3",
                "transaction.state.log.min.isr",
                "2",
                "broker.session.timeout.ms",
                "9000"));
        return properties;
    }

    private static void grant(Admin admin) throws InterruptedException, ExecutionException {
        admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                        "turnout", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), PASSWORD)))
                .all()
                .get();
        List<AclBinding> grants =
                new ArrayList<>(List.of(allow(ResourceType.TRANSACTIONAL_ID, "turnout.drill.", AclOperation.WRITE)));
        for (String topics : List.of("drill_", "meters", "zones", "crowds", "RSVPS_", "TOPIC_", "KEYWORDS_")) {
            Stream.of(
                            AclOperation.CREATE,
                            AclOperation.READ,
                            AclOperation.WRITE,
                            AclOperation.DESCRIBE_CONFIGS,
                            AclOperation.DELETE,
                            AclOperation.ALTER_CONFIGS)
                    .forEach(operation -> grants.add(allow(ResourceType.TOPIC, topics, operation)));
        }
        admin.createAcls(grants).all().get();
    }

    private static AclBinding allow(ResourceType type, String prefix, AclOperation operation) {
        return new AclBinding(
                new ResourcePattern(type, prefix, PatternType.PREFIXED),
                new AccessControlEntry("User:turnout", "*", operation, AclPermissionType.ALLOW));
    }
}
