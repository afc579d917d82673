import type { Document, Task } from "../../graph/document";
import { Notice } from "../../ui/Notice";
import { useRunGraph } from "../page/runGraph";
import { handlingOf, type RunTask } from "../run";
import { BlockedChain, PendingReason } from "./explanations";
import { TaskLink } from "./parts";

/** It can be long, and the last ruling shows it. */
const JUDGES_REASON = /(?<=^Converged in round \d+):.*/s;

interface ExplanationProps {
  task: RunTask;
  /** Given for a task, and not for the parts of its own work. */
  definition?: Task;
  graph: Document;
}

/** Why a task, or a part of one, stands where it does. */
export function Explanation({ task, definition, graph }: ExplanationProps) {
  const isOutermost = useRunGraph().document === graph && definition;
  const { status, reason, error, progress, blocked_by } = task;
  const owner = definition && graph.tasks.find(({ fallback }) => fallback === definition.id);
  const ownerName = owner && (isOutermost ? <TaskLink id={owner.id} /> : owner.id);
  switch (status) {
    case "pending":
      if (owner) return <Notice>A fallback: it runs only if {ownerName} fails.</Notice>;
      return <Notice>{isOutermost ? <PendingReason task={task} /> : "Not under way yet."}</Notice>;
    case "blocked":
      return (
        <div className="failure">
          {isOutermost ? <BlockedChain task={task} /> : reason || `Blocked because ${blocked_by[0]} failed.`}
        </div>
      );
    case "failed": {
      const handling = handlingOf(task, definition);
      return (
        <>
          <Notice tone="danger">{error}</Notice>
          {handling && <Notice>This failure was handled. {handling}</Notice>}
          {definition?.on_failure === "fail_run" && <Notice>It is set to fail the whole run at once.</Notice>}
        </>
      );
    }
    case "cancelled":
      return <Notice>The run stopped before this finished. Resume it to go on.</Notice>;
    case "skipped":
      return <Notice>{reason}</Notice>;
    default:
      return (
        <>
          {owner && <Notice>A fallback: it was started because {ownerName} failed.</Notice>}
          {(progress || reason) && <Notice>{progress || reason.replace(JUDGES_REASON, ".")}</Notice>}
        </>
      );
  }
}
