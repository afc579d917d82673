import { Pencil, Plus } from "lucide-react";
import { AUTO } from "../../graph/cast";
import type { Task } from "../../graph/document";
import { changeTask } from "../../graph/edits";
import { IconButton } from "../../ui/Button";
import { Field, Select } from "../../ui/Field";
import { updateTask, useEditor } from "../store";
import { focusField, showPanel } from "./panel";
import { addAgent } from "./parts";

interface AgentPickerProps {
  label?: string;
  taskId: string;
  value: string | undefined;
  /** Offers to leave the choice to routing. */
  routable?: boolean;
  /** The change to the task that choosing an agent makes. */
  patch(agentId: string): Partial<Task>;
}

export function AgentPicker({ label = "Agent", taskId, value = "", routable, patch }: AgentPickerProps) {
  const agents = useEditor((state) => state.document.agents) ?? [];
  const exists = agents.some(({ id }) => id === value);

  function open(agentId: string) {
    showPanel("agents", agentId);
    focusField("role");
  }
  const create = () =>
    open(
      addAgent((document, id) => changeTask(document, taskId, (task) => ({ ...task, ...patch(id) }) as Task)),
    );

  return (
    <Field label={label}>
      <div className="row agent-picker">
        <Select value={value} onChange={({ target }) => updateTask(taskId, patch(target.value))}>
          {!exists && !(routable && value === AUTO) && (
            <option value={value}>{value ? `${value} (missing)` : "Choose an agent"}</option>
          )}
          {agents.map(({ id, role }) => (
            <option key={id} value={id}>
              {role && role.toLowerCase() !== id ? `${id} · ${role}` : id}
            </option>
          ))}
          {routable && <option value={AUTO}>auto · whichever agent fits best</option>}
        </Select>
        <IconButton icon={Pencil} label="Edit this agent" disabled={!exists} onClick={() => open(value)} />
        <IconButton icon={Plus} label="Use a new agent" onClick={create} />
      </div>
    </Field>
  );
}
