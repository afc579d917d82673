import "@xyflow/react/dist/base.css";
import "./canvas.css";
import "./cards.css";
import "./branches.css";
import {
  type EdgeChangeset,
  type NodeChangeset,
  ReactFlow,
  type ReactFlowProps,
  useReactFlow,
  useViewportStore,
  type Viewport,
  ViewportPortal,
} from "@xyflow/react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { connectionKey, type Document, type Task, titleOf } from "../graph/document";
import { NOTHING, type Selection } from "../graph/edits";
import { type Box, boxesOf, overlap, taskBox } from "../graph/geometry";
import { obstaclesOf } from "../graph/routing";
import { topologyOf } from "../graph/topology";
import { announce } from "../ui/announcer";
import { STATUSES } from "../ui/StatusBadge";
import { ConnectionEdge, Obstacles } from "./ConnectionEdge";
import { Controls } from "./Controls";
import { MAX_ZOOM, minZoomFor, openingView, useCamera, visibleBox } from "./camera";
import { Dots } from "./Dots";
import {
  type CanvasEdge,
  type CanvasNode,
  idInDocument,
  isTaskNode,
  type Marks,
  placement,
  taskNodeId,
  useElements,
} from "./elements";
import { FallbackEdge } from "./FallbackEdge";
import { Minimap } from "./Minimap";
import { NoteCard } from "./NoteCard";
import { DIRECTIONS, neighbour } from "./neighbours";
import { Silhouette, SilhouetteLinks } from "./Silhouette";
import { TaskCard } from "./TaskCard";
import { NO_RUN, type TaskStates, TaskStatesContext } from "./taskStates";

export const NODE_TYPES = { task: TaskCard, note: NoteCard };
const EDGE_TYPES = { connection: ConnectionEdge, fallback: FallbackEdge };
const MULTI_SELECT_KEYS = ["Shift", "Meta", "Control"];
const UNSELECTABLE = { selectable: false };
const NONE: never[] = [];
/** Small graphs keep every card in the page, where the browser's own search finds them. */
const CULL_ABOVE = 150;
/** With more cards than this in view, none could be read, and a silhouette stands in for them. */
const MOST_CARDS = 900;

interface GraphCanvasProps extends Marks {
  /** Every task must have a position. */
  document: Document;
  selection: Selection;
  onSelect(selection: Selection): void;
  states?: TaskStates;
  /** Where nodes stand while they are dragged or resized, by node id. */
  moving?: ReadonlyMap<string, Partial<Box>>;
  /** What turns the picture into an editor. */
  flow?: ReactFlowProps<CanvasNode, CanvasEdge>;
  tools?: ReactNode;
  children?: ReactNode;
}

function isCrowded(tasks: readonly Task[], view: Box) {
  return (
    tasks.length > MOST_CARDS && tasks.filter((task) => overlap(view, taskBox(task))).length > MOST_CARDS
  );
}

/** The tasks as they were when one last came, went, moved or was connected. */
function usePlaces(tasks: Task[]) {
  const places = useRef(tasks);
  const stands = (task: Task, old?: Task) =>
    task.id === old?.id && task.position === old.position && task.depends_on === old.depends_on;
  if (tasks.length !== places.current.length || !tasks.every((task, n) => stands(task, places.current[n])))
    places.current = tasks;
  return places.current;
}

function toggled<T>(items: T[], changes: [T, boolean][], keyOf: (item: T) => string) {
  const kept = new Map(items.map((item) => [keyOf(item), item]));
  for (const [item, selected] of changes) selected ? kept.set(keyOf(item), item) : kept.delete(keyOf(item));
  return [...kept.values()];
}

/** Needs a ReactFlowProvider above it. */
export function GraphCanvas({
  document,
  selection,
  onSelect,
  states = NO_RUN,
  moving,
  flow,
  tools,
  children,
  ...marks
}: GraphCanvasProps) {
  const { tasks, notes } = document;
  const places = usePlaces(tasks);
  const topology = topologyOf(tasks);
  const camera = useCamera();
  const { screenToFlowPosition } = useReactFlow();
  const frame = useRef<HTMLDivElement>(null);
  const [opening, setOpening] = useState<Viewport>();
  useLayoutEffect(() => {
    if (!opening && frame.current)
      setOpening(openingView(document, frame.current.getBoundingClientRect(), selection.tasks[0]));
  }, [opening, document, selection]);

  const minZoom = useMemo(() => minZoomFor({ tasks: places, notes }), [places, notes]);
  const detail = useViewportStore(({ transform: [, , zoom] }) =>
    zoom >= 0.55 ? "full" : zoom >= 0.22 ? "title" : "shape",
  );
  const crowded = useViewportStore(
    (viewport) => detail === "shape" && isCrowded(tasks, visibleBox(viewport)),
  );
  const { nodes: resting, edges } = useElements(document, topology, selection, marks);
  const nodes = useMemo(() => {
    if (!moving?.size) return resting;
    return resting.map((node) => {
      const change = moving.get(node.id);
      return change
        ? { ...node, ...placement({ ...node.position, ...(node.measured as Box), ...change }) }
        : node;
    });
  }, [resting, moving]);

  // Compared by value, so that typing or another frame of a drag redraws no connection.
  const standing = JSON.stringify(
    obstaclesOf(tasks).filter((_, n) => !moving?.has(taskNodeId(tasks[n]?.id ?? ""))),
  );
  const obstacles = useMemo(() => JSON.parse(standing), [standing]);

  // One click reports nodes and then edges, before React has drawn the first report.
  const latest = useRef(selection);
  latest.current = selection;
  function select(change: Partial<Selection>) {
    latest.current = { ...latest.current, ...change };
    onSelect(latest.current);
  }

  function onNodesChange(changes: NodeChangeset<CanvasNode>) {
    const picks = changes.getByType("select");
    const picked = (kind: "tasks" | "notes") => {
      const own = picks.filter(({ id }) => isTaskNode(id) === (kind === "tasks"));
      return toggled(
        latest.current[kind],
        own.map(({ id, selected }) => [idInDocument(id), selected]),
        String,
      );
    };
    if (picks.length) select({ tasks: picked("tasks"), notes: picked("notes") });
    flow?.onNodesChange?.(changes);
  }

  function onEdgesChange(changes: EdgeChangeset<CanvasEdge>) {
    const picks = changes
      .getByType("select")
      .map(({ id, selected }): [Selection["connections"][number], boolean] => {
        const [source, target] = JSON.parse(id);
        return [{ source, target }, selected];
      });
    if (picks.length) select({ connections: toggled(latest.current.connections, picks, connectionKey) });
  }

  function onKeyDown(event: KeyboardEvent) {
    const direction = DIRECTIONS[event.key];
    if (!direction || event.target !== event.currentTarget || event.altKey || event.ctrlKey || event.metaKey)
      return;
    event.preventDefault();
    const task = neighbour(tasks, selection.tasks.at(-1), direction);
    if (!task) return;
    const kept = event.shiftKey ? selection.tasks.filter((id) => id !== task.id) : [];
    select({ ...NOTHING, tasks: [...kept, task.id] });
    camera.reveal(taskBox(task));
    const status = states.get(task.id)?.status;
    const after = task.depends_on?.length ? `after ${task.depends_on.join(", ")}` : "";
    announce([titleOf(task), status && STATUSES[status].label, after].filter(Boolean).join(", "));
  }

  return (
    <TaskStatesContext value={states}>
      <Obstacles value={obstacles}>
        <div ref={frame} className="canvas" data-detail={detail}>
          <Dots />
          {opening && (
            <ReactFlow<CanvasNode, CanvasEdge>
              aria-label="Graph canvas. The arrow keys go from task to task."
              tabIndex={0}
              nodeTypes={NODE_TYPES}
              edgeTypes={EDGE_TYPES}
              defaultViewport={opening}
              minZoom={minZoom}
              maxZoom={MAX_ZOOM}
              nodesDraggable={false}
              nodesConnectable={false}
              nodesFocusable={false}
              edgesFocusable={false}
              disableKeyboardA11y
              deleteKeyCode={null}
              multiSelectionKeyCode={flow ? MULTI_SELECT_KEYS : null}
              selectionKeyCode={flow ? "Shift" : null}
              elevateNodesOnSelect={false}
              defaultEdgeOptions={flow ? undefined : UNSELECTABLE}
              zoomOnDoubleClick={false}
              onlyRenderVisibleElements={tasks.length > CULL_ABOVE}
              attributionPosition="bottom-center"
              {...flow}
              nodes={crowded ? NONE : nodes}
              edges={crowded ? NONE : edges}
              onNodesChange={onNodesChange}
              onEdgesChange={onEdgesChange}
              onKeyDown={onKeyDown}
              onPaneClick={({ clientX: x, clientY: y }) =>
                crowded ? camera.centre(screenToFlowPosition({ x, y }), { zoom: 0.6 }) : select(NOTHING)
              }
              // A layer of its own makes a pan cheap, but leaves text blurred after a zoom, so it lasts no longer.
              onMoveStart={() => frame.current?.toggleAttribute("data-moving", true)}
              onMoveEnd={() => frame.current?.toggleAttribute("data-moving", false)}
            >
              {crowded && (
                <ViewportPortal>
                  <svg className="overview" role="img" aria-label="The whole graph. Click to zoom in.">
                    <SilhouetteLinks tasks={places} />
                    <Silhouette tasks={places} />
                    <g className="overview-selection">
                      <Silhouette
                        tasks={selection.tasks.map((id) => places[topology.numbers.get(id) ?? -1] ?? { id })}
                      />
                    </g>
                  </svg>
                </ViewportPortal>
              )}
              <Controls onFit={() => camera.fit(boxesOf(document))}>{tools}</Controls>
              <Minimap tasks={places} />
              {children}
            </ReactFlow>
          )}
        </div>
      </Obstacles>
    </TaskStatesContext>
  );
}
