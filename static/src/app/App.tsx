import { QueryClientProvider } from "@tanstack/react-query";
import { Tooltip } from "radix-ui";
import { lazy, Suspense } from "react";
import { Route, Switch, useLocation } from "wouter";
import { queryClient } from "../api/queries";
import { Announcer } from "../ui/announcer";
import { CrashBoundary } from "../ui/CrashBoundary";
import { Loading } from "../ui/Loading";
import { Toasts } from "../ui/toasts";

const ApiPage = lazy(() => import("../service/ApiPage"));
const AlertsPage = lazy(() => import("../alerts/AlertsPage"));
const AccountPage = lazy(() => import("../people/AccountPage"));
const PeoplePage = lazy(() => import("../people/PeoplePage"));
const BatchesPage = lazy(() => import("../batches/BatchesPage"));
const BatchPage = lazy(() => import("../batches/BatchPage"));
const ComparePage = lazy(() => import("../runs/compare/ComparePage"));
const DashboardPage = lazy(() => import("../dashboard/DashboardPage"));
const EditorPage = lazy(() => import("../editor/EditorPage"));
const HomePage = lazy(() => import("../home/HomePage"));
const HistoryPage = lazy(() => import("../runs/history/HistoryPage"));
const InboxPage = lazy(() => import("../inbox/InboxPage"));
const MemoryPage = lazy(() => import("../memory/MemoryPage"));
const RunPage = lazy(() => import("../runs/page/RunPage"));
const ProvidersPage = lazy(() => import("../providers/ProvidersPage"));
const ToolServersPage = lazy(() => import("../toolServers/ToolServersPage"));

export function App() {
  const [path] = useLocation();
  return (
    <QueryClientProvider client={queryClient}>
      <Tooltip.Provider delayDuration={400} disableHoverableContent>
        {/* Keyed, so that each address starts with fresh state. */}
        <CrashBoundary key={path}>
          <Suspense fallback={<Loading />}>
            <Switch>
              <Route path="/" component={HomePage} />
              <Route path="/runs/" component={HistoryPage} />
              <Route path="/runs/:id/" component={RunPage} />
              <Route path="/runs/:id/compare/:other/" component={ComparePage} />
              <Route path="/graphs/:id/" component={EditorPage} />
              <Route path="/graphs/:id/dashboard/" component={DashboardPage} />
              <Route path="/batches/" component={BatchesPage} />
              <Route path="/batches/:id/" component={BatchPage} />
              <Route path="/api/docs/" component={ApiPage} />
              <Route path="/inbox/" component={InboxPage} />
              <Route path="/alerts/" component={AlertsPage} />
              <Route path="/memory/" component={MemoryPage} />
              <Route path="/account/" component={AccountPage} />
              <Route path="/people/" component={PeoplePage} />
              <Route path="/providers/" component={ProvidersPage} />
              <Route path="/tool-servers/" component={ToolServersPage} />
            </Switch>
          </Suspense>
        </CrashBoundary>
        <Toasts />
        <Announcer />
      </Tooltip.Provider>
    </QueryClientProvider>
  );
}
