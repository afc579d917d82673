import type { TaskOf } from "../../../graph/document";
import { TemplateField } from "../../prompts/TemplateField";
import { updateTask } from "../../store";
import { AgentPicker } from "../AgentPicker";
import { ChoiceField, Keyed, NumberField } from "../fields";
import type { TaskFormProps } from "../taskForms";
import { AgentList } from "./AgentList";
import { PreviewFold, promptHint } from "./PromptFields";

const ORDERS = { sequential: "In turn", round_robin: "In turn, rotating", parallel: "All at once" };

export function DebateForm({ task, problems }: TaskFormProps<TaskOf<"DELIBERATION">>) {
  const { deliberation = {} } = task;
  const patch = (change: typeof deliberation) => ({ deliberation: { ...deliberation, ...change } });
  return (
    <>
      <TemplateField
        label="Question"
        field="deliberation.context_template"
        size="short"
        placeholder="What should they debate?"
        hint={promptHint(task)}
        scope={{ taskId: task.id }}
        problems={problems}
        value={deliberation.context_template}
        onChange={(context_template) => updateTask(task.id, patch({ context_template }))}
      />
      <Keyed field="deliberation.participants" problems={problems}>
        <AgentList
          label="Speakers"
          noun="speaker"
          ordered
          most={20}
          taskId={task.id}
          value={deliberation.participants}
          patch={(participants) => patch({ participants })}
        />
      </Keyed>
      <Keyed field="deliberation.judge" problems={problems}>
        <AgentPicker
          label="Judge"
          taskId={task.id}
          value={deliberation.judge}
          patch={(judge) => patch({ judge })}
        />
      </Keyed>
      <div className="field-pair">
        <NumberField
          label="Rounds at most"
          placeholder="3"
          min={1}
          max={50}
          value={deliberation.max_rounds}
          onChange={(max_rounds) => updateTask(task.id, patch({ max_rounds }))}
        />
        <ChoiceField
          label="They speak"
          options={ORDERS}
          value={deliberation.order ?? "sequential"}
          onChange={(order) =>
            updateTask(task.id, patch({ order: order === "sequential" ? undefined : order }))
          }
        />
      </div>
      <PreviewFold task={task} />
    </>
  );
}
