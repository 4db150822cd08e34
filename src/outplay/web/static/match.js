// The match page. The server's state is the truth; this adds only which move is being looked at.

import { sendAction } from "./actions.js";
import { follow, sleep } from "./api.js";
import { Board } from "./board.js";
import { showButtons } from "./buttons.js";
import { showControls, showSeating } from "./controls.js";
import { preferInvite, showInvites, startInvites } from "./invites.js";
import { recallHere, rememberHere } from "./memory.js";
import { $, ask, notify, say } from "./page.js";
import { showHistory, showReview, showValues } from "./review.js";
import { showRules } from "./rules.js";
import { showEnding, showSeats, winnersOf } from "./seats.js";
import { showSharing } from "./share.js";
import { Study } from "./study.js";
import { guardDoubleTaps } from "./taps.js";
import { forgetSeat, inAddress, keepSeat, offerSeat, seatFor, seatsIn, summariesOf, useSeat } from "./tokens.js";
import * as words from "./words.js";

const UNKEPT = "This browser keeps nothing, so your seat lasts as long as this tab. “Share and download” has a link back to it.";
const TAKEN = "Your seat has been given up, or taken by a new invite, so you are watching.";

const id = location.pathname.split("/").pop();
const board = new Board($("board"), ({ move, text }) => play(isSafe(move) ? move : text));

let seat = null;
let state = null;
let study = null;
let trouble = "";
let coaching = recallHere(`coach.${id}`, false);
/** Whether the board has been turned by hand, away from this browser's own side. */
let turned = recallHere(`turned.${id}`, false);
/** States are shown one after another. */
let arriving = Promise.resolve();

// JavaScript rounds whole numbers past 2^53, so such a move goes by its notation.
const isSafe = (move) => typeof move === "string" || [move].flat().every(Number.isSafeInteger);
const plyShown = () => study.ply ?? state.history.length;
const line = ({ round, history, result }) => JSON.stringify([round, history, result]);
const invites = ({ seats }) => seats.filter((place) => place.invited).length;
const refresh = () => state && render();

function sit(next) {
  seat = next;
  useSeat(id, seat);
  say("seat-note", !seat || keepSeat(id, seat) ? "" : UNKEPT);
  if (state) $("spoken").textContent = words.status(state, seat?.role);
  refresh();
}

async function checkSeat() {
  const held = seat;
  const known = held && (await summariesOf([{ id, ...held }]).catch(() => null));
  if (known?.length !== 0 || seat !== held) return;
  forgetSeat(id, held);
  sit(seatsIn(id)[0] ?? null);
  say("seat-note", seat ? "" : TAKEN);
}

/** A state waits until the seeds of the last move have been sown. */
function receive(next) {
  return (arriving = arriving.catch(reportError).then(async () => {
    if (board.busy && next.revision > state.revision) await sleep(board.busy);
    if (!state || next.revision >= state.revision) show(next);
  }));
}

function show(next) {
  const before = state;
  state = next;
  const moved = !before || line(before) !== line(next);
  const advanced = before?.round === next.round && next.history.slice(before.history.length).filter(words.isChosen).length === 1;
  const own = words.mine(next, seat?.role);
  if (moved) {
    const looking = advanced && !own.length ? study.ply : null;
    study?.close();
    study = Object.assign(new Study(id, render), { ply: looking });
    $("ending").replaceChildren();
  }
  if (moved || before.revision !== next.revision || before.fault !== next.fault) {
    $("spoken").textContent = words.news(before, next, seat?.role);
  }
  render(advanced && study.ply === null ? next.history.findLast(words.isChosen).path : null);
  // The news of a move can overtake the answer to it, and the next click must count.
  if (moved) board.settle();
  if (next.result && before && !before.result) {
    showEnding(words.status(next, seat?.role), winnersOf(next).some((number) => own.includes(number)));
  }
  if (!before || invites(next) < invites(before)) checkSeat();
}

/** Whether it was done. */
async function act(name, details = {}) {
  const refused = (error) => void (error.status === 403 && checkSeat());
  const next = await sendAction(state, seat?.token, name, details).catch(refused);
  if (next) await receive(next);
  return Boolean(next);
}

async function inviteAgain({ holder }) {
  if (await act("invite", { seat: state.seats.findIndex((place) => place.holder === holder) })) preferInvite(holder);
  render();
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
  study.forgetFailures();
  const move = state.history[ply - 1];
  const said = move ? `Move ${ply}: ${study.review?.steps[ply - 1]?.words ?? move.text}` : "The start.";
  $("spoken").textContent = said;
  $("ending").replaceChildren();
  render(forward ? move.path : null);
}

function nextMistake(after) {
  const plies = study.review.steps.flatMap((step, index) => (step.verdict ? [index + 1] : []));
  goTo(plies.find((ply) => ply > after) ?? plies[0] ?? after);
}

function render(played = null) {
  const focused = document.querySelector(":focus-visible");
  const own = words.mine(state, seat?.role);
  const myMove = study.ply === null && own.includes(state.turn);
  $("match").hidden = false;
  const failure = renderBoard(own, myMove, played);
  renderHeading(own, failure);
  showSeats(state, seat?.role, plyShown());
  showButtons(myMove ? state.board.moves : [], study.hinted, (move) => board.send(move));
  showControls(state, seat, study, plyShown(), myMove);
  showSeating(state, seat, sit, inviteAgain);
  showHistory($("history"), state, study.review, plyShown(), goTo);
  showReview(state, study.review, plyShown(), goTo);
  showInvites(state, seat);
  showSharing(state, seat);
  // A control that has just gone must not take the keyboard's place with it.
  if (focused && !(focused.isConnected && focused.checkVisibility?.() !== false)) {
    document.querySelector('#buttons button, .cell[tabindex="0"]')?.focus({ preventScroll: true });
  }
}

/** With the coach's values. It returns the reason if the board could not be had. */
function renderBoard(own, myMove, played) {
  const [ply, latest, reviewed] = [plyShown(), study.ply === null, study.review?.ready];
  // A review speaks of the move just made, so there the coach values the moves beside that one.
  const asked = reviewed ? ply - 1 : ply;
  const choice = state.history[asked] ?? (latest && !state.result && !state.thinking && { seat: state.turn });
  const coached = coaching && Boolean(choice) && !choice.thrown;
  const plain = !latest || reviewed ? study.board(ply, false, played) : null;
  const advised = coached ? study.board(asked, true) : null;
  const shown = [!reviewed && advised, plain, latest && state.board].find((one) => one?.svg);
  if (shown) {
    // A board that turns is seen from the side of whoever plays here, if that is one person.
    const opposite = own.length === 1 && own[0] !== shown.facing;
    const picture = shown.facing !== null && opposite !== turned ? shown.turned_svg : shown.svg;
    board.show(picture, myMove ? state.board.moves : [], played, myMove ? study.hinted : null);
    $("caption").textContent = shown.caption;
    $("position").value = shown.position;
    $("board").dataset.ply = shown.ply;
  }
  $("coach").ariaPressed = String(coaching);
  $("values").hidden = !coached;
  const side = coached && state.seats[choice.seat].side;
  if (coached) showValues(reviewed ? `What ${side} could have played` : `What ${side} can play`, advised);
  return plain?.failure;
}

function renderHeading(own, failure) {
  const status = words.status(state, seat?.role);
  const settings = Object.entries(state.parameters).map(([name, value]) =>
    value === true ? name : `${name} ${[value].flat().join("/")}`,
  );
  const [back, problem] = [study.ply !== null, trouble || failure];
  const looking = back && !state.result && `Looking back at move ${study.ply} of ${state.history.length}.`;
  const winners = winnersOf(state);
  const ending = winners.some((number) => own.includes(number)) ? "over won" : "over";
  $("title").textContent = [state.title, settings.join(", "), !seat && "watching"].filter(Boolean).join(" · ");
  document.title = `${status} ${state.title} · outplay`;
  $("status").textContent = problem || looking || study.hint || status;
  $("status").className = problem || state.fault ? "trouble" : state.result ? ending : "";
  $("board").classList.toggle("past", Boolean(looking));
  say("notes", state.notes.join(" "));
  say("news", back ? "" : words.unseen(state, seat?.role));
}

const clicks = {
  rematch: () => act("rematch"),
  async "ask-review"() {
    if (!(await study.askForReview())) return;
    if (study.review.decisive) goTo(study.review.decisive);
    else nextMistake(state.history.length);
    scrollTo(0, 0);
  },
  "next-mistake": () => nextMistake(plyShown()),
  "ask-again"() {
    study.forgetFailures();
    render();
  },
  retry: () => act("step"),
  pause: () => act("pause", { paused: !state.paused }),
  step: () => act("step"),
  async hint() {
    const said = await study.askForHint(seat);
    if (said) $("spoken").textContent = said;
  },
  undo: () => act("undo"),
  async resign() {
    // By the time that it arrives, another of this browser's seats may be the one to move.
    const own = words.mine(state, seat.role);
    const resigning = own.includes(state.turn) ? state.turn : own[0];
    if (await ask($("sure"))) act("resign", { seat: resigning });
  },
  accept: () => act("answer", { accept: true }),
  decline: () => act("answer", { accept: false }),
  coach() {
    rememberHere(`coach.${id}`, (coaching = !coaching));
    clicks["ask-again"]();
  },
  turn() {
    rememberHere(`turned.${id}`, (turned = !turned));
    render();
  },
  "show-rules": () => state && showRules(state.game, state.title),
  first: () => goTo(0),
  back: () => goTo(plyShown() - 1),
  forward: () => goTo(plyShown() + 1),
  latest: () => goTo(Infinity),
  return: () => goTo(Infinity),
};
for (const [name, click] of Object.entries(clicks)) {
  $(name).onclick = () => void ($(name).ariaDisabled === "true" || click());
}
$("board").addEventListener("click", () => study.ply !== null && !state.result && clicks.return());
$("typing").onsubmit = async (event) => {
  event.preventDefault();
  if ($("typed").value.trim() && (await act("move", { move: $("typed").value }))) clearTyped();
};
$("typed").oninput = $("share").ontoggle = refresh;
guardDoubleTaps(() => [state?.turn, state?.history.length]);
addEventListener("keydown", (event) => {
  const travel = { ArrowLeft: clicks.back, ArrowRight: clicks.forward }[event.key];
  if (!travel || !state || event.altKey || event.metaKey || event.target.closest("input, dialog")) return;
  event.preventDefault();
  travel();
});
addEventListener("hashchange", () => (inAddress("seat") ? sit(seatFor(id)) : refresh()));
addEventListener("storage", refresh);
addEventListener("pagehide", () => seat && offerSeat(id, seat));
addEventListener("pageshow", ({ persisted }) => persisted && (sit(seat), checkSeat()));

sit(seatFor(id));
startInvites(id, ({ token, role, state }) => receive(state).then(() => sit({ token, role })), refresh);
follow(id, {
  onState(next) {
    // The first word after a break is the truth, even if the server has gone back to a backup.
    if (trouble && state) {
      state.revision = -1;
      study.forgetFailures();
    }
    if (trouble && !state) notify("");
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
    say("gone", ($("spoken").textContent = reason));
  },
});
