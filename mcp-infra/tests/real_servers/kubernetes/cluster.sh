#!/usr/bin/env bash
# A one-node cluster, as process 1 of launcher.sh's namespaces. It ends when its input closes.
# It writes `kubeconfig`, with the contexts admin (a certificate), reader (the manual's role) and restricted (pods of shop).
set -eu
# A kubelet refuses loopback. This address exists only in here.
node=192.0.2.1
image=localhost/busybox:local

hostname node-1
ip link set lo up
ip address add $node/32 dev lo
for folder in /run /var/lib /var/log /sys/fs/cgroup; do mount -t tmpfs tmpfs $folder; done
while IFS=: read -r _ controller _; do
    [[ -n $controller ]] || continue
    mkdir "/sys/fs/cgroup/${controller#name=}"
    mount -t cgroup -o "${controller/name=/none,name=}" cgroup "/sys/fs/cgroup/${controller#name=}"
done </proc/self/cgroup
# A kubelet would set these for the whole machine. It is shown copies that hold its values, over a read-only /proc/sys.
mount --rbind /proc/sys/net /proc/sys/net
mount --rbind /proc/sys /proc/sys
mount -o remount,bind,ro /proc/sys
while read -r setting value; do
    echo "$value" >"/run/${setting##*/}"
    mount --bind "/run/${setting##*/}" "/proc/sys/$setting"
done <<SETTINGS
vm/overcommit_memory 1
vm/panic_on_oom 0
kernel/panic 10
kernel/panic_on_oops 1
kernel/keys/root_maxkeys 1000000
kernel/keys/root_maxbytes 25000000
SETTINGS
mount --make-rshared /

issue() {
    openssl ecparam -name prime256v1 -genkey -noout -out "$1.key"
    openssl req -x509 -days 2 -key "$1.key" -out "$1.crt" -subj "$2" "${@:3}"
}
leaf=(-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE)
issue ca /CN=ca
issue server /CN=server "${leaf[@]}" -addext "subjectAltName=IP:127.0.0.1,IP:$node,DNS:api.cluster.test"
issue admin /CN=admin/O=system:masters "${leaf[@]}"

export HOME=$PWD KUBECONFIG=$PWD/kubeconfig
kubectl config set-cluster test --server https://127.0.0.1:6443 --certificate-authority ca.crt --embed-certs
kubectl config set-credentials admin --client-certificate admin.crt --client-key admin.key --embed-certs
for user in admin reader restricted; do kubectl config set-context $user --cluster test --user $user --namespace shop; done
kubectl config use-context admin
cp kubeconfig admin.conf

# In the format of `docker save`. It sleeps, so it is the pause image too.
mkdir -p root/bin cni
cp "$(command -v busybox)" root/bin
for applet in sh sleep tail httpd; do ln -s busybox root/bin/$applet; done
tar -C root -cf layer.tar .
cat >config.json <<JSON
{"os": "linux", "architecture": "$(dpkg --print-architecture)", "config": {"Env": ["PATH=/bin"], "Cmd": ["sleep", "86400"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum layer.tar | cut -d' ' -f1)"]}}
JSON
echo "[{\"Config\": \"config.json\", \"Layers\": [\"layer.tar\"], \"RepoTags\": [\"$image\"]}]" >manifest.json
tar -cf image.tar layer.tar config.json manifest.json

cat >cni/pods.conflist <<JSON
{"cniVersion": "1.0.0", "name": "pods",
 "plugins": [{"type": "bridge", "isGateway": true, "ipam": {"type": "host-local", "subnet": "198.51.100.0/24"}}]}
JSON
cat >containerd.toml <<TOML
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$image"
disable_apparmor = true
restrict_oom_score_adj = true
cni = { bin_dir = "/usr/lib/cni", conf_dir = "$PWD/cni" }
TOML
cat >kubelet.yaml <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: $node
authentication: {x509: {clientCAFile: ca.crt}}
tlsCertFile: server.crt
tlsPrivateKeyFile: server.key
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
protectKernelDefaults: true
makeIPTablesUtilChains: false
oomScoreAdj: 0
resolvConf: ""
volumePluginDir: /var/lib/flex
# The disk is the machine's, however full.
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 10Mi}
YAML

daemon() { "$@" >"$1.log" 2>&1 </dev/null & }
daemon containerd --config containerd.toml
daemon etcd --data-dir /var/lib/etcd --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 \
    --listen-peer-urls http://127.0.0.1:2380 --initial-advertise-peer-urls http://127.0.0.1:2380 \
    --initial-cluster default=http://127.0.0.1:2380
daemon kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address $node --service-cluster-ip-range 203.0.113.0/24 \
    --tls-cert-file server.crt --tls-private-key-file server.key --client-ca-file ca.crt --authorization-mode RBAC \
    --service-account-issuer https://cluster.test --service-account-key-file ca.key --service-account-signing-key-file ca.key \
    --kubelet-certificate-authority ca.crt --kubelet-client-certificate admin.crt --kubelet-client-key admin.key \
    --kubelet-preferred-address-types InternalIP
(
    until ctr --namespace k8s.io images import image.tar; do sleep 0.5; done
    until kubectl get --raw /readyz; do sleep 1; done
    daemon kubelet --kubeconfig admin.conf --config kubelet.yaml --node-ip $node
    daemon kube-scheduler --kubeconfig admin.conf --secure-port 0 --leader-elect=false
    daemon kube-controller-manager --kubeconfig admin.conf --secure-port 0 --leader-elect=false --root-ca-file ca.crt \
        --service-account-private-key-file ca.key --flex-volume-plugin-dir /var/lib/flex --node-startup-grace-period 10s
    kubectl apply --validate=false -f role.yaml -f healthy.yaml
    for user in reader restricted; do kubectl config set-credentials $user --token "$(kubectl create token $user)"; done
    kubectl config use-context reader
    echo yes >started
) </dev/null &
read -r _ || true
