import { keepPreviousData } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import { Link, useParams } from "wouter";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { setAddress, useAddress } from "../app/address";
import { Page } from "../app/Page";
import { describeCost, formatDollars } from "../cost/money";
import { may, useAccess } from "../people/access";
import { editorPath } from "../runs/run";
import { EmptyState } from "../ui/EmptyState";
import { Select } from "../ui/Field";
import { formatDuration, formatNumber, formatPercent, plural } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { type Figures, Plot } from "./Plot";
import "../ui/table.css";
import "./dashboard.css";

type Dashboard = Schemas["Dashboard"];

const REFRESH_MILLISECONDS = 15_000;
const formatSeconds = (seconds: number) => formatDuration(seconds * 1000);

function Plots({ overall, points }: { overall: Figures; points: Figures[] }) {
  return (
    <div className="dashboard-grid">
      <Plot
        share
        title="Success rate"
        headline={formatPercent(overall.completed / overall.runs)}
        detail={`${formatNumber(overall.completed)} of ${plural(overall.runs, "run")} completed`}
        points={points}
        value={({ completed, runs }) => completed / runs}
        format={formatPercent}
      />
      <Plot
        title="Duration"
        headline={overall.median_seconds === null ? "–" : formatSeconds(overall.median_seconds)}
        detail="The median of the completed runs"
        points={points}
        value={(point) => point.median_seconds}
        format={formatSeconds}
      />
      <Plot
        title="Cost of a run"
        headline={overall.mean_cost_usd === null ? "unknown" : formatDollars(overall.mean_cost_usd)}
        detail={`The mean${overall.unpriced_calls ? " where known" : ""}. In all: ${describeCost(overall)}`}
        points={points}
        value={(point) => point.mean_cost_usd}
        format={formatDollars}
      />
    </div>
  );
}

function Tasks({ graphId, dashboard }: { graphId: string; dashboard: Dashboard }) {
  const { slowest, most_failing } = dashboard;
  const name = (id: string) => (
    <th scope="row">
      <Link href={editorPath(graphId, id)}>{id}</Link>
    </th>
  );
  return (
    <div className="dashboard-grid">
      <section className="stack" aria-label="Slowest tasks">
        <h2>Slowest tasks</h2>
        {!slowest.length && <p className="muted">No task has completed.</p>}
        <table className="data-table">
          <tbody>
            {slowest.map((task) => (
              <tr key={task.id}>
                {name(task.id)}
                <td className="figure">
                  {formatSeconds(task.median_seconds)}{" "}
                  <span className="muted small">median of {formatNumber(task.runs)}</span>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <section className="stack" aria-label="Most failing tasks">
        <h2>Most failing tasks</h2>
        {!most_failing.length && <p className="muted">No task has failed.</p>}
        <table className="data-table">
          <tbody>
            {most_failing.map((task) => (
              <tr key={task.id}>
                {name(task.id)}
                <td className="last-error truncate" title={task.last_error}>
                  <Link
                    className="muted"
                    href={`/runs/${task.last_run_id}/?${new URLSearchParams({ task: task.id })}`}
                  >
                    {task.last_error}
                  </Link>
                </td>
                <td className="figure">
                  {formatNumber(task.failures)}{" "}
                  <span className="muted small">of {formatNumber(task.runs)}</span>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </div>
  );
}

export default function DashboardPage() {
  const { id = "" } = useParams();
  const count = useAddress().get("runs") ?? "200";
  const query = useGet<Dashboard>(`graphs/${id}/dashboard/?${new URLSearchParams({ runs: count })}`, {
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MILLISECONDS,
  });
  const access = useAccess(id);
  const actions = (
    <>
      <Select
        aria-label="How many runs"
        className="dashboard-count"
        value={count}
        onChange={({ target }) => setAddress({ runs: target.value })}
      >
        {[50, 200, 1000].map((runs) => (
          <option key={runs} value={runs}>
            Last {formatNumber(runs)} runs
          </option>
        ))}
      </Select>
      <Link href={`/runs/?graph=${id}`} className="button roomy-only">
        Runs
      </Link>
      <Link href={editorPath(id)} className="button">
        {may(access, "edit") ? "Edit graph" : "View graph"}
      </Link>
    </>
  );
  return (
    <Page title={query.data ? `Dashboard of ${query.data.graph_title}` : "Dashboard"} actions={actions}>
      <Loaded query={query}>
        {(dashboard) =>
          dashboard.overall ? (
            <>
              <Plots overall={dashboard.overall} points={dashboard.points} />
              <Tasks graphId={id} dashboard={dashboard} />
              <p className="muted small">
                Rehearsals and cancelled runs are left out. The tasks are ranked over the last{" "}
                {plural(dashboard.task_runs, "run")}, without reused results.
              </p>
            </>
          ) : (
            <EmptyState icon={ChartColumn} title="Nothing to plot yet">
              Run this graph on a model, and its success rate, duration and cost appear here. Rehearsals are
              left out.
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}
