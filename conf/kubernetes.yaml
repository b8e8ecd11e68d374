# Turnout as two copies, each with Spark in local mode, against your Kafka, Cassandra and S3. One works and one waits;
# both serve. It is validated against Kubernetes' API, and has not been run.
#
# Build the image from apache/spark:3.5.5-scala2.12-java17-ubuntu, with dist/target/turnout.jar as /opt/turnout.jar, and:
#   kubectl create secret generic turnout --from-literal=TURNOUT_HTTP_TOKEN=… \
#     --from-literal=AWS_ACCESS_KEY_ID=… --from-literal=AWS_SECRET_ACCESS_KEY=…
apiVersion: v1
kind: ConfigMap
metadata: {name: turnout}
data:
  turnout.conf: |
    kafka { bootstrap-servers = "kafka:9092", replication = 3 }
    cassandra { contact-points = ["cassandra:9042"], replication = ["datacenter1:3"] }
    storage { master = "s3a://turnout/master", checkpoints = "s3a://turnout/checkpoints" }
    http.host = 0.0.0.0
    postgres.host = 0.0.0.0
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: turnout}
spec:
  replicas: 2
  # An upgrade may need every old copy stopped first.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: turnout}
  template:
    metadata:
      labels: {app: turnout}
    spec:
      enableServiceLinks: false
      containers:
        - name: turnout
          image: turnout:0.1.0
          args: [/opt/spark/bin/spark-submit, --master, "local[*]", --driver-memory, 2g, /opt/turnout.jar, run, --config, /etc/turnout/turnout.conf]
          envFrom:
            - secretRef: {name: turnout}
          ports:
            - {name: http, containerPort: 8080}
            - {name: postgres, containerPort: 15432}
          # Not /healthz: it fails for every copy at once, just when people need the page to say why.
          readinessProbe:
            tcpSocket: {port: http}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          volumeMounts:
            - {name: settings, mountPath: /etc/turnout}
      volumes:
        - name: settings
          configMap: {name: turnout}
---
apiVersion: v1
kind: Service
metadata: {name: turnout}
spec:
  selector: {app: turnout}
  ports:
    - {name: http, port: 8080, targetPort: http}
    - {name: postgres, port: 15432, targetPort: postgres}
