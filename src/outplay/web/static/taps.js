// A double tap acts once. Its second half would land on another player's turn, on the board under
// a dialog, or on whichever button has taken the first one's place.

const QUICK = 500;
const NEAR = 30;

/** `progress()` gives the seat to move and the number of moves, where there is a board. */
export function guardDoubleTaps(progress = () => []) {
  let last = null;
  let finger = false;

  function check(event) {
    const { timeStamp: time, clientX: x, clientY: y, detail, target } = event;
    if (!detail || !target.closest("button, a, #board") || target.closest("[data-repeats]")) return;
    const [[turn, moves], onBoard] = [progress(), Boolean(target.closest(".cell"))];
    // A mouse counts its own double clicks, but not on every phone, nor through a dialog in Firefox.
    const again = last && (finger || detail > 1 || last.inDialog) && time - last.time < QUICK && Math.hypot(x - last.x, y - last.y) < NEAR;
    // A piece that has just landed may go on at once, as in a chain of jumps.
    if (again && !(onBoard && last.onBoard && turn === last.turn && moves === last.moves + 1)) return drop(event);
    last = { time, x, y, turn, moves, onBoard, inDialog: Boolean(target.closest("dialog")) };
  }

  addEventListener("pointerdown", (event) => (finger = event.pointerType !== "mouse"), true);
  addEventListener("click", check, true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && drop(event), true);
}

function drop(event) {
  event.stopPropagation();
  event.preventDefault();
}
