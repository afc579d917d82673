import { Coins } from "lucide-react";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { formatDuration, formatNumber, plural } from "../ui/format";
import { formatDollars } from "./money";

function describeMoney({ cost_usd: cost, tokens }: Schemas["Estimate"], runs: number) {
  if (!cost) return `${formatNumber(Math.round((tokens?.typical ?? 0) * runs))} tokens, at an unknown price`;
  const [typical, least, most] = [cost.typical, cost.least, cost.most].map((each) =>
    formatDollars(each * runs),
  );
  return least === most ? typical : `${typical} (${least} to ${most})`;
}

/** What this many runs are likely to cost, going by the graph's history. */
export function Estimate({
  graphId,
  runs = 1,
  parallel = 1,
}: {
  graphId: string;
  runs?: number;
  parallel?: number;
}) {
  const estimate = useGet<Schemas["Estimate"]>(`graphs/${graphId}/estimate/`, { gcTime: 0 }).data;
  const time = formatDuration((estimate?.seconds?.typical ?? 0) * 1000 * Math.ceil(runs / parallel));
  return (
    <p className="row small muted" data-testid="estimate">
      <Coins size={14} aria-hidden />
      {estimate?.runs === 0 && "The cost will be estimated here once this graph has completed a run."}
      {estimate && estimate.runs > 0 && (
        <span>
          About <b>{describeMoney(estimate, runs)}</b> and {time}, going by {plural(estimate.runs, "run")} of
          version {estimate.version}.{estimate.edited && " The graph or its models have changed since."}
        </span>
      )}
    </p>
  );
}
