// Moves the camera: drag or scroll to pan; pinch, or scroll with Ctrl, to zoom.
import { clamp } from "./camera.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./layout.js" */

/** A press that moves by fewer pixels is a click. */
const minDrag = 4;
const maxWheelStep = 30;

/** @param {MouseEvent} event @returns {Point} */
const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {Event} event */
const canvasOf = (event) => /** @type {Element} */ (event.currentTarget);

export class Gestures {
  /** Whether the last press was a drag, and so no click. */
  dragged = false;
  /**
   * Where each pointer that is down was last seen.
   * @type {Map<number, Point>}
   */
  #pointers = new Map();
  #camera;

  /** @param {Camera} camera */
  constructor(camera) {
    this.#camera = camera;
  }

  /**
   * The canvas's handlers. Each event redraws, so moves are heard only while a pointer is down.
   * @returns {Props}
   */
  handlers() {
    /** @param {PointerEvent} event */
    const release = (event) => this.#pointers.delete(event.pointerId);
    /** @param {WheelEvent} event */
    const onwheel = (event) => this.#scroll(event);
    return {
      onpointerdown: (event) => this.#press(event),
      onpointermove: this.#pointers.size ? (event) => this.#move(event) : null,
      onpointerup: release,
      onpointercancel: release,
      onwheel,
    };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.dragged = false;
    if (event.button === 0) this.#pointers.set(event.pointerId, pointOf(event));
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (!event.buttons) return this.#pointers.clear(); // released outside the canvas
    const last = this.#pointers.get(event.pointerId);
    const now = pointOf(event);
    if (!last || (!this.dragged && distance(now, last) < minDrag)) return;
    canvasOf(event).setPointerCapture(event.pointerId);
    this.dragged = true;
    const fingers = this.#pointers.size;
    this.#camera.pan((last.x - now.x) / fingers, (last.y - now.y) / fingers);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== last);
    if (other) {
      const spread = distance(now, other) / Math.max(1, distance(last, other));
      const middle = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
      this.#zoomAt(canvasOf(event), middle, spread);
    }
    this.#pointers.set(event.pointerId, now);
  }

  /** @param {WheelEvent} event */
  #scroll(event) {
    event.preventDefault();
    if (!event.ctrlKey && !event.metaKey) return this.#camera.pan(event.deltaX, event.deltaY);
    const step = clamp(event.deltaY, -maxWheelStep, maxWheelStep);
    this.#zoomAt(canvasOf(event), pointOf(event), Math.exp(-step / 120));
  }

  /** @param {Element} canvas @param {Point} point in the window @param {number} factor */
  #zoomAt(canvas, point, factor) {
    const { left, top } = canvas.getBoundingClientRect();
    this.#camera.zoom(factor, point.x - left, point.y - top);
  }
}
