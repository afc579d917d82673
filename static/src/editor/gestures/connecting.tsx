/** Dragging a connection: to a port, to anywhere on a card, or to empty canvas for a new task. */

import {
  type ConnectionLineComponentProps,
  type FinalConnectionState,
  useReactFlow,
  useViewportStore,
} from "@xyflow/react";
import { useEffect, useMemo, useRef } from "react";
import { type CanvasEdge, idInDocument } from "../../canvas/elements";
import { outcomeAt } from "../../canvas/OutcomePorts";
import { outcomesOf } from "../../graph/branches";
import { cycleClosedBy } from "../../graph/cycles";
import type { Connection, Point, Task } from "../../graph/document";
import { CARD, GRID, inPort, outputOf, overlap, taskBox } from "../../graph/geometry";
import { pathBetween } from "../../graph/routing";
import { topologyOf } from "../../graph/topology";
import { addTask, connectTasks } from "../actions";
import { useEditor } from "../store";

type Port = { nodeId: string; type: string; id?: string | null };

/** How far outside a card the pointer may be, which covers its ports. */
const REACH = 22;

function outcomeOf({ nodeId, id }: Port) {
  if (!id) return undefined;
  const own = idInDocument(nodeId);
  return outcomeAt(outcomesOf(useEditor.getState().document.tasks.find((task) => task.id === own)), id);
}

/** A drag that ends on a condition takes the port in the pointer's row. */
const outcomeNear = (task: Task, pointer: Point) =>
  outcomesOf(task).find((outcome) => pointer.y < outputOf(task, outcome).y + GRID / 2);

/** The task under the pointer, and the connection that a drop there would make. */
function aim(from: Port, pointer: Point) {
  const own = idInDocument(from.nodeId);
  const forwards = from.type === "source";
  const spot = { ...pointer, width: 0, height: 0 };
  const { tasks } = useEditor.getState().document;
  const task =
    tasks.findLast((task) => overlap(taskBox(task), spot)) ??
    tasks.findLast((task) => overlap(taskBox(task), spot, REACH));
  if (!task) return null;
  const outcome = forwards ? outcomeOf(from) : outcomeNear(task, pointer);
  const port = forwards ? inPort(taskBox(task)) : outputOf(task, outcome);
  // Every drag begins on its own card, so only that card's other port counts as a loop.
  if (task.id === own && Math.abs(pointer.x - port.x) > REACH) return { port: pointer, connection: null };
  return {
    port,
    outcome,
    connection: forwards ? { source: own, target: task.id } : { source: task.id, target: own },
  };
}

function DraftConnection({ fromHandle, fromX, fromY, pointer }: ConnectionLineComponentProps) {
  const [left, top, zoom] = useViewportStore((viewport) => viewport.transform);
  const at = { x: (pointer.x - left) / zoom, y: (pointer.y - top) / zoom };
  const aimed = aim(fromHandle, at);
  const { source, target } = aimed?.connection ?? {};
  const cycle = useMemo(
    () =>
      source && target
        ? cycleClosedBy(topologyOf(useEditor.getState().document.tasks), { source, target })
        : null,
    [source, target],
  );
  useEffect(() => useEditor.setState({ cycle }), [cycle]);
  const [from, to] = [{ x: fromX, y: fromY }, aimed?.port ?? at];
  const path = fromHandle.type === "source" ? pathBetween(from, to) : pathBetween(to, from);
  return (
    <>
      <path className="connection" data-mark={cycle ? "cycle" : "draft"} d={path} />
      <circle
        className="draft-end"
        data-refused={cycle ? true : undefined}
        cx={to.x}
        cy={to.y}
        r={source ? 7 : 4}
      />
    </>
  );
}

export function useConnecting() {
  const { screenToFlowPosition } = useReactFlow();
  const replaced = useRef<Connection>(undefined);
  return useMemo(
    () => ({
      connectionLineComponent: DraftConnection,
      connectOnClick: false,
      reconnectRadius: 12,
      // Its presence is what lets ends be dragged. The drop is handled below, with every other.
      onReconnect() {},
      onReconnectStart(_: unknown, edge: CanvasEdge) {
        replaced.current = { source: edge.data.source, target: edge.data.target };
      },
      onConnectEnd(event: MouseEvent | TouchEvent, { fromHandle }: FinalConnectionState) {
        const old = replaced.current;
        replaced.current = undefined;
        useEditor.setState({ cycle: null });
        const { clientX: x, clientY: y } =
          "changedTouches" in event ? (event.changedTouches[0] as Touch) : event;
        if (!fromHandle || !document.elementFromPoint(x, y)?.closest(".react-flow__pane")) return;
        const at = screenToFlowPosition({ x, y }, { snapToGrid: false });
        const aimed = aim(fromHandle, at);
        if (aimed?.connection) connectTasks(aimed.connection, old, aimed.outcome);
        if (aimed || old) return;
        const [own, top] = [idInDocument(fromHandle.nodeId), at.y - CARD.height / 2];
        if (fromHandle.type === "source")
          addTask({ at: { x: at.x, y: top }, after: own, outcome: outcomeOf(fromHandle) });
        else addTask({ at: { x: at.x - CARD.width, y: top }, before: own });
      },
    }),
    [screenToFlowPosition],
  );
}
