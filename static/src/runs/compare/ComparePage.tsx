import { ArrowLeftRight } from "lucide-react";
import { lazy, Suspense } from "react";
import { Link, useParams } from "wouter";
import { useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { Page } from "../../app/Page";
import { Loaded, Loading } from "../../ui/Loading";
import { Tabs } from "../../ui/Tabs";
import { TimeAgo } from "../../ui/TimeAgo";
import { KindBadge, RunStatusBadge } from "../facts";
import { isActive } from "../run";
import { changeIn, FIGURES, valueOn } from "./figures";
import { TaskPairs } from "./TaskPairs";
import { Texts } from "./Texts";
import "../../ui/table.css";
import "./compare.css";

type Comparison = Schemas["Comparison"];

const GraphChanges = lazy(() => import("./GraphChanges"));
const REFRESH_MILLISECONDS = 2000;

function Totals({ before, after }: Comparison) {
  return (
    <div className="table-scroller">
      <table className="data-table" aria-label="Totals">
        <thead>
          <tr>
            <th colSpan={2}>Run</th>
            {FIGURES.map(({ name }) => (
              <th key={name} className="figure">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Object.entries({ Before: before, After: after }).map(([side, run]) => (
            <tr key={side}>
              <th scope="row">{side}</th>
              <td>
                <div className="row wrap">
                  <Link href={`/runs/${run.id}/`}>{run.graph_title}</Link>
                  <RunStatusBadge run={run} />
                  <KindBadge run={run} />
                  <span className="muted small">
                    v{run.version} · {run.id.slice(0, 8)} · <TimeAgo time={run.created_at} />
                  </span>
                </div>
              </td>
              {FIGURES.map((figure) => (
                <td key={figure.name} className="figure">
                  {valueOn(figure, run)}
                </td>
              ))}
            </tr>
          ))}
          <tr>
            <th scope="row" colSpan={2}>
              Change
            </th>
            {FIGURES.map((figure) => (
              <td key={figure.name} className="figure">
                {changeIn(figure, before, after)}
              </td>
            ))}
          </tr>
        </tbody>
      </table>
    </div>
  );
}

export default function ComparePage() {
  const { id, other } = useParams<{ id: string; other: string }>();
  const path = `runs/${id}/compare/${other}/`;
  const comparison = useGet<Comparison>(path, {
    refetchInterval: ({ state: { data } }) =>
      data && [data.before, data.after].some(isActive) ? REFRESH_MILLISECONDS : false,
  });
  const swap = (
    <Link href={`/runs/${other}/compare/${id}/`} className="button">
      <ArrowLeftRight size={14} aria-hidden />
      Swap
    </Link>
  );
  const graph = (
    <Suspense fallback={<Loading />}>
      <GraphChanges beforeId={id} afterId={other} />
    </Suspense>
  );
  return (
    <Page title="Compare runs" actions={swap}>
      <Loaded query={comparison}>
        {(data) => (
          <div className="compare stack">
            <Totals {...data} />
            <Tabs
              label="What to compare"
              tabs={[
                { id: "tasks", label: "Tasks", content: <TaskPairs pairs={data.tasks} path={path} /> },
                { id: "texts", label: "Inputs and output", content: <Texts texts={data.texts} /> },
                { id: "graph", label: "Graph", content: graph },
              ]}
            />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
