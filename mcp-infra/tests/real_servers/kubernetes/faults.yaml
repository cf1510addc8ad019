# One of each fault. The tests also give `checkout` an image that is absent.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Node, metadata: {name: node-2}}
  - {apiVersion: v1, kind: Service, metadata: {name: catalog}, spec: {selector: {app: catalogue}, ports: [{port: 80}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: gateway}, spec: {selector: {app: gateway}, ports: [{port: 80}]}}
  - &deployment
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: stranded}
    spec:
      selector: {matchLabels: &stranded {app: stranded}}
      template:
        metadata: {labels: *stranded}
        spec:
          nodeName: node-2
          containers: [&idle {name: main, image: "localhost/busybox:local", imagePullPolicy: Never}]
  - <<: *deployment
    metadata: {name: mailer}
    spec:
      replicas: 2
      selector: {matchLabels: &mailer {app: mailer}}
      template:
        metadata: {labels: *mailer}
        spec:
          containers: [{<<: *idle, command: [sh, -c, "echo starting; echo FATAL cannot open /etc/mailer.key >&2; exit 3"]}]
  - <<: *deployment
    metadata: {name: thumbnailer}
    spec:
      selector: {matchLabels: &thumbnailer {app: thumbnailer}}
      template:
        metadata: {labels: *thumbnailer}
        spec:
          containers: [{<<: *idle, command: [sh, -c, "sleep 2; exec tail /dev/zero"], resources: {limits: {memory: 32Mi}}}]
  - <<: *deployment
    metadata: {name: search}
    spec:
      selector: {matchLabels: &search {app: search}}
      template:
        metadata: {labels: *search}
        spec:
          containers: [{<<: *idle, image: "localhost/search:v2"}]
  - <<: *deployment
    metadata: {name: indexer}
    spec:
      selector: {matchLabels: &indexer {app: indexer}}
      template:
        metadata: {labels: *indexer}
        spec:
          containers: [{<<: *idle, image: "127.0.0.1:9/indexer:v1", imagePullPolicy: Always}]
  - <<: *deployment
    metadata: {name: gateway}
    spec:
      selector: {matchLabels: &gateway {app: gateway}}
      template:
        metadata: {labels: *gateway}
        spec:
          containers:
            - <<: *idle
              command: [httpd, -f, -p, "8080"]
              readinessProbe: {httpGet: {port: 8080, path: /ready}, periodSeconds: 2}
  - <<: *deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: &worker {app: worker}}
      template:
        metadata: {labels: *worker}
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - <<: *idle
              livenessProbe: {exec: {command: [sh, -c, "echo queue stalled; exit 1"]}, periodSeconds: 3, timeoutSeconds: 30}
  - <<: *deployment
    metadata: {name: trainer}
    spec:
      selector: {matchLabels: &trainer {app: trainer}}
      template:
        metadata: {labels: *trainer}
        spec:
          containers: [{<<: *idle, resources: {requests: {cpu: "640"}}}]
  - <<: *deployment
    kind: StatefulSet
    metadata: {name: db}
    spec:
      volumeClaimTemplates:
        - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}}
      selector: {matchLabels: &db {app: db}}
      template:
        metadata: {labels: *db}
        spec:
          containers: [*idle]
  - <<: *deployment
    metadata: {name: billing}
    spec:
      selector: {matchLabels: &billing {app: billing}}
      template:
        metadata: {labels: *billing}
        spec:
          containers: [{<<: *idle, envFrom: [{configMapRef: {name: billing-settings}}]}]
  - <<: *deployment
    metadata: {name: reports}
    spec:
      selector: {matchLabels: &reports {app: reports}}
      template:
        metadata: {labels: *reports}
        spec:
          volumes: [{name: key, secret: {secretName: reports-key}}]
          containers: [{<<: *idle, volumeMounts: [{name: key, mountPath: /key}]}]
  - <<: *deployment
    metadata: {name: orders}
    spec:
      selector: {matchLabels: &orders {app: orders}}
      template:
        metadata: {labels: *orders}
        spec:
          initContainers: [{<<: *idle, name: schema, command: [sh, -c, "echo ERROR schema is at 41, need 42; exit 1"]}]
          containers: [*idle]
  - <<: *deployment
    metadata: {name: importer}
    spec:
      selector: {matchLabels: &importer {app: importer}}
      template:
        metadata: {labels: *importer}
        spec:
          containers: [{<<: *idle, command: [/app/import]}]
  - <<: *deployment
    metadata: {name: notebook, namespace: lab}
    spec:
      selector: {matchLabels: &notebook {app: notebook}}
      template:
        metadata: {labels: *notebook}
        spec:
          containers: [*idle]
  - apiVersion: batch/v1
    kind: Job
    metadata: {name: backup}
    spec:
      backoffLimit: 0
      template: {spec: {restartPolicy: Never, containers: [{<<: *idle, command: [sh, -c, "echo ERROR bucket is full; exit 2"]}]}}
