/** Dragging something new onto the canvas, from the palette or the agent library. */

import { useReactFlow } from "@xyflow/react";
import { type DragEvent, useMemo } from "react";
import type { Connection } from "../../graph/document";
import { cardAround } from "../../graph/geometry";
import { connectionNear } from "../../graph/routing";
import { addNote, addTask, type TaskSeed } from "../actions";
import { focusCanvas } from "../focus";
import { useEditor } from "../store";

// A drag's data stays hidden until the drop, so its type has to say what it carries.
const TASK = "application/x-swarm-task";
const NOTE = "application/x-swarm-note";

const draggable = (type: string, data: object) => ({
  draggable: true,
  onDragStart(event: DragEvent) {
    event.dataTransfer.setData(type, JSON.stringify(data));
    event.dataTransfer.effectAllowed = "copy";
  },
});

/** Props for an element that becomes a task when it is dropped on the canvas. */
export const draggableTask = (seed: TaskSeed) => draggable(TASK, seed);
export const draggableNote = () => draggable(NOTE, {});

export function useDropping(onInsertion: (connection: Connection | null) => void) {
  const { screenToFlowPosition } = useReactFlow();
  return useMemo(() => {
    const pointer = ({ clientX: x, clientY: y }: DragEvent) =>
      screenToFlowPosition({ x, y }, { snapToGrid: false });
    const under = (event: DragEvent) => connectionNear(useEditor.getState().document.tasks, pointer(event));
    const carries = (event: DragEvent, type: string) => event.dataTransfer.types.includes(type);
    return {
      onDragOver(event: DragEvent) {
        if (carries(event, TASK) || carries(event, NOTE)) event.preventDefault();
        if (carries(event, TASK)) onInsertion(under(event));
      },
      onDragLeave: () => onInsertion(null),
      onDrop(event: DragEvent) {
        if (!carries(event, TASK) && !carries(event, NOTE)) return;
        event.preventDefault();
        onInsertion(null);
        focusCanvas();
        const at = cardAround(pointer(event));
        if (carries(event, NOTE)) addNote(at);
        else
          addTask({
            ...JSON.parse(event.dataTransfer.getData(TASK)),
            at,
            into: under(event),
          });
      },
    };
  }, [screenToFlowPosition, onInsertion]);
}
