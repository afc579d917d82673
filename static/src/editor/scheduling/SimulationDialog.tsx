import "../../ui/table.css";
import "./scheduling.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { formatDollars } from "../../cost/money";
import { PlotFrame } from "../../dashboard/Plot";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { formatDuration, formatNumber, formatPercent, plural } from "../../ui/format";
import { Loaded } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import { updateGraph } from "../inspector/parts";
import { openOverlay, useEditor } from "../store";
import { POLICIES } from "./policies";

type Scenario = Schemas["Scenario"];

const formatSeconds = (seconds: number) => formatDuration(seconds * 1000);
const formatShare = (share: number) => formatPercent(Math.round(share * 100) / 100);
const nameOf = ({ policy, max_concurrency }: Scenario) => `${POLICIES[policy]}, ${max_concurrency} at once`;

interface ChartProps {
  title: string;
  scenarios: Scenario[];
  current?: Scenario;
  value(scenario: Scenario): number;
  format(value: number): string;
}

function Chart({ title, scenarios, current, value, format }: ChartProps) {
  const top = Math.max(...scenarios.map(value));
  const limits = [...new Set(scenarios.map((each) => each.max_concurrency))];
  return (
    <PlotFrame
      title={title}
      headline={current ? format(value(current)) : "–"}
      detail={current ? nameOf(current) : ""}
      top={format(top)}
      axis={limits.map((limit) => <span key={limit}>{limit}</span>)}
    >
      {limits.map((limit) => (
        <div key={limit} className="policy-bars">
          {scenarios
            .filter((each) => each.max_concurrency === limit)
            .map((each) => (
              <span
                key={each.policy}
                data-policy={each.policy}
                title={`${nameOf(each)}: ${format(value(each))}`}
                style={{ height: `${(100 * value(each)) / (top || 1)}%` }}
              />
            ))}
        </div>
      ))}
    </PlotFrame>
  );
}

function Row({ scenario, inUse }: { scenario: Scenario; inUse: boolean }) {
  const { policy, max_concurrency, seconds, cost_usd } = scenario;
  return (
    <tr>
      <td className="figure">{max_concurrency}</td>
      <th scope="row">{POLICIES[policy]}</th>
      <td className="figure" title={`${formatSeconds(seconds.least)} to ${formatSeconds(seconds.most)}`}>
        {formatSeconds(seconds.typical)}
      </td>
      <td className="figure">{formatShare(scenario.utilisation)}</td>
      <td className="figure" title={plural(scenario.tokens, "token")}>
        {cost_usd === null ? "unknown" : formatDollars(cost_usd)}
      </td>
      <td className="figure">{formatShare(scenario.success_rate)}</td>
      <td className="figure">
        <Button
          size="small"
          variant="ghost"
          aria-label={`${inUse ? "In use" : "Use"}: ${nameOf(scenario)}`}
          aria-pressed={inUse}
          onClick={() => updateGraph({ policy, max_concurrency })}
        >
          {inUse ? "In use" : "Use"}
        </Button>
      </td>
    </tr>
  );
}

function Results({ scenarios, trials, timed_tasks, guessed_tasks }: Schemas["SimulationReport"]) {
  const current = useEditor(({ document: { policy = "critical_path", max_concurrency = 4 } }) =>
    scenarios.find((each) => each.policy === policy && each.max_concurrency === max_concurrency),
  );
  const shared = { scenarios, current };
  return (
    <>
      {guessed_tasks > 0 && (
        <Notice>
          The figures are guesses for {formatNumber(guessed_tasks)} of {plural(timed_tasks, "task")}, for lack
          of history. A real run will give them some.
        </Notice>
      )}
      <div className="simulation-charts">
        <Chart {...shared} title="Total time" value={(each) => each.seconds.typical} format={formatSeconds} />
        <Chart {...shared} title="Utilisation" value={(each) => each.utilisation} format={formatShare} />
      </div>
      <ul className="policy-key plain-list row wrap small">
        {Object.entries(POLICIES).map(([policy, label]) => (
          <li key={policy} data-policy={policy}>
            {label}
          </li>
        ))}
        <li className="muted">By model calls at once, over {plural(trials, "trial")} each</li>
      </ul>
      <div className="table-scroller">
        <table className="data-table simulation-table" aria-label="Policies and limits">
          <thead>
            <tr>
              <th className="figure">At once</th>
              <th>Policy</th>
              {["Total time", "Utilisation", "Cost", "Success", "Settings"].map((name) => (
                <th key={name} className="figure">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {scenarios.map((each) => (
              <Row key={nameOf(each)} scenario={each} inUse={each === current} />
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

export default function SimulationDialog() {
  const [{ graphId, document }] = useState(useEditor.getState);
  const query = useQuery({
    queryKey: ["simulation", graphId],
    queryFn: ({ signal }) =>
      api.post<Schemas["SimulationReport"]>(`graphs/${graphId}/simulation/`, { document }, { signal }),
    gcTime: 0,
    staleTime: Infinity,
  });
  return (
    <Dialog
      wide
      title="Simulation"
      description="The scheduler on a virtual clock, going by this graph's earlier runs. No model is called."
      onClose={() => openOverlay(null)}
    >
      <Loaded query={query}>{(comparison) => <Results {...comparison} />}</Loaded>
    </Dialog>
  );
}
