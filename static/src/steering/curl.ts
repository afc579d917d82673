import type { Run, StepDetail } from "../runs/run";

export const shellQuoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** A model step's request as a command for a POSIX shell. Undefined if it went to no server. */
export function asCurl(
  { request, messages }: Pick<StepDetail, "request" | "messages">,
  models: Run["models"],
) {
  const { provider, ...settings } = request;
  const address = Object.values(models).find((model) => model.provider === provider)?.base_url;
  if (!address) return undefined;
  // The shell may well hold OPENAI_API_KEY, which is no other provider's business.
  const key = provider === "environment" ? "$OPENAI_API_KEY" : "$PROVIDER_API_KEY";
  // An argument is limited in size, and a here-document is not. No line of JSON can be its bare delimiter.
  return [
    `curl ${shellQuoted(`${address.replace(/\/+$/, "")}/chat/completions`)} \\`,
    `  -H "Authorization: Bearer ${key}" -H 'Content-Type: application/json' \\`,
    "  --data-binary @- <<'REQUEST'",
    JSON.stringify({ ...settings, messages }, null, 2),
    "REQUEST\n",
  ].join("\n");
}
