// The list of moves, a review with its graph, and the coach's values.

import { dieOf } from "./dice.js";
import { $, make, shape } from "./page.js";

const [WIDTH, HEIGHT, EDGE] = [300, 96, 7];

const sign = (verdict) => (verdict ? (verdict.startsWith("threw") ? "??" : "?") : "");

/** Bring the list up to date in place, so that the focus and the scroll stay. */
export function showHistory(list, state, review, ply, goTo) {
  while (list.children.length > state.history.length) list.lastChild.remove();
  // Throws and more seats do not fit two columns, so there each turn has a line.
  list.classList.toggle("turns", state.seats.length !== 2 || state.history.some(({ thrown }) => thrown));
  state.history.forEach(({ text, seat, thrown }, index) => {
    const item = list.children[index] ?? list.appendChild(make("li", {}, make("button")));
    const verdict = review?.steps[index]?.verdict;
    item.className = `seat${seat}`;
    if (state.history[index - 1]?.seat === seat) delete item.dataset.side;
    else item.dataset.side = state.seats[seat].side;
    Object.assign(item.firstChild, {
      textContent: `${text} ${sign(verdict)}`.trim(),
      className: verdict ? "mistake" : "",
      ariaLabel: [`Move ${index + 1}: ${state.seats[seat].side} ${thrown ? "throws " : ""}${text}`, verdict].filter(Boolean).join(", "),
      ariaCurrent: index + 1 === ply ? "step" : null,
      tabIndex: index + 1 === Math.max(ply, 1) ? 0 : -1,
      onclick: () => goTo(index + 1),
    });
    if (thrown) item.firstChild.replaceChildren(dieOf(text));
  });
  const current = list.children[ply - 1];
  list.scrollTop = current ? current.offsetTop - (list.clientHeight - current.offsetHeight) / 2 : 0;
}

function graphOf({ graph, steps }, sides, ply, goTo) {
  const x = (index) => EDGE + (index * (WIDTH - 2 * EDGE)) / Math.max(steps.length, 1);
  const y = (value) => HEIGHT / 2 - value * (HEIGHT / 2 - EDGE);
  const line = graph.map(({ value }, index) => `${x(index)},${y(value)}`).join(" ");
  const marks = steps.flatMap(({ verdict }, index) =>
    verdict ? [shape("circle", { cx: x(index + 1), cy: y(graph[index + 1].value), r: 4, class: "mistake" })] : [],
  );
  const label = `The value after each move, with ${sides[0]} ahead above the middle. Mistakes: ${marks.length}.`;
  const svg = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    shape("polygon", { points: `${x(0)},${y(0)} ${line} ${x(steps.length)},${y(0)}`, class: "area" }),
    shape("path", { d: `M0 ${y(0)}H${WIDTH}`, class: "level" }),
    shape("path", { d: `M${x(ply)} 0V${HEIGHT}`, class: "cursor" }),
    shape("polyline", { points: line, class: "value" }),
    ...marks,
    shape("text", { x: 10, y: 20 }, sides.length > 1 ? `${sides[0]} wins` : "Higher"),
    shape("text", { x: 10, y: HEIGHT - 12 }, ["Lower", `${sides[1]} wins`][sides.length - 1] ?? "Another wins"),
  );
  svg.onclick = ({ clientX }) => {
    const { left, width } = svg.getBoundingClientRect();
    goTo(Math.round(((((clientX - left) / width) * WIDTH - EDGE) / (WIDTH - 2 * EDGE)) * steps.length));
  };
  return svg;
}

export function showReview(state, review, ply, goTo) {
  const flawed = Boolean(review?.steps.some((step) => step.verdict));
  $("review").hidden = !review;
  $("next-mistake").hidden = !flawed;
  $("match").classList.toggle("reviewing", Boolean(review));
  if (!review) return;
  const sides = state.seats.map((place) => place.side);
  const step = review.steps[ply - 1];
  Object.assign($("progress"), { hidden: review.ready, value: review.progress });
  $("graph").replaceChildren(review.ready ? graphOf(review, sides, ply, goTo) : "");
  const comment = step ? `${sides[state.history[ply - 1].seat]}: ${step.words}` : "The start.";
  $("verdict").textContent = review.ready ? comment + (flawed ? "" : " No mistake was found in this game.") : "Reviewing…";
  $("verdict").className = step?.verdict ? "mistake" : "";
  $("luck").replaceChildren(...(review.luck ?? []).map((words) => make("li", {}, words)));
}

/** `board` has the values, or a failure, or is still to come. */
export function showValues(heading, board) {
  const row = ({ text, words, outcome }) =>
    make("li", { className: outcome ?? "estimate" }, make("b", {}, text), " ", words);
  const waiting = board ? `The coach could not answer. ${board.failure}` : "The coach is thinking…";
  $("values-title").textContent = board?.values ? heading : waiting;
  $("values-title").className = board?.failure ? "problem" : "muted";
  $("values-list").replaceChildren(...(board?.values ?? []).map(row));
  $("ask-again").hidden = !board?.failure;
}
