import "./files.css";
import { useMutation } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { useEffect, useState } from "react";
import { useLocation } from "wouter";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import type { Document } from "../../graph/document";
import { createGraph, titleOfGraph } from "../../home/graphs";
import { editorPath } from "../../runs/run";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field, Select } from "../../ui/Field";
import { plural } from "../../ui/format";
import { Loading } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import { toast, toastError } from "../../ui/toasts";
import { useFileDrop, useImporting } from "./importing";

const MOST_MEGABYTES = 20;
const FORMATS: Record<string, string> = {
  swarm: "a Swarm Canvas graph",
  "vibe-trading": "a Vibe-Trading preset",
  easyai: "an EasyAI export",
};

interface FileImportProps {
  /** Offers to put the file in place of the graph that is open. */
  onReplace?(document: Document): void;
}

const close = () => useImporting.setState({ file: null });

function open([file, ...others]: File[]) {
  if (others.length) toast("Drop one file at a time.", { tone: "danger" });
  else useImporting.setState({ file });
}

async function read({ file, format }: { file: File; format: string }) {
  if (file.size > MOST_MEGABYTES * 2 ** 20)
    throw new Error(`The file is larger than the limit of ${MOST_MEGABYTES} MB.`);
  const form = new FormData();
  // Reading it here tells a folder or a file that has gone from a server that is down.
  form.set("file", new Blob([await file.arrayBuffer()]), "graph");
  form.set("format", format);
  return api.post<Schemas["Imported"]>("documents/import/", form);
}

function Findings({ document, format, notes }: Schemas["Imported"]) {
  const { tasks, agents = [], variables = [] } = document;
  return (
    <>
      <Notice tone="success">
        Read as {FORMATS[format]}: <b>{titleOfGraph(document)}</b>, with {plural(tasks.length, "task")},{" "}
        {plural(agents.length, "agent")} and {plural(variables.length, "input")}.
      </Notice>
      {notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
    </>
  );
}

function ImportDialog({ file, onReplace }: FileImportProps & { file: File }) {
  const [, navigate] = useLocation();
  const [format, setFormat] = useState("");
  const { mutate: startReading, data: imported, error } = useMutation({ mutationFn: read });
  useEffect(() => startReading({ file, format }), [startReading, file, format]);
  const create = useMutation({
    mutationFn: createGraph,
    onSuccess(graph) {
      close();
      navigate(editorPath(graph.id));
    },
    onError: toastError,
  });

  function replace() {
    if (imported) onReplace?.(imported.document);
    close();
  }
  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      {onReplace && (
        <Button disabled={!imported} onClick={replace}>
          Replace this graph
        </Button>
      )}
      <Button type="submit" variant="primary" disabled={!imported} busy={create.isPending}>
        Open as a new graph
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Import ${file.name}`}
      footer={footer}
      onClose={close}
      onSubmit={() => imported && create.mutate(imported.document)}
    >
      <div className="stack import-findings">
        {imported ? (
          <Findings {...imported} />
        ) : error ? (
          <Notice tone="danger">{error.message}</Notice>
        ) : (
          <Loading />
        )}
      </div>
      <Field label="Read as">
        <Select value={format} onChange={({ target }) => setFormat(target.value)}>
          <option value="">Whatever its keys suggest</option>
          {Object.entries(FORMATS).map(([value, label]) => (
            <option key={value} value={value}>
              {label.replace(/^an? /, "")}
            </option>
          ))}
        </Select>
      </Field>
    </Dialog>
  );
}

/** While this is mounted, the page imports a file that is dropped on it or picked with `chooseFile`. */
export function FileImport({ onReplace }: FileImportProps) {
  const file = useImporting((state) => state.file);
  const hovering = useFileDrop(open);
  useEffect(() => close, []);
  return (
    <>
      {hovering && (
        <div className="file-drop">
          <FileUp size={24} aria-hidden />
          Drop a graph file to import it
        </div>
      )}
      {file && <ImportDialog key={`${file.name} ${file.lastModified}`} file={file} onReplace={onReplace} />}
    </>
  );
}
