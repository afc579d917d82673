import { Plus, X } from "lucide-react";
import { useMemo } from "react";
import type { Task } from "../../graph/document";
import { ancestorsOf, topologyOf } from "../../graph/topology";
import { Button, IconButton } from "../../ui/Button";
import { Field, Select } from "../../ui/Field";
import { updateTask, useEditor } from "../store";
import { NameField } from "./fields";
import { freeName, rename } from "./parts";

export function Aliases({ task }: { task: Task }) {
  const topology = useEditor((state) => topologyOf(state.document.tasks));
  const ancestors = useMemo(() => [...ancestorsOf(topology, task.id)], [topology, task.id]);
  // Made once, since there may be thousands and this renders with every keystroke in the prompt.
  const options = useMemo(
    () =>
      ancestors.map((id) => (
        <option key={id} value={id}>
          {id}
        </option>
      )),
    [ancestors],
  );
  const aliases = Object.entries(task.input_from ?? {});
  const store = (entries: [string, string][]) =>
    updateTask(task.id, { input_from: Object.fromEntries(entries) });
  return (
    <div className="stack aliases">
      {aliases.map(([alias, source], n) => (
        // Keyed by place, so that a rename keeps the row, and with it the focus.
        <div key={n} className="alias">
          <NameField
            label="Alias"
            value={alias}
            onCommit={(name) => rename({ part: "alias", task_id: task.id, old: alias, new: name })}
          />
          <Field label="Stands for">
            <Select value={source} onChange={({ target }) => store(aliases.with(n, [alias, target.value]))}>
              {!ancestors.includes(source) && <option value={source}>{source} (not connected)</option>}
              {options}
            </Select>
          </Field>
          <IconButton
            icon={X}
            label={`Remove the alias ${alias}`}
            onClick={() => store(aliases.toSpliced(n, 1))}
          />
        </div>
      ))}
      <div className="row">
        <Button
          size="small"
          icon={Plus}
          disabled={!ancestors.length}
          onClick={() => store([...aliases, [freeName("answer"), ancestors[0] as string]])}
        >
          Add an alias
        </Button>
        <span className="small muted">
          {ancestors.length ? "Another name for an earlier answer." : "Connect an earlier task first."}
        </span>
      </div>
    </div>
  );
}
