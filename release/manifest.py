"""The manifest.json of an MCP Bundle."""

import sys

from form import FORMS
from offer import Offer
from workspace import Crate, Json

# Claude Desktop on macOS has dropped the executable bit on unpacking (modelcontextprotocol/mcpb#294).
START = '[ -x "$0" ] || /bin/chmod u+x "$0"; exec "$0"'


def manifest(server: Crate, offer: Offer, entry_point: str) -> Json:
    binary = f"${{__dirname}}/{entry_point}"
    launch: Json = {"command": "/bin/sh", "args": ["-c", START, binary]}
    if sys.platform == "win32":
        launch = {"command": binary, "args": []}
    form = FORMS[server.name]
    env = {option.variable: f"${{user_config.{option.key}}}" for option in form}
    prompts = "".join(f"\n- `{prompt['name']}`: {prompt['description']}" for prompt in offer.prompts)
    return {
        "manifest_version": "0.3",
        "name": server.name,
        "version": server.version,
        "description": server.description,
        "long_description": f"{server.description}. Every tool only reads.\n\nPrompts:\n{prompts}",
        "author": {"name": "The mcp-servers authors", "url": server.repository},
        "repository": {"type": "git", "url": server.repository},
        "documentation": server.manual,
        "license": server.license,
        "keywords": server.keywords,
        "compatibility": {"platforms": [sys.platform]},
        "server": {"type": "binary", "entry_point": entry_point, "mcp_config": {**launch, "env": env}},
        "tools": [{"name": tool["name"], "description": tool["description"]} for tool in offer.tools],
        # Claude Desktop refuses a prompt under `prompts` unless it is served with the very text given there
        # (modelcontextprotocol/mcpb#301), and ours are written from their arguments.
        "prompts_generated": True,
        "user_config": {
            option.key: {
                "type": "string",
                "title": option.title,
                "description": option.description,
                "sensitive": option.is_sensitive,
                "required": False,
                # Without a default, an empty option reaches the server as its placeholder.
                "default": "",
            }
            for option in form
        },
    }
