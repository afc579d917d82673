import { CircleAlert, X } from "lucide-react";
import { Toast } from "radix-ui";
import { create } from "zustand";
import { Button } from "./Button";

interface ToastOptions {
  tone?: "danger";
  /** Stays until it is dismissed. */
  lasting?: boolean;
  action?: { label: string; run: () => void };
}

const MOST_SHOWN = 3;
const useToasts = create<(ToastOptions & { id: number; message: string })[]>(() => []);
let lastId = 0;

export function toast(message: string, options: ToastOptions = {}) {
  const added = { id: ++lastId, message, ...options };
  useToasts.setState(
    (shown) => [...shown.filter((old) => old.action || old.message !== message), added].slice(-MOST_SHOWN),
    true,
  );
}

export function toastError(error: Error) {
  toast(error.message, { tone: "danger" });
}

export function Toasts() {
  const dismiss = (id: number) => useToasts.setState((shown) => shown.filter((old) => old.id !== id), true);
  return (
    <Toast.Provider swipeDirection="down">
      {useToasts().map(({ id, message, tone, action, lasting }) => (
        <Toast.Root
          key={id}
          className="toast row"
          duration={lasting ? Infinity : action || tone ? 10_000 : 4000}
          onOpenChange={() => dismiss(id)}
        >
          {tone && <CircleAlert size={15} aria-hidden />}
          <Toast.Description className="grow">{message}</Toast.Description>
          {action && (
            <Toast.Action asChild altText={`Press F8 to reach ${action.label}`} onClick={action.run}>
              <Button size="small">{action.label}</Button>
            </Toast.Action>
          )}
          <Toast.Close asChild>
            <Button variant="ghost" size="small" icon={X} aria-label="Dismiss" className="icon-only" />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="toasts stack plain-list" />
    </Toast.Provider>
  );
}
