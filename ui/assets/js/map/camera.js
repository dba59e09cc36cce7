// Which part of the map is on screen, and the gestures that change it.
import { card } from "./layout.js";

/** @typedef {import("./layout.js").Box} Box */

const margin = 32;

export class Camera {
  /** The map's point at the top left corner. */
  x = 0;
  y = 0;
  scale = 1;
  /** The canvas's size in pixels. */
  width = 0;
  height = 0;
  /** Whether the last press was a drag, and so no click. */
  dragged = false;
  /** @type {Map<number, { x: number, y: number }>} */
  pointers = new Map();

  get right() { return this.x + this.width / this.scale; }
  get bottom() { return this.y + this.height / this.scale; }

  /** @param {Box} box */
  sees(box) {
    return box.x + card.width + margin > this.x && box.x < this.right && box.y + card.height + margin > this.y && box.y < this.bottom;
  }

  /** @param {number} dx @param {number} dy in pixels */
  pan(dx, dy) {
    this.x += dx / this.scale;
    this.y += dy / this.scale;
  }

  /** Zooms about a pixel. The lower limit bounds how many cards are ever drawn. @param {number} factor */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    this.pan(x, y);
    this.scale = Math.min(2, Math.max(0.25, this.scale * factor));
    this.pan(-x, -y);
  }

  /** Shows the whole layout if it stays readable, and otherwise its root. @param {import("./layout.js").Layout} layout @param {Box} root */
  fit(layout, root) {
    this.scale = Math.max(0.7, Math.min(1, this.width / (layout.width + 2 * margin), this.height / (layout.height + 2 * margin)));
    /** @param {number} extent @param {number} pixels @param {number} middle */
    const start = (extent, pixels, middle) => {
      const room = pixels / this.scale;
      return extent <= room ? (extent - room) / 2 : Math.max(-margin / 2, middle - room / 2);
    };
    this.x = start(layout.width, this.width, root.x + card.width / 2);
    this.y = start(layout.height, this.height, root.y + card.height / 2);
  }

  /** Moves just enough to show a box, or centres it if it was far away. @param {Box} box */
  reveal(box) {
    /** @param {number} from @param {number} room @param {number} at @param {number} size */
    const start = (from, room, at, size) =>
      (at < from - room / 2 || at > from + room * 1.5 ? at + (size - room) / 2 : Math.min(at - margin, Math.max(from, at + size + margin - room)));
    this.x = start(this.x, this.width / this.scale, box.x, card.width);
    this.y = start(this.y, this.height / this.scale, box.y, card.height);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const last = this.pointers.get(event.pointerId), now = { x: event.clientX, y: event.clientY };
    if (!event.buttons) this.pointers.clear(); // released outside the canvas
    if (!last || !event.buttons || (!this.dragged && Math.hypot(now.x - last.x, now.y - last.y) < 4)) return;
    const canvas = /** @type {Element} */ (event.currentTarget);
    canvas.setPointerCapture(event.pointerId);
    this.dragged = true;
    this.pan((last.x - now.x) / this.pointers.size, (last.y - now.y) / this.pointers.size);
    const other = [...this.pointers.values()].find((pointer) => pointer !== last);
    if (other) {
      const { left, top } = canvas.getBoundingClientRect();
      this.zoom(Math.hypot(now.x - other.x, now.y - other.y) / Math.max(1, Math.hypot(last.x - other.x, last.y - other.y)), (now.x + other.x) / 2 - left, (now.y + other.y) / 2 - top);
    }
    this.pointers.set(event.pointerId, now);
  }

  /** The canvas's handlers: drag or scroll to pan; pinch, or scroll with Ctrl, to zoom. */
  gestures() {
    const release = (/** @type {PointerEvent} */ event) => this.pointers.delete(event.pointerId);
    return {
      onpointerdown: (/** @type {PointerEvent} */ event) => {
        this.dragged = false;
        if (event.button === 0) this.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
      },
      onpointermove: this.pointers.size ? (/** @type {PointerEvent} */ event) => this.#move(event) : null,
      onpointerup: release,
      onpointercancel: release,
      onwheel: (/** @type {WheelEvent} */ event) => {
        event.preventDefault();
        const { left, top } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
        if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 120), event.clientX - left, event.clientY - top);
        else this.pan(event.deltaX, event.deltaY);
      },
    };
  }
}
