import "./memory.css";
import { keepPreviousData, useMutation } from "@tanstack/react-query";
import { Brain, SearchX, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { refresh, useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { setAddress, useAddress } from "../app/address";
import { Page } from "../app/Page";
import { Button } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { EmptyState } from "../ui/EmptyState";
import { SearchInput, Select } from "../ui/Field";
import { formatNumber } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { Notice } from "../ui/Notice";
import { Pager } from "../ui/Pager";
import { toastError } from "../ui/toasts";
import { useSettled } from "../ui/useSettled";
import { EmbeddingButton, IndexingProgress } from "./EmbeddingModel";
import { MemoryRow } from "./MemoryRow";

type Shelf = Schemas["ShelfSummary"];

const PAGE_SIZE = 50;

function Memories({ shelves, shelf }: { shelves: Shelf[]; shelf: Shelf }) {
  const [typed, setTyped] = useState("");
  const [offset, setOffset] = useState(0);
  const [isForgetting, setForgetting] = useState(false);
  const search = useSettled(typed.trim());
  const path = `graphs/${shelf.graph_id}/memories/`;
  const parameters = new URLSearchParams({ search, offset: `${offset}`, limit: `${PAGE_SIZE}` });
  const page = useGet<Schemas["MemoryPage"]>(`${path}?${parameters}`, { placeholderData: keepPreviousData });
  const onChange = () => Promise.all([refresh(path), refresh("memories/")]);
  const forgetAll = useMutation({
    mutationFn: () => api.delete(path),
    onSuccess: onChange,
    onError: toastError,
  });
  const close = () => setForgetting(false);

  return (
    <>
      <div className="row memory-filters">
        <Select
          aria-label="Graph"
          value={shelf.graph_id}
          onChange={({ target }) => setAddress({ graph: target.value })}
        >
          {shelves.map(({ graph_id, graph_title, count }) => (
            <option key={graph_id} value={graph_id}>
              {graph_title} ({formatNumber(count)})
            </option>
          ))}
        </Select>
        <SearchInput
          label="Search memories"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button icon={Trash2} onClick={() => setForgetting(true)}>
          Forget all
        </Button>
      </div>
      <Loaded query={page}>
        {({ memories, count, note }) => (
          <>
            {note && <Notice tone="warning">{note}</Notice>}
            {memories.length ? (
              <ul className="card-list plain-list" aria-label="Memories">
                {memories.map((memory) => (
                  <MemoryRow key={memory.id} memory={memory} onChange={onChange} />
                ))}
              </ul>
            ) : (
              <EmptyState icon={SearchX} title="No memory matches">
                Try other words.
              </EmptyState>
            )}
            <Pager offset={offset} size={PAGE_SIZE} count={count} onChange={setOffset} />
          </>
        )}
      </Loaded>
      {isForgetting && (
        <ConfirmDialog
          title={`Forget everything from ${shelf.graph_title}?`}
          description="Its next run starts with nothing to recall. Its runs are kept. This cannot be undone."
          onClose={close}
          verb="Forget all"
          keep="Keep them"
          action={forgetAll}
        />
      )}
    </>
  );
}

export default function MemoryPage() {
  const shelves = useGet<Shelf[]>("memories/");
  const wanted = useAddress().get("graph");
  return (
    <Page title="Memory" actions={<EmbeddingButton />}>
      <IndexingProgress />
      <Loaded query={shelves}>
        {(list) => {
          const shelf = wanted ? list.find(({ graph_id }) => graph_id === wanted) : list[0];
          if (shelf) return <Memories key={shelf.graph_id} shelves={list} shelf={shelf} />;
          return (
            <EmptyState
              icon={Brain}
              title={wanted ? "Nothing is remembered of this graph" : "Nothing is remembered yet"}
              actions={list.length > 0 && <Button onClick={() => setAddress({})}>Show other graphs</Button>}
            >
              Turn on memory in a graph's Graph tab, and run it. What its tasks find is kept here, for you
              alone, and recalled in later runs.
            </EmptyState>
          );
        }}
      </Loaded>
    </Page>
  );
}
