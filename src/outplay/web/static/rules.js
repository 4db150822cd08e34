// How a game is played, in a dialog.

import { call } from "./api.js";
import { $, make, notify } from "./page.js";

export async function showRules(game, title) {
  try {
    const paragraphs = await call(`games/${encodeURIComponent(game)}/rules`);
    if (!paragraphs.length) paragraphs.push("This game does not describe its rules. Its author can, in its docstring.");
    const dialog = make("dialog", { id: "rules", ariaLabel: `Rules of ${title}`, onclose: () => dialog.remove() });
    const text = [make("h2", {}, title), ...paragraphs.map((words) => make("p", {}, words))];
    dialog.append(make("form", { method: "dialog", className: "fields" }, ...text, make("button", { className: "primary" }, "Close")));
    $("alert").before(dialog);
    dialog.showModal();
    dialog.scrollTop = 0;
  } catch (error) {
    notify(error.message);
  }
}
