import { FileBraces, FileText, FileUp, ImageDown, Workflow } from "lucide-react";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import type { Document } from "../../graph/document";
import { toast, toastError } from "../../ui/toasts";
import type { Command } from "../commands";
import { edit, undo, useEditor } from "../store";
import { chooseFile } from "./importing";
import { drawPicture } from "./picture";

async function download(extension: string, make: (document: Document) => Promise<Blob>) {
  const { document: graph } = useEditor.getState();
  try {
    const href = URL.createObjectURL(await make(graph));
    Object.assign(document.createElement("a"), { href, download: `${graph.name}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    toastError(error as Error);
  }
}

const asText = (format: Schemas["ExportRequest"]["format"]) => async (document: Document) =>
  new Blob([(await api.post<Schemas["Exported"]>("documents/export/", { document, format })).text]);

export const EXPORT_COMMANDS = [
  { label: "Export as YAML", icon: FileText, run: () => download("yaml", asText("yaml")) },
  { label: "Export as JSON", icon: FileBraces, run: () => download("json", asText("json")) },
  { label: "Export as Mermaid", icon: Workflow, run: () => download("mmd", asText("mermaid")) },
  { label: "Export as PNG", icon: ImageDown, run: () => download("png", drawPicture) },
] satisfies Command[];

export const FILE_COMMANDS = [{ label: "Import a file…", icon: FileUp, run: chooseFile }, ...EXPORT_COMMANDS];

/** The graph keeps its name, by which `swarm run` finds it. */
export function replaceGraph(imported: Document) {
  edit("Import a file", ({ name }) => ({ ...imported, name }), { select: {} });
  toast("Replaced the graph with the file.", { action: { label: "Undo", run: undo } });
}
