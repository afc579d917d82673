import { keepPreviousData } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, GitCompareArrows, History, SearchX } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { Page } from "../../app/Page";
import { describeCost } from "../../cost/money";
import { Button } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { Loaded } from "../../ui/Loading";
import { TimeAgo } from "../../ui/TimeAgo";
import { comparePath, type Dated } from "../compare/address";
import { describeRunUsage, Elapsed, KindBadge, RunStatusBadge } from "../facts";
import { isActive } from "../run";
import { Filters, useHistoryAddress } from "./Filters";
import "./history.css";

const REFRESH_MILLISECONDS = { active: 2000, idle: 10_000 };

interface RunTableProps {
  runs: Schemas["RunPage"]["results"];
  chosen: Dated[];
  onChoose(chosen: Dated[]): void;
}

function RunTable({ runs, chosen, onChoose }: RunTableProps) {
  return (
    <table className="history">
      <thead>
        <tr>
          <th className="history-choice">
            <span className="visually-hidden">Compare</span>
          </th>
          <th className="history-status">Status</th>
          <th>Graph</th>
          <th className="history-started">Started</th>
          <th className="history-time roomy-only">Time</th>
          <th className="history-tokens roomy-only">Tokens</th>
          <th className="history-cost roomy-only">Cost</th>
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <tr key={run.id}>
            <td className="history-choice">
              <label>
                <input
                  type="checkbox"
                  aria-label={`Compare run ${run.id.slice(0, 8)}`}
                  checked={chosen.some(({ id }) => id === run.id)}
                  onChange={({ target }) =>
                    onChoose(
                      target.checked ? [...chosen.slice(-1), run] : chosen.filter(({ id }) => id !== run.id),
                    )
                  }
                />
              </label>
            </td>
            <td>
              <RunStatusBadge run={run} />
            </td>
            <td>
              <div className="row">
                <Link href={`/runs/${run.id}/`} className="row-link truncate">
                  {run.graph_title}
                </Link>
                <KindBadge run={run} />
                <span className="muted small grow truncate roomy-only">
                  v{run.version}
                  {run.reason && ` · ${run.reason}`}
                </span>
              </div>
              {run.excerpt && (
                <p className="history-excerpt muted small">
                  {run.excerpt.place}: {run.excerpt.before}
                  <mark>{run.excerpt.found}</mark>
                  {run.excerpt.after}
                </p>
              )}
            </td>
            <td className="muted truncate">
              <TimeAgo time={run.created_at} />
            </td>
            <td className="muted roomy-only">
              <Elapsed of={run} />
            </td>
            <td className="muted roomy-only">{describeRunUsage(run)}</td>
            <td className="muted roomy-only">{run.rehearsal ? "–" : describeCost(run)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function NoRuns() {
  const { query, clear } = useHistoryAddress();
  if (query.size) {
    return (
      <EmptyState
        icon={SearchX}
        title="No run matches"
        actions={<Button onClick={clear}>Show all runs</Button>}
      />
    );
  }
  const graphs = (
    <Link href="/" className="button">
      Go to your graphs
    </Link>
  );
  return (
    <EmptyState icon={History} title="No runs yet" actions={graphs}>
      Open a graph and press Run. Every run is kept here, with its prompts and answers.
    </EmptyState>
  );
}

export default function HistoryPage() {
  const { query, turnTo } = useHistoryAddress();
  const page = useGet<Schemas["RunPage"]>(`runs/?${query}`, {
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      REFRESH_MILLISECONDS[state.data?.results.some(isActive) ? "active" : "idle"],
  });
  const [chosen, setChosen] = useState<Dated[]>([]);
  const [, navigate] = useLocation();
  const compare = (
    <>
      {chosen.length < 2 && (
        <span className="muted small roomy-only">
          Tick {chosen.length ? "one more run" : "two runs"} to compare
        </span>
      )}
      <Button
        icon={GitCompareArrows}
        variant={chosen.length < 2 ? undefined : "primary"}
        disabled={chosen.length < 2}
        onClick={() => navigate(comparePath(chosen))}
      >
        Compare
      </Button>
    </>
  );
  return (
    <Page title="Runs" actions={compare}>
      <div className="stack">
        <Filters />
        <Loaded query={page}>
          {({ results, previous, next }) => (
            <>
              {results.length ? <RunTable runs={results} chosen={chosen} onChoose={setChosen} /> : <NoRuns />}
              {(previous || next) && (
                <nav className="history-pages row" aria-label="Pages">
                  <Button
                    icon={ChevronLeft}
                    disabled={!previous}
                    onClick={() => previous && turnTo(previous)}
                  >
                    Newer
                  </Button>
                  <Button icon={ChevronRight} disabled={!next} onClick={() => next && turnTo(next)}>
                    Older
                  </Button>
                </nav>
              )}
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
