// Does one job with the official TypeScript SDK, and prints what it saw. `Job` and `Seen` are described in sdk.py.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

interface Job {
  stateless: boolean;
  server: { command: string; args: string[]; env: Record<string, string> } | { url: string; token: string };
  tool: { name: string; arguments: Record<string, unknown> };
  prompt: { name: string; arguments: Record<string, string> };
}

const { stateless, server, tool, prompt } = JSON.parse(process.argv[2]) as Job;
const client = new Client(
  { name: "check", version: "0" },
  stateless ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {},
);
await client.connect(
  "url" in server
    ? new StreamableHTTPClientTransport(new URL(server.url), {
        requestInit: { headers: { Authorization: `Bearer ${server.token}` } },
      })
    : new StdioClientTransport(server),
);
try {
  const { tools } = await client.listTools();
  const result = await client.callTool(tool);
  const { prompts } = await client.listPrompts();
  const { messages } = await client.getPrompt(prompt);
  const { resources } = await client.listResources();
  const { resourceTemplates } = await client.listResourceTemplates();
  const seen = {
    version: client.getNegotiatedProtocolVersion(),
    tools: tools.map(({ name }) => name),
    answer: JSON.stringify(result.structuredContent ?? null),
    text: result.content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    prompts: prompts.map(({ name }) => name),
    prompt: messages.map(({ content }) => (content.type === "text" ? content.text : "")).join(""),
    resources: [...resources.map(({ uri }) => uri), ...resourceTemplates.map(({ uriTemplate }) => uriTemplate)],
  };
  console.log(JSON.stringify(seen));
} finally {
  await client.close();
}
