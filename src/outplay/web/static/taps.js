// A double tap must not make one player's move and then the next one's.

const QUICK = 500;
const NEAR = 30;

/** Drop the second click of a pair in `area`, if `turn()` has changed since the first. */
export function guardDoubleTaps(area, turn) {
  let last = null;
  let finger = false;
  area.addEventListener("pointerdown", (event) => (finger = event.pointerType !== "mouse"), true);
  area.addEventListener(
    "click",
    (event) => {
      const { timeStamp: time, clientX: x, clientY: y, detail } = event;
      // A mouse counts its own double clicks, but not every phone does.
      const quick = detail > 1 || (finger && detail && time - last?.time < QUICK);
      if (last && quick && Math.hypot(x - last.x, y - last.y) < NEAR && time - last.time < 2 * QUICK && turn() !== last.turn) {
        event.stopPropagation();
      } else {
        last = { time, x, y, turn: turn() };
      }
    },
    true,
  );
  area.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && (event.stopPropagation(), event.preventDefault()), true);
}
