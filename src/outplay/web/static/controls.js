// Which buttons the match page offers.

import { $, make, say } from "./page.js";
import { seatsIn } from "./tokens.js";
import * as words from "./words.js";

/** `ply` is the move that is looked at. */
export function showControls(state, seat, study, ply, myMove) {
  const own = words.mine(state, seat?.role);
  const over = Boolean(state.result);
  const computers = Boolean(seat) && !own.length;
  const whole = Boolean(seat) && state.seats.every((place) => !place.vacant || place.invited);
  const back = study.ply !== null;
  // Between two browsers, only the one who resigned may ask to take that back.
  const friend = state.seats.some((place) => place.holder !== seat?.role && !place.vacant);
  const undoable =
    state.result?.reason === "resignation"
      ? !friend || own.some((number) => state.payoffs[number] < 0)
      : state.history.some((move) => words.isChosen(move) && (computers || own.includes(move.seat)));
  // Each button: whether it is there, and whether it can be used now.
  const buttons = {
    return: [back && !over, true],
    rematch: [whole && over, !state.offer],
    "ask-review": [over && !study.review && state.history.length, true],
    retry: [seat && state.fault, true],
    pause: [computers && !over, true],
    step: [computers && !over, state.paused && !state.thinking],
    hint: [own.length && !over && !back, myMove],
    undo: [whole && (over || !back), !state.offer && undoable],
    resign: [own.length && !over && !back, true],
    turn: [state.board.facing !== null, true],
    first: [true, ply > 0],
    back: [true, ply > 0],
    forward: [true, back],
    latest: [true, back],
  };
  for (const [name, [there, usable]] of Object.entries(buttons)) {
    // Not `disabled`, which would drop the focus each time that the turn passes.
    Object.assign($(name), { hidden: !there, ariaDisabled: String(!usable) });
  }
  $("pause").textContent = state.paused ? "Resume" : "Pause";
  $("typing").hidden = !own.length || over || back;
  const alone = own.length === state.seats.length && own.length > 1;
  Object.assign($("branch"), { hidden: !(back || (alone && !over && ply)), href: `/?from=${state.id}&ply=${ply}` });
  $("branch").textContent = state.seats.length > 1 ? "Play a computer from here" : "Play again from here";
  say("declined", words.told(state, seat?.role).declined);
  $("offer").hidden = !(state.offer && seat);
  if (state.offer) {
    $("offer-text").textContent = words.told(state, seat?.role).offer;
    $("accept").hidden = [state.offer.by, ...state.agreed].includes(seat?.role);
    $("decline").textContent = state.offer.by === seat?.role ? "Withdraw" : "Decline";
  }
}

/** The other seats that this browser holds, and for the host, a new invite to each guest's. */
export function showSeating(state, seat, sit, inviteAgain) {
  const sides = (role) => words.mine(state, role).map((number) => state.seats[number].side).join(" and ");
  const others = seatsIn(state.id).filter(({ role }) => role !== seat?.role && sides(role));
  const guests = state.seats.filter(({ holder, invited }) => seat?.role === "host" && holder !== "host" && !invited);
  const choices = [
    ...others.map((other) => [`Play as ${sides(other.role)}`, () => sit(other)]),
    ...guests.map((place) => [`Invite ${place.name || place.side} again`, () => inviteAgain(place)]),
  ];
  const key = choices.map(([text]) => text).join();
  if ($("seating").dataset.key === key) return;
  $("seating").dataset.key = key;
  $("seating").replaceChildren(...choices.map(([text, onclick]) => make("button", { className: "quiet", onclick }, text)));
}
