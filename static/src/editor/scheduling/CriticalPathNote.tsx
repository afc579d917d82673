import "./scheduling.css";
import { Panel } from "@xyflow/react";
import { Route } from "lucide-react";
import type { Schemas } from "../../api/types";
import { IconButton } from "../../ui/Button";
import { formatDuration, formatNumber, plural } from "../../ui/format";
import { toggleCriticalPath, useCriticalPath } from "./criticalPath";

export function CriticalPathToggle() {
  const shown = useCriticalPath((state) => state.shown);
  return (
    <IconButton
      icon={Route}
      label="Show the critical path"
      aria-pressed={shown}
      onClick={toggleCriticalPath}
    />
  );
}

function describe({ tasks, seconds, guessed_tasks: guessed }: Schemas["CriticalPath"]) {
  if (!seconds) return "No task here calls a model or a tool.";
  const length = `Critical path: ${plural(tasks.length, "task")}, about ${formatDuration(seconds * 1000)}.`;
  return guessed ? `${length} The time of ${formatNumber(guessed)} is a guess.` : length;
}

export function CriticalPathNote() {
  const { shown, found, error } = useCriticalPath();
  return (
    shown && (
      <Panel position="bottom-left" className="canvas-tools critical-note small" role="status">
        {error ?? (found ? describe(found) : "Finding the critical path…")}
      </Panel>
    )
  );
}
