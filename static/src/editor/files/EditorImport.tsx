import { useCamera } from "../../canvas/camera";
import type { Document } from "../../graph/document";
import { COMMANDS } from "../commands";
import { replaceGraph } from "./commands";
import { FileImport } from "./FileImport";

export function EditorImport() {
  const camera = useCamera();
  function replace(document: Document) {
    replaceGraph(document);
    COMMANDS.fit.run(camera);
  }
  return <FileImport onReplace={replace} />;
}
