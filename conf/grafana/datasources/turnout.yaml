# Needs the plugin hadesarchitect-cassandra-datasource, and CASSANDRA_ADDRESS (host:port) in Grafana's environment.
apiVersion: 1
datasources:
  - name: Turnout
    uid: turnout
    type: hadesarchitect-cassandra-datasource
    access: proxy
    url: $CASSANDRA_ADDRESS
    jsonData:
      keyspace: turnout
      consistency: LOCAL_QUORUM
      user: $CASSANDRA_USER
    secureJsonData:
      password: $CASSANDRA_PASSWORD
