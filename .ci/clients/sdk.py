"""Does one job with the official Python SDK. sdk.ts does the same with the TypeScript one."""

import json
from contextlib import AsyncExitStack
from dataclasses import dataclass

import httpx2
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import TextContent

from servers import Http, Prompt, Stdio, Tool


@dataclass(frozen=True)
class Job:
    """Connect in one era, list everything, call one tool and get one prompt."""

    stateless: bool
    server: Stdio | Http
    tool: Tool
    prompt: Prompt


@dataclass(frozen=True)
class Seen:
    version: str
    tools: list[str]
    answer: str  # the structured content, as JSON
    text: str
    prompts: list[str]
    prompt: str
    resources: list[str]  # URIs and templates


async def do(job: Job) -> Seen:
    async with AsyncExitStack() as stack:
        if isinstance(job.server, Http):
            http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {job.server.token}"}, timeout=60)
            transport = streamable_http_client(job.server.url, http_client=await stack.enter_async_context(http))
        else:
            stdio = job.server
            transport = stdio_client(StdioServerParameters(command=stdio.command, args=[*stdio.args], env=stdio.env))
        client = Client(transport, mode="auto" if job.stateless else "legacy", read_timeout_seconds=60)
        await stack.enter_async_context(client)

        tools = (await client.list_tools()).tools
        result = await client.call_tool(job.tool.name, job.tool.arguments)
        prompts = (await client.list_prompts()).prompts
        messages = (await client.get_prompt(job.prompt.name, job.prompt.arguments)).messages
        resources = (await client.list_resources()).resources
        templates = (await client.list_resource_templates()).resource_templates
        return Seen(
            version=client.protocol_version,
            tools=[tool.name for tool in tools],
            answer=json.dumps(result.structured_content, ensure_ascii=False),
            text="".join(block.text for block in result.content if isinstance(block, TextContent)),
            prompts=[prompt.name for prompt in prompts],
            prompt="".join(message.content.text for message in messages if isinstance(message.content, TextContent)),
            resources=[resource.uri for resource in resources] + [template.uri_template for template in templates],
        )
