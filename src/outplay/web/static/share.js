// Inviting a friend, taking the invited seat, and downloading the game.

import { call } from "./api.js";
import { keepSeat, recall, remember } from "./memory.js";
import { $, make, notify } from "./page.js";

/** The role whose invite is shown. */
let invited = null;

function secret() {
  return new URLSearchParams(location.hash.slice(1)).get("invite");
}

export function startSharing(id, onSeated) {
  $("watch-url").value = `${location.origin}/m/${id}`;
  $("name").value = recall("name", "");
  $("join").onsubmit = async (event) => {
    event.preventDefault();
    remember("name", $("name").value);
    try {
      const seated = await call(`matches/${id}/join`, { body: { invite: secret(), name: $("name").value } });
      keepSeat(seated);
      history.replaceState(null, "", location.pathname);
      onSeated(seated);
    } catch (error) {
      notify(error.message);
    }
  };
  $("share").ontoggle = () => $("share").open && showDownloads(id).catch((error) => notify(error.message));
  for (const button of document.querySelectorAll("[data-copy]")) {
    button.onclick = async () => {
      const field = $(button.dataset.copy);
      field.select();
      // The clipboard API is missing on plain HTTP, which is what a local network has.
      await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
      notify("Copied.", "news");
    };
  }
}

async function showDownloads(id) {
  const { formats, url } = await call(`matches/${id}/sharing`);
  const link = ({ name, title, extension }) =>
    make("li", {}, make("a", { href: `/api/matches/${id}/record?format=${name}`, download: "" }, `Download: ${title} (${extension})`));
  $("watch-url").value = url;
  $("downloads").replaceChildren(...formats.map(link));
}

export function showSeating(state, seat) {
  const vacant = state.seats.filter((place) => place.vacant);
  $("join").hidden = !(vacant.length && secret());
  $("invite").hidden = !(vacant.length && seat?.role === "host" && !secret());
  if ($("invite").hidden) return;
  const choice = $("invite-seat");
  const free = JSON.stringify(vacant.map(({ holder, side }) => [holder, side]));
  if (choice.dataset.free !== free) {
    choice.dataset.free = free;
    choice.replaceChildren(...vacant.map(({ holder, side }) => make("option", { value: holder, selected: holder === invited }, side)));
  }
  $("invite-choice").hidden = state.seats.length <= 2;
  choice.onchange = () => showSeating(state, seat);
  if (invited === choice.value) return;
  const role = (invited = choice.value);
  $("invite-url").value = "";
  call(`matches/${state.id}/invite?seat=${state.seats.findIndex(({ holder }) => holder === role)}`, seat).then(
    ({ url, qr, local }) => {
      if (role !== invited) return;
      $("invite-url").value = url;
      $("qr").innerHTML = qr;
      $("local").hidden = !local;
    },
    () => (invited = null),
  );
}
