// What both pages do with the document. Text from users is only ever set as text.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** A drawing that the server made, in which it has escaped all text. */
export function drawing(svg) {
  return new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
}

let fading;

export function notify(message, kind = "problem") {
  Object.assign($("alert"), { textContent: message, className: kind });
  clearTimeout(fading);
  fading = setTimeout(() => notify(""), 2000 + message.length * 90);
  if (!message) clearTimeout(fading);
}

/** Open a dialog, and resolve to the value of the button that closes it. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/** A paragraph that takes no room while it has nothing to say. */
export const say = (id, text) => Object.assign($(id), { hidden: !text, textContent: text });

export function playerName(spec) {
  const aims = { "aim:win": "plays to win", "aim:draw": "plays to draw", "aim:lose": "lets you win" };
  return `Computer, ${aims[spec] ?? spec.replace("aim:", "wins/draws/loses ")}`;
}
