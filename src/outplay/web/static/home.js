// The first page: choose a game, its options and its players, or open a record.

import { call } from "./api.js";
import { keepSeat, recall, remember } from "./memory.js";
import { $, ask, drawing, make, notify, playerName } from "./page.js";

const COMPUTERS = ["easy", "medium", "hard", "best", "aim:draw", "aim:lose"];
const PLAYERS = [
  ["human", "Human, on this device"],
  ["invite", "Friend, by invite link"],
  ...COMPUTERS.map((spec) => [spec, playerName(spec)]),
  ["odds", "Computer, by odds"],
];

const chosen = recall("choices", { game: "", players: ["human", "medium"], name: "" });
/** All that a game can have. `seats` are those of the chosen one. */
const allSeats = [0, 1, 2, 3, 4, 5].map(makeSeat);
let seats = [];
let game;
let following = null;

function makeSeat(number) {
  const options = PLAYERS.map(([value, text]) => make("option", { value }, text));
  const player = make("select", { id: `player${number}`, onchange: showSeats }, ...options);
  player.value = chosen.players[number] ?? "medium";
  const side = make("span");
  const odds = make("input", { id: `odds${number}`, value: "70/20/10" });
  const oddsField = make("label", {}, "Odds of playing to win / draw / lose", odds);
  const caveat = make("small", {}, "It aims by an estimate until it can solve the game.");
  const box = make("div", {}, make("label", {}, side, player), oddsField, caveat);
  return { box, player, side, odds, oddsField, caveat };
}

function showSeats() {
  for (const { player, oddsField, caveat } of seats) {
    oddsField.hidden = player.value !== "odds";
    caveat.hidden = oddsField.hidden && !player.value.startsWith("aim:");
  }
  $("second-name").hidden = seats.filter((seat) => seat.player.value === "human").length < 2;
}

function seatSides(sides) {
  seats = allSeats.slice(0, sides.length);
  seats.forEach(({ side }, number) => (side.textContent = sides[number]));
  $("seats").replaceChildren(...seats.map(({ box }) => box));
  $("swap").hidden = seats.length < 2;
  $("swap").textContent = seats.length > 2 ? "⇅ Change seats" : "⇅ Swap sides";
  showSeats();
}

/** A parameter may be the number of players. One that is wrong is reported at Play. */
async function followParameters() {
  const asked = variant();
  const sides = await call("sides", { body: asked }).catch(() => null);
  if (sides && JSON.stringify(asked) === JSON.stringify(variant())) seatSides(sides);
}

function parameterField([name, usual]) {
  const kind = { boolean: { type: "checkbox", checked: usual }, number: { type: "number", step: "any" } };
  const list = { pattern: "[ ,\\/\\-0-9]*", title: "Whole numbers, such as 3/4/5" };
  const input = make("input", { name, ...(kind[typeof usual] ?? list), value: [usual].flat().join("/") });
  input.required = input.type === "number";
  return make("label", { className: input.type }, name.replaceAll("_", " "), input);
}

function parameterValue(input) {
  if (input.type === "checkbox") return input.checked;
  return input.type === "number" ? input.valueAsNumber : (input.value.match(/-?\d+/g) ?? []).map(Number);
}

function choose(next) {
  game = next;
  $("title").textContent = game.title;
  $("description").textContent = game.description;
  $("parameters").replaceChildren(...Object.entries(game.parameters).map(parameterField));
  seatSides(game.sides);
  $("start").placeholder = game.start;
  $("start").value = $("moves").value = "";
  $("setup").hidden = false;
}

function gameCard(offered, first) {
  const input = make("input", { type: "radio", name: "game", value: offered.name });
  input.checked = offered === first;
  input.onchange = () => choose(offered);
  const picture = make("span", { className: "picture", ariaHidden: "true" }, drawing(offered.svg));
  return make("label", {}, input, picture, make("span", {}, offered.title));
}

function variant() {
  const inputs = [...$("parameters").querySelectorAll("input")];
  return { game: game.name, parameters: Object.fromEntries(inputs.map((input) => [input.name, parameterValue(input)])) };
}

function wish() {
  const names = [$("name").value, $("second-name").hidden ? "" : $("name2").value];
  return {
    ...variant(),
    seats: seats.map(({ player: { value }, odds }) => {
      if (value === "invite") return { invite: true };
      if (value === "human") return { name: names.shift() };
      return { player: value === "odds" ? `aim:${odds.value}` : value };
    }),
    start: $("start").value.trim() || null,
    moves: $("moves").value,
    seconds: $("seconds").valueAsNumber,
  };
}

async function sitDown(path, body) {
  const seated = await call(path, { body });
  keepSeat(seated);
  location.assign(`/m/${seated.state.id}`);
}

async function openRecord(file, number) {
  try {
    await sitDown(number ? `records?number=${number}` : "records", file);
  } catch (error) {
    if (number || !/holds [\d,]+ /.test(error.message)) return notify(`${file.name}: ${error.message}`);
    $("which-why").textContent = `${error.message.split(". ")[0]}.`;
    if (await ask($("which"))) await openRecord(file, $("number").value);
  }
}

$("setup").onsubmit = async (event) => {
  event.preventDefault();
  const players = allSeats.map((seat) => seat.player.value);
  remember("choices", { game: game.name, players, name: $("name").value });
  $("play").disabled = true;
  await following;
  await sitDown("matches", wish()).catch((error) => notify(error.message));
  $("play").disabled = false;
};
$("parameters").oninput = () => (following = followParameters());
$("swap").onclick = () => {
  for (const field of ["player", "odds"]) {
    const values = seats.map((seat) => seat[field].value);
    seats.forEach((seat, number) => (seat[field].value = values.at(number - 1)));
  }
  showSeats();
};
$("open").onclick = () => $("file").click();
$("file").onchange = async ({ target }) => {
  if (target.files.length) await openRecord(target.files[0]);
  target.value = "";
};
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openRecord(event.dataTransfer.files[0]);
});

$("name").value = chosen.name;
for (const { id, title, time } of recall("recent", [])) {
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const link = make("a", { href: `/m/${id}` }, title, make("span", { className: "muted" }, when));
  $("recent").querySelector("ul").append(make("li", {}, link));
  $("recent").hidden = false;
}
try {
  const games = await call("games");
  const first = games.find((offered) => offered.name === chosen.game) ?? games[0];
  $("games").append(...games.map((offered) => gameCard(offered, first)));
  choose(first);
  $("games").querySelector(":checked").scrollIntoView({ block: "nearest", inline: "center" });
} catch (error) {
  notify(error.message);
}
