import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "./Button";
import { EmptyState } from "./EmptyState";

/** Stands in for a part that threw, or whose script could not be fetched. */
export class CrashBoundary extends Component<
  { children: ReactNode; fallback?: ReactNode },
  { error?: Error }
> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    if (!this.state.error) return this.props.children;
    if (this.props.fallback) return this.props.fallback;
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    return (
      <main className="standalone">
        <EmptyState icon={TriangleAlert} title="This page stopped working" actions={reload}>
          {this.state.error.message}
        </EmptyState>
      </main>
    );
  }
}
