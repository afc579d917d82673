import { RichText } from "../../ui/Value";
import { ModelAnswer } from "../panel/ModelStep";
import { Section } from "../panel/parts";
import { StepList } from "../panel/StepList";
import { isNotable, lastCall } from "../panel/stepRoles";
import type { TaskDetail } from "../run";

export function Result({ work, title = "Result" }: { work: TaskDetail; title?: string }) {
  return (
    work.summary && (
      <Section title={title} copy={work.summary}>
        <RichText text={work.summary} />
      </Section>
    )
  );
}

/** Whatever an agent did besides answering at once. */
export function Detours({ work }: { work: TaskDetail }) {
  return (
    work.steps.some((step) => isNotable(step, work.steps)) && (
      <Section title="Along the way">
        <StepList steps={work.steps} onlyNotable />
      </Section>
    )
  );
}

export function AnswerView({ work }: { work: TaskDetail }) {
  const call = lastCall(work.steps);
  const isBetweenTurns = call?.status === "completed" && work.status !== "completed" && !call.result?.text;
  return (
    <>
      {work.status !== "completed" && <Detours work={work} />}
      {call ? (
        !isBetweenTurns && <ModelAnswer step={call} final={work.summary} follow />
      ) : (
        <Result work={work} title="Answer" />
      )}
      {work.status === "completed" && <Detours work={work} />}
    </>
  );
}
