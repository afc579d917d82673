import { useMutation } from "@tanstack/react-query";
import { FileText, LoaderCircle, Upload, X } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { useGet } from "../api/queries";
import type { Variable } from "../runs/inputs";
import { IconButton } from "../ui/Button";
import { useFieldControl } from "../ui/Field";
import { PREPARING } from "./Grants";
import { FILE_KINDS, type FileKind, type FileOffer, formatSize, useSamples } from "./tools";

const UPLOAD = "upload:";
const MOST_BYTES = 100 * 2 ** 20;

interface FileInputProps {
  variable: Variable;
  /** The reference of an upload or a sample. */
  value: string;
  onChange: (value: string) => void;
}

export function FileInput({ variable, value, onChange }: FileInputProps) {
  const [isOver, setOver] = useState(false);
  const fallback = String(variable.default_value ?? "");
  const isUpload = value.startsWith(UPLOAD);
  const uploaded = useGet<FileOffer>(`uploads/${value.slice(UPLOAD.length)}/`, { enabled: isUpload });
  const sample = useSamples().data?.find(({ reference }) => reference === value);
  const chosen = isUpload ? uploaded.data : sample;
  const upload = useMutation({
    mutationKey: PREPARING,
    mutationFn(file: File) {
      // The server would refuse it too, but only once all of it had been sent.
      if (file.size > MOST_BYTES) throw new Error(`${file.name} is larger than ${formatSize(MOST_BYTES)}.`);
      const form = new FormData();
      form.set("file", file);
      return api.post<FileOffer>("uploads/", form);
    },
    onSuccess: ({ reference }) => onChange(reference),
  });
  const kinds = variable.accept?.length ? variable.accept : (Object.keys(FILE_KINDS) as FileKind[]);
  const Icon = upload.isPending ? LoaderCircle : chosen ? FileText : Upload;
  const [title, detail] = upload.isPending
    ? [upload.variables.name, "Reading it…"]
    : chosen
      ? [chosen.name, chosen.description]
      : ["Choose a file, or drop it here", kinds.map((kind) => FILE_KINDS[kind].examples).join(", ")];
  const error = upload.error ?? uploaded.error;
  return (
    <>
      <div className="file-input row" data-over={isOver} data-chosen={Boolean(chosen)}>
        <input
          type="file"
          title=""
          disabled={upload.isPending}
          {...useFieldControl()}
          onDragEnter={() => setOver(true)}
          onDragLeave={() => setOver(false)}
          onDrop={() => setOver(false)}
          onChange={({ target }) => {
            if (target.files?.[0]) upload.mutate(target.files[0]);
            target.value = "";
          }}
        />
        <Icon size={18} className={upload.isPending ? "spin" : "muted"} aria-hidden />
        <div className="grow" aria-live="polite">
          <p className="truncate">{title}</p>
          <p className="small muted file-detail">{detail}</p>
        </div>
        {chosen && value === fallback && <span className="small muted">Click or drop to use your own</span>}
        {value !== fallback && (
          <IconButton
            icon={X}
            size="small"
            label={fallback ? "Use the sample instead" : "Remove the file"}
            onClick={() => {
              upload.reset();
              onChange(fallback);
            }}
          />
        )}
      </div>
      {error && (
        <p className="field-error" role="alert">
          {error.message}
        </p>
      )}
    </>
  );
}
