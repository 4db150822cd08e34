// The seats that this browser holds, each as `{ token, role }`. It may hold several in one match.

import { call } from "./api.js";
import { keysAfter, recall, recallHere, remember, rememberHere } from "./memory.js";

const AT_ONCE = 50;

/** The first is the one that a new tab takes. The first release kept one, and not in a list. */
export const seatsIn = (id) => [recall(`seat.${id}`, [])].flat();

const besides = (id, seat) => seatsIn(id).filter(({ role }) => role !== seat.role);

/** Whether it could be kept beyond this tab. */
export const keepSeat = (id, seat) => remember(`seat.${id}`, [...besides(id, seat), seat]);

/** This seat's tab has gone, so the next one to open should have it. */
export function offerSeat(id, seat) {
  if (seatsIn(id).some(({ token }) => token === seat.token)) remember(`seat.${id}`, [seat, ...besides(id, seat)]);
}

export function forgetSeat(id, seat) {
  const rest = seatsIn(id).filter(({ token }) => token !== seat.token);
  remember(`seat.${id}`, rest.length ? rest : null);
}

/** An address that carries the seat with it. What follows # is sent to no server. */
export const seatLink = (id, { role, token }) => `/m/${id}#seat=${role}.${token}`;

export const inAddress = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

export const clearAddress = () => history.replaceState(history.state, "", location.pathname);

/** The one that the address names, else the tab's own, else the browser's. */
export function seatFor(id) {
  const [role, token] = inAddress("seat")?.split(".") ?? [];
  if (role) clearAddress();
  const named = token ? { token, role } : seatsIn(id).find((seat) => seat.role === role);
  return named ?? recallHere(`seat.${id}`, null) ?? seatsIn(id)[0] ?? null;
}

export const useSeat = (id, seat) => rememberHere(`seat.${id}`, seat);

/** How each match stands, for those of these seats that the server knows. */
export async function summariesOf(seats) {
  const found = [];
  for (let first = 0; first < seats.length; first += AT_ONCE) {
    const some = seats.slice(first, first + AT_ONCE).map(({ id, token }) => ({ id, token }));
    found.push(...(await call("summaries", { body: { seats: some } })));
  }
  return found;
}

export const allSeats = () => keysAfter("seat.").flatMap((id) => seatsIn(id).map((seat) => ({ id, ...seat })));
