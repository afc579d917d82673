import { Plus, X } from "lucide-react";
import { outcomesOf, renameOutcomes } from "../../../graph/branches";
import { idMaker, type Task, type TaskOf } from "../../../graph/document";
import { changeTask } from "../../../graph/edits";
import { Button, IconButton } from "../../../ui/Button";
import { ExpressionField } from "../../prompts/TemplateField";
import { edit, updateTask, useEditor } from "../../store";
import { ChoiceField, Keyed, NameField } from "../fields";
import { addAgent } from "../parts";
import type { TaskFormProps } from "../taskForms";
import { AgentAndPrompt } from "./PromptFields";

type Condition = TaskOf<"CONDITION">;

const DECIDERS = { expression: "An expression", agent: "An agent" };
const OUTCOMES = { boolean: "True or false", choices: "One of a list" };
const MOST_CHOICES = 50;

function setDecider({ id }: Condition, decider: keyof typeof DECIDERS) {
  if (decider === "expression") return updateTask(id, { agent_id: undefined, prompt_template: undefined });
  const [first] = useEditor.getState().document.agents ?? [];
  const patch = (agent_id: string) => ({ agent_id, expression: undefined });
  if (first) return updateTask(id, patch(first.id));
  addAgent((document, agent) => changeTask(document, id, (task) => ({ ...task, ...patch(agent) }) as Task));
}

/** Connections stay on their rows, so each takes its row's new name. */
function relabel(task: Condition, choices: string[] | undefined) {
  const after = outcomesOf({ ...task, choices });
  const names = new Map(outcomesOf(task).map((outcome, row) => [outcome, after[row] ?? outcome]));
  edit(`Edit the outcomes of ${task.id}`, (document) =>
    changeTask({ ...document, tasks: renameOutcomes(document.tasks, task.id, names) }, task.id, (old) => ({
      ...old,
      choices,
    })),
  );
}

function Choices({ task }: { task: Condition }) {
  const choices = outcomesOf(task);
  function rename(row: number, name: string) {
    if (choices.includes(name)) throw new Error("Another choice has that name.");
    relabel(task, choices.with(row, name));
  }
  const add = () =>
    updateTask(task.id, {
      choices: [...choices, idMaker(choices.map((id) => ({ id })))(`choice_${choices.length + 1}`)],
    });
  return (
    <div className="stack aliases">
      {choices.map((choice, row) => (
        // Keyed by place, so that a rename keeps the row, and with it the focus.
        <div key={row} className="alias choice">
          <NameField label={`Choice ${row + 1}`} value={choice} onCommit={(name) => rename(row, name)} />
          <IconButton
            icon={X}
            label={`Remove the choice ${choice}`}
            disabled={choices.length <= 2}
            onClick={() => updateTask(task.id, { choices: choices.toSpliced(row, 1) })}
          />
        </div>
      ))}
      <div>
        <Button size="small" icon={Plus} disabled={choices.length >= MOST_CHOICES} onClick={add}>
          Add a choice
        </Button>
      </div>
    </div>
  );
}

export function ConditionForm({ task, problems }: TaskFormProps<Condition>) {
  const hasChoices = Boolean(task.choices?.length);
  return (
    <>
      <div className="field-pair">
        <ChoiceField
          label="Decided by"
          options={DECIDERS}
          value={task.agent_id ? "agent" : "expression"}
          onChange={(decider) => setDecider(task, decider)}
        />
        <ChoiceField
          label="Outcome"
          options={OUTCOMES}
          value={hasChoices ? "choices" : "boolean"}
          onChange={(kind) => relabel(task, kind === "choices" ? ["choice_1", "choice_2"] : undefined)}
        />
      </div>
      {task.agent_id && (
        <AgentAndPrompt task={task} problems={problems} placeholder="What should the agent decide?" />
      )}
      {(!task.agent_id || task.expression) && (
        <ExpressionField
          label="Expression"
          field="expression"
          placeholder={hasChoices ? "Triage.category" : "Review.score >= 8"}
          scope={{ taskId: task.id }}
          problems={problems}
          value={task.expression}
          onChange={(expression) => updateTask(task.id, { expression })}
        />
      )}
      {hasChoices && (
        <Keyed field="choices" problems={problems}>
          <Choices task={task} />
        </Keyed>
      )}
      <p className="small muted">Drag from an outcome's port on the card to the task that should then run.</p>
    </>
  );
}
