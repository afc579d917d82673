import { Download } from "lucide-react";
import { useState } from "react";
import { useRunState } from "../runs/live/liveRun";
import { useRunGraph } from "../runs/page/runGraph";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Select } from "../ui/Field";
import { Loaded } from "../ui/Loading";
import { FilePreview } from "./FilePreview";
import { type FileChoice, type FileVersion, filePath, latest, type RunFile, useRunFiles } from "./runFiles";
import { formatSize } from "./tools";

function Versions({ file, first }: { file: RunFile; first?: number }) {
  const runId = useRunState(({ run }) => run.id);
  const { titleById } = useRunGraph();
  const [number, setNumber] = useState(first ?? latest(file).version);
  const [wantsChanges, setWantsChanges] = useState(false);
  const shown = file.versions.find(({ version }) => version === number) ?? latest(file);
  const choice = { path: file.path, version: shown.version };
  const origin = ({ task_id, form }: FileVersion) =>
    task_id ? `${form === "deleted" ? "deleted" : "written"} by ${titleById(task_id)}` : "given as an input";
  const facts = [
    shown.form !== "deleted" && formatSize(shown.size),
    shown.agent_id && `Agent: ${shown.agent_id}`,
    shown.read_by.length ? `Read by ${shown.read_by.map(titleById).join(", ")}` : "No task has read it",
  ];
  return (
    <>
      <div className="row wrap">
        <div className="grow">
          <Select
            aria-label="Version"
            value={shown.version}
            onChange={({ target }) => setNumber(+target.value)}
          >
            {file.versions.map((each) => (
              <option key={each.version} value={each.version}>
                Version {each.version}, {origin(each)}
              </option>
            ))}
          </Select>
        </div>
        {shown.version > 1 && (
          <Button aria-pressed={wantsChanges} onClick={() => setWantsChanges(!wantsChanges)}>
            Show changes
          </Button>
        )}
        {shown.form !== "deleted" && (
          <a className="button" href={`/api/${filePath(runId, "download", choice)}`} download>
            <Download size={15} aria-hidden />
            Download
          </a>
        )}
      </div>
      <p className="small muted">{facts.filter(Boolean).join(" · ")}</p>
      <FilePreview runId={runId} file={choice} changes={wantsChanges && shown.version > 1} />
    </>
  );
}

export function FileViewer({ path, version, onClose }: FileChoice & { onClose: () => void }) {
  const query = useRunFiles();
  return (
    <Dialog wide title={path} onClose={onClose}>
      <Loaded query={query}>
        {(files) => {
          const file = files.find((each) => each.path === path);
          return file ? (
            <Versions file={file} first={version} />
          ) : (
            <p className="muted">Looking for the file…</p>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
