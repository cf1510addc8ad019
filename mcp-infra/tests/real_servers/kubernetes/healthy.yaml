# What runs well, and the accounts. The role of `reader` is the manual's.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: lab}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: restricted}}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: reader}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mcp-infra}
    subjects: [{kind: ServiceAccount, name: reader, namespace: shop}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: restricted}
    rules: [{apiGroups: [""], resources: [pods], verbs: [list]}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: restricted}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: restricted}
    subjects: [{kind: ServiceAccount, name: restricted, namespace: shop}]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: storefront}
    spec:
      replicas: 2
      selector: {matchLabels: {app: storefront}}
      template:
        metadata: {labels: {app: storefront}}
        spec:
          containers:
            - &server
              name: main
              image: localhost/busybox:local
              command: [sh, -c, "echo listening; exec httpd -f -p 8080"]
              env: [{name: SIGNING_PHRASE, value: plum-otter-lantern}]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 5}
  - {apiVersion: v1, kind: Service, metadata: {name: storefront}, spec: {selector: {app: storefront}, ports: [{port: 8080}]}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: checkout}
    spec:
      progressDeadlineSeconds: 20
      selector: {matchLabels: {app: checkout}}
      template: {metadata: {labels: {app: checkout}}, spec: {containers: [{<<: *server, imagePullPolicy: Never}]}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: resting}
    spec: {replicas: 0, selector: {matchLabels: {app: resting}}, template: {metadata: {labels: {app: resting}}, spec: {containers: [*server]}}}
  - {apiVersion: v1, kind: Service, metadata: {name: resting}, spec: {selector: {app: resting}, ports: [{port: 8080}]}}
  - apiVersion: batch/v1
    kind: Job
    metadata: {name: migration}
    spec: {template: {spec: &once {restartPolicy: Never, containers: [{name: main, image: "localhost/busybox:local", command: [sh, -c, "echo done"]}]}}}
  - apiVersion: batch/v1
    kind: CronJob
    metadata: {name: nightly}
    spec: {schedule: "0 3 * * *", suspend: true, jobTemplate: {spec: {template: {spec: *once}}}}
