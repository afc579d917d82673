import { useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { formatDollars } from "../cost/money";
import { formatDuration, formatNumber, formatPercent, plural } from "../ui/format";

/** Without a graph, that of the agents with this id in all of the user's graphs. */
export function AgentRecord({ agentId, graphId = "" }: { agentId: string; graphId?: string }) {
  const records = useGet<Schemas["AgentRecord"][]>(`agent-records/?graph=${graphId}`).data;
  const record = records?.find(({ agent_id }) => agent_id === agentId);
  if (!record) return null;
  const { runs, success_rate, seconds, tokens, cost_usd } = record;
  const cost =
    cost_usd === null
      ? tokens
        ? `${formatNumber(Math.round(tokens))} tokens`
        : "an unknown cost"
      : formatDollars(cost_usd);
  return (
    <p className="small muted">
      {plural(runs, "run")}
      {!graphId && ` as ${agentId}`} · {formatPercent(success_rate)} succeeded ·{" "}
      {formatDuration(seconds * 1000)} and {cost} a task
    </p>
  );
}
