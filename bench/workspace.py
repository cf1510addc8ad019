"""Where the benchmark finds things, and the release build."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
SCRATCH = TARGET / "bench"
RECORDINGS = (ROOT / os.environ.get("MCP_RECORDINGS", "../shared/recordings")).resolve()
SERVERS = ["mcp-infra", "mcp-spain", "mcp-motorsport"]


def build_release() -> Path:
    subprocess.run(["cargo", "build", "--release", "--workspace", "--locked"], cwd=ROOT, check=True)
    return TARGET / "release"
