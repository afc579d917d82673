import "./people.css";
import { useMutation } from "@tanstack/react-query";
import { Link2, X } from "lucide-react";
import { useId, useState } from "react";
import { api } from "../api/client";
import { queryClient, useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { editorPath } from "../runs/run";
import { announce } from "../ui/announcer";
import { Button, IconButton } from "../ui/Button";
import { copyText } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { Input, Select } from "../ui/Field";
import { Loaded } from "../ui/Loading";
import { Notice } from "../ui/Notice";

type Change = Schemas["ShareChangeRequest"];
type Shared = NonNullable<Change["access"]>;

const MEANINGS: Record<Shared, string> = {
  view: "They can read the graph and all its runs, with their inputs and files.",
  run: "They can also start, pause and cancel runs, and answer approvals.",
  edit: "They can also change the graph and correct results. Only you share it, delete it or grant it tools.",
};

function AccessSelect(props: { label: string; value: string; onChange: (access: Shared) => void }) {
  return (
    <Select
      aria-label={props.label}
      value={props.value}
      onChange={({ target }) => props.onChange(target.value as Shared)}
    >
      {Object.keys(MEANINGS).map((access) => (
        <option key={access} value={access}>
          Can {access}
        </option>
      ))}
    </Select>
  );
}

export function ShareDialog({
  graphId,
  title,
  onClose,
}: {
  graphId: string;
  title: string;
  onClose(): void;
}) {
  const path = `graphs/${graphId}/shares/`;
  const query = useGet<Schemas["Shares"]>(path);
  const names = useGet<string[]>("people/names/").data ?? [];
  const listId = useId();
  const [user, setUser] = useState("");
  const [access, setAccess] = useState<Shared>("view");
  const change = useMutation({
    scope: { id: path },
    mutationFn: (body: Change) => api.post<Schemas["Shares"]>(path, body),
    onSuccess(shares, body) {
      queryClient.setQueryData([path], shares);
      announce(body.access ? `${body.user} can ${body.access}` : `${body.user} has no access`);
    },
  });
  const has = new Set([query.data?.owner, ...Object.keys(query.data?.shares ?? {})]);
  return (
    <Dialog
      title={`Share ${title}`}
      description="Each change holds at once."
      onClose={onClose}
      onSubmit={() => user.trim() && change.mutate({ user, access }, { onSuccess: () => setUser("") })}
      footer={
        <>
          <Button icon={Link2} onClick={() => copyText(location.origin + editorPath(graphId))}>
            Copy link
          </Button>
          <Button onClick={onClose}>Done</Button>
        </>
      }
    >
      <div className="row share-form">
        <Input
          aria-label="Account name"
          placeholder="Account name"
          list={listId}
          value={user}
          onChange={({ target }) => setUser(target.value)}
        />
        <datalist id={listId}>
          {names.map((name) => !has.has(name) && <option key={name} value={name} />)}
        </datalist>
        <AccessSelect label="Access to give" value={access} onChange={setAccess} />
        <Button type="submit" variant="primary" disabled={!user.trim()}>
          Share
        </Button>
      </div>
      <p className="muted small">{MEANINGS[access]}</p>
      {change.error && <Notice tone="danger">{change.error.message}</Notice>}
      {names.length === 1 && <Notice>Yours is the only account. Staff add others on the People page.</Notice>}
      <Loaded query={query}>
        {({ owner, shares }) => (
          <ul className="plain-list" aria-label="People with access">
            <li className="row share-row">
              <span className="grow truncate">{owner}</span>
              <span className="muted">Owner</span>
            </li>
            {Object.entries(shares).map(([user, access]) => (
              <li key={user} className="row share-row">
                <span className="grow truncate">{user}</span>
                <AccessSelect
                  label={`Access of ${user}`}
                  value={access}
                  onChange={(access) => change.mutate({ user, access })}
                />
                <IconButton
                  icon={X}
                  label={`Stop sharing with ${user}`}
                  onClick={() => change.mutate({ user, access: null })}
                />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}
