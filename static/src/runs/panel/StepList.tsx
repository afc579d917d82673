import type { ComponentType } from "react";
import { OriginTag } from "../../canvas/OriginTag";
import { describeCost } from "../../cost/money";
import { RecallStep, RememberStep } from "../../memory/memorySteps";
import { Fold } from "../../ui/Fold";
import { Notice } from "../../ui/Notice";
import { StatusBadge } from "../../ui/StatusBadge";
import { describeUsage, Elapsed } from "../facts";
import type { Step } from "../run";
import { RouteStep } from "./Experience";
import { ModelStep, RepairRequest } from "./ModelStep";
import { Facts } from "./parts";
import { QuestionStep } from "./QuestionStep";
import { isNotable, isRepair, roleOf } from "./stepRoles";
import { ToolStep } from "./ToolStep";

/** A kind that is not here shows only its status and time. */
const STEP_VIEWS: Partial<Record<Step["kind"], ComponentType<{ step: Step }>>> = {
  model: ModelStep,
  tool: ToolStep,
  question: QuestionStep,
  route: RouteStep,
  recall: RecallStep,
  remember: RememberStep,
};

function StepBadge({ step }: { step: Step }) {
  if (step.status === "interrupted") return <StatusBadge status="cancelled" label="Interrupted" />;
  // The step itself completed: the tool's error is its result, and goes back to the model.
  return step.result?.failed ? (
    <StatusBadge status="failed" label="Error" />
  ) : (
    <StatusBadge status={step.status} />
  );
}

function StepEntry({ step, steps, open }: { step: Step; steps: Step[]; open: boolean }) {
  const View = STEP_VIEWS[step.kind];
  const title = (
    <>
      <span className="step-name grow truncate">
        {roleOf(step, steps)}
        {step.attempt > 1 && `, attempt ${step.attempt}`}
      </span>
      <span>
        <Elapsed of={step} />
      </span>
      <OriginTag reused={step.reused} />
      <StepBadge step={step} />
    </>
  );
  return (
    <li>
      <Fold title={title} defaultOpen={open}>
        {step.error && <Notice tone="warning">{step.error}</Notice>}
        {isRepair(step, steps) && <RepairRequest step={step} />}
        {step.kind === "model" && (
          <Facts
            facts={[
              ["Step", step.key],
              ["Model", step.name],
              ["Tokens", step.status === "running" || step.reused ? "–" : describeUsage(step.usage)],
              ["Cost", step.status === "running" ? "–" : describeCost(step)],
            ]}
          />
        )}
        {View && <View step={step} />}
      </Fold>
    </li>
  );
}

export function StepList({ steps, onlyNotable }: { steps: Step[]; onlyNotable?: boolean }) {
  return (
    <ol className="card-list plain-list">
      {steps
        .filter((step) => !onlyNotable || isNotable(step, steps))
        .map((step) => (
          <StepEntry
            key={step.id}
            step={step}
            steps={steps}
            open={!onlyNotable && (step === steps.at(-1) || step.status === "failed")}
          />
        ))}
    </ol>
  );
}
