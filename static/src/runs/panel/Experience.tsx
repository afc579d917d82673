import { RecallStep } from "../../memory/memorySteps";
import { may } from "../../people/access";
import { type Choice, ChoiceView } from "../../routing/ChoiceView";
import { Thumbs } from "../../routing/Thumbs";
import { useRun } from "../live/liveRun";
import type { Part, Step, TaskDetail } from "../run";
import { PartRow } from "../work/PartCard";
import { Section } from "./parts";

export function RouteStep({ step }: { step: Step }) {
  return step.result && <ChoiceView choice={step.result as Choice} unfolded />;
}

function readable(part: Part) {
  if (part.kind !== "confidence" || !part.data) return part;
  const { confidence, reason } = part.data as { confidence: number; reason: string };
  return { ...part, summary: `${confidence}: ${reason}` };
}

/** Why this agent did the work, what it was reminded of, and how sure it was. */
export function Experience({ work }: { work: TaskDetail }) {
  const run = useRun();
  const [route, recall] = ["route", "recall"].map((kind) =>
    work.steps.findLast((step) => step.kind === kind),
  );
  const doubts = work.parts.filter(({ kind }) => kind === "confidence" || kind === "handoff");
  const canBeRated = !work.trail.length && work.status === "completed" && work.agent_id && !run.rehearsal;
  return (
    <>
      {canBeRated && may(run, "run") && <Thumbs runId={run.id} taskId={work.id} />}
      {doubts.length > 0 && (
        <Section title="Confidence">
          <ol className="part-rows plain-list">
            {doubts.map((part) => (
              <PartRow key={part.key} part={readable(part)} label={part.title} />
            ))}
          </ol>
        </Section>
      )}
      {route?.result && (
        <Section title="Routed to">
          <RouteStep step={route} />
        </Section>
      )}
      {recall && (
        <Section title="Recalled">
          <RecallStep step={recall} />
        </Section>
      )}
    </>
  );
}
