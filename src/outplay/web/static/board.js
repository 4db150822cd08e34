// The board. It knows no rules: it shows the server's drawing, and turns clicks, drags and keys
// into one of the moves that it was given.

import { drawing, make, shape } from "./page.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FLIGHT = 280;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const centre = (cell) => [Number(cell.dataset.x), Number(cell.dataset.y)];
const begins = (path, start) => start.every((cell, index) => path[index] === cell);
const shift = (x, y) => `translate(${x}px, ${y}px)`;

export class Board {
  #root;
  #onMove;
  #svg = null;
  #source = "";
  #cells = [];
  #pieces = new Map();
  #moves = [];
  #picked = [];
  #hinted = [];
  #restsAt = 0;
  #sent = null;
  #drag = null;
  #hovered = null;
  #chooser = make("div", { className: "chooser", role: "group", ariaLabel: "Choose a move" });

  constructor(root, onMove) {
    this.#root = root;
    this.#onMove = onMove;
    root.addEventListener("pointerdown", (event) => this.#press(event));
    // A mouse leaves the focus alone, so the arrow keys go on stepping through the game.
    root.addEventListener("mousedown", (event) => event.preventDefault());
    root.addEventListener("click", (event) => this.#click(event));
    root.addEventListener("keydown", (event) => this.#key(event));
    root.addEventListener("pointerover", (event) => this.#hover(event.target));
    root.addEventListener("focusin", () => this.#mark());
    root.addEventListener("focusout", () => this.#mark());
    root.addEventListener("pointerleave", () => this.#hover(null));
    addEventListener("pointermove", (event) => this.#pull(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", () => this.#release(null));
  }

  /** Show a drawing and allow these moves. `played` is the path of a move to animate. */
  show(source, moves, played = null, hinted = null) {
    if (source !== this.#source) this.#draw(source, played);
    if (JSON.stringify(moves) !== JSON.stringify(this.#moves)) this.#pick([]);
    this.#moves = moves;
    this.#hinted = hinted ? hinted.path.concat(hinted.takes ?? []) : [];
    this.#mark();
  }

  /** The milliseconds for which seeds are still in the air. */
  get busy() {
    return Math.max(0, this.#restsAt - performance.now());
  }

  /** Show a move at once, while the server is still being asked. */
  send(move) {
    this.#sent = move.path;
    this.#pick([]);
    const [from, to] = [move.path[0], move.path.at(-1)];
    if (from !== to) this.#slide(from, ...this.#offset(from, to));
    this.#onMove(move);
  }

  /** The server has answered, so its drawing alone stands. */
  settle() {
    this.#sent = null;
    for (const piece of this.#svg.querySelectorAll(".piece[style]")) piece.removeAttribute("style");
    this.#mark();
  }

  #draw(source, played) {
    const next = drawing(source);
    const cells = [...next.querySelectorAll(".cell")];
    const before = this.#pieces;
    this.#source = source;
    this.#pieces = new Map(
      [...next.querySelectorAll(".piece")].map((piece) => [Number(piece.dataset.piece), piece.innerHTML]),
    );
    const layout = (svg, all) => [svg?.getAttribute("viewBox"), ...all.map(centre)].join();
    if (cells.length && layout(next, cells) === layout(this.#svg, this.#cells)) {
      // The cells stay, and with them the focus and a screen reader's place.
      [...next.children].slice(0, -1).forEach((layer, index) => {
        if (!layer.isEqualNode(this.#svg.children[index])) this.#svg.children[index].replaceWith(layer);
      });
      cells.forEach((cell, index) => {
        const kept = this.#cells[index];
        kept.removeAttribute("data-target");
        for (const name of ["aria-label", "data-target"]) {
          if (cell.hasAttribute(name)) kept.setAttribute(name, cell.getAttribute(name));
        }
      });
    } else {
      [this.#svg, this.#cells, this.#hovered, this.#picked] = [next, cells, null, []];
      this.#chooser.replaceChildren();
      cells.forEach((cell, index) => (cell.tabIndex = index ? -1 : 0));
      this.#root.replaceChildren(next, this.#chooser);
      const { width, height } = next.viewBox.baseVal;
      document.documentElement.style.setProperty("--shape", width / height);
    }
    for (const ghost of this.#svg.querySelectorAll(".ghost")) ghost.parentNode.remove();
    if (played && !calm.matches) this.#animate(before, played);
  }

  #animate(before, path) {
    const [from, to] = [path[0], path.at(-1)];
    const falls = this.#cells.some((cell) => cell.dataset.target);
    const sown = this.#sow(before, from);
    for (const [index, picture] of this.#pieces) {
      if (picture === before.get(index) || sown.has(index)) continue;
      const play = (transform, duration, easing = "ease-out") =>
        this.#piece(index).animate({ transform: [transform, "none"] }, { duration, easing });
      if (index === to && from === to && falls && !before.has(index)) {
        const height = centre(this.#cells[index])[1];
        play(shift(0, 50 - height), 40 + 9 * Math.sqrt(Math.abs(height)), "ease-in");
      } else if (this.#piece(index).matches(".region")) {
        play("scale(0.3)", 260);
      } else if (index === to && this.#sent) {
        continue;
      } else if (index === to && from !== to && this.#cells[from]) {
        play(shift(...this.#offset(to, from)), 180);
      } else {
        play(before.has(index) ? "scale(0.1, 1)" : "scale(0.6)", before.has(index) ? 240 : 130);
      }
    }
    this.#svg.querySelector("path.winning")?.animate({ strokeDasharray: ["0 1", "1 0"] }, 300);
  }

  /** Each new seed flies from the cell that was picked, in the order of the cells. It returns the pits. */
  #sow(before, from) {
    const pits = [...this.#pieces.keys()].filter((index) => this.#piece(index).querySelector(".seeds"));
    const ahead = (index) => (index - from - 1 + this.#cells.length) % this.#cells.length;
    const flights = pits
      .sort((one, other) => ahead(one) - ahead(other))
      .flatMap((index) => {
        const had = (before.get(index) ?? "").split('class="seed"').length - 1;
        return [...this.#piece(index).querySelectorAll(".seed")].slice(had).map((seed) => [seed, index]);
      });
    const gap = Math.min(110, 800 / flights.length);
    if (this.#cells[from] && flights.length) {
      flights.forEach(([seed, index], number) => {
        const transform = [shift(...this.#offset(index, from)), "none"];
        seed.animate({ transform }, { duration: FLIGHT, delay: number * gap, easing: "ease-in-out", fill: "backwards" });
      });
      this.#restsAt = performance.now() + FLIGHT + flights.length * gap;
    }
    return new Set(pits);
  }

  #piece(index) {
    return this.#svg.querySelector(`[data-piece="${index}"]`);
  }

  #offset(from, to) {
    const [[x, y], [toX, toY]] = [centre(this.#cells[from]), centre(this.#cells[to])];
    return [toX - x, toY - y];
  }

  #slide(index, x, y) {
    const piece = this.#piece(index);
    if (!piece) return;
    piece.style.transform = shift(x, y);
    if (piece.nextSibling) piece.parentNode.append(piece);
  }

  /** The number of the cell that a click on this element counts for. */
  #cellOf(element) {
    const cell = element?.closest(".cell");
    return cell ? Number(cell.dataset.target ?? cell.dataset.cell) : null;
  }

  #options(start) {
    return this.#sent ? [] : this.#moves.filter(({ path }) => path.length && begins(path, start));
  }

  #mark() {
    const picked = this.#picked;
    const next = new Set(this.#options(picked).map(({ path }) => path[picked.length]));
    const first = new Set(this.#options([]).map(({ path }) => path[0]));
    const placing = new Set(this.#moves.filter(({ path }) => path.length === 1).map(({ path }) => path[0]));
    const hovered = this.#cellOf(this.#hovered);
    const pointed = hovered ?? this.#cellOf(this.#root.querySelector(":focus-visible"));
    const ending = this.#options([...picked, pointed]).filter(({ path }) => path.length === picked.length + 1);
    const taken = new Set(ending.flatMap(({ takes }) => takes ?? []));
    const open = this.#cells.filter((cell, index) => !this.#pieces.has(index) || cell.dataset.target);
    const aimed = open.some((cell) => cell.dataset.target);
    this.#cells.forEach((cell, index) => {
      const target = this.#cellOf(cell);
      const usable = next.has(target) || first.has(target);
      if (placing.has(index) && !this.#pieces.has(index)) this.#haunt(cell);
      cell.classList.toggle("usable", usable);
      cell.classList.toggle("picked", picked.includes(index));
      cell.classList.toggle("next", picked.length > 0 && next.has(index));
      cell.classList.toggle("hovered", (usable && index === hovered) || taken.has(index));
      cell.classList.toggle("hinted", this.#hinted.includes(index));
      cell.classList.toggle("sent", !aimed && this.#sent?.at(-1) === index);
      cell.setAttribute("aria-disabled", !usable);
      cell.ariaPressed = picked.includes(index) ? "true" : null;
    });
    // Where not every empty cell is a move, the ones that are get a dot.
    this.#root.classList.toggle("few", !aimed && first.size < open.length);
    this.#root.classList.toggle("dragged", this.#moves.some(({ path }) => path.length > 1));
  }

  /** Give a cell a faint copy of the piece that a click would put there. */
  #haunt(cell) {
    const shapes = this.#svg.querySelector("defs").childNodes;
    if (!shapes.length || cell.querySelector(".ghost")) return;
    const [width, height] = ["width", "height"].map((side) => cell.firstChild.getAttribute(side) ?? 100);
    const ghost = shape("g", { class: "ghost" }, ...[...shapes].map((part) => part.cloneNode(true)));
    const transform = `translate(${centre(cell)}) scale(${Math.min(width, height) / 100})`;
    cell.append(shape("g", { transform }, ghost));
  }

  #hover(element) {
    this.#hovered = element?.closest(".cell");
    this.#mark();
  }

  #choose(cell) {
    const path = [...this.#picked, cell];
    const options = this.#options(path);
    if (options.length === 1 && options[0].path.length === path.length) {
      this.send(options[0]);
    } else if (options.length) {
      this.#pick(path, options.filter((move) => move.path.length === path.length));
    } else if (this.#picked.length) {
      const again = this.#picked.at(-1) === cell;
      this.#pick([]);
      if (!again) this.#choose(cell);
    }
  }

  /** Mark the cells picked so far, and offer the moves that end there. */
  #pick(path, choices = []) {
    const cell = this.#cells[(path.length ? path : this.#picked).at(-1)];
    if (this.#chooser.querySelector(":focus-visible")) cell?.focus();
    this.#picked = path;
    const buttons = choices.map((move) => make("button", { onclick: () => this.send(move) }, move.text));
    this.#chooser.replaceChildren(...buttons);
    if (buttons.length) {
      const [area, frame] = [cell.getBoundingClientRect(), this.#root.getBoundingClientRect()];
      const { offsetWidth: width, offsetHeight: height } = this.#chooser;
      const left = area.left + area.width / 2 - width / 2 - frame.left;
      const above = area.top - frame.top - height;
      this.#chooser.style.left = `${Math.max(0, Math.min(left, frame.width - width))}px`;
      this.#chooser.style.top = `${above < 0 ? area.bottom - frame.top : above}px`;
      if (this.#root.contains(document.activeElement)) buttons[0].focus();
    }
    this.#mark();
  }

  #press(event) {
    const cell = this.#cellOf(event.target);
    const carried = this.#options([cell]).some(({ path }) => path.length > 1);
    const continues = this.#picked.length && this.#options([...this.#picked, cell]).length;
    this.#drag = null;
    if (event.button || !carried || continues) return;
    this.#drag = { cell, x: event.clientX, y: event.clientY, moved: false, over: false };
  }

  #pull(event) {
    const drag = this.#drag;
    if (!drag || drag.over) return;
    const [x, y] = [event.clientX - drag.x, event.clientY - drag.y];
    if (!drag.moved && Math.hypot(x, y) < 6) return;
    if (!drag.moved) this.#pick([drag.cell]);
    drag.moved = true;
    const scale = this.#svg.getScreenCTM().a;
    this.#slide(drag.cell, x / scale, y / scale);
  }

  #release(event) {
    const drag = this.#drag;
    if (!drag || drag.over) return;
    drag.over = true;
    if (!drag.moved) return;
    setTimeout(() => this.#drag === drag && (this.#drag = null));
    this.#piece(drag.cell)?.removeAttribute("style");
    const cell = event && this.#cellOf(document.elementFromPoint(event.clientX, event.clientY));
    if (this.#options([drag.cell, cell]).length) this.#choose(cell);
    else if (cell !== drag.cell) this.#pick([]);
  }

  #click(event) {
    const cell = this.#cellOf(event.target);
    if (cell !== null && !this.#drag?.moved) this.#choose(cell);
  }

  #key(event) {
    const cell = event.target.closest(".cell");
    if (event.key === "Escape") return this.#pick([]);
    if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") this.#choose(this.#cellOf(cell));
    else if (STEPS[event.key]) this.#focus(this.#neighbour(cell, STEPS[event.key]) ?? cell);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** The nearest cell in a direction. Cells off to the side count as further away. */
  #neighbour(from, [stepX, stepY]) {
    const [x, y] = centre(from);
    let nearest, least = Infinity;
    for (const cell of this.#cells) {
      const [dx, dy] = [centre(cell)[0] - x, centre(cell)[1] - y];
      const [ahead, aside] = [dx * stepX + dy * stepY, Math.abs(dx * stepY + dy * stepX)];
      if (ahead > 0 && ahead + 2.5 * aside < least) [nearest, least] = [cell, ahead + 2.5 * aside];
    }
    return nearest;
  }

  #focus(cell) {
    for (const other of this.#cells) other.tabIndex = other === cell ? 0 : -1;
    cell.focus();
  }
}
