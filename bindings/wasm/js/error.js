/** @import { Diagnostic } from "../generated/library.js" */

/** Why a call gave no answer. None of these is a verdict. */
export class NovikovError extends Error {
  /**
   * @param {Pick<NovikovError, "kind" | "message"> & Partial<Pick<NovikovError, "diagnostic" | "limit" | "advice" | "keys">>
   *   & {cause?: unknown}} fields
   */
  constructor({ kind, message, diagnostic, limit, advice, keys, cause }) {
    super(message, cause === undefined ? undefined : { cause });
    this.name = "NovikovError";
    /** @type {"input" | "stopped" | "not_a_timeline" | "impure_act" | "cyclic_definition" | "internal"} */
    this.kind = kind;
    /**
     * For bad input, the parts of the message, with the place if there is one.
     * @type {Diagnostic | undefined}
     */
    this.diagnostic = diagnostic;
    /**
     * The limit that stopped the call.
     * @type {"timeout" | "budget" | "endless" | undefined}
     */
    this.limit = limit;
    /**
     * For a stopped call, what grew and what would help, if that can be told.
     * @type {string | undefined}
     */
    this.advice = advice ?? undefined;
    /**
     * From a stopped search for the shortest walkthrough under your own rules, the fewest keys so far that win.
     * @type {{choice: any, assumed: {fact: any, value: boolean}[]}[] | undefined}
     */
    this.keys = keys;
  }
}
