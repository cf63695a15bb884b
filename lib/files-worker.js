// plugin/server/files/worker.ts
import { parentPort, workerData } from "node:worker_threads";

// plugin/server/files/worker/scan-worker.ts
import { availableParallelism } from "node:os";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";

// plugin/server/files/worker/pack.ts
import { constants, zstdCompressSync, zstdDecompressSync } from "node:zlib";
var PACK_BYTES = 128 * 1024;
var getBufferSize = (length) => Math.max(PACK_BYTES, length + (length >> 6)) + 1024;
function compressPack(bytes, slices) {
  const options = { params: { [constants.ZSTD_c_compressionLevel]: 1 }, chunkSize: getBufferSize(bytes.length) };
  return { length: bytes.length, zstd: zstdCompressSync(bytes, options), slices };
}
var decompressPack = ({ length, zstd }) => zstdDecompressSync(zstd, { chunkSize: getBufferSize(length) });
var Packer = class {
  #emitPack;
  #buffer = Buffer.allocUnsafeSlow(PACK_BYTES);
  #slices = /* @__PURE__ */ new Map();
  #length = 0;
  constructor(emitPack) {
    this.#emitPack = emitPack;
  }
  hasFile(hash2) {
    return this.#slices.has(hash2);
  }
  addFile(hash2, bytes) {
    const { length } = bytes;
    if (this.hasFile(hash2)) return;
    if (length > PACK_BYTES) {
      this.#emitPack(compressPack(bytes, /* @__PURE__ */ new Map([[hash2, { start: 0, length }]])));
      return;
    }
    if (this.#length + length > PACK_BYTES) this.flushPack();
    this.#buffer.set(bytes, this.#length);
    this.#slices.set(hash2, { start: this.#length, length });
    this.#length += length;
  }
  flushPack() {
    if (this.#slices.size > 0) this.#emitPack(compressPack(this.#buffer.subarray(0, this.#length), this.#slices));
    this.clearBuffer();
  }
  clearBuffer() {
    this.#slices = /* @__PURE__ */ new Map();
    this.#length = 0;
  }
};

// plugin/server/files/worker/read.ts
import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { closeSync, constants as constants2, fstatSync, lstatSync, openSync, readlinkSync, readSync } from "node:fs";

// plugin/server/files/limits.ts
var MIB = 1024 * 1024;
var LIMITS = {
  /** Files and directories in a workspace, apart from the contents of ignored directories. */
  paths: 25e4,
  workspaceBytes: 2048 * MIB,
  fileBytes: 16 * MIB,
  ignoredFileBytes: MIB,
  /** An ignore file, or a file of git's such as its index. */
  metadataBytes: 128 * MIB,
  storeBytes: 4096 * MIB,
  /** Recording stops before it leaves less than this free on the store's disk. */
  minFreeBytes: 256 * MIB,
  /** The timeout of a command's wait for its scan. */
  commandWaitMs: 1e4,
  /** The timeout of a workspace's first walk, which runs with a cold file system cache. */
  firstWalkMs: 6e4,
  /** The timeout of a file tool's wait for the read of its file, before the write and again after it. */
  fileToolWaitMs: 1e3,
  /** The timeout of one git or lsof process. */
  subprocessMs: 1e4
};

// plugin/server/files/worker/read.ts
var ABSENT = { kind: "absent" };
var UNKNOWN = { kind: "unknown" };
var READ_ERRORS = {
  ENOENT: "absent",
  ENOTDIR: "absent",
  EACCES: "unreadable",
  EBUSY: "unreadable",
  EINVAL: "unreadable",
  EISDIR: "unreadable",
  ELOOP: "unreadable",
  ENAMETOOLONG: "unreadable",
  EPERM: "unreadable",
  UNKNOWN: "unreadable"
};
var getErrorCode = (error) => error.code ?? "";
function toReadError(error) {
  const reason = READ_ERRORS[getErrorCode(error)];
  if (!reason) throw error;
  return reason;
}
function runOrDefault(fallback, run) {
  try {
    return run();
  } catch {
    return fallback;
  }
}
var hashBytes = (bytes) => hash("sha256", bytes);
var NO_THROW = { throwIfNoEntry: false };
function statPath(path) {
  try {
    return lstatSync(path, NO_THROW) ?? "absent";
  } catch (error) {
    return toReadError(error);
  }
}
var isPlaceholder = ({ blocks, size }) => process.platform !== "linux" && blocks === 0 && size > 4096;
var canBeStored = (stats) => stats.isFile() && stats.size <= LIMITS.fileBytes && !isPlaceholder(stats);
var STAT_FIELD_COUNT = 9;
function encodeStat(stats, target, offset) {
  if (typeof stats === "string") {
    target[offset] = stats === "absent" ? 0 : -1;
    return;
  }
  target[offset] = stats.mode;
  target[offset + 1] = stats.ctimeMs;
  target[offset + 2] = stats.mtimeMs;
  target[offset + 3] = stats.birthtimeMs;
  target[offset + 4] = stats.size;
  target[offset + 5] = stats.ino;
  target[offset + 6] = stats.uid;
  target[offset + 7] = stats.gid;
  target[offset + 8] = isPlaceholder(stats) ? 0 : 1;
}
var FLAGS = constants2.O_RDONLY | (constants2.O_NOFOLLOW ?? 0) | (constants2.O_NONBLOCK ?? 0);
var MAX_ATTEMPTS = 3;
var scratch;
function readFile(path) {
  scratch ??= Buffer.allocUnsafeSlow(LIMITS.fileBytes + 1);
  let file;
  try {
    file = openSync(path, FLAGS);
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const stats = fstatSync(file);
      if (!canBeStored(stats)) break;
      const length = readSync(file, scratch, 0, stats.size + 1, 0);
      if (length === stats.size && isUnchangedSince(stats, file)) return { bytes: scratch.subarray(0, length), stats };
    }
    return "unreadable";
  } catch (error) {
    return toReadError(error);
  } finally {
    if (file !== void 0) closeSync(file);
  }
}
function isUnchangedSince(stats, file) {
  return Date.now() - stats.ctimeMs > 1e3 || fstatSync(file).ctimeMs === stats.ctimeMs;
}
function digestFile(path, putBytes, stats, offset = 0) {
  const read = readFile(path);
  encodeStat(typeof read === "string" ? read : read.stats, stats, offset);
  return typeof read === "string" ? "" : putBytes(read.bytes);
}
function readLinkTarget(path) {
  const target = runOrDefault(void 0, () => readlinkSync(path, "buffer"));
  return target && isUtf8(target) ? target.toString() : void 0;
}
function readState(path) {
  const stats = statPath(path);
  if (typeof stats === "string") return stats === "absent" ? ABSENT : UNKNOWN;
  if (stats.isDirectory()) return { kind: "folder", mode: stats.mode & 4095 };
  if (stats.isSymbolicLink()) {
    const target = readLinkTarget(path);
    return target === void 0 ? UNKNOWN : { kind: "link", target };
  }
  const read = canBeStored(stats) ? readFile(path) : "unreadable";
  if (typeof read === "string") return read === "absent" ? ABSENT : UNKNOWN;
  return { kind: "file", hash: hashBytes(read.bytes), mode: read.stats.mode & 4095 };
}

// plugin/server/files/worker/stat-table.ts
import { lstatSync as lstatSync2 } from "node:fs";

// plugin/server/files/paths.ts
import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
var toPortablePath = (path) => process.platform === "win32" ? path.replaceAll("\\", "/") : path;
var joinPath = (directory, name) => directory.endsWith("/") ? directory + name : `${directory}/${name}`;
var isWithinDirectory = (path, directory) => path === directory || path.startsWith(joinPath(directory, ""));
function getParentPath(path) {
  const parent = dirname(path);
  return parent === path ? void 0 : parent;
}
function getRealPath(path) {
  try {
    return toPortablePath(realpathSync.native(path));
  } catch {
    return getRealLocation(path);
  }
}
function getRealLocation(path) {
  const parent = getParentPath(path);
  return parent === void 0 ? toPortablePath(path) : joinPath(getRealPath(parent), basename(path));
}

// plugin/server/files/worker/stat-table.ts
var MIN_FILES = 1e4;
var SKIP_COUNT = 256;
var MAX_MISSING_FRACTION = 0.1;
var [SCAN, FRONT] = [0, 1];
var StatTable = class {
  /** By directory. */
  #listings = /* @__PURE__ */ new Map();
  /** The directories of the latest scan, in order. */
  #visited = [];
  #slots;
  #scanNumber = 0;
  get isInUse() {
    return this.#slots !== void 0;
  }
  /** Returns what the scan worker needs for {@link fillSlots}, if the table is in use. */
  beginScan() {
    this.#scanNumber++;
    this.#visited = [];
    if (!this.#slots) return void 0;
    Atomics.store(this.#slots.control, FRONT, 0);
    Atomics.store(this.#slots.control, SCAN, this.#scanNumber);
    return this.#slots;
  }
  /** Returns undefined if `names` have changed since the table was built. */
  findFirstSlot(directory, names, count) {
    this.#visited.push(directory);
    const listing = this.#listings.get(directory);
    if (listing?.names === names) return listing.firstSlot;
    this.#listings.set(directory, { names, count });
    return void 0;
  }
  /** Returns whether the scan worker has filled the slot during this scan. */
  copyStat(slot, target, offset) {
    const { control, stats, scanNumbers } = this.#slots;
    Atomics.store(control, FRONT, slot + 1);
    if (Atomics.load(scanNumbers, slot) !== this.#scanNumber) return false;
    for (let field = 0; field < STAT_FIELD_COUNT; field++) {
      target[offset + field] = stats[slot * STAT_FIELD_COUNT + field];
    }
    return true;
  }
  /** Assigns a slot to each file of the latest scan, if there are at least `MIN_FILES`. */
  rebuildSlots() {
    this.#listings = new Map(this.#visited.map((directory) => [directory, this.#listings.get(directory)]));
    let [count, missingCount] = [0, 0];
    for (const listing of this.#listings.values()) {
      count += listing.count;
      if (listing.firstSlot === void 0) missingCount += listing.count;
    }
    if (count < MIN_FILES || missingCount < count * MAX_MISSING_FRACTION) return;
    const allocateShared = (bytes) => new SharedArrayBuffer(bytes);
    const getPathBytes = ([directory, { names, count: count2 }]) => Buffer.byteLength(names) + count2 * (Buffer.byteLength(directory) + 1);
    const paths = Buffer.from(
      allocateShared(this.#listings.entries().reduce((sum, entry) => sum + getPathBytes(entry), 0))
    );
    const starts = new Int32Array(allocateShared(4 * (count + 1)));
    let slot = 0;
    for (const [directory, listing] of this.#listings) {
      listing.firstSlot = slot;
      for (const name of listing.names.split("/")) {
        const start = starts[slot++];
        starts[slot] = start + paths.write(joinPath(directory, name), start);
      }
    }
    const [control, scanNumbers] = [new Int32Array(allocateShared(8)), new Int32Array(allocateShared(4 * count))];
    this.#slots = {
      control,
      paths,
      starts,
      stats: new Float64Array(allocateShared(8 * STAT_FIELD_COUNT * count)),
      scanNumbers
    };
  }
};
function fillSlots({ control, paths, starts, stats, scanNumbers }) {
  const text = Buffer.from(paths.buffer);
  const scanNumber = Atomics.load(control, SCAN);
  for (let slot = 0; Atomics.load(control, SCAN) === scanNumber; slot++) {
    const front = Atomics.load(control, FRONT);
    if (slot <= front) slot = front + SKIP_COUNT;
    if (slot >= scanNumbers.length) return;
    try {
      encodeStat(lstatSync2(text.toString("utf8", starts[slot], starts[slot + 1])), stats, slot * STAT_FIELD_COUNT);
      Atomics.store(scanNumbers, slot, scanNumber);
    } catch {
    }
  }
}

// plugin/server/files/worker/scan-worker.ts
var ScanWorker = class {
  #running;
  #batchCount = 0;
  get isRunning() {
    return this.#running !== void 0;
  }
  startThread() {
    if (this.#running || availableParallelism() < 2) return;
    const { port1: port, port2: scanPort } = new MessageChannel();
    try {
      const thread = new Worker(new URL(import.meta.url), {
        workerData: { scanPort },
        transferList: [scanPort],
        resourceLimits: { maxYoungGenerationSizeMb: 1 }
      });
      thread.on("error", () => {
      }).unref();
      this.#running = { thread, port };
    } catch {
    }
  }
  requestStats(slots) {
    this.startThread();
    this.#sendJob({ slots });
  }
  /** Returns the batch number, which the reply repeats. */
  requestRead(paths) {
    this.#sendJob({ batch: ++this.#batchCount, paths });
    return this.#batchCount;
  }
  takeReply() {
    return this.#running && receiveMessageOnPort(this.#running.port)?.message;
  }
  stopThread() {
    this.#running?.port.close();
    void this.#running?.thread.terminate();
    this.#running = void 0;
  }
  #sendJob(job) {
    this.#running?.port.postMessage(job);
  }
};
function serveScanJobs(port) {
  let packs = [];
  const packer = new Packer((pack) => packs.push(pack));
  function putBytes(bytes) {
    const hash2 = hashBytes(bytes);
    packer.addFile(hash2, bytes);
    return hash2;
  }
  function readBatch(batch, paths) {
    const stats = new Float64Array(paths.length * STAT_FIELD_COUNT);
    const hashes = paths.map((path, index) => digestFile(path, putBytes, stats, index * STAT_FIELD_COUNT));
    packer.flushPack();
    const reply = { batch, hashes, stats, packs };
    port.postMessage(
      reply,
      packs.map(({ zstd }) => zstd.buffer)
    );
  }
  port.on("message", (job) => {
    try {
      if ("slots" in job) fillSlots(job.slots);
      else readBatch(job.batch, job.paths);
    } catch {
    } finally {
      packer.clearBuffer();
      packs = [];
    }
  });
}

// plugin/server/files/worker/serve.ts
import { readFileSync as readFileSync2 } from "node:fs";
import { receiveMessageOnPort as receiveMessageOnPort2 } from "node:worker_threads";

// plugin/generated/files-wasm.js
var RestorePlan = class _RestorePlan {
  static __wrap(ptr) {
    const obj = Object.create(_RestorePlan.prototype);
    obj.__wbg_ptr = ptr;
    Object.defineProperty(obj, "__wbg_inst", { value: __wbg_instance_id, writable: true });
    RestorePlanFinalization.register(obj, { ptr, instance: __wbg_instance_id }, obj);
    return obj;
  }
  __destroy_into_raw() {
    const ptr = this.__wbg_ptr;
    this.__wbg_ptr = 0;
    RestorePlanFinalization.unregister(this);
    return ptr;
  }
  free() {
    const ptr = this.__destroy_into_raw();
    __wbg_call_guard();
    wasm.__wbg_restoreplan_free(ptr, 0);
  }
  /**
   * Returns an `Execution`.
   * @param {WriterSource} writer
   * @returns {string}
   */
  executeWrites(writer) {
    let deferred1_0;
    let deferred1_1;
    try {
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      let ret;
      __wbg_call_guard();
      ret = wasm.restoreplan_executeWrites(this.__wbg_ptr, writer);
      deferred1_0 = ret[0];
      deferred1_1 = ret[1];
      return getStringFromWasm0(ret[0], ret[1]);
    } finally {
      __wbg_call_guard();
      wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
  }
  /**
   * Takes the list of `StoredEntry` of an interrupted action.
   * @param {string} workspace
   * @param {string} entries
   * @param {DiskSource} disk
   * @param {FileSystemSource} file_system
   * @returns {RestorePlan}
   */
  static fromInterruptedRecord(workspace, entries, disk, file_system) {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(workspace, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(entries, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len1 = WASM_VECTOR_LEN;
    } catch (e) {
      if (ptr1) {
        wasm.__wbindgen_free(ptr1, len1 * 1, 1);
      }
      if (ptr0) {
        wasm.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    let ret;
    __wbg_call_guard();
    ret = wasm.restoreplan_fromInterruptedRecord(ptr0, len0, ptr1, len1, disk, file_system);
    if (ret[2]) {
      throw takeFromExternrefTable0(ret[1]);
    }
    return _RestorePlan.__wrap(ret[0]);
  }
  /**
   * Takes a `PlanRequest`.
   * @param {string} request
   * @param {DiskSource} disk
   * @param {FileSystemSource} file_system
   * @returns {RestorePlan}
   */
  static fromRequest(request, disk, file_system) {
    const ptr0 = passStringToWasm0(request, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.restoreplan_fromRequest(ptr0, len0, disk, file_system);
    if (ret[2]) {
      throw takeFromExternrefTable0(ret[1]);
    }
    return _RestorePlan.__wrap(ret[0]);
  }
  /**
   * Returns a list of `Entry`.
   * @returns {string}
   */
  getEntries() {
    let deferred1_0;
    let deferred1_1;
    try {
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      let ret;
      __wbg_call_guard();
      ret = wasm.restoreplan_getEntries(this.__wbg_ptr);
      deferred1_0 = ret[0];
      deferred1_1 = ret[1];
      return getStringFromWasm0(ret[0], ret[1]);
    } finally {
      __wbg_call_guard();
      wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
  }
  /**
   * Returns a `FilesInspection`.
   * @returns {string}
   */
  getInspection() {
    let deferred1_0;
    let deferred1_1;
    try {
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      let ret;
      __wbg_call_guard();
      ret = wasm.restoreplan_getInspection(this.__wbg_ptr);
      deferred1_0 = ret[0];
      deferred1_1 = ret[1];
      return getStringFromWasm0(ret[0], ret[1]);
    } finally {
      __wbg_call_guard();
      wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
  }
  /**
   * The numbers of the stored entries that this plan's entries replace.
   * @returns {string}
   */
  getReplacedEntries() {
    let deferred1_0;
    let deferred1_1;
    try {
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      let ret;
      __wbg_call_guard();
      ret = wasm.restoreplan_getReplacedEntries(this.__wbg_ptr);
      deferred1_0 = ret[0];
      deferred1_1 = ret[1];
      return getStringFromWasm0(ret[0], ret[1]);
    } finally {
      __wbg_call_guard();
      wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
  }
};
if (Symbol.dispose) RestorePlan.prototype[Symbol.dispose] = RestorePlan.prototype.free;
var WorkspaceTree = class {
  __destroy_into_raw() {
    const ptr = this.__wbg_ptr;
    this.__wbg_ptr = 0;
    WorkspaceTreeFinalization.unregister(this);
    return ptr;
  }
  free() {
    const ptr = this.__destroy_into_raw();
    __wbg_call_guard();
    wasm.__wbg_workspacetree_free(ptr, 0);
  }
  /**
   * @param {string} path
   * @param {string} state
   */
  addKnownWrite(path, state) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(path, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(state, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len1 = WASM_VECTOR_LEN;
    } catch (e) {
      if (ptr1) {
        wasm.__wbindgen_free(ptr1, len1 * 1, 1);
      }
      if (ptr0) {
        wasm.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    let ret;
    __wbg_call_guard();
    ret = wasm.workspacetree_addKnownWrite(this.__wbg_ptr, ptr0, len0, ptr1, len1);
    if (ret[1]) {
      throw takeFromExternrefTable0(ret[0]);
    }
  }
  /**
   * Takes `Interval`, and returns a list of `StepEntry`, for the latest scan.
   * @param {string} interval
   * @returns {string}
   */
  attributeChanges(interval) {
    let deferred3_0;
    let deferred3_1;
    try {
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      const ptr0 = passStringToWasm0(interval, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      const len0 = WASM_VECTOR_LEN;
      let ret;
      __wbg_call_guard();
      ret = wasm.workspacetree_attributeChanges(this.__wbg_ptr, ptr0, len0);
      var ptr2 = ret[0];
      var len2 = ret[1];
      if (ret[3]) {
        ptr2 = 0;
        len2 = 0;
        throw takeFromExternrefTable0(ret[2]);
      }
      deferred3_0 = ptr2;
      deferred3_1 = len2;
      return getStringFromWasm0(ptr2, len2);
    } finally {
      __wbg_call_guard();
      wasm.__wbindgen_free(deferred3_0, deferred3_1, 1);
    }
  }
  /**
   * Returns the error, if any: `too-large`, `too-slow` or `unreadable`.
   * @param {FileSystemSource} file_system
   * @param {CacheSource} cache
   * @param {boolean} compare
   * @param {number} timeout
   * @returns {string | undefined}
   */
  beginScan(file_system, cache, compare, timeout) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ret;
    __wbg_call_guard();
    ret = wasm.workspacetree_beginScan(this.__wbg_ptr, file_system, cache, compare, timeout);
    let v1;
    if (ret[0] !== 0) {
      v1 = getStringFromWasm0(ret[0], ret[1]);
      wasm.__wbindgen_free(ret[0], ret[1] * 1, 1);
    }
    return v1;
  }
  /**
   * `pending_edits` is a list of `[path, State]`.
   * @param {string} pending_edits
   */
  finishScan(pending_edits) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    const ptr0 = passStringToWasm0(pending_edits, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.workspacetree_finishScan(this.__wbg_ptr, ptr0, len0);
    if (ret[1]) {
      throw takeFromExternrefTable0(ret[0]);
    }
  }
  /**
   * The total size of the files to read, with `overhead` bytes added for each.
   * @param {number} overhead
   * @returns {number}
   */
  getUnreadBytes(overhead) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ret;
    __wbg_call_guard();
    ret = wasm.workspacetree_getUnreadBytes(this.__wbg_ptr, overhead);
    return ret;
  }
  /**
   * @param {string} path
   * @param {string} state
   * @returns {boolean}
   */
  isExpectedState(path, state) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(path, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(state, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len1 = WASM_VECTOR_LEN;
    } catch (e) {
      if (ptr1) {
        wasm.__wbindgen_free(ptr1, len1 * 1, 1);
      }
      if (ptr0) {
        wasm.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    let ret;
    __wbg_call_guard();
    ret = wasm.workspacetree_isExpectedState(this.__wbg_ptr, ptr0, len0, ptr1, len1);
    if (ret[2]) {
      throw takeFromExternrefTable0(ret[1]);
    }
    return ret[0] !== 0;
  }
  /**
   * @param {string} path
   * @returns {boolean}
   */
  isScannedDirectory(path) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    const ptr0 = passStringToWasm0(path, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.workspacetree_isScannedDirectory(this.__wbg_ptr, ptr0, len0);
    return ret !== 0;
  }
  /**
   * Takes `ScanOptions`.
   * @param {string} options
   */
  constructor(options) {
    const ptr0 = passStringToWasm0(options, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.workspacetree_new(ptr0, len0);
    if (ret[2]) {
      throw takeFromExternrefTable0(ret[1]);
    }
    this.__wbg_ptr = ret[0];
    Object.defineProperty(this, "__wbg_inst", { value: __wbg_instance_id, writable: true });
    WorkspaceTreeFinalization.register(this, { ptr: ret[0], instance: __wbg_instance_id }, this);
    return this;
  }
  /**
   * Returns the list of every directory.
   * @param {SnapshotSink} sink
   * @returns {string}
   */
  saveSnapshot(sink) {
    let deferred1_0;
    let deferred1_1;
    try {
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      let ret;
      __wbg_call_guard();
      ret = wasm.workspacetree_saveSnapshot(this.__wbg_ptr, sink);
      deferred1_0 = ret[0];
      deferred1_1 = ret[1];
      return getStringFromWasm0(ret[0], ret[1]);
    } finally {
      __wbg_call_guard();
      wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
  }
  /**
   * @param {string} path
   * @param {Float64Array | number[]} stat
   * @param {string} hash
   */
  setDigest(path, stat, hash2) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ptr0, len0, ptr1, len1, ptr2, len2;
    try {
      ptr0 = passStringToWasm0(path, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passArrayF64ToWasm0(stat, wasm.__wbindgen_malloc);
      len1 = WASM_VECTOR_LEN;
      ptr2 = passStringToWasm0(hash2, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len2 = WASM_VECTOR_LEN;
    } catch (e) {
      if (ptr2) {
        wasm.__wbindgen_free(ptr2, len2 * 1, 1);
      }
      if (ptr1) {
        wasm.__wbindgen_free(ptr1, len1 * 8, 8);
      }
      if (ptr0) {
        wasm.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    __wbg_call_guard();
    wasm.workspacetree_setDigest(this.__wbg_ptr, ptr0, len0, ptr1, len1, ptr2, len2);
  }
  /**
   * `[directory, names, sizes]` for the next directory with files to read.
   * @returns {string | undefined}
   */
  takeUnreadFiles() {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ret;
    __wbg_call_guard();
    ret = wasm.workspacetree_takeUnreadFiles(this.__wbg_ptr);
    let v1;
    if (ret[0] !== 0) {
      v1 = getStringFromWasm0(ret[0], ret[1]);
      wasm.__wbindgen_free(ret[0], ret[1] * 1, 1);
    }
    return v1;
  }
};
if (Symbol.dispose) WorkspaceTree.prototype[Symbol.dispose] = WorkspaceTree.prototype.free;
function __wbg_reset_state() {
  __wbg_instance_id++;
  cachedDataViewMemory0 = null;
  cachedFloat64ArrayMemory0 = null;
  cachedUint8ArrayMemory0 = null;
  if (typeof numBytesDecoded !== "undefined") numBytesDecoded = 0;
  if (typeof WASM_VECTOR_LEN !== "undefined") WASM_VECTOR_LEN = 0;
  __wbg_reinit_scheduled = false;
  wasmInstance = new WebAssembly.Instance(wasmModule, __wbg_get_imports());
  wasm = wasmInstance.exports;
  wasm.__wbindgen_start();
}
function attributeEdit(file_system, changes, has_failed) {
  let deferred4_0;
  let deferred4_1;
  try {
    const val2 = +has_failed;
    const ptr0 = passStringToWasm0(changes, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.attributeEdit(file_system, ptr0, len0, val2);
    var ptr3 = ret[0];
    var len3 = ret[1];
    if (ret[3]) {
      ptr3 = 0;
      len3 = 0;
      throw takeFromExternrefTable0(ret[2]);
    }
    deferred4_0 = ptr3;
    deferred4_1 = len3;
    return getStringFromWasm0(ptr3, len3);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred4_0, deferred4_1, 1);
  }
}
function checkDeferredPaths(file_system, request) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm0(request, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.checkDeferredPaths(file_system, ptr0, len0);
    var ptr2 = ret[0];
    var len2 = ret[1];
    if (ret[3]) {
      ptr2 = 0;
      len2 = 0;
      throw takeFromExternrefTable0(ret[2]);
    }
    deferred3_0 = ptr2;
    deferred3_1 = len2;
    return getStringFromWasm0(ptr2, len2);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred3_0, deferred3_1, 1);
  }
}
function listVersions(entries) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm0(entries, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.listVersions(ptr0, len0);
    var ptr2 = ret[0];
    var len2 = ret[1];
    if (ret[3]) {
      ptr2 = 0;
      len2 = 0;
      throw takeFromExternrefTable0(ret[2]);
    }
    deferred3_0 = ptr2;
    deferred3_1 = len2;
    return getStringFromWasm0(ptr2, len2);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred3_0, deferred3_1, 1);
  }
}
function __wbg_get_imports() {
  const import0 = {
    __proto__: null,
    __wbg_Error_02b8ce375795f720: function(arg0, arg1) {
      const ret = Error(getStringFromWasm0(arg0, arg1));
      return ret;
    },
    __wbg___wbindgen_throw_5fdf39e2e70b75b3: function(arg0, arg1) {
      throw new Error(getStringFromWasm0(arg0, arg1));
    },
    __wbg_addContent_59aaf1da6ae62fdc: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.addContent(getArrayU8FromWasm0(arg2, arg3));
      const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_getOpenStates_3a50a06967297094: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.getOpenStates(getStringFromWasm0(arg2, arg3));
      const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_getTime_15a19f45e5cca820: function(arg0) {
      const ret = arg0.getTime();
      return ret;
    },
    __wbg_hasContent_3000a33d38c0980b: function(arg0, arg1, arg2) {
      const ret = arg0.hasContent(getStringFromWasm0(arg1, arg2));
      return ret;
    },
    __wbg_hasContent_f8672d06309a72f4: function(arg0, arg1, arg2) {
      const ret = arg0.hasContent(getStringFromWasm0(arg1, arg2));
      return ret;
    },
    __wbg_isAnyPushed_2d2b7930cf0c8a10: function(arg0, arg1, arg2, arg3, arg4) {
      const ret = arg0.isAnyPushed(getStringFromWasm0(arg1, arg2), getStringFromWasm0(arg3, arg4));
      return isLikeNone(ret) ? 16777215 : ret ? 1 : 0;
    },
    __wbg_list_d61357d55c6cd1f4: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.list(getStringFromWasm0(arg2, arg3));
      const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_load_58a641ec71a4da4f: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.load(getStringFromWasm0(arg2, arg3));
      const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_observe_bd1019519845165b: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.observe(getStringFromWasm0(arg2, arg3));
      const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_readContent_8eafe5100f8431ab: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.readContent(getStringFromWasm0(arg2, arg3));
      var ptr1 = isLikeNone(ret) ? 0 : passArray8ToWasm0(ret, wasm.__wbindgen_malloc);
      var len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_readLink_194bde36cfd5681c: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.readLink(getStringFromWasm0(arg2, arg3));
      var ptr1 = isLikeNone(ret) ? 0 : passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      var len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_read_415b71443242a085: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.read(getStringFromWasm0(arg2, arg3));
      var ptr1 = isLikeNone(ret) ? 0 : passArray8ToWasm0(ret, wasm.__wbindgen_malloc);
      var len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_save_9f69a64b69ef9a05: function(arg0, arg1, arg2, arg3, arg4) {
      arg0.save(getStringFromWasm0(arg1, arg2), getStringFromWasm0(arg3, arg4));
    },
    __wbg_statAll_206e3f80c08a8bc8: function(arg0, arg1, arg2, arg3, arg4, arg5) {
      const ret = arg1.statAll(getStringFromWasm0(arg2, arg3), getStringFromWasm0(arg4, arg5));
      const ptr1 = passArrayF64ToWasm0(ret, wasm.__wbindgen_malloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_stat_5235faca1f0b01a3: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.stat(getStringFromWasm0(arg2, arg3));
      const ptr1 = passArrayF64ToWasm0(ret, wasm.__wbindgen_malloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_write_9bcefcf79c3b4a08: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.write(getStringFromWasm0(arg2, arg3));
      var ptr1 = isLikeNone(ret) ? 0 : passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      var len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbindgen_init_externref_table: function() {
      const table = wasm.__wbindgen_externrefs;
      table.set(0, void 0);
      table.set(1024, void 0);
      table.set(1025, null);
      table.set(1026, true);
      table.set(1027, false);
    }
  };
  return {
    __proto__: null,
    "./files-wasm_bg.js": import0
  };
}
function __wbg_call_guard() {
  if (__wbg_reinit_scheduled) {
    __wbg_reset_state();
    return;
  }
}
var __wbg_instance_id = 0;
var RestorePlanFinalization = typeof FinalizationRegistry === "undefined" ? { register: () => {
}, unregister: () => {
} } : new FinalizationRegistry(({ ptr, instance }) => {
  if (instance === __wbg_instance_id) wasm.__wbg_restoreplan_free(ptr, 1);
});
var WorkspaceTreeFinalization = typeof FinalizationRegistry === "undefined" ? { register: () => {
}, unregister: () => {
} } : new FinalizationRegistry(({ ptr, instance }) => {
  if (instance === __wbg_instance_id) wasm.__wbg_workspacetree_free(ptr, 1);
});
function getArrayU8FromWasm0(ptr, len) {
  ptr = ptr >>> 0;
  return getUint8ArrayMemory0().subarray(ptr / 1, ptr / 1 + len);
}
var cachedDataViewMemory0 = null;
function getDataViewMemory0() {
  if (cachedDataViewMemory0 === null || cachedDataViewMemory0.buffer.detached === true || cachedDataViewMemory0.buffer.detached === void 0 && cachedDataViewMemory0.buffer !== wasm.memory.buffer) {
    cachedDataViewMemory0 = new DataView(wasm.memory.buffer);
  }
  return cachedDataViewMemory0;
}
var cachedFloat64ArrayMemory0 = null;
function getFloat64ArrayMemory0() {
  if (cachedFloat64ArrayMemory0 === null || cachedFloat64ArrayMemory0.byteLength === 0) {
    cachedFloat64ArrayMemory0 = new Float64Array(wasm.memory.buffer);
  }
  return cachedFloat64ArrayMemory0;
}
function getStringFromWasm0(ptr, len) {
  ptr = ptr >>> 0;
  if (len <= 12) {
    const mem = getUint8ArrayMemory0();
    const end = ptr + len;
    let str = "";
    let i = ptr;
    for (; i + 4 <= end; i += 4) {
      const a = mem[i], b = mem[i + 1], c = mem[i + 2], d = mem[i + 3];
      if ((a | b | c | d) > 127) break;
      str += String.fromCharCode(a, b, c, d);
    }
    for (; i < end; i++) {
      if (mem[i] > 127) break;
      str += String.fromCharCode(mem[i]);
    }
    if (i === end) return str;
  }
  return decodeText(getUint8ArrayMemory0().subarray(ptr, ptr + len));
}
var cachedUint8ArrayMemory0 = null;
function getUint8ArrayMemory0() {
  if (cachedUint8ArrayMemory0 === null || cachedUint8ArrayMemory0.byteLength === 0) {
    cachedUint8ArrayMemory0 = new Uint8Array(wasm.memory.buffer);
  }
  return cachedUint8ArrayMemory0;
}
function isLikeNone(x) {
  return x === void 0 || x === null;
}
function passArray8ToWasm0(arg, malloc) {
  const ptr = malloc(arg.length * 1, 1) >>> 0;
  getUint8ArrayMemory0().set(arg, ptr / 1);
  WASM_VECTOR_LEN = arg.length;
  return ptr;
}
function passArrayF64ToWasm0(arg, malloc) {
  const ptr = malloc(arg.length * 8, 8) >>> 0;
  getFloat64ArrayMemory0().set(arg, ptr / 8);
  WASM_VECTOR_LEN = arg.length;
  return ptr;
}
function passStringToWasm0(arg, malloc, realloc) {
  if (realloc === void 0) {
    const buf = cachedTextEncoder.encode(arg);
    const ptr2 = malloc(buf.length, 1) >>> 0;
    getUint8ArrayMemory0().subarray(ptr2, ptr2 + buf.length).set(buf);
    WASM_VECTOR_LEN = buf.length;
    return ptr2;
  }
  let len = arg.length;
  let ptr = malloc(len, 1) >>> 0;
  const mem = getUint8ArrayMemory0();
  let offset = 0;
  for (; offset < len; offset++) {
    const code = arg.charCodeAt(offset);
    if (code > 127) break;
    mem[ptr + offset] = code;
  }
  if (offset !== len) {
    if (offset !== 0) {
      arg = arg.slice(offset);
    }
    ptr = realloc(ptr, len, len = offset + arg.length * 3, 1) >>> 0;
    const view = getUint8ArrayMemory0().subarray(ptr + offset, ptr + len);
    const ret = cachedTextEncoder.encodeInto(arg, view);
    offset += ret.written;
    ptr = realloc(ptr, len, offset, 1) >>> 0;
  }
  WASM_VECTOR_LEN = offset;
  return ptr;
}
var __wbg_reinit_scheduled = false;
function takeFromExternrefTable0(idx) {
  const value = wasm.__wbindgen_externrefs.get(idx);
  wasm.__externref_table_dealloc(idx);
  return value;
}
var cachedTextDecoder = new TextDecoder("utf-8", { ignoreBOM: true });
cachedTextDecoder.decode();
var MAX_SAFARI_DECODE_BYTES = 2146435072;
var numBytesDecoded = 0;
function decodeText(bytes) {
  numBytesDecoded += bytes.length;
  if (numBytesDecoded >= MAX_SAFARI_DECODE_BYTES) {
    cachedTextDecoder = new TextDecoder("utf-8", { ignoreBOM: true });
    cachedTextDecoder.decode();
    numBytesDecoded = bytes.length;
  }
  return cachedTextDecoder.decode(bytes);
}
var cachedTextEncoder = new TextEncoder();
if (!("encodeInto" in cachedTextEncoder)) {
  cachedTextEncoder.encodeInto = function(arg, view) {
    const buf = cachedTextEncoder.encode(arg);
    view.set(buf);
    return {
      read: arg.length,
      written: buf.length
    };
  };
}
var WASM_VECTOR_LEN = 0;
var wasmModule;
var wasmInstance;
var wasm;
function __wbg_finalize_init(instance, module) {
  wasmInstance = instance;
  wasm = instance.exports;
  wasmModule = module;
  cachedDataViewMemory0 = null;
  cachedFloat64ArrayMemory0 = null;
  cachedUint8ArrayMemory0 = null;
  wasm.__wbindgen_start();
  return wasm;
}
function initSync(module) {
  if (wasm !== void 0) return wasm;
  if (module !== void 0) {
    if (Object.getPrototypeOf(module) === Object.prototype) {
      ({ module } = module);
    } else {
      console.warn("using deprecated parameters for `initSync()`; pass a single object instead");
    }
  }
  const imports = __wbg_get_imports();
  if (!(module instanceof WebAssembly.Module)) {
    module = new WebAssembly.Module(module);
  }
  const instance = new WebAssembly.Instance(module, imports);
  return __wbg_finalize_init(instance, module);
}

// plugin/server/errors.ts
var getErrorMessage = (error) => error instanceof Error ? error.message : String(error);

// plugin/server/files/worker/change-tracker.ts
import { join } from "node:path";

// plugin/server/files/worker/file-system.ts
import { isUtf8 as isUtf82 } from "node:buffer";
import { constants as constants3, readdirSync, readFileSync, statSync } from "node:fs";
var FileSystem = class {
  #statTable;
  /** For names that are not UTF-8: maps the lossily decoded path to its raw bytes. */
  #undecodablePaths = /* @__PURE__ */ new Map();
  /** The wasm copies each result at once, so these are reused. */
  #singleStat = new Float64Array(STAT_FIELD_COUNT);
  #stats = new Float64Array();
  #fatalError;
  constructor(statTable) {
    this.#statTable = statTable;
  }
  /** An exception must not unwind through the wasm, so an error such as EIO is thrown from here afterwards. */
  throwIfFailed() {
    if (this.#fatalError) throw this.#fatalError;
  }
  #handleError(error) {
    try {
      return toReadError(error);
    } catch {
      this.#fatalError ??= error;
      return "unreadable";
    }
  }
  getTime() {
    return Date.now();
  }
  #encodeStat(path, target, offset) {
    try {
      const rawPath = this.#undecodablePaths.size > 0 ? this.#undecodablePaths.get(path) : void 0;
      const stats = statPath(rawPath ?? path);
      encodeStat(stats, target, offset);
      if (rawPath && typeof stats !== "string") {
        target[offset] = constants3.S_IFREG;
        target[offset + STAT_FIELD_COUNT - 1] = 0;
      }
    } catch (error) {
      encodeStat(this.#handleError(error), target, offset);
    }
  }
  stat(path) {
    this.#encodeStat(path, this.#singleStat, 0);
    return this.#singleStat;
  }
  statAll(directory, joinedNames) {
    const [prefix, names] = [joinPath(directory, ""), joinedNames.split("/")];
    const length = names.length * STAT_FIELD_COUNT;
    if (this.#stats.length < length) this.#stats = new Float64Array(length);
    const stats = this.#stats.subarray(0, length);
    const firstSlot = this.#statTable?.findFirstSlot(directory, joinedNames, names.length);
    for (let index = 0; index < names.length; index++) {
      const offset = index * STAT_FIELD_COUNT;
      if (firstSlot !== void 0 && this.#statTable?.copyStat(firstSlot + index, stats, offset)) continue;
      this.#encodeStat(prefix + names[index], stats, offset);
    }
    return stats;
  }
  list(directory) {
    try {
      let listing = "";
      for (const entry of readdirSync(directory, { withFileTypes: true })) {
        const isUndecodable = entry.name.includes("�") && this.#addUndecodable(directory, entry.name);
        if (entry.isDirectory() && !isUndecodable) listing += `${entry.name}/\0`;
        else if (entry.isFile() || entry.isSymbolicLink() || isUndecodable) listing += `${entry.name}\0`;
      }
      return listing;
    } catch (error) {
      return this.#handleError(error);
    }
  }
  /** Returns whether `name` was decoded from bytes that are not UTF-8. */
  #addUndecodable(directory, name) {
    const path = joinPath(directory, name);
    if (this.#undecodablePaths.has(path)) return true;
    for (const raw of readdirSync(directory, "buffer").filter((raw2) => !isUtf82(raw2))) {
      const rawPath = Buffer.concat([Buffer.from(joinPath(directory, "")), raw]);
      this.#undecodablePaths.set(joinPath(directory, raw.toString()), rawPath);
    }
    return this.#undecodablePaths.has(path);
  }
  read(path) {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= LIMITS.metadataBytes ? readFileSync(path) : void 0;
    } catch {
      return void 0;
    }
  }
  readLink(path) {
    return readLinkTarget(path);
  }
};

// plugin/server/files/worker/spans.ts
import { randomUUID } from "node:crypto";

// plugin/server/files/processes.ts
function isAnotherProcess(pid) {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return error.code === "EPERM";
  }
}

// plugin/server/files/worker/spans.ts
var HOST = randomUUID();
function openSpan({ database }, record, path, began) {
  const sql = "INSERT INTO spans (host, pid, record, path, began) VALUES (?, ?, ?, ?, ?)";
  return database.runStatement(sql, HOST, process.pid, record, path, began);
}
function closeSpan({ database }, span, ended) {
  database.runStatement("UPDATE spans SET ended = ? WHERE id = ?", ended, span);
}
function addWriteSpan(store, path) {
  const now = Date.now();
  closeSpan(store, openSpan(store, "", path, now), now);
}
function findContendedPaths({ database }, record, since) {
  const sql = `SELECT DISTINCT path, host, pid, ended IS NULL AS open FROM spans
    WHERE record != ? AND (record != '' OR host != ?) AND (ended IS NULL OR ended > ?)`;
  const spans = database.selectRows(sql, record, HOST, since);
  return spans.filter(({ open, host, pid }) => !open || host === HOST || isAnotherProcess(pid)).map(({ path }) => path);
}

// plugin/server/files/worker/workspace.ts
import { homedir } from "node:os";

// plugin/server/files/worker/cache.ts
function createCache(store, workspace) {
  const sql = `SELECT json_group_array(value ORDER BY value ->> 0) FROM folders, json_each(files)
    WHERE workspace = ? AND folders.path = ?`;
  let hasRows;
  return {
    load: (directory) => runOrDefault("[]", () => {
      hasRows ??= store.database.selectValue("SELECT 1 FROM folders WHERE workspace = ?", workspace) === 1;
      return hasRows && store.database.selectValue(sql, workspace, directory) || "[]";
    }),
    hasContent: (hash2) => runOrDefault(false, () => store.contents.hasBlob(hash2))
  };
}
function saveTree({ database }, workspace, tree) {
  let failure;
  const saveDirectory = (directory, files) => {
    try {
      database.runStatement("INSERT OR REPLACE INTO folders VALUES (?, ?, ?)", workspace, directory, files);
    } catch (error) {
      failure ??= error;
    }
  };
  const directories = tree.saveSnapshot({ save: saveDirectory });
  if (failure) throw failure;
  const sql = "DELETE FROM folders WHERE workspace = ? AND path NOT IN (SELECT value FROM json_each(?))";
  database.runStatement(sql, workspace, directories);
}

// plugin/server/files/worker/ingester.ts
var TRANSACTION_BYTES = 64 * 1024 * 1024;
var BYTES_PER_OPEN = 4096;
var MIN_BYTES_FOR_THREAD = 16 * 1024 * 1024;
var MAX_PENDING_BATCHES = 8;
var MAX_BATCH_FILES = 100;
var FileIngester = class {
  #store;
  #scanWorker;
  #tree;
  /** The unread files of one directory. The other directories stay in the wasm, since a first scan lists every file. */
  #queue = [];
  /** The files sent to the scan worker, by batch number. */
  #pendingBatches = /* @__PURE__ */ new Map();
  /** The unread files of a batch that was reclaimed from the scan worker. */
  #reclaimed = [];
  #stats = new Float64Array(STAT_FIELD_COUNT);
  #transactionBytes = 0;
  constructor(store, scanWorker, tree) {
    this.#store = store;
    this.#scanWorker = scanWorker;
    this.#tree = tree;
  }
  ingestFiles() {
    const workBytes = this.#tree.getUnreadBytes(BYTES_PER_OPEN);
    if (workBytes > MIN_BYTES_FOR_THREAD) this.#scanWorker.startThread();
    const isShared = this.#scanWorker.isRunning && workBytes > MAX_PENDING_BATCHES * PACK_BYTES;
    while (!this.#isDone()) {
      this.#store.requireSpace(Math.min(workBytes, TRANSACTION_BYTES));
      this.#transactionBytes = 0;
      this.#store.runTransaction(() => {
        while (!this.#isDone() && this.#transactionBytes < TRANSACTION_BYTES) {
          if (isShared) this.#exchangeBatches();
          this.#readNextFile();
        }
      });
    }
  }
  #isDone() {
    return !this.#peekFile() && this.#pendingBatches.size + this.#reclaimed.length === 0;
  }
  #peekFile() {
    const next = this.#queue.length === 0 ? this.#tree.takeUnreadFiles() : void 0;
    if (next) {
      const [directory, names, sizes] = JSON.parse(next);
      this.#queue = names.map((name, index) => ({ path: joinPath(directory, name), size: sizes[index] }));
    }
    return this.#queue.at(-1);
  }
  /** Dequeues enough files to fill one pack. */
  #takeBatch() {
    const batch = [];
    let bytes = 0;
    for (let file = this.#peekFile(); file && batch.length < MAX_BATCH_FILES; file = this.#peekFile()) {
      bytes += file.size;
      if (bytes > PACK_BYTES && batch.length > 0) break;
      batch.push(file);
      this.#queue.pop();
    }
    return batch;
  }
  #exchangeBatches() {
    for (let reply = this.#scanWorker.takeReply(); reply; reply = this.#scanWorker.takeReply()) {
      const { batch, hashes, stats, packs } = reply;
      const files = this.#pendingBatches.get(batch) ?? [];
      const isPending = this.#pendingBatches.delete(batch);
      if (isPending) for (const pack of packs) this.#store.contents.putPack(pack);
      for (const [index, file] of files.entries()) {
        const offset = index * STAT_FIELD_COUNT;
        this.#finishFile(file, stats.subarray(offset, offset + STAT_FIELD_COUNT), hashes[index]);
      }
    }
    while (this.#pendingBatches.size < MAX_PENDING_BATCHES && this.#peekFile()) {
      const batch = this.#takeBatch();
      this.#pendingBatches.set(this.#scanWorker.requestRead(batch.map(({ path }) => path)), batch);
    }
  }
  /** Called when the queue is empty. Reclaims the scan worker's last pending batch, and returns its next file. */
  #reclaimFile() {
    const [last] = this.#reclaimed.length > 0 ? [] : [...this.#pendingBatches].slice(-1);
    if (last) {
      const [batch, files] = last;
      this.#pendingBatches.delete(batch);
      this.#reclaimed = files;
    }
    return this.#reclaimed.pop();
  }
  #readNextFile() {
    const file = this.#peekFile() ? this.#queue.pop() : this.#reclaimFile();
    if (!file) return;
    const hash2 = digestFile(file.path, (bytes) => this.#store.contents.putBytes(bytes), this.#stats);
    this.#finishFile(file, this.#stats, hash2);
  }
  #finishFile({ path, size }, stats, hash2) {
    this.#transactionBytes += size;
    this.#tree.setDigest(path, stats, hash2);
  }
};

// plugin/server/files/worker/workspace.ts
var LimitError = class extends Error {
  reason;
  constructor(reason) {
    super(`the workspace exceeds a limit: ${reason}`);
    this.reason = reason;
  }
};
function getScanOptions(root, excludedDirectories) {
  const readPath = (name) => toPortablePath(process.env[name] ?? "") || void 0;
  return {
    root,
    user: {
      home: getRealPath(homedir()),
      configHome: readPath("XDG_CONFIG_HOME"),
      globalConfig: readPath("GIT_CONFIG_GLOBAL")
    },
    excludedDirectories,
    foldCase: process.platform !== "linux",
    isWindows: process.platform === "win32",
    maxPaths: LIMITS.paths,
    maxWorkspaceBytes: LIMITS.workspaceBytes,
    maxFileBytes: LIMITS.fileBytes,
    maxIgnoredFileBytes: LIMITS.ignoredFileBytes
  };
}
var Workspace = class {
  path;
  /** When the latest scan started and ended, and whether it was made for a command that had yet to begin. */
  latestScan = { from: 0, to: 0, isAhead: false };
  #store;
  #scanWorker;
  #tree;
  #statTable = new StatTable();
  #fileSystem = new FileSystem(this.#statTable);
  #isSaved = true;
  constructor(path, store, scanWorker, excludedDirectories) {
    this.path = path;
    this.#store = store;
    this.#scanWorker = scanWorker;
    this.#tree = new WorkspaceTree(JSON.stringify(getScanOptions(path, excludedDirectories)));
  }
  get needsScanWorker() {
    return this.#statTable.isInUse;
  }
  isScannedDirectory(path) {
    return this.#tree.isScannedDirectory(path);
  }
  /** Whether a scan would find nothing new at `path` if it has `state`. */
  isExpectedState(path, state) {
    return this.#tree.isExpectedState(path, JSON.stringify(state));
  }
  addKnownWrite(path, state) {
    this.#tree.addKnownWrite(path, JSON.stringify(state));
  }
  /** If this throws, the object must be discarded. `getPendingEdits` is called after the disk has been read. */
  scanTree(compare, getPendingEdits) {
    const from = Date.now();
    const slots = this.#statTable.beginScan();
    if (slots) this.#scanWorker.requestStats(slots);
    const timeout = this.latestScan.from === 0 ? LIMITS.firstWalkMs : LIMITS.commandWaitMs;
    const error = this.#tree.beginScan(this.#fileSystem, createCache(this.#store, this.path), compare, timeout);
    this.#fileSystem.throwIfFailed();
    if (error === "too-large" || error === "too-slow") throw new LimitError(error);
    if (error) throw new Error(`${this.path} is not a directory that can be listed`);
    new FileIngester(this.#store, this.#scanWorker, this.#tree).ingestFiles();
    this.latestScan = { from, to: Date.now(), isAhead: false };
    this.#isSaved = false;
    this.#tree.finishScan(JSON.stringify([...getPendingEdits()]));
  }
  /** Converts the latest scan's diff into entries for a turn's record. */
  attributeChanges(interval) {
    return JSON.parse(this.#tree.attributeChanges(JSON.stringify(interval)));
  }
  /** Saves the tree and rebuilds the stat table. Called when the worker is idle. */
  saveSnapshot() {
    if (this.#isSaved) return;
    this.#store.runTransaction(() => saveTree(this.#store, this.path, this.#tree));
    this.#statTable.rebuildSlots();
    this.#isSaved = true;
  }
  freeTree() {
    this.#tree.free();
  }
};

// plugin/server/files/worker/change-tracker.ts
var BACKOFF_MS = 5 * 6e4;
var MAX_SCAN_AGE_MS = 100;
var MAX_IDLE_WORKSPACES = 3;
var getState = ({ content }) => content.kind === "file" ? { kind: "file", hash: hashBytes(content.bytes), mode: content.mode } : content;
var ChangeTracker = class {
  #store;
  #environment;
  /** DSH's home directory, followed by the plugin's directories. */
  excludedDirectories;
  #scanWorker = new ScanWorker();
  /** The most recently used comes last. */
  #workspaces = /* @__PURE__ */ new Map();
  #backoffs = /* @__PURE__ */ new Map();
  #calls = /* @__PURE__ */ new Set();
  #edits = /* @__PURE__ */ new Map();
  #collectionCount;
  constructor(store, environment) {
    this.#store = store;
    this.#environment = environment;
    this.#collectionCount = store.getCollectionCount();
    const { dshHome } = environment;
    this.excludedDirectories = [dshHome, join(dshHome, "retake"), store.directory].map(getRealPath);
  }
  /** Scans only a workspace that is already loaded, so that no file is stored until a command runs in it. */
  scanAhead(path) {
    const workspace = this.#workspaces.get(getRealPath(path));
    if (!workspace) return;
    this.#tryScanWorkspace(workspace);
    workspace.latestScan.isAhead = true;
  }
  beginCommand({ id, call: name, summary, owner, directories, at, entries }) {
    const store = this.#store;
    try {
      store.runTransaction(() => store.appendEntries(owner, entries));
      const workspaces = [];
      for (const path of [...new Set(directories)].map(getRealPath)) {
        const isCovered = workspaces.some(
          (other) => other.isScannedDirectory(path) || isWithinDirectory(other.path, path)
        );
        if (!isCovered) workspaces.push(this.#getScannedWorkspace(path, at));
      }
      const began = Date.now();
      const calls = store.runTransaction(
        () => workspaces.map((workspace) => {
          const sql = "INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?)";
          store.database.runStatement(sql, workspace.path, owner.conversation, began);
          const otherWorkspaces = workspaces.filter((other) => other !== workspace).map(({ path }) => path);
          const span = openSpan(store, owner.record, workspace.path, began);
          return { id, name, summary, owner, workspace, otherWorkspaces, span };
        })
      );
      for (const call of calls) this.#calls.add({ ...call, began: Date.now() });
    } catch (error) {
      this.#markFailed(owner, error);
    }
  }
  /** Returns whether the command was being tracked. */
  endCommand({ id, at }) {
    const calls = [...this.#calls].filter((call) => call.id === id);
    for (const call of calls) {
      call.ended = at + 1;
      this.#tryScanWorkspace(call.workspace);
      this.#removeCall(call, at);
    }
    return calls.length > 0;
  }
  beginEdit({ id, snapshots }) {
    this.#edits.set(id, snapshots);
    for (const workspace of this.#getBusyWorkspaces()) {
      if (!snapshots.every((snapshot) => workspace.isExpectedState(snapshot.path, getState(snapshot))))
        this.#tryScanWorkspace(workspace);
    }
  }
  endEdit({ id, owner, snapshots, hasFailed }) {
    const store = this.#store;
    const earlier = this.#edits.get(id);
    this.#edits.delete(id);
    if (!earlier) throw new Error("the start of an edit was lost");
    const changes = snapshots.flatMap((after) => {
      const before = earlier.find(({ path }) => path === after.path);
      const metadata = { beforeMetadata: before?.metadata, afterMetadata: after.metadata };
      return before ? [{ path: after.path, before: getState(before), after: getState(after), by: "file-tool", ...metadata }] : [];
    });
    for (const { path, after } of changes) this.addKnownWrite(path, after);
    const entries = JSON.parse(attributeEdit(new FileSystem(), JSON.stringify(changes), hasFailed));
    if (!entries.some(({ kind }) => kind === "change")) return;
    const contents = [...earlier, ...snapshots].flatMap(({ content }) => "bytes" in content ? [content.bytes] : []);
    store.requireSpace(contents.reduce((sum, { length }) => sum + length, 0));
    store.runTransaction(() => {
      for (const bytes of contents) store.contents.putBytes(bytes);
      for (const { path } of changes) addWriteSpan(store, path);
      store.appendEntries(owner, entries);
    });
  }
  /** Reports a write by a file tool or an action, so that it is not attributed to a command. */
  addKnownWrite(path, state) {
    for (const workspace of this.#workspaces.values()) workspace.addKnownWrite(path, state);
  }
  /** Records what the calls that still run have changed so far. */
  scanBusyWorkspaces() {
    for (const workspace of this.#getBusyWorkspaces()) this.#tryScanWorkspace(workspace);
  }
  getRunningCalls(record) {
    return [...this.#calls].filter(({ owner }) => owner.record === record).map(({ name }) => name);
  }
  /** Writes the trees to the store, and evicts the least recently used. */
  saveWorkspaces() {
    for (const workspace of this.#workspaces.values()) workspace.saveSnapshot();
    const busy = this.#getBusyWorkspaces();
    const idle = [...this.#workspaces.values()].filter((workspace) => !busy.has(workspace));
    for (const workspace of idle.slice(0, -MAX_IDLE_WORKSPACES)) this.#evictWorkspace(workspace);
    if (this.#workspaces.values().some(({ needsScanWorker }) => needsScanWorker)) this.#scanWorker.startThread();
    else if (this.#workspaces.size > 0) this.#scanWorker.stopThread();
  }
  releaseResources() {
    for (const workspace of this.#workspaces.values()) this.#evictWorkspace(workspace);
    this.#scanWorker.stopThread();
  }
  #createWorkspace(path) {
    return new Workspace(path, this.#store, this.#scanWorker, this.excludedDirectories);
  }
  #getBusyWorkspaces() {
    return new Set(this.#calls.values().map(({ workspace }) => workspace));
  }
  #getScannedWorkspace(path, requestedAt) {
    const [dshHome, ...pluginDirectories] = this.excludedDirectories;
    if (path === dshHome || pluginDirectories.some((directory) => isWithinDirectory(path, directory))) {
      throw new Error("the workspace is DSH's own directory");
    }
    const backoff = this.#backoffs.get(path);
    if (backoff && Date.now() < backoff.until) throw backoff.error;
    this.#evictCollectedWorkspaces();
    const workspace = this.#workspaces.get(path) ?? this.#createWorkspace(path);
    this.#workspaces.delete(path);
    this.#workspaces.set(path, workspace);
    const { from, to, isAhead } = workspace.latestScan;
    const isFresh = (isAhead || requestedAt < to) && requestedAt - from < MAX_SCAN_AGE_MS;
    if (!isFresh) this.#scanWorkspace(workspace);
    return workspace;
  }
  /** After a garbage collection, a tree may reference deleted blobs. */
  #evictCollectedWorkspaces() {
    const collectionCount = this.#store.getCollectionCount();
    if (collectionCount === this.#collectionCount) return;
    const busy = this.#getBusyWorkspaces();
    for (const workspace of this.#workspaces.values()) if (!busy.has(workspace)) this.#evictWorkspace(workspace);
    if (busy.size === 0) this.#collectionCount = collectionCount;
  }
  #tryScanWorkspace(workspace) {
    try {
      this.#scanWorkspace(workspace);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
    }
  }
  /** Scans, and attributes what changed to the calls that ran meanwhile. */
  #scanWorkspace(workspace) {
    const store = this.#store;
    const calls = [...this.#calls].filter((call) => call.workspace === workspace);
    try {
      const since = workspace.latestScan.from;
      workspace.scanTree(calls.length > 0, () => this.#getPendingEdits());
      for (const recordCalls of Map.groupBy(calls, ({ owner }) => owner.record).values()) {
        const [{ owner, began }] = recordCalls;
        const entries = workspace.attributeChanges({
          until: Date.now() + 1,
          calls: recordCalls.map(({ owner: { step }, summary, began: began2, ended }) => ({ step, summary, began: began2, ended })),
          contendedPaths: findContendedPaths(store, owner.record, Math.max(since, began)),
          otherWorkspaces: [...new Set(recordCalls.flatMap((call) => call.otherWorkspaces))]
        });
        if (entries.length > 0) store.runTransaction(() => store.appendStepEntries(owner, entries));
      }
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      this.#evictWorkspace(workspace);
      if (error instanceof LimitError) this.#backoffs.set(workspace.path, { until: Date.now() + BACKOFF_MS, error });
      for (const call of calls) {
        this.#markFailed(call.owner, error);
        this.#removeCall(call, Date.now());
      }
      throw error;
    }
  }
  /** For each path of an edit in progress, its state before the edit. */
  #getPendingEdits() {
    const snapshots = [...this.#edits.values(), ...this.#environment.getQueuedEdits()].flat();
    return new Map(snapshots.toReversed().map((snapshot) => [snapshot.path, getState(snapshot)]));
  }
  #removeCall(call, endedAt) {
    try {
      if (this.#calls.delete(call)) closeSpan(this.#store, call.span, endedAt);
    } catch {
    }
  }
  #evictWorkspace(workspace) {
    if (this.#workspaces.delete(workspace.path)) workspace.freeTree();
  }
  #markFailed(owner, error) {
    if (error instanceof WebAssembly.RuntimeError) throw error;
    if (error instanceof LimitError) this.#environment.markIncomplete(owner, error.reason);
    else this.#environment.markIncomplete(owner, "failed", error);
  }
};

// plugin/server/files/worker/database.ts
import { closeSync as closeSync2, openSync as openSync2, renameSync, rmSync, statSync as statSync2 } from "node:fs";
import { DatabaseSync } from "node:sqlite";

// plugin/server/directories.ts
import { mkdirSync, readdirSync as readdirSync2 } from "node:fs";
var createPrivateDirectory = (path) => mkdirSync(path, { recursive: true, mode: 448 });

// plugin/server/files/layout.ts
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { dirname as dirname2, join as join2, relative } from "node:path";
var getDatabasePath = (store) => join2(store, "store.sqlite");
var getConversationsDirectory = (store) => join2(store, "conversations");
var hashName = (id) => createHash("sha256").update(id).digest("hex").slice(0, 32);
function addSessionReference(store, { conversation, sessionId, log, persistenceId }) {
  const directory = join2(getConversationsDirectory(store), conversation);
  createPrivateDirectory(directory);
  const location = log ? relative(store, dirname2(log)) : JSON.stringify({ persistenceId, sessionId });
  writeFileSync(join2(directory, hashName(sessionId)), location, { mode: 384 });
}

// plugin/server/files/worker/database.ts
var FORMAT_1 = `
  CREATE TABLE packs (id INTEGER PRIMARY KEY AUTOINCREMENT, length INTEGER NOT NULL, zstd BLOB NOT NULL);
  CREATE TABLE contents (
    hash BLOB PRIMARY KEY, pack INTEGER NOT NULL, start INTEGER NOT NULL, length INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE records (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL, time INTEGER NOT NULL
  );
  CREATE TABLE entries (number INTEGER PRIMARY KEY AUTOINCREMENT, record INTEGER NOT NULL, entry TEXT NOT NULL);
  CREATE INDEX entries_by_record ON entries (record);
  CREATE TABLE workspaces (
    path TEXT NOT NULL, conversation TEXT NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (path, conversation)
  ) WITHOUT ROWID;
  CREATE TABLE folders (workspace TEXT NOT NULL, path TEXT NOT NULL, files TEXT NOT NULL, UNIQUE (workspace, path));
  CREATE TABLE spans (
    id INTEGER PRIMARY KEY AUTOINCREMENT, host TEXT NOT NULL, pid INTEGER NOT NULL, record TEXT NOT NULL,
    path TEXT NOT NULL, began REAL NOT NULL, ended REAL
  );
  CREATE TABLE sweeps (time INTEGER NOT NULL);
`;
var FORMAT_2 = `
  ALTER TABLE entries ADD COLUMN step INTEGER;
  ALTER TABLE entries ADD COLUMN time REAL;
`;
var FORMAT_3 = "";
var MIGRATIONS = [FORMAT_1, FORMAT_2, FORMAT_3];
var VERSION = MIGRATIONS.length;
var DAMAGE_CODES = [11, 26];
var isDamageError = (error) => DAMAGE_CODES.includes(Object(error).errcode & 255);
var getDatabaseInode = (directory) => statSync2(getDatabasePath(directory), { throwIfNoEntry: false })?.ino;
var getDamagedPath = (directory) => `${getDatabasePath(directory)}.damaged`;
function renameDamagedDatabase(directory) {
  const path = getDatabasePath(directory);
  for (const suffix of ["-wal", "-shm"]) rmSync(path + suffix, { force: true });
  renameSync(path, getDamagedPath(directory));
}
var Database = class {
  #sqlite;
  #statements = /* @__PURE__ */ new Map();
  /** Set once any statement has failed with a corruption error. */
  isDamaged = false;
  constructor(directory) {
    createPrivateDirectory(directory);
    try {
      closeSync2(openSync2(getDatabasePath(directory), "wx", 384));
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
    this.#sqlite = new DatabaseSync(getDatabasePath(directory));
    try {
      this.#initializeSchema();
    } catch (error) {
      this.#sqlite.close();
      throw error;
    }
  }
  #initializeSchema() {
    const getVersion = () => this.selectValue("PRAGMA user_version") ?? 0;
    this.executeScript("PRAGMA busy_timeout = 5000");
    if (getVersion() > VERSION) throw new Error(`the store has format ${getVersion()}, which a newer dsh-retake wrote`);
    if (getVersion() === 0) {
      this.executeScript("PRAGMA synchronous = OFF; PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL");
      this.executeScript("PRAGMA journal_mode = WAL");
    }
    const runMigrations = () => this.executeScript(`${MIGRATIONS.slice(getVersion()).join("")} PRAGMA user_version = ${VERSION}`);
    if (getVersion() < VERSION) this.runTransaction(runMigrations);
    this.executeScript("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0; PRAGMA secure_delete = ON");
    this.executeScript("PRAGMA cache_size = -2048; PRAGMA temp_store = MEMORY");
  }
  #detectDamage(runStatement) {
    try {
      return runStatement();
    } catch (error) {
      this.isDamaged ||= isDamageError(error);
      throw error;
    }
  }
  #prepareStatement(sql) {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
  executeScript(sql) {
    this.#detectDamage(() => this.#sqlite.exec(sql));
  }
  /** Returns the rowid of the last inserted row. */
  runStatement(sql, ...values) {
    return Number(this.#detectDamage(() => this.#prepareStatement(sql).run(...values)).lastInsertRowid);
  }
  selectRows(sql, ...values) {
    return this.#detectDamage(() => this.#prepareStatement(sql).all(...values));
  }
  /** The first column of the first row. */
  selectValue(sql, ...values) {
    const row = this.#detectDamage(() => this.#prepareStatement(sql).get(...values));
    return row && Object.values(row)[0];
  }
  /**
   * Runs `work` in one transaction, which survives a process kill. With `durable`, it also survives a power failure.
   */
  runTransaction(work, { durable = false } = {}) {
    if (durable) this.executeScript("PRAGMA synchronous = FULL");
    try {
      this.executeScript("BEGIN IMMEDIATE");
      const result = work();
      this.executeScript("COMMIT");
      return result;
    } catch (error) {
      try {
        this.executeScript("ROLLBACK");
      } catch {
      }
      throw error;
    } finally {
      if (durable) this.executeScript("PRAGMA synchronous = NORMAL");
    }
  }
  closeConnection() {
    this.#sqlite.close();
  }
};

// plugin/server/files/worker/disk.ts
import { lstatSync as lstatSync3, readdirSync as readdirSync3 } from "node:fs";
import { basename as basename3 } from "node:path";

// plugin/server/files/worker/git.ts
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, dirname as dirname3, isAbsolute, join as join3 } from "node:path";
var SAFE_ENVIRONMENT = {
  GIT_ALLOW_PROTOCOL: "none",
  GIT_COMMITTER_EMAIL: "dsh-retake@localhost",
  GIT_COMMITTER_NAME: "dsh-retake",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_NO_LAZY_FETCH: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_TERMINAL_PROMPT: "0"
};
var SAFE_CONFIG = ["core.hooksPath=/dev/null", "core.fsmonitor=", "core.logAllRefUpdates=true"];
var SUBMODULE_MODE = "160000";
function findGit(repository) {
  const name = process.platform === "win32" ? "git.exe" : "git";
  const [, searchPath = ""] = Object.entries(process.env).find(([key]) => key.toUpperCase() === "PATH") ?? [];
  const candidates = searchPath.split(delimiter).filter(isAbsolute);
  const found = candidates.map((directory) => join3(directory, name)).find((path) => fs.existsSync(path) && !isWithinDirectory(getRealPath(path), repository));
  if (!found) throw new Error("git is not on PATH");
  return found;
}
function runGit(args, { repository, variables, input }) {
  const inherited = Object.entries(process.env).filter(([key]) => !key.toUpperCase().startsWith("GIT_"));
  const options = ["--no-pager", ...SAFE_CONFIG.flatMap((setting) => ["-c", setting])];
  const { error, status, stdout, stderr } = spawnSync(findGit(repository), [...options, ...args], {
    cwd: repository,
    env: { ...Object.fromEntries(inherited), ...SAFE_ENVIRONMENT, ...variables },
    input,
    encoding: "utf8",
    timeout: LIMITS.subprocessMs,
    maxBuffer: LIMITS.metadataBytes,
    windowsHide: true
  });
  if (error || status !== 0) throw new Error(`git ${args[0]} failed: ${error?.message ?? stderr.trim()}`);
  return stdout;
}
function requireObjectId(id) {
  if (!/^[0-9a-f]{40}([0-9a-f]{24})?$/.test(id)) throw new Error(`${JSON.stringify(id)} is not an object id`);
  return id;
}
function writeGitFiles(directory, names, write) {
  const paths = names.map((name) => joinPath(getRealPath(directory), name));
  const redirected = paths.find(
    (path) => getRealPath(path) !== path || runOrDefault(false, () => fs.lstatSync(path).isSymbolicLink())
  );
  if (redirected) throw new Error(`${redirected} is reached through a link`);
  write();
  const owner = statPath(directory);
  if (typeof owner === "string" || process.getuid?.() !== 0) return;
  for (const path of paths) runOrDefault(void 0, () => fs.lchownSync(path, owner.uid, owner.gid));
}
function isAnyPushed(gitDirectory, commits) {
  const invocation = { repository: dirname3(gitDirectory), variables: { GIT_DIR: gitDirectory } };
  const filters = commits.map((id) => `--contains=${requireObjectId(id)}`);
  const refs = runGit(["for-each-ref", "--count=1", "--format=%(refname)", ...filters, "refs/remotes"], invocation);
  return commits.length > 0 && refs !== "";
}
function updateIndex(write, scratchDirectory) {
  const { repository, gitDirectory, commonDirectory, changes } = write;
  const [, sampleId = ""] = changes.flatMap(({ before, after }) => [...before, ...after])[0]?.split(" ") ?? [];
  const emptyDirectory = fs.mkdtempSync(join3(scratchDirectory, "git-"));
  try {
    fs.mkdirSync(join3(emptyDirectory, "refs"));
    fs.writeFileSync(join3(emptyDirectory, "HEAD"), "ref: refs/heads/main\n");
    const sha256Config = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n";
    fs.writeFileSync(join3(emptyDirectory, "config"), sampleId.length === 64 ? sha256Config : "");
    const variables = {
      GIT_DIR: emptyDirectory,
      GIT_INDEX_FILE: join3(gitDirectory, "index"),
      GIT_OBJECT_DIRECTORY: join3(commonDirectory, "objects"),
      GIT_WORK_TREE: repository
    };
    const blobs = changes.flatMap(({ after }) => after).filter((entry) => !entry.startsWith(SUBMODULE_MODE));
    const ids = blobs.map((entry) => `${requireObjectId(entry.split(" ")[1] ?? "")}
`).join("");
    if (ids && runGit(["cat-file", "--batch-check"], { repository, variables, input: ids }).includes(" missing")) {
      throw new Error("git no longer has the content that was staged");
    }
    const removal = `0 ${"0".repeat(sampleId.length)} 0`;
    const input = changes.flatMap(
      ({ path, after }) => [removal, ...after].map((entry) => `${entry}	${path.slice(joinPath(repository, "").length)}\0`)
    ).join("");
    writeGitFiles(
      gitDirectory,
      ["index"],
      () => runGit(["update-index", "-z", "--index-info"], { repository, variables, input })
    );
  } finally {
    fs.rmSync(emptyDirectory, { recursive: true, force: true });
  }
}
function getHookOverrides(invocation) {
  const keys = runGit(["config", "--list", "--name-only", "-z"], invocation).split("\0");
  const hooks = keys.flatMap((key) => /^(hook\..+)\.(?:command|event)$/s.exec(key)?.[1] ?? []);
  const settings = hooks.flatMap((hook) => [
    [`${hook}.event`, ""],
    [`${hook}.enabled`, "false"]
  ]);
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value]
  ]);
  return { GIT_CONFIG_COUNT: `${settings.length}`, ...Object.fromEntries(variables) };
}
function moveHead({ gitDirectory, commonDirectory, change }) {
  const { repository, before, after } = change;
  const invocation = { repository, variables: { GIT_DIR: gitDirectory } };
  const variables = { ...invocation.variables, ...getHookOverrides(invocation) };
  const oldId = before?.commit ? requireObjectId(before.commit) : "";
  const update = after?.commit ? ["HEAD", requireObjectId(after.commit), oldId] : ["-d", "HEAD", oldId];
  const branchFiles = before?.branch ? [before.branch, `logs/${before.branch}`] : [];
  const updateRef = () => runGit(["update-ref", "-m", "dsh-retake: restore", ...update], { repository, variables });
  writeGitFiles(gitDirectory, ["HEAD", "logs/HEAD"], () => writeGitFiles(commonDirectory, branchFiles, updateRef));
}

// plugin/server/files/worker/open-files.ts
import { spawnSync as spawnSync2 } from "node:child_process";
import fs3 from "node:fs";
import { basename as basename2 } from "node:path";

// plugin/server/files/worker/write.ts
import fs2 from "node:fs";
import { dirname as dirname4 } from "node:path";
import { isDeepStrictEqual } from "node:util";
var RETRY_DELAYS_MS = process.platform === "win32" ? [10, 40, 150] : [];
var LOCKED_CODES = ["EPERM", "EBUSY", "EACCES"];
var CONFLICT_CODES = ["ENOENT", "ENOTDIR", "ENOTEMPTY", "EEXIST"];
function sleepSync(milliseconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
function runWithRetries(write) {
  for (let attempt = 0; ; attempt++) {
    try {
      return write();
    } catch (error) {
      const [code, delay] = [getErrorCode(error), RETRY_DELAYS_MS[attempt]];
      if (delay === void 0 || !LOCKED_CODES.includes(code))
        return CONFLICT_CODES.includes(code) ? "conflict" : "failed";
      sleepSync(delay);
    }
  }
}
function getVerifiedParent(path) {
  const parent = getParentPath(path);
  if (parent === void 0) return void 0;
  return joinPath(toPortablePath(fs2.realpathSync.native(parent)), "") === joinPath(parent, "") ? parent : void 0;
}
var FileWriter = class {
  #readBytes;
  #temporaryName;
  /** The temporary name is derived from `id`, so that crash recovery can find a leftover file. */
  constructor(readBytes, id) {
    this.#readBytes = readBytes;
    this.#temporaryName = `.retake-${id.slice(0, 12)}.tmp`;
  }
  /** Applies `change` atomically, if the path's state equals `change.before`. */
  applyChange(change) {
    return runWithRetries(() => this.#attemptWrite(change));
  }
  /** Renames `from` to `to`, unless `to` exists. */
  movePath(from, to) {
    return runWithRetries(() => {
      if (!getVerifiedParent(from) || !getVerifiedParent(to) || statPath(to) !== "absent") return "conflict";
      fs2.renameSync(from, to);
      return void 0;
    });
  }
  removeTemporaryBeside(path) {
    try {
      const parent = getVerifiedParent(path);
      if (parent) fs2.unlinkSync(joinPath(parent, this.#temporaryName));
    } catch {
    }
  }
  #attemptWrite(change) {
    const { path, before, after } = change;
    const parent = getVerifiedParent(path);
    if (!parent) return "conflict";
    const isUnchanged = () => isDeepStrictEqual(readState(path), before);
    if (after.kind === "link" || after.kind === "file" && !(before.kind === "file" && before.hash === after.hash)) {
      const temporary = joinPath(parent, this.#temporaryName);
      try {
        if (!this.#createTemporary(temporary, after, change)) return "failed";
        if (!isUnchanged()) throw Object.assign(new Error(`${path} has changed`), { code: "EEXIST" });
        replaceFile(temporary, path, before);
      } catch (error) {
        this.removeTemporaryBeside(path);
        throw error;
      }
      return void 0;
    }
    if (!isUnchanged()) return "conflict";
    if (after.kind === "file" || after.kind === "folder") {
      if (before.kind === "absent") {
        fs2.mkdirSync(path, { mode: after.mode });
        setOwner(path, { ...change, path: parent });
      }
      fs2.chmodSync(path, after.mode);
    } else if (before.kind === "folder") {
      fs2.rmdirSync(path);
    } else {
      fs2.unlinkSync(path);
    }
    return void 0;
  }
  /** Returns whether the store had the bytes. */
  #createTemporary(temporary, state, change) {
    if (state.kind === "link") {
      fs2.symlinkSync(state.target, temporary);
      setOwner(temporary, change);
      return true;
    }
    const bytes = this.#readBytes(state.hash);
    if (!bytes) return false;
    const file = fs2.openSync(temporary, "wx", 384);
    try {
      fs2.writeFileSync(file, bytes);
      setOwner(temporary, change);
      setMode(file, state.mode);
      const modifiedAt = change.isBuildOutput ? change.afterMetadata?.modifiedAt : void 0;
      if (modifiedAt !== void 0) fs2.futimesSync(file, /* @__PURE__ */ new Date(), new Date(modifiedAt));
    } finally {
      fs2.closeSync(file);
    }
    return true;
  }
};
function replaceFile(temporary, path, before) {
  const isReadOnly = process.platform === "win32" && before.kind === "file" && (before.mode & 128) === 0;
  if (isReadOnly) fs2.chmodSync(path, before.mode | 128);
  try {
    fs2.renameSync(temporary, path);
  } catch (error) {
    if (isReadOnly) fs2.chmodSync(path, before.mode);
    throw error;
  }
}
function setOwner(created, { path, afterMetadata }) {
  if (process.platform === "win32") return;
  const owner = afterMetadata ?? [path, dirname4(path)].map(statPath).find((stats) => typeof stats !== "string");
  if (owner) runOrDefault(void 0, () => fs2.lchownSync(created, owner.uid, owner.gid));
}
function setMode(file, mode) {
  try {
    fs2.fchmodSync(file, mode);
  } catch (error) {
    if (!["ENOTSUP", "ENOSYS", "EPERM"].includes(getErrorCode(error))) throw error;
  }
}

// plugin/server/files/worker/open-files.ts
var UV_FS_O_EXLOCK = 268435456;
var WINDOWS_RECHECK_MS = 150;
var MAX_LSOF_ARGUMENTS = 500;
var statFile = (path) => runOrDefault(void 0, () => fs3.statSync(path, { bigint: true }));
function readProc(paths) {
  const names = new Set(paths.map((path) => basename2(path)));
  const devices = new Set(paths.map((path) => statFile(path)?.dev));
  const open = { isWritable: /* @__PURE__ */ new Map(), hasHiddenProcesses: false };
  for (const pid of fs3.readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    let descriptors = [];
    try {
      descriptors = fs3.readdirSync(`/proc/${pid}/fd`);
    } catch (error) {
      open.hasHiddenProcesses ||= getErrorCode(error) !== "ENOENT";
    }
    for (const descriptor of descriptors.map((name) => `/proc/${pid}/fd/${name}`)) {
      try {
        const stats = names.has(basename2(fs3.readlinkSync(descriptor))) ? statFile(descriptor) : void 0;
        if (!stats || !devices.has(stats.dev)) continue;
        const canWrite = (fs3.lstatSync(descriptor).mode & 128) !== 0;
        open.isWritable.set(stats.ino, canWrite || open.isWritable.get(stats.ino) === true);
      } catch (error) {
        open.hasHiddenProcesses ||= getErrorCode(error) !== "ENOENT";
      }
    }
  }
  const locks = open.hasHiddenProcesses ? runOrDefault("", () => fs3.readFileSync("/proc/locks", "utf8")) : "";
  for (const [, kind, inode = ""] of locks.matchAll(/ (READ|WRITE) +\S+ \w+:\w+:(\d+) /g)) {
    if (!open.isWritable.get(BigInt(inode))) open.isWritable.set(BigInt(inode), kind === "WRITE");
  }
  return open;
}
function readLsof(paths, executable = "/usr/sbin/lsof") {
  const selection = paths.length <= MAX_LSOF_ARGUMENTS ? ["--", ...paths] : [];
  const options = { encoding: "utf8", timeout: LIMITS.subprocessMs, maxBuffer: LIMITS.metadataBytes };
  const { error, status, stdout } = spawnSync2(executable, ["-nPw", "-Ffai", ...selection], options);
  if (error || status !== 0 && status !== 1) throw new Error(`lsof failed: ${error?.message ?? status}`);
  const isWritable = /* @__PURE__ */ new Map();
  for (const [, access, inode = ""] of stdout.matchAll(/^a(.)\ni(\d+)$/gm)) {
    if (!isWritable.get(BigInt(inode))) isWritable.set(BigInt(inode), access === "w" || access === "u");
  }
  return { isWritable, hasHiddenProcesses: process.getuid?.() !== 0 };
}
function probeExclusiveOpen(path) {
  try {
    fs3.closeSync(fs3.openSync(path, fs3.constants.O_RDONLY | UV_FS_O_EXLOCK));
    return "closed";
  } catch (error) {
    return getErrorCode(error) === "EBUSY" ? "writing" : "unknown";
  }
}
function getOpenStates(paths) {
  if (process.platform === "win32") {
    const states = paths.map(probeExclusiveOpen);
    if (!states.includes("writing")) return states;
    sleepSync(WINDOWS_RECHECK_MS);
    return paths.map(
      (path, index) => states[index] === "writing" ? probeExclusiveOpen(path) : states[index]
    );
  }
  const { isWritable, hasHiddenProcesses } = process.platform === "linux" ? readProc(paths) : readLsof(paths);
  return paths.map((path) => {
    const stats = statFile(path);
    if (stats && isWritable.has(stats.ino)) return isWritable.get(stats.ino) ? "writing" : "reading";
    return !stats || hasHiddenProcesses && Number(stats.uid) !== process.geteuid?.() ? "unknown" : "closed";
  });
}

// plugin/server/files/worker/disk.ts
function isCaseSensitive(directory, name) {
  if (!new RegExp("^\\p{ASCII}+$", "u").test(name)) return false;
  const other = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
  return runOrDefault(false, () => lstatSync3(joinPath(directory, other), { throwIfNoEntry: false }) === void 0);
}
var Disk = class {
  #store;
  #states = /* @__PURE__ */ new Map();
  #listings = /* @__PURE__ */ new Map();
  /** By hash: a file that has those bytes, and the results of merges. */
  #observed = /* @__PURE__ */ new Map();
  #merged = /* @__PURE__ */ new Map();
  constructor(store) {
    this.#store = store;
  }
  getState(path) {
    const state = this.#states.get(path) ?? runOrDefault(UNKNOWN, () => this.#readExactState(path));
    this.#states.set(path, state);
    if (state.kind === "file") this.#observed.set(state.hash, path);
    return state;
  }
  /**
   * On Windows and macOS, only a listing distinguishes `a.txt` from `A.txt`. Listing is slow, so it is skipped in a
   * case-sensitive directory.
   */
  #readExactState(path) {
    const parent = getParentPath(path);
    if (parent === void 0) return readState(path);
    const { kind } = this.getState(parent);
    if (kind !== "folder") return kind === "unknown" ? UNKNOWN : ABSENT;
    const name = basename3(path);
    if (!this.#listings.has(parent) && isCaseSensitive(parent, name)) {
      const exact = readState(path);
      if (exact.kind !== "absent") return exact;
    }
    const isListed = this.#getListing(parent)?.has(name);
    if (isListed === false) return ABSENT;
    const state = readState(path);
    return isListed && state.kind === "absent" ? UNKNOWN : state;
  }
  /** Returns undefined if `directory` cannot be listed. */
  #getListing(directory) {
    const listing = this.#listings.get(directory) ?? runOrDefault(void 0, () => new Set(readdirSync3(directory)));
    this.#listings.set(directory, listing);
    return listing;
  }
  observe(path) {
    return JSON.stringify(this.getState(path));
  }
  readContent(hash2) {
    return runOrDefault(void 0, () => {
      const path = this.#observed.get(hash2);
      const read = path === void 0 ? "absent" : readFile(path);
      if (typeof read !== "string" && hashBytes(read.bytes) === hash2) return Buffer.from(read.bytes);
      return this.#merged.get(hash2) ?? this.#store.contents.readBlob(hash2);
    });
  }
  hasContent(hash2) {
    return this.#merged.has(hash2) || this.#observed.has(hash2) || runOrDefault(false, () => this.#store.contents.hasBlob(hash2));
  }
  addContent(bytes) {
    const hash2 = hashBytes(bytes);
    this.#merged.set(hash2, bytes.slice());
    return hash2;
  }
  getOpenStates(paths) {
    return runOrDefault("null", () => JSON.stringify(getOpenStates(JSON.parse(paths))));
  }
  isAnyPushed(gitDirectory, commits) {
    return runOrDefault(void 0, () => isAnyPushed(gitDirectory, JSON.parse(commits)));
  }
};

// plugin/server/files/worker/garbage-collection.ts
import { rmSync as rmSync2, statSync as statSync3 } from "node:fs";
import { join as join4 } from "node:path";
var SPAN_RETENTION_MS = 24 * 60 * 60 * 1e3;
var TARGET_FRACTION = 0.75;
var LARGE_WAL_BYTES = 4 * 1024 * 1024;
function collectGarbage(store, capBytes, deletedConversations = []) {
  const { database } = store;
  store.runTransaction(() => {
    database.runStatement("DELETE FROM spans WHERE coalesce(ended, began) < ?", Date.now() - SPAN_RETENTION_MS);
    for (const conversation of deletedConversations) deleteRecords(store, "conversation = ?", conversation);
    const isFull = store.getByteCount() > capBytes;
    if (deletedConversations.length > 0 || isFull) deleteUnreferencedBlobs(store);
    while (isFull && store.getByteCount() > capBytes * TARGET_FRACTION && deleteOldestRecords(store))
      deleteUnreferencedBlobs(store);
  });
  for (const conversation of deletedConversations)
    rmSync2(join4(getConversationsDirectory(store.directory), conversation), { recursive: true, force: true });
  if (deletedConversations.length > 0) rmSync2(getDamagedPath(store.directory), { force: true });
  database.executeScript("PRAGMA incremental_vacuum");
}
function hasLargeWal({ directory }) {
  return (statSync3(`${getDatabasePath(directory)}-wal`, { throwIfNoEntry: false })?.size ?? 0) > LARGE_WAL_BYTES;
}
function checkpointWal({ database }) {
  database.executeScript("PRAGMA busy_timeout = 0");
  try {
    database.executeScript("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory");
  } finally {
    database.executeScript("PRAGMA busy_timeout = 5000");
  }
}
function deleteRecords({ database }, condition, value) {
  database.runStatement(
    `DELETE FROM spans WHERE ended NOT NULL AND record IN (SELECT name FROM records WHERE ${condition})`,
    value
  );
  database.runStatement(
    `DELETE FROM spans WHERE record = '' AND path IN (
      SELECT entry ->> 'path' FROM entries WHERE record IN (SELECT id FROM records WHERE ${condition}))`,
    value
  );
  database.runStatement(`DELETE FROM entries WHERE record IN (SELECT id FROM records WHERE ${condition})`, value);
  database.runStatement(`DELETE FROM records WHERE ${condition}`, value);
  database.runStatement(`DELETE FROM workspaces WHERE ${condition}`, value);
}
function deleteOldestRecords(store) {
  const sql = "SELECT time FROM records UNION ALL SELECT time FROM workspaces ORDER BY time";
  const times = store.database.selectRows(sql);
  const newest = times[times.length >> 3];
  if (newest) deleteRecords(store, "time <= ?", newest.time);
  return newest !== void 0;
}
function deleteUnreferencedBlobs({ database, contents }) {
  database.executeScript(`
    INSERT INTO sweeps VALUES (unixepoch() * 1000);
    DELETE FROM sweeps WHERE rowid < (SELECT max(rowid) FROM sweeps);
    DELETE FROM folders WHERE workspace NOT IN (SELECT path FROM workspaces);
    DELETE FROM contents WHERE hash NOT IN (
      SELECT hash FROM (
        SELECT unhex(entry ->> '$.before.hash') AS hash FROM entries
        UNION ALL SELECT unhex(entry ->> '$.after.hash') FROM entries
        UNION ALL SELECT unhex(file.value ->> '$[1]') FROM folders, json_each(files) AS file
      ) WHERE hash NOT NULL
    );
    DELETE FROM packs WHERE id NOT IN (SELECT pack FROM contents);
  `);
  const sparsePacks = database.selectRows(`
    SELECT pack, json_group_array(json_array(hex(hash), start, contents.length)) AS slices
    FROM contents JOIN packs ON id = pack GROUP BY pack HAVING sum(contents.length) < packs.length`);
  for (const { pack, slices } of sparsePacks) {
    const bytes = contents.readPack(pack);
    database.runStatement("DELETE FROM packs WHERE id = ?", pack);
    for (const [hash2, start, length] of JSON.parse(slices)) {
      database.runStatement("DELETE FROM contents WHERE hash = unhex(?)", hash2);
      if (bytes) contents.putBytes(bytes.subarray(start, start + length));
    }
  }
  contents.flushPack();
}

// plugin/server/files/worker/restore.ts
var createFileWriter = ({ store, owner }) => new FileWriter((hash2) => store.contents.readBlob(hash2), hashName(owner.record));
function saveContents({ store, disk }, entries) {
  const { contents } = store;
  const saveState = (state, isStored) => {
    if (state.kind !== "file" || isStored(state.hash)) return true;
    const bytes = disk.readContent(state.hash);
    if (bytes) contents.replaceBytes(bytes);
    return bytes !== void 0;
  };
  const failures = /* @__PURE__ */ new Map();
  for (const { path, before, after } of entries.filter((entry) => entry.kind === "change")) {
    if (!saveState(before, (hash2) => contents.isIntact(hash2))) failures.set(path, "conflict");
    else if (!saveState(after, (hash2) => contents.hasBlob(hash2))) failures.set(path, "failed");
    addWriteSpan(store, path);
  }
  return failures;
}
function executePlan(context, plan) {
  const { store, owner, reportWarning } = context;
  const entries = JSON.parse(plan.getEntries());
  let saved;
  try {
    const saveRecord = () => {
      for (const number of JSON.parse(plan.getReplacedEntries())) store.removeEntry(number);
      return { failures: saveContents(context, entries), numbers: store.appendEntries(owner, entries) };
    };
    saved = store.runTransaction(saveRecord, { durable: entries.length > 0 });
  } catch (error) {
    reportWarning(error);
  }
  const fileWriter = createFileWriter(context);
  function applyWrite(write) {
    if (!saved) return "failed";
    if (write.kind === "move") return fileWriter.movePath(write.from, write.to);
    if (write.kind === "file") return saved.failures.get(write.path) ?? fileWriter.applyChange(write);
    if (write.kind === "index") updateIndex(write, store.directory);
    else moveHead(write);
    return void 0;
  }
  function handleWrite(json) {
    try {
      const write = JSON.parse(json);
      const failure = applyWrite(write);
      if (!failure && write.kind === "file") context.onWritten(write.path, write.after);
      return failure;
    } catch (error) {
      reportWarning(error);
      return "failed";
    }
  }
  const execution = JSON.parse(plan.executeWrites({ write: handleWrite }));
  try {
    store.runTransaction(() => {
      if (!saved) return;
      if (execution.entries) for (const number of saved.numbers) store.removeEntry(number);
      store.appendEntries(owner, [...execution.entries ?? [], { kind: "ended", call: owner.record }]);
    });
  } catch (error) {
    reportWarning(error);
  }
  return execution.reply;
}

// plugin/server/files/worker/store.ts
import { statfsSync, statSync as statSync4 } from "node:fs";

// plugin/server/files/worker/blob-store.ts
var MIN_NEW_FRACTION = 0.8;
var BlobStore = class {
  #database;
  #packer = new Packer((pack) => this.#insertPack(pack));
  #lastRead;
  constructor(database) {
    this.#database = database;
  }
  hasBlob(hash2) {
    return this.#packer.hasFile(hash2) || this.#database.selectValue("SELECT 1 FROM contents WHERE hash = unhex(?)", hash2) === 1;
  }
  /** Must be called inside a transaction that ends with {@link flushPack}. */
  putBytes(bytes) {
    const hash2 = hashBytes(bytes);
    if (!this.hasBlob(hash2)) this.#packer.addFile(hash2, bytes);
    return hash2;
  }
  /** Like {@link putBytes}, for each file in a pack that the scan worker created. */
  putPack(pack) {
    const slices = new Map([...pack.slices].filter(([hash2]) => !this.hasBlob(hash2)));
    const newBytes = slices.values().reduce((sum, { length }) => sum + length, 0);
    if (slices.size === 0) return;
    if (newBytes >= pack.length * MIN_NEW_FRACTION) {
      this.#insertPack({ ...pack, slices });
      return;
    }
    const bytes = decompressPack(pack);
    for (const [hash2, { start, length }] of slices) this.#packer.addFile(hash2, bytes.subarray(start, start + length));
  }
  /** Like {@link putBytes}, but overwrites the stored copy, which may be damaged. */
  replaceBytes(bytes) {
    this.#database.runStatement("DELETE FROM contents WHERE hash = unhex(?)", hashBytes(bytes));
    this.putBytes(bytes);
  }
  isIntact(hash2) {
    return this.#packer.hasFile(hash2) || this.readBlob(hash2) !== void 0;
  }
  flushPack() {
    this.#packer.flushPack();
  }
  /** Call at the end of a transaction. After a rollback, the ids of its packs are reused. */
  resetBuffers() {
    this.#packer.clearBuffer();
    this.#lastRead = void 0;
  }
  #insertPack({ length, zstd, slices }) {
    const pack = this.#database.runStatement("INSERT INTO packs (length, zstd) VALUES (?, ?)", length, zstd);
    for (const [hash2, slice] of slices) {
      this.#database.runStatement(
        "INSERT INTO contents VALUES (unhex(?), ?, ?, ?)",
        hash2,
        pack,
        slice.start,
        slice.length
      );
    }
  }
  /** Returns undefined if the blob is missing or does not match `hash`. */
  readBlob(hash2) {
    const sql = "SELECT pack, start, length FROM contents WHERE hash = unhex(?)";
    const [slice] = this.#database.selectRows(sql, hash2);
    const bytes = slice && this.readPack(slice.pack)?.subarray(slice.start, slice.start + slice.length);
    return bytes && hashBytes(bytes) === hash2 ? Buffer.from(bytes) : void 0;
  }
  readPack(pack) {
    if (this.#lastRead?.pack === pack) return this.#lastRead.bytes;
    const [row] = this.#database.selectRows("SELECT length, zstd FROM packs WHERE id = ?", pack);
    if (!row) return void 0;
    try {
      this.#lastRead = { pack, bytes: decompressPack(row) };
      return this.#lastRead.bytes;
    } catch {
      return void 0;
    }
  }
};

// plugin/server/files/worker/store.ts
var Store = class {
  directory;
  database;
  contents;
  #referencedSessions = /* @__PURE__ */ new Set();
  constructor(directory) {
    this.directory = directory;
    this.database = new Database(directory);
    this.contents = new BlobStore(this.database);
  }
  /** Runs `work` in one transaction. Every addition to the store must use this. */
  runTransaction(work, options) {
    const runAndFlush = () => {
      const result = work();
      this.contents.flushPack();
      return result;
    };
    try {
      return this.database.runTransaction(runAndFlush, options);
    } finally {
      this.contents.resetBuffers();
    }
  }
  /**
   * Throws if adding `bytes` would leave less than `LIMITS.minFreeBytes` free. Each byte is written twice, since it
   * passes through the WAL.
   */
  requireSpace(bytes) {
    const { bavail, bsize } = statfsSync(this.directory);
    const uncheckpointed = Math.max(0, this.getByteCount() - statSync4(getDatabasePath(this.directory)).size);
    if (bavail * bsize - uncheckpointed - 2 * bytes < LIMITS.minFreeBytes) throw new Error("its disk is nearly full");
  }
  getByteCount() {
    const readPragma = (name) => this.database.selectValue(`PRAGMA ${name}`) ?? 0;
    return (readPragma("page_count") - readPragma("freelist_count")) * readPragma("page_size");
  }
  /** Appends `entries` with `owner.step`, and returns their numbers. */
  appendEntries(owner, entries) {
    return this.appendStepEntries(
      owner,
      entries.map((entry) => ({ step: owner.step ?? null, entry }))
    );
  }
  appendStepEntries(owner, entries) {
    if (entries.length === 0) return [];
    if (!this.#referencedSessions.has(owner.sessionId)) addSessionReference(this.directory, owner);
    this.#referencedSessions.add(owner.sessionId);
    const time = Date.now();
    const upsert = `INSERT INTO records (name, conversation, time) VALUES (?, ?, ?)
      ON CONFLICT (name) DO UPDATE SET time = excluded.time RETURNING id`;
    const [{ id }] = this.database.selectRows(upsert, owner.record, owner.conversation, time);
    const insert = "INSERT INTO entries (record, entry, step, time) VALUES (?, ?, ?, ?)";
    return entries.map(({ step, entry }) => this.database.runStatement(insert, id, JSON.stringify(entry), step, time));
  }
  #selectEntries(condition, ...values) {
    const sql = `SELECT name, number, step, entries.time, entry FROM records CROSS JOIN entries ON id = record
      WHERE ${condition} ORDER BY number`;
    const rows = this.database.selectRows(sql, ...values);
    return rows.map(({ name, entry, ...row }) => ({ name, stored: { ...row, entry: JSON.parse(entry) } }));
  }
  getEntries(record) {
    return this.#selectEntries("name = ?", record).map(({ stored }) => stored);
  }
  /** The entries for one path, from every record of a conversation. */
  getPathHistory({ conversation, path }) {
    const collation = process.platform === "linux" ? "BINARY" : "NOCASE";
    const condition = `conversation = ? AND entry ->> 'path' = ? COLLATE ${collation}`;
    return this.#selectEntries(condition, conversation, path).map(({ name, stored }) => {
      const [kind, turn] = name.split(" ");
      return { turn: kind === "turn" ? Number(turn) : void 0, stored };
    });
  }
  updateEntry({ number, entry }) {
    this.database.runStatement("UPDATE entries SET entry = ? WHERE number = ?", JSON.stringify(entry), number);
  }
  removeEntry(number) {
    this.database.runStatement("DELETE FROM entries WHERE number = ?", number);
  }
  /** Increases whenever any host deletes unreferenced blobs. */
  getCollectionCount() {
    return this.database.selectValue("SELECT max(rowid) FROM sweeps") ?? 0;
  }
};

// plugin/server/files/worker/service.ts
var COLLECTION_INTERVAL_MS = 10 * 6e4;
function usePlan(plan, use) {
  try {
    return use(plan);
  } finally {
    plan.free();
  }
}
function createService({ store: directory, dshHome }, { getQueuedEdits, reportWarning }) {
  let opened;
  const unwrittenReasons = /* @__PURE__ */ new Map();
  let collectedAt = 0;
  const isCurrent = () => opened !== void 0 && opened.inode === runOrDefault(void 0, () => getDatabaseInode(directory));
  function replaceDamagedStore() {
    renameDamagedDatabase(directory);
    reportWarning(`the store was damaged, so it was moved to ${getDamagedPath(directory)} and a new one was started`);
  }
  function openStore() {
    const wasCurrent = isCurrent();
    if (opened && wasCurrent && !opened.store.database.isDamaged) return opened;
    closeStore();
    if (wasCurrent) replaceDamagedStore();
    let store;
    try {
      store = new Store(directory);
    } catch (error) {
      if (!isDamageError(error)) throw error;
      replaceDamagedStore();
      store = new Store(directory);
    }
    const tracker = new ChangeTracker(store, { dshHome, getQueuedEdits, markIncomplete });
    opened = { store, tracker, inode: getDatabaseInode(directory) };
    return opened;
  }
  function closeStore() {
    const closing = opened;
    opened = void 0;
    closing?.tracker.releaseResources();
    closing?.store.database.closeConnection();
  }
  function appendEntries(owner, entries) {
    const { store } = openStore();
    if (entries.length > 0) store.runTransaction(() => store.appendEntries(owner, entries));
  }
  function markIncomplete(owner, reason, cause) {
    if (cause) reportWarning(cause);
    unwrittenReasons.set(owner.record, { owner, reason });
    try {
      const { store } = opened ?? openStore();
      store.runTransaction(() => store.appendEntries(owner, [{ kind: "gap", reason }]));
      unwrittenReasons.delete(owner.record);
    } catch {
    }
  }
  const markFailures = (record) => (body) => {
    try {
      record(body);
    } catch (error) {
      markIncomplete(body.owner, "failed", error);
      if (error instanceof WebAssembly.RuntimeError) throw error;
    }
  };
  function getEntries(record) {
    const { store, tracker } = openStore();
    const reason = unwrittenReasons.get(record)?.reason;
    const unwritten = tracker.getRunningCalls(record).map((call) => ({ kind: "ended", call }));
    if (reason) unwritten.push({ kind: "gap", reason });
    return [...store.getEntries(record), ...unwritten.map((entry) => ({ number: 0, step: null, time: null, entry }))];
  }
  function checkUnscannedPaths(records) {
    const { store, tracker } = openStore();
    const entries = records.flatMap(
      ({ record, direction }) => direction === "leaving" ? store.getEntries(record) : []
    );
    if (!entries.some(({ entry }) => entry.kind === "unscanned")) return;
    const request = { entries, excludedDirectories: tracker.excludedDirectories };
    const updates = JSON.parse(checkDeferredPaths(new FileSystem(), JSON.stringify(request)));
    try {
      if (updates.length > 0) store.runTransaction(() => updates.map((update) => store.updateEntry(update)));
    } catch (error) {
      reportWarning(error);
    }
  }
  function createPlan(query, disk, withDiffs) {
    openStore().tracker.scanBusyWorkspaces();
    checkUnscannedPaths(query.records);
    const request = {
      workspace: getRealPath(query.workspace),
      records: query.records.map(({ record, ...rest }) => ({ ...rest, entries: getEntries(record) })),
      choice: query.choice,
      withDiffs,
      foldCase: process.platform !== "linux"
    };
    return RestorePlan.fromRequest(JSON.stringify(request), disk, new FileSystem());
  }
  const getVersions = (query) => JSON.parse(listVersions(JSON.stringify(openStore().store.getPathHistory(query))));
  function runIdleTasks() {
    if (!isCurrent()) return;
    try {
      const { store, tracker } = openStore();
      for (const { owner, reason } of [...unwrittenReasons.values()]) markIncomplete(owner, reason);
      tracker.saveWorkspaces();
      const isDue = Date.now() - collectedAt > COLLECTION_INTERVAL_MS || store.getByteCount() > LIMITS.storeBytes;
      if (isDue) {
        collectedAt = Date.now();
        collectGarbage(store, LIMITS.storeBytes);
      }
      if (isDue || hasLargeWal(store)) checkpointWal(store);
    } catch (error) {
      reportWarning(error);
    }
  }
  const requests = {
    prepare: () => void openStore(),
    scanAhead: (workspace) => openStore().tracker.scanAhead(workspace),
    beginCommand: markFailures((body) => openStore().tracker.beginCommand(body)),
    endCommand: markFailures((body) => {
      const { owner, entries } = body;
      const isMarked = () => getEntries(owner.record).some(({ entry }) => entry.kind === "gap" && entry.reason !== "background");
      if (!openStore().tracker.endCommand(body) && !isMarked()) markIncomplete(owner, "failed");
      appendEntries(owner, entries);
    }),
    append: markFailures(({ owner, entries }) => appendEntries(owner, entries)),
    beginEdit: (body) => openStore().tracker.beginEdit(body),
    endEdit: markFailures((body) => openStore().tracker.endEdit(body)),
    inspect: (query) => usePlan(createPlan(query, new Disk(openStore().store), true), (plan) => JSON.parse(plan.getInspection())),
    restore(query) {
      const { store, tracker } = openStore();
      const { owner, choice, workspace } = query;
      const disk = new Disk(store);
      const context = { store, owner, disk, onWritten: tracker.addKnownWrite.bind(tracker), reportWarning };
      const planned = store.getEntries(owner.record);
      if (planned.some(({ entry }) => entry.kind === "ended")) return { files: [], filesKept: [], filesGaps: [] };
      if (!choice.restore) {
        return usePlan(
          createPlan(query, disk, false),
          (plan2) => JSON.parse(plan2.executeWrites({ write: () => "failed" })).reply
        );
      }
      const writer = createFileWriter(context);
      for (const { entry } of planned) if (entry.kind === "change") writer.removeTemporaryBeside(entry.path);
      const plan = planned.length > 0 ? RestorePlan.fromInterruptedRecord(getRealPath(workspace), JSON.stringify(planned), disk, new FileSystem()) : createPlan(query, disk, false);
      return usePlan(plan, (plan2) => executePlan(context, plan2));
    },
    listVersions: getVersions,
    readVersion({ version, ...query }) {
      if (!getVersions(query).some((listed) => listed.version === version)) return void 0;
      const target = /^link:(.*)/s.exec(version)?.[1];
      return target === void 0 ? openStore().store.contents.readBlob(version) : Buffer.from(target);
    },
    eraseConversations(conversations) {
      const { store, tracker } = openStore();
      tracker.saveWorkspaces();
      collectGarbage(store, LIMITS.storeBytes, conversations);
      checkpointWal(store);
    },
    drain() {
    },
    stop() {
      runIdleTasks();
      closeStore();
    }
  };
  return { requests, runIdleTasks };
}

// plugin/server/files/worker/serve.ts
var IDLE_TIMEOUT_MS = 1e3;
function serveRequests(port, data) {
  const sendReply = (reply) => port.postMessage(reply);
  const queue = [];
  initSync({ module: readFileSync2(new URL("files.wasm", import.meta.url)) });
  const { requests, runIdleTasks } = createService(data, {
    getQueuedEdits() {
      for (let next = receiveMessageOnPort2(port); next; next = receiveMessageOnPort2(port)) queue.push(next.message);
      return queue.flatMap(({ name, body }) => name === "beginEdit" ? [body.snapshots] : []);
    },
    reportWarning: (cause) => sendReply({ warning: getErrorMessage(cause) })
  });
  const idleTimer = setTimeout(runIdleTasks, IDLE_TIMEOUT_MS);
  port.on("message", (first) => {
    for (let request = first; request; request = queue.shift()) {
      const { number, name, body } = request;
      try {
        sendReply({ number, result: requests[name](body) });
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) throw error;
        sendReply({ number, error: getErrorMessage(error) });
      }
    }
    idleTimer.refresh();
  });
}

// plugin/server/files/worker.ts
if (workerData.scanPort) serveScanJobs(workerData.scanPort);
else serveRequests(parentPort, workerData);
