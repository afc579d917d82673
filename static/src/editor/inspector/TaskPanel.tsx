import type { ComponentType } from "react";
import type { Task } from "../../graph/document";
import { idForTitle } from "../../graph/naming";
import { TaskMemory } from "../../memory/MemoryFields";
import { Button } from "../../ui/Button";
import { Checkbox, Field, Input } from "../../ui/Field";
import { Fold } from "../../ui/Fold";
import { Notice } from "../../ui/Notice";
import { toastError } from "../../ui/toasts";
import { useProblems } from "../problems/checking";
import { PinnedResult, Scheduling, StaleReason } from "../steering/TaskFields";
import { updateTask } from "../store";
import { Aliases } from "./Aliases";
import { Branching, Failures, Loops } from "./ControlFlow";
import { Keyed, NameField } from "./fields";
import { showPanel } from "./panel";
import { freeName, rename } from "./parts";
import { TypeMenu } from "./TypeMenu";
import { TASK_FORMS, type TaskFormProps } from "./taskForms";

/** Only a prompt has parents appended to it. */
const hasPrompt = (task: Task) =>
  task.type === "CONDITION"
    ? Boolean(task.agent_id)
    : !["TEMPLATE", "TOOL", "CHECK", "SUBGRAPH"].includes(task.type ?? "");

export function TaskPanel({ task }: { task: Task }) {
  const problems = useProblems((problem) => problem.task_id === task.id);
  const ofAgent = problems.find((problem) => problem.agent_id);
  const Form = TASK_FORMS[task.type ?? "SINGLE"] as ComponentType<TaskFormProps>;
  const update = (patch: Partial<Task>) => updateTask(task.id, patch);
  // Prompts and messages say the id, where `task_2` would mean nothing.
  function nameAfterTitle() {
    const wanted = idForTitle(task.id, task.title);
    if (wanted && wanted !== task.id)
      rename({ part: "task", old: task.id, new: freeName(wanted) }).catch(toastError);
  }
  return (
    <div className="stack panel-body">
      <TypeMenu task={task} />
      <PinnedResult task={task} />
      <div className="field-pair">
        <Field label="Title">
          <Input
            dir="auto"
            value={task.title ?? ""}
            placeholder={task.id}
            onChange={({ target }) => update({ title: target.value })}
            onBlur={nameAfterTitle}
            onKeyDown={({ key, nativeEvent }) =>
              key === "Enter" && !nativeEvent.isComposing && nameAfterTitle()
            }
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
      <Form task={task} problems={problems} />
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
        {hasPrompt(task) && (
          <Checkbox
            label="Append parents that the prompt does not name"
            checked={task.include_upstream !== false}
            onChange={({ target }) => update({ include_upstream: target.checked && undefined })}
          />
        )}
        <Keyed field="input_from" problems={problems}>
          <Aliases task={task} />
        </Keyed>
      </Fold>
      <Branching task={task} problems={problems} />
      <Loops task={task} problems={problems} />
      <TaskMemory task={task} />
      <Failures task={task} problems={problems} />
      <Scheduling task={task} />
      <StaleReason task={task} />
    </div>
  );
}
