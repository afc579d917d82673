import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { queryClient, useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { currentUser } from "../app/session";
import type { Document } from "../graph/document";
import { may, useAccess } from "../people/access";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { Fold } from "../ui/Fold";
import { plural } from "../ui/format";
import { toastError } from "../ui/toasts";
import { PermissionBadge } from "./PermissionBadge";
import type { Tool } from "./tools";

type Granted = Schemas["Grants"];
type Mode = Granted["grants"][string];

interface GrantsProps {
  graphId: string;
  document: Document;
  onChange?: () => void;
}

/** Changes to grants and uploads have this key, so that a run can wait for them before it starts. */
export const PREPARING = ["preparing a run"];

function GrantRow(props: { name: string; tool?: Tool; mode?: Mode; onChange?: (mode: Mode) => void }) {
  const { name, tool, mode, onChange } = props;
  const isFree = tool?.needs_grant === false;
  return (
    <li className="grant">
      <code className="truncate" title={tool?.description}>
        {name}
      </code>
      {tool ? <PermissionBadge permission={tool.permission} /> : <span className="badge">Not used now</span>}
      <Select
        aria-label={`Permission for ${name}`}
        value={isFree && mode === "allow" ? "" : (mode ?? "")}
        disabled={!onChange}
        onChange={({ target }) => onChange?.((target.value || null) as Mode)}
      >
        <option value="">{isFree ? "Allowed" : "Not allowed"}</option>
        {!isFree && <option value="allow">Allowed</option>}
        <option value="ask">Ask each time</option>
      </Select>
      {tool?.caution && (
        <p className="small muted">
          Each call waits for {currentUser.is_staff ? "your" : "staff's"} approval. {tool.caution}
        </p>
      )}
    </li>
  );
}

/** What this graph's tools may do. Each choice is stored at once, and is no part of the document. */
export function Grants({ graphId, document, onChange }: GrantsProps) {
  const path = `graphs/${graphId}/grants/`;
  const isOwner = may(useAccess(graphId), "own");
  const stored = useGet<Granted>(path, { gcTime: 0 }).data;
  const named = [document.agents?.map(({ tools }) => tools), document.tasks.length];
  const used = useQuery({
    queryKey: ["tools used", graphId, named],
    queryFn: () => api.post<Tool[]>("tools/used/", { document }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  }).data;
  const [unsaved, setUnsaved] = useState<[string, Mode][]>([]);
  const save = useMutation({
    mutationKey: PREPARING,
    scope: { id: path },
    mutationFn: (changes: [string, Mode][]) =>
      api.patch<Granted>(path, { grants: Object.fromEntries(changes) }),
    onSuccess: (granted) => queryClient.setQueryData([path], granted),
    onError: toastError,
    onSettled: (_, __, changes) => setUnsaved((all) => all.filter((each) => !changes.includes(each))),
  });
  function change(changes: [string, Mode][]) {
    setUnsaved([...unsaved, ...changes]);
    save.mutate(changes);
    onChange?.();
  }

  if (!stored || !used) return null;
  const modes = new Map([...Object.entries(stored.grants), ...unsaved]);
  const missing = used.filter(({ name, needs_grant }) => needs_grant && !modes.get(name));
  const inOrder = [...used].sort((a, b) => Number(b.needs_grant) - Number(a.needs_grant));
  const names = [...new Set([...inOrder.map(({ name }) => name), ...modes.keys()])];
  if (!names.length) return null;
  return (
    <Fold title="Tool permissions" defaultOpen={missing.length > 0}>
      <div className="row grants-summary" data-missing={missing.length > 0}>
        <p className="small grow" role="status">
          {missing.length
            ? `A run needs ${isOwner ? "your" : "the owner's"} permission for ${plural(missing.length, "tool")}. A rehearsal does not.`
            : `These hold for every run of this graph. ${isOwner ? "A change holds at once." : "Its owner sets them."}`}
        </p>
        {isOwner && missing.length > 0 && (
          <Button
            size="small"
            icon={ShieldCheck}
            onClick={() => change(missing.map(({ name }) => [name, "allow"]))}
          >
            Allow all
          </Button>
        )}
      </div>
      <ul className="plain-list grants">
        {names.map((name) => (
          <GrantRow
            key={name}
            name={name}
            tool={used.find((tool) => tool.name === name)}
            mode={modes.get(name)}
            onChange={isOwner ? (mode) => change([[name, mode]]) : undefined}
          />
        ))}
      </ul>
    </Fold>
  );
}
