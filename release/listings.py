"""Writes what the registries show: each crate's README.md and each server's server.json, all from Cargo.toml."""

import argparse
import hashlib
from pathlib import Path

from workspace import ROOT, Crate, Json, ReleaseError, crates, json_text, run_script, servers

SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"
LONGEST_DESCRIPTION = 100
WORKFLOW = ROOT / ".github/workflows/release.yml"


def readme(crate: Crate) -> str:
    use = f"""```sh
cargo install --locked --git {crate.repository} {crate.name}
{crate.name} setup claude-code   # or claude-desktop, codex, cursor, gemini, vscode
```

There are [other ways to install it]({crate.page("install")}).

mcp-name: {crate.registry_name}

"""
    return f"""<!-- Written by release/listings.py. -->
# {crate.name}

{crate.description}. See [the manual]({crate.manual}).

{use if crate.is_server else ""}Licensed under {crate.license}.
"""


def server_json(server: Crate, bundles: dict[str, Json]) -> str:
    """`bundles` has each bundle's file name, with what else is known of it."""
    if len(server.description) > LONGEST_DESCRIPTION:
        raise ReleaseError(f"The MCP Registry needs {server.name} described in {LONGEST_DESCRIPTION} characters.")
    source = "github" if server.is_on_github else "git"
    # A package has no field for its platform. So the wheels come first, among which uvx chooses by itself.
    wheels = {"registryType": "pypi", "identifier": server.name, "version": server.version, "runtimeHint": "uvx"}
    files = [{"registryType": "mcpb", "identifier": server.download(file), **known} for file, known in bundles.items()]
    packages = [{**package, "transport": {"type": "stdio"}} for package in [wheels, *files]]
    return json_text(
        {
            "$schema": SCHEMA,
            "name": server.registry_name,
            "description": server.description,
            "version": server.version,
            "websiteUrl": server.manual,
            "repository": {"url": server.repository, "source": source, "subfolder": server.folder.name},
            "packages": packages,
        }
    )


def committed_files() -> dict[Path, str]:
    """A server.json lists the bundles that the release workflow will build, which have no hashes yet."""
    lines = WORKFLOW.read_text(encoding="utf-8").splitlines()
    targets = sorted(line.split()[-1] for line in lines if line.lstrip().startswith("- target: "))
    readmes = {crate.folder / "README.md": readme(crate) for crate in crates()}
    return readmes | {
        server.folder / "server.json": server_json(server, {f"{server.name}-{target}.mcpb": {} for target in targets})
        for server in servers()
    }


def index_downloads(folder: Path) -> None:
    """Adds sha256.sum, and each server.json with the hashes of the bundles that are there."""
    sums: dict[str, str] = {}
    for server in servers():
        files = sorted(file for end in ("mcpb", "tar.gz", "zip") for file in folder.glob(f"{server.name}-*.{end}"))
        wheels = sorted(folder.glob(f"{server.name.replace('-', '_')}-{server.version.split('-')[0]}*.whl"))
        hashes = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files + wheels}
        bundles = {file: {"fileSha256": sha256} for file, sha256 in hashes.items() if file.endswith(".mcpb")}
        if not bundles or not wheels:
            raise ReleaseError(f"{folder} lacks a bundle or a wheel of {server.name}.")
        (folder / f"{server.name}.server.json").write_bytes(server_json(server, bundles).encode())
        sums |= hashes
    (folder / "sha256.sum").write_bytes("".join(f"{sha256} *{file}\n" for file, sha256 in sums.items()).encode())
    print(*(folder / file for file in sums), sep="\n")


def check(repository: str | None, tag: str | None) -> None:
    for server in servers():
        if repository not in (None, server.repository):
            raise ReleaseError(f"`repository` in Cargo.toml is {server.repository}. Set it to {repository}.")
        if tag not in (None, f"v{server.version}"):
            raise ReleaseError(f"The tag is {tag}, and the version in Cargo.toml needs v{server.version}.")
    for path, text in committed_files().items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            raise ReleaseError(f"{path.relative_to(ROOT)} is out of date. Run `python3 release/listings.py write`.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("write", help="rewrite the committed files")
    checking = commands.add_parser("check", help="fail if a committed file is out of date")
    checking.add_argument("--repository", metavar="URL", help="fail too if Cargo.toml has another address")
    checking.add_argument("--tag", help="fail too if Cargo.toml has another version")
    indexing = commands.add_parser("index", help="add checksums and server.json files to a folder of downloads")
    indexing.add_argument("folder", type=Path)
    args = parser.parse_args()

    if args.command == "write":
        for path, text in committed_files().items():
            path.write_bytes(text.encode())
    elif args.command == "check":
        check(args.repository, args.tag)
    else:
        index_downloads(args.folder)


if __name__ == "__main__":
    run_script(main)
