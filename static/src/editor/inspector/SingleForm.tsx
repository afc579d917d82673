import type { Schemas } from "../../api/types";
import { Fold } from "../../ui/Fold";
import { Preview } from "../prompts/Preview";
import { TemplateField } from "../prompts/TemplateField";
import { updateTask } from "../store";
import { AgentPicker } from "./AgentPicker";
import { Keyed } from "./fields";
import type { TaskFormProps } from "./taskForms";

export function SingleForm({ task, problems }: TaskFormProps<Schemas["SingleTask"]>) {
  const appends = task.depends_on?.length && task.include_upstream !== false;
  return (
    <>
      <Keyed field="agent_id" problems={problems}>
        <AgentPicker taskId={task.id} value={task.agent_id} patch={(agent_id) => ({ agent_id })} />
      </Keyed>
      <TemplateField
        label="Prompt"
        field="prompt_template"
        placeholder="What should the agent do?"
        hint={`Type {{ for inputs and earlier answers.${appends ? " Parents that you do not name are appended." : ""}`}
        scope={{ taskId: task.id }}
        problems={problems}
        value={task.prompt_template}
        onChange={(prompt_template) => updateTask(task.id, { prompt_template })}
      />
      <Fold title="Preview">
        <Preview taskId={task.id} />
      </Fold>
    </>
  );
}
