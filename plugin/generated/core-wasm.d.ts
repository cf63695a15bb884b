/* tslint:disable */
/* eslint-disable */

/** A session's history, as JSON. Both parts are `null` for an empty log. It is immutable. */
export interface HistoryJson {
    readonly takes: string;
    readonly failures: string;
}



/** `retake_core::session::Log`. Events are JSON text. */
export interface LogSource {
    getNextSeq(): number;
    /** The seq of the turn's `turn/start`. */
    findTurnStart(turn: number): number | undefined;
    summarizeEvents(from: number, to: number): string;
    getEventJson(seq: number): string;
    findLast(type: string, before: number): number | undefined;
    findAnswer(id: string): number | undefined;
    getSurface(): Uint32Array;
    countTokens(node: number): number;
}



export function __wbg_reset_state(): void;

export function buildForkSeed(log: LogSource, inherited: string): string;

/**
 * `admitted` is JSON Lines.
 */
export function commitTask(log: LogSource, history: HistoryJson, task: string, step: string, admitted: string, kinds: string, nonce: string): string;

export function evictKeptText(log: LogSource, history: HistoryJson, will_retry: boolean, nonce: string): string;

export function filterCreatedReminders(log: LogSource, turns: string, ids: string): string;

export function findEffectiveReads(files: string, path: string): string;

export function findEmptyingTurn(log: LogSource, history: HistoryJson): string;

/**
 * Folds `summaries`, which are JSON Lines, into `history` and `progress`.
 */
export function foldEvents(history: HistoryJson, progress: string, summaries: string): [history: HistoryJson, progress: string];

export function getAnswer(log: LogSource, history: HistoryJson, target: string): string;

export function getTakesView(history: HistoryJson): string;

/**
 * `state` is `null` for a new executor. Returns its next state, as JSON text, and the effects.
 */
export function handleEvent(state: string, event: string): string;

export function hasCreatedReminders(log: LogSource, turns: string): string;

/**
 * `target` may be null.
 */
export function inspectTarget(log: LogSource, history: HistoryJson, target: string, selected_takes: string): string;

export function isFileRestoreDue(log: LogSource, mark_id: string): string;

/**
 * Joins `text` and `more` from the route's JSON `body`. Returns `null` while a streaming `more` may be a repetition.
 */
export function joinTexts(body: string): string;

export function listAnchors(log: LogSource, history: HistoryJson, is_busy: boolean): string;

export function listBrokenTurns(history: HistoryJson): string;

export function listObsoleteMessages(inbox: string, work: string, is_last_turn_removed: boolean): string;

export function needsReconciliation(log: LogSource, history: HistoryJson): string;

/**
 * Returns the action for `/name input`.
 */
export function parseCommand(name: string, input: string): string;

export function parseRequest(route: string, body: string): string;

export function planFork(log: LogSource, history: HistoryJson, target: string, selected_takes: string): string;

export function planKeptText(log: LogSource, nonce: string): string;

export function planRecovery(log: LogSource, journal: string, nonce: string): string;

export function planStateChanges(log: LogSource, change: string): string;

/**
 * Returns `null` unless a crash may have interrupted an action. `project` is the session's initial working directory.
 */
export function planStateRecovery(log: LogSource, history: HistoryJson, project?: string | null): string;

export function planTitleChange(log: LogSource, change: string): string;

export function prepareTask(log: LogSource, history: HistoryJson, task: string, nonce: string): string;

/**
 * Returns the header, or null for a journal that has none.
 */
export function readJournalHeader(journal: string): string;

/**
 * `events` are JSON Lines. Returns a JSON array.
 */
export function shiftEvents(events: string, first_seq: number, offset: number): string;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly buildForkSeed: (a: any, b: number, c: number) => [number, number, number, number];
    readonly commitTask: (a: any, b: any, c: number, d: number, e: number, f: number, g: number, h: number, i: number, j: number, k: number, l: number) => [number, number, number, number];
    readonly evictKeptText: (a: any, b: any, c: number, d: number, e: number) => [number, number, number, number];
    readonly filterCreatedReminders: (a: any, b: number, c: number, d: number, e: number) => [number, number, number, number];
    readonly findEffectiveReads: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly findEmptyingTurn: (a: any, b: any) => [number, number, number, number];
    readonly foldEvents: (a: any, b: number, c: number, d: number, e: number) => [number, number, number, number];
    readonly getAnswer: (a: any, b: any, c: number, d: number) => [number, number, number, number];
    readonly getTakesView: (a: any) => [number, number, number, number];
    readonly handleEvent: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly hasCreatedReminders: (a: any, b: number, c: number) => [number, number, number, number];
    readonly inspectTarget: (a: any, b: any, c: number, d: number, e: number, f: number) => [number, number, number, number];
    readonly isFileRestoreDue: (a: any, b: number, c: number) => [number, number, number, number];
    readonly joinTexts: (a: number, b: number) => [number, number, number, number];
    readonly listAnchors: (a: any, b: any, c: number) => [number, number, number, number];
    readonly listBrokenTurns: (a: any) => [number, number, number, number];
    readonly listObsoleteMessages: (a: number, b: number, c: number, d: number, e: number) => [number, number, number, number];
    readonly needsReconciliation: (a: any, b: any) => [number, number, number, number];
    readonly parseCommand: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly parseRequest: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly planFork: (a: any, b: any, c: number, d: number, e: number, f: number) => [number, number, number, number];
    readonly planKeptText: (a: any, b: number, c: number) => [number, number, number, number];
    readonly planRecovery: (a: any, b: number, c: number, d: number, e: number) => [number, number, number, number];
    readonly planStateChanges: (a: any, b: number, c: number) => [number, number, number, number];
    readonly planStateRecovery: (a: any, b: any, c: number, d: number) => [number, number, number, number];
    readonly planTitleChange: (a: any, b: number, c: number) => [number, number, number, number];
    readonly prepareTask: (a: any, b: any, c: number, d: number, e: number, f: number) => [number, number, number, number];
    readonly readJournalHeader: (a: number, b: number) => [number, number, number, number];
    readonly shiftEvents: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __externref_drop_slice: (a: number, b: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
