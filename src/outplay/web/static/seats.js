// The players' cards, and the end of a game.

import { dieOf } from "./dice.js";
import { $, drawing, make } from "./page.js";
import { nameOf } from "./words.js";

const COLOURS = ["#e0483a", "#2f7fdc", "#2aa35c", "#e5ab12", "#a160e0"];

/** The seats that have won, alone or together. */
export function winnersOf({ payoffs, result }) {
  if (!payoffs) return [];
  const best = [...payoffs.keys()].filter((seat) => payoffs[seat] === Math.max(...payoffs));
  return best.length < payoffs.length || result.winner !== null ? best : [];
}

export function showSeats(state, role, ply) {
  const winners = winnersOf(state);
  const cards = state.seats.map((place, number) => {
    const name = nameOf(state, number, role);
    const score = String(Number(place.score.toFixed(2))).replace(/^0\.5$|\.5$/, "½");
    const thrown = state.history.slice(0, ply).findLast((move) => move.thrown && move.seat === number);
    const moving = state.turn === number && (state.thinking ? "to-move thinking" : "to-move");
    return make(
      "div",
      { className: `seat card ${moving || (winners.includes(number) ? "winner" : "")}` },
      place.icon && drawing(place.icon),
      make("span", { className: "who" }, make("b", {}, place.side), make("bdi", { className: "muted", title: name }, name)),
      thrown ? dieOf(thrown.text) : "",
      make("span", { className: "score", hidden: state.round === 1 && !state.result }, make("span", { className: "unseen" }, "Score: "), score),
    );
  });
  $("seats").classList.toggle("many", cards.length > 3);
  $("seats").replaceChildren(...cards);
}

/** The result passes over the board, and leaves it clear. The status line keeps it. */
export function showEnding(words, isWin) {
  const confetti = Array.from({ length: isWin ? 40 : 0 }, (_, number) => {
    const scrap = make("i");
    scrap.style.cssText = `left: ${Math.random() * 100}%; background: ${COLOURS[number % COLOURS.length]};
      animation-delay: ${0.3 + Math.random() * 0.7}s; --drift: ${Math.random() * 8 - 4}rem`;
    return scrap;
  });
  const ribbon = make("b", { onanimationend: () => $("ending").replaceChildren() });
  ribbon.dataset.words = words;
  $("ending").replaceChildren(...confetti, ribbon);
}
