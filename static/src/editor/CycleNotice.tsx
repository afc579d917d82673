import { Panel, useConnection, ViewportPortal } from "@xyflow/react";
import { RefreshCwOff, X } from "lucide-react";
import { describeCycle } from "../graph/cycles";
import { connectionsAlong } from "../graph/document";
import { inPort, outputOf, taskBox } from "../graph/geometry";
import { pathBetween } from "../graph/routing";
import { IconButton } from "../ui/Button";
import { useEditor } from "./store";

/** The connection that was refused, drawn for as long as the message stays. */
function RefusedConnection({ cycle }: { cycle: string[] }) {
  const tasks = new Map(useEditor((state) => state.document.tasks).map((task) => [task.id, task]));
  const box = (id: string) => taskBox(tasks.get(id) ?? {});
  const refused = connectionsAlong(cycle).find(
    ({ source, target }) => !tasks.get(target)?.depends_on?.includes(source),
  );
  if (!refused) return null;
  return (
    <ViewportPortal>
      <svg className="overview" aria-hidden>
        <path
          className="connection"
          data-mark="removed"
          d={pathBetween(outputOf(tasks.get(refused.source) ?? {}), inPort(box(refused.target)))}
        />
      </svg>
    </ViewportPortal>
  );
}

export function CycleNotice() {
  const cycle = useEditor((state) => state.cycle);
  const dragging = useConnection((connection) => connection.inProgress);
  if (!cycle) return null;
  return (
    <Panel
      position="bottom-center"
      className="cycle-notice row"
      role="alert"
      data-dragging={dragging || undefined}
    >
      {!dragging && <RefusedConnection cycle={cycle} />}
      <RefreshCwOff size={16} aria-hidden />
      <div className="grow">
        <p>{dragging ? "This would make a cycle" : "Not connected: that would make a cycle"}</p>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long path scrolls */}
        <b tabIndex={0}>{describeCycle(cycle)}</b>
        <p className="small">To go round again, set “Repeat until” on a task or a subgraph.</p>
      </div>
      {!dragging && (
        <IconButton
          icon={X}
          size="small"
          label="Dismiss"
          shortcut="Esc"
          onClick={() => useEditor.setState({ cycle: null })}
        />
      )}
    </Panel>
  );
}
