"""Kubernetes: a real cluster's faults beside the peer, and 5,000 generated pods."""

import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import peers
from client import Call, Client, Json, require, rows, spawn
from report import against_peer, comparison, figure, table, verdict
from stand_in import Outcome, Query, encoded, stand_in
from workspace import ROOT

SCRIPTS = ROOT / "mcp-infra/tests/real_servers/kubernetes"
CONFIG = "[host]\nenabled = false\n[docker]\nenabled = false\n[kubernetes]\nenabled = true\nkubeconfig = '{}'\n"
CAUSES = [
    *("cannot open /etc/mailer.key", "OOMKilled", "queue stalled", "statuscode: 404", "/app/import", "schema is at 41"),
    *("localhost/search:v2", "connection refused", "billing-settings", "reports-key", "Insufficient cpu", "fast"),
    *("exceeded quota", "localhost/checkout:v2", "bucket is full", "catalogue", "never posted"),
]
HAS_RUN = ("CrashLoopBackOff", "Error", "OOMKilled", "Running")
PODS, REPLICAS, PAGE = 5000, 10, 500
ROUNDS = 5
TARGET_SECONDS, TARGET_MB = 3, 80


@contextmanager
def broken_cluster() -> Iterator[tuple[list[str], Path]]:
    """The cluster of the `real_servers` suite. Gives the words that run a command inside it, and its kubeconfig."""
    require(shutil.which("etcd"), "Add target/servers/kube/bin to PATH. `.ci/run real-servers` fills it.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(SCRIPTS, name, dirs_exist_ok=True))
        manual = (ROOT / "docs/infra/kubernetes.md").read_text()
        (folder / "role.yaml").write_text(manual.split("```yaml")[1].split("```")[0])
        prelude = "read -r pid _ </proc/self/stat; mount -t proc proc /proc; echo $pid >pid\n"
        (folder / "init.sh").write_text(prelude + (folder / "cluster.sh").read_text())
        launcher = ["bash", "launcher.sh"]
        with (
            (folder / "log").open("wb") as log,
            subprocess.Popen(launcher, cwd=folder, stdin=subprocess.PIPE, stdout=log, stderr=log) as keeper,
        ):
            deadline = time.monotonic() + 120
            while not (folder / "started").exists():
                require(keeper.poll() is None and time.monotonic() < deadline, (folder / "log").read_text())
                time.sleep(0.2)
            enter = ["nsenter", "--all", "--target", (folder / "pid").read_text().strip(), f"--wdns={folder}"]
            for step in ("settle", "break"):
                subprocess.run([*enter, "bash", "steps.sh", step], check=True, capture_output=True)
            yield enter, folder / "admin.conf"


def fewest_calls(pods: str) -> list[Call]:
    """Those of somebody who knows where each cause is, once they have the list of pods."""

    def pod(app: str) -> Json:
        return {"namespace": "shop", "name": next(word for word in pods.split() if word.startswith(f"{app}-"))}

    return [
        ("events_list", {"fieldSelector": "type=Warning"}),
        ("pods_log", pod("mailer")),
        ("pods_log", pod("backup")),
        ("pods_log", pod("orders") | {"container": "schema"}),
        ("pods_get", pod("thumbnailer")),
        ("resources_list", {"apiVersion": "v1", "kind": "Service"}),
        ("resources_get", {"apiVersion": "v1", "kind": "Node", "name": "node-2"}),
    ]


def plain_calls(pods: str) -> list[Call]:
    """Those of somebody who does not: one ailing pod of each workload is read, with its log if it has run."""
    calls: list[Call] = [("events_list", {"fieldSelector": "type=Warning"})]
    calls += [("resources_list", {"apiVersion": "v1", "kind": kind}) for kind in ("Service", "Node")]
    calls.append(("resources_get", {"apiVersion": "v1", "kind": "Node", "name": "node-2"}))
    ailing: dict[str, tuple[Json, str]] = {}
    for namespace, _, _, name, ready, status, restarts, *_ in (line.split() for line in pods.splitlines()[1:]):
        if (len(set(ready.split("/"))) > 1 or restarts != "0") and status != "Completed":
            ailing.setdefault(name.split("-")[0], ({"namespace": namespace, "name": name}, status))
    for app, (pod, status) in ailing.items():
        calls.append(("pods_get", pod))
        if status.removeprefix("Init:") in HAS_RUN:
            calls.append(("pods_log", pod | ({"container": "schema"} if app == "orders" else {})))
    return calls


def read_by_peer(client: Client, choose: Callable[[str], list[Call]]) -> list[str]:
    pods = client.call("pods_list", {}).text
    return [pods, *(client.call(tool, arguments).text for tool, arguments in choose(pods))]


def beside_peer(binaries: Path) -> tuple[str, Json]:
    """Also gives a pod, as the cluster lists it."""
    with broken_cluster() as (enter, kubeconfig):
        with spawn([*enter, binaries / "mcp-infra"], CONFIG.format(kubeconfig)) as client:
            ours = client.call("diagnose", {"limit": 30}).text
        with peers.kubernetes(enter, kubeconfig) as client:
            plain, fewest = read_by_peer(client, plain_calls), read_by_peer(client, fewest_calls)
        path = "/api/v1/namespaces/shop/pods?labelSelector=app=storefront"
        listed = subprocess.check_output([*enter, "kubectl", "--kubeconfig", str(kubeconfig), "get", "--raw", path])
    for whose, text in [("ours", ours), ("the plain calls", "".join(plain)), ("the fewest calls", "".join(fewest))]:
        unsaid = [cause for cause in CAUSES if cause not in text]
        require(not unsaid, f"{whose} did not say {unsaid}")
    lines = [
        against_peer(
            f"{len(CAUSES)} causes: one call against {len(theirs)}, {how}",
            len(ours),
            sum(map(len, theirs)),
            "characters",
            10,
        )
        for theirs, how in [(plain, "reading each ailing workload"), (fewest, "knowing where each cause is")]
    ]
    return comparison(peers.label(peers.KUBERNETES), lines), json.loads(listed)["items"][0]


def pages_of(pod: Json) -> list[bytes]:
    """Copies of one pod, under many Deployments' names. The last one's are not ready."""
    text = json.dumps(pod)
    pods = [json.loads(text.replace("storefront", f"app-{number // REPLICAS}")) for number in range(PODS)]
    for number, copy in enumerate(pods):
        copy["metadata"]["name"] += str(number)
    for copy in pods[-REPLICAS:]:
        waiting = {"waiting": {"reason": "ErrImageNeverPull"}}
        copy["status"]["containerStatuses"][0] |= {"ready": False, "state": waiting}
    tokens = [*({"continue": str(page)} for page in range(1, PODS // PAGE)), {}]
    return [encoded({"metadata": token, "items": pods[n * PAGE :][:PAGE]}) for n, token in enumerate(tokens)]


def many_pods(binaries: Path, pod: Json) -> str:
    pages, seconds, peaks = pages_of(pod), [], []

    def route(path: str, query: Query) -> Outcome:
        return pages[int(query.get("continue", 0))] if path.endswith("/pods") else b'{"metadata":{},"items":[]}'

    with stand_in() as server, tempfile.NamedTemporaryFile() as kubeconfig:
        server.route = route
        cluster = {"name": "c", "cluster": {"server": f"http://127.0.0.1:{server.server_port}"}}
        contexts = {"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c"}}]}
        Path(kubeconfig.name).write_bytes(encoded({"clusters": [cluster]} | contexts))
        for _ in range(ROUNDS):
            with spawn([binaries / "mcp-infra"], CONFIG.format(kubeconfig.name)) as client:
                reply = client.call("diagnose", {})
                peaks.append(client.peak_mb())
            is_right = f"{PODS} pods" in reply.text and len(rows(reply.answer["findings"])) == 1
            require(is_right, f"a wrong answer: {reply.text}")
            seconds.append(reply.seconds)
    measure = f"`diagnose` of {PODS:,} pods, {sum(map(len, pages)) / 1e6:.0f} MB of JSON"
    lines = [
        [measure, figure(median(seconds), "s"), f"{TARGET_SECONDS} s", verdict(median(seconds) < TARGET_SECONDS)],
        ["Peak memory", figure(median(peaks), "MB"), f"{TARGET_MB} MB", verdict(median(peaks) < TARGET_MB)],
    ]
    return table(["Measure", "Ours", "Target", "Result"], lines)


def run(binaries: Path) -> str:
    compared, pod = beside_peer(binaries)
    return f"{compared}\n\n{many_pods(binaries, pod)}"
