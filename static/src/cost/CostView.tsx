import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { describeRunUsage } from "../runs/facts";
import { useRun } from "../runs/live/liveRun";
import { Facts, Section, TaskLink } from "../runs/panel/parts";
import { isActive } from "../runs/run";
import { formatNumber, plural } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { Notice } from "../ui/Notice";
import { describeCost, formatDollars } from "./money";
import "../ui/table.css";

const REFRESH_MILLISECONDS = 2000;
const MOST_SHARES = 100;

interface SharesProps {
  of: string;
  shares: Schemas["Share"][];
  name?: (name: string) => ReactNode;
}

function Shares({ of, shares, name = String }: SharesProps) {
  return (
    <table className="data-table" aria-label={`Cost by ${of.toLowerCase()}`}>
      <thead>
        <tr>
          <th>{shares.length < MOST_SHARES ? of : `${of} (the ${MOST_SHARES} dearest)`}</th>
          <th className="figure">Calls</th>
          <th className="figure">Tokens in / out</th>
          <th className="figure">Cost</th>
        </tr>
      </thead>
      <tbody>
        {shares.map(({ input_tokens, output_tokens, ...share }) => (
          <tr key={share.name}>
            <th scope="row">{name(share.name)}</th>
            <td className="figure muted">{formatNumber(share.calls)}</td>
            <td className="figure muted">
              {input_tokens === null
                ? "unknown"
                : [input_tokens, output_tokens ?? 0].map(formatNumber).join(" / ")}
            </td>
            <td className="figure">{describeCost(share)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Unknowns() {
  const { unpriced_calls, unmetered_calls } = useRun();
  const unlisted = unpriced_calls - unmetered_calls;
  if (!unpriced_calls) return null;
  return (
    <Notice tone="warning">
      {unmetered_calls > 0 &&
        `${plural(unmetered_calls, "call")} reported no usage, or was cut off before it could. `}
      {unlisted > 0 && (
        <>
          {plural(unlisted, "call")} went to a model with no known price.{" "}
          <Link href="/providers/">Set one</Link> for later calls.
        </>
      )}
    </Notice>
  );
}

/** Where a run's tokens and money went. */
export function CostView() {
  const run = useRun();
  const breakdown = useQuery({
    queryKey: [`runs/${run.id}/cost/`, run.status],
    queryFn: () => api.get<Schemas["Breakdown"]>(`runs/${run.id}/cost/`),
    placeholderData: keepPreviousData,
    refetchInterval: isActive(run) && REFRESH_MILLISECONDS,
  });
  if (run.rehearsal)
    return (
      <p className="panel-content muted">
        A {run.replay ? "replay" : "rehearsal"} calls no model, and costs nothing.
      </p>
    );
  const failed = breakdown.data?.failed_attempts;
  const cached = run.cached_tokens ? `\n${formatNumber(run.cached_tokens)} of the input from a cache` : "";
  const budgets = [
    `${formatDollars(run.usd_used)} of ${formatDollars(run.usd_budget)}`,
    `${formatNumber(run.budget_used)} of ${plural(run.token_budget, "token")}`,
  ];
  return (
    <div className="panel-content stack">
      <Section title="This run">
        <Facts
          facts={[
            ["Cost", describeCost(run)],
            ["Tokens", describeRunUsage(run) + cached],
            [
              "Failed calls",
              failed ? `${formatNumber(failed.calls)}, costing ${describeCost(failed)}` : "None",
            ],
            ["Budget used", budgets.slice(run.cost_usd === null && !run.usd_used ? 1 : 0).join("\n")],
          ]}
        />
      </Section>
      <Unknowns />
      <Loaded query={breakdown}>
        {({ tasks, agents, models }) =>
          tasks.length > 0 && (
            <>
              <Shares of="Task" shares={tasks} name={(id) => <TaskLink id={id} />} />
              <Shares of="Agent" shares={agents} />
              <Shares of="Model" shares={models} />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
