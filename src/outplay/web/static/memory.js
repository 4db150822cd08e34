// What this browser remembers: its seats, and the choices last made.

export function recall(key, otherwise, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(`outplay.${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(`outplay.${key}`, JSON.stringify(value));
  } catch {
    // Storage is blocked or full. The page works on, and forgets.
  }
}

/** The tab's own seat comes first, so two tabs of one browser can play each other. */
export function seatIn(id) {
  return recall(`seat.${id}`, null, "sessionStorage") ?? recall(`seat.${id}`, null);
}

export function keepSeat({ token, role, state }) {
  const key = `seat.${state.id}`;
  remember(key, { token, role }, "sessionStorage");
  if (recall(key, null)) return;
  remember(key, { token, role });
  const entry = { id: state.id, title: state.title, time: Date.now() };
  remember("recent", [entry, ...recall("recent", [])].slice(0, 6));
}
