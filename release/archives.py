"""Writes tarballs and zip files that keep the executable bit, and nothing of the packer's account or clock."""

import gzip
import io
import stat
import tarfile
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

# Fixed, so that the same files give the same hash.
MODIFIED = datetime(2026, 1, 1, tzinfo=UTC)
UNIX = 3


@dataclass(frozen=True)
class Member:
    name: str
    content: bytes
    mode: int = 0o644


def write_tarball(path: Path, folder: str, members: list[Member], level: int) -> None:
    with gzip.GzipFile(path, "wb", level, mtime=0) as packed, tarfile.open(fileobj=packed, mode="w") as archive:
        for member in members:
            entry = tarfile.TarInfo(f"{folder}/{member.name}")
            entry.size, entry.mode, entry.mtime = len(member.content), member.mode, int(MODIFIED.timestamp())
            archive.addfile(entry, io.BytesIO(member.content))


def write_zip(path: Path, members: list[Member], level: int) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for member in members:
            entry = zipfile.ZipInfo(member.name, MODIFIED.timetuple()[:6])
            entry.create_system, entry.external_attr = UNIX, (stat.S_IFREG | member.mode) << 16
            archive.writestr(entry, member.content, zipfile.ZIP_DEFLATED, level)
