import { Fragment } from "react";
import { useShallow } from "zustand/shallow";
import type { Task } from "../../graph/document";
import { formatNumber, plural } from "../../ui/format";
import { useRunState } from "../live/liveRun";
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

const READY = {
  breakpoint: "Stopped at its breakpoint. It starts when the run is resumed.",
  pause: "Ready. It starts when the run is resumed.",
  step: "Ready, but the run pauses before it. Step or resume from there.",
  worker: "Ready. It starts when a worker takes the run.",
};

export function PendingReason({ task }: { task: RunTask }) {
  const { document, definitions, waitOf } = useRunGraph();
  const { tasks, run } = useRunState(useShallow(({ tasks, run }) => ({ tasks, run })));
  const definition = definitions.get(task.id) as Task;
  const wait = waitOf(definition, { tasks, run });
  if ("ids" in wait) {
    return (
      <>
        Waits for{" "}
        {wait.ids.slice(0, MOST_NAMED).map((id, place) => (
          <Fragment key={id}>
            {place > 0 && ", "}
            <TaskLink id={id} />
          </Fragment>
        ))}
        {wait.ids.length > MOST_NAMED && ` and ${formatNumber(wait.ids.length - MOST_NAMED)} more`}.
        {definition.breakpoint &&
          !run.course.passed.includes(task.id) &&
          " The run then pauses at its breakpoint."}
        {task.progress && ` It was ${task.progress}.`}
      </>
    );
  }
  if (wait.on === "pause" && task.started_at) return "Paused part-way. It goes on when the run is resumed.";
  if (wait.on !== "slot") return READY[wait.on];
  return `Waits for a free slot: this graph makes ${plural(document.max_concurrency ?? 4, "model call")} at a time.`;
}
