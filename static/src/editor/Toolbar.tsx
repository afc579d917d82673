import { ChartColumn, Ellipsis, History, Table2, Trash2, UserPlus } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { api } from "../api/client";
import { refresh } from "../api/queries";
import { TopBar, usePageTitle } from "../app/TopBar";
import { newBatchPath } from "../batches/batch";
import { nameForTitle, UNTITLED } from "../graph/naming";
import { ShareDialog } from "../people/ShareDialog";
import { UseButton } from "../service/UseButton";
import { Button, IconButton } from "../ui/Button";
import { freeName } from "../ui/freeName";
import { Menu, MenuItem, MenuSeparator } from "../ui/Menu";
import { toast, toastError } from "../ui/toasts";
import { CommandButton } from "./CommandButton";
import { COMMANDS, showKeys } from "./commands";
import { FILE_COMMANDS } from "./files/commands";
import { SaveStatus } from "./saving/SaveStatus";
import { autosave, useSaveState } from "./saving/session";
import { RunButtons } from "./steering/RunButtons";
import { edit, useEditor } from "./store";

const CRUMBS = [{ label: "Graphs", href: "/" }];

function Title() {
  const title = useEditor((state) => state.document.title ?? "");
  const name = useEditor((state) => state.document.name);
  usePageTitle(title || name);
  const retitle = (title: string) =>
    edit("Retitle the graph", (document) => ({ ...document, title }), { coalesce: "title" });
  async function nameAfterTitle() {
    const wanted = nameForTitle(name, title);
    if (!wanted) return;
    const { graphId } = useEditor.getState();
    const free = freeName(wanted, await api.get<{ name: string }[]>("graphs/"));
    const now = useEditor.getState();
    if (now.graphId === graphId && now.document.name === name)
      edit("Retitle the graph", (document) => ({ ...document, name: free }), { coalesce: "title" });
  }
  return (
    <h1 className="editor-title" data-text={title || name}>
      <input
        aria-label="Graph title"
        size={1}
        value={title}
        placeholder={name}
        onChange={({ target }) => retitle(target.value)}
        onFocus={({ target }) => title === UNTITLED && target.select()}
        onBlur={() => nameAfterTitle().catch(toastError)}
      />
    </h1>
  );
}

const useIsOwner = () => useSaveState(({ access }) => access === "own");

function ShareButton({ graphId }: { graphId: string }) {
  const [isOpen, setOpen] = useState(false);
  const title = useEditor(({ document }) => document.title || document.name);
  if (!useIsOwner()) return null;
  return (
    <>
      <IconButton icon={UserPlus} label="Share" onClick={() => setOpen(true)} />
      {isOpen && <ShareDialog graphId={graphId} title={title} onClose={() => setOpen(false)} />}
    </>
  );
}

function GraphMenu({ graphId }: { graphId: string }) {
  const [, navigate] = useLocation();
  const isOwner = useIsOwner();
  const path = `graphs/${graphId}/`;
  async function deleteGraph() {
    const { title, name } = useEditor.getState().document;
    await api.delete(path);
    navigate("/");
    const run = () => api.post(`${path}restore/`).then(() => refresh("graphs/"), toastError);
    toast(`Moved “${title || name}” to the bin. Its runs are kept.`, { action: { label: "Undo", run } });
  }
  return (
    <Menu trigger={<Button variant="ghost" className="icon-only" icon={Ellipsis} aria-label="Graph menu" />}>
      <MenuItem icon={History} onSelect={() => navigate(`/runs/?graph=${graphId}`)}>
        Runs of this graph
      </MenuItem>
      <MenuItem icon={ChartColumn} onSelect={() => navigate(`/graphs/${graphId}/dashboard/`)}>
        Dashboard
      </MenuItem>
      <MenuItem icon={COMMANDS.simulate.icon} onSelect={COMMANDS.simulate.run}>
        {COMMANDS.simulate.label}
      </MenuItem>
      <MenuItem
        icon={Table2}
        onSelect={() => autosave.flush().then(() => navigate(newBatchPath(graphId)), toastError)}
      >
        Run a batch from a table…
      </MenuItem>
      <MenuSeparator />
      {[COMMANDS.commands, COMMANDS.shortcuts].map(({ label, icon, keys, run }) => (
        <MenuItem key={label} icon={icon} shortcut={showKeys(keys[0])} onSelect={run}>
          {label}
        </MenuItem>
      ))}
      <MenuSeparator />
      {FILE_COMMANDS.map(({ label, icon, run }) => (
        <MenuItem key={label} icon={icon} onSelect={run}>
          {label}
        </MenuItem>
      ))}
      {isOwner && (
        <>
          <MenuSeparator />
          <MenuItem danger icon={Trash2} onSelect={() => deleteGraph().catch(toastError)}>
            Delete graph
          </MenuItem>
        </>
      )}
    </Menu>
  );
}

export function Toolbar({ graphId, editing }: { graphId: string; editing: boolean }) {
  return (
    <TopBar crumbs={CRUMBS}>
      <Title />
      <SaveStatus />
      <div className="grow" />
      {editing && (
        <div className="toolbar-commands row">
          <CommandButton command={COMMANDS.undo} />
          <CommandButton command={COMMANDS.redo} />
          <CommandButton command={COMMANDS.find} />
          <CommandButton command={COMMANDS.describe} />
          <CommandButton command={COMMANDS.versions} />
          <ShareButton graphId={graphId} />
          <GraphMenu graphId={graphId} />
        </div>
      )}
      {editing && <UseButton graphId={graphId} save={() => autosave.flush()} />}
      {editing && <RunButtons graphId={graphId} />}
    </TopBar>
  );
}
