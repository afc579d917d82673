import { MousePointerClick, Workflow } from "lucide-react";
import { useEffect, useState } from "react";
import { typeOf } from "../../canvas/taskTypes";
import { titleOf } from "../../graph/document";
import { pinOf } from "../../graph/pins";
import { Button } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { Fold } from "../../ui/Fold";
import { Tabs } from "../../ui/Tabs";
import { SubgraphViewer } from "../SubgraphViewer";
import { openOverlay, selectedTask, useEditor } from "../store";
import { Settings } from "./Settings";

const SHOWN_ELSEWHERE = ["format_version", "title", "tasks", "agents", "variables", "notes", "subgraphs"];

function SelectedTask() {
  const task = useEditor(selectedTask);
  const { document, overlay } = useEditor();
  if (!task) {
    return (
      <EmptyState icon={MousePointerClick} title="No task selected">
        Select a task to read its prompt and settings.
      </EmptyState>
    );
  }
  const pin = task.type === "SUBGRAPH" && pinOf(document, task.graph);
  return (
    <div className="stack panel-body">
      <div className="row wrap">
        <h2 dir="auto">{titleOf(task)}</h2>
        <span className="badge">{typeOf(task).label}</span>
      </div>
      <Settings of={task} without={["title", "type", "position"]} />
      {pin && (
        <Button icon={Workflow} onClick={() => openOverlay("subgraph")}>
          Look inside
        </Button>
      )}
      {pin && overlay === "subgraph" && <SubgraphViewer pin={pin} />}
    </div>
  );
}

function Named({ items, none }: { items: [name: string, settings: object][]; none: string }) {
  return (
    <div className="stack panel-body">
      {!items.length && <p className="muted">{none}</p>}
      {items.map(([name, settings]) => (
        <Fold key={name} title={name} defaultOpen={items.length === 1}>
          <Settings of={settings} without={["id", "name"]} />
        </Fold>
      ))}
    </div>
  );
}

export function ReadingPanel() {
  const { document, selection } = useEditor();
  const [tab, setTab] = useState("task");
  useEffect(() => void (selection.tasks.length && setTab("task")), [selection]);
  const { agents = [], variables = [] } = document;
  const graph = (
    <div className="panel-body">
      <Settings of={document} without={SHOWN_ELSEWHERE} />
    </div>
  );
  const tabs = [
    { id: "task", label: "Task", content: <SelectedTask /> },
    {
      id: "agents",
      label: "Agents",
      content: <Named items={agents.map((each) => [each.id, each])} none="This graph has no agents." />,
    },
    {
      id: "inputs",
      label: "Inputs",
      content: (
        <Named items={variables.map((each) => [each.name, each])} none="This graph takes no inputs." />
      ),
    },
    { id: "graph", label: "Graph", content: graph },
  ];
  return (
    <div className="inspector">
      <Tabs label="Inspector sections" tabs={tabs} value={tab} onChange={setTab} />
    </div>
  );
}
