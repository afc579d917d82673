import type { Schemas } from "../api/types";

export type ToolServer = Schemas["ToolServerReply"];
export type ListedTool = Schemas["ListedTool"];

export const TOOL_SERVERS = "tool-servers/";

const HEADERS = { secret: "header", secrets: "Headers", secretExample: "Authorization" };

/** The words that the form uses for each kind of server. */
export const KINDS = {
  stdio: {
    label: "MCP, started by a command",
    address: "Command",
    example: "npx -y @playwright/mcp --headless",
    hint: "It runs on this machine with the app's own rights, outside the sandbox, so use only servers that you trust. Give paths in full.",
    secret: "variable",
    secrets: "Environment variables",
    secretExample: "API_TOKEN",
  },
  http: {
    label: "MCP, over HTTP",
    address: "URL",
    example: "https://mcp.example.com/mcp",
    hint: "The server's streamable HTTP endpoint.",
    ...HEADERS,
  },
  searxng: {
    label: "SearXNG, for web search",
    address: "URL",
    example: "http://localhost:8888",
    hint: "The web_search tool asks this server. Its settings must allow the json format.",
    ...HEADERS,
  },
} satisfies Record<ToolServer["kind"], unknown>;
