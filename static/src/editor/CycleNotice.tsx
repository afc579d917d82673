import { Panel, useConnection } from "@xyflow/react";
import { RefreshCwOff, X } from "lucide-react";
import { describeCycle } from "../graph/cycles";
import { IconButton } from "../ui/Button";
import { useEditor } from "./store";

export function CycleNotice() {
  const cycle = useEditor((state) => state.cycle);
  const dragging = useConnection((connection) => connection.inProgress);
  if (!cycle) return null;
  return (
    <Panel position="bottom-center" className="cycle-notice row" role="alert" data-dragging={dragging || undefined}>
      <RefreshCwOff size={16} aria-hidden />
      <div className="grow">
        <p>{dragging ? "This would make a cycle" : "Not connected, because a task cannot wait for itself"}</p>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long path scrolls */}
        <b tabIndex={0}>{describeCycle(cycle)}</b>
      </div>
      {!dragging && <IconButton icon={X} size="small" label="Dismiss" shortcut="Esc" onClick={() => useEditor.setState({ cycle: null })} />}
    </Panel>
  );
}
