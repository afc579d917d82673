import { Plus, X } from "lucide-react";
import { Button, IconButton } from "../ui/Button";
import { Input } from "../ui/Field";
import type { KINDS } from "./toolServers";

export interface Secret {
  key: number;
  name: string;
  value: string;
  /** The server has a value under this name, which is kept while `value` is empty. */
  isSaved: boolean;
}

interface SecretsFieldProps {
  words: (typeof KINDS)[keyof typeof KINDS];
  secrets: Secret[];
  error?: string;
  onChange: (secrets: Secret[]) => void;
}

export function SecretsField({ words, secrets, error, onChange }: SecretsFieldProps) {
  const edit = (secret: Secret, change: Partial<Secret>) =>
    onChange(secrets.map((each) => (each === secret ? { ...each, ...change } : each)));
  const add = () =>
    onChange([...secrets, { key: (secrets.at(-1)?.key ?? 0) + 1, name: "", value: "", isSaved: false }]);

  return (
    <fieldset className="field server-secrets">
      <legend className="field-label">{words.secrets}</legend>
      {secrets.map((secret, index) => (
        <div key={secret.key} className="row">
          <Input
            aria-label={`Name of ${words.secret} ${index + 1}`}
            placeholder={words.secretExample}
            spellCheck={false}
            autoFocus={!secret.isSaved}
            readOnly={secret.isSaved}
            value={secret.name}
            onChange={(event) => edit(secret, { name: event.target.value })}
          />
          <Input
            aria-label={`Value of ${words.secret} ${index + 1}`}
            type="password"
            autoComplete="new-password"
            placeholder={secret.isSaved ? "Saved. Leave empty to keep it" : "Value"}
            value={secret.value}
            onChange={(event) => edit(secret, { value: event.target.value })}
          />
          <IconButton
            icon={X}
            label={`Remove ${words.secret} ${index + 1}`}
            onClick={() => onChange(secrets.filter((each) => each !== secret))}
          />
        </div>
      ))}
      <div className="row">
        <Button size="small" icon={Plus} onClick={add}>
          Add {words.secret}
        </Button>
        <span className="field-hint">Values are stored encrypted and never shown again.</span>
      </div>
      {error && (
        <p className="field-error" role="alert">
          {error}
        </p>
      )}
    </fieldset>
  );
}
