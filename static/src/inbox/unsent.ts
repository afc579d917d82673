/** What a person has typed in answer to a question, kept in the browser until it is sent. */

import { create } from "zustand";
import { persist } from "zustand/middleware";
import { currentUser } from "../app/session";
import type { Question } from "./inbox";

const KEPT_MILLISECONDS = 30 * 24 * 3600 * 1000; // Somebody else may have answered, and then nothing else removes it.

export interface Unsent {
  /** The option whose form is open. */
  option: string;
  /** By option, so that going back and choosing another loses nothing. */
  texts: Record<string, string>;
}

const BLANK: Unsent = { option: "", texts: {} };
const useStore = create(
  persist<Record<string, Unsent & { at: number }>>(() => ({}), {
    name: `unsent-answers/${currentUser.name}`,
    merge: (stored) => (stored ?? {}) as never,
  }),
);
// Or this tab's next keystroke would overwrite what another has kept.
addEventListener("storage", () => void useStore.persist.rehydrate());

export function useUnsent({ run_id, step_id }: Question) {
  const key = `${run_id}/${step_id}`;
  const unsent: Unsent = useStore((all) => all[key]) ?? BLANK;
  function keep(change?: Partial<Unsent>) {
    const at = Date.now();
    const others = Object.entries(useStore.getState()).filter(
      ([other, kept]) => other !== key && at - kept.at < KEPT_MILLISECONDS,
    );
    useStore.setState(
      { ...Object.fromEntries(others), ...(change && { [key]: { ...unsent, ...change, at } }) },
      true,
    );
  }
  return {
    option: unsent.option,
    text: unsent.texts[unsent.option],
    choose: (option: string) => keep({ option }),
    write: (text: string) => keep({ texts: { ...unsent.texts, [unsent.option]: text } }),
    forget: () => keep(),
  };
}
