import { create } from "zustand";
import { readCookie } from "../api/client";

export type Theme = "system" | "light" | "dark";

const YEAR_SECONDS = 365 * 24 * 3600;

export const useTheme = create<Theme>(() => (readCookie("swarm_theme") || "system") as Theme);

export function setTheme(theme: Theme) {
  // biome-ignore lint/suspicious/noDocumentCookie: the server reads it, so pages never flash the other theme
  document.cookie = `swarm_theme=${theme}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  document.documentElement.dataset.theme = theme;
  useTheme.setState(theme, true);
}
