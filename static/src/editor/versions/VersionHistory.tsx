import "./versions.css";
import { useMutation } from "@tanstack/react-query";
import { ArrowLeft, Pencil, RotateCcw } from "lucide-react";
import { useMemo, useState } from "react";
import { api } from "../../api/client";
import { refresh, useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { ReadOnlyCanvas } from "../../canvas/ReadOnlyCanvas";
import { diff } from "../../graph/diff";
import { placeMissing } from "../../graph/layout";
import { Button, IconButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field, Input } from "../../ui/Field";
import { formatAgo, formatDate, plural } from "../../ui/format";
import { Loaded } from "../../ui/Loading";
import { toast, toastError } from "../../ui/toasts";
import { autosave } from "../saving/session";
import { edit, openOverlay, useEditor } from "../store";
import { Differences } from "./Differences";
import { useEscape } from "./useEscape";

type Summary = Schemas["VersionSummary"];

const nameOf = ({ name, number }: Summary) => name || `Version ${number}`;

/** Names a version, or without one keeps the draft as a new version. */
function NameDialog({ path, version, onClose }: { path: string; version?: Summary; onClose: () => void }) {
  const [name, setName] = useState(version?.name ?? "");
  const naming = useMutation({
    async mutationFn() {
      if (version) await api.patch(`${path}${version.number}/`, { name });
      else await autosave.flush().then(() => api.post(path, { name }));
      await refresh(path);
    },
    onSuccess: onClose,
  });
  return (
    <Dialog
      title={version ? `Name version ${version.number}` : "Save the draft as a version"}
      onClose={onClose}
      onSubmit={naming.mutate}
      footer={
        <Button variant="primary" type="submit" busy={naming.isPending}>
          Save
        </Button>
      }
    >
      <Field label="Name" error={naming.error?.message}>
        <Input value={name} maxLength={200} onChange={({ target }) => setName(target.value)} />
      </Field>
    </Dialog>
  );
}

export function VersionHistory() {
  const { graphId, document } = useEditor();
  const path = `graphs/${graphId}/versions/`;
  const versions = useGet<Summary[]>(path);
  const [picked, setPicked] = useState<number>();
  const [naming, setNaming] = useState<{ version?: Summary }>();
  const [taskId, setTaskId] = useState<string | null>(null);
  const number = picked ?? versions.data?.[0]?.number;
  const version = useGet<Schemas["Version"]>(`${path}${number}/`, { enabled: number !== undefined });
  const old = version.data?.document;
  const changes = useMemo(() => old && diff(placeMissing(old), document), [old, document]);

  const restoring = useMutation({
    mutationFn: (chosen: Summary) =>
      autosave.restore(chosen.number, (restored) => edit(`Restore ${nameOf(chosen)}`, () => restored)),
    onSuccess(_, chosen) {
      openOverlay(null);
      toast(`Restored ${nameOf(chosen)}. The draft that it replaced is now a version too.`);
    },
    onError(error) {
      toastError(error);
      autosave.pull();
    },
  });

  useEscape(() => openOverlay(null));

  return (
    <main className="editor-body">
      <div className="editor-stage">
        <div className="versions-bar row">
          <Button icon={ArrowLeft} autoFocus onClick={() => openOverlay(null)}>
            Back to editing
          </Button>
          <span className="grow truncate muted">
            {version.data && `What has changed since ${nameOf(version.data)}`}
          </span>
          {version.data && (
            <Button
              variant="primary"
              icon={RotateCcw}
              busy={restoring.isPending}
              disabled={!changes?.differences.length}
              onClick={() => restoring.mutate(version.data)}
            >
              Restore this version
            </Button>
          )}
        </div>
        <ReadOnlyCanvas
          key={version.data?.number}
          document={changes?.union ?? document}
          diff={changes}
          selectedId={taskId}
          onSelect={setTaskId}
        />
      </div>
      <aside className="editor-side versions" aria-label="Version history">
        <div className="row">
          <h2 className="grow">Versions</h2>
          <Button size="small" onClick={() => setNaming({})}>
            Save a version
          </Button>
        </div>
        <Loaded query={versions}>
          {(list) =>
            list.length ? (
              <ul className="plain-list version-list">
                {list.map((item) => (
                  <li key={item.number} className="row">
                    <button
                      type="button"
                      className="grow"
                      aria-current={item.number === number}
                      onClick={() => setPicked(item.number)}
                    >
                      <b className="truncate">{nameOf(item)}</b>
                      <span className="muted small" title={formatDate(item.created_at)}>
                        {formatAgo(item.created_at)} · {plural(item.task_count, "task")}
                      </span>
                    </button>
                    <IconButton
                      icon={Pencil}
                      size="small"
                      label={`Rename ${nameOf(item)}`}
                      onClick={() => setNaming({ version: item })}
                    />
                  </li>
                ))}
              </ul>
            ) : (
              <p className="muted">
                None yet. One is kept when you run the graph, every ten minutes while you edit, and whenever
                you save one here.
              </p>
            )
          }
        </Loaded>
        {number !== undefined && (
          <Loaded query={version}>
            {() => (
              <Differences
                heading="Changes since"
                differences={changes?.differences ?? []}
                taskId={taskId}
                onShowTask={setTaskId}
              />
            )}
          </Loaded>
        )}
      </aside>
      {naming && <NameDialog path={path} version={naming.version} onClose={() => setNaming(undefined)} />}
    </main>
  );
}
