// A service worker for the editor. It steps in only when the server does not answer, with the copy of
// the page that static/src/editor/saving/offline.ts keeps, so that unsaved edits can be seen after a reload.

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const isPage = request.mode === "navigate";
  if (!isPage && !request.url.startsWith(`${self.location.origin}/static/`)) return;
  const copy = async () => (await caches.match(isPage ? "/graphs/" : request, { ignoreVary: true })) ?? Response.error();
  event.respondWith(fetch(request).catch(copy));
});
