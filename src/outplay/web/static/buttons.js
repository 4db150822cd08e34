// The moves that have no cells, as buttons. Typing the start of one narrows a long list down.

import { $, make } from "./page.js";

const FEW = 8;

const bare = (text) => text.toLowerCase().replace(/[-\s,]/g, "");

export function showButtons(legal, hinted, send) {
  const moves = legal.filter(({ path }) => !path.length);
  const typed = moves.length > FEW ? bare($("typed").value) : "";
  const fitting = moves.filter(({ text }) => bare(text).startsWith(typed));
  const key = JSON.stringify([fitting, hinted?.text, legal.length === 1]);
  if ($("buttons").dataset.key === key) return;
  $("buttons").dataset.key = key;
  const button = (move) => {
    const marked = legal.length === 1 || move.text === hinted?.text;
    return make("button", { className: marked ? "primary" : "", onclick: () => send(move) }, move.text);
  };
  $("buttons").classList.toggle("many", moves.length > FEW);
  $("buttons").replaceChildren(...fitting.map(button));
  const marked = $("buttons").querySelector(".primary");
  $("buttons").scrollTop = marked ? marked.offsetTop - 4 : 0;
}
