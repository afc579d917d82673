import { usePinKeeping } from "./steering/pins";
import "./editor.css";
import { ReactFlowProvider } from "@xyflow/react";
import { CloudOff } from "lucide-react";
import { type ComponentType, lazy, memo, useEffect } from "react";
import { Link, useParams } from "wouter";
import { ReviseGraph } from "../describing/ReviseGraph";
import { EmptyState } from "../ui/EmptyState";
import { Loading } from "../ui/Loading";
import { EditorCanvas } from "./EditorCanvas";
import { EditorImport } from "./files/EditorImport";
import { Inspector } from "./inspector/Inspector";
import { Overlays } from "./Overlays";
import { Plan } from "./Plan";
import { ProblemsButton } from "./problems/ProblemsButton";
import { keepPageOffline } from "./saving/offline";
import { SaveNotices } from "./saving/SaveStatus";
import { useAutosave, useSaveState } from "./saving/session";
import { type Overlay, useEditor } from "./store";
import { Toolbar } from "./Toolbar";
import { useShortcuts } from "./useShortcuts";
import { VersionHistory } from "./versions/VersionHistory";

const GraphReader = lazy(() => import("./reading/GraphReader"));

function Workspace() {
  useShortcuts();
  return (
    <main className="editor-body">
      <div className="editor-stage">
        <EditorCanvas />
        <div className="editor-footer row">
          <Plan />
          <ProblemsButton />
        </div>
      </div>
      <aside className="editor-side" aria-label="Inspector">
        <Inspector />
      </aside>
      <Overlays />
      <EditorImport />
    </main>
  );
}

/** These take the workspace's place. */
const VIEWS: Partial<Record<Overlay, ComponentType>> = { versions: VersionHistory, describe: ReviseGraph };

const Editor = memo(function Editor({ graphId }: { graphId: string }) {
  const View = useEditor(({ overlay }) => (overlay && VIEWS[overlay]) || Workspace);
  useEffect(keepPageOffline, []);
  usePinKeeping(graphId);
  return (
    <ReactFlowProvider>
      <div className="editor">
        <Toolbar graphId={graphId} editing={View === Workspace} />
        <SaveNotices />
        <View />
      </div>
    </ReactFlowProvider>
  );
});

export default function EditorPage() {
  const { id } = useParams<{ id: string }>();
  useAutosave(id);
  const status = useSaveState((state) => (state.graphId === id ? state.status : "opening"));
  const reason = useSaveState((state) => state.reason);
  if (status === "opening") return <Loading />;
  if (status === "readOnly") return <GraphReader graphId={id} />;
  if (status !== "unavailable") return <Editor graphId={id} />;
  return (
    <main className="editor">
      <EmptyState
        icon={CloudOff}
        title="This graph cannot be opened"
        actions={<Link href="/">Back to your graphs</Link>}
      >
        {reason}
      </EmptyState>
    </main>
  );
}
