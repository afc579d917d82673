import type { ComponentType } from "react";
import { Fold } from "../../ui/Fold";
import { Notice } from "../../ui/Notice";
import { StatusBadge } from "../../ui/StatusBadge";
import { describeUsage, Elapsed } from "../facts";
import type { Step } from "../run";
import { ModelStep } from "./ModelStep";
import { Facts } from "./parts";

interface StepKind {
  label: string;
  View: ComponentType<{ step: Step }>;
}

/** How each kind of step shows what it did. One that is not here shows only its status and time. */
const STEP_KINDS: Partial<Record<Step["kind"], StepKind>> = {
  model: { label: "Model call", View: ModelStep },
};

function StepEntry({ step, isLast }: { step: Step; isLast: boolean }) {
  const kind = STEP_KINDS[step.kind];
  const title = (
    <>
      <span className="step-name grow truncate">
        {kind?.label ?? step.kind}, attempt {step.attempt}
      </span>
      <span>
        <Elapsed of={step} />
      </span>
      {step.status === "interrupted" ? (
        <StatusBadge status="cancelled" label="Interrupted" />
      ) : (
        <StatusBadge status={step.status} />
      )}
    </>
  );
  return (
    <li>
      <Fold title={title} defaultOpen={isLast || step.status === "failed"}>
        {step.error && <Notice tone="warning">{step.error}</Notice>}
        <Facts
          facts={[
            ["Step", step.key],
            ["Tokens", step.status === "running" ? "–" : describeUsage(step.usage)],
          ]}
        />
        {kind && <kind.View step={step} />}
      </Fold>
    </li>
  );
}

export function StepList({ steps }: { steps: Step[] }) {
  return (
    <ol className="card-list plain-list">
      {steps.map((step) => (
        <StepEntry key={step.id} step={step} isLast={step === steps.at(-1)} />
      ))}
    </ol>
  );
}
