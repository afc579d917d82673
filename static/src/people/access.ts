import { useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { currentUser } from "../app/session";

export type Access = Schemas["Access"];

const IN_ORDER: Access[] = ["view", "run", "edit", "own"];

/** Whether one's access to a graph, or to a run or batch of it, goes this far. */
export const may = ({ access }: { access?: Access }, needed: Access) =>
  access !== undefined && IN_ORDER.indexOf(access) >= IN_ORDER.indexOf(needed);

/** For a part of a page that knows only the graph's id. Undefined until it is known. */
export function useAccess(graphId: string): { access?: Access } {
  const graphs = useGet<Schemas["GraphSummary"][]>("graphs/", { enabled: !currentUser.is_superuser }).data;
  return currentUser.is_superuser ? { access: "own" } : (graphs?.find(({ id }) => id === graphId) ?? {});
}
