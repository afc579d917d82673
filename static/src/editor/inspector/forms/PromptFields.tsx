/** The fields that several types of task share. */

import type { Task, TaskOf } from "../../../graph/document";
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
        <AgentPicker taskId={task.id} value={task.agent_id} patch={(agent_id) => ({ agent_id })} />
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
