// A match's state in words, for the role that this browser holds (null for a spectator).

import { playerName } from "./page.js";

export const isChosen = (move) => !move.thrown;
const isPass = ({ text, path }) => !path.length && text.toLowerCase() === "pass";

/** The seats that are played from this browser. */
export function mine(state, role) {
  return [...state.seats.keys()].filter((n) => state.seats[n].holder === role && state.seats[n].player === "human");
}

/** Who has a seat. A person with no name is called `otherwise`. */
export function holderOf({ player, name, vacant, invited }, otherwise) {
  if (player !== "human") return playerName(player);
  if (vacant) return invited ? "Waiting for a friend" : `${name || "Friend"} (has left)`;
  return name || otherwise;
}

export function nameOf(state, number, role) {
  const own = mine(state, role);
  return holderOf(state.seats[number], own.length === 1 ? (own[0] === number ? "You" : "Friend") : "Human");
}

const called = (state, number) => state.seats[number].name || state.seats[number].side;
const isYou = (state, role, number) => String(mine(state, role)) === String(number);

/** The server's own sentences: `result`, `offer` and `declined`. */
export const told = (state, role) => state.words[role ?? "watcher"];

export function status(state, role) {
  if (state.result) return told(state, role).result;
  const mover = called(state, state.turn);
  if (state.fault) return `${mover} could not move. ${state.fault}`;
  if (state.thinking) return `${mover} is thinking…`;
  if (state.paused) return `Paused. ${mover} to move.`;
  return isYou(state, role, state.turn) ? "Your move." : `${mover} to move.`;
}

/** What has just happened that the board does not show: a swap of sides, a pass, an extra turn. */
export function unseen(state, role) {
  const { seats, turn, round } = state;
  if (state.result) return "";
  const [said, moves, own] = [[], state.history.filter(isChosen), mine(state, role)];
  const subject = (seat) => (isYou(state, role, seat) ? "You" : called(state, seat));
  if (round > 1 && seats.length > 1 && moves.length < seats.length) {
    said.push(`Game ${round}, with the sides ${seats.length === 2 ? "swapped" : "changed"}.`);
    if (own.length === 1) said.push(`You are now ${seats[own[0]].side}.`);
  }
  const since = moves.slice(moves.findLastIndex(({ seat }) => seat === turn) + 1);
  for (const seat of new Set(since.map((move) => move.seat))) {
    const theirs = since.filter((move) => move.seat === seat);
    const run = theirs.filter(({ path }) => path.length).map(({ text }) => text);
    if (run.length > 1) said.push(`${subject(seat)} moved ${run.length} times in a row: ${run.join(", ")}.`);
    if (isPass(theirs.at(-1))) said.push(`${subject(seat)} passed.`);
  }
  const has = `${subject(turn)} ${isYou(state, role, turn) ? "have" : "has"}`;
  if (!since.length && seats.length > 1 && moves.at(-1)?.path.length) said.push(`${has} another turn.`);
  if (state.board.moves.length === 1 && isPass(state.board.moves[0])) said.push(`${has} no move, and must pass.`);
  return said.join(" ");
}

/** What a screen reader should say about a change. */
export function news(before, state, role) {
  const said = [];
  const played = before?.round === state.round ? before.history.length : null;
  if (played > state.history.length) said.push("A move was taken back.");
  for (const { seat, text, thrown } of state.history.slice(played ?? Infinity)) {
    said.push(`${called(state, seat)} ${thrown ? "throws" : "plays"} ${text}.`);
  }
  const vacant = ({ seats }) => seats.filter((seat) => seat.vacant).length;
  if (before && vacant(before) > vacant(state)) {
    said.push(vacant(state) ? "A seat is taken." : `${state.seats.length === 2 ? "Both" : "All"} seats are taken.`);
  }
  const { offer, declined } = told(state, role);
  if (declined) said.push(declined);
  if (before?.offer && !offer && !said.length && before.round === state.round) said.push("The request no longer stands.");
  said.push(unseen(state, role), state.board.caption, offer || status(state, role));
  return said.filter(Boolean).join(" ");
}
