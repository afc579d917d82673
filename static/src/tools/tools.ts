import { useGet } from "../api/queries";
import type { Schemas } from "../api/types";

export type Tool = Schemas["OfferedTool"];
export type FileOffer = Schemas["InputFileOffer"];
export type FileKind = FileOffer["kind"];

export const useTools = () => useGet<Tool[]>("tools/");

export const useSamples = () => useGet<FileOffer[]>("samples/", { staleTime: Infinity });

export const FILE_KINDS: Record<FileKind, { label: string; examples: string }> = {
  document: { label: "Document", examples: "text, PDF" },
  table: { label: "Table", examples: "CSV, Excel" },
  archive: { label: "Archive", examples: "zip, tar" },
};

export function formatSize(bytes: number) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}
