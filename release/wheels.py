"""Has maturin pack a built server as a wheel, which uvx and pipx run like any other MCP server."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from archives import MODIFIED, Member
from workspace import Crate, ReleaseError


def write_wheel(server: Crate, binary: Path, licences: list[Member], out: Path, level: int) -> None:
    """maturin reads from the binary which systems it runs on, and names the wheel after them."""
    maturin = shutil.which("maturin")
    if not maturin:
        raise ReleaseError("Wheels need maturin. Install it with `pipx install maturin`.")
    with tempfile.TemporaryDirectory() as temporary:
        project = Path(temporary)
        for licence in licences:
            (project / licence.name).write_bytes(licence.content)
        # The MCP Registry looks in it for the line `mcp-name:`.
        shutil.copy(server.folder / "README.md", project)
        (project / "pyproject.toml").write_text(pyproject(server, licences), encoding="utf-8")
        env = os.environ | {
            "CARGO": str(write_launcher(project)),
            # A copy, since maturin may move it.
            "BUILT_BINARY": str(shutil.copy(binary, project)),
            "SOURCE_DATE_EPOCH": str(int(MODIFIED.timestamp())),
        }
        options = ["--locked", "--compatibility", "pypi", "--auditwheel", "check", "--compression-level", str(level)]
        folders = ["--target-dir", str(project / "target"), "--out", str(out.resolve())]
        subprocess.run([maturin, "build", *options, *folders], cwd=project, env=env, check=True)


def pyproject(server: Crate, licences: list[Member]) -> str:
    tables: dict[str, dict[str, object]] = {
        "build-system": {"requires": ["maturin>=1.17,<2"], "build-backend": "maturin"},
        "project": {
            "name": server.name,
            "dynamic": ["version", "description", "keywords"],
            "readme": "README.md",
            "license": server.license,
            "license-files": [licence.name for licence in licences],
        },
        "project.urls": {"Repository": server.repository, "Documentation": server.manual},
        "tool.maturin": {"bindings": "bin", "manifest-path": str(server.folder / "Cargo.toml")},
        # It would hold the packer's paths.
        "tool.maturin.sbom": {"rust": False},
    }
    # These values are written in JSON as they are in TOML.
    return "".join(
        f"[{name}]\n" + "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items())
        for name, keys in tables.items()
    )


def write_launcher(folder: Path) -> Path:
    command = [sys.executable, str(Path(__file__).with_name("built_already.py"))]
    if sys.platform == "win32":
        launcher, text = folder / "cargo.cmd", f"@{subprocess.list2cmdline(command)} %*\n"
    else:
        launcher, text = folder / "cargo", f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'
    launcher.write_text(text, encoding="utf-8")
    launcher.chmod(0o755)
    return launcher
