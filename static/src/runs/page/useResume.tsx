import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type ApiError, api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { RaiseBudget } from "../../cost/RaiseBudget";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { toastError } from "../../ui/toasts";
import { useLiveRun, useRun } from "../live/liveRun";
import { type Run, runPath } from "../run";

type ResumeOptions = Schemas["ResumeRequestRequest"];

export function useControl(
  action: "pause" | "cancel" | "resume",
  onError: (error: ApiError) => void = toastError,
) {
  const live = useLiveRun();
  const { id } = useRun();
  return useMutation({
    mutationFn: (options: ResumeOptions) => api.post<Run>(runPath(id, action), options),
    onSuccess(reply) {
      live.accept(reply);
      // No event tells of a step, and the first events of one can overtake this reply.
      live.store.setState(({ run }) => ({ run: { ...run, course: reply.course } }));
    },
    onError,
  });
}

interface ResumeQuestionProps {
  refusal: ApiError;
  onAnswer: (options: ResumeOptions) => void;
  onClose: () => void;
}

function BudgetQuestion({ refusal, onAnswer, onClose }: ResumeQuestionProps) {
  const { budget_used, token_budget, usd_used, usd_budget } = useRun();
  return (
    <RaiseBudget
      of="run"
      reason={refusal.message}
      tokens={budget_used >= token_budget ? budget_used : undefined}
      dollars={usd_used >= usd_budget ? usd_used : undefined}
      onRaise={onAnswer}
      onClose={onClose}
    />
  );
}

function ModelsQuestion({ refusal, onAnswer, onClose }: ResumeQuestionProps) {
  return (
    <Dialog
      title="The models have changed"
      description={refusal.message}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Not now</Button>
          <Button variant="primary" onClick={() => onAnswer({ use_current_models: true })}>
            Resume with the current models
          </Button>
        </>
      }
    >
      Finished tasks keep their answers.
    </Dialog>
  );
}

const RESUME_QUESTIONS = new Map([
  ["budget_spent", BudgetQuestion],
  ["models_changed", ModelsQuestion],
]);

/** `question` is the dialog to show while the server wants something settled first. */
export function useResume() {
  const [refusal, setRefusal] = useState<ApiError>();
  const resume = useControl("resume", (error) =>
    RESUME_QUESTIONS.has(error.code ?? "") ? setRefusal(error) : toastError(error),
  );
  const Question = RESUME_QUESTIONS.get(refusal?.code ?? "");
  function answer(options: ResumeOptions) {
    setRefusal(undefined);
    resume.mutate({ ...resume.variables, ...options }); // One resume may need both answers.
  }
  const question = refusal && Question && (
    <Question refusal={refusal} onAnswer={answer} onClose={() => setRefusal(undefined)} />
  );
  return { resume, question };
}
