import type { TaskOf } from "../../../graph/document";
import { Fold } from "../../../ui/Fold";
import { updateTask } from "../../store";
import { Keyed, NumberField } from "../fields";
import { rename } from "../parts";
import type { TaskFormProps } from "../taskForms";
import { AnswerFields } from "./AnswerFields";
import { AgentAndPrompt, PreviewFold } from "./PromptFields";

export function SingleForm({ task, problems }: TaskFormProps<TaskOf<"SINGLE">>) {
  return (
    <>
      <AgentAndPrompt task={task} problems={problems} placeholder="What should the agent do?" />
      <PreviewFold task={task} />
      <Fold
        title="Answer fields and votes"
        defaultOpen={Boolean(task.output_schema) || (task.votes ?? 1) > 1}
      >
        <Keyed field="output_schema" problems={problems}>
          <AnswerFields
            schema={task.output_schema}
            onRename={(inside, old, wanted) =>
              rename({ part: "field", task_id: task.id, inside, old, new: wanted })
            }
            onChange={(output_schema) => updateTask(task.id, { output_schema })}
          />
        </Keyed>
        <NumberField
          label="Votes"
          hint="Asks this many times and takes the most common answer. A tie fails the task."
          placeholder="1"
          min={1}
          max={25}
          value={task.votes}
          onChange={(votes) => updateTask(task.id, { votes })}
        />
      </Fold>
    </>
  );
}
