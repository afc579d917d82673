import { create } from "zustand";

const useAnnouncement = create(() => ({ message: "", count: 0 }));

/** Says something to screen readers without showing it. */
export function announce(message: string) {
  useAnnouncement.setState(({ count }) => ({ message, count: count + 1 }));
}

export function Announcer() {
  const { message, count } = useAnnouncement();
  // A new element each time, so that the same words are read again.
  return (
    <div id="announcer" className="visually-hidden" aria-live="polite">
      <p key={count}>{message}</p>
    </div>
  );
}
