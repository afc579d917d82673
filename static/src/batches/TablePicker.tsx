import type { UseQueryResult } from "@tanstack/react-query";
import { LoaderCircle, Table2, Upload } from "lucide-react";
import type { Schemas } from "../api/types";
import { useFieldControl } from "../ui/Field";
import { plural } from "../ui/format";
import { Notice } from "../ui/Notice";
import "../tools/tools.css";

export type Preview = Schemas["BatchPreview"];

interface TablePickerProps {
  file?: File;
  preview: UseQueryResult<Preview>;
  onChange: (file: File) => void;
}

export function TablePicker({ file, preview, onChange }: TablePickerProps) {
  const Icon = preview.isLoading ? LoaderCircle : file ? Table2 : Upload;
  const rows = preview.data && plural(preview.data.row_count, "row");
  return (
    <div className="file-input row" data-chosen={Boolean(file)}>
      <input
        type="file"
        title=""
        {...useFieldControl()}
        onChange={({ target }) => {
          if (target.files?.[0]) onChange(target.files[0]);
          target.value = "";
        }}
      />
      <Icon size={18} className={preview.isLoading ? "spin" : "muted"} aria-hidden />
      <div className="grow" aria-live="polite">
        <p className="truncate">{file?.name ?? "Choose a file, or drop it here"}</p>
        <p className="small muted">{preview.isLoading ? "Reading it…" : (rows ?? "CSV or Excel")}</p>
      </div>
    </div>
  );
}

/** The first rows as they were read, and which input each column supplies. */
export function TablePreview({ preview: { columns, variables, rows, notes } }: { preview: Preview }) {
  return (
    <>
      <section className="table-scroller" aria-label="The first rows">
        <table className="data-table batch-preview small">
          <thead>
            <tr>
              {columns.map((column, index) => (
                <th key={column}>
                  {column}{" "}
                  <span className={variables[index] ? "badge accent" : "badge"}>
                    {variables[index] ? `→ ${variables[index]}` : "not an input"}
                  </span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...rows.entries()].map(([number, cells]) => (
              <tr key={number}>
                {columns.map((column, index) => (
                  <td key={column} className="truncate">
                    {cells[index]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {notes.length > 0 && <Notice>{notes.join("\n")}</Notice>}
    </>
  );
}
