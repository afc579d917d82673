import { ApiError, api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { type Document, same } from "../../graph/document";
import { placeMissing } from "../../graph/layout";
import { type Conflict, merge, type Side } from "../../graph/merge";
import { type Access, may } from "../../people/access";
import { type Draft, deleteDraft, holdDraft, newDraftKey, readDrafts, writeDraft } from "./drafts";

export type Graph = Schemas["Graph"];

export interface SaveState {
  status: "opening" | "unavailable" | "readOnly" | "saved" | "saving" | "offline" | "refused" | "conflict";
  /** Why it could not open or save. */
  reason: string;
  conflicts: Conflict[];
  /** Whether unsaved edits would survive a reload. */
  kept: boolean;
  inBin: boolean;
  access?: Access;
}

export interface Listener {
  onState(state: Partial<SaveState>): void;
  /** The document as opened, or as merged with work from elsewhere. */
  onDocument(document: Document): void;
}

const QUIET_MS = 500;
const LONGEST_WAIT_MS = 4000;
const RETRY_MS = 1500;
/** Browsers finish a request after its page has gone only below 64 KiB, and a character may take three bytes. */
const KEEPALIVE_CHARACTERS = 20_000;

/** Keeps one graph's edits safe: in the browser at once, and on the server soon after. */
export class Autosave {
  private readonly path: string;
  private readonly channel: BroadcastChannel;
  private readonly key: string;
  private readonly closed = Promise.withResolvers<void>();
  private draft?: Omit<Draft, "key" | "writtenAt">;
  /** Our own document as it was when the server last had all of it. */
  private saved?: Document;
  /** What earlier pages left unsaved, taken up one at a time. */
  private leftovers: Draft[] = [];
  private disputed?: { graph: Graph; choices: Map<string, Side> };
  private queue: Promise<unknown> = Promise.resolve();
  private saveTimer?: number;
  private keepTimer?: number;
  private waitingSince?: number;
  private failing = false;

  constructor(
    private readonly graphId: string,
    private listener: Listener | null,
  ) {
    this.path = `graphs/${graphId}/`;
    this.key = newDraftKey(graphId);
    holdDraft(this.key, this.closed.promise);
    this.channel = new BroadcastChannel(this.path);
    this.channel.onmessage = () => this.pull();
    void this.inTurn(() => this.open());
  }

  private get dirty() {
    // An edit that was undone is still unsaved if the server may have taken it meanwhile.
    return this.draft?.document !== this.saved || Boolean(this.draft?.unanswered.length);
  }

  changed(document: Document) {
    if (!this.draft || document === this.draft.document) return;
    this.draft.document = document;
    this.listener?.onState({ kept: false });
    if (!this.failing && !this.disputed) this.listener?.onState({ status: this.dirty ? "saving" : "saved" });
    // Copying a large graph takes a frame or two, so it is done less often.
    this.keepTimer ??= window.setTimeout(() => this.keep(), Math.min(document.tasks.length / 2, 1000));
    this.waitingSince ??= Date.now();
    this.saveIn(Math.min(QUIET_MS, this.waitingSince + LONGEST_WAIT_MS - Date.now()));
  }

  /** Resolves once the server has every edit, and rejects with the reason if it cannot. */
  async flush() {
    do await this.inTurn(() => this.save());
    while (this.dirty && !this.disputed);
    if (this.disputed) throw new Error("This graph was also changed elsewhere. Settle that first.");
  }

  /** Takes in what was saved elsewhere. A failure can wait: the next save would find the same. */
  pull() {
    this.inTurn(async () => this.draft && this.receive(await api.get<Graph>(this.path))).catch(() => {});
  }

  /** For a page that may be about to close. */
  hurry() {
    if (!this.dirty) return;
    const keepalive = JSON.stringify(this.draft?.document).length < KEEPALIVE_CHARACTERS;
    void this.keep();
    this.inTurn(() => this.save(keepalive)).catch(() => {});
  }

  settle(choices: ReadonlyMap<string, Side>) {
    if (this.disputed) this.receive(this.disputed.graph, new Map([...this.disputed.choices, ...choices]));
  }

  /** Makes a version the draft, and has `apply` show it, so that it can be an undo step. */
  async restore(number: number, apply: (document: Document) => void) {
    await this.flush();
    await this.inTurn(async () => {
      const graph = await api.post<Graph>(`${this.path}versions/${number}/restore/`, {
        base_revision: this.draft?.revision,
      });
      const document = placeMissing(graph.document);
      apply(document);
      this.adopt(graph, document);
      this.channel.postMessage(null);
    });
  }

  /** Tries once more. What is still unsaved waits in the browser for the next visit. */
  close() {
    this.listener = null;
    this.leftovers = [];
    clearTimeout(this.saveTimer);
    this.hurry();
    return this.inTurn(async () => {
      await this.keep();
      this.channel.close();
      this.closed.resolve();
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private saveIn(milliseconds: number) {
    clearTimeout(this.saveTimer);
    const attempt = () => this.inTurn(() => (this.draft ? this.save() : this.open())).catch(() => {});
    if (this.listener) this.saveTimer = window.setTimeout(attempt, milliseconds);
  }

  private async open() {
    const [drafts, graph] = await Promise.all([
      readDrafts(this.graphId).catch(() => []),
      api.get<Graph>(this.path).catch((error: ApiError) => error),
    ]);
    this.leftovers = drafts;
    if (!(graph instanceof ApiError)) {
      if (!may(graph, "edit")) return this.listener?.onState({ status: "readOnly" });
      this.adopt(graph, placeMissing(graph.document));
    } else if (graph.status === 0 && drafts.length) {
      this.resume();
      this.fail(graph);
    } else {
      this.listener?.onState({ status: "unavailable", reason: graph.message });
      if (graph.status === 0) this.saveIn(RETRY_MS);
    }
  }

  /** Notes that the server holds `graph`, which is our `document`. What is `shown` may be ahead of it. */
  private adopt(graph: Graph, document: Document, shown = document) {
    const isNews = shown !== this.draft?.document;
    this.draft = {
      document: shown,
      base: placeMissing(graph.document),
      revision: graph.revision,
      unanswered: [],
    };
    this.saved = document;
    this.failing = false;
    this.disputed = undefined;
    if (isNews) this.listener?.onDocument(shown);
    this.listener?.onState({
      status: this.dirty ? "saving" : "saved",
      reason: "",
      conflicts: [],
      inBin: Boolean(graph.deleted_at),
      access: graph.access,
    });
    void this.keep();
    if (this.dirty) this.saveIn(QUIET_MS);
    else if (this.leftovers.length) {
      this.resume();
      this.receive(graph, new Map(), true);
    }
  }

  /** Takes over a draft that another page left, and deletes it only once ours holds the same. */
  private resume() {
    const leftover = this.leftovers.shift() as Draft;
    this.draft = leftover;
    this.saved = undefined;
    this.listener?.onDocument(leftover.document);
    void this.keep().then((kept) => (kept ? deleteDraft(leftover.key) : undefined));
  }

  private receive(graph: Graph, choices = this.disputed?.choices ?? new Map<string, Side>(), always = false) {
    const { draft } = this;
    this.listener?.onState({ inBin: Boolean(graph.deleted_at) });
    if (!draft || (graph.revision === draft.revision && !always)) return;
    const theirs = placeMissing(graph.document);
    const base = draft.unanswered.find((sent) => same(sent, theirs)) ?? draft.base;
    const { document, conflicts } = this.dirty
      ? merge(base, draft.document, theirs, choices)
      : { document: theirs, conflicts: [] };
    const open = conflicts.filter(({ key }) => !choices.has(key));
    if (open.length) {
      this.disputed = { graph, choices };
      this.listener?.onState({ status: "conflict", conflicts: open });
    } else {
      this.adopt(graph, same(document, theirs) ? document : theirs, document);
    }
  }

  private async save(keepalive = false) {
    this.waitingSince = undefined;
    if (!this.draft || this.disputed || !this.dirty) return;
    const { document, revision, unanswered } = this.draft;
    // Only the first of a row of failed attempts, or the latest, is likely to have arrived.
    this.draft.unanswered = [...unanswered.slice(0, 1), document];
    void this.keep();
    try {
      const graph = await api.put<Graph>(this.path, { document, base_revision: revision }, { keepalive });
      this.adopt(graph, document, this.draft.document);
      this.channel.postMessage(null);
    } catch (error) {
      if (error instanceof ApiError && error.code === "stale")
        return this.receive(error.body.current as Graph);
      this.fail(error as ApiError);
      throw error;
    }
  }

  private fail({ status, message }: ApiError) {
    this.failing = true;
    this.listener?.onState({ status: status ? "refused" : "offline", reason: message });
    if (status !== 400) this.saveIn(RETRY_MS);
  }

  private async keep(): Promise<boolean> {
    clearTimeout(this.keepTimer);
    this.keepTimer = undefined;
    if (!this.draft) return false;
    const draft = { ...this.draft, key: this.key, writtenAt: Date.now() };
    try {
      await (this.dirty ? writeDraft(draft) : deleteDraft(draft.key));
    } catch {
      return false; // `kept` stays false, so the page says so and warns before it closes.
    }
    if (draft.document === this.draft.document) this.listener?.onState({ kept: true });
    return true;
  }
}
