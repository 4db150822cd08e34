// Inviting a friend, and taking the invited seat.

import { call, insist, newSecret } from "./api.js";
import { recall, recallHere, remember, rememberHere } from "./memory.js";
import { $, make, say } from "./page.js";
import { clearAddress, inAddress } from "./tokens.js";

const USED = "This invite has been used, so you are watching. The host can send you a new one.";

/** The role whose invite is shown. */
let shown = null;
let joining = false;
let refused = null;

const claimKey = () => `claim.${inAddress("invite")}`;
const claimMade = () => recall(claimKey(), null) ?? recallHere(claimKey(), null);

/** `onSeated` gets the server's answer, and `onChange` is called when there is something new to show. */
export function startInvites(id, onSeated, onChange) {
  /** The claim is kept first, so that asking again, from any tab, gives the same seat. */
  async function join() {
    if (joining) return;
    const body = { invite: inAddress("invite"), name: $("name").value, claim: claimMade() ?? newSecret() };
    if (!remember(claimKey(), body.claim)) rememberHere(claimKey(), body.claim);
    joining = true;
    try {
      const seated = await insist(`matches/${id}/join`, { body }, () => say("join-note", "No answer yet. Trying again…"));
      clearAddress();
      onSeated(seated);
      say("join-note", "");
    } catch (error) {
      if (error.status === 403) refused = body.invite;
      say("join-note", error.status === 403 ? "" : error.message);
    }
    joining = false;
    onChange();
  }

  function joinAgain() {
    if (inAddress("invite") && claimMade()) join();
  }

  $("name").value = recall("name", "");
  $("join").onsubmit = (event) => {
    event.preventDefault();
    remember("name", $("name").value);
    join();
  };
  $("invite-seat").onchange = onChange;
  addEventListener("hashchange", joinAgain);
  joinAgain();
}

/** Let the host see this role's invite afresh. */
export function preferInvite(role) {
  $("invite-seat").value = role;
  shown = null;
}

export function showInvites(state, seat) {
  const open = state.seats.filter((place) => place.invited);
  const secret = inAddress("invite");
  const usable = Boolean(secret) && secret !== refused && (open.length > 0 || joining);
  $("join").hidden = !usable;
  say("used", secret && !usable && !seat ? USED : "");
  $("invite").hidden = !(open.length && seat?.role === "host" && !usable);
  if ($("invite").hidden) return void (shown = null);
  const choice = $("invite-seat");
  const free = JSON.stringify(open.map(({ holder, side }) => [holder, side]));
  if (choice.dataset.free !== free) {
    choice.dataset.free = free;
    choice.replaceChildren(...open.map(({ holder, side }) => make("option", { value: holder, selected: holder === shown }, side)));
  }
  $("invite-choice").hidden = state.seats.length <= 2;
  const number = state.seats.findIndex(({ holder }) => holder === choice.value);
  $("replacing").hidden = state.seats[number].vacant;
  if (shown === choice.value) return;
  const role = (shown = choice.value);
  $("invite-url").value = "";
  call(`matches/${state.id}/invite?seat=${number}`, seat).then(
    ({ url, qr, local }) => {
      if (role !== shown) return;
      $("invite-url").value = url;
      $("qr").innerHTML = qr;
      $("local").hidden = !local;
    },
    () => (shown = null),
  );
}
