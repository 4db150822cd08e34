// The list of this browser's matches.

import { call } from "./api.js";
import { $, ask, make, notify } from "./page.js";
import { allSeats, forgetSeat, seatsIn, summariesOf } from "./tokens.js";
import { holderOf } from "./words.js";

let latest = 0;

/** Those that wait for you come first, then the others that are on. */
const byUrgency = (a, b) => b.your_move - a.your_move || a.over - b.over || b.changed.localeCompare(a.changed);

const titleOf = ({ id, title, side }) => (seatsIn(id).length > 1 ? `${title}, as ${side}` : title);

async function remove(match) {
  const { id, role, over, opponents } = match;
  const friend = opponents.some(({ player, vacant, here }) => player === "human" && !vacant && !here);
  const rest = over ? "Your friend can still look at it." : "You resign the game, and your friend can still look at it.";
  $("delete-what").textContent = `${titleOf(match)}: it cannot be brought back. ${friend ? rest : ""}`;
  if (!(await ask($("delete")))) return;
  const seat = seatsIn(id).find((held) => held.role === role);
  try {
    if (seat) await call(`matches/${id}`, { token: seat.token, method: "DELETE" });
    if (seat) forgetSeat(id, seat);
  } catch (error) {
    notify(error.message);
  }
  showMatches();
}

function entry(match) {
  const { id, role, opponents, status, your_move, changed } = match;
  const when = new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const names = opponents.map((one) => holderOf(one, one.here ? "Human" : "Friend")).join(" · ");
  const link = make(
    "a",
    { href: seatsIn(id).length > 1 ? `/m/${id}#seat=${role}` : `/m/${id}` },
    make("b", {}, titleOf(match)),
    make("span", { className: your_move ? "yours" : "" }, status),
    make("bdi", { className: "muted" }, names),
    make("time", { className: "muted", dateTime: changed }, when),
  );
  const ariaLabel = `Delete ${titleOf(match)} of ${when}`;
  return make("li", {}, link, make("button", { className: "quiet", ariaLabel, title: "Delete", onclick: () => remove(match) }, "✕"));
}

export async function showMatches() {
  const asked = ++latest;
  try {
    const matches = await summariesOf(allSeats());
    if (asked !== latest) return;
    $("recent").querySelector("ul").replaceChildren(...matches.sort(byUrgency).map(entry));
    $("recent").hidden = !matches.length;
  } catch (error) {
    notify(`Your matches cannot be listed. ${error.message}`);
  }
}
