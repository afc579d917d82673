import { useMutation } from "@tanstack/react-query";
import { Copy, KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { refresh } from "../api/queries";
import type { Schemas } from "../api/types";
import { Button } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { copyText } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { Field, Input, Select } from "../ui/Field";
import { formatDate } from "../ui/format";
import { toastError } from "../ui/toasts";

type Token = Schemas["Account"]["tokens"][number];

function NewToken({ onClose }: { onClose(): void }) {
  const [name, setName] = useState("");
  const [days, setDays] = useState("");
  const make = useMutation({
    mutationFn: () => api.post<Schemas["NewToken"]>("account/tokens/", { name, days: Number(days) || null }),
    onSuccess: () => refresh("account/"),
    gcTime: 0,
  });
  if (make.data) {
    const { token } = make.data;
    return (
      <Dialog
        key="made"
        title="Copy your token now"
        description="Only its hash is kept, so it cannot be shown again."
        onClose={onClose}
        footer={
          <>
            <Button variant="primary" icon={Copy} onClick={() => copyText(token)}>
              Copy
            </Button>
            <Button onClick={onClose}>Done</Button>
          </>
        }
      >
        <pre className="verbatim new-token">{token}</pre>
      </Dialog>
    );
  }
  return (
    <Dialog
      title="New API token"
      description="It acts as you, on every graph that you can reach."
      onClose={onClose}
      onSubmit={() => name.trim() && make.mutate()}
      footer={
        <Button type="submit" variant="primary" busy={make.isPending} disabled={!name.trim()}>
          Make the token
        </Button>
      }
    >
      <Field label="Name" hint="What will use it." error={make.error?.message}>
        <Input value={name} maxLength={100} onChange={({ target }) => setName(target.value)} />
      </Field>
      <Field label="Expires">
        <Select value={days} onChange={({ target }) => setDays(target.value)}>
          <option value="">Never</option>
          {[7, 30, 90, 365].map((count) => (
            <option key={count} value={count}>
              In {count} days
            </option>
          ))}
        </Select>
      </Field>
    </Dialog>
  );
}

function TokenRow({ token: { start, name, created_at, expires_at } }: { token: Token }) {
  const [isAsking, setAsking] = useState(false);
  const revoke = useMutation({
    mutationFn: () => api.delete(`account/tokens/${start}/`),
    onSettled: () => refresh("account/"),
    onError: toastError,
  });
  const label = name ?? "Made in the admin";
  return (
    <li className="row token">
      <KeyRound size={15} className="muted" aria-hidden />
      <div className="grow">
        <b>{label}</b>
        <p className="muted small">
          <code>{start.slice(0, 8)}…</code> · made {formatDate(created_at)} ·{" "}
          {expires_at ? `expires ${formatDate(expires_at)}` : "never expires"}
        </p>
      </div>
      <Button size="small" aria-label={`Revoke ${label}`} onClick={() => setAsking(true)}>
        Revoke
      </Button>
      {isAsking && (
        <ConfirmDialog
          title={`Revoke ${label}?`}
          description="Whatever uses it is refused from now on. This cannot be undone."
          onClose={() => setAsking(false)}
          verb="Revoke"
          action={revoke}
        />
      )}
    </li>
  );
}

export function Tokens({ tokens }: { tokens: Token[] }) {
  const [isAdding, setAdding] = useState(false);
  return (
    <section className="stack" aria-label="API tokens">
      <div className="row">
        <h2 className="grow">API tokens</h2>
        <Button icon={Plus} onClick={() => setAdding(true)}>
          New token
        </Button>
      </div>
      <p className="muted">
        A script sends one as <code>Authorization: Bearer TOKEN</code>.{!tokens.length && " You have none."}
      </p>
      {tokens.length > 0 && (
        <ul className="card-list plain-list">
          {tokens.map((token) => (
            <TokenRow key={token.start} token={token} />
          ))}
        </ul>
      )}
      {isAdding && <NewToken onClose={() => setAdding(false)} />}
    </section>
  );
}
