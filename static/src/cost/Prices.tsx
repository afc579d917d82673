import { useMutation, useQuery } from "@tanstack/react-query";
import { Pencil, Plus, Undo2 } from "lucide-react";
import { type ChangeEvent, useState } from "react";
import { api } from "../api/client";
import { refresh } from "../api/queries";
import type { Schemas } from "../api/types";
import { currentUser } from "../app/session";
import type { Provider } from "../providers/providers";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Input, Select } from "../ui/Field";
import { Loaded } from "../ui/Loading";
import { Notice } from "../ui/Notice";
import { toastError } from "../ui/toasts";
import { formatDollars, parseDollars } from "./money";
import "../ui/table.css";

type Price = Schemas["ModelPrice"];

const SOURCES = { own: "Set here", list: "List price", maker: "Its maker's list price", unknown: "Unknown" };
const RATES = [
  ["input", "Input"],
  ["cached_input", "Cached input"],
  ["output", "Output"],
] as const;

interface PriceDialogProps {
  price: Partial<Price>;
  providers: Provider[];
  onClose: () => void;
}

function PriceDialog({ price, providers, onClose }: PriceDialogProps) {
  const [form, setForm] = useState({
    provider: price.provider ?? providers[0]?.name,
    model: price.model ?? "",
    input: String(price.input ?? ""),
    cached_input: String(price.cached_input === price.input ? "" : price.cached_input),
    output: String(price.output ?? ""),
  });
  const bind = (name: keyof typeof form) => ({
    value: form[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      setForm({ ...form, [name]: target.value }),
  });
  const save = useMutation({
    async mutationFn() {
      const rates = Object.fromEntries(RATES.map(([name]) => [name, parseDollars(form[name])]));
      if (rates.input === undefined || rates.output === undefined) {
        throw new Error("Give a price for input and for output. For a free model, they are 0.");
      }
      await api.put("prices/", { ...form, ...rates });
      await refresh("prices/");
    },
    onSuccess: onClose,
  });
  return (
    <Dialog
      title={price.model ? `The price of ${price.model}` : "Set a price"}
      description="In US dollars for a million tokens. It holds for runs that start or resume from now on."
      onClose={onClose}
      onSubmit={save.mutate}
      footer={
        <Button type="submit" variant="primary" busy={save.isPending}>
          Save price
        </Button>
      }
    >
      {!price.model && (
        <>
          <Field label="Provider">
            <Select {...bind("provider")}>
              {providers.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
          <Field label="Model" hint="Write * for every model of this provider.">
            <Input {...bind("model")} />
          </Field>
        </>
      )}
      {RATES.map(([name, label]) => (
        <Field key={name} label={label}>
          <Input
            inputMode="decimal"
            placeholder={name === "cached_input" ? "The same as input" : ""}
            {...bind(name)}
          />
        </Field>
      ))}
      {save.error && <Notice tone="danger">{save.error.message}</Notice>}
    </Dialog>
  );
}

function PriceRow({ price, onEdit }: { price: Price; onEdit: () => void }) {
  const { provider, model } = price;
  const forget = () =>
    api
      .delete(`prices/?${new URLSearchParams({ provider, model })}`)
      .then(() => refresh("prices/"), toastError);
  return (
    <tr>
      <th scope="row">
        {model === "*" ? "Every model" : model} <span className="muted small">{provider}</span>
      </th>
      {RATES.map(([name]) => (
        <td key={name} className="figure">
          {price[name] === null ? "–" : formatDollars(price[name])}
        </td>
      ))}
      <td className="muted">{SOURCES[price.source]}</td>
      {currentUser.is_staff && (
        <td className="figure">
          {price.removable && (
            <IconButton icon={Undo2} size="small" label={`Forget the price of ${model}`} onClick={forget} />
          )}
          <IconButton icon={Pencil} size="small" label={`Set the price of ${model}`} onClick={onEdit} />
        </td>
      )}
    </tr>
  );
}

export function Prices({ providers }: { providers: Provider[] }) {
  const inUse = providers.map(({ name, default_model }) => `${name}:${default_model}`);
  const prices = useQuery({ queryKey: ["prices/", inUse], queryFn: () => api.get<Price[]>("prices/") });
  const [editing, setEditing] = useState<Partial<Price>>();
  return (
    <section className="stack" aria-label="Prices">
      <div className="row">
        <div className="grow">
          <h2>Prices</h2>
          <p className="muted small">In US dollars for a million tokens, for the models in use.</p>
        </div>
        {currentUser.is_staff && (
          <Button icon={Plus} onClick={() => setEditing({})}>
            Set a price
          </Button>
        )}
      </div>
      <Loaded query={prices}>
        {(list) => (
          <div className="table-scroller">
            <table className="data-table">
              <thead>
                <tr>
                  <th>Model</th>
                  {RATES.map(([name, label]) => (
                    <th key={name} className="figure">
                      {label}
                    </th>
                  ))}
                  <th>Source</th>
                  {currentUser.is_staff && <td />}
                </tr>
              </thead>
              <tbody>
                {list.map((price) => (
                  <PriceRow
                    key={`${price.provider}:${price.model}`}
                    price={price}
                    onEdit={() => setEditing(price)}
                  />
                ))}
              </tbody>
            </table>
          </div>
        )}
      </Loaded>
      {editing && <PriceDialog price={editing} providers={providers} onClose={() => setEditing(undefined)} />}
    </section>
  );
}
