import { api } from "../api/client";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import type { Document } from "../graph/document";
import { freeName } from "../ui/freeName";

export type Graph = Schemas["Graph"];
export type GraphListing = Schemas["GraphSummary"];

export const titleOfGraph = ({ title, name }: { title?: string; name: string }) => title || name;

export const useExamples = () => useGet<{ document: Document }[]>("examples/", { staleTime: Infinity });

/** Stores the document under a name of its own, because `swarm run` finds a graph by its name. */
export async function createGraph(document: Document) {
  const name = freeName([...document.name].slice(0, 190).join(""), await api.get<GraphListing[]>("graphs/"));
  return api.post<Graph>("graphs/", { document: { ...document, name } });
}

export const copyGraph = (document: Document) =>
  createGraph({ ...document, title: `${titleOfGraph(document)} (copy)` });
