// The game is a canvas, so a test learns what is on it by listening to what Python asks of the page.
// `overheard.waiting` is set while a still picture waits for an answer, and is different for each wait.
(() => {
  const overheard = (window.overheard = { items: [], waiting: 0, flips: 0, spoken: [] });
  const LONG_MS = 100_000;
  let drawn = [];
  let waits = 0;
  const hear = ({ data }) => {
    const request = JSON.parse(data.request ?? "{}");
    const isAsking = request.name === "wait" && !request.moving && (request.until_ms ?? Infinity) > performance.now() + LONG_MS;
    overheard.asked = request.name;
    overheard.waiting = isAsking ? ++waits : 0;
    if (request.name === "draw") drawn = request.frame.items;
    if (request.name === "flip") Object.assign(overheard, { items: drawn, flips: overheard.flips + 1 });
    if (request.name === "speak") overheard.spoken.push(request.clip);
    if (!request.name) overheard.items = [];
  };
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (...message) {
    this.addEventListener("message", hear);
    post.apply(this, message);
  };
})();
