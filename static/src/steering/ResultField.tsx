import { outcomesOf } from "../graph/branches";
import type { Task } from "../graph/document";
import type { TaskDetail } from "../runs/run";
import { Field, Select, Textarea } from "../ui/Field";

/** A planner changes the graph, which no text can do. */
export const takesWrittenResult = (task?: Task) => task !== undefined && task.type !== "PLANNER";

/** A recorded result, in the form in which a person would write it. */
export const writtenForm = (task: Task, { summary, data }: Pick<TaskDetail, "summary" | "data">) =>
  task.for_each && Array.isArray(data) ? JSON.stringify(data, null, 2) : summary;

function shapeOf(task: Task) {
  if (task.for_each) return "A JSON list, with an entry for each item.";
  return "output_schema" in task && task.output_schema ? "JSON, with the fields of its answer." : undefined;
}

interface ResultFieldProps {
  task: Task;
  label: string;
  value: string;
  error?: string;
  rows?: number;
  autoFocus?: boolean;
  onChange(text: string): void;
}

/** Takes a hand-written result, in the shape that the task's descendants expect. */
export function ResultField({ task, label, error, rows = 8, onChange, ...rest }: ResultFieldProps) {
  const outcomes = task.for_each ? [] : outcomesOf(task);
  return (
    <Field label={label} hint={shapeOf(task)} error={error}>
      {outcomes.length ? (
        <Select {...rest} onChange={({ target }) => onChange(target.value)}>
          {!outcomes.includes(rest.value) && <option value={rest.value}>Choose an outcome</option>}
          {outcomes.map((outcome) => (
            <option key={outcome}>{outcome}</option>
          ))}
        </Select>
      ) : (
        <Textarea dir="auto" rows={rows} {...rest} onChange={({ target }) => onChange(target.value)} />
      )}
    </Field>
  );
}
