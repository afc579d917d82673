import { useMutation } from "@tanstack/react-query";
import { ExternalLink, RefreshCw, Workflow } from "lucide-react";
import { useMemo } from "react";
import { api } from "../../../api/client";
import { refresh, useGet } from "../../../api/queries";
import { currentUser } from "../../../app/session";
import { diff } from "../../../graph/diff";
import type { Document, TaskOf } from "../../../graph/document";
import { changeTask } from "../../../graph/edits";
import type { JsonSchema } from "../../../graph/jsonSchema";
import { type Pin, pinOf, withPin } from "../../../graph/pins";
import type { GraphListing } from "../../../home/graphs";
import { may } from "../../../people/access";
import { announce } from "../../../ui/announcer";
import { Button } from "../../../ui/Button";
import { Field, Select } from "../../../ui/Field";
import { plural } from "../../../ui/format";
import { Notice } from "../../../ui/Notice";
import { spell } from "../../prompts/names";
import { edit, openOverlay, updateTask, useEditor } from "../../store";
import { Keyed } from "../fields";
import type { TaskFormProps } from "../taskForms";
import { Arguments } from "./Arguments";
import { NAMES_HINT } from "./PromptFields";

type Subgraph = TaskOf<"SUBGRAPH">;

/** A graph's inputs, as if it were a tool. */
function inputsOf({ variables = [] }: Document): JsonSchema {
  const properties = variables.map(({ name, type, choices, description, default_value }) => [
    name,
    {
      type: type === "number" || type === "boolean" ? type : "string",
      enum: type === "choice" ? choices : undefined,
      default: default_value,
      description: [description, type === "file" && "Give a file input of this graph, as {{ name }}."]
        .filter(Boolean)
        .join(" "),
    },
  ]);
  const required = variables
    .filter((each) => each.required && each.default_value == null)
    .map(({ name }) => name);
  return { properties: Object.fromEntries(properties), required, additionalProperties: false };
}

/** Points the task at the graph. Every task that runs it shares one pin, which only `update` moves. */
async function pinGraph(taskId: string, saved: GraphListing, update: boolean) {
  const { graphId, document } = useEditor.getState();
  const pin = (!update && pinOf(document, saved.name)) || (await api.post<Pin>(`graphs/${saved.id}/pin/`));
  if (useEditor.getState().graphId !== graphId) return;
  const { name, variables = [] } = pin.document;
  const point = (task: Subgraph, own: Document): Subgraph => {
    if (task.graph === name) return task;
    // An input that both graphs have is handed straight on.
    const shared = variables.filter((inner) => own.variables?.some((outer) => outer.name === inner.name));
    const inputs = shared.map((each) => [each.name, `{{ ${spell(each.name, "inputs")} }}`]);
    return { ...task, graph: name, inputs: Object.fromEntries(inputs) };
  };
  edit(`Pin ${name}`, (own) =>
    withPin(
      changeTask(own, taskId, (task) => point(task as Subgraph, own)),
      pin,
    ),
  );
  announce(`Pinned ${name} at version ${pin.version}`);
  void refresh(`graphs/${saved.id}/`);
}

/** How many things the saved graph has that differ from its pinned copy. */
function useChangesSince(pin: Pin | undefined, saved: GraphListing | undefined) {
  const latest = useGet<{ document: Document }>(`graphs/${saved?.id}/pin/`, {
    enabled: Boolean(saved && pin),
  }).data;
  return useMemo(() => {
    if (!pin || !latest) return 0;
    // A pin also carries the graphs that the saved one only names.
    const subgraphs = pin.document.subgraphs?.filter((inner) => pinOf(latest.document, inner.document.name));
    const { differences } = diff({ ...pin.document, subgraphs }, latest.document);
    return differences.filter(({ change }) => change !== "moved").length;
  }, [pin, latest]);
}

export function SubgraphForm({ task, problems }: TaskFormProps<Subgraph>) {
  const ownId = useEditor((state) => state.graphId);
  const pin = useEditor((state) => pinOf(state.document, task.graph));
  const listing = useGet<GraphListing[]>("graphs/");
  const graphs = listing.data?.filter((graph) => graph.id !== ownId && may(graph, "run")) ?? [];
  const namesakes = graphs.filter(({ name }) => name === task.graph);
  const saved = namesakes.find(({ owner_name }) => owner_name === currentUser.name) ?? namesakes[0];
  const changes = useChangesSince(pin, saved);
  const pinning = useMutation({
    mutationFn: ({ graph, update = false }: { graph: GraphListing; update?: boolean }) =>
      pinGraph(task.id, graph, update),
  });
  function choose(id: string) {
    const graph = graphs.find((each) => each.id === id);
    if (graph) pinning.mutate({ graph });
  }
  const none = listing.isSuccess && !graphs.length && !task.graph;

  return (
    <>
      <Keyed field="graph" problems={problems}>
        <Field
          label="Graph"
          error={(pinning.error ?? listing.error)?.message}
          hint={none && "There is no other graph yet. Make one on the home page."}
        >
          <Select value={saved?.id ?? ""} onChange={({ target }) => choose(target.value)}>
            {!saved && <option value="">{task.graph || "Choose a saved graph"}</option>}
            {graphs.map((graph) => (
              <option key={graph.id} value={graph.id}>
                {graph.title && graph.title !== graph.name ? `${graph.title} · ${graph.name}` : graph.name}
              </option>
            ))}
          </Select>
        </Field>
      </Keyed>
      {pin && (
        <div className="row">
          <span className="grow small muted">
            {pin.version ? `Pinned at version ${pin.version}` : "A copy"} ·{" "}
            {plural(pin.document.tasks.length, "task")}
          </span>
          <Button size="small" icon={Workflow} onClick={() => openOverlay("subgraph")}>
            Open
          </Button>
          {saved && (
            <a className="button small" href={`/graphs/${saved.id}/`} target="_blank" rel="noreferrer">
              <ExternalLink size={13} aria-hidden />
              Edit
            </a>
          )}
        </div>
      )}
      {saved && (!pin || changes > 0) && (
        <Notice
          action={
            <Button
              size="small"
              icon={RefreshCw}
              busy={pinning.isPending}
              onClick={() => pinning.mutate({ graph: saved, update: true })}
            >
              {pin ? "Update the pin" : "Pin it"}
            </Button>
          }
        >
          {pin ? `The saved graph has ${plural(changes, "change")} since.` : "No version is pinned yet."}
        </Notice>
      )}
      {pin && (
        <Keyed field="inputs" problems={problems}>
          <div className="stack">
            <p className="small muted">
              {pin.document.variables?.length ? `Its inputs. ${NAMES_HINT}` : "It takes no inputs."}
            </p>
            <Arguments
              key={task.graph}
              taskId={task.id}
              root={inputsOf(pin.document)}
              values={task.inputs ?? {}}
              onChange={(values) => updateTask(task.id, { inputs: values as Subgraph["inputs"] })}
            />
          </div>
        </Keyed>
      )}
    </>
  );
}
