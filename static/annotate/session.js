// One open sheet: what the server last said, with the changes on top that it has not confirmed yet.

import { Synced } from "../corpus/synced.js";
import { newId } from "../termsmith/ids.js";
import { applied, inverted, isPending, stateOf, withCondition } from "./sheet.js";

/**
 * @typedef {import("./sheet.js").Change} Change
 * @typedef {import("./sheet.js").SheetJson} SheetJson
 * @typedef {import("../termsmith/outbox.js").Item} Item
 * @typedef {{label: string, changes: Change[], aside?: (way: "undo" | "redo") => void}} Step
 */

/** @extends {Synced<SheetJson>} */
export class Session extends Synced {
  /** @type {{undo: Step[], redo: Step[]}} */
  #steps = { undo: [], redo: [] };
  /** @type {{field: string, item: Item} | null} */
  #typing = null;

  /** @param {SheetJson} base @param {import("../termsmith/outbox.js").Outbox} outbox
   * @param {(id: number) => Promise<SheetJson | null>} load */
  constructor(base, outbox, load) {
    super(base, outbox, load, `/api/v1/sheets/${base.id}/changes/`);
    this.state = stateOf(base);
    this.notice();
  }

  /** Why the sheet can be neither changed nor reopened, if so. */
  get frozen() {
    const isScored = this.base.is_training && this.state.status === "done";
    return this.base.frozen || (isScored ? "A training sheet is scored as it was finished." : "");
  }

  get isOpen() {
    return isPending(this.state) && !this.frozen;
  }

  /** @param {"undo" | "redo"} way */
  can(way) {
    return this.#steps[way].length > 0;
  }

  /** Do something as one step. @param {string} label @param {Change[]} changes */
  act(label, changes) {
    const undo = inverted(this.state, changes);
    if (undo.length) this.#steps.undo.push({ label, changes: undo });
    // The server works a restore out, and the steps before it no longer fit.
    if (changes.some(({ op }) => op === "restore")) this.#steps.undo = [];
    this.#steps.redo = [];
    this.#queue(label, changes);
  }

  /** A step that changes no term, and undoes itself. @param {string} label @param {Step["aside"]} aside */
  record(label, aside) {
    this.#steps.undo.push({ label, changes: [], aside });
    [this.#steps.redo, this.#typing] = [[], null];
  }

  /** A keystroke in a note. Each is stored, but a run of them is one step, and few are sent.
   * @param {string} label @param {Change} change */
  type(label, change) {
    const field = change.term ?? "sheet";
    const last = this.#typing?.field === field ? this.#typing.item : null;
    if (!last) this.#steps.undo.push({ label: "the note", changes: inverted(this.state, [change]) });
    this.#steps.redo = [];
    const replaced = this.outbox.canReplace(last) ? last : null;
    const was = (replaced?.body.changes[0] ?? withCondition(this.state, change)).was;
    const item = this.outbox.put(this.#work(label, [{ ...change, was }]), true);
    this.#typing = { field, item };
    if (replaced) {
      this.unconfirmed.delete(replaced.id);
      this.outbox.discard(replaced);
    }
    this.notice();
  }

  /** Undo or redo a step, and return it. @param {"undo" | "redo"} way */
  retrace(way) {
    const step = this.#steps[way].pop();
    if (!step) return null;
    step.aside?.(way);
    // Another tab may have removed or brought back a term meanwhile.
    const changes = step.changes.filter(
      ({ op, term }) => !term || this.state.terms.has(term) !== (op === "add"),
    );
    this.#steps[way === "undo" ? "redo" : "undo"].push({ ...step, changes: inverted(this.state, changes) });
    if (changes.length) this.#queue(`${way === "undo" ? "Undo" : "Redo"}: ${step.label}`, changes);
    return { ...step, changes };
  }

  /** @param {string} label @param {Change[]} changes */
  #queue(label, changes) {
    this.#typing = null;
    this.outbox.put(
      this.#work(
        label,
        changes.map((change) => withCondition(this.state, change)),
      ),
    );
    this.notice();
  }

  /** @param {string} label @param {Change[]} changes */
  #work(label, changes) {
    const { id, document, revision } = this.base;
    const body = { revision, changes: changes.map((change) => ({ ...change, id: newId() })) };
    return { url: this.url, body, label: `${label} (${document})`, page: `/sheets/${id}/` };
  }

  /** @param {boolean} isBroken */
  replay(isBroken) {
    if (isBroken) [this.#steps, this.#typing] = [{ undo: [], redo: [] }, null];
    const changes = this.pending.flatMap((item) => item.body.changes);
    this.state = applied(stateOf(this.base), changes);
    super.replay(isBroken);
  }
}
