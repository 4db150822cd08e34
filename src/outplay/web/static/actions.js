// Sends a player's actions in order, each until the server answers. None is dropped in silence.

import { call, insist, newSecret } from "./api.js";
import { $, notify, say } from "./page.js";

const CALLED = { move: "move", resign: "resignation", answer: "answer" };

let last = Promise.resolve();

/** The state after an action that was chosen in `state`. A refusal is shown, and thrown. */
export function sendAction({ id, revision, round }, token, name, details) {
  const what = CALLED[name] ?? "request";
  const onSlow = () => say("unsent", `Your ${what} has not been answered yet. Trying again…`);

  /** The key lets it happen only once, however often it is sent. */
  function send(revision) {
    const body = ["pause", "invite"].includes(name) ? details : { revision, ...details };
    return insist(`matches/${id}/${name}`, { body, token, key: newSecret() }, onSlow);
  }

  /** A move that came meanwhile is no reason to play on. */
  async function resignAgain(error) {
    const now = name === "resign" && error.status === 409 && (await call(`matches/${id}`));
    if (!now || now.result || now.round !== round) throw error;
    return send(now.revision).catch(resignAgain);
  }

  async function run() {
    try {
      const next = await send(revision).catch(resignAgain);
      notify("");
      say("unsent", "");
      return next;
    } catch (error) {
      // Whoever has waited may have looked away, so for them the refusal stays.
      if ($("unsent").hidden) notify(error.message);
      else say("unsent", `Your ${what} was refused. ${error.message}`);
      throw error;
    }
  }

  return (last = last.then(run, run));
}
