/* tslint:disable */
/* eslint-disable */

/** `retake_files::file_system::FileSystem`. No method of these interfaces may throw. */
export interface FileSystemSource {
    getTime(): number;
    /** Nine numbers: see `parse_stat`. */
    stat(path: string): Float64Array;
    /** `names` has a `/` between names. The result has nine numbers for each. */
    statAll(directory: string, names: string): Float64Array;
    /** A NUL after each name, and a `/` before it for a directory. An error is `absent` or `unreadable`, with no NUL. */
    list(directory: string): string;
    read(path: string): Uint8Array | undefined;
    readLink(path: string): string | undefined;
}
/** `retake_files::scan::SnapshotCache`. */
export interface CacheSource {
    /** A list of `CachedFile`, as JSON. */
    load(directory: string): string;
    hasContent(hash: string): boolean;
}
/** `retake_files::plan::Disk`. Structured values are JSON. */
export interface DiskSource {
    observe(path: string): string;
    readContent(hash: string): Uint8Array | undefined;
    hasContent(hash: string): boolean;
    /** `bytes` are only borrowed. */
    addContent(bytes: Uint8Array): string;
    getOpenStates(paths: string): string;
    isAnyPushed(gitDirectory: string, commits: string): boolean | undefined;
}
/** `retake_files::plan::Writer`. */
export interface WriterSource {
    write(write: string): "conflict" | "failed" | undefined;
}
export interface SnapshotSink {
    save(directory: string, files: string): void;
}



export class RestorePlan {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Returns an `Execution`.
     */
    executeWrites(writer: WriterSource): string;
    /**
     * Takes the list of `StoredEntry` of an interrupted action.
     */
    static fromInterruptedRecord(workspace: string, entries: string, disk: DiskSource, file_system: FileSystemSource): RestorePlan;
    /**
     * Takes a `PlanRequest`.
     */
    static fromRequest(request: string, disk: DiskSource, file_system: FileSystemSource): RestorePlan;
    /**
     * Returns a list of `Entry`.
     */
    getEntries(): string;
    /**
     * Returns a `FilesInspection`.
     */
    getInspection(): string;
    /**
     * The numbers of the stored entries that this plan's entries replace.
     */
    getReplacedEntries(): string;
}

export class WorkspaceTree {
    free(): void;
    [Symbol.dispose](): void;
    addKnownWrite(path: string, state: string): void;
    /**
     * Takes `Interval`, and returns a list of `StepEntry`, for the latest scan.
     */
    attributeChanges(interval: string): string;
    /**
     * Returns the error, if any: `too-large`, `too-slow` or `unreadable`.
     */
    beginScan(file_system: FileSystemSource, cache: CacheSource, compare: boolean, timeout: number): string | undefined;
    /**
     * `pending_edits` is a list of `[path, State]`.
     */
    finishScan(pending_edits: string): void;
    /**
     * The total size of the files to read, with `overhead` bytes added for each.
     */
    getUnreadBytes(overhead: number): number;
    isExpectedState(path: string, state: string): boolean;
    isScannedDirectory(path: string): boolean;
    /**
     * Takes `ScanOptions`.
     */
    constructor(options: string);
    /**
     * Returns the list of every directory.
     */
    saveSnapshot(sink: SnapshotSink): string;
    setDigest(path: string, stat: Float64Array | number[], hash: string): void;
    /**
     * `[directory, names, sizes]` for the next directory with files to read.
     */
    takeUnreadFiles(): string | undefined;
}

export function __wbg_reset_state(): void;

/**
 * Takes a list of `Change`, and returns a list of `Entry`.
 */
export function attributeEdit(file_system: FileSystemSource, changes: string, has_failed: boolean): string;

/**
 * Takes `DeferredCheckRequest`, and returns a list of `EntryUpdate`.
 */
export function checkDeferredPaths(file_system: FileSystemSource, request: string): string;

/**
 * Takes `ToolCall`, and returns a `CallKind`.
 */
export function classifyCall(call: string): string;

/**
 * Takes a list of `HistoryEntry`, and returns a list of `FileVersion`.
 */
export function listVersions(entries: string): string;

/**
 * Takes `Operation`, and returns a list of `RecordQuery`.
 */
export function selectRecords(operation: string): string;

/**
 * Takes `ReportRequest`, and returns a `Report`.
 */
export function writeReport(request: string, logged: string): string;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_restoreplan_free: (a: number, b: number) => void;
    readonly __wbg_workspacetree_free: (a: number, b: number) => void;
    readonly attributeEdit: (a: any, b: number, c: number, d: number) => [number, number, number, number];
    readonly checkDeferredPaths: (a: any, b: number, c: number) => [number, number, number, number];
    readonly classifyCall: (a: number, b: number) => [number, number, number, number];
    readonly listVersions: (a: number, b: number) => [number, number, number, number];
    readonly restoreplan_executeWrites: (a: number, b: any) => [number, number];
    readonly restoreplan_fromInterruptedRecord: (a: number, b: number, c: number, d: number, e: any, f: any) => [number, number, number];
    readonly restoreplan_fromRequest: (a: number, b: number, c: any, d: any) => [number, number, number];
    readonly restoreplan_getEntries: (a: number) => [number, number];
    readonly restoreplan_getInspection: (a: number) => [number, number];
    readonly restoreplan_getReplacedEntries: (a: number) => [number, number];
    readonly selectRecords: (a: number, b: number) => [number, number, number, number];
    readonly workspacetree_addKnownWrite: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly workspacetree_attributeChanges: (a: number, b: number, c: number) => [number, number, number, number];
    readonly workspacetree_beginScan: (a: number, b: any, c: any, d: number, e: number) => [number, number];
    readonly workspacetree_finishScan: (a: number, b: number, c: number) => [number, number];
    readonly workspacetree_getUnreadBytes: (a: number, b: number) => number;
    readonly workspacetree_isExpectedState: (a: number, b: number, c: number, d: number, e: number) => [number, number, number];
    readonly workspacetree_isScannedDirectory: (a: number, b: number, c: number) => number;
    readonly workspacetree_new: (a: number, b: number) => [number, number, number];
    readonly workspacetree_saveSnapshot: (a: number, b: any) => [number, number];
    readonly workspacetree_setDigest: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => void;
    readonly workspacetree_takeUnreadFiles: (a: number) => [number, number];
    readonly writeReport: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_table_dealloc: (a: number) => void;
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
