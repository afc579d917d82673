import { type ReactNode, use } from "react";
import { type FileChoice, OpenFile } from "./runFiles";

/** Opens one of the run's files. */
export function FileLink({ children, ...file }: FileChoice & { children?: ReactNode }) {
  const open = use(OpenFile);
  return (
    <button type="button" className="link-button" onClick={() => open(file)}>
      {children ?? file.path}
    </button>
  );
}
