/** What the side panel shows. */

import { create } from "zustand";
import { useEditor } from "../store";

export type Tab = "task" | "agents" | "inputs" | "library" | "graph";

/** `open` is the agent or variable whose form is unfolded. */
export const usePanel = create(() => ({ tab: "task" as Tab, open: null as string | null }));

export const showPanel = (tab: Tab, open: string | null = null) => usePanel.setState({ tab, open });

useEditor.subscribe((now, before) => {
  const [id, other] = now.selection.tasks;
  if (now.graphId !== before.graphId || (id && !other && id !== before.selection.tasks[0])) showPanel("task");
});

/** Moves the focus to the field for a key of the document, waiting a little for a form that is still loading. */
export function focusField(key: string, framesLeft = 60) {
  requestAnimationFrame(() => {
    const control = `.inspector [data-field="${CSS.escape(key)}"] :is(input, select, textarea, [contenteditable])`;
    const element = document.querySelector<HTMLElement>(control);
    element?.focus();
    if (!element && framesLeft) focusField(key, framesLeft - 1);
  });
}
