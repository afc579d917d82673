import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { describeCost } from "../cost/money";
import { useRun, useRunState } from "../runs/live/liveRun";
import { useRunGraph } from "../runs/page/runGraph";
import { TaskLink } from "../runs/panel/parts";
import { isActive, isDiscardedGuess, type RunTask } from "../runs/run";
import { formatNumber, plural } from "../ui/format";
import { Notice } from "../ui/Notice";
import { someNames } from "./names";
import { describeSaving } from "./saving";

const REFRESH_MILLISECONDS = 2000;

function Source({ tasks }: { tasks: RunTask[] }) {
  const run = useRun();
  const { data: saving } = useQuery({
    queryKey: [`runs/${run.id}/saving/`, run.status],
    queryFn: () => api.get<Schemas["Saving"]>(`runs/${run.id}/saving/`),
    placeholderData: keepPreviousData,
    refetchInterval: isActive(run) && REFRESH_MILLISECONDS,
  });
  const count = tasks.filter(({ reused }) => reused).length;
  return (
    <Notice tone="success">
      {run.course.is_fork ? "A fork of " : "Built on "}
      <Link href={`/runs/${run.source_id}/`}>an earlier run</Link>, with {formatNumber(count)} of{" "}
      {plural(tasks.length, "task")} reused.
      {Boolean(saving?.calls) && saving && !run.rehearsal && ` That saved ${describeSaving(saving)}.`}
    </Notice>
  );
}

function DiscardedGuesses({ tasks }: { tasks: RunTask[] }) {
  const sum = (amount: (task: RunTask) => number | null) =>
    tasks.reduce((total, task) => total + (amount(task) ?? 0), 0);
  const isPriced = tasks.some(({ cost_usd }) => cost_usd !== null);
  const cost = describeCost({
    cost_usd: sum((task) => task.cost_usd),
    unpriced_calls: sum((task) => task.unpriced_calls),
  });
  const tokens = sum(({ usage }) => (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0));
  return (
    <Notice tone="warning">
      Work on {plural(tasks.length, "task")} was started on a wrong guess, and discarded. It took{" "}
      {tokens ? plural(tokens, "token") : "an unknown number of tokens"}, at{" "}
      {isPriced ? cost : "an unknown price"}.
    </Notice>
  );
}

/** Where a run's results came from, if not all from its own work, and work of its own that gave none. */
export function Lineage() {
  const { source_id, course } = useRun();
  const { titleById } = useRunGraph();
  const tasks = [...useRunState((state) => state.tasks).values()];
  const discarded = tasks.filter(isDiscardedGuess);
  return (
    <>
      {course.pinned.length > 0 && (
        <Notice tone="warning">
          Pinned results stand in for {someNames(course.pinned.map(titleById))}. A person wrote them.
        </Notice>
      )}
      {course.alone && (
        <Notice>
          <TaskLink id={course.alone} /> runs alone, on results that it was given.
        </Notice>
      )}
      {source_id && <Source tasks={tasks} />}
      {discarded.length > 0 && <DiscardedGuesses tasks={discarded} />}
    </>
  );
}
