// Sitting down at a new match, and opening a record or a position that is dropped, chosen or pasted.

import { call } from "./api.js";
import { $, ask, notify, say } from "./page.js";
import { keepSeat, seatLink } from "./tokens.js";

export async function sitDown(path, body) {
  const timer = setTimeout(notify, 3000, "Waiting for the server…", "news");
  const { token, role, state } = await call(path, { body, patience: 60_000 }).finally(() => clearTimeout(timer));
  location.assign(keepSeat(state.id, { token, role }) ? `/m/${state.id}` : seatLink(state.id, { token, role }));
}

/** `variant()` gives the chosen game, for a text that does not say which it is of. */
export function startOpening(variant) {
  async function open(file, number) {
    const { game, parameters } = variant() ?? {};
    const query = new URLSearchParams({ ...(game && { game, parameters: JSON.stringify(parameters) }), ...(number && { number }) });
    try {
      await sitDown(`records?${query}`, file);
      $("opening").close();
    } catch (error) {
      if (!/file holds [\d,]+/.test(error.message)) {
        if (!file.name) $("pasted").value = await file.text();
        if (!$("opening").open) $("opening").showModal();
        return void say("unread", file.name ? `${file.name}: ${error.message}` : error.message);
      }
      $("which-why").textContent = number ? error.message : `${error.message.split(". ")[0]}.`;
      if (await ask($("which"))) await open(file, $("number").value);
    }
  }

  $("open").onclick = () => {
    say("unread", "");
    $("opening").showModal();
  };
  $("open-pasted").onclick = () => open(new Blob([$("pasted").value]));
  $("choose-file").onclick = () => $("file").click();
  $("file").onchange = async ({ target }) => {
    if (target.files.length) await open(target.files[0]);
    target.value = "";
  };
  addEventListener("paste", ({ target, clipboardData }) => {
    const [text, [file]] = [clipboardData.getData("text"), clipboardData.files];
    if (!target.closest?.("input:not([type=radio]), textarea") && (file || text.trim())) open(file ?? new Blob([text]));
  });
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  });
}
