"""Stands in for Cargo under maturin, and reports $BUILT_BINARY in place of compiling it.

maturin cannot be handed a binary. It would compile each server again, alone and so with other features, and the wheel
would not hold the program that the archive and the bundle do.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from workspace import ROOT, metadata, run_script


def main() -> None:
    if sys.argv[1] != "rustc":
        sys.exit(subprocess.run(["cargo", *sys.argv[1:]], cwd=ROOT, check=False).returncode)
    binary = Path(os.environ["BUILT_BINARY"])
    [package] = [package for package in metadata("--no-deps")["packages"] if package["name"] == binary.stem]
    [target] = [target for target in package["targets"] if "bin" in target["kind"]]
    artifact = {
        "reason": "compiler-artifact",
        "package_id": package["id"],
        "manifest_path": package["manifest_path"],
        "target": target,
        # Required, and not used.
        "profile": {"opt_level": "3", "debug_assertions": False, "overflow_checks": False, "test": False},
        "features": [],
        "filenames": [str(binary)],
        "executable": str(binary),
        "fresh": True,
    }
    print(json.dumps(artifact))


if __name__ == "__main__":
    run_script(main)
