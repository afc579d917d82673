/** The fields that several types of task share. */

import { AUTO } from "../../../graph/cast";
import type { Task, TaskOf } from "../../../graph/document";
import { RoutePreview } from "../../../routing/RoutePreview";
import { Fold } from "../../../ui/Fold";
import { Preview } from "../../prompts/Preview";
import { TemplateField } from "../../prompts/TemplateField";
import { updateTask } from "../../store";
import { AgentPicker } from "../AgentPicker";
import { Keyed } from "../fields";
import type { TaskFormProps } from "../taskForms";

export const NAMES_HINT = "Type {{ for inputs and earlier answers.";

export function promptHint({ depends_on, include_upstream }: Task) {
  const appends = depends_on?.length && include_upstream !== false;
  return appends ? `${NAMES_HINT} Parents that you do not name are appended.` : NAMES_HINT;
}

export function AgentAndPrompt({
  task,
  problems,
  placeholder,
}: TaskFormProps<TaskOf<"SINGLE" | "PLANNER" | "CONDITION">> & { placeholder: string }) {
  return (
    <>
      <Keyed field="agent_id" problems={problems}>
        <AgentPicker routable taskId={task.id} value={task.agent_id} patch={(agent_id) => ({ agent_id })} />
      </Keyed>
      <TemplateField
        label="Prompt"
        field="prompt_template"
        placeholder={placeholder}
        hint={promptHint(task)}
        scope={{ taskId: task.id }}
        problems={problems}
        value={task.prompt_template}
        onChange={(prompt_template) => updateTask(task.id, { prompt_template })}
      />
      {task.agent_id === AUTO && <RoutePreview taskId={task.id} />}
    </>
  );
}

export function PreviewFold({ task }: { task: Task }) {
  return (
    <Fold title="Preview">
      <Preview taskId={task.id} />
    </Fold>
  );
}
