import "./people.css";
import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { api } from "../api/client";
import { refresh, useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { Page } from "../app/Page";
import { currentUser } from "../app/session";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loading";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { PASSWORD_RULES, PasswordField, problemWith } from "./PasswordField";
import { Tokens } from "./Tokens";

const BLANK = { current: "", password: "", again: "" };

function PasswordForm({ hasOne }: { hasOne: boolean }) {
  const [form, setForm] = useState(BLANK);
  const [differs, setDiffers] = useState(false);
  const { current, password, again } = form;
  const save = useMutation({
    mutationFn: () => api.post("account/password/", { current, password }),
    onSuccess() {
      setForm(BLANK);
      toast("Your password is set. Any other browser must sign in again.");
      return refresh("account/");
    },
  });
  function submit(event: FormEvent) {
    event.preventDefault();
    setDiffers(password !== again);
    if (password === again) save.mutate();
  }
  const field = (name: keyof typeof BLANK) => ({
    value: form[name],
    error: problemWith(name, save.error),
    onChange: (value: string) => setForm({ ...form, [name]: value }),
  });
  return (
    <form className="stack password-form" aria-label="Password" onSubmit={submit}>
      <h2>Password</h2>
      <input hidden readOnly autoComplete="username" value={currentUser.name} />
      {hasOne ? (
        <PasswordField label="Current password" isCurrent {...field("current")} />
      ) : (
        <p className="muted">You have none yet, and sign in by link.</p>
      )}
      <PasswordField label="New password" hint={PASSWORD_RULES} {...field("password")} />
      <PasswordField label="Repeat it" {...field("again")} error={differs ? "The two differ." : undefined} />
      {save.error && !save.error.problems.length && <Notice tone="danger">{save.error.message}</Notice>}
      <div>
        <Button type="submit" busy={save.isPending} disabled={!password}>
          {hasOne ? "Change password" : "Set password"}
        </Button>
      </div>
    </form>
  );
}

export default function AccountPage() {
  return (
    <Page title={`Account of ${currentUser.name}`}>
      <Loaded query={useGet<Schemas["Account"]>("account/")}>
        {({ has_password, tokens }) => (
          <>
            <Tokens tokens={tokens} />
            <PasswordForm hasOne={has_password} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
