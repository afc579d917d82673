export interface Problem {
  message: string;
  code: string;
  task_id?: string | null;
  agent_id?: string | null;
  field?: string | null;
}

interface ErrorBody {
  detail: string;
  code?: string;
  problems?: Problem[];
  [extra: string]: unknown;
}

/** A refusal by the server, or, with status 0, no answer from it. The message is written for a person. */
export class ApiError extends Error {
  readonly code?: string;
  readonly problems: Problem[];

  constructor(
    readonly status: number,
    readonly body: ErrorBody,
  ) {
    super(body.detail);
    this.code = body.code;
    this.problems = body.problems ?? [];
  }
}

export const readCookie = (name: string) => document.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1] ?? "";

export const csrfToken = () => readCookie("swarm_csrf");

type Options = Pick<RequestInit, "signal" | "keepalive">;

async function readError(response: Response): Promise<ErrorBody> {
  if (response.status === 401) {
    return { detail: "You are signed out. Reload the page to sign in again.", code: "signed_out" };
  }
  const body = await response.json().catch(() => null);
  return { detail: `The server answered with status ${response.status}. Its log may say why.`, ...body };
}

async function send(method: string, path: string, body?: unknown, options?: Options) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { "X-CSRFToken": csrfToken(), ...(isJson && { "Content-Type": "application/json" }) },
    body: isJson ? JSON.stringify(body) : (body as FormData | undefined),
    ...options,
  }).catch((error) => {
    if (options?.signal?.aborted) throw error;
    throw new ApiError(0, { detail: "The server cannot be reached. Is it running?", code: "offline" });
  });
  if (!response.ok) throw new ApiError(response.status, await readError(response));
  return response;
}

async function request<T>(method: string, path: string, body?: unknown, options?: Options): Promise<T> {
  const response = await send(method, path, body, options);
  return response.status === 204 ? (undefined as T) : response.json();
}

/** For a reply that comes as one JSON value a line. A broken connection ends it. */
export async function* postForLines<T>(path: string, body: unknown, options?: Options): AsyncGenerator<T> {
  const response = await send("POST", path, body, options);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    const lines = (unread + chunk.value).split("\n");
    unread = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/** Paths are relative to /api/. A body is sent as JSON unless it is FormData. */
export const api = {
  get: <T>(path: string, options?: Options) => request<T>("GET", path, undefined, options),
  post: <T>(path: string, body: unknown = {}, options?: Options) => request<T>("POST", path, body, options),
  put: <T>(path: string, body: unknown, options?: Options) => request<T>("PUT", path, body, options),
  patch: <T>(path: string, body: unknown, options?: Options) => request<T>("PATCH", path, body, options),
  delete: <T = void>(path: string) => request<T>("DELETE", path),
};
