// Prints the command that the official library makes of an unpacked bundle and the values in its settings form.
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";

import { getMcpConfigForManifest, type McpbManifestAny } from "@anthropic-ai/mcpb";

const [folder, form] = process.argv.slice(2);
const launch = await getMcpConfigForManifest({
  manifest: JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")) as McpbManifestAny,
  extensionPath: folder,
  systemDirs: {},
  userConfig: JSON.parse(form) as Record<string, string>,
  pathSeparator: sep,
});
console.log(JSON.stringify(launch));
