import { ArrowLeft, Workflow } from "lucide-react";
import { useState } from "react";
import { ReadOnlyCanvas } from "../canvas/ReadOnlyCanvas";
import { typeOf } from "../canvas/taskTypes";
import { titleOf } from "../graph/document";
import { type Pin, pinOf } from "../graph/pins";
import { titleOfGraph } from "../home/graphs";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { openOverlay } from "./store";

/** The pinned copy that a SUBGRAPH task runs, and those that it runs in turn. */
export function SubgraphViewer({ pin }: { pin: Pin }) {
  const [trail, setTrail] = useState([pin]);
  const [selectedId, setSelectedId] = useState<string | null>(null);
  const { document, version } = trail.at(-1) ?? pin;
  const task = document.tasks.find(({ id }) => id === selectedId);
  const inner = task?.type === "SUBGRAPH" ? pinOf(document, task.graph) : undefined;
  function go(next: Pin[]) {
    setTrail(next);
    setSelectedId(null);
  }
  return (
    <Dialog
      wide
      title={trail.map((each) => titleOfGraph(each.document)).join(" › ")}
      description={`The pinned copy${version ? `, from version ${version}` : ""}. To change it, edit the saved graph and update the pin.`}
      onClose={() => openOverlay(null)}
    >
      <div className="subgraph-canvas">
        <ReadOnlyCanvas
          key={trail.length}
          document={document}
          selectedId={selectedId}
          onSelect={setSelectedId}
        />
      </div>
      <div className="row subgraph-caption">
        {trail.length > 1 && (
          <Button size="small" icon={ArrowLeft} onClick={() => go(trail.slice(0, -1))}>
            Back
          </Button>
        )}
        <p className="grow">
          {task && <b>{titleOf(task)} </b>}
          <span className="muted" dir="auto">
            {task ? typeOf(task).gist(task) : "Select a task to read it."}
          </span>
        </p>
        {inner && (
          <Button size="small" icon={Workflow} onClick={() => go([...trail, inner])}>
            Open
          </Button>
        )}
      </div>
    </Dialog>
  );
}
