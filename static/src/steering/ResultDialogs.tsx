/** The two ways to change a result: in place while nothing has seen it, or in a fork. */

import { useMutation } from "@tanstack/react-query";
import { GitFork } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { api } from "../api/client";
import { type Task, titleOf } from "../graph/document";
import { may } from "../people/access";
import { useLiveRun, useRun } from "../runs/live/liveRun";
import { type Run, runPath, type TaskDetail } from "../runs/run";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Checkbox } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { ResultField, takesWrittenResult, writtenForm } from "./ResultField";

interface ResultDialogProps {
  task: Task;
  work: TaskDetail;
  onClose(): void;
}

function useFork(task: Task) {
  const { id } = useRun();
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: (text?: string) => api.post<Run>(runPath(id, "fork"), { task: task.id, text }),
    onSuccess: (run) => navigate(`/runs/${run.id}/`),
  });
}

export function CorrectDialog({ task, work, onClose }: ResultDialogProps) {
  const [live, { id }, fork] = [useLiveRun(), useRun(), useFork(task)];
  const [text, setText] = useState(writtenForm(task, work));
  const correct = useMutation({
    mutationFn: () => api.post<Run>(runPath(id, "correct"), { task: task.id, text }),
    onSuccess(run) {
      live.accept(run);
      onClose();
    },
  });
  return (
    <Dialog
      wide
      title={`Correct ${titleOf(task)}`}
      description="The tasks after it will see this instead. The original stays on record."
      onClose={onClose}
      onSubmit={correct.mutate}
      footer={
        <>
          {correct.error?.status === 409 && (
            <Button icon={GitFork} busy={fork.isPending} onClick={() => fork.mutate(text)}>
              Fork with this result
            </Button>
          )}
          <Button type="submit" variant="primary" busy={correct.isPending}>
            Save the correction
          </Button>
        </>
      }
    >
      <ResultField
        autoFocus
        task={task}
        label="Result"
        value={text}
        error={(fork.error ?? correct.error)?.message}
        onChange={setText}
      />
    </Dialog>
  );
}

export function ForkDialog({ task, work, onClose }: ResultDialogProps) {
  const fork = useFork(task);
  const [text, setText] = useState(writtenForm(task, work));
  const canWrite = may(useRun(), "edit");
  const [isWritten, setWritten] = useState(false);
  return (
    <Dialog
      wide={isWritten}
      title={`Fork at ${titleOf(task)}`}
      description="A new run of the same version, models and inputs. This one stays as it is."
      onClose={onClose}
      onSubmit={() => fork.mutate(isWritten ? text : undefined)}
      footer={
        <Button type="submit" variant="primary" icon={GitFork} busy={fork.isPending}>
          Start the fork
        </Button>
      }
    >
      <p>
        {isWritten ? "The tasks after it go on from your result." : "It runs anew, with all that follows it."}{" "}
        Other finished work is reused at no cost.
      </p>
      {canWrite && takesWrittenResult(task) && (
        <Checkbox
          label="Write its result myself"
          checked={isWritten}
          onChange={({ target }) => setWritten(target.checked)}
        />
      )}
      {isWritten && <ResultField task={task} label="Result" value={text} onChange={setText} />}
      {fork.error && <Notice tone="danger">{fork.error.message}</Notice>}
    </Dialog>
  );
}
