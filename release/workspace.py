"""What Cargo knows of the workspace, and the names and addresses that follow from it."""

import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]


class ReleaseError(Exception):
    """Something that whoever makes the release can mend."""


@dataclass(frozen=True)
class Crate:
    name: str
    version: str
    description: str
    license: str
    keywords: list[str]
    repository: str
    folder: Path
    is_server: bool

    @property
    def is_on_github(self) -> bool:
        return urlsplit(self.repository).hostname == "github.com"

    @property
    def registry_name(self) -> str:
        """The MCP Registry gives a GitHub account its own namespace, and a domain its name reversed."""
        address = urlsplit(self.repository)
        if self.is_on_github:
            return f"io.github.{address.path.split('/')[1]}/{self.name}"
        return f"{'.'.join(reversed(str(address.hostname).split('.')))}/{self.name}"

    @property
    def manual(self) -> str:
        return self.page(self.name.removeprefix("mcp-") if self.is_server else "architecture")

    def page(self, name: str) -> str:
        return f"{self.repository}/blob/v{self.version}/docs/{name}.md"

    def download(self, file: str) -> str:
        return f"{self.repository}/releases/download/v{self.version}/{file}"


def output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def metadata(*options: str) -> Json:
    found: Json = json.loads(output("cargo", "metadata", "--locked", "--format-version", "1", *options))
    return found


def crates() -> list[Crate]:
    return [
        Crate(
            name=package["name"],
            version=package["version"],
            description=package["description"],
            license=package["license"],
            keywords=package["keywords"],
            repository=package["repository"].removesuffix("/").removesuffix(".git"),
            folder=Path(package["manifest_path"]).parent,
            is_server=any("bin" in target["kind"] for target in package["targets"]),
        )
        for package in metadata("--no-deps")["packages"]
    ]


def servers() -> list[Crate]:
    return [crate for crate in crates() if crate.is_server]


def json_text(value: Json) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def run_script(main: Callable[[], None]) -> None:
    try:
        main()
    except (ReleaseError, OSError, subprocess.SubprocessError) as error:
        sys.exit(f"error: {error}")
