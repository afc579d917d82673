/** Memory's settings in the editor. */

import { Link } from "wouter";
import { NumberField } from "../editor/inspector/fields";
import { updateGraph } from "../editor/inspector/parts";
import { updateTask, useEditor } from "../editor/store";
import { castOf } from "../graph/cast";
import { type Document, type Task, withChanges } from "../graph/document";
import { Checkbox } from "../ui/Field";
import { Fold } from "../ui/Fold";

export function GraphMemory() {
  const memory = useEditor((state) => state.document.memory);
  const graphId = useEditor((state) => state.graphId);
  const update = (patch: Document["memory"]) => updateGraph({ memory: withChanges(memory, patch) });
  return (
    <Fold title="Memory" defaultOpen={memory?.enabled}>
      <Checkbox
        label="Remember results, and recall them in later runs"
        checked={Boolean(memory?.enabled)}
        onChange={({ target }) => update({ enabled: target.checked || undefined })}
      />
      {memory?.enabled && (
        <div className="field-pair">
          <NumberField
            label="Tokens for each prompt"
            placeholder="1000"
            min={50}
            max={100_000}
            value={memory.token_budget}
            onChange={(token_budget) => update({ token_budget })}
          />
          <NumberField
            label="Memories at most"
            placeholder="5"
            min={1}
            max={50}
            value={memory.max_recalled}
            onChange={(max_recalled) => update({ max_recalled })}
          />
        </div>
      )}
      <Link className="link-button small" href={`/memory/?graph=${graphId}`}>
        See what it remembers
      </Link>
    </Fold>
  );
}

export function TaskMemory({ task }: { task: Task }) {
  const isOn = useEditor((state) => state.document.memory?.enabled);
  const recalls = castOf(task).length > 0;
  const remembers = ["SINGLE", "DELIBERATION", "TEAM", "SUBGRAPH"].includes(task.type ?? "SINGLE");
  if (!isOn || !(recalls || remembers)) return null;
  const option = (key: "recall" | "remember", label: string) => (
    <Checkbox
      label={label}
      checked={task[key] !== false}
      onChange={({ target }) => updateTask(task.id, { [key]: target.checked && undefined })}
    />
  );
  return (
    <Fold title="Memory" defaultOpen={task.recall === false || task.remember === false}>
      {recalls && option("recall", "Add relevant memories to its prompt")}
      {remembers && option("remember", "Remember its result")}
    </Fold>
  );
}
