import "./problems.css";
import { CircleCheck, CloudOff, TriangleAlert } from "lucide-react";
import { Popover } from "radix-ui";
import { useRef, useState } from "react";
import { Button } from "../../ui/Button";
import { plural } from "../../ui/format";
import { focusField, showPanel } from "../inspector/panel";
import { showTask, useEditor } from "../store";
import { type Problem, useChecked, useChecking } from "./checking";
import { Remedy } from "./ProblemNotes";

const AT_ONCE = 50;

function jumpTo({ task_id, agent_id, variable, field }: Problem) {
  if (task_id) showTask(task_id);
  if (agent_id) showPanel("agents", agent_id);
  else if (task_id) showPanel("task");
  else showPanel(variable ? "inputs" : "graph", variable);
  if (field) focusField(field);
}

function ProblemList({ problems }: { problems: Problem[] }) {
  const [shown, setShown] = useState(AT_ONCE);
  const jumped = useRef(false);
  function jump(problem: Problem) {
    jumped.current = true;
    jumpTo(problem);
  }
  function leaveFocusAtTheField(event: Event) {
    if (jumped.current) event.preventDefault();
    jumped.current = false;
  }
  return (
    <Popover.Content
      className="menu problem-list"
      aria-label="Problems"
      side="top"
      align="end"
      sideOffset={8}
      collisionPadding={8}
      onCloseAutoFocus={leaveFocusAtTheField}
    >
      <ul className="plain-list">
        {problems.slice(0, shown).map((problem) => (
          <li key={problem.message}>
            <Popover.Close className="problem-jump" onClick={() => jump(problem)}>
              <TriangleAlert size={14} aria-hidden />
              {problem.message}
            </Popover.Close>
            <Remedy problem={problem} />
          </li>
        ))}
      </ul>
      {problems.length > shown && (
        <Button size="small" variant="ghost" onClick={() => setShown(shown * 2)}>
          {plural(problems.length - shown, "more problem")}
        </Button>
      )}
    </Popover.Content>
  );
}

export function ProblemsButton() {
  useChecking();
  const { problems, unreachable } = useChecked();
  const isBlank = useEditor(({ document }) => !document.tasks.length);
  if (isBlank) return null; // The canvas already says what to do.
  if (!problems?.length) {
    const Icon = unreachable ? CloudOff : CircleCheck;
    return (
      <span className="no-problems row small muted" hidden={!problems && !unreachable}>
        <Icon size={14} aria-hidden />
        {unreachable ? "Not checked" : "No problems"}
      </span>
    );
  }
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button size="small" variant="danger" icon={unreachable ? CloudOff : TriangleAlert}>
          {plural(problems.length, "problem")}
          {unreachable && " when last checked"}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <ProblemList problems={problems} />
      </Popover.Portal>
    </Popover.Root>
  );
}
