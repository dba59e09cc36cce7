// What the canvas shows: which nodes are unfolded, where they stand, and where the camera looks.
import { Camera } from "./camera.js";
import { layOut, openLevels } from "./layout.js";
import { chain } from "./tree.js";

/** @typedef {import("./tree.js").Branch} Branch */

export class Scene {
  camera = new Camera();
  /** @type {import("./layout.js").Layout} */
  layout = { boxes: new Map(), width: 0, height: 0, down: false };
  /** @type {Branch | undefined} */
  root;
  /** The nodes that were folded or unfolded by hand. @type {Map<string, boolean>} */
  #opened = new Map();
  #levels = 1;
  #stale = true;
  #framing = "";
  #selectedId = "";
  /** The node that stays still on screen while the layout changes around it. */
  #anchorId = "";

  get allOpen() { return this.#levels === Infinity && ![...this.#opened.values()].includes(false); }

  /** @param {Branch} node @param {boolean} open */
  setOpen(node, open) {
    this.#opened.set(node.id, open);
    this.#anchorId = node.id;
    this.#stale = true;
  }

  toggleAll() {
    this.#levels = this.allOpen ? 1 : Infinity;
    this.#opened.clear();
    this.#stale = true;
  }

  fit() {
    const box = this.layout.boxes.get(this.root?.id ?? "");
    if (box) this.camera.fit(this.layout, box);
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    if (!this.camera.width) this.#framing = "";
    Object.assign(this.camera, { width, height });
    this.#reveal();
  }

  #reveal() {
    const box = this.layout.boxes.get(this.#selectedId);
    if (box) this.camera.reveal(box);
  }

  /** Catches up with the data and the address. @param {Branch} root @param {Branch | undefined} selected @param {boolean} down */
  update(root, selected, down) {
    const framing = `${root.id} ${down}`, reframed = framing !== this.#framing, reselected = (selected?.id ?? "") !== this.#selectedId;
    if (root.id !== this.root?.id) this.#levels = openLevels(root);
    if (selected && (reframed || (reselected && !this.layout.boxes.has(selected.id)))) {
      for (const above of chain(selected.parent)) this.#opened.set(above.id, true);
      this.#stale = true;
    }
    if (this.#stale || reframed || root !== this.root) this.#layOut(root, down);
    this.#framing = framing;
    this.#anchorId = this.#selectedId = selected?.id ?? "";
    if (reframed) this.fit();
    if (reframed || reselected) this.#reveal();
  }

  /** @param {Branch} root @param {boolean} down */
  #layOut(root, down) {
    const old = this.layout;
    this.layout = layOut(root, (node) => this.#opened.get(node.id) ?? node.depth - root.depth < this.#levels, down);
    this.root = root;
    this.#stale = false;
    const inView = [...old.boxes.values()].find((box) => this.camera.sees(box) && this.layout.boxes.has(box.node.id));
    const anchor = old.boxes.get(this.#anchorId);
    const before = anchor && this.camera.sees(anchor) && this.layout.boxes.has(this.#anchorId) ? anchor : inView;
    const after = before && this.layout.boxes.get(before.node.id);
    if (before && after) this.camera.pan((after.x - before.x) * this.camera.scale, (after.y - before.y) * this.camera.scale);
    else this.fit();
  }
}
