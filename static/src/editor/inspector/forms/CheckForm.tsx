import { Hash } from "lucide-react";
import type { TaskOf } from "../../../graph/document";
import { ancestorsOf, topologyOf } from "../../../graph/topology";
import { Button } from "../../../ui/Button";
import { spell } from "../../prompts/names";
import { ExpressionField, TemplateField } from "../../prompts/TemplateField";
import { updateTask, useEditor } from "../../store";
import type { TaskFormProps } from "../taskForms";

/** Checks the report against all that its writer could have read. */
function checkNumbers(taskId: string, report: string) {
  const { tasks, variables = [] } = useEditor.getState().document;
  const sources = [
    ...[report, ...ancestorsOf(topologyOf(tasks), report)].map((id) => spell(id, "tasks")),
    ...variables.map(({ name }) => spell(name, "inputs")),
  ];
  const call = `unsupported_numbers(${sources.join(", ")})`;
  updateTask(taskId, {
    expression: `not ${call}`,
    message: `No source gives these numbers: {{ ${call} | join("; ") }}`,
  });
}

export function CheckForm({ task, problems }: TaskFormProps<TaskOf<"CHECK">>) {
  const shared = { scope: { taskId: task.id }, problems };
  return (
    <>
      <ExpressionField
        {...shared}
        label="Must hold"
        field="expression"
        placeholder="Review.score >= 8"
        value={task.expression}
        onChange={(expression) => updateTask(task.id, { expression })}
      />
      <TemplateField
        {...shared}
        label="Message if it does not"
        field="message"
        size="short"
        placeholder="The score was only {{ Review.score }}."
        value={task.message}
        onChange={(message) => updateTask(task.id, { message })}
      />
      <div className="field">
        <span className="field-label">A ready check</span>
        <div className="row wrap">
          {task.depends_on?.slice(0, 5).map((report) => (
            <Button
              key={report}
              size="small"
              icon={Hash}
              className="remedy"
              onClick={() => checkNumbers(task.id, report)}
            >
              <span className="truncate">Check the numbers in {report}</span>
            </Button>
          ))}
        </div>
        <p className="field-hint">
          {!task.depends_on?.length && "Connect a report first. "}
          Each number in the report must appear in an input or a task before it, allowing for rounding.
        </p>
      </div>
    </>
  );
}
