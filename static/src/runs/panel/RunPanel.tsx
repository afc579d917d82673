import { CostView } from "../../cost/CostView";
import { FilesView } from "../../tools/FilesView";
import { Tabs } from "../../ui/Tabs";
import { Overview } from "./Overview";
import { RunDetails } from "./RunDetails";
import { TaskList } from "./TaskList";

const TABS = [
  { id: "overview", label: "Overview", content: <Overview /> },
  { id: "tasks", label: "Tasks", content: <TaskList /> },
  { id: "files", label: "Files", content: <FilesView /> },
  { id: "cost", label: "Cost", content: <CostView /> },
  { id: "details", label: "Details", content: <RunDetails /> },
];

export function RunPanel() {
  return <Tabs label="About this run" tabs={TABS} />;
}
