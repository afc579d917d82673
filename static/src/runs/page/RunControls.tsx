import { ChevronsRight, Pause, Play, Square, StepForward } from "lucide-react";
import { Button, IconButton } from "../../ui/Button";
import { Tooltip } from "../../ui/Tooltip";
import { useRun } from "../live/liveRun";
import { useControl, useResume } from "./useResume";

function Resume() {
  const { resume, question } = useResume();
  return (
    <>
      <Tooltip label="Go on from here. Finished work is kept.">
        <Button variant="primary" icon={Play} busy={resume.isPending} onClick={() => resume.mutate({})}>
          Resume
        </Button>
      </Tooltip>
      {question}
    </>
  );
}

/** They stay through a step, so that the keyboard keeps its place for the next. */
function Steps() {
  const { status, course, finished_at } = useRun();
  const { resume, question } = useResume();
  if (status !== "paused" && !resume.isPending && (finished_at || !course.only)) return null;
  const isBusy = status !== "paused" || resume.isPending;
  const stepping = (step: "task" | "layer") => ({
    "aria-disabled": isBusy,
    onClick: () => isBusy || resume.mutate({ step }),
  });
  return (
    <>
      <Tooltip label="Run the next task, then pause again">
        <Button icon={StepForward} aria-label="Step one task" {...stepping("task")}>
          <span className="roomy-only">Step</span>
        </Button>
      </Tooltip>
      <IconButton variant="secondary" icon={ChevronsRight} label="Step one layer" {...stepping("layer")} />
      {question}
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
      <Steps />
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
