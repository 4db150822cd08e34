// A throw, drawn as a die.

import { make, shape } from "./page.js";

const PIPS = ["", "4", "08", "048", "0268", "02468", "023568"];

/** Pips for 1 to 6, and any other throw in its own words. */
export function dieOf(text) {
  const pips = /^[1-6]$/.test(text) ? [...PIPS[text]] : null;
  const pip = (place) => shape("circle", { cx: 5 + 5 * (place % 3), cy: 5 + 5 * Math.floor(place / 3), r: 1.8 });
  const face = pips ? shape("svg", { viewBox: "0 0 20 20" }, ...pips.map(pip)) : text;
  return make("span", { className: "die", role: "img", ariaLabel: `threw ${text}` }, face);
}
