/** Code that calls a published graph, to be pasted as it is. */

import type { Variable } from "../runs/inputs";
import { shellQuoted } from "../steering/curl";
import type { Service } from "./service";

export type Snippets = Record<string, string>;
type Target = Service & { origin: string; graphId: string };

function python(value: unknown): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map(python).join(", ")}]`;
  if (typeof value !== "object" || !value) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, each]) => `${python(key)}: ${python(each)}`)
    .join(", ")}}`;
}

function sample({ name, type, choices, default_value: given }: Variable) {
  if (given !== null && given !== undefined && given !== "") return given;
  if (type === "file") return "upload:ID";
  if (type === "number") return 1;
  return type === "boolean" ? false : (choices?.[0] ?? `Your ${name}`);
}

const samples = (variables: Variable[]) =>
  Object.fromEntries(
    variables
      .filter((each) => each.required || each.type !== "file")
      .map((each) => [each.name, sample(each)]),
  );

const BEARER = '-H "Authorization: Bearer $SWARM_TOKEN"';
const HEADERS = `{"Authorization": f"Bearer {os.environ['SWARM_TOKEN']}"}`;

const post = (url: string, body: unknown, ...options: string[]) =>
  [
    `curl -sS ${shellQuoted(url)}`,
    `${BEARER} -H 'Content-Type: application/json'`,
    ...options,
    `--data-raw ${shellQuoted(JSON.stringify(body))}`,
  ].join(" \\\n  ");

const runRequest = ({ variables }: Target) => ({ version: "published", inputs: samples(variables) });

const apiClient = ({ origin }: Target) => `headers = ${HEADERS}
api = httpx2.Client(base_url=${python(`${origin}/api/`)}, headers=headers, timeout=330)`;

export function restSnippets(target: Target): Snippets {
  const path = `graphs/${target.graphId}/runs/?wait=300`;
  const once = '-H "Idempotency-Key: $(openssl rand -hex 16)" --retry 3';
  return {
    curl: post(`${target.origin}/api/${path}`, runRequest(target), once),
    Python: `import os, uuid, httpx2

${apiClient(target)}
reply = api.post(
    ${python(path)},
    headers={"Idempotency-Key": str(uuid.uuid4())},
    json=${python(runRequest(target))},
)
run = reply.json()
if reply.is_error or run["status"] != "completed":
    raise SystemExit(run.get("detail") or run["outcome"]["message"])
print(run["output"])`,
  };
}

export function eventSnippets(target: Target): Snippets {
  const path = `graphs/${target.graphId}/runs/`;
  return {
    curl: `RUN=$(${post(`${target.origin}/api/${path}`, runRequest(target))} | jq -r '.id // error(.detail)') &&
curl -sSN ${shellQuoted(`${target.origin}/api/runs/`)}"$RUN"/events/ ${BEARER}`,
    Python: `import json, os, httpx2

${apiClient(target)}
run = api.post(${python(path)}, json=${python(runRequest(target))}).json()
if "id" not in run:
    raise SystemExit(run["detail"])
with api.stream("GET", f"runs/{run['id']}/events/") as stream:
    for event in httpx2.EventSource(stream):
        news = json.loads(event.data)
        for task in news.get("tasks", []):
            print(task["id"], task["status"])
        if event.event == "end":
            print(news["output"] or news["outcome"]["message"])`,
  };
}

export function chatSnippets({ origin, name, variables, message_variable: spoken }: Target): Snippets {
  const message = variables.find((each) => each.name === spoken);
  const messages = [{ role: "user", content: message ? String(sample(message)) : "Go." }];
  const inputs = samples(
    variables.filter(
      (each) => each !== message && (each.required || !["history", "system"].includes(each.name)),
    ),
  );
  const extra = Object.keys(inputs).length ? { inputs } : undefined;
  return {
    curl: post(`${origin}/v1/chat/completions`, { model: name, messages, ...extra }),
    Python: `import os, openai

client = openai.OpenAI(base_url=${python(`${origin}/v1`)}, api_key=os.environ["SWARM_TOKEN"])
stream = client.chat.completions.create(
    model=${python(name)},
    messages=${python(messages)},${extra ? `\n    extra_body=${python(extra)},` : ""}
    stream=True,
)
for chunk in stream:
    print(chunk.choices[0].delta.content or "", end="", flush=True)`,
  };
}

export function mcpSnippets({ origin, name, variables }: Target): Snippets {
  const url = `${origin}/mcp`;
  const call = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name, arguments: samples(variables) },
  };
  const server = { type: "http", url, headers: { Authorization: "Bearer YOUR_TOKEN" } };
  return {
    curl: post(url, call, "-H 'Accept: application/json, text/event-stream'"),
    Python: `import asyncio, os, httpx2, mcp
from mcp.client.streamable_http import streamable_http_client

async def main():
    headers = ${HEADERS}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60) as http,
        mcp.Client(streamable_http_client(${python(url)}, http_client=http)) as client,
    ):
        result = await client.call_tool(${python(name)}, ${python(samples(variables))})
        print(result.content[0].text)

asyncio.run(main())`,
    "Client settings": JSON.stringify({ mcpServers: { "swarm-canvas": server } }, null, 2),
  };
}
