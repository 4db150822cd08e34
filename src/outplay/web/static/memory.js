// What this browser remembers. Its storage may be blocked or full, and the page then works on.

export function recall(key, otherwise, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(`outplay.${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** Whether it could be kept. Null forgets. */
export function remember(key, value, storage = "localStorage") {
  try {
    if (value === null) window[storage].removeItem(`outplay.${key}`);
    else window[storage].setItem(`outplay.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The rest of each key that begins so. */
export function keysAfter(start) {
  try {
    const prefix = `outplay.${start}`;
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  } catch {
    return [];
  }
}

/** What belongs to this tab. Without storage, its place in the history lasts over a reload. */
export const recallHere = (key, otherwise) => history.state?.[key] ?? recall(key, otherwise, "sessionStorage");

export function rememberHere(key, value) {
  if (!remember(key, value, "sessionStorage")) history.replaceState({ ...history.state, [key]: value }, "");
}
