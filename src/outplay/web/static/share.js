// The links to a match, and its downloads.

import { call } from "./api.js";
import { $, make, notify } from "./page.js";
import { seatLink } from "./tokens.js";

/** The revision for which the downloads are listed. */
let listed = null;
let origin = location.origin;

for (const button of document.querySelectorAll("[data-copy]")) {
  button.onclick = async () => {
    const field = $(button.dataset.copy);
    field.select();
    // The clipboard API is missing on plain HTTP, which is what a local network has.
    await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
    notify("Copied.", "news");
  };
}

export async function showSharing({ id, revision }, seat) {
  if ($("share").open && listed !== revision) {
    listed = revision;
    try {
      const { formats, url } = await call(`matches/${id}/sharing`);
      if (listed !== revision) return;
      const link = ({ name, title, extension }) =>
        make("li", {}, make("a", { href: `/api/matches/${id}/record?format=${name}`, download: "" }, `Download: ${title} (${extension})`));
      origin = new URL(url).origin;
      $("downloads").replaceChildren(...formats.map(link));
    } catch (error) {
      listed = null;
      $("downloads").replaceChildren(make("li", { className: "problem" }, error.message));
    }
  }
  $("watch-url").value = `${origin}/m/${id}`;
  $("own-link").hidden = !seat;
  $("seat-url").value = seat ? origin + seatLink(id, seat) : "";
}
