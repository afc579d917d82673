import { useEffect, useRef } from "react";
import type { Agent } from "../../graph/document";
import { useEditor } from "../store";
import { assignAgent, takesAgent } from "./cards";

/**
 * A card that is dropped on a task becomes its agent. Anywhere else the canvas takes the drop and makes a task.
 * Set the returned ref to the agent when its drag starts.
 */
export function useDropOnTask() {
  const dragged = useRef<Agent>(null);
  useEffect(() => {
    let lit: HTMLElement | undefined;

    function onDrag(event: DragEvent) {
      const element = (event.target as Element).closest?.<HTMLElement>("[data-task-id]");
      const task = useEditor.getState().document.tasks.find(({ id }) => id === element?.dataset.taskId);
      const agent = dragged.current;
      lit?.removeAttribute("data-takes-agent");
      if (event.type === "drop" || event.type === "dragend") dragged.current = null;
      if (!agent || !element || !task || !takesAgent(task)) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") return assignAgent(task.id, agent);
      lit = element;
      lit.setAttribute("data-takes-agent", "");
    }

    const listening = new AbortController();
    for (const type of ["dragenter", "dragover", "drop", "dragend"] as const) {
      addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return dragged;
}
