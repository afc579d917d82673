import { useMutation } from "@tanstack/react-query";
import { Pause, Play, Square } from "lucide-react";
import { useState } from "react";
import { type ApiError, api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { RaiseBudget } from "../../cost/RaiseBudget";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Tooltip } from "../../ui/Tooltip";
import { toastError } from "../../ui/toasts";
import { useLiveRun, useRun } from "../live/liveRun";
import { type Run, runPath } from "../run";

type ResumeOptions = Schemas["ResumeRequestRequest"];

function useControl(action: "pause" | "cancel" | "resume", onError: (error: ApiError) => void = toastError) {
  const live = useLiveRun();
  const { id } = useRun();
  return useMutation({
    mutationFn: (options: ResumeOptions) => api.post<Run>(runPath(id, action), options),
    onSuccess: (run) => live.accept(run),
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

function Resume() {
  const [refusal, setRefusal] = useState<ApiError>();
  const resume = useControl("resume", (error) =>
    RESUME_QUESTIONS.has(error.code ?? "") ? setRefusal(error) : toastError(error),
  );
  const Question = RESUME_QUESTIONS.get(refusal?.code ?? "");
  function answer(options: ResumeOptions) {
    setRefusal(undefined);
    resume.mutate({ ...resume.variables, ...options }); // One resume may need both answers.
  }
  return (
    <>
      <Tooltip label="Go on from here. Finished work is kept.">
        <Button variant="primary" icon={Play} busy={resume.isPending} onClick={() => resume.mutate({})}>
          Resume
        </Button>
      </Tooltip>
      {refusal && Question && (
        <Question refusal={refusal} onAnswer={answer} onClose={() => setRefusal(undefined)} />
      )}
    </>
  );
}

export function RunControls() {
  const { status, request, finished_at } = useRun();
  const pause = useControl("pause");
  const cancel = useControl("cancel");
  if (status === "completed") return null;
  const canResume = finished_at !== null || status === "paused" || request === "pause";
  return (
    <>
      {!finished_at && (
        <Tooltip label="Stop at once. Finished work is kept.">
          <Button
            variant="danger"
            icon={Square}
            busy={cancel.isPending || request === "cancel"}
            onClick={() => cancel.mutate({})}
          >
            Cancel
          </Button>
        </Tooltip>
      )}
      {canResume ? (
        <Resume />
      ) : (
        <Tooltip label="Start nothing new. Calls in flight finish and are kept.">
          <Button
            icon={Pause}
            busy={pause.isPending}
            disabled={request === "cancel"}
            onClick={() => pause.mutate({})}
          >
            Pause
          </Button>
        </Tooltip>
      )}
    </>
  );
}
