import type { TaskOf } from "../../../graph/document";
import { TemplateField } from "../../prompts/TemplateField";
import { updateTask } from "../../store";
import type { TaskFormProps } from "../taskForms";
import { NAMES_HINT, PreviewFold } from "./PromptFields";

export function TemplateForm({ task, problems }: TaskFormProps<TaskOf<"TEMPLATE">>) {
  return (
    <>
      <TemplateField
        label="Template"
        field="template"
        placeholder="The text that this task gives"
        hint={`${NAMES_HINT} A result that is JSON has fields.`}
        scope={{ taskId: task.id }}
        problems={problems}
        value={task.template}
        onChange={(template) => updateTask(task.id, { template })}
      />
      <PreviewFold task={task} />
    </>
  );
}
