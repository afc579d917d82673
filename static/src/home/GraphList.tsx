import { useMutation } from "@tanstack/react-query";
import {
  ChartColumn,
  Copy,
  Ellipsis,
  History,
  SearchX,
  Trash2,
  Undo2,
  UserPlus,
  Workflow,
} from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import { refresh, useGet } from "../api/queries";
import { currentUser } from "../app/session";
import { may } from "../people/access";
import { ShareDialog } from "../people/ShareDialog";
import { editorPath } from "../runs/run";
import { Button, IconButton } from "../ui/Button";
import { EmptyState } from "../ui/EmptyState";
import { SearchInput } from "../ui/Field";
import { plural } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { Menu, MenuItem } from "../ui/Menu";
import { TimeAgo } from "../ui/TimeAgo";
import { toast, toastError } from "../ui/toasts";
import { copyGraph, type Graph, type GraphListing, titleOfGraph } from "./graphs";

const FIRST_SHOWN = 8;
const MORE_SHOWN = 100;

const restore = ({ id }: GraphListing) => api.post(`graphs/${id}/restore/`);

const duplicate = async ({ id }: GraphListing) => copyGraph((await api.get<Graph>(`graphs/${id}/`)).document);

const isMine = (graph: GraphListing) => graph.owner_name === currentUser.name;

function GraphRow({ graph }: { graph: GraphListing }) {
  const title = titleOfGraph(graph);
  const [isSharing, setSharing] = useState(false);
  const { mutate: change } = useMutation({
    mutationFn: (action: (graph: GraphListing) => Promise<unknown>) => action(graph),
    onSuccess: () => refresh("graphs/"),
    onError: toastError,
  });
  async function remove() {
    await api.delete(`graphs/${graph.id}/`);
    toast(`Moved “${title}” to the bin. Its runs are kept.`, {
      action: { label: "Undo", run: () => change(restore) },
    });
  }
  return (
    <li className="graph-row row">
      <Workflow size={15} className="muted" aria-hidden />
      {graph.deleted_at ? (
        <span className="graph-title truncate">{title}</span>
      ) : (
        <Link href={editorPath(graph.id)} className="graph-title row-link truncate">
          {title}
        </Link>
      )}
      <span className="grow muted truncate">
        <span className="roomy-only">{graph.description}</span>
      </span>
      {!isMine(graph) && (
        <span className="badge">
          {graph.owner_name}
          {!may(graph, "own") && ` · can ${graph.access}`}
        </span>
      )}
      <span className="graph-fact muted small roomy-only">{plural(graph.task_count, "task")}</span>
      <span className="graph-fact muted small roomy-only">
        <TimeAgo time={graph.deleted_at ?? graph.updated_at} />
      </span>
      <div className="row row-actions">
        <Link
          href={`/runs/?graph=${graph.id}`}
          className="button ghost small"
          aria-label={`Runs of ${title}`}
        >
          <History size={13} aria-hidden />
          Runs
        </Link>
        <Link
          href={`/graphs/${graph.id}/dashboard/`}
          className="button ghost small roomy-only"
          aria-label={`Dashboard of ${title}`}
        >
          <ChartColumn size={13} aria-hidden />
          Dashboard
        </Link>
        {graph.deleted_at ? (
          <Button size="small" icon={Undo2} onClick={() => change(restore)}>
            Restore
          </Button>
        ) : (
          <Menu trigger={<IconButton icon={Ellipsis} size="small" label={`Actions for ${title}`} />}>
            <MenuItem icon={Copy} onSelect={() => change(duplicate)}>
              Duplicate
            </MenuItem>
            {may(graph, "own") && (
              <>
                <MenuItem icon={UserPlus} onSelect={() => setSharing(true)}>
                  Share…
                </MenuItem>
                <MenuItem icon={Trash2} danger onSelect={() => change(remove)}>
                  Delete
                </MenuItem>
              </>
            )}
          </Menu>
        )}
      </div>
      {isSharing && <ShareDialog graphId={graph.id} title={title} onClose={() => setSharing(false)} />}
    </li>
  );
}

function NoGraphs({ search, inBin }: { search: string; inBin: boolean }) {
  if (search) {
    return (
      <EmptyState icon={SearchX} title={`No graph matches “${search}”`}>
        Search looks at names, titles and descriptions.
      </EmptyState>
    );
  }
  return inBin ? (
    <EmptyState icon={Trash2} title="The bin is empty">
      Graphs that you delete wait here, with their runs, until you restore them.
    </EmptyState>
  ) : (
    <EmptyState icon={Workflow} title="No graphs yet">
      Press New graph for a blank canvas, or start from an example below.
    </EmptyState>
  );
}

function Rows({ graphs }: { graphs: GraphListing[] }) {
  const [shown, setShown] = useState(FIRST_SHOWN);
  return (
    <>
      <ul className="card-list plain-list">
        {graphs.slice(0, shown).map((graph) => (
          <GraphRow key={graph.id} graph={graph} />
        ))}
      </ul>
      {graphs.length > shown && (
        <Button variant="ghost" onClick={() => setShown(shown + MORE_SHOWN)}>
          Show {Math.min(graphs.length - shown, MORE_SHOWN)} more
        </Button>
      )}
    </>
  );
}

export function GraphList() {
  const [search, setSearch] = useState("");
  const [inBin, setInBin] = useState(false);
  const graphs = useGet<GraphListing[]>(inBin ? "graphs/?deleted=true" : "graphs/");
  const isEmpty = graphs.data?.length === 0;
  const binned = useGet<GraphListing[]>("graphs/?deleted=true", { enabled: isEmpty });
  // On a first visit the examples get the room.
  if (isEmpty && !inBin && !binned.data?.length && !binned.error) return null;
  const words = search.toLowerCase().split(/\s+/);
  const matches = ({ name, title, description }: GraphListing) => {
    const text = `${name} ${title} ${description}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return (
    <section className="stack graph-list" aria-label="Your graphs">
      <div className="row">
        <h2>{inBin ? "Bin" : "Your graphs"}</h2>
        <SearchInput
          label="Search graphs"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <IconButton icon={Trash2} label="Bin" aria-pressed={inBin} onClick={() => setInBin(!inBin)} />
      </div>
      <Loaded query={graphs}>
        {(all) => {
          const found = all.filter(matches);
          const [mine, others] = [found.filter(isMine), found.filter((graph) => !isMine(graph))];
          const theirs = currentUser.is_superuser ? "Other people's graphs" : "Shared with me";
          if (!found.length) return <NoGraphs search={search.trim()} inBin={inBin} />;
          return (
            <>
              {mine.length ? <Rows graphs={mine} /> : <p className="muted">None of your own.</p>}
              {others.length > 0 && (
                <section className="stack" aria-label={theirs}>
                  <h2>{theirs}</h2>
                  <Rows graphs={others} />
                </section>
              )}
            </>
          );
        }}
      </Loaded>
    </section>
  );
}
