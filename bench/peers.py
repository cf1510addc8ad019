"""The other MCP servers that ours are measured beside. Each is installed when first needed."""

import shutil
import subprocess
import sys
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path

from client import Client, spawn
from workspace import SCRATCH

GRAFANA = "mcp-grafana==2.1.1"
PYTHON_PROMETHEUS = "prometheus-mcp-server==1.6.2"
NODE_PROMETHEUS = "prometheus-mcp@1.1.3"
KUBERNETES = "kubernetes-mcp-server@0.0.67"


def label(package: str) -> str:
    return package.replace("==", " ").replace("@", " ")


@cache
def installed(package: str) -> Path:
    folder = SCRATCH / label(package).replace(" ", "-")
    finished = folder / ".installed"
    if not finished.exists():
        steps: list[list[str | Path]]
        if "@" in package:
            steps = [["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", package]]
        else:
            pip: list[str | Path] = [folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check", package]
            steps = [[sys.executable, "-m", "venv", "--clear", folder], pip]
        for step in steps:
            subprocess.run(step, check=True, stdout=sys.stderr)
        finished.touch()
    return folder


def grafana_binary() -> Path:
    """The Go binary itself: the package's launcher would add the start of Python."""
    (binary,) = installed(GRAFANA).glob("lib/*/site-packages/mcp_grafana/bin/mcp-grafana")
    binary.chmod(0o755)
    return binary


def grafana(url: str) -> AbstractContextManager[Client]:
    return spawn([grafana_binary(), "--usage-stats=disabled"], env={"GRAFANA_URL": url})


def python_prometheus(url: str) -> AbstractContextManager[Client]:
    program = installed(PYTHON_PROMETHEUS) / "bin/prometheus-mcp-server"
    return spawn([program], env={"PROMETHEUS_URL": url, "FASTMCP_CHECK_FOR_UPDATES": "off"})


def node_prometheus(url: str) -> AbstractContextManager[Client]:
    script = installed(NODE_PROMETHEUS) / "node_modules/prometheus-mcp/dist/index.mjs"
    return spawn([shutil.which("node") or "node", script, "stdio"], env={"PROMETHEUS_URL": url})


def kubernetes(enter: list[str], kubeconfig: Path) -> AbstractContextManager[Client]:
    """`enter` are the words that run a command beside the cluster."""
    (binary,) = installed(KUBERNETES).glob("node_modules/kubernetes-mcp-server-*/bin/*")
    return spawn([*enter, binary, "--read-only", "--kubeconfig", kubeconfig])
