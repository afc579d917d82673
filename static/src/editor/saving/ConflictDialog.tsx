import { useState } from "react";
import type { Conflict, Side } from "../../graph/merge";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { autosave } from "./session";

const SIDES: [Side, string][] = [
  ["mine", "This tab"],
  ["theirs", "Saved elsewhere"],
];

export function ConflictDialog({ conflicts, onClose }: { conflicts: Conflict[]; onClose: () => void }) {
  const [choices, setChoices] = useState<ReadonlyMap<string, Side>>(new Map());
  const chooseAll = (side: Side) => setChoices(new Map(conflicts.map(({ key }) => [key, side])));
  // Not a form, and nothing is chosen in advance: it can appear in mid-sentence, and Enter must decide nothing.
  const complete = conflicts.every(({ key }) => choices.has(key));
  return (
    <Dialog
      wide
      title="Choose what to keep"
      description="These were changed both here and elsewhere. Every other change from both sides is kept."
      onClose={onClose}
      footer={
        <>
          {conflicts.length > 1 && <Button onClick={() => chooseAll("mine")}>All from this tab</Button>}
          {conflicts.length > 1 && <Button onClick={() => chooseAll("theirs")}>All from elsewhere</Button>}
          <Button variant="primary" disabled={!complete} onClick={() => autosave.settle(choices)}>
            Keep these
          </Button>
        </>
      }
    >
      {conflicts.map((conflict) => (
        <fieldset key={conflict.key} className="conflict">
          <legend>{conflict.subject}</legend>
          {SIDES.map(([side, name]) => (
            <label key={side}>
              <span className="checkbox">
                <input
                  type="radio"
                  name={conflict.key}
                  checked={choices.get(conflict.key) === side}
                  onChange={() => setChoices(new Map(choices).set(conflict.key, side))}
                />
                {name}
              </span>
              <span className="conflict-text" dir="auto">
                {conflict[side] || <i className="muted">Empty</i>}
              </span>
            </label>
          ))}
        </fieldset>
      ))}
    </Dialog>
  );
}
