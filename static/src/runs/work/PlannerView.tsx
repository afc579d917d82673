import type { Task } from "../../graph/document";
import { Markdown } from "../../ui/Markdown";
import { useRunState } from "../live/liveRun";
import { SaveFinalGraph } from "../page/SaveFinalGraph";
import { Section } from "../panel/parts";
import { TaskRow } from "../panel/TaskList";
import { AnswerView, Detours } from "./AnswerView";
import type { ViewProps } from "./place";

/** What a planner that has completed holds as its data. */
export interface Change {
  added?: Task[];
  connections?: [source: string, target: string][];
  dropped?: string[];
}

function Touched({ title, ids, isNested }: { title: string; ids: string[]; isNested: boolean }) {
  const tasks = useRunState((state) => state.tasks);
  if (!ids.length) return null;
  const rows = ids.flatMap((id) => tasks.get(id) ?? []).map((task) => <TaskRow key={task.id} task={task} />);
  return (
    <Section title={title}>
      {isNested ? <p>{ids.join(", ")}</p> : <div className="under-way">{rows}</div>}
    </Section>
  );
}

export function PlannerView({ work }: ViewProps) {
  if (work.status !== "completed") return <AnswerView work={work} />;
  const { added = [], dropped = [] } = (work.data ?? {}) as Change;
  const isNested = work.trail.length > 0;
  return (
    <>
      <Section title="Its reason" copy={work.summary}>
        <Markdown text={work.summary} />
      </Section>
      <Touched title="Added" ids={added.map(({ id }) => id)} isNested={isNested} />
      <Touched title="Dropped" ids={dropped} isNested={isNested} />
      <Detours work={work} />
      {!isNested && <SaveFinalGraph />}
    </>
  );
}
