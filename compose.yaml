# Kafka, Cassandra, Turnout and Grafana in containers. Build dist/target/turnout.jar first, with `mvn package`.
# In the tarball the jar lies beside this file: set APPLICATION_JAR=./turnout.jar.
name: turnout

services:
  kafka:
    image: apache/kafka:4.1.2
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]

  cassandra:
    image: cassandra:5.0
    # With one replica, only a synced commit log keeps an acknowledged write through a crash.
    command:
      - bash
      - -c
      - >-
        sed -i -e 's/^commitlog_sync: .*/commitlog_sync: batch/' -e '/^commitlog_sync_period/d' /etc/cassandra/cassandra.yaml
        && exec docker-entrypoint.sh cassandra -f
    ports: ["127.0.0.1:9042:9042"]
    environment:
      MAX_HEAP_SIZE: 1G
    volumes: ["cassandra:/var/lib/cassandra"]

  # It waits for the two servers by itself.
  turnout:
    image: apache/spark:3.5.5-scala2.12-java17-ubuntu
    command: [/opt/spark/bin/spark-submit, --master, "local[*]", --driver-memory, 2g, /opt/turnout.jar, run]
    restart: unless-stopped
    depends_on: [kafka, cassandra]
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:15432:15432"]
    environment:
      TURNOUT_KAFKA_BOOTSTRAP_SERVERS: kafka:19092
      TURNOUT_CASSANDRA_CONTACT_POINTS: cassandra:9042
      TURNOUT_STORAGE_MASTER: /opt/spark/work-dir/master
      TURNOUT_STORAGE_CHECKPOINTS: /opt/spark/work-dir/checkpoints
      TURNOUT_POSTGRES_HOST: 0.0.0.0
      TURNOUT_HTTP_HOST: 0.0.0.0
      # Turnout refuses to start until you set this.
      TURNOUT_HTTP_TOKEN: ${TURNOUT_HTTP_TOKEN:-}
    volumes:
      - ${APPLICATION_JAR:-./dist/target/turnout.jar}:/opt/turnout.jar:ro
      - turnout:/opt/spark/work-dir

  grafana:
    image: grafana/grafana:11.6.0
    profiles: [grafana]
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_INSTALL_PLUGINS: hadesarchitect-cassandra-datasource
      CASSANDRA_ADDRESS: cassandra:9042
    volumes: ["./conf/grafana:/etc/grafana/provisioning:ro"]

volumes:
  kafka:
  cassandra:
  turnout:
