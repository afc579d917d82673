import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "../ui/Button";
import { EmptyState } from "../ui/EmptyState";

/** Stands in for a page that threw, or whose script could not be fetched. */
export class CrashBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    if (!this.state.error) return this.props.children;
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
