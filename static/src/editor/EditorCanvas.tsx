import { Panel, SelectionMode } from "@xyflow/react";
import { Magnet, Workflow } from "lucide-react";
import { useCallback, useEffect, useMemo, useState } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useCamera } from "../canvas/camera";
import type { CanvasNode } from "../canvas/elements";
import { GraphCanvas, NODE_TYPES } from "../canvas/GraphCanvas";
import { type Connection, same } from "../graph/document";
import { extract } from "../graph/edits";
import { boundsOf, boxesOf, GRID } from "../graph/geometry";
import { pinOf } from "../graph/pins";
import { Button, IconButton } from "../ui/Button";
import { EmptyState } from "../ui/EmptyState";
import { CommandButton } from "./CommandButton";
import { CycleNotice } from "./CycleNotice";
import { COMMANDS } from "./commands";
import { EditableNote } from "./EditableNote";
import { focusCanvas, focusInspector } from "./focus";
import { useConnecting } from "./gestures/connecting";
import { useDropping } from "./gestures/dropping";
import { useMoving } from "./gestures/moving";
import { Palette } from "./Palette";
import { SelectionBar } from "./SelectionBar";
import { CriticalPathNote, CriticalPathToggle } from "./scheduling/CriticalPathNote";
import { useCriticalTasks } from "./scheduling/criticalPath";
import { EditorCard } from "./steering/EditorCard";
import { onNodeContextMenu } from "./steering/TaskMenu";
import { openOverlay, select, useEditor } from "./store";

const useSnapping = create(persist(() => ({ snapping: true }), { name: "swarm-snapping" }));

const EDITING = {
  nodeTypes: { ...NODE_TYPES, task: EditorCard, note: EditableNote },
  onNodeContextMenu,
  nodesDraggable: true,
  nodesConnectable: true,
  selectionMode: SelectionMode.Partial,
  snapGrid: [GRID, GRID] as [number, number],
  onNodeDoubleClick(_: unknown, node: CanvasNode) {
    if (node.type === "note") useEditor.setState({ editingNote: node.data.note.id });
    else if (node.data.task.type === "SUBGRAPH" && pinOf(useEditor.getState().document, node.data.task.graph))
      openOverlay("subgraph");
    else focusInspector();
  },
};

function Tools() {
  const { snapping } = useSnapping();
  return (
    <>
      <hr />
      <CommandButton command={COMMANDS.tidy} />
      <IconButton
        icon={Magnet}
        label="Snap to the grid"
        aria-pressed={snapping}
        onClick={() => useSnapping.setState({ snapping: !snapping })}
      />
      <CriticalPathToggle />
    </>
  );
}

function FirstTask() {
  const camera = useCamera();
  function add() {
    COMMANDS.addTask.run(camera);
    focusCanvas();
  }
  return (
    <Panel position="top-center" className="first-task">
      <EmptyState
        icon={Workflow}
        title="Start with a task"
        actions={
          <>
            <Button onClick={add}>
              Add a task <kbd>N</kbd>
            </Button>
            <Button onClick={COMMANDS.describe.run}>
              Describe it <kbd>D</kbd>
            </Button>
          </>
        }
      >
        Drag one in from the palette. Then drag from its right-hand dot to add the task that comes next.
      </EmptyState>
    </Panel>
  );
}

const TOOLS = <Tools />;

export function EditorCanvas() {
  const { document, selection, cycle, problems, reveal } = useEditor();
  const { snapping } = useSnapping();
  const camera = useCamera();
  const critical = useCriticalTasks();
  const [insertion, setInsertion] = useState<Connection | null>(null);
  const onInsertion = useCallback(
    (next: Connection | null) => setInsertion((old) => (same(old, next) ? old : next)),
    [],
  );
  const { moving, onNodesChange } = useMoving(onInsertion);
  const [connecting, dropping] = [useConnecting(), useDropping(onInsertion)];
  const flow = useMemo(
    () => ({ ...EDITING, ...connecting, ...dropping, onNodesChange, snapToGrid: snapping }),
    [connecting, dropping, onNodesChange, snapping],
  );

  useEffect(() => {
    if (!reveal) return;
    const { document, selection } = useEditor.getState();
    const boxes = boxesOf(extract(document, selection));
    if (boxes.length) camera.reveal(boundsOf(boxes));
  }, [reveal, camera]);

  return (
    <GraphCanvas
      {...{ document, selection, cycle, critical, problems, insertion, moving, flow }}
      onSelect={select}
      tools={TOOLS}
    >
      <Panel position="top-left" className="canvas-top">
        <Palette />
        <SelectionBar />
      </Panel>
      <CriticalPathNote />
      <CycleNotice />
      {!document.tasks.length && !document.notes?.length && <FirstTask />}
    </GraphCanvas>
  );
}
