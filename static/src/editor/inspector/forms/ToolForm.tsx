import type { TaskOf } from "../../../graph/document";
import { propertiesOf } from "../../../graph/jsonSchema";
import { PermissionBadge } from "../../../tools/PermissionBadge";
import { useTools } from "../../../tools/tools";
import { Field, Select } from "../../../ui/Field";
import { updateTask } from "../../store";
import { Keyed } from "../fields";
import type { TaskFormProps } from "../taskForms";
import { Arguments } from "./Arguments";
import { NAMES_HINT } from "./PromptFields";

export function ToolForm({ task, problems }: TaskFormProps<TaskOf<"TOOL">>) {
  const { data: tools = [], error, isSuccess } = useTools();
  const tool = tools.find(({ name }) => name === task.tool);

  function choose(name: string) {
    const taken = new Map(propertiesOf(tools.find((each) => each.name === name)?.parameters ?? {}));
    const kept = Object.entries(task.arguments ?? {}).filter(([key]) => taken.has(key));
    updateTask(task.id, { tool: name, arguments: Object.fromEntries(kept) });
  }

  return (
    <>
      <Keyed field="tool" problems={problems}>
        <Field label="Tool" hint={tool?.description} error={error?.message}>
          <div className="row">
            <Select value={task.tool ?? ""} onChange={({ target }) => choose(target.value)}>
              {!tool && (
                <option value={task.tool ?? ""}>
                  {task.tool ? `${task.tool}${isSuccess ? " (not set up)" : ""}` : "Choose a tool"}
                </option>
              )}
              {[...new Set(tools.map(({ server }) => server))].map((server) => (
                <optgroup key={server} label={server ? `${server} (MCP server)` : "Installed"}>
                  {tools
                    .filter((each) => each.server === server)
                    .map(({ name }) => (
                      <option key={name}>{name}</option>
                    ))}
                </optgroup>
              ))}
            </Select>
            {tool && <PermissionBadge permission={tool.permission} />}
          </div>
        </Field>
      </Keyed>
      {task.tool && (
        <Keyed field="arguments" problems={problems}>
          <div className="stack">
            <Arguments
              key={task.tool}
              taskId={task.id}
              root={tool?.parameters ?? {}}
              values={task.arguments ?? {}}
              onChange={(values) => updateTask(task.id, { arguments: values })}
            />
            <p className="small muted">{NAMES_HINT}</p>
          </div>
        </Keyed>
      )}
    </>
  );
}
