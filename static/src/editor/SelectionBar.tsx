import { BetweenHorizontalStart } from "lucide-react";
import { memo } from "react";
import { ancestorsOf, descendantsOf, topologyOf } from "../graph/topology";
import { IconButton } from "../ui/Button";
import { formatNumber } from "../ui/format";
import { describeSelection, insertTask } from "./actions";
import { CommandButton } from "./CommandButton";
import { COMMANDS } from "./commands";
import { TaskMenu } from "./steering/TaskMenu";
import { select, sizeOf, useEditor } from "./store";

/** The legend for the colours that selecting a task gives to its relatives. */
function Relatives({ id }: { id: string }) {
  const topology = useEditor((state) => topologyOf(state.document.tasks));
  const kinds = { upstream: ancestorsOf(topology, id), downstream: descendantsOf(topology, id) };
  return Object.entries(kinds).map(
    ([kind, ids]) =>
      ids.size > 0 && (
        <button
          key={kind}
          type="button"
          className="relatives"
          data-kind={kind}
          title={`Select it with all that is ${kind}`}
          onClick={() => select({ tasks: [id, ...ids] })}
        >
          {formatNumber(ids.size)} {kind}
        </button>
      ),
  );
}

export const SelectionBar = memo(function SelectionBar() {
  const selection = useEditor((state) => state.selection);
  if (!sizeOf(selection)) return null;
  const task = selection.tasks.length === 1 ? selection.tasks[0] : undefined;
  const connection = sizeOf(selection) === 1 ? selection.connections[0] : undefined;
  const name = connection ? `${connection.source} → ${connection.target}` : describeSelection(selection);
  return (
    <fieldset className="canvas-tools selection-bar" aria-label="Selection">
      {task ? <Relatives id={task} /> : <span className="selection-name truncate">{name}</span>}
      <hr />
      {task && <TaskMenu />}
      {task && <CommandButton command={COMMANDS.addTask} />}
      {task && <CommandButton command={COMMANDS.connect} />}
      {connection ? (
        <IconButton
          icon={BetweenHorizontalStart}
          label="Insert a task here"
          onClick={() => insertTask(connection)}
        />
      ) : (
        <CommandButton command={COMMANDS.duplicate} />
      )}
      <CommandButton command={COMMANDS.remove} />
    </fieldset>
  );
});
