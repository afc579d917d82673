import "./people.css";
import { useMutation } from "@tanstack/react-query";
import { Ellipsis, KeyRound, Plus, Shield, UserRound, UserRoundCheck, UserRoundX, Users } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { refresh, useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { Page } from "../app/Page";
import { currentUser } from "../app/session";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { EmptyState } from "../ui/EmptyState";
import { Checkbox, Field, Input } from "../ui/Field";
import { Loaded } from "../ui/Loading";
import { Menu, MenuItem } from "../ui/Menu";
import { Notice } from "../ui/Notice";
import { TimeAgo } from "../ui/TimeAgo";
import { toastError } from "../ui/toasts";
import { PASSWORD_RULES, PasswordField, problemWith } from "./PasswordField";

type Person = Schemas["Person"];

/** Adds an account, or gives `person` a new password. */
function PersonDialog({ person, onClose }: { person?: Person; onClose(): void }) {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const [is_staff, setStaff] = useState(false);
  const save = useMutation({
    mutationFn: () =>
      person
        ? api.patch(`people/${person.id}/`, { password })
        : api.post("people/", { name, password, is_staff }),
    onSuccess: () => refresh("people/").then(onClose),
  });
  return (
    <Dialog
      title={person ? `New password for ${person.name}` : "Add a person"}
      description="Pass the password on to them. They can change it on their account page."
      onClose={onClose}
      onSubmit={save.mutate}
      footer={
        <Button type="submit" variant="primary" busy={save.isPending}>
          {person ? "Set password" : "Add"}
        </Button>
      }
    >
      {!person && (
        <Field label="Name" hint="What they sign in with. No spaces." error={problemWith("name", save.error)}>
          <Input value={name} onChange={({ target }) => setName(target.value)} />
        </Field>
      )}
      <PasswordField
        label="Password"
        hint={PASSWORD_RULES}
        error={problemWith("password", save.error)}
        value={password}
        onChange={setPassword}
      />
      {!person && currentUser.is_superuser && (
        <Checkbox
          label="Staff: sets up providers, tool servers and accounts"
          checked={is_staff}
          onChange={({ target }) => setStaff(target.checked)}
        />
      )}
      {save.error && !save.error.problems.length && <Notice tone="danger">{save.error.message}</Notice>}
    </Dialog>
  );
}

function PersonRow({ person }: { person: Person }) {
  const { id, name, is_staff, is_superuser, is_active, last_login } = person;
  const [isResetting, setResetting] = useState(false);
  const { mutate: change } = useMutation({
    mutationFn: (body: Schemas["PatchedPersonChangeRequest"]) => api.patch(`people/${id}/`, body),
    onSuccess: () => refresh("people/"),
    onError: toastError,
  });
  const isChangeable = name !== currentUser.name && (currentUser.is_superuser || !(is_staff || is_superuser));
  return (
    <li className="row person">
      <UserRound size={15} className="muted" aria-hidden />
      <div className="grow">
        <div className="row wrap">
          <b>{name}</b>
          {(is_superuser || is_staff) && (
            <span className="badge">{is_superuser ? "Superuser" : "Staff"}</span>
          )}
          {!is_active && <span className="badge">Disabled</span>}
        </div>
        <p className="muted small">
          {last_login ? (
            <>
              Signed in <TimeAgo time={last_login} />
            </>
          ) : (
            "Has not signed in yet"
          )}
        </p>
      </div>
      {isChangeable && (
        <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
          <MenuItem icon={KeyRound} onSelect={() => setResetting(true)}>
            Set a new password…
          </MenuItem>
          {currentUser.is_superuser && !is_superuser && (
            <MenuItem icon={Shield} onSelect={() => change({ is_staff: !is_staff })}>
              {is_staff ? "Remove from staff" : "Make staff"}
            </MenuItem>
          )}
          <MenuItem
            icon={is_active ? UserRoundX : UserRoundCheck}
            danger={is_active}
            onSelect={() => change({ is_active: !is_active })}
          >
            {is_active ? "Disable" : "Enable"}
          </MenuItem>
        </Menu>
      )}
      {isResetting && <PersonDialog person={person} onClose={() => setResetting(false)} />}
    </li>
  );
}

export default function PeoplePage() {
  const people = useGet<Person[]>("people/", { enabled: currentUser.is_staff });
  const [isAdding, setAdding] = useState(false);
  if (!currentUser.is_staff) {
    return (
      <Page title="People">
        <EmptyState icon={Users} title="Staff keep the accounts">
          Ask them to add someone. You can then share a graph with that person.
        </EmptyState>
      </Page>
    );
  }
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add a person
    </Button>
  );
  return (
    <Page title="People" actions={add}>
      <Loaded query={people}>
        {(list) => (
          <ul className="card-list plain-list">
            {list.map((person) => (
              <PersonRow key={person.id} person={person} />
            ))}
          </ul>
        )}
      </Loaded>
      <p className="muted small">
        Everyone here can use the providers and tool servers. A disabled account cannot sign in or use its
        tokens, and its graphs and runs stay.
      </p>
      {isAdding && <PersonDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
