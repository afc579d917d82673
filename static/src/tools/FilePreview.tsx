import { useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { formatNumber, plural } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { Markdown } from "../ui/Markdown";
import { Notice } from "../ui/Notice";
import { type FileChoice, filePath, MarkdownFolder } from "./runFiles";

type Preview = Schemas["FilePreview"];

const MOST_COLUMNS = 100;

function Sheet({ sheet, columns, rows, row_count, notes }: Preview["sheets"][number]) {
  const shown = columns.slice(0, MOST_COLUMNS);
  const isPart = rows.length < row_count || shown.length < columns.length;
  return (
    <>
      {sheet && <h3>{sheet}</h3>}
      <table className="sheet">
        <thead>
          <tr>
            {shown.map(({ name, type }) => (
              <th key={name} scope="col">
                {name} <span className="muted">{type.toLowerCase()}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows.entries()].map(([number, row]) => (
            <tr key={number}>
              {shown.map(({ name }, index) => (
                <td key={name}>{row[index]}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="small muted">
        {plural(row_count, "row")} and {plural(columns.length, "column")}.{" "}
        {isPart && `The first ${formatNumber(rows.length)} by ${shown.length} are shown. `}
        {notes.join(" ")}
      </p>
    </>
  );
}

function Content({ preview, runId, file }: { preview: Preview; runId: string; file: FileChoice }) {
  switch (preview.shown_as) {
    case "image":
      // As an image, an SVG can neither run a script nor load anything.
      return <img className="file-image" src={`/api/${filePath(runId, "download", file)}`} alt={file.path} />;
    case "table":
      return preview.sheets.map((sheet) => <Sheet key={sheet.sheet} {...sheet} />);
    case "markdown":
      return (
        <MarkdownFolder value={file.path.slice(0, file.path.lastIndexOf("/") + 1)}>
          <Markdown text={preview.text} />
        </MarkdownFolder>
      );
    case "diff":
      return (
        <pre className="file-diff">
          {[...preview.text.trimEnd().split("\n").entries()].map(([number, line]) => (
            <span key={number} data-sign={line[0]}>
              {line}
            </span>
          ))}
        </pre>
      );
    default:
      return <pre>{preview.text || <span className="muted">The file is empty.</span>}</pre>;
  }
}

export function FilePreview({ runId, file, changes }: { runId: string; file: FileChoice; changes: boolean }) {
  const path = `${filePath(runId, "preview", file)}&changes=${changes}`;
  return (
    <Loaded query={useGet<Preview>(path, { staleTime: Infinity })}>
      {(preview) => (
        <>
          {preview.note && <Notice>{preview.note}</Notice>}
          {preview.shown_as !== "none" && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what takes focus
            <section className="file-preview" aria-label="Preview" tabIndex={0}>
              <Content preview={preview} runId={runId} file={file} />
            </section>
          )}
        </>
      )}
    </Loaded>
  );
}
