import "./reading.css";
import { ChartColumn, Copy, Ellipsis, Eye, ListChecks, Play, Table2 } from "lucide-react";
import { useLayoutEffect, useState } from "react";
import { useLocation } from "wouter";
import { useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { TopBar, usePageTitle } from "../../app/TopBar";
import { newBatchPath } from "../../batches/batch";
import { ReadOnlyCanvas } from "../../canvas/ReadOnlyCanvas";
import { placeMissing } from "../../graph/layout";
import { copyGraph, type Graph, titleOfGraph } from "../../home/graphs";
import { may } from "../../people/access";
import { RunDialog } from "../../runs/RunDialog";
import { editorPath } from "../../runs/run";
import { useService } from "../../service/service";
import { UseButton } from "../../service/UseButton";
import { Button } from "../../ui/Button";
import { Select } from "../../ui/Field";
import { Loaded } from "../../ui/Loading";
import { Menu, MenuItem, MenuSeparator } from "../../ui/Menu";
import { Notice } from "../../ui/Notice";
import { toastError } from "../../ui/toasts";
import { EXPORT_COMMANDS } from "../files/commands";
import { openGraph, select, showDocument, useEditor } from "../store";
import { ReadingPanel } from "./ReadingPanel";

const CRUMBS = [{ label: "Graphs", href: "/" }];

function ReaderMenu({ graphId, canRun }: { graphId: string; canRun: boolean }) {
  const [, navigate] = useLocation();
  return (
    <Menu trigger={<Button variant="ghost" className="icon-only" icon={Ellipsis} aria-label="Graph menu" />}>
      <MenuItem icon={ListChecks} onSelect={() => navigate(`/runs/?graph=${graphId}`)}>
        Runs of this graph
      </MenuItem>
      <MenuItem icon={ChartColumn} onSelect={() => navigate(`/graphs/${graphId}/dashboard/`)}>
        Dashboard
      </MenuItem>
      {canRun && (
        <MenuItem icon={Table2} onSelect={() => navigate(newBatchPath(graphId))}>
          Run on a table…
        </MenuItem>
      )}
      <MenuSeparator />
      {EXPORT_COMMANDS.map(({ label, icon, run }) => (
        <MenuItem key={label} icon={icon} onSelect={run}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}

function Reader({ graph }: { graph: Graph }) {
  const [, navigate] = useLocation();
  const [number, setNumber] = useState("");
  const [isStarting, setStarting] = useState(false);
  const path = `graphs/${graph.id}/versions/`;
  const versions = useGet<Schemas["VersionSummary"][]>(path).data ?? [];
  const version = useGet<Schemas["Version"]>(`${path}${number}/`, { enabled: Boolean(number) }).data;
  const isPublished = Boolean(useService(graph.id).data?.published);
  const wanted = (version ?? graph).document;
  useLayoutEffect(() => {
    const document = placeMissing(wanted);
    if (useEditor.getState().graphId === graph.id) showDocument(document);
    else openGraph(graph.id, document, new URLSearchParams(location.search).getAll("task"));
  }, [graph.id, wanted]);
  useLayoutEffect(() => () => useEditor.setState(useEditor.getInitialState()), []);
  const { graphId, document, selection } = useEditor();
  const title = titleOfGraph(graph.document);
  usePageTitle(title);
  if (graphId !== graph.id) return null;

  const canRun = may(graph, "run") && !graph.deleted_at;
  const copy = () => copyGraph(document).then(({ id }) => navigate(editorPath(id)), toastError);
  return (
    <div className="editor">
      <TopBar crumbs={CRUMBS}>
        <h1 className="reading-title truncate">{title}</h1>
        <span className="badge roomy-only">
          <Eye size={12} aria-hidden />
          Shared by {graph.owner_name} to {graph.access}
        </span>
        <div className="grow" />
        {versions.length > 0 && (
          <Select
            className="reading-versions"
            aria-label="Version"
            value={number}
            onChange={({ target }) => setNumber(target.value)}
          >
            <option value="">As it is now</option>
            {versions.map(({ number, name }) => (
              <option key={number} value={number}>
                {name || `Version ${number}`}
              </option>
            ))}
          </Select>
        )}
        <ReaderMenu graphId={graph.id} canRun={canRun} />
        <Button icon={Copy} onClick={copy}>
          Edit a copy
        </Button>
        {isPublished && <UseButton graphId={graph.id} />}
        {canRun && !number && (
          <Button variant="primary" icon={Play} onClick={() => setStarting(true)}>
            Run
          </Button>
        )}
      </TopBar>
      {graph.deleted_at && <Notice tone="warning">Its owner has moved this graph to the bin.</Notice>}
      <main className="editor-body">
        <div className="editor-stage">
          <ReadOnlyCanvas
            document={document}
            selectedId={selection.tasks[0] ?? null}
            onSelect={(id) => select({ tasks: id === null ? [] : [id] })}
          />
        </div>
        <aside className="editor-side" aria-label="Inspector">
          <ReadingPanel />
        </aside>
      </main>
      {isStarting && (
        <RunDialog
          graphId={graph.id}
          document={graph.document}
          onShowTask={(id) => select({ tasks: [id] })}
          onClose={() => setStarting(false)}
        />
      )}
    </div>
  );
}

/** The editor's page for someone who may view or run the graph, but not change it. */
export default function GraphReader({ graphId }: { graphId: string }) {
  return (
    <Loaded query={useGet<Graph>(`graphs/${graphId}/`, { gcTime: 0 })}>
      {(graph) => <Reader graph={graph} />}
    </Loaded>
  );
}
