// A stretch of candidates with their verdicts: what the server said, and on top what it has not confirmed.

import { newId } from "../termsmith/ids.js";
import { quoted } from "../termsmith/wording.js";

/**
 * @typedef {{verdict: string, base: string, type: string}} Said
 * @typedef {Said & {rank: number, lemma: string, [more: string]: any}} Candidate
 * @typedef {(query: Record<string, number>) => Promise<Candidate[] | null>} Fetch Null if it failed.
 */

// More are loaded once fewer than this lie ahead, so that work goes on through an outage.
const AHEAD = 30;
const NEAR = 5;

/** @type {Record<string, string>} */
export const WORDS = {
  accept: "accepted",
  reject: "rejected",
  unsure: "unsure",
  variant: "variant",
  none: "",
};

export class Queue extends EventTarget {
  /** @type {Candidate[]} */
  candidates = [];
  at = 0;
  message = "";
  isAtEnd = false;
  #isAtStart = false;
  #isLoading = false;
  /** Whether a verdict on the last one loaded is waiting to move on. */
  #wantsNext = false;
  /** @type {{candidate: Candidate, was: Said}[]} */
  #done = [];

  /**
   * @param {{list: number, asJudge: boolean, start: number, counts: Record<string, number>}} about
   * @param {import("../termsmith/outbox.js").Outbox} outbox @param {Fetch} fetch @param {string} page
   */
  constructor(about, outbox, fetch, page) {
    super();
    this.about = about;
    this.outbox = outbox;
    this.fetch = fetch;
    this.page = page;
    this.url = `/api/v1/term-lists/${about.list}/verdicts/`;
    outbox.addEventListener("answer", (event) => this.#confirm(/** @type {CustomEvent} */ (event).detail));
  }

  /** @returns {Candidate | undefined} */
  get current() {
    return this.candidates[this.at];
  }

  /** By rank, the verdicts that are on their way. @returns {Map<number, Said>} */
  get pending() {
    const own = this.outbox.queued.filter((item) => this.#isOwn(item));
    return new Map(own.flatMap((item) => item.body.verdicts).map((said) => [said.rank, said]));
  }

  /** @param {Candidate} candidate @returns {Said} */
  verdictOn(candidate, pending = this.pending) {
    const { verdict, base, type } = pending.get(candidate.rank) ?? candidate;
    return { verdict, base, type };
  }

  /** How many candidates have each verdict. */
  get counts() {
    const [counts, pending] = [{ ...this.about.counts }, this.pending];
    for (const candidate of this.candidates) tally(counts, candidate, pending.get(candidate.rank));
    return counts;
  }

  /** @param {number} index */
  moveTo(index, message = "") {
    this.#wantsNext = index >= this.candidates.length && !this.isAtEnd;
    this.at = Math.max(0, Math.min(index, this.candidates.length - 1));
    this.#say(message);
    this.load();
  }

  /** Give a verdict on the current one, and go on. @param {string} verdict */
  judge(verdict, base = "", type = "") {
    const candidate = this.current;
    // It has its verdict already, and this key was meant for one that has not arrived.
    if (!candidate || this.#wantsNext) return this.#say("The next candidates are not here yet");
    this.#done.push({ candidate, was: this.verdictOn(candidate) });
    const label = this.#send(candidate, { verdict, base, type });
    const isLast = this.isAtEnd && this.at === this.candidates.length - 1;
    this.moveTo(this.at + Number(verdict !== "none"), isLast ? `${label}. That was the last one` : label);
  }

  undo() {
    const step = this.#done.pop();
    if (!step) return this.#say("Nothing to undo");
    this.#send(step.candidate, step.was);
    this.moveTo(this.candidates.indexOf(step.candidate), `Undone for ${quoted(step.candidate.lemma)}`);
  }

  /** Load what is missing around the current one. */
  async load() {
    const { candidates } = this;
    const isBack = this.isAtEnd || candidates.length - this.at > AHEAD;
    if (this.#isLoading || (isBack && (this.#isAtStart || this.at > NEAR))) return;
    this.#isLoading = true;
    const { start } = this.about;
    const found = await this.fetch(
      isBack ? { before: candidates[0]?.rank ?? start } : { after: candidates.at(-1)?.rank ?? start - 1 },
    );
    this.#isLoading = false;
    if (!found) return this.#say("More candidates cannot be loaded just now");
    if (isBack) {
      this.#isAtStart = !found.length;
      this.at = candidates.length ? this.at + found.length : Math.max(found.length - 1, 0);
      candidates.unshift(...found);
    } else {
      this.isAtEnd = !found.length;
      candidates.push(...found);
    }
    this.moveTo(this.at + Number(this.#wantsNext), this.message);
  }

  /** @param {Candidate} candidate @param {Said} said */
  #send(candidate, said) {
    const what = said.verdict === "variant" ? `a variant of ${quoted(said.base)}` : WORDS[said.verdict];
    const label = `${quoted(candidate.lemma)}: ${what || "no verdict"}`;
    const verdicts = [{ id: newId(), rank: candidate.rank, ...said }];
    this.outbox.put({ url: this.url, body: { panel: this.about.asJudge, verdicts }, label, page: this.page });
    return label;
  }

  /** @param {import("../termsmith/outbox.js").Item} item */
  #isOwn(item) {
    return item.url === this.url && item.body.panel === this.about.asJudge;
  }

  /** @param {{item: import("../termsmith/outbox.js").Item, answer: import("../termsmith/http.js").Answer}} sent */
  #confirm({ item, answer }) {
    if (answer.outcome !== "done" || !this.#isOwn(item)) return;
    // The answer also names a base term that was accepted along with its variant.
    for (const { rank, ...said } of answer.data.verdicts) {
      const candidate = this.candidates.find((each) => each.rank === rank);
      if (candidate) Object.assign(candidate, said);
    }
    this.about.counts = answer.data.counts;
  }

  /** @param {string} message */
  #say(message) {
    this.message = message;
    this.dispatchEvent(new Event("change"));
  }
}

/** @param {Record<string, number>} counts @param {Said} was @param {Said | undefined} now */
function tally(counts, was, now) {
  if (!now) return;
  counts[was.verdict] = (counts[was.verdict] ?? 0) - 1;
  counts[now.verdict] = (counts[now.verdict] ?? 0) + 1;
}
