/** Ties the editor's store to an Autosave for as long as a graph is open. */

import { useEffect } from "react";
import { create } from "zustand";
import { refresh } from "../../api/queries";
import { openGraph, showDocument, useEditor } from "../store";
import { Autosave, type SaveState } from "./Autosave";

export const useSaveState = create<SaveState & { graphId: string }>(() => ({
  graphId: "",
  status: "opening",
  reason: "",
  conflicts: [],
  kept: true,
  inBin: false,
  access: undefined,
}));

/** The open graph's. */
export let autosave: Autosave;

export function useAutosave(graphId: string) {
  useEffect(() => {
    useSaveState.setState({ ...useSaveState.getInitialState(), graphId });
    let opened = false;
    const own = new Autosave(graphId, {
      onState: useSaveState.setState,
      onDocument(document) {
        if (opened) showDocument(document);
        else openGraph(graphId, document, new URLSearchParams(location.search).getAll("task"));
        opened = true;
      },
    });
    autosave = own;
    const unsubscribe = useEditor.subscribe(({ document }) => own.changed(document));
    const listeners = new AbortController();
    addEventListener("focus", () => own.pull(), listeners);
    document.addEventListener(
      "visibilitychange",
      () => (document.hidden ? own.hurry() : own.pull()),
      listeners,
    );
    addEventListener(
      "beforeunload",
      (event) => {
        own.hurry();
        const { status, kept } = useSaveState.getState();
        if (status !== "saved" && !kept) event.preventDefault();
      },
      listeners,
    );
    return () => {
      unsubscribe();
      listeners.abort();
      void own.close().then(() => refresh("graphs/"));
    };
  }, [graphId]);
}
