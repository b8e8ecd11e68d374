apiVersion: 1
providers:
  - name: Turnout
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
