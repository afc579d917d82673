import type { ReactNode } from "react";
import { Fold } from "../../ui/Fold";
import { formatDate } from "../../ui/format";
import { Loaded } from "../../ui/Loading";
import { Verbatim } from "../../ui/Value";
import type { Step } from "../run";
import { Facts } from "./parts";
import { useStepDetail } from "./stepDetail";

const APPROVALS: Record<string, string> = {
  approve: "Approved",
  edit: "Edited and approved",
  reject: "Rejected",
};

/** The record of a question. An open one is answered in its QuestionCard. */
export function QuestionStep({ step }: { step: Step }) {
  const { option = "", text = "", answered_by = "" } = (step.result ?? {}) as Record<string, string>;
  const reply = [APPROVALS[option] ?? option, option !== "edit" && text].filter(Boolean).join(": ");
  const answer: [string, ReactNode][] = [
    ["Answer", reply],
    ["By", `${answered_by}, ${step.finished_at ? formatDate(step.finished_at) : ""}`],
  ];
  return (
    <Loaded query={useStepDetail(step)}>
      {({ request }) => (
        <>
          <Facts facts={[["Question", String(request.text)], ...(step.result ? answer : [])]} />
          {Boolean(request.detail) && (
            <Fold title="What was shown">
              <Verbatim text={String(request.detail)} />
            </Fold>
          )}
        </>
      )}
    </Loaded>
  );
}
