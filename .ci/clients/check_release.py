"""Packs the debug builds as a release does, and uses each archive, bundle and wheel from another directory.

.ci/with-tools python .ci/clients/check_release.py
"""

import contextlib
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import sdk
from check import expect, python_sdk, run
from servers import BINARIES, ROOT, SERVERS, Server, Stdio, sandbox
from stand_in import StandIn, stand_in


def check_archive(server: Server, dist: Path, work: Path) -> None:
    [archive] = dist.glob(f"{server.name}-*.tar.gz")
    run("tar", "-xf", str(archive), "-C", str(work))
    # Where cargo-binstall looks.
    folder = work / archive.name.removesuffix(".tar.gz")
    expect(server.name in run(str(folder / server.name), "--version"), "the archive holds another program")
    expect(server.name in (folder / f"completions/{server.name}.bash").read_text(), "bash has no completions")
    expect("Bitstream" in (folder / "THIRD-PARTY-LICENSES.txt").read_text(), "the font's licence is missing")


def check_listing(server: Server, bundle: Path) -> None:
    [wheels, package] = json.loads(bundle.with_name(f"{server.name}.server.json").read_text())["packages"]
    expect((wheels["registryType"], wheels["identifier"]) == ("pypi", server.name), f"server.json starts with {wheels}")
    expect(package["identifier"].endswith(f"/{bundle.name}"), f"server.json points at {package['identifier']}")
    expect(package["fileSha256"] == hashlib.sha256(bundle.read_bytes()).hexdigest(), "server.json has another hash")


def check_wheel(server: Server, dist: Path, sandboxed: Stdio) -> None:
    listing = json.loads((dist / f"{server.name}.server.json").read_text())
    [wheel] = dist.glob(f"{server.name.replace('-', '_')}-*-py3-none-manylinux*.whl")
    expect(wheel.name in (dist / "sha256.sum").read_text(), "the wheel has no checksum")
    with zipfile.ZipFile(wheel) as archive:
        files = {Path(name).name: archive.read(name) for name in archive.namelist()}
    expect(files[server.name] == Path(sandboxed.command).read_bytes(), "the wheel holds another program")
    expect(b"Bitstream" in files["THIRD-PARTY-LICENSES.txt"], "the wheel lacks the font's licence")
    expect(f"mcp-name: {listing['name']}\n" in files["METADATA"].decode(), "the MCP Registry would refuse the wheel")

    options = ("--quiet", "--offline", "--no-config", "--python", sys.executable, "--from", str(wheel), server.name)
    uvx = Stdio(shutil.which("uvx") or "uvx", sandboxed.env, options)
    seen = python_sdk(sdk.Job(False, uvx, server.tool, server.prompt))
    expect(server.answer_says in seen.text, f"the wheel's answer lacks {server.answer_says}: {seen.text}")


def launch(folder: Path, form: dict[str, str], sandboxed: Stdio) -> Stdio:
    script = str(Path(__file__).with_name("launch.ts"))
    made = json.loads(run("node", "--experimental-strip-types", script, str(folder), json.dumps(form)))
    expect("${" not in json.dumps(made), f"a placeholder is left in {made}")
    return Stdio(made["command"], sandboxed.env | made["env"], tuple(made["args"]))


def check_empty_form(server: Server, folder: Path, sandboxed: Stdio) -> None:
    """The sandbox's config file names the services, so an empty option that counted as set would lose them."""
    manifest = json.loads((folder / "manifest.json").read_text())
    binary = folder / manifest["server"]["entry_point"]
    expect(os.access(binary, os.X_OK), "unpacking lost the executable bit")
    # As Claude Desktop on macOS has left it.
    binary.chmod(0o644)
    seen = python_sdk(sdk.Job(False, launch(folder, {}, sandboxed), server.tool, server.prompt))
    expect(server.answer_says in seen.text, f"the answer lacks {server.answer_says}: {seen.text}")
    expect([tool["name"] for tool in manifest["tools"]] == seen.tools, f"the manifest does not list {seen.tools}")
    expect(all(name in manifest["long_description"] for name in seen.prompts), "the manifest leaves out a prompt")


def check_full_form(folder: Path, sandboxed: Stdio, service: StandIn) -> None:
    """Every URL and secret typed into the form reaches the service."""
    options = json.loads((folder / "manifest.json").read_text())["user_config"]
    secrets = [key for key in options if key.endswith(("_token", "_password"))]
    expect(all(options[key]["sensitive"] for key in secrets), "a secret is not marked sensitive")
    form = {key: f"{service.url}/{key}" for key in options if key.endswith("_url")}
    form |= {key: key for key in options if key in secrets or key.endswith("_username")}
    stdio = launch(folder, form, sandboxed)
    doctor = [str(folder / "server" / folder.name), "doctor"]
    said = subprocess.run(doctor, env=stdio.env, capture_output=True, text=True, timeout=120, check=False)
    # A failed login ends OpenF1's check before its URL's path is asked for.
    unseen = [key for key in form if key != "openf1_url" and key not in "".join(service.requests)]
    expect(not unseen, f"no request had {unseen}:\n{said.stdout}{said.stderr}")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="a release ") as temporary, stand_in() as service:
        work = Path(temporary)
        dist = work / "dist"
        subprocess.run([sys.executable, ROOT / "release/pack.py", "--binaries", BINARIES, "--out", dist], check=True)
        with contextlib.chdir(dist):
            run("sha256sum", "--check", "--strict", "sha256.sum")
        for server in SERVERS:
            [bundle] = dist.glob(f"{server.name}-*.mcpb")
            folder = work / server.name
            check_archive(server, dist, work)
            check_listing(server, bundle)
            run("mcpb", "unpack", str(bundle), str(folder))
            run("mcpb", "validate", str(folder / "manifest.json"))
            with sandbox(server, service.url) as sandboxed, contextlib.chdir(sandboxed.env["HOME"]):
                check_empty_form(server, folder, sandboxed)
                check_full_form(folder, sandboxed, service)
                check_wheel(server, dist, sandboxed)
            print(f"ok      {server.name}: archive, bundle, wheel and server.json", flush=True)


if __name__ == "__main__":
    main()
