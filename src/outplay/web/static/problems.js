// What is wrong in a form, said at the field.

import { make } from "./page.js";

export function clearProblems(within) {
  for (const note of within.querySelectorAll(".problem")) note.remove();
  for (const field of within.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}

/** Put the words after `place`, which is by default the field's label, and unfold it. */
export function showProblem(field, words, place = field.closest("label")) {
  const id = `${field.id || field.name}-problem`;
  place.after(make("p", { id, className: "problem", role: "alert" }, words));
  field.ariaInvalid = "true";
  field.setAttribute("aria-describedby", id);
  const fold = field.closest("details");
  if (fold) fold.open = true;
}
