// What the canvas shows: which nodes are unfolded, where they stand, and where the camera looks.
import { Camera } from "./camera.js";
import { layOut, openLevels } from "./layout.js";
import { pathTo } from "./tree.js";

/** @import { Layout } from "./layout.js" */
/** @import { TreeNode } from "./tree.js" */

export class Scene {
  camera = new Camera();
  /** @type {Layout} */
  layout = { boxes: new Map(), width: 0, height: 0, down: false };
  /** @type {TreeNode | undefined} */
  #root;
  /**
   * The nodes that were folded or unfolded by hand.
   * @type {Map<string, boolean>}
   */
  #openByHand = new Map();
  /** How many levels are unfolded otherwise. */
  #openLevels = 1;
  #needsLayout = true;
  /** The root and the direction that the camera was last fitted to. */
  #framing = "";
  #selectedId = "";
  #selectedParentId = "";
  /** The node that stays still on screen while the layout changes around it. */
  #anchorId = "";

  get allOpen() {
    return this.#openLevels === Infinity && ![...this.#openByHand.values()].includes(false);
  }

  boxesInView() {
    return [...this.layout.boxes.values()].filter((box) => this.camera.sees(box));
  }

  /** @param {TreeNode} node @param {boolean} open */
  setOpen(node, open) {
    this.#openByHand.set(node.id, open);
    this.#anchorId = node.id;
    this.#needsLayout = true;
  }

  toggleAll() {
    this.#openLevels = this.allOpen ? 1 : Infinity;
    this.#openByHand.clear();
    this.#needsLayout = true;
  }

  fit() {
    const box = this.layout.boxes.get(this.#root?.id ?? "");
    if (box) this.camera.fit(this.layout, box);
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    if (!this.camera.width) this.#framing = ""; // it was fitted before the canvas had a size
    this.camera.width = width;
    this.camera.height = height;
    this.#revealSelection();
  }

  /**
   * Catches up with the data and the address.
   * @param {TreeNode} root @param {TreeNode | undefined} selected @param {boolean} down
   */
  update(root, selected, down) {
    const framing = `${root.id} ${down}`;
    const selectedId = selected?.id ?? "";
    const reselected = selectedId !== this.#selectedId;
    const selectedParentId = selected?.parentId ?? "";
    // Held still at its old place on screen, a node that has moved would push the rest of the tree away.
    const moved = !reselected && selectedParentId !== this.#selectedParentId;
    const reframed = framing !== this.#framing || moved;
    const selectedHiddenNode = reselected && !this.layout.boxes.has(selectedId);

    if (root.id !== this.#root?.id) this.#openLevels = openLevels(root);
    if (selected && (reframed || selectedHiddenNode)) this.#unfoldAbove(selected);
    if (this.#needsLayout || reframed || root !== this.#root) this.#layOut(root, down);
    this.#framing = framing;
    this.#selectedId = selectedId;
    this.#selectedParentId = selectedParentId;
    this.#anchorId = selectedId;
    if (reframed) this.fit();
    if (reframed || reselected) this.#revealSelection();
  }

  #revealSelection() {
    const box = this.layout.boxes.get(this.#selectedId);
    if (box) this.camera.reveal(box);
  }

  /** @param {TreeNode} node */
  #unfoldAbove(node) {
    for (const above of pathTo(node.parent)) this.#openByHand.set(above.id, true);
    this.#needsLayout = true;
  }

  /** @param {TreeNode} root @param {boolean} down */
  #layOut(root, down) {
    const wereInView = this.boxesInView();
    /** @param {TreeNode} node */
    const isOpen = (node) => this.#openByHand.get(node.id) ?? node.depth - root.depth < this.#openLevels;
    this.layout = layOut(root, isOpen, down);
    this.#root = root;
    this.#needsLayout = false;

    // The camera follows the anchor, or else any card that was in view and is still there.
    const remaining = wereInView.filter((box) => this.layout.boxes.has(box.node.id));
    const before = remaining.find((box) => box.node.id === this.#anchorId) ?? remaining[0];
    const after = before && this.layout.boxes.get(before.node.id);
    if (!after) return this.fit();
    const { scale } = this.camera;
    this.camera.pan((after.x - before.x) * scale, (after.y - before.y) * scale);
  }
}
