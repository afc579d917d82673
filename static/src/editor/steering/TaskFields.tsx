/** The inspector's share of steering. */

import { Pencil, PinOff } from "lucide-react";
import { OriginTag } from "../../canvas/OriginTag";
import type { Task } from "../../graph/document";
import { IconButton } from "../../ui/Button";
import { Checkbox } from "../../ui/Field";
import { Fold } from "../../ui/Fold";
import { NumberField } from "../inspector/fields";
import { updateTask } from "../store";
import { openDialog } from "./commands";
import { useDoubt } from "./forecast";
import { unpin, usePins } from "./pins";

export function PinnedResult({ task }: { task: Task }) {
  const text = usePins(({ pins }) => pins.get(task.id));
  if (text === undefined) return null;
  return (
    <div className="pinned-result row">
      <OriginTag by_hand="pinned" />
      <span className="grow truncate" dir="auto">
        {text.slice(0, 200)}
      </span>
      <IconButton
        size="small"
        icon={Pencil}
        label="Edit the pinned result"
        onClick={() => openDialog("pin")}
      />
      <IconButton size="small" icon={PinOff} label="Unpin" onClick={() => unpin(task.id)} />
    </div>
  );
}

/** Below the form, so that its coming moves no field while someone types. */
export function StaleReason({ task }: { task: Task }) {
  const doubt = useDoubt(task.id);
  return (
    doubt && (
      <p className="small muted">
        <b>{doubt.verdict === "stale" ? "Stale." : "May be stale."}</b> {doubt.reason}
      </p>
    )
  );
}

export function Scheduling({ task }: { task: Task }) {
  const speculate = task.type === "CONDITION" && task.speculate;
  return (
    <Fold
      title="Breakpoint and scheduling"
      defaultOpen={Boolean(task.breakpoint || task.priority || speculate)}
    >
      <Checkbox
        label="Pause the run before this task"
        checked={Boolean(task.breakpoint)}
        onChange={({ target }) => updateTask(task.id, { breakpoint: target.checked || undefined })}
      />
      <NumberField
        label="Priority"
        hint="When tasks wait for a free slot, the highest goes first."
        placeholder="0"
        fractions
        value={task.priority}
        onChange={(priority) => updateTask(task.id, { priority })}
      />
      {task.type === "CONDITION" && (
        <div className="field">
          <Checkbox
            label="Start the likelier branch early"
            checked={Boolean(speculate)}
            onChange={({ target }) => updateTask(task.id, { speculate: target.checked || undefined })}
          />
          <p className="field-hint">
            It uses spare slots, and agents without tools. A wrong guess is paid for and discarded.
          </p>
        </div>
      )}
    </Fold>
  );
}
