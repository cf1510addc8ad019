"""Builds each server for this platform, and packs it as an archive, an MCP Bundle and a wheel."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from archives import Member, write_tarball, write_zip
from listings import index_downloads
from manifest import manifest
from notices import notices
from offer import offer_of
from wheels import write_wheel
from workspace import ROOT, Crate, ReleaseError, json_text, metadata, output, run_script, servers

IS_WINDOWS = sys.platform == "win32"
# The file name that each shell looks for.
COMPLETIONS = {"bash": "{}.bash", "zsh": "_{}", "fish": "{}.fish", "powershell": "_{}.ps1", "elvish": "{}.elv"}


def build(target_dir: Path, is_debug: bool) -> Path:
    env = dict(os.environ)
    if IS_WINDOWS:
        # So that the binaries need no Visual C++ runtime installed.
        env["RUSTFLAGS"] = f"{env.get('RUSTFLAGS', '')} -Ctarget-feature=+crt-static"
    profile = "dev" if is_debug else "release"
    subprocess.run(["cargo", "build", "--locked", "--workspace", "--profile", profile], cwd=ROOT, env=env, check=True)
    return target_dir / ("debug" if is_debug else "release")


def copy_of(path: Path) -> Member:
    return Member(path.name, path.read_bytes())


def pack(server: Crate, binaries: Path, target: str, out: Path, level: int) -> None:
    binary = binaries / (f"{server.name}.exe" if IS_WINDOWS else server.name)
    if not binary.is_file():
        raise ReleaseError(f"There is no {binary}. Build it, or leave out --binaries.")
    program, entry_point = binary.read_bytes(), f"server/{binary.name}"
    described = json_text(manifest(server, offer_of(server, binary), entry_point))
    licences = [
        *map(copy_of, [ROOT / "LICENSE-APACHE", ROOT / "LICENSE-MIT"]),
        Member("THIRD-PARTY-LICENSES.txt", notices(server, target).encode()),
    ]
    papers = [copy_of(server.folder / "README.md"), *licences, copy_of(ROOT / "config.example.toml")]
    completions = [
        Member(f"completions/{file.format(server.name)}", output(binary, "completions", shell).encode())
        for shell, file in COMPLETIONS.items()
    ]

    # cargo-dist's names and layout, which cargo-binstall finds without being told.
    stem = f"{server.name}-{target}"
    archive = [Member(binary.name, program, 0o755), *papers, *completions]
    if IS_WINDOWS:
        write_zip(out / f"{stem}.zip", archive, level)
    else:
        write_tarball(out / f"{stem}.tar.gz", stem, archive, level)
    bundle = [Member("manifest.json", described.encode()), Member(entry_point, program, 0o755), *papers]
    write_zip(out / f"{stem}.mcpb", bundle, level)
    write_wheel(server, binary, licences, out, level)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--debug", action="store_true", help="build without optimisation, which is quicker")
    source.add_argument("--binaries", type=Path, metavar="DIR", help="build nothing, and pack the binaries in DIR")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the files go (default: target/dist)")
    args = parser.parse_args()

    target_dir = Path(metadata("--no-deps")["target_directory"])
    target = output("rustc", "--print", "host-tuple").strip()
    binaries = args.binaries.resolve() if args.binaries else build(target_dir, args.debug)
    out = args.out or target_dir / "dist"
    out.mkdir(parents=True, exist_ok=True)
    for server in servers():
        # Debug binaries are large, and are packed only to be tried.
        pack(server, binaries, target, out, level=1 if binaries.name == "debug" else 9)
    index_downloads(out)


if __name__ == "__main__":
    run_script(main)
