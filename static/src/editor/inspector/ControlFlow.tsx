/** The folded settings that every type of task has. */

import { Plus } from "lucide-react";
import { useShallow } from "zustand/shallow";
import { ON_FAILURE } from "../../canvas/TaskMarks";
import { outcomesOf, wantedOutcomes, withGuard } from "../../graph/branches";
import { castOf } from "../../graph/cast";
import { type Document, type Task, titleOf } from "../../graph/document";
import { fallbackChain, fallbackOwners } from "../../graph/fallbacks";
import { ancestorsOf, topologyOf } from "../../graph/topology";
import { IconButton } from "../../ui/Button";
import { Checkbox, Field, Select } from "../../ui/Field";
import { Fold } from "../../ui/Fold";
import { addFallback } from "../actions";
import { ExpressionField } from "../prompts/TemplateField";
import { updateTask, useEditor } from "../store";
import { ChoiceField, Keyed, NumberField } from "./fields";
import type { TaskFormProps } from "./taskForms";

const JOINS = { any: "Any parent has completed", all: "Every parent has completed" };
const MOST_OFFERED = 200;

function conditionsBefore({ tasks }: Document, id: string) {
  const conditions = tasks.filter((task) => task.type === "CONDITION");
  if (!conditions.length) return conditions;
  const ancestors = ancestorsOf(topologyOf(tasks), id);
  return conditions.filter((condition) => ancestors.has(condition.id));
}

function Guard({ task, id, condition }: { task: Task; id: string; condition?: Task }) {
  const wanted = wantedOutcomes(task, id);
  function toggle(outcome: string, on: boolean) {
    const outcomes = on ? [...wanted, outcome] : wanted.filter((other) => other !== outcome);
    updateTask(task.id, { when: withGuard(task, id, outcomes).when });
  }
  return (
    <fieldset className="field">
      <legend className="field-label">Only if {condition ? titleOf(condition) : id} is</legend>
      <div className="row wrap options-row">
        {[...new Set([...outcomesOf(condition), ...wanted])].map((outcome) => (
          <Checkbox
            key={outcome}
            label={outcome}
            checked={wanted.includes(outcome)}
            onChange={({ target }) => toggle(outcome, target.checked)}
          />
        ))}
      </div>
    </fieldset>
  );
}

export function Branching({ task, problems }: TaskFormProps) {
  const before = useEditor(useShallow(({ document }) => conditionsBefore(document, task.id)));
  const conditions = new Map(before.map((condition) => [condition.id, condition]));
  const guarded = Object.keys(task.when ?? {});
  const ids = [...new Set([...conditions.keys(), ...guarded])];
  const joins = (task.depends_on?.length ?? 0) > 1 || task.join === "all";
  if (!ids.length && !joins) return null;
  return (
    <Fold title="When it runs" defaultOpen={guarded.length > 0 || task.join === "all"}>
      {ids.length > 0 && (
        <Keyed field="when" problems={problems}>
          <div className="stack aliases">
            {ids.map((id) => (
              <Guard key={id} task={task} id={id} condition={conditions.get(id)} />
            ))}
            <p className="small muted">With none ticked, it runs on any outcome.</p>
          </div>
        </Keyed>
      )}
      {joins && (
        <ChoiceField
          label="Runs if"
          hint="It waits for all of them either way. This matters when one is skipped."
          options={JOINS}
          value={task.join ?? "any"}
          onChange={(join) => updateTask(task.id, { join: join === "any" ? undefined : join })}
        />
      )}
    </Fold>
  );
}

export function Loops({ task, problems }: TaskFormProps) {
  const { repeat } = task;
  const isSet = Boolean(task.for_each || repeat);
  if (task.type === "PLANNER" && !isSet) return null;
  const shared = { scope: { taskId: task.id }, problems };
  return (
    <Fold title="For each and repeat" defaultOpen={isSet}>
      <ExpressionField
        {...shared}
        label="For each"
        field="for_each"
        placeholder="Plan.cities"
        hint="A list. The task runs for each {{ item }}, and gives a list of results."
        value={task.for_each}
        onChange={(for_each) => updateTask(task.id, { for_each })}
      />
      <ExpressionField
        {...shared}
        label="Repeat until"
        field="repeat.until"
        placeholder="'approved' in result"
        hint="This sees result, and the task sees its {{ previous }} one."
        value={repeat?.until}
        onChange={(until) => updateTask(task.id, { repeat: until ? { ...repeat, until } : undefined })}
      />
      {repeat && (
        <NumberField
          label="Times at most"
          placeholder="3"
          min={1}
          max={100}
          value={repeat.max}
          onChange={(max) => updateTask(task.id, { repeat: { ...repeat, max } })}
        />
      )}
    </Fold>
  );
}

/** The tasks that could stand in: they have no connections, and stand in for no other. */
function spareTasks({ tasks }: Document, task: Task) {
  const { parents, children } = topologyOf(tasks);
  const owners = fallbackOwners(tasks);
  const chain = fallbackChain(owners, task).map(({ id }) => id);
  return tasks
    .filter(
      ({ id }, n) => !parents[n]?.length && !children[n]?.length && !owners.has(id) && !chain.includes(id),
    )
    .slice(0, MOST_OFFERED)
    .map(({ id }) => id);
}

function FallbackField({ task }: { task: Task }) {
  const spares = useEditor(useShallow(({ document }) => spareTasks(document, task)));
  return (
    <Field label="Fallback" hint="An unconnected task that runs only if this one fails. It sees {{ error }}.">
      <div className="row agent-picker">
        <Select
          value={task.fallback ?? ""}
          onChange={({ target }) => updateTask(task.id, { fallback: target.value })}
        >
          <option value="">None</option>
          {[...(task.fallback ? [task.fallback] : []), ...spares].map((id) => (
            <option key={id} value={id}>
              {id}
            </option>
          ))}
        </Select>
        <IconButton icon={Plus} label="Fall back on a new task" onClick={() => addFallback(task)} />
      </div>
    </Field>
  );
}

export function Failures({ task, problems }: TaskFormProps) {
  const update = (patch: Partial<Task>) => updateTask(task.id, patch);
  const { on_failure = "block", fallback, summary_limit } = task;
  return (
    <Fold
      title="Failures and limits"
      defaultOpen={Boolean(on_failure !== "block" || fallback || summary_limit)}
    >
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
      <Keyed field="fallback" problems={problems}>
        <FallbackField task={task} />
      </Keyed>
      <ChoiceField
        label="If it fails"
        options={ON_FAILURE}
        value={on_failure}
        onChange={(on_failure) => update({ on_failure: on_failure === "block" ? undefined : on_failure })}
      />
      {(castOf(task).length > 0 || summary_limit) && (
        <Keyed field="summary_limit" problems={problems}>
          <NumberField
            label="Longest result in tokens"
            hint="The agent condenses a longer one for later tasks. The whole stays on record."
            placeholder="No limit"
            min={20}
            value={summary_limit}
            onChange={(summary_limit) => update({ summary_limit })}
          />
        </Keyed>
      )}
    </Fold>
  );
}
