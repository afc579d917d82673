import type { TaskOf } from "../../../graph/document";
import { TemplateField } from "../../prompts/TemplateField";
import { updateTask } from "../../store";
import { AgentPicker } from "../AgentPicker";
import { Keyed, NumberField } from "../fields";
import type { TaskFormProps } from "../taskForms";
import { AgentList } from "./AgentList";
import { PreviewFold, promptHint } from "./PromptFields";

export function TeamForm({ task, problems }: TaskFormProps<TaskOf<"TEAM">>) {
  const { team = {} } = task;
  const patch = (change: typeof team) => ({ team: { ...team, ...change } });
  return (
    <>
      <TemplateField
        label="Goal"
        field="team.context_template"
        size="short"
        placeholder="What should the team achieve?"
        hint={promptHint(task)}
        scope={{ taskId: task.id }}
        problems={problems}
        value={team.context_template}
        onChange={(context_template) => updateTask(task.id, patch({ context_template }))}
      />
      <Keyed field="team.leader" problems={problems}>
        <AgentPicker
          label="Leader"
          taskId={task.id}
          value={team.leader}
          patch={(leader) => patch({ leader })}
        />
      </Keyed>
      <Keyed field="team.members" problems={problems}>
        <AgentList
          label="Members"
          noun="member"
          most={50}
          taskId={task.id}
          value={team.members}
          patch={(members) => patch({ members })}
        />
      </Keyed>
      <div className="field-pair">
        <NumberField
          label="Rounds at most"
          placeholder="5"
          min={1}
          max={50}
          value={team.max_iterations}
          onChange={(max_iterations) => updateTask(task.id, patch({ max_iterations }))}
        />
        <NumberField
          label="Assignments at most"
          placeholder="20"
          min={1}
          max={200}
          value={team.max_dynamic_tasks}
          onChange={(max_dynamic_tasks) => updateTask(task.id, patch({ max_dynamic_tasks }))}
        />
      </div>
      <PreviewFold task={task} />
    </>
  );
}
