// Sync, in Settings: how Main stands with the remote, and turning it on and off.
import { cardRows } from "../cards/index.js";
import { get, post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { visibleCards } from "../core/project.js";
import { teamAudience, teamSharing } from "../parts/clones.js";
import { button, labelled } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { box, callout } from "../parts/layout.js";
import { badge, note, prose, timeAgo } from "../parts/text.js";
import { notify } from "../parts/toast.js";

/** @param {Sync} sync */
export function syncView(sync) {
  if (!sync.configured) {
    const off = t("Off. Sync shares Main with other clones, through a Git remote.");
    return h("div.row.wrap", h("span.muted", off), button(t("Turn on"), askForRemote));
  }
  const conflicts = visibleCards().filter((card) => card.kind === "sync");
  return h("div.stack",
    h("div.row.wrap", badge(...standing(sync)), h("code", sync.remote)),
    sync.syncedAt && h("div.muted", t("Last synced"), " ", timeAgo(sync.syncedAt)),
    teamSharing(sync),
    hasFailed(sync) && failure(sync),
    conflicts.length > 0 && box(cardRows(conflicts)),
    h("div.row", button(t("Sync now"), syncNow), button(t("Turn off"), () => setRemote(""))),
  );
}

/**
 * A conflict also stops a sync, but it has a card.
 * @param {Sync} sync
 */
export const hasFailed = ({ error, errorCode }) => !!error && errorCode !== "MEMORY_CONFLICT";

/** @param {Sync} sync @returns {[string, Tone]} */
function standing(sync) {
  if (sync.conflicts.length) return [t("In conflict"), "bad"];
  if (sync.error) return [t("The last sync failed"), "bad"];
  if (!sync.confirmed) return [t("Not synced yet"), "warn"];
  if (sync.unpushed) return [t("Edited nodes to send: {count}", { count: sync.unpushed }), "warn"];
  return [t("In sync"), "good"];
}

/** @param {Sync} sync */
const failure = ({ error }) => callout("warn",
  t("Your edits are kept here, and go out with the next sync that works."),
  h("div.text.muted", prose(error ?? "")),
);

async function syncNow() {
  /** @type {Sync} */
  const { pulled, pushed } = await post("/api/sync", {});
  notify(t("Synced. Nodes received: {pulled}. Nodes sent: {pushed}.", { pulled, pushed }));
}

/** @param {string} remote */
const setRemote = (remote) => post("/api/sync/remote", { remote });

/** The first step looks the remote up. The second agrees to who can read it, and nothing is sent before that. */
function askForRemote() {
  let remote = "origin";
  /** @type {string | undefined} */
  let address;
  /** @param {FieldEvent} event */
  const oninput = (event) => {
    remote = event.target.value;
    address = undefined;
  };
  const lookUp = async () => {
    const asked = remote;
    const answer = await get(url("/api/sync/address", { remote: asked.trim() }));
    if (asked === remote) address = answer.address;
  };
  const field = () => labelled(t("A remote's name, or a repository's URL or path"),
    h("input", { name: "remote", value: remote, required: true, oninput }));
  ask({
    title: t("Turn on sync"),
    confirm: t("Turn on and sync"),
    ready: () => !!address,
    body: () => [field(), address ? audience(address) : h("div.row", button(t("See who could read it"), lookUp))],
    submit: async () => {
      await setRemote(address ?? "");
      await syncNow();
    },
  });
}

/** @param {string} address */
const audience = (address) => callout("warn",
  h("p.text", prose(t("Anyone who can fetch from `{address}` can read Main.", { address }))),
  teamAudience(),
  note(t("Prompts and sign-ins stay here. For a public project, use a separate private repository.")),
);
