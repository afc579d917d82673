import { useMutation } from "@tanstack/react-query";
import { History, Pin, PinOff } from "lucide-react";
import { useState } from "react";
import { type Task, titleOf } from "../../graph/document";
import { ResultField } from "../../steering/ResultField";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { useStaleness } from "./forecast";
import { usePastResult } from "./pastRuns";
import { setPin, unpin, usePins } from "./pins";

export function PinDialog({ task, onClose }: { task: Task; onClose(): void }) {
  const pinned = usePins(({ pins }) => pins.get(task.id));
  const [text, setText] = useState(pinned ?? "");
  // A stand-in's text never feeds a real run.
  const last = usePastResult(
    useStaleness(({ sourceId, rehearsal }) => (rehearsal ? undefined : sourceId)),
    task,
  );
  const pin = useMutation({ mutationFn: () => setPin(task.id, text), onSuccess: onClose });
  function remove() {
    unpin(task.id);
    onClose();
  }
  return (
    <Dialog
      wide
      title={`Pin a result for ${titleOf(task)}`}
      description="It stands in for the task in runs that you start from the editor, and in no others."
      onClose={onClose}
      onSubmit={pin.mutate}
      footer={
        <>
          {last !== undefined && (
            <Button icon={History} onClick={() => setText(last)}>
              Use the last run's
            </Button>
          )}
          {pinned !== undefined && (
            <Button icon={PinOff} onClick={remove}>
              Unpin
            </Button>
          )}
          <Button type="submit" variant="primary" icon={Pin} busy={pin.isPending}>
            Pin
          </Button>
        </>
      }
    >
      <ResultField
        autoFocus
        task={task}
        label="Result"
        value={text}
        error={pin.error?.message}
        onChange={setText}
      />
    </Dialog>
  );
}
