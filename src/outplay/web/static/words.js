// A match's state in words, for the role that this browser holds (null for a spectator).

import { playerName } from "./page.js";

/** The seats that are played from this browser. */
export function mine(state, role) {
  return [...state.seats.keys()].filter((n) => state.seats[n].holder === role && state.seats[n].player === "human");
}

export function nameOf(state, number, role) {
  const seat = state.seats[number];
  if (seat.player !== "human") return playerName(seat.player);
  if (seat.vacant) return "Waiting for a friend";
  const own = mine(state, role);
  return seat.name || (own.length === 1 ? (own[0] === number ? "You" : "Friend") : "Human");
}

const called = (state, number) => state.seats[number].name || state.seats[number].side;

/** The server's own sentences: `result`, `offer` and `declined`. */
export const told = (state, role) => state.words[role ?? "watcher"];

export function status(state, role) {
  if (state.result) return told(state, role).result;
  const mover = called(state, state.turn);
  if (state.fault) return `${mover} could not move. ${state.fault}`;
  if (state.thinking) return `${mover} is thinking…`;
  if (state.paused) return `Paused. ${mover} to move.`;
  return String(mine(state, role)) === String(state.turn) ? "Your move." : `${mover} to move.`;
}

/** What a screen reader should say about a change. */
export function news(before, state, role) {
  const said = [];
  const played = before?.round === state.round ? before.history.length : null;
  if (before && played === null) said.push(`Game ${state.round}, with the sides ${state.seats.length === 2 ? "swapped" : "changed"}.`);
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
  if (before?.offer && !offer && !said.length) said.push("The request no longer stands.");
  said.push(state.board.caption, offer || status(state, role));
  return said.filter(Boolean).join(" ");
}
