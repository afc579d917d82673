import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createContext } from "react";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { useRunState } from "../runs/live/liveRun";
import { isActive } from "../runs/run";

export type RunFile = Schemas["RunFile"];
export type FileVersion = RunFile["versions"][number];
/** Without a version, the latest. */
export type FileChoice = { path: string; version?: number };

const POLL_MILLISECONDS = 1500;

export const OpenFile = createContext<(file: FileChoice) => void>(() => {});

/** Where the Markdown being shown lies, as a prefix of its links. */
export const MarkdownFolder = createContext("");

export const latest = ({ versions }: RunFile) => versions.at(-1) as FileVersion;

export function filePath(runId: string, action: "preview" | "download", { path, version }: FileChoice) {
  return `runs/${runId}/files/${action}/?${new URLSearchParams({ path, ...(version && { version: `${version}` }) })}`;
}

export function useRunFiles() {
  const id = useRunState(({ run }) => run.id);
  const status = useRunState(({ run }) => run.status);
  return useQuery({
    queryKey: ["files", id, status],
    queryFn: ({ signal }) => api.get<RunFile[]>(`runs/${id}/files/`, { signal }),
    refetchInterval: isActive({ status }) && POLL_MILLISECONDS,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function changeOf(file: RunFile) {
  const [first, last] = [file.versions[0] as FileVersion, latest(file)];
  if (last.form === "deleted") return "Deleted";
  if (first.task_id) return "New";
  return first.digest === last.digest && first.form === last.form ? "Input" : "Changed";
}
