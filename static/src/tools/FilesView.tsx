import { FileDiff, FolderOpen } from "lucide-react";
import { use, useMemo, useState } from "react";
import { useRunState } from "../runs/live/liveRun";
import { useRunGraph } from "../runs/page/runGraph";
import { EmptyState } from "../ui/EmptyState";
import { SearchInput } from "../ui/Field";
import { formatNumber, plural } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { changeOf, latest, OpenFile, type RunFile, useRunFiles } from "./runFiles";
import { formatSize } from "./tools";

const MOST_LISTED = 200;

const isBookkeeping = ({ path }: RunFile) => /(^|\/)\.(git|tool-output)\//.test(path);
const rank = (file: RunFile) => (isBookkeeping(file) ? 2 : changeOf(file) === "Input" ? 1 : 0);

function FileRow({ file }: { file: RunFile }) {
  const open = use(OpenFile);
  const { titleById } = useRunGraph();
  const { version, task_id, size, form } = latest(file);
  const facts = [
    form !== "deleted" && formatSize(size),
    version > 1 && plural(file.versions.length, "version"),
    task_id && `by ${titleById(task_id)}`,
  ];
  return (
    <li>
      <button type="button" className="file-row row" onClick={() => open({ path: file.path })}>
        <span className="grow">
          <code>{file.path}</code>
          <span className="small muted truncate">{facts.filter(Boolean).join(" · ")}</span>
        </span>
        <span className="badge" data-change={changeOf(file)}>
          {changeOf(file)}
        </span>
      </button>
    </li>
  );
}

function FileList({ files }: { files: RunFile[] }) {
  const runId = useRunState(({ run }) => run.id);
  const [search, setSearch] = useState("");
  const ranked = useMemo(() => [...files].sort((a, b) => rank(a) - rank(b)), [files]);
  const found = ranked.filter(({ path }) => path.toLowerCase().includes(search.trim().toLowerCase()));
  if (!ranked[0]) {
    return (
      <EmptyState icon={FolderOpen} title="No files">
        Files given as inputs show here, and so do those that agents write with their tools.
      </EmptyState>
    );
  }
  return (
    <div className="panel-content stack">
      <div className="row">
        <div className="grow">
          <SearchInput
            label="Search files"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
        </div>
        {rank(ranked[0]) === 0 && (
          <a
            className="button"
            href={`/api/runs/${runId}/files/diff/`}
            download
            title="All changes, for git apply"
          >
            <FileDiff size={15} aria-hidden />
            Download diff
          </a>
        )}
      </div>
      <ul className="plain-list" aria-label="Files">
        {found.slice(0, MOST_LISTED).map((file) => (
          <FileRow key={file.path} file={file} />
        ))}
      </ul>
      {!found.length && <p className="muted">No path matches.</p>}
      {found.length > MOST_LISTED && (
        <p className="muted small">Search to find the other {formatNumber(found.length - MOST_LISTED)}.</p>
      )}
    </div>
  );
}

export function FilesView() {
  return <Loaded query={useRunFiles()}>{(files) => <FileList files={files} />}</Loaded>;
}
