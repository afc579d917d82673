/** Keeps a copy of the editor's page, which templates/offline.js serves while the server is down. */

const CACHE = "swarm-editor";

export function keepPageOffline() {
  // Browsers offer this on HTTPS and on this machine only.
  if (!isSecureContext) return;
  void navigator.serviceWorker.register("/graphs/offline.js");
  const entry = document.querySelector<HTMLScriptElement>("script[type=module]")?.src;
  const name = `${CACHE} ${entry}`;
  const cache = caches.open(name);
  // A copy that cannot be made costs nothing now, and the edits themselves are kept elsewhere.
  const keep = (url: string, key = url) =>
    cache
      .then(async (files) => {
        if (key === url && (await files.match(key))) return;
        const response = await fetch(url);
        if (response.ok && !response.redirected) await files.put(key, response);
      })
      .catch(() => {});
  // Every graph has the same page.
  void keep(location.pathname, "/graphs/");
  void caches
    .keys()
    .then((names) =>
      names.filter((old) => old.startsWith(CACHE) && old !== name).map((old) => caches.delete(old)),
    );
  const observer = new PerformanceObserver((list) => {
    for (const file of list.getEntries() as PerformanceResourceTiming[]) {
      if (file.initiatorType !== "fetch" && file.name.startsWith(`${location.origin}/static/`))
        void keep(file.name);
    }
  });
  observer.observe({ type: "resource", buffered: true });
  return () => observer.disconnect();
}
