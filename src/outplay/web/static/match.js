// The match page. The server's state is the truth; this adds only which move is being looked at.

import { call, follow, sleep } from "./api.js";
import { Board } from "./board.js";
import { dieOf } from "./dice.js";
import { recall, remember, seatIn } from "./memory.js";
import { $, ask, drawing, make, notify } from "./page.js";
import { graphOf, showHistory, valuesOf } from "./review.js";
import { showSeating, startSharing } from "./share.js";
import * as words from "./words.js";

const FEW_BUTTONS = 8;

const id = location.pathname.split("/").pop();
const board = new Board($("board"), ({ move, text }) => play(isSafe(move) ? move : text));

let seat = seatIn(id);
let state = null;
let trouble = "";
let coaching = recall(`coach.${id}`, false, "sessionStorage");
/** Whether the board has been turned by hand, away from this browser's own side. */
let turned = recall(`turned.${id}`, false, "sessionStorage");
/** All that lasts only until the board changes. `ply` is null while the latest move is shown. */
let study = null;

// JavaScript rounds whole numbers past 2^53, so such a move goes by its notation.
const isSafe = (move) => typeof move === "string" || [move].flat().every(Number.isSafeInteger);
const isChosen = (move) => !move.thrown;
const plyShown = () => study.ply ?? state.history.length;
const line = ({ round, history, result }) => JSON.stringify([round, history, result]);

function receive(next) {
  if (state && next.revision < state.revision) return;
  const before = state;
  state = next;
  const moved = !before || line(before) !== line(next);
  const advanced = before?.round === next.round && next.history.slice(before.history.length).filter(isChosen).length === 1;
  if (moved) {
    const looking = advanced && !words.mine(next, seat?.role).length ? study.ply : null;
    study = { ply: looking, boards: new Map(), review: null, hint: "", hinted: null };
  }
  if (moved || before.revision !== next.revision || before.fault !== next.fault) {
    $("spoken").textContent = words.news(before, next, seat?.role);
  }
  render(advanced && study.ply === null ? next.history.findLast(isChosen).path : null);
  // The news of a move can overtake the answer to it, and the next click must count.
  if (moved) board.settle();
}

/** Ask for a change. It is safe to ask again, as the revision lets it happen only once. */
async function act(name, details = {}, revision = state.revision) {
  const body = name === "pause" ? details : { revision, ...details };
  for (let attempt = 0; ; attempt++) {
    try {
      const next = await call(`matches/${id}/${name}`, { body, token: seat.token });
      notify("");
      receive(next);
      return true;
    } catch (error) {
      if (error.status === 0 && attempt < 20) {
        await sleep(Math.min(200 * 2 ** attempt, 1500));
        continue;
      }
      if (!(error.status === 409 && attempt)) notify(error.message);
      return false;
    }
  }
}

async function play(move) {
  if (await act("move", { move })) clearTyped();
  board.settle();
}

function clearTyped() {
  if (!$("typed").value) return;
  $("typed").value = "";
  render();
}

function goTo(ply) {
  ply = Math.max(0, Math.min(ply, state.history.length));
  const forward = ply === plyShown() + 1;
  study.ply = ply === state.history.length ? null : ply;
  const move = state.history[ply - 1];
  const said = move ? `Move ${ply}: ${study.review?.steps[ply - 1]?.words ?? move.text}` : "The start.";
  $("spoken").textContent = said;
  render(forward ? move.path : null);
}

/** A board from the server, or undefined while it is being fetched. */
function fetched(ply, coach, played) {
  const [{ boards }, key] = [study, `${ply}?coach=${coach}`];
  if (!boards.has(key)) {
    boards.set(key, undefined);
    call(`matches/${id}/boards/${key}`).then(
      (answer) => {
        boards.set(key, answer);
        if (boards === study.boards) render(ply === plyShown() ? played : null);
      },
      async (error) => {
        const passing = [0, 409, 429, 503].includes(error.status);
        if (!passing) return boards === study.boards && notify(error.message);
        await sleep(1000);
        boards.delete(key);
        render();
      },
    );
  }
  return boards.get(key);
}

/** A board that turns is seen from the side of whoever plays here, if that is one person. */
function pictureOf({ svg, turned_svg, facing }, own) {
  const opposite = own.length === 1 && own[0] !== facing;
  return facing !== null && opposite !== turned ? turned_svg : svg;
}

function render(played = null) {
  const focused = document.querySelector(":focus-visible");
  const own = words.mine(state, seat?.role);
  const ply = plyShown();
  const latest = study.ply === null;
  const myMove = latest && own.includes(state.turn);
  const coached = coaching && !(latest ? state.result || state.thinking : state.history[ply].thrown);
  const plain = (!latest || study.review?.ready ? fetched(ply, false, played) : null) ?? (latest && state.board);
  const advised = coached ? fetched(ply, true) : null;
  const shown = advised ?? plain;

  $("match").hidden = false;
  if (shown) {
    board.show(pictureOf(shown, own), myMove ? state.board.moves : [], played);
    $("caption").textContent = shown.caption;
    $("position").value = shown.position;
    $("board").dataset.ply = shown.ply;
  }
  $("values").hidden = !coached;
  $("values").replaceChildren(advised ? valuesOf(advised.values) : "The coach is thinking…");
  renderHeading();
  renderButtons(myMove ? state.board.moves.filter(({ path }) => !path.length) : []);
  renderActions(own, myMove);
  renderReview(ply);
  showSeating(state, seat);
  // A control that has just gone must not take the keyboard's place with it.
  if (focused && !(focused.isConnected && focused.checkVisibility?.() !== false)) {
    document.querySelector('#buttons button, .cell[tabindex="0"]')?.focus({ preventScroll: true });
  }
}

function renderHeading() {
  const status = words.status(state, seat?.role);
  const settings = Object.entries(state.parameters).map(([name, value]) =>
    value === true ? name : `${name} ${[value].flat().join("/")}`,
  );
  $("title").textContent = [state.title, settings.join(", "), !seat && "watching"].filter(Boolean).join(" · ");
  document.title = `${status} ${state.title} · outplay`;
  $("status").textContent = trouble || (study.hint && study.ply === null ? study.hint : status);
  $("status").className = trouble || state.fault ? "trouble" : state.result ? "over" : "";
  const cards = state.seats.map((place, number) => {
    const name = words.nameOf(state, number, seat?.role);
    const score = String(Number(place.score.toFixed(2))).replace(/^0\.5$|\.5$/, "½");
    const thrown = state.history.slice(0, plyShown()).findLast((move) => move.thrown && move.seat === number);
    return make(
      "div",
      { className: `seat card ${state.turn === number ? (state.thinking ? "to-move thinking" : "to-move") : ""}` },
      place.icon && drawing(place.icon),
      make("span", { className: "who" }, make("b", {}, place.side), make("bdi", { className: "muted", title: name }, name)),
      thrown ? dieOf(thrown.text) : "",
      make("span", { className: "score" }, make("span", { className: "unseen" }, "Score: "), score),
    );
  });
  $("seats").classList.toggle("many", cards.length > 3);
  $("seats").replaceChildren(...cards);
}

/** The moves that have no cells. Typing the start of one narrows a long list down. */
function renderButtons(moves) {
  const bare = (text) => text.toLowerCase().replace(/[-\s,]/g, "");
  const typed = moves.length > FEW_BUTTONS ? bare($("typed").value) : "";
  const fitting = moves.filter(({ text }) => bare(text).startsWith(typed));
  const key = JSON.stringify([fitting, study.hinted, state.board.moves.length === 1]);
  if ($("buttons").dataset.key === key) return;
  $("buttons").dataset.key = key;
  const button = (move) => {
    const marked = state.board.moves.length === 1 || move.text === study.hinted;
    return make("button", { className: marked ? "primary" : "", onclick: () => board.send(move) }, move.text);
  };
  $("buttons").classList.toggle("many", moves.length > FEW_BUTTONS);
  $("buttons").replaceChildren(...fitting.map(button));
  const hinted = $("buttons").querySelector(".primary");
  $("buttons").scrollTop = hinted ? hinted.offsetTop - 4 : 0;
}

function renderActions(own, myMove) {
  const over = Boolean(state.result);
  const computers = Boolean(seat) && !own.length;
  // Between two browsers, only the one who resigned may ask to take that back.
  const friend = state.seats.some((place) => place.holder !== seat?.role && !place.vacant);
  const undoable =
    state.result?.reason === "resignation"
      ? !friend || own.some((number) => state.payoffs[number] < 0)
      : state.history.some((move) => isChosen(move) && (computers || own.includes(move.seat)));
  // Each button: whether it is there, and whether it can be used now.
  const buttons = {
    rematch: [seat && over, !state.offer],
    "ask-review": [over && !study.review && state.history.length, true],
    retry: [seat && state.fault, true],
    pause: [computers && !over, true],
    step: [computers && !over, state.paused && !state.thinking],
    hint: [own.length && !over, myMove],
    undo: [seat, !state.offer && undoable],
    resign: [own.length && !over, true],
    turn: [state.board.facing !== null, true],
    first: [true, plyShown() > 0],
    back: [true, plyShown() > 0],
    forward: [true, study.ply !== null],
    latest: [true, study.ply !== null],
  };
  for (const [name, [there, usable]] of Object.entries(buttons)) {
    // Not `disabled`, which would drop the focus each time that the turn passes.
    Object.assign($(name), { hidden: !there, ariaDisabled: String(!usable) });
  }
  $("pause").textContent = state.paused ? "Resume" : "Pause";
  $("coach").ariaPressed = String(coaching);
  $("typing").hidden = !own.length || over;
  const { declined } = words.told(state, seat?.role);
  Object.assign($("declined"), { hidden: !declined, textContent: declined });
  $("offer").hidden = !(state.offer && seat);
  if (state.offer) {
    $("offer-text").textContent = words.told(state, seat?.role).offer;
    $("accept").hidden = [state.offer.by, ...state.agreed].includes(seat?.role);
    $("decline").textContent = state.offer.by === seat?.role ? "Withdraw" : "Decline";
  }
}

function renderReview(ply) {
  const { review } = study;
  $("review").hidden = !review;
  showHistory($("history"), state, review, ply, goTo);
  if (!review) return;
  const sides = state.seats.map((place) => place.side);
  const flawed = review.steps.some((step) => step.verdict);
  const step = review.steps[ply - 1];
  Object.assign($("progress"), { hidden: review.ready, value: review.progress });
  $("graph").replaceChildren(review.ready ? graphOf(review, sides, ply, goTo) : "");
  const comment = step ? `${sides[state.history[ply - 1].seat]}: ${step.words}` : "The start.";
  $("verdict").textContent = review.ready ? comment + (flawed ? "" : " No mistake was found in this game.") : "Reviewing…";
  $("verdict").className = step?.verdict ? "mistake" : "";
  $("luck").replaceChildren(...(review.luck ?? []).map((words) => make("li", {}, words)));
  $("next-mistake").hidden = !flawed;
}

function nextMistake(after) {
  const plies = study.review.steps.flatMap((step, index) => (step.verdict ? [index + 1] : []));
  goTo(plies.find((ply) => ply > after) ?? plies[0] ?? after);
}

async function askForReview() {
  const asked = study;
  asked.review = { ready: false, progress: 0, steps: [] };
  try {
    while (asked === study && !asked.review.ready) {
      render();
      asked.review = await call(`matches/${id}/review`);
    }
  } catch (error) {
    asked.review = null;
    if (asked === study) notify(error.message);
    return render();
  }
  asked.boards = new Map();
  if (asked !== study) return;
  if (asked.review.decisive) goTo(asked.review.decisive);
  else nextMistake(state.history.length);
}

async function askForHint() {
  const asked = study;
  asked.hint = "Looking for a hint…";
  render();
  try {
    const { path, text, proven } = await call(`matches/${id}/hint`, seat);
    asked.hint = `Hint: ${text}${proven ? "" : " (estimate)"}`;
    if (asked !== study) return;
    $("spoken").textContent = asked.hint;
    asked.hinted = text;
    board.hint(path);
  } catch (error) {
    asked.hint = "";
    if (asked === study) notify(error.message);
  }
  render();
}

const clicks = {
  rematch: () => act("rematch"),
  "ask-review": askForReview,
  "next-mistake": () => nextMistake(plyShown()),
  retry: () => act("step"),
  pause: () => act("pause", { paused: !state.paused }),
  step: () => act("step"),
  hint: askForHint,
  undo: () => act("undo"),
  resign: async () => (await ask($("sure"))) && act("resign"),
  accept: () => act("answer", { accept: true }),
  decline: () => act("answer", { accept: false }),
  coach() {
    coaching = !coaching;
    remember(`coach.${id}`, coaching, "sessionStorage");
    render();
  },
  turn() {
    turned = !turned;
    remember(`turned.${id}`, turned, "sessionStorage");
    render();
  },
  first: () => goTo(0),
  back: () => goTo(plyShown() - 1),
  forward: () => goTo(plyShown() + 1),
  latest: () => goTo(Infinity),
};
for (const [name, click] of Object.entries(clicks)) {
  $(name).onclick = () => void ($(name).ariaDisabled === "true" || click());
}
$("typing").onsubmit = async (event) => {
  event.preventDefault();
  if ($("typed").value.trim() && (await act("move", { move: $("typed").value }))) clearTyped();
};
$("typed").oninput = () => state && render();
addEventListener("keydown", (event) => {
  const travel = { ArrowLeft: clicks.back, ArrowRight: clicks.forward }[event.key];
  if (!travel || !state || event.altKey || event.metaKey || event.target.closest("input, dialog")) return;
  event.preventDefault();
  travel();
});
addEventListener("hashchange", () => state && render());

startSharing(id, (seated) => {
  seat = { token: seated.token, role: seated.role };
  receive(seated.state);
  render();
});
follow(id, {
  onState(next) {
    // The first word after a break is the truth, even if the server has gone back to a backup.
    if (trouble && state) state.revision = -1;
    trouble = "";
    receive(next);
  },
  onLost(reason) {
    if (!trouble) $("spoken").textContent = "The connection is lost. Reconnecting.";
    trouble = reason || "Reconnecting…";
    if (state) render();
    else notify(trouble);
  },
  onGone(reason) {
    $("match").hidden = true;
    Object.assign($("gone"), { hidden: false, textContent: reason });
  },
});
