import { useMutation } from "@tanstack/react-query";
import { Plug, Plus, Star } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { refresh } from "../api/queries";
import { setAddress, useAddress } from "../app/address";
import { Page } from "../app/Page";
import { currentUser } from "../app/session";
import { Prices } from "../cost/Prices";
import { Button } from "../ui/Button";
import { ConnectionRow } from "../ui/ConnectionRow";
import { EmptyState } from "../ui/EmptyState";
import { Loaded } from "../ui/Loading";
import { MenuItem } from "../ui/Menu";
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
  const [isEditing, setEditing] = useState(false);
  const test = useConnectionTest();
  const defaultIsFixed = environmentDecides(useProviders().data ?? []);
  const path = providerPath(provider.name);
  const afterChange = { onSuccess: () => refresh("providers/"), onError: toastError };
  const makeDefault = useMutation({
    mutationFn: () => api.patch(path, { is_default: true }),
    ...afterChange,
  });
  const remove = useMutation({ mutationFn: () => api.delete(path), ...afterChange });
  const menu = {
    onEdit: () => setEditing(true),
    items: (
      <MenuItem
        icon={Star}
        disabled={provider.is_default || defaultIsFixed}
        onSelect={() => makeDefault.mutate()}
      >
        Make default
      </MenuItem>
    ),
    remove,
    removalWarning: "Its key is erased. Agents that name it cannot run until you add it again.",
  };

  return (
    <ConnectionRow
      name={provider.name}
      badges={
        <>
          {provider.is_default && <span className="badge accent">Default</span>}
          {provider.from_environment && <span className="badge">Set by environment variables</span>}
        </>
      }
      facts={[
        provider.base_url,
        provider.default_model || "no default model",
        provider.has_key ? "key set" : "no key",
      ]}
      test={
        currentUser.is_staff
          ? { isPending: test.isPending, mutate: () => test.mutate({ name: provider.name }) }
          : undefined
      }
      menu={currentUser.is_staff && !provider.from_environment ? menu : undefined}
    >
      <TestOutcome test={test} />
      {isEditing && <ProviderDialog saved={provider} preset={preset} onClose={() => setEditing(false)} />}
    </ConnectionRow>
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
