import { useMemo, useState } from "react";
import { ReadOnlyCanvas } from "../../canvas/ReadOnlyCanvas";
import type { TaskStates } from "../../canvas/taskStates";
import type { Document } from "../../graph/document";
import { Pager } from "../../ui/Pager";
import { cardState, withGrowthPlaced } from "../page/drawing";
import { KeepInView } from "../page/KeepInView";
import { Result } from "./AnswerView";
import { PartCard, PartRow } from "./PartCard";
import type { Change } from "./PlannerView";
import { subgraphOf, type ViewProps } from "./place";
import { ITEMS_PER_PAGE } from "./useWork";

function grown(document: Document, changes: Change[]): Document {
  const connections = changes.flatMap(({ connections = [] }) => connections);
  const tasks = [...document.tasks, ...changes.flatMap(({ added = [] }) => added)].map((task) => {
    const sources = connections.filter(([, target]) => target === task.id).map(([source]) => source);
    return sources.length ? { ...task, depends_on: [...(task.depends_on ?? []), ...sources] } : task;
  });
  return withGrowthPlaced({ ...document, tasks });
}

export function SubgraphView({ work, definition, graph }: ViewProps<"SUBGRAPH">) {
  const [selectedId, select] = useState<string | null>(null);
  const [offset, setOffset] = useState(0);
  const subgraph = subgraphOf(graph, definition);
  const parts = useMemo(
    () =>
      new Map(
        work.parts.filter(({ kind }) => kind === "task").map((part) => [String(part.details.id), part]),
      ),
    [work.parts],
  );
  const planners = work.parts.filter(({ details, data }) => details.type === "PLANNER" && data);
  const changes = JSON.stringify(planners.map(({ data }) => data));
  const document = useMemo(
    () => subgraph && grown(subgraph.document, JSON.parse(changes)),
    [subgraph, changes],
  );
  const states = useMemo<TaskStates>(
    () => ({ get: (id) => cardState(parts.get(id)), subscribe: () => () => {} }),
    [parts],
  );
  const selected = parts.get(selectedId ?? "");
  if (!document) return null;
  return (
    <>
      <section className="panel-section stack" aria-label="Inner graph">
        <h3>
          {document.title || document.name}{" "}
          {subgraph?.version && <span className="muted">version {subgraph.version}</span>}
        </h3>
        <div className="inner-canvas">
          <ReadOnlyCanvas document={document} states={states} selectedId={selectedId} onSelect={select}>
            <KeepInView document={document} selectedId={selectedId} />
          </ReadOnlyCanvas>
        </div>
      </section>
      {selected && <PartCard part={selected} />}
      <Result work={work} />
      <Pager offset={offset} size={ITEMS_PER_PAGE} count={parts.size} onChange={setOffset} />
      <ol className="part-rows plain-list" aria-label="Its tasks">
        {[...parts.values()].slice(offset, offset + ITEMS_PER_PAGE).map((part) => (
          <PartRow key={part.key} part={part} label={part.title} />
        ))}
      </ol>
    </>
  );
}
