"""`diagnose` of ten machines over ssh, each a real sshd on loopback with a hostname of its own. It needs root."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from client import require, rows, spawn
from report import figure, table, verdict

MACHINES = [f"box-{number}" for number in range(10)]
ROUNDS = 5
TARGET_SECONDS = 2
STARTUP_SECONDS = 30
# Its own /run hides this machine's engine and systemd. The first machine's /run is too small, and so is full.
BOOT = """hostname "$1" && mount -t tmpfs -o "mode=755,size=$2" tmpfs /run && mkdir /run/sshd &&
head -c 4096 /dev/zero >/run/data && exec /usr/sbin/sshd -D -f "$3" -p "$4" """


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
        return port


@contextmanager
def sshd(name: str, config: Path) -> Iterator[int]:
    port, size = free_port(), "4k" if name == MACHINES[0] else "1m"
    process = subprocess.Popen(["unshare", "--mount", "--uts", "sh", "-c", BOOT, "sh", name, size, config, str(port)])
    try:
        deadline = time.monotonic() + STARTUP_SECONDS
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            require(process.poll() is None and time.monotonic() < deadline, f"the sshd of {name} did not start")
            time.sleep(0.05)
        yield port
    finally:
        process.terminate()
        process.wait()


@contextmanager
def estate() -> Iterator[Path]:
    """Gives a folder with an `ssh` that knows the machines, and nothing of the user's own configuration."""
    with tempfile.TemporaryDirectory(prefix="bench-") as name, ExitStack() as servers:
        folder = Path(name)
        for key in ("host", "user"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\nStrictModes no\n"
            f"UsePAM no\nPasswordAuthentication no\nPidFile none\nPermitUserRC no\nSetEnv HOME={folder}\n"
        )
        ports = {machine: servers.enter_context(sshd(machine, folder / "sshd_config")) for machine in MACHINES}
        (folder / "known_hosts").write_text(f"box {(folder / 'host.pub').read_text()}")
        (folder / "ssh_config").write_text(
            "".join(f"Host {machine}\nPort {port}\n" for machine, port in ports.items())
            + f"Host *\nHostName 127.0.0.1\nHostKeyAlias box\nUserKnownHostsFile {folder}/known_hosts\n"
            + f"IdentityFile {folder}/user\nIdentitiesOnly yes\nIdentityAgent none\n"
        )
        (folder / "ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {folder}/ssh_config "$@"\n')
        (folder / "ssh").chmod(0o755)
        yield folder


def run(binaries: Path) -> str:
    config = f"[host]\nenabled = false\n[docker]\nenabled = false\n[machines]\nssh = {MACHINES}"
    # One processor does both ends of every login.
    config += "\n[diagnose]\nsource_timeout_seconds = 20"
    first, second = [], []
    with estate() as folder:
        for _ in range(ROUNDS):
            with spawn([binaries / "mcp-infra"], config, {"PATH": f"{folder}:{os.environ['PATH']}"}) as client:
                replies = [client.call("diagnose", {"limit": 100}) for _ in range(2)]
            for reply in replies:
                full = [row["host"] for row in rows(reply.answer["findings"]) if row["subject"] == "disk /run"]
                is_whole = len(reply.answer["checked"]) == len(MACHINES) and "failed" not in reply.answer
                require(is_whole and full == MACHINES[:1], f"a wrong answer: {reply.text}")
            first.append(replies[0].seconds)
            second.append(replies[1].seconds)
    target = [f"{TARGET_SECONDS} s", verdict(median(second) < TARGET_SECONDS)]
    lines = [
        [f"The first `diagnose` of {len(MACHINES)} machines, with its logins", figure(median(first), "s"), "", ""],
        ["The second", figure(median(second), "s"), *target],
    ]
    return table(["Measure", "Ours", "Target", "Result"], lines)
