// Describes the page as a tree, and patches the document to match, so that a live update keeps focus, scroll and selection.
// Strings only ever become text nodes and attribute values.

const svgTags = new Set(["svg", "path", "circle", "text"]);
const properties = ["value", "checked"];

/**
 * Describes an element. Besides attributes and `on…` handlers, props may hold `key`, `style` (an object) and `created`.
 * @param {string} selector a tag with classes, such as "a.row.active"
 * @param {Props | Child} [props]
 * @param {...Child} children
 * @returns {VNode}
 */
export function h(selector, props, ...children) {
  if (props && typeof props === "object" && !Array.isArray(props) && !("selector" in props)) return { selector, props, children: flatten(children) };
  return { selector, props: {}, children: flatten([/** @type {Child} */ (props), children]) };
}

/** @param {Child} child @param {VNode[]} into */
function flatten(child, into = []) {
  if (Array.isArray(child)) for (const inner of child) flatten(inner, into);
  else if (child && typeof child === "object") into.push(child);
  else if (typeof child === "number" || (child && child !== true)) into.push({ selector: "#text", props: {}, children: [], text: String(child) });
  return into;
}

/** Names siblings by key, or else by their rank among those with the same selector. @param {VNode[]} siblings */
function named(siblings) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return new Map(siblings.map((vnode) => {
    const name = `${vnode.selector} ${vnode.props.key ?? ""}`;
    const rank = counts.get(name) ?? 0;
    counts.set(name, rank + 1);
    return [`${name} ${rank}`, vnode];
  }));
}

/** @param {Element} parent @param {VNode[]} before @param {VNode[]} after */
function patchChildren(parent, before, after) {
  const old = named(before), next = named(after);
  for (const [name, vnode] of old) if (!next.has(name)) vnode.node?.remove();
  let cursor = parent.firstChild;
  for (const [name, vnode] of next) {
    const node = patch(old.get(name), vnode);
    if (node === cursor) cursor = node.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

/** @param {VNode | undefined} old @param {VNode} vnode */
function patch(old, vnode) {
  const node = (vnode.node = old?.node ?? create(vnode));
  if (node instanceof Text) {
    if (old?.text !== vnode.text) node.data = vnode.text ?? "";
    return node;
  }
  const before = old?.props ?? {};
  for (const name of Object.keys({ ...before, ...vnode.props })) {
    if (before[name] !== vnode.props[name]) setProp(node, vnode, name);
  }
  patchChildren(node, old?.children ?? [], vnode.children);
  if (node.ariaBusy) return node; // a control keeps the new choice while it is being saved
  for (const name of properties) { // after the children, since a select needs its options
    if (vnode.props[name] !== undefined && Reflect.get(node, name) !== vnode.props[name]) Reflect.set(node, name, vnode.props[name]);
  }
  return node;
}

/** @param {VNode} vnode @returns {Element | Text} */
function create(vnode) {
  if (vnode.text !== undefined) return new Text();
  const [tag, ...classes] = vnode.selector.split(".");
  const element = svgTags.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  if (vnode.props.created) queueMicrotask(() => vnode.props.created(element));
  return element;
}

/** @param {Element} element @param {VNode} vnode @param {string} name */
function setProp(element, vnode, name) {
  const value = vnode.props[name];
  if (name === "key" || name === "created" || properties.includes(name)) return;
  if (name.startsWith("on")) Reflect.set(element, name, value ? (/** @type {Event} */ event) => { value(event); redraw(); } : null);
  else if (name === "style") for (const [rule, setting] of Object.entries(value ?? {})) /** @type {HTMLElement} */ (element).style.setProperty(rule, setting);
  else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

let draw = () => {};
let scheduled = false;

/** Makes root show what view returns, now and after each redraw. @param {Element} root @param {() => Child} view */
export function mount(root, view) {
  /** @type {VNode[]} */
  let shown = [];
  draw = () => {
    const next = flatten(view());
    patchChildren(root, shown, next);
    shown = next;
  };
  redraw();
}

/** Brings the page up to date with the state. Event handlers need not call it. */
export function redraw() {
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    draw();
  });
}

/** @param {string} selector */
export function focus(selector) {
  /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus();
}
