import { ArrowUp, Pencil, Plus, X } from "lucide-react";
import { useId, useState } from "react";
import type { Task } from "../../../graph/document";
import { changeTask } from "../../../graph/edits";
import { Button, IconButton } from "../../../ui/Button";
import { Input } from "../../../ui/Field";
import { edit, updateTask, useEditor } from "../../store";
import { focusField, showPanel } from "../panel";

interface AgentListProps {
  label: string;
  /** What one of them is called. */
  noun: string;
  taskId: string;
  value: string[] | undefined;
  most: number;
  ordered?: boolean;
  /** The change to the task that a new list makes. */
  patch(ids: string[]): Partial<Task>;
}

/** Several of the graph's agents. A name that no agent has makes a new one. */
export function AgentList({ label, noun, taskId, value = [], most, ordered, patch }: AgentListProps) {
  const agents = useEditor((state) => state.document.agents) ?? [];
  const [typed, setTyped] = useState("");
  const listId = useId();
  const name = typed.trim();
  const known =
    agents.find(({ id }) => id === name) ?? agents.find(({ id }) => id.toLowerCase() === name.toLowerCase());
  const id = known?.id ?? name;
  const canAdd = name && !value.includes(id) && value.length < most;
  const store = (ids: string[]) => updateTask(taskId, patch(ids));

  function add() {
    edit(`Add ${id} to ${taskId}`, (document) =>
      changeTask(
        { ...document, agents: known ? agents : [...agents, { id, role: id }] },
        taskId,
        (task) => ({ ...task, ...patch([...value, id]) }) as Task,
      ),
    );
    setTyped("");
  }
  function open(agentId: string) {
    showPanel("agents", agentId);
    focusField("role");
  }

  return (
    <fieldset className="field agent-list">
      <legend className="field-label">{label}</legend>
      {value.length > 0 && (
        <ul className="plain-list">
          {[...new Set(value)].map((each, n, all) => {
            const agent = agents.find((other) => other.id === each);
            return (
              <li key={each} className="row">
                <b className="truncate">{each}</b>
                <span className="grow truncate small muted">
                  {agent ? agent.role !== each && agent.role : "(missing)"}
                </span>
                {ordered && n > 0 && (
                  <IconButton
                    size="small"
                    icon={ArrowUp}
                    label={`Move ${each} up`}
                    onClick={() => store(all.toSpliced(n, 1).toSpliced(n - 1, 0, each))}
                  />
                )}
                <IconButton
                  size="small"
                  icon={Pencil}
                  label={`Edit ${each}`}
                  disabled={!agent}
                  onClick={() => open(each)}
                />
                <IconButton
                  size="small"
                  icon={X}
                  label={`Remove ${each}`}
                  onClick={() => store(all.toSpliced(n, 1))}
                />
              </li>
            );
          })}
        </ul>
      )}
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          if (canAdd) add();
        }}
      >
        <Input
          list={listId}
          maxLength={200}
          aria-label={`Add a ${noun}`}
          placeholder={value.length < most ? "An agent, or a new name" : `${most} is the most`}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <datalist id={listId}>
          {agents
            .filter((agent) => !value.includes(agent.id))
            .map((agent) => (
              <option key={agent.id} value={agent.id} label={agent.role} />
            ))}
        </datalist>
        <Button type="submit" icon={Plus} disabled={!canAdd}>
          {name && !known ? "Create" : "Add"}
        </Button>
      </form>
    </fieldset>
  );
}
