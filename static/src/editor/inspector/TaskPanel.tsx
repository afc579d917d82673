import type { ComponentType } from "react";
import type { Task } from "../../graph/document";
import { Button } from "../../ui/Button";
import { Checkbox, Field, Input } from "../../ui/Field";
import { Fold } from "../../ui/Fold";
import { Notice } from "../../ui/Notice";
import { useProblems } from "../problems/checking";
import { updateTask } from "../store";
import { Aliases } from "./Aliases";
import { Keyed, NameField, NumberField } from "./fields";
import { showPanel } from "./panel";
import { rename } from "./parts";
import { TASK_FORMS, type TaskFormProps } from "./taskForms";

export function TaskPanel({ task }: { task: Task }) {
  const problems = useProblems((problem) => problem.task_id === task.id);
  const ofAgent = problems.find((problem) => problem.agent_id);
  const Form = TASK_FORMS[task.type ?? "SINGLE"] as ComponentType<TaskFormProps> | undefined;
  const update = (patch: Partial<Task>) => updateTask(task.id, patch);
  return (
    <div className="stack panel-body">
      <div className="field-pair">
        <Field label="Title">
          <Input
            dir="auto"
            value={task.title ?? ""}
            placeholder={task.id}
            onChange={({ target }) => update({ title: target.value })}
          />
        </Field>
        <Keyed field="id" problems={problems}>
          <NameField
            label="Id"
            value={task.id}
            onCommit={(id) => rename({ part: "task", old: task.id, new: id })}
          />
        </Keyed>
      </div>
      {Form && <Form task={task} problems={problems} />}
      {ofAgent && (
        <Notice
          tone="warning"
          action={
            <Button size="small" onClick={() => showPanel("agents", ofAgent.agent_id)}>
              Open
            </Button>
          }
        >
          {ofAgent.message}
        </Notice>
      )}
      <Fold title="Earlier answers" defaultOpen={Object.keys(task.input_from ?? {}).length > 0}>
        <Checkbox
          label="Append parents that the prompt does not name"
          checked={task.include_upstream !== false}
          onChange={({ target }) => update({ include_upstream: target.checked && undefined })}
        />
        <Keyed field="input_from" problems={problems}>
          <Aliases task={task} />
        </Keyed>
      </Fold>
      <Fold title="Retries and timeout">
        <div className="field-pair">
          <NumberField
            label="Retries"
            placeholder="2"
            min={0}
            max={20}
            value={task.max_retries}
            onChange={(max_retries) => update({ max_retries })}
          />
          <NumberField
            label="Timeout in seconds"
            placeholder="600"
            min={1}
            max={86_400}
            fractions
            value={task.timeout_seconds}
            onChange={(timeout_seconds) => update({ timeout_seconds })}
          />
        </div>
      </Fold>
    </div>
  );
}
