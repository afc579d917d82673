// Runs in the page before the app does, and takes the timings for canvas.py.

const afterPaint = (callback) => requestAnimationFrame(() => setTimeout(callback));
const bench = { shownAt: null, statusShownAt: {}, frames: null, moves: [] };
window.bench = bench;

new MutationObserver((_, observer) => {
  if (!document.querySelector("[data-task-id]")) return;
  observer.disconnect();
  afterPaint(() => (bench.shownAt = performance.now()));
}).observe(document, { childList: true, subtree: true });

new MutationObserver((changes) => {
  const cards = changes.map(({ target }) => target.dataset).filter((card) => card.taskId && card.status === "completed");
  if (cards.length) afterPaint(() => cards.forEach((card) => (bench.statusShownAt[card.taskId] ??= Date.now())));
}).observe(document, { subtree: true, attributeFilter: ["data-status"] });

let hadInput = false;
let moveStart = 0;
for (const type of ["mousemove", "keydown"]) addEventListener(type, () => (hadInput = true), true);
addEventListener("mousemove", () => (moveStart = performance.now()), true);
addEventListener("mousemove", () => bench.moves.push(performance.now() - moveStart));

bench.record = () => {
  const frames = (bench.frames = []);
  requestAnimationFrame(function tick() {
    frames.push([performance.now(), hadInput]);
    hadInput = false;
    if (bench.frames === frames) requestAnimationFrame(tick);
  });
};

bench.stop = () => {
  const { frames } = bench;
  bench.frames = null;
  return frames;
};
