// Which part of the map is on screen.
import { card } from "./layout.js";

/** @import { Box, Layout } from "./layout.js" */

const margin = 32;
/** The lower limit bounds how many cards are ever drawn. */
const minScale = 0.25;
const maxScale = 2;
const minReadableScale = 0.7;
const zoomStep = 1.25;

/** @param {number} value @param {number} min @param {number} max */
export const clamp = (value, min, max) => Math.max(min, Math.min(max, value));

export class Camera {
  /** The map's point at the top left corner. */
  x = 0;
  y = 0;
  scale = 1;
  /** The canvas's size in pixels. */
  width = 0;
  height = 0;

  /** How much of the map the canvas holds. */
  get visibleWidth() { return this.width / this.scale; }
  get visibleHeight() { return this.height / this.scale; }

  /** @param {Box} box */
  sees(box) {
    const inColumns = box.x + card.width + margin > this.x && box.x < this.x + this.visibleWidth;
    const inRows = box.y + card.height + margin > this.y && box.y < this.y + this.visibleHeight;
    return inColumns && inRows;
  }

  /** @param {number} dx in pixels @param {number} dy */
  pan(dx, dy) {
    this.x += dx / this.scale;
    this.y += dy / this.scale;
  }

  /**
   * Zooms about a pixel.
   * @param {number} factor @param {number} x @param {number} y
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    this.pan(x, y);
    this.scale = clamp(this.scale * factor, minScale, maxScale);
    this.pan(-x, -y);
  }

  zoomIn() { this.zoom(zoomStep); }
  zoomOut() { this.zoom(1 / zoomStep); }

  /**
   * Shows the whole layout if it stays readable, and otherwise its root.
   * @param {Layout} layout @param {Box} root
   */
  fit(layout, root) {
    const toFitWidth = this.width / (layout.width + 2 * margin);
    const toFitHeight = this.height / (layout.height + 2 * margin);
    this.scale = clamp(Math.min(toFitWidth, toFitHeight), minReadableScale, 1);
    this.x = startToFit(layout.width, this.visibleWidth, root.x + card.width / 2);
    this.y = startToFit(layout.height, this.visibleHeight, root.y + card.height / 2);
  }

  /**
   * Moves just enough to show a box, or centres it if it was far away.
   * @param {Box} box
   */
  reveal(box) {
    this.x = startToReveal(this.x, this.visibleWidth, box.x, card.width);
    this.y = startToReveal(this.y, this.visibleHeight, box.y, card.height);
  }
}

/**
 * Where the view starts on one axis, to centre the layout or else its root.
 * @param {number} layoutSize @param {number} viewSize @param {number} rootMiddle
 */
function startToFit(layoutSize, viewSize, rootMiddle) {
  if (layoutSize <= viewSize) return (layoutSize - viewSize) / 2;
  return Math.max(-margin / 2, rootMiddle - viewSize / 2);
}

/**
 * Where the view starts on one axis, to show a box.
 * @param {number} viewStart @param {number} viewSize @param {number} boxStart @param {number} boxSize
 */
function startToReveal(viewStart, viewSize, boxStart, boxSize) {
  const isFarAway = boxStart < viewStart - viewSize / 2 || boxStart > viewStart + viewSize * 1.5;
  if (isFarAway) return boxStart + (boxSize - viewSize) / 2;
  const earliest = boxStart + boxSize + margin - viewSize;
  const latest = boxStart - margin;
  return Math.min(latest, Math.max(viewStart, earliest));
}
