import { Fragment } from "react";
import { useShallow } from "zustand/shallow";
import { formatNumber, plural } from "../../ui/format";
import { useRun, useRunState } from "../live/liveRun";
import { useRunGraph } from "../page/runGraph";
import type { RunTask } from "../run";
import { TaskLink } from "./parts";

const MOST_NAMED = 5;

/** The task at the end of the longest chain, which tells the most of the story. */
export const farthestBlocked = (tasks: Iterable<RunTask>) =>
  [...tasks].reduce<RunTask | undefined>(
    (farthest, task) => (task.blocked_by.length > (farthest?.blocked_by.length ?? 0) ? task : farthest),
    undefined,
  );

/** "Market failed → Debate blocked → Trader blocked". */
export function BlockedChain({ task }: { task: RunTask }) {
  const { definitions } = useRunGraph();
  const chain = [...task.blocked_by, task.id];
  // The server leaves out the middle of a long chain.
  const follows = (id: string, place: number) =>
    definitions.get(id)?.depends_on?.includes(chain[place - 1] ?? "");
  return (
    <p className="chain">
      {chain.map((id, place) => (
        <Fragment key={id}>
          {place > 0 && (follows(id, place) ? " → " : " → … → ")}
          <span data-status={place ? "blocked" : "failed"}>
            <TaskLink id={id} /> {place ? "blocked" : "failed"}
          </span>
        </Fragment>
      ))}
    </p>
  );
}

export function PendingReason({ task }: { task: RunTask }) {
  const { status, request } = useRun();
  const { document, definitions } = useRunGraph();
  const parents = definitions.get(task.id)?.depends_on ?? [];
  const unsettled = useRunState(
    useShallow(({ tasks }) =>
      [...new Set(parents)].filter((id) =>
        ["pending", "running", "waiting"].includes(tasks.get(id)?.status ?? ""),
      ),
    ),
  );
  if (unsettled.length) {
    return (
      <>
        Waits for{" "}
        {unsettled.slice(0, MOST_NAMED).map((id, place) => (
          <Fragment key={id}>
            {place > 0 && ", "}
            <TaskLink id={id} />
          </Fragment>
        ))}
        {unsettled.length > MOST_NAMED && ` and ${formatNumber(unsettled.length - MOST_NAMED)} more`}.
      </>
    );
  }
  if (status === "paused" || request === "pause") return "Ready. It starts when the run is resumed.";
  if (status === "queued") return "Ready. It starts when a worker takes the run.";
  return `Waits for a free slot: this graph makes ${plural(document.max_concurrency ?? 4, "model call")} at a time.`;
}
