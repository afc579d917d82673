import { useMemo } from "react";
import { type Document, type Task, titleOf } from "../../graph/document";
import { fallbackChain, fallbackOwners } from "../../graph/fallbacks";
import { ancestorsOf, topologyOf } from "../../graph/topology";
import { ResultField, takesWrittenResult } from "../../steering/ResultField";
import { Fold } from "../../ui/Fold";
import { formatNumber } from "../../ui/format";
import { usePastResult } from "./pastRuns";

const MOST_FIELDS = 30;

interface GivenProps {
  runId: string;
  /** What stands in for the run's results: the pins in use, and what has been typed. */
  texts: ReadonlyMap<string, string>;
  onChange(id: string, text: string): void;
}

function Given({ task, runId, texts, onChange }: GivenProps & { task: Task }) {
  const past = usePastResult(runId, task);
  return (
    <ResultField
      task={task}
      label={`Result of ${titleOf(task)}`}
      rows={3}
      value={texts.get(task.id) ?? past ?? ""}
      onChange={(text) => onChange(task.id, text)}
    />
  );
}

function Fields({ tasks, ...rest }: GivenProps & { tasks: Task[] }) {
  return (
    <>
      {tasks.slice(0, MOST_FIELDS).map((task) => (
        <Given key={task.id} task={task} {...rest} />
      ))}
      {tasks.length > MOST_FIELDS && (
        <p className="muted small">{formatNumber(tasks.length - MOST_FIELDS)} more come from the run.</p>
      )}
    </>
  );
}

/** What a task that runs alone gets in place of its ancestors' work. */
export function GivenResults({ document, task, ...rest }: GivenProps & { document: Document; task: Task }) {
  const [parents, others] = useMemo(() => {
    const { id, depends_on } = fallbackChain(fallbackOwners(document.tasks), task).at(-1) ?? task;
    const [upstream, direct] = [ancestorsOf(topologyOf(document.tasks), id), new Set(depends_on)];
    const tasks = document.tasks.filter((each) => upstream.has(each.id) && takesWrittenResult(each));
    return [
      tasks.filter((each) => direct.has(each.id)),
      tasks.filter((each) => !direct.has(each.id)).reverse(),
    ];
  }, [document, task]);
  return (
    <>
      <Fields tasks={parents} {...rest} />
      {others.length > 0 && (
        <Fold title={`Earlier ancestors (${formatNumber(others.length)})`}>
          <Fields tasks={others} {...rest} />
        </Fold>
      )}
    </>
  );
}
