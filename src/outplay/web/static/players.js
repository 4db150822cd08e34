// The first page's choice of a player for each seat.

import { $, make, playerName } from "./page.js";

const LEVELS = ["easy", "medium", "hard", "best", "aim:draw"];
const PLAYERS = [
  ["human", "Human, on this device"],
  ["invite", "Friend, by invite link"],
  ["aim:lose", `${playerName("aim:lose")} (for a child)`],
  ...LEVELS.map((spec) => [spec, playerName(spec)]),
  ["odds", "Computer, by odds that you set"],
];

/** All that a game can have. */
export const allSeats = [0, 1, 2, 3, 4, 5].map(makeSeat);
/** Those of the chosen game. */
export let seats = [];

function makeSeat(number) {
  const options = PLAYERS.map(([value, text]) => make("option", { value }, text));
  const player = make("select", { id: `player${number}`, onchange: showPlayers }, ...options);
  player.value = number ? "medium" : "human";
  const side = make("span");
  const odds = make("input", { id: `odds${number}`, value: "70/20/10", oninput: showPlayers });
  const oddsField = make("label", {}, "The computer's odds: it wins / draws / loses", odds);
  const caveat = make("small");
  const box = make("div", {}, make("label", {}, side, player), oddsField, caveat);
  return { box, player, side, odds, oddsField, caveat };
}

/** Three numbers, or null. */
export function oddsIn(text) {
  const numbers = text.split(/[\s/,:;%]+/).filter(Boolean).map(Number);
  return numbers.length === 3 && numbers.every((n) => n >= 0 && n < 1e9) && numbers.some(Boolean) ? numbers : null;
}

function inWords(odds) {
  const [win, draw, lose] = odds.map((share) => Math.round((100 * share) / odds.reduce((a, b) => a + b)));
  return `Of 100 games it plays ${win} to win, ${draw} to draw and ${lose} to let you win. `;
}

export function showPlayers() {
  for (const { player, odds, oddsField, caveat } of seats) {
    oddsField.hidden = player.value !== "odds";
    const given = !oddsField.hidden && oddsIn(odds.value);
    caveat.hidden = oddsField.hidden && !player.value.startsWith("aim:");
    caveat.textContent = `${given ? inWords(given) : ""}It aims by an estimate until it can solve the game.`;
  }
  $("second-name").hidden = seats.filter((seat) => seat.player.value === "human").length < 2;
}

export function seatSides(sides) {
  seats = allSeats.slice(0, sides.length);
  seats.forEach(({ side }, number) => (side.textContent = sides[number]));
  $("seats").replaceChildren(...seats.map(({ box }) => box));
  $("swap").hidden = seats.length < 2;
  $("swap").textContent = seats.length > 2 ? "⇅ Change seats" : "⇅ Swap sides";
  showPlayers();
}

export function changeSeats() {
  for (const field of ["player", "odds"]) {
    const values = seats.map((seat) => seat[field].value);
    seats.forEach((seat, number) => (seat[field].value = values.at(number - 1)));
  }
  showPlayers();
}

/** A person in this seat, and in the others the computer that was last chosen. */
export function seatAlone(own) {
  const computer = allSeats.map(({ player }) => player.value).find((value) => !["human", "invite"].includes(value));
  seats.forEach(({ player }, number) => (player.value = number === own ? "human" : computer ?? "medium"));
  showPlayers();
}

/** As the server takes them. */
export function wishedSeats() {
  const names = [$("name").value, $("second-name").hidden ? "" : $("name2").value];
  return seats.map(({ player: { value }, odds }) => {
    if (value === "invite") return { invite: true };
    if (value === "human") return { name: names.shift() };
    return { player: value === "odds" ? `aim:${oddsIn(odds.value).join("/")}` : value };
  });
}
