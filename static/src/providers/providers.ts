import { useGet } from "../api/queries";
import type { Schemas } from "../api/types";

export type Provider = Schemas["ProviderReply"];
export type Preset = Schemas["Preset"];

export const useProviders = () => useGet<Provider[]>("providers/");

export const usePresets = () => useGet<Preset[]>("providers/presets/", { staleTime: Infinity });

export const providerPath = (name: string) => `providers/${encodeURIComponent(name)}/`;

/** While SWARM_MODEL is set, no saved provider can be the default. */
export const environmentDecides = (providers: Provider[]) =>
  providers.some(({ from_environment, default_model }) => from_environment && default_model);
