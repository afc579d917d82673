import { Link2, Plus } from "lucide-react";
import { Button } from "../../ui/Button";
import { connectTasks } from "../actions";
import { addVariable } from "../inspector/parts";
import type { Problem } from "./checking";

const MOST_SHOWN = 5;

/** A button that mends the problem, if one can. */
export function Remedy({ problem: { connect, code, name } }: { problem: Problem }) {
  if (connect) {
    return (
      <Button size="small" icon={Link2} className="remedy" onClick={() => connectTasks(connect)}>
        <span className="truncate">
          Connect {connect.source} → {connect.target}
        </span>
      </Button>
    );
  }
  if (code !== "unknown_name" || !name) return null;
  return (
    <Button size="small" icon={Plus} className="remedy" onClick={() => addVariable(name)}>
      <span className="truncate">Add the input “{name}”</span>
    </Button>
  );
}

/** Problems beside the field that they are about. */
export function ProblemNotes({ problems, id }: { problems: Problem[]; id?: string }) {
  return (
    <div id={id} className="problem-notes" aria-live="polite">
      {problems.slice(0, MOST_SHOWN).map((problem) => (
        <div key={problem.message}>
          <p className="field-error">{problem.message}</p>
          <Remedy problem={problem} />
        </div>
      ))}
    </div>
  );
}
