import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowLeft, Pencil } from "lucide-react";
import { type ComponentType, useEffect, useRef } from "react";
import { useLocation } from "wouter";
import { api } from "../../api/client";
import type { TaskType } from "../../graph/document";
import { IconButton } from "../../ui/Button";
import { Loaded } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import { StatusBadge } from "../../ui/StatusBadge";
import { describeUsage, Elapsed, RehearsalBadge } from "../facts";
import { useRun, useRunState } from "../live/liveRun";
import { useRunGraph } from "../page/runGraph";
import { editorPath, type RunTask, type TaskDetail } from "../run";
import { BlockedChain, PendingReason } from "./explanations";
import { Facts } from "./parts";
import { SingleView } from "./SingleView";

/** How each type of task shows its work. */
const TASK_VIEWS: Partial<Record<TaskType, ComponentType<{ task: TaskDetail }>>> = { SINGLE: SingleView };

/** Why the task stands where it does. `error` is the whole one, which events cut short. */
function Explanation({ task, error }: { task: RunTask; error?: string | null }) {
  switch (task.status) {
    case "pending":
      return (
        <Notice>
          <PendingReason task={task} />
        </Notice>
      );
    case "blocked":
      return (
        <div className="failure">
          <BlockedChain task={task} />
        </div>
      );
    case "failed":
      return <Notice tone="danger">{error ?? task.error}</Notice>;
    case "cancelled":
      return <Notice>The run was cancelled before this task finished. Resume it to go on.</Notice>;
    default:
      return task.progress && <Notice>{task.progress}</Notice>;
  }
}

export function TaskPanel({ id }: { id: string }) {
  const run = useRun();
  const [, navigate] = useLocation();
  const { definitions, titleById, select } = useRunGraph();
  const task = useRunState((state) => state.tasks.get(id) as RunTask);
  const revision = useRunState((state) => state.watchedRevision);
  const path = `runs/${run.id}/task/?${new URLSearchParams({ id })}`;
  const detail = useQuery({
    queryKey: [path, revision],
    queryFn: ({ signal }) => api.get<TaskDetail>(path, { signal }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const View = TASK_VIEWS[definitions.get(id)?.type ?? "SINGLE"] ?? SingleView;

  // A choice made in the panel hides the button that made it, which would drop the keyboard's place.
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (!document.activeElement?.closest(".run-canvas")) heading.current?.focus();
  }, []);

  return (
    <section className="run-panel" aria-label="Task">
      <div className="task-heading row">
        <IconButton icon={ArrowLeft} label="Back to the run" onClick={() => select(null)} />
        <h2 ref={heading} tabIndex={-1} className="grow truncate">
          {titleById(id)}
        </h2>
        {run.rehearsal && <RehearsalBadge />}
        {task.reused && <span className="badge">Reused</span>}
        <StatusBadge status={task.status} />
        <IconButton
          icon={Pencil}
          label="Edit this task"
          onClick={() => navigate(editorPath(run.graph_id, id))}
        />
      </div>
      <div className="task-summary stack">
        <Explanation task={task} error={detail.data?.error} />
        {task.started_at && (
          <Facts
            facts={[
              ["Agent", task.agent_id ?? "–"],
              ["Time", <Elapsed key="time" of={task} />],
              [
                "Tokens",
                task.finished_at || task.usage.input_tokens !== null ? describeUsage(task.usage) : "–",
              ],
            ]}
          />
        )}
      </div>
      <Loaded query={detail}>{(loaded) => <View task={loaded} />}</Loaded>
    </section>
  );
}
