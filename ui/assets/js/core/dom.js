// Describes the page as a tree, and patches the document to match, so that a live update keeps focus, scroll and
// selection. Strings only ever become text nodes and attribute values.

const svgNamespace = "http://www.w3.org/2000/svg";
const svgTags = new Set(["svg", "path", "circle", "text"]);
/** These are set as properties: their attributes hold only what a field starts with. */
const properties = ["value", "checked"];

/**
 * Describes an element. Its props may be left out.
 * @param {string} selector a tag with classes, such as "a.row.active"
 * @param {Props | Child} [props]
 * @param {...Child} children
 * @returns {VNode}
 */
export function h(selector, props, ...children) {
  if (isProps(props)) return { selector, props, children: flatten(children) };
  return { selector, props: {}, children: flatten([props, children]) };
}

/** @param {Props | Child} value @returns {value is Props} */
const isProps = (value) => !!value && typeof value === "object" && !Array.isArray(value) && !("selector" in value);

/** @param {string} text @returns {VNode} */
const textNode = (text) => ({ selector: "#text", props: {}, children: [], text });

/**
 * Lists the nodes in a child. Booleans, null and empty text draw nothing.
 * @param {Child} child @param {VNode[]} into
 */
function flatten(child, into = []) {
  if (Array.isArray(child)) for (const inner of child) flatten(inner, into);
  else if (child && typeof child === "object") into.push(child);
  else if (typeof child === "number" || (child && child !== true)) into.push(textNode(String(child)));
  return into;
}

/**
 * Names siblings by key, or else by their rank among those with the same selector.
 * @param {VNode[]} siblings
 */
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
  const old = named(before);
  const next = named(after);
  for (const [name, vnode] of old) {
    if (!next.has(name)) vnode.node?.remove();
  }
  let cursor = parent.firstChild;
  for (const [name, vnode] of next) {
    const node = patch(old.get(name), vnode);
    if (node === cursor) cursor = node.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

/** @param {VNode | undefined} old @param {VNode} vnode */
function patch(old, vnode) {
  if (old === vnode && vnode.node) return vnode.node; // a view may keep what has not changed
  const node = old?.node ?? create(vnode);
  vnode.node = node;
  if (node instanceof Text) {
    if (old?.text !== vnode.text) node.data = vnode.text ?? "";
    return node;
  }
  const before = old?.props ?? {};
  for (const name of Object.keys({ ...before, ...vnode.props })) {
    if (before[name] !== vnode.props[name]) setProp(node, name, vnode.props[name]);
  }
  patchChildren(node, old?.children ?? [], vnode.children);
  if (node.ariaBusy) return node; // a control keeps the new choice while it is being saved
  for (const name of properties) { // after the children, since a select needs its options
    const value = vnode.props[name];
    if (value !== undefined && Reflect.get(node, name) !== value) Reflect.set(node, name, value);
  }
  return node;
}

/** @param {VNode} vnode @returns {Element | Text} */
function create(vnode) {
  if (vnode.text !== undefined) return new Text();
  const [tag, ...classes] = vnode.selector.split(".");
  const element = svgTags.has(tag) ? document.createElementNS(svgNamespace, tag) : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const { created } = vnode.props;
  if (created) queueMicrotask(() => created(element));
  return element;
}

/** @param {Element} element @param {string} name @param {any} value */
function setProp(element, name, value) {
  if (name === "key" || name === "created" || properties.includes(name)) return;
  if (name.startsWith("on")) Reflect.set(element, name, value ? thenRedraw(value) : null);
  else if (name === "style") setStyle(/** @type {HTMLElement} */ (element), value ?? {});
  else setAttribute(element, name, value);
}

/** @param {(event: Event) => unknown} handler @returns {(event: Event) => void} */
const thenRedraw = (handler) => (event) => {
  handler(event);
  redraw();
};

/** @param {HTMLElement} element @param {Record<string, string>} style */
function setStyle(element, style) {
  for (const [property, value] of Object.entries(style)) element.style.setProperty(property, value);
}

/**
 * ARIA spells out "true" and "false". Any other attribute says so by being there or not.
 * @param {Element} element @param {string} name @param {unknown} value
 */
function setAttribute(element, name, value) {
  if (value == null) element.removeAttribute(name);
  else if (typeof value !== "boolean" || name.startsWith("aria-")) element.setAttribute(name, String(value));
  else if (value) element.setAttribute(name, "");
  else element.removeAttribute(name);
}

let draw = () => {};
let scheduled = false;

/**
 * Makes root show what view returns, now and after each redraw.
 * @param {Element} root @param {() => Child} view
 */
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

/** @param {string} selector @param {ParentNode | null} [within] */
export function focus(selector, within = document) {
  /** @type {HTMLElement | null | undefined} */ (within?.querySelector(selector))?.focus();
}
