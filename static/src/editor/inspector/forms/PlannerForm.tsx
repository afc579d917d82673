import type { TaskOf } from "../../../graph/document";
import { updateTask } from "../../store";
import { NumberField } from "../fields";
import type { TaskFormProps } from "../taskForms";
import { AgentAndPrompt, PreviewFold } from "./PromptFields";

export function PlannerForm({ task, problems }: TaskFormProps<TaskOf<"PLANNER">>) {
  return (
    <>
      <AgentAndPrompt task={task} problems={problems} placeholder="What should the added tasks achieve?" />
      <NumberField
        label="New tasks at most"
        hint="They use this graph's agents, and the tasks after this one wait for them."
        placeholder="10"
        min={1}
        max={100}
        value={task.max_new_tasks}
        onChange={(max_new_tasks) => updateTask(task.id, { max_new_tasks })}
      />
      <PreviewFold task={task} />
    </>
  );
}
