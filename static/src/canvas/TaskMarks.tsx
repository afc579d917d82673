import {
  Braces,
  Layers,
  LifeBuoy,
  type LucideIcon,
  Merge,
  OctagonAlert,
  Repeat,
  RotateCw,
  Scissors,
  Shuffle,
  Split,
  Vote,
} from "lucide-react";
import { wantedOutcomes } from "../graph/branches";
import type { Task } from "../graph/document";
import { plural } from "../ui/format";

export const ON_FAILURE = {
  block: "Block the tasks after it",
  skip: "Treat it as skipped",
  continue: "Go on, with the error as its result",
  fail_run: "Fail the whole run at once",
};

type Mark = [icon: LucideIcon, meaning: string, count?: number];

function marksOf(task: Task, spareModels: boolean) {
  const { for_each, repeat, join, on_failure = "block", fallback, summary_limit, max_retries = 2 } = task;
  const votes = ("votes" in task && task.votes) || 1;
  // A guard on a parent shows on the connection.
  const guards = Object.keys(task.when ?? {})
    .filter((id) => !task.depends_on?.includes(id))
    .map((id) => `${id} is ${wantedOutcomes(task, id).join(" or ")}`);
  const marks: (Mark | "" | 0 | false | null | undefined)[] = [
    for_each && [Layers, `Runs for each item of ${for_each}`],
    repeat && [Repeat, `Repeats until ${repeat.until || "…"}`, repeat.max ?? 3],
    votes > 1 && [Vote, `Takes the majority of ${votes} answers`, votes],
    guards.length > 0 && [Split, `Runs only if ${guards.join(" and ")}`],
    join === "all" && [Merge, "Runs only if every parent completed"],
    "output_schema" in task && task.output_schema && [Braces, "Answers with fields"],
    on_failure !== "block" && [OctagonAlert, `If it fails: ${ON_FAILURE[on_failure].toLowerCase()}`],
    fallback && [LifeBuoy, `Falls back on ${fallback}`],
    max_retries !== 2 && [RotateCw, `Is retried ${plural(max_retries, "time")}`, max_retries],
    spareModels && [Shuffle, "An agent has fallback models"],
    summary_limit && [Scissors, `Is condensed to ${summary_limit} tokens`],
  ];
  return marks.filter((mark): mark is Mark => Boolean(mark));
}

/** Signs of the folded settings that differ from their defaults. */
export function TaskMarks({ task, spareModels = false }: { task: Task; spareModels?: boolean }) {
  const marks = marksOf(task, spareModels);
  if (!marks.length) return null;
  return (
    <div className="task-marks">
      {marks.map(([Icon, meaning, count]) => (
        <span key={meaning} role="img" aria-label={meaning} title={meaning}>
          <Icon size={11} />
          {count}
        </span>
      ))}
    </div>
  );
}
