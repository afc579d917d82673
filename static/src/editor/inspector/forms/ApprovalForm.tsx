import type { TaskOf } from "../../../graph/document";
import { TemplateField } from "../../prompts/TemplateField";
import { updateTask } from "../../store";
import type { TaskFormProps } from "../taskForms";
import { PreviewFold } from "./PromptFields";

export function ApprovalForm({ task, problems }: TaskFormProps<TaskOf<"APPROVAL">>) {
  return (
    <>
      <TemplateField
        label="Question"
        field="prompt_template"
        size="short"
        placeholder="Is this ready to send?"
        hint="The person reviews the parents' results, or this text if it quotes one. Rejecting fails the task."
        scope={{ taskId: task.id }}
        problems={problems}
        value={task.prompt_template}
        onChange={(prompt_template) => updateTask(task.id, { prompt_template })}
      />
      <PreviewFold task={task} />
    </>
  );
}
