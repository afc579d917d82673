import { Field, Input, Select, Textarea } from "../../ui/Field";
import { selectedTask, updateTask, useEditor } from "../store";

export function Inspector() {
  const task = useEditor(selectedTask);
  const agents = useEditor((state) => state.document.agents);
  if (!task) return <p className="empty-state muted">Select a task to edit it.</p>;
  return (
    <div className="stack page-body">
      <Field label="Title">
        <Input
          value={task.title ?? ""}
          placeholder={task.id}
          onChange={({ target }) => updateTask(task.id, { title: target.value })}
        />
      </Field>
      <Field label="Agent">
        <Select
          value={task.agent_id}
          onChange={({ target }) => updateTask(task.id, { agent_id: target.value })}
        >
          {agents?.map(({ id }) => (
            <option key={id}>{id}</option>
          ))}
        </Select>
      </Field>
      <Field label="Prompt">
        <Textarea
          rows={10}
          value={task.prompt_template ?? ""}
          onChange={({ target }) => updateTask(task.id, { prompt_template: target.value })}
        />
      </Field>
    </div>
  );
}
