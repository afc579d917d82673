import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import { type ApiError, api } from "../../api/client";
import { isActive, type Run, runPath } from "../run";
import { type Delta, type RunEvent, type RunState, startingState, withMessages, withSnapshot } from "./state";

const FRAME_MILLISECONDS = 16;
const RETRY_MILLISECONDS = { first: 250, longest: 3000 };
/** A socket can die without closing, so a silent one is checked against the server this often. */
const SILENCE_MILLISECONDS = 15_000;

/** One run, kept true to the server: a snapshot, then every numbered event after it. */
export class LiveRun {
  readonly store;
  private socket?: WebSocket;
  private queued: (RunEvent | Delta)[] = [];
  private heardAt = Date.now();
  private flushedAt = 0;
  private retryDelay = RETRY_MILLISECONDS.first;
  private following = false;

  constructor(snapshot: Run) {
    this.store = createStore(() => startingState(snapshot));
  }

  /** Returns the function that stops following. */
  follow() {
    this.following = true;
    this.open();
    const watchdog = setInterval(() => {
      if (Date.now() - this.heardAt >= SILENCE_MILLISECONDS && !document.hidden) void this.checkSocket();
    }, SILENCE_MILLISECONDS / 3);
    return () => {
      clearInterval(watchdog);
      this.following = false;
      this.close();
    };
  }

  watch(watched: string | null) {
    this.store.setState({ watched, liveText: new Map() });
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify({ watch: watched }));
  }

  accept(snapshot: Run) {
    this.store.setState((state) => withSnapshot(state, snapshot));
  }

  private get run() {
    return this.store.getState().run;
  }

  private open() {
    const { id, last_event } = this.run;
    const socket = new WebSocket(
      `${location.origin.replace("http", "ws")}/ws/runs/${id}/?after=${last_event}`,
    );
    socket.onopen = () => {
      this.store.setState(({ watchedRevision }) => ({
        connected: true,
        watchedRevision: watchedRevision + 1,
      }));
      socket.send(JSON.stringify({ watch: this.store.getState().watched }));
    };
    socket.onmessage = ({ data }) => {
      this.heardAt = Date.now();
      this.retryDelay = RETRY_MILLISECONDS.first;
      const untilNextFrame = this.flushedAt + FRAME_MILLISECONDS - performance.now();
      if (this.queued.push(JSON.parse(data)) === 1) setTimeout(() => this.flush(), untilNextFrame);
    };
    socket.onclose = () => this.reconnect();
    this.socket = socket;
  }

  private close() {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = undefined;
  }

  /** Refreshing on every try keeps the page true even where sockets never get through. */
  private reconnect() {
    this.close();
    this.store.setState({ connected: false });
    setTimeout(async () => {
      if (this.following) await this.refresh();
      if (this.following) this.open();
    }, this.retryDelay);
    this.retryDelay = Math.min(this.retryDelay * 2, RETRY_MILLISECONDS.longest);
  }

  /** Says whether the server gave the run. */
  private async refresh() {
    try {
      this.accept(await api.get<Run>(runPath(this.run.id)));
      this.store.setState({ refusal: undefined });
      return true;
    } catch (error) {
      const { status, message } = error as ApiError;
      if (status >= 400 && status < 500) this.store.setState({ refusal: message });
      return false;
    }
  }

  private async checkSocket() {
    const [socket, heardAt, lastEvent] = [this.socket, Date.now(), this.run.last_event];
    this.heardAt = heardAt;
    const reached = await this.refresh();
    const missedEvents = this.run.last_event > lastEvent && this.heardAt === heardAt;
    if (socket && socket === this.socket && (!reached || missedEvents)) this.reconnect();
  }

  private async flush() {
    const before = this.run;
    this.flushedAt = performance.now();
    this.store.setState((state) => withMessages(state, this.queued.splice(0)));
    // Events carry neither the result nor the models.
    const hasSettled = this.run !== before && !isActive(this.run);
    if (hasSettled && !(await this.refresh()) && this.socket) this.reconnect();
  }
}

export const LiveRunContext = createContext<LiveRun | null>(null);

export const useLiveRun = () => use(LiveRunContext) as LiveRun;

export const useRunState = <T>(select: (state: RunState) => T) => useStore(useLiveRun().store, select);

export const useRun = () => useRunState((state) => state.run);
