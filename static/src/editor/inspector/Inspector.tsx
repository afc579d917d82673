import "./inspector.css";
import { MousePointerClick } from "lucide-react";
import { memo } from "react";
import { EmptyState } from "../../ui/EmptyState";
import { plural } from "../../ui/format";
import { Tabs } from "../../ui/Tabs";
import { Library } from "../library/Library";
import { selectedTask, useEditor } from "../store";
import { Agents } from "./Agents";
import { GraphSettings } from "./GraphSettings";
import { showPanel, type Tab, usePanel } from "./panel";
import { TaskPanel } from "./TaskPanel";
import { Variables } from "./Variables";

function SelectedTask() {
  const task = useEditor(selectedTask);
  const count = useEditor((state) => state.selection.tasks.length);
  // Keyed by its place and not by its id, so that a rename keeps the focus.
  if (task) return <TaskPanel key={useEditor.getState().document.tasks.indexOf(task)} task={task} />;
  return (
    <EmptyState
      icon={MousePointerClick}
      title={count ? `${plural(count, "task")} selected` : "No task selected"}
    >
      Select one task to edit its agent and prompt.
    </EmptyState>
  );
}

const TABS = [
  { id: "task", label: "Task", content: <SelectedTask /> },
  { id: "agents", label: "Agents", content: <Agents /> },
  { id: "inputs", label: "Inputs", content: <Variables /> },
  { id: "library", label: "Library", content: <Library /> },
  { id: "graph", label: "Graph", content: <GraphSettings /> },
];

export const Inspector = memo(function Inspector() {
  const tab = usePanel((panel) => panel.tab);
  return (
    <div className="inspector">
      <Tabs label="Inspector sections" tabs={TABS} value={tab} onChange={(id) => showPanel(id as Tab)} />
    </div>
  );
});
