import { useMutation } from "@tanstack/react-query";
import { Ellipsis, Pencil, Plug, Plus, Star, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { refresh } from "../api/queries";
import { setAddress, useAddress } from "../app/address";
import { Page } from "../app/Page";
import { currentUser } from "../app/session";
import { Prices } from "../cost/Prices";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { EmptyState } from "../ui/EmptyState";
import { Loaded } from "../ui/Loading";
import { Menu, MenuItem, MenuSeparator } from "../ui/Menu";
import { toastError } from "../ui/toasts";
import { TestOutcome, useConnectionTest } from "./connectionTest";
import { PresetDialog } from "./PresetDialog";
import { ProviderDialog } from "./ProviderDialog";
import {
  environmentDecides,
  type Preset,
  type Provider,
  providerPath,
  usePresets,
  useProviders,
} from "./providers";
import "./providers.css";

function ProviderRow({ provider, preset }: { provider: Provider; preset?: Preset }) {
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const close = () => setDialog(undefined);
  const test = useConnectionTest();
  const defaultIsFixed = environmentDecides(useProviders().data ?? []);
  const path = providerPath(provider.name);
  const afterChange = { onSuccess: () => refresh("providers/"), onError: toastError };
  const makeDefault = useMutation({
    mutationFn: () => api.patch(path, { is_default: true }),
    ...afterChange,
  });
  const remove = useMutation({ mutationFn: () => api.delete(path), ...afterChange });

  return (
    <li className="stack provider">
      <div className="row">
        <div className="grow">
          <div className="row wrap">
            <h2>{provider.name}</h2>
            {provider.is_default && <span className="badge accent">Default</span>}
            {provider.from_environment && <span className="badge">Set by environment variables</span>}
          </div>
          <p className="muted small">
            {provider.base_url} · {provider.default_model || "no default model"} ·{" "}
            {provider.has_key ? "key set" : "no key"}
          </p>
        </div>
        {currentUser.is_staff && (
          <Button busy={test.isPending} onClick={() => test.mutate({ name: provider.name })}>
            Test
          </Button>
        )}
        {currentUser.is_staff && !provider.from_environment && (
          <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${provider.name}`} />}>
            <MenuItem icon={Pencil} onSelect={() => setDialog("edit")}>
              Edit
            </MenuItem>
            <MenuItem
              icon={Star}
              disabled={provider.is_default || defaultIsFixed}
              onSelect={() => makeDefault.mutate()}
            >
              Make default
            </MenuItem>
            <MenuSeparator />
            <MenuItem icon={Trash2} danger onSelect={() => setDialog("remove")}>
              Remove
            </MenuItem>
          </Menu>
        )}
      </div>
      <TestOutcome test={test} />
      {dialog === "edit" && <ProviderDialog saved={provider} preset={preset} onClose={close} />}
      {dialog === "remove" && (
        <Dialog
          title={`Remove ${provider.name}?`}
          description="Its key is erased. Agents that name it cannot run until you add it again."
          onClose={close}
          footer={
            <>
              <Button onClick={close}>Keep it</Button>
              <Button variant="danger" busy={remove.isPending} onClick={() => remove.mutate()}>
                Remove
              </Button>
            </>
          }
        />
      )}
    </li>
  );
}

export default function ProvidersPage() {
  const providers = useProviders();
  const presets = usePresets();
  // The address says what is being added, so that other pages can link straight to the form.
  const address = useAddress();
  const adding = currentUser.is_staff ? address.get("add") : null;
  const setAdding = (id?: string) => setAddress(id === undefined ? {} : { add: id });
  const presetOf = (id: string | null) => presets.data?.find((preset) => preset.id === id);
  const chosen = presetOf(adding);
  const add = currentUser.is_staff && (
    <Button variant="primary" icon={Plus} onClick={() => setAdding("")}>
      Add provider
    </Button>
  );

  return (
    <Page title="Providers" actions={add}>
      <Loaded query={providers}>
        {(list) =>
          list.length ? (
            <section className="stack">
              <ul className="card-list plain-list">
                {list.map((provider) => (
                  <ProviderRow key={provider.name} provider={provider} preset={presetOf(provider.preset)} />
                ))}
              </ul>
              <p className="muted small">
                An agent uses the default provider unless its model is written <code>provider:model</code>.
                Keys are stored encrypted and never shown again.
                {environmentDecides(list) &&
                  " While SWARM_MODEL is set, the environment's provider stays the default."}
              </p>
            </section>
          ) : (
            <EmptyState icon={Plug} title="No model is connected" actions={add}>
              {currentUser.is_staff
                ? "Add a hosted provider, or any OpenAI-compatible server of your own."
                : "Ask an administrator to add a provider."}{" "}
              Until then you can rehearse graphs, at no cost.
            </EmptyState>
          )
        }
      </Loaded>
      {providers.data?.[0] && <Prices providers={providers.data} />}
      {adding !== null && !chosen && <PresetDialog onChoose={setAdding} onClose={() => setAdding()} />}
      {chosen && providers.data && <ProviderDialog preset={chosen} onClose={() => setAdding()} />}
    </Page>
  );
}
