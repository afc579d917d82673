import { type ReactNode, use, useState } from "react";
import { useRunState } from "../runs/live/liveRun";
import { LocalTarget, type LocalTargetProps } from "../ui/Markdown";
import { FileLink } from "./FileLink";
import { FileViewer } from "./FileViewer";
import { type FileChoice, filePath, latest, MarkdownFolder, OpenFile, useRunFiles } from "./runFiles";
import "./tools.css";

function pathFrom(folder: string, address: string) {
  try {
    const { pathname } = new URL(address, `file:///${folder.split("/").map(encodeURIComponent).join("/")}`);
    return decodeURIComponent(pathname).replace(/^\/(workspace\/)?/, "");
  } catch {
    return address;
  }
}

/** A link or an image in Markdown that names one of the run's files. */
function FileTarget({ address, isImage, children }: LocalTargetProps) {
  const runId = useRunState(({ run }) => run.id);
  const paths = [pathFrom(use(MarkdownFolder), address), pathFrom("", address)];
  const files = useRunFiles().data;
  const file = paths.map((path) => files?.find((each) => each.path === path)).find(Boolean);
  if (!file || latest(file).form === "deleted") return isImage ? <>[image: {children}]</> : children;
  const source = `/api/${filePath(runId, "download", { path: file.path, version: latest(file).version })}`;
  return (
    <FileLink path={file.path}>
      {isImage ? <img className="file-image" src={source} alt={String(children)} /> : children}
    </FileLink>
  );
}

/** Lets whatever is inside it open the run's files. */
export function RunFiles({ children }: { children: ReactNode }) {
  const [shown, show] = useState<FileChoice | null>(null);
  return (
    <OpenFile value={show}>
      <LocalTarget value={FileTarget}>
        {children}
        {shown && <FileViewer key={shown.path} {...shown} onClose={() => show(null)} />}
      </LocalTarget>
    </OpenFile>
  );
}
