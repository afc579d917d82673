import { ArrowLeft, ChevronRight, Eye, Maximize2, Minimize2, Pencil } from "lucide-react";
import { Fragment, type ReactNode, useEffect, useRef, useState } from "react";
import { useLocation } from "wouter";
import { OriginTag } from "../../canvas/OriginTag";
import { describeCost } from "../../cost/money";
import type { Task } from "../../graph/document";
import { may } from "../../people/access";
import { TaskSteering } from "../../steering/TaskSteering";
import { IconButton } from "../../ui/Button";
import { Loaded } from "../../ui/Loading";
import { StatusBadge } from "../../ui/StatusBadge";
import { describeUsage, Elapsed, KindBadge } from "../facts";
import { useRun, useRunState } from "../live/liveRun";
import { useRunGraph } from "../page/runGraph";
import { editorPath, type RunTask } from "../run";
import { usePartStatus } from "../work/PartCard";
import { locate, nameOf, type Paging } from "../work/place";
import { useWork } from "../work/useWork";
import { VIEWS } from "../work/views";
import { Explanation } from "./Explanation";
import { Facts } from "./parts";
import { WorkTabs } from "./WorkTabs";
import "../work/work.css";

const FIRST_PAGE: Paging = { offset: 0, status: "" };

function TaskFacts({ task }: { task: RunTask }) {
  const facts: [string, ReactNode][] = [["Time", <Elapsed key="time" of={task} />]];
  if (task.agent_id) facts.unshift(["Agent", task.agent_id]);
  if (task.usage.input_tokens !== null || (task.agent_id && task.finished_at && task.unpriced_calls))
    facts.push(["Tokens", describeUsage(task.usage)], ["Cost", describeCost(task)]);
  return task.started_at && <Facts facts={facts} />;
}

export function TaskPanel({ id }: { id: string }) {
  const run = useRun();
  const [, navigate] = useLocation();
  const { document: graph, definitions, titleById, selectedPart, select } = useRunGraph();
  const [pagings, setPagings] = useState(new Map<string, Paging>());
  const paging = pagings.get(selectedPart) ?? FIRST_PAGE;
  const query = useWork(id, selectedPart, paging);
  const work = query.data;

  // All of this follows what has arrived rather than the address, so the panel changes in one move.
  const trail = work?.trail ?? [];
  const part = trail.at(-1);
  const outermost = definitions.get(id) as Task;
  const place = locate(graph, outermost, trail);
  const live = useRunState((state) => state.tasks.get(id) as RunTask);
  const statusOf = usePartStatus();
  // Events are newer, but cut long texts short.
  const whole = work?.status === live.status && { error: work.error, reason: work.reason };
  const task = work && part ? { ...work, status: statusOf(work) } : { ...live, ...whole };

  const [wideByChoice, setWide] = useState<boolean>();
  const wide = wideByChoice ?? (VIEWS[outermost.type ?? "SINGLE"].wide || VIEWS[place.form].wide);

  // A choice made in the panel hides the button that made it, which would drop the keyboard's place.
  const heading = useRef<HTMLHeadingElement>(null);
  const shownKey = part?.key ?? "";
  useEffect(() => {
    if (!document.activeElement?.closest(".run-canvas")) heading.current?.focus();
  }, [shownKey]);

  const above = part
    ? [
        { key: "", name: titleById(id) },
        ...trail.slice(0, -1).map((each) => ({ key: each.key, name: nameOf(each) })),
      ]
    : [];
  const parent = above.at(-1);
  return (
    <section className={wide ? "run-panel wide" : "run-panel"} aria-label="Task">
      {part && (
        <nav className="part-trail row wrap small" aria-label="Inside">
          {above.map(({ key, name }) => (
            <Fragment key={key}>
              <button type="button" className="link-button" onClick={() => select(id, key)}>
                {name}
              </button>
              <ChevronRight size={12} aria-hidden />
            </Fragment>
          ))}
        </nav>
      )}
      <div className="task-heading row">
        <IconButton
          icon={ArrowLeft}
          label={`Back to ${parent?.name ?? "the run"}`}
          onClick={() => (parent ? select(id, parent.key) : select(null))}
        />
        <h2 ref={heading} tabIndex={-1} className="grow truncate">
          {part ? nameOf(part) : titleById(id)}
          {part?.kind === "item" && <span className="muted"> {part.title}</span>}
        </h2>
        <KindBadge run={run} />
        <OriginTag reused={task.reused} by_hand={task.by_hand} />
        <StatusBadge status={task.status} />
        <IconButton
          icon={wide ? Minimize2 : Maximize2}
          label={wide ? "Show more of the graph" : "Give this more room"}
          onClick={() => setWide(!wide)}
        />
        <IconButton
          icon={may(run, "edit") ? Pencil : Eye}
          label={may(run, "edit") ? "Edit this task" : "View this task"}
          onClick={() => navigate(editorPath(run.graph_id, id))}
        />
      </div>
      <div className="task-summary stack">
        <Explanation
          task={task}
          graph={place.graph}
          definition={!part || part.kind === "task" ? place.definition : undefined}
        />
        <TaskFacts task={task} />
        {work && !part && <TaskSteering task={outermost} work={work} />}
      </div>
      <Loaded query={query}>
        {(loaded) => (
          <WorkTabs
            key={shownKey}
            {...place}
            work={loaded}
            paging={paging}
            onPage={(next) => setPagings(new Map(pagings).set(shownKey, next))}
          />
        )}
      </Loaded>
    </section>
  );
}
