import { Fold } from "../../ui/Fold";
import { Notice } from "../../ui/Notice";
import { RichText, Verbatim } from "../../ui/Value";
import { useRunState } from "../live/liveRun";
import { useRunGraph } from "../page/runGraph";
import { Facts, Section } from "../panel/parts";
import { QuestionStep } from "../panel/QuestionStep";
import { TaskRow } from "../panel/TaskList";
import { ToolStep } from "../panel/ToolStep";
import { Detours, Result } from "./AnswerView";
import type { ViewProps } from "./place";

const MOST_BRANCHES = 50;

function Branches({ of: id }: { of: string }) {
  const { document } = useRunGraph();
  const tasks = useRunState((state) => state.tasks);
  const guarded = document.tasks.filter(({ when = {} }) => Object.hasOwn(when, id)).slice(0, MOST_BRANCHES);
  return (
    guarded.length > 0 && (
      <Section title="Branches">
        <div className="under-way">
          {guarded.map((branch) => {
            const task = tasks.get(branch.id);
            return (
              task && (
                <TaskRow key={task.id} task={task} note={`if ${[branch.when?.[id]].flat().join(" or ")}`} />
              )
            );
          })}
        </div>
      </Section>
    )
  );
}

export function ConditionView({
  work,
  definition: { agent_id, expression, choices },
}: ViewProps<"CONDITION">) {
  return (
    <>
      <Facts
        facts={[agent_id ? ["Decided by", agent_id] : ["Expression", <code key="test">{expression}</code>]]}
      />
      <Section title="Outcome">
        <ul className="row wrap plain-list">
          {(choices?.length ? choices : ["true", "false"]).map((choice) => (
            <li key={choice} className="choice" aria-current={choice === work.summary}>
              {choice}
              {choice === work.summary && <span className="visually-hidden"> (chosen)</span>}
            </li>
          ))}
        </ul>
      </Section>
      {!work.trail.length && <Branches of={work.id} />}
      <Detours work={work} />
    </>
  );
}

export function CheckView({ work, definition }: ViewProps<"CHECK">) {
  return (
    <>
      {work.data === true && <Notice tone="success">{work.summary}</Notice>}
      <Section title="What must hold">
        <Verbatim text={definition.expression ?? ""} />
      </Section>
    </>
  );
}

export function ApprovalView({ work }: ViewProps) {
  const asked = work.steps.at(-1);
  return (
    <>
      {asked?.result && <QuestionStep step={asked} />}
      <Result work={work} title="Passed on" />
    </>
  );
}

export function ResultView({ work, definition }: ViewProps<"TEMPLATE">) {
  return (
    <>
      {work.status === "completed" && !work.summary && <p className="muted">The template gave no text.</p>}
      <Result work={work} />
      <Fold title="Template">
        <Verbatim text={definition.template ?? ""} />
      </Fold>
    </>
  );
}

export function ToolView({ work }: ViewProps) {
  const call = work.steps.findLast(({ kind }) => kind === "tool");
  return call ? <ToolStep step={call} /> : work.summary && <RichText text={work.summary} exact />;
}
