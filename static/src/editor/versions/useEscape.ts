import { useEffect, useEffectEvent } from "react";

/** For an Escape that no dialog or input method has taken. */
export function useEscape(action: () => unknown) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.key === "Escape" && !event.defaultPrevented && !event.isComposing) action();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
