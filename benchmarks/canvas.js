// Runs in the page before the app does, and takes the timings for canvas.py.

const afterPaint = (callback) => requestAnimationFrame(() => setTimeout(callback));
const bench = { shownAt: null, statusShownAt: {}, frames: null, moves: [] };
window.bench = bench;

new MutationObserver((_, observer) => {
  if (!document.querySelector("[data-task-id]") || !document.querySelector("[data-source]")) return;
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

/** Of the connections between cards that are wholly in view, how many there should be and how many are drawn. */
bench.connectionsInView = (pairs) => {
  const view = document.querySelector(".canvas").getBoundingClientRect();
  const isInView = (box) =>
    box.left >= view.left && box.right <= view.right && box.top >= view.top && box.bottom <= view.bottom;
  const by = (selector, keyOf) =>
    new Map([...document.querySelectorAll(selector)].map((element) => [keyOf(element.dataset), element]));
  const cards = by("[data-task-id]", ({ taskId }) => taskId);
  const paths = by("[data-source]", ({ source, target }) => `${source} ${target}`);
  const counts = { expected: 0, drawn: 0 };
  for (const [source, target] of pairs) {
    const [from, to] = [source, target].map((id) => cards.get(id)?.getBoundingClientRect());
    if (!from || !to || !isInView(from) || !isInView(to)) continue;
    counts.expected++;
    const path = paths.get(`${source} ${target}`);
    if (!path?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    const { stroke, strokeWidth } = getComputedStyle(path);
    const meets = (length, x, card) => {
      const point = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
      return Math.hypot(point.x - x, point.y - (card.top + card.bottom) / 2) < card.height / 4;
    };
    const isInked = stroke !== "none" && Number.parseFloat(strokeWidth) > 0;
    if (isInked && meets(0, from.right, from) && meets(path.getTotalLength(), to.left, to)) counts.drawn++;
  }
  return counts;
};
