// The shapes that all scripts share. Those of the server, in every file here, follow docs/http-api.md.

// Drawing

type Child = VNode | string | number | boolean | null | undefined | Child[];
type Tone = "plain" | "accent" | "good" | "warn" | "bad";

/** An event of a form's field. */
type FieldEvent = Event & { target: HTMLInputElement };

/** An element's attributes and handlers. A handler that is listed here needs no annotation where it is written. */
interface Props {
  /** Tells an element from its siblings across redraws. */
  key?: string | number;
  style?: Record<string, string>;
  /** Runs once, when the element is in the document. */
  created?: (element: any) => unknown;
  oninput?: (event: FieldEvent) => unknown;
  onkeydown?: (event: KeyboardEvent) => unknown;
  onpointerdown?: (event: PointerEvent & { target: Element }) => unknown;
  onpointermove?: ((event: PointerEvent & { target: Element }) => unknown) | null;
  [attribute: string]: any;
}

interface VNode {
  selector: string;
  props: Props;
  children: VNode[];
  text?: string;
  node?: Element | Text;
}

/** A select's choice: its value, and its wording. */
type SelectOption = [value: string, text: string];

/** One side of a difference. A long value comes as a preview. */
interface Value {
  present: boolean;
  value?: unknown;
  preview?: string;
  truncated?: boolean;
  /** The title of the parent that the value names. */
  title?: string;
}
