// The first page: choose a game, its options and its players. Every choice is remembered.

import { call } from "./api.js";
import { showMatches } from "./matches.js";
import { recall, remember } from "./memory.js";
import { sitDown, startOpening } from "./opening.js";
import { $, drawing, make, notify } from "./page.js";
import { allSeats, changeSeats, oddsIn, seatAlone, seats, seatSides, wishedSeats } from "./players.js";
import { clearProblems, showProblem } from "./problems.js";
import { showRules } from "./rules.js";
import { guardDoubleTaps } from "./taps.js";

const TEXTS = ["name", "name2", "seconds"];
const USUAL = { parameters: {}, start: "", moves: "" };

/** `games` has the parameters, start and moves of each. */
const chosen = { games: {}, ...recall("choices", {}) };
let game;
/** Whether the start is that of another match, which is a choice for this once. */
let borrowed = false;
let following = null;

const parameterInputs = () => [...$("parameters").querySelectorAll("input")];

function parameterField(name, usual, value = usual) {
  const type = { boolean: "checkbox", number: "number" }[typeof usual] ?? "text";
  const input = make("input", { name, type, step: "any", checked: value === true, value: [value].flat().join("/") });
  return make("label", { className: type }, name.replaceAll("_", " "), input);
}

function parameterValue(input) {
  if (input.type === "checkbox") return input.checked;
  return input.type === "number" ? input.valueAsNumber : (input.value.match(/-?\d+/g) ?? []).map(Number);
}

function parameterProblem(input) {
  const name = input.name.replaceAll("_", " ");
  if (input.type === "number" && Number.isNaN(input.valueAsNumber)) return `Give a number for ${name}.`;
  return input.type === "text" && /[^ ,/\d-]/.test(input.value) ? `Give whole numbers for ${name}, such as 3/4/5.` : "";
}

function variant() {
  const readable = parameterInputs().filter((input) => !parameterProblem(input));
  return game && { game: game.name, parameters: Object.fromEntries(readable.map((input) => [input.name, parameterValue(input)])) };
}

function rememberChoices() {
  if (!borrowed) chosen.games[game.name] = { parameters: variant().parameters, start: $("start").value, moves: $("moves").value };
  for (const name of TEXTS) chosen[name] = $(name).value;
  chosen.players = allSeats.map((seat) => seat.player.value);
  chosen.odds = allSeats.map((seat) => seat.odds.value);
  remember("choices", Object.assign(chosen, { game: game.name }));
}

/** A parameter may be the number of players. One that is wrong is reported at Play. */
async function followParameters() {
  const asked = variant();
  const sides = await call("sides", { body: asked, patience: 10_000 }).catch(() => null);
  if (sides && JSON.stringify(asked) === JSON.stringify(variant())) seatSides(sides);
}

function choose(next, given = null) {
  const { parameters, start, moves } = given ?? chosen.games[next.name] ?? USUAL;
  [game, borrowed] = [next, Boolean(given)];
  clearProblems($("setup"));
  $("title").textContent = game.title;
  $("description").textContent = game.description;
  $("parameters").replaceChildren(...Object.entries(game.parameters).map(([name, usual]) => parameterField(name, usual, parameters[name])));
  seatSides(game.sides);
  Object.assign($("start"), { placeholder: game.start, value: start });
  $("moves").value = moves;
  // A start that is not the usual one must be in plain sight.
  if (start || moves) $("more").open = true;
  $("setup").hidden = false;
  following = JSON.stringify(variant().parameters) === JSON.stringify(game.parameters) ? null : followParameters();
}

function gameCard(offered) {
  const input = make("input", { type: "radio", name: "game", value: offered.name, checked: offered === game });
  input.onchange = () => (choose(offered), rememberChoices());
  const picture = make("span", { className: "picture", ariaHidden: "true" }, drawing(offered.svg));
  return make("label", {}, input, picture, make("span", {}, offered.title));
}

/** What can be seen to be wrong without asking the server. */
function showOwnProblems() {
  const seconds = $("seconds").valueAsNumber;
  for (const input of parameterInputs().filter(parameterProblem)) showProblem(input, parameterProblem(input), $("parameters"));
  for (const { player, odds } of seats) {
    if (player.value === "odds" && !oddsIn(odds.value)) showProblem(odds, "Give three numbers that are not all 0, such as 70/20/10.");
  }
  if (!(seconds >= 0.01 && seconds <= 10)) showProblem($("seconds"), "Give from 0.01 to 10 seconds.");
}

function showRefusal({ message, field = "" }) {
  const [part, number] = field.split(".");
  const [inputs, bare] = [parameterInputs(), message.replace(`${game.name}: `, "").replace(`${game.name}'s `, "")];
  if (part === "parameters" && inputs.length) {
    const named = inputs.find(({ name }) => bare.includes(name.replace(/s$/, ""))) ?? inputs[0];
    showProblem(named, bare[0].toUpperCase() + bare.slice(1), $("parameters"));
  } else if (part === "seats") {
    showProblem(seats.at(number ?? -1).player, message);
  } else if (["start", "moves", "seconds"].includes(part)) {
    showProblem($(part), message);
  } else {
    notify(message);
  }
}

/** Set up the game of `?from=MATCH&ply=N`, for a person to play on against computers. */
async function branch(games, query) {
  const state = await call(`matches/${encodeURIComponent(query.get("from"))}`);
  const ply = Number(query.get("ply"));
  const moves = state.history.slice(0, ply).map(({ text }) => text).join(" ");
  choose(games.find(({ name }) => name === state.game) ?? game, { parameters: state.parameters, start: state.start ?? "", moves });
  await following;
  seatAlone(state.history[ply]?.seat ?? state.turn);
}

$("setup").onsubmit = async (event) => {
  event.preventDefault();
  const wrong = () => $("setup").querySelector("[aria-invalid]");
  $("play").disabled = true;
  await following;
  clearProblems($("setup"));
  showOwnProblems();
  if (!wrong()) {
    rememberChoices();
    const start = $("start").value.trim() || null;
    const wish = { ...variant(), seats: wishedSeats(), start, moves: $("moves").value, seconds: $("seconds").valueAsNumber };
    await sitDown("matches", wish).catch(showRefusal);
  }
  $("play").disabled = false;
  wrong()?.focus();
};
$("setup").oninput = () => (clearProblems($("setup")), rememberChoices());
$("parameters").oninput = () => (following = followParameters());
$("swap").onclick = () => (changeSeats(), rememberChoices());
$("show-rules").onclick = () => showRules(game.name, game.title);
// Back shows the page as it was left, and a tab may have lain hidden for days.
addEventListener("pageshow", ({ persisted }) => persisted && showMatches());
document.addEventListener("visibilitychange", () => document.hidden || showMatches());
guardDoubleTaps();
startOpening(variant);
showMatches();

for (const name of TEXTS) $(name).value = chosen[name] ?? $(name).value;
allSeats.forEach(({ player, odds }, number) => {
  player.value = chosen.players?.[number] ?? player.value;
  odds.value = chosen.odds?.[number] ?? odds.value;
});
try {
  const [games, query] = [await call("games"), new URLSearchParams(location.search)];
  choose(games.find((offered) => offered.name === chosen.game) ?? games[0]);
  if (query.has("from")) await branch(games, query).catch((error) => notify(error.message));
  $("games").append(...games.map(gameCard));
  $("games").querySelector(":checked").scrollIntoView({ block: "nearest", inline: "center" });
} catch (error) {
  notify(error.message);
}
