import { api } from "../api/client";
import type { Document, Point } from "../graph/document";
import { clashingIds, extract, graft, relink } from "../graph/edits";
import { boundsOf, boxesOf } from "../graph/geometry";
import { placeMissing } from "../graph/layout";
import { announce } from "../ui/announcer";
import { toast } from "../ui/toasts";
import { deleteSelection, describeSelection, freePlace } from "./actions";
import { edit, revealSelection, useEditor } from "./store";

/** Marks what an editor itself copied, which needs no checking. The same JSON goes out as plain text. */
const OWN_TYPE = "application/x-swarm-graph";

function selectedPart() {
  const { document, selection } = useEditor.getState();
  return selection.tasks.length || selection.notes.length ? extract(document, selection) : null;
}

/** Gives clashing tasks new ids. Only the server reads templates, so it is asked if one may name them. */
async function withFreeIds(part: Document): Promise<Document> {
  const ids = clashingIds(useEditor.getState().document, part);
  const relinked = { ...part, tasks: part.tasks.map((task) => relink(task, ids)) };
  if (!ids.size || part.tasks.length === 1 || !/\{[{%]/.test(JSON.stringify(part))) return relinked;
  try {
    const body = { document: part, ids: Object.fromEntries(ids) };
    return (await api.post<{ document: Document }>("documents/rename-tasks/", body)).document;
  } catch (error) {
    toast(`The copies' prompts still name the original tasks. ${(error as Error).message}`, {
      tone: "danger",
    });
    return relinked;
  }
}

async function insert(verb: string, original: Document, near?: Point) {
  const { graphId } = useEditor.getState();
  const part = placeMissing(await withFreeIds(original));
  const { document, graphId: current } = useEditor.getState();
  if (current !== graphId) return;
  // An edit made while the server answered, such as a second paste, may have taken the new ids.
  if (clashingIds(document, part).size) return insert(verb, original, near);
  const { x, y, ...size } = boundsOf(boxesOf(part));
  const grafted = graft(document, part, freePlace(near ?? { x, y }, size));
  const what = describeSelection(grafted.selection);
  if (!edit(`${verb} ${what}`, () => grafted.document, { select: grafted.selection })) return;
  revealSelection();
  announce(`Added ${what}`);
}

export function duplicate() {
  const part = selectedPart();
  if (part) void insert("Duplicate", part);
}

export function copy(event: ClipboardEvent) {
  const part = selectedPart();
  if (!part || getSelection()?.toString()) return;
  event.preventDefault();
  for (const type of [OWN_TYPE, "text/plain"])
    event.clipboardData?.setData(type, JSON.stringify(part, null, 2));
  if (event.type === "cut") deleteSelection();
  else announce(`Copied ${describeSelection()}`);
}

export async function paste({ clipboardData }: ClipboardEvent, near: Point) {
  const [own, text] = [OWN_TYPE, "text/plain"].map((type) => clipboardData?.getData(type));
  if (own) return insert("Paste", JSON.parse(own), near);
  if (!text) return;
  const form = new FormData();
  form.set("file", new File([text], "clipboard.yaml"));
  try {
    const { document, notes } = await api.post<{ document: Document; notes: string[] }>(
      "documents/import/",
      form,
    );
    await insert("Paste", document, near);
    if (notes.length) toast(notes.join(" "));
  } catch (error) {
    toast(`Nothing was pasted. ${(error as Error).message}`, { tone: "danger" });
  }
}
