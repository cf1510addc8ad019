"""The licence texts of everything that is linked into a server."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from workspace import Crate, Json, metadata, output

LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
RULE = "=" * 80


def notices(server: Crate, target: str) -> str:
    lines = [f"{server.name} contains the Rust standard library (MIT OR Apache-2.0) and these crates:", ""]
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for package in linked(server, target):
        name = f"{package['name']} {package['version']}"
        lines.append(f"{name} ({package['license']}) {package['repository'] or ''}".rstrip())
        folder = Path(package["manifest_path"]).parent
        # Fonts, tables and borrowed code keep their licences in folders of their own.
        files = [file for file in sorted(folder.rglob("*")) if LICENCE_FILE.match(file.name) and file.is_file()]
        for file in files:
            text = file.read_text(encoding="utf-8", errors="replace").strip()
            holders[text].append(f"{name}: {file.relative_to(folder).as_posix()}")
        if not files:
            lines.append(f"    It ships no licence text. Authors: {', '.join(package['authors']) or 'not given'}")
    for text, names in holders.items():
        lines += ["", RULE, *names, RULE, "", text]
    return "\n".join(lines) + "\n"


def linked(server: Crate, target: str) -> list[Json]:
    # Unlike `cargo metadata`, the tree leaves out what only tests, build scripts and macros use.
    options = ["--package", server.name, "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none"]
    tree = {tuple(line.split()[:2]) for line in output("cargo", "tree", "--locked", *options).splitlines()}
    return [package for package in dependencies(target) if (package["name"], f"v{package['version']}") in tree]


@cache
def dependencies(target: str) -> list[Json]:
    return [package for package in metadata("--filter-platform", target)["packages"] if package["source"]]
