"""Measures the servers beside their peers, and prints the tables of docs/performance.md."""

import argparse
import os
import platform
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import cluster
import fleet
import history
import instant
import large
import law
import machines
import race
import scaling
import soak
import startup
from client import BenchError
from workspace import build_release

PARTS: dict[str, tuple[str, Callable[[Path], str]]] = {
    "startup": ("Start-up", startup.run),
    "instant": ("An instant query", instant.run),
    "large": ("A large query", large.run),
    "fleet": ("A large fleet", fleet.run),
    "cluster": ("A cluster", cluster.run),
    "machines": ("Ten machines over ssh", machines.run),
    "history": ("History", history.run),
    "race": ("A repeated comparison", race.run),
    "law": ("A large law", law.run),
    "scaling": ("Ten times the input", scaling.run),
    "soak": ("100,000 calls", soak.run),
}


def field_of(file: str, name: str) -> str:
    lines = (line.partition(":") for line in Path(file).read_text().splitlines())
    return next((value.strip() for key, _, value in lines if key.strip() == name), "")


def hardware() -> str:
    processor = field_of("/proc/cpuinfo", "model name") or platform.machine()
    gigabytes = int(field_of("/proc/meminfo", "MemTotal").split()[0]) * 1024 / 1e9
    node = subprocess.check_output(["node", "--version"], text=True).strip().removeprefix("v")
    prometheus = subprocess.check_output(["prometheus", "--version"], stderr=subprocess.STDOUT, text=True).split()[2]
    return (
        f"{len(os.sched_getaffinity(0))} cores of {processor}, {gigabytes:.0f} GB, "
        f"Linux {platform.release().split('-')[0]}. "
        f"Python {platform.python_version()}, Node {node}, Prometheus {prometheus}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    parser.add_argument("--binaries", type=Path, metavar="DIR", help="measure these in place of a new release build")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"{unknown[0]} is not one of {', '.join(PARTS)}")
    binaries = arguments.binaries.resolve() if arguments.binaries else build_release()
    print(hardware(), flush=True)
    for part in arguments.parts or PARTS:
        title, measure = PARTS[part]
        print(f"\n### {title}\n\n{measure(binaries).strip()}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (BenchError, FileNotFoundError, subprocess.CalledProcessError) as failure:
        sys.exit(f"The benchmark stopped: {failure}")
