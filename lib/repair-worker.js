// plugin/server/repair/worker.ts
import { readFileSync } from "node:fs";
import { parentPort as parentPort2, workerData } from "node:worker_threads";

// plugin/server/repair/io.ts
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { parentPort } from "node:worker_threads";
import { constants, zstdCompressSync, zstdDecompressSync } from "node:zlib";

// plugin/server/repair/job.ts
var CALL_STATUS = { pending: 0, done: 1, failed: 2 };

// plugin/server/errors.ts
var getErrorMessage = (error) => error instanceof Error ? error.message : String(error);

// plugin/server/repair/io.ts
var MAX_FRAME_BYTES = 512 * 1024 * 1024;
function decompressFrame(frame) {
  try {
    return zstdDecompressSync(frame, { finishFlush: constants.ZSTD_e_flush, maxOutputLength: MAX_FRAME_BYTES });
  } catch (error) {
    const { code = "" } = error;
    if (code.startsWith("ZSTD_error_") && code !== "ZSTD_error_memory_allocation") return void 0;
    throw code === "ERR_BUFFER_TOO_LARGE" ? new Error("one frame of the log holds more than 512 MiB") : error;
  }
}
var compressFrame = (text) => zstdCompressSync(text, { params: { [constants.ZSTD_c_checksumFlag]: 1 } });
var openForReading = (path2) => fs.openSync(path2, "r");
function createWithSameMode(path2, templatePath) {
  const { mode, uid, gid } = fs.statSync(templatePath);
  const descriptor = fs.openSync(path2, "wx", 384);
  if (process.platform === "win32") return descriptor;
  if (process.getuid?.() === 0) fs.fchownSync(descriptor, uid, gid);
  fs.fchmodSync(descriptor, mode);
  return descriptor;
}
var getFileSize = (descriptor) => fs.fstatSync(descriptor).size;
var readBytes = (descriptor, buffer) => fs.readSync(descriptor, buffer);
var writeBytes = (descriptor, bytes) => fs.writeSync(descriptor, bytes);
var syncFile = (descriptor) => fs.fsyncSync(descriptor);
var closeFile = (descriptor) => fs.closeSync(descriptor);
var createTempPath = (path2) => join(dirname(path2), `dsh-retake-${randomUUID()}.tmp`);
var pathExists = (path2) => fs.lstatSync(path2, { throwIfNoEntry: false }) !== void 0;
var removeFile = (path2) => fs.rmSync(path2, { force: true });
function renameDurably(from, to) {
  fs.renameSync(from, to);
  if (process.platform === "win32") return;
  const directory = fs.openSync(dirname(to), "r");
  try {
    fs.fsyncSync(directory);
  } finally {
    fs.closeSync(directory);
  }
}
function callMainThread(call) {
  const request = { call, status: new Int32Array(new SharedArrayBuffer(4)) };
  parentPort?.postMessage(request);
  Atomics.wait(request.status, 0, CALL_STATUS.pending);
  if (Atomics.load(request.status, 0) !== CALL_STATUS.done) throw new Error(`the main-thread call ${call} failed`);
}
var lockSession = () => callMainThread("lockSession");
var deleteProjectionCache = () => callMainThread("deleteProjectionCache");

// plugin/generated/repair-wasm.js
function __wbg_reset_state() {
  __wbg_instance_id++;
  cachedDataViewMemory0 = null;
  cachedUint8ArrayMemory0 = null;
  if (typeof numBytesDecoded !== "undefined") numBytesDecoded = 0;
  if (typeof WASM_VECTOR_LEN !== "undefined") WASM_VECTOR_LEN = 0;
  __wbg_reinit_scheduled = false;
  wasmInstance = new WebAssembly.Instance(wasmModule, __wbg_get_imports());
  wasm = wasmInstance.exports;
  wasm.__wbindgen_start();
}
function plan(path2, event_types) {
  let deferred3_0;
  let deferred3_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(path2, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passArrayJsValueToWasm0(event_types, wasm.__wbindgen_malloc);
      len1 = WASM_VECTOR_LEN;
    } catch (e) {
      if (ptr1) {
        wasm.__externref_drop_slice(ptr1, len1);
        wasm.__wbindgen_free(ptr1, len1 * 4, 4);
      }
      if (ptr0) {
        wasm.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    let ret;
    __wbg_call_guard();
    ret = wasm.plan(ptr0, len0, ptr1, len1);
    deferred3_0 = ret[0];
    deferred3_1 = ret[1];
    return getStringFromWasm0(ret[0], ret[1]);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred3_0, deferred3_1, 1);
  }
}
function readable(path2, event_types) {
  let deferred3_0;
  let deferred3_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(path2, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passArrayJsValueToWasm0(event_types, wasm.__wbindgen_malloc);
      len1 = WASM_VECTOR_LEN;
    } catch (e) {
      if (ptr1) {
        wasm.__externref_drop_slice(ptr1, len1);
        wasm.__wbindgen_free(ptr1, len1 * 4, 4);
      }
      if (ptr0) {
        wasm.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    let ret;
    __wbg_call_guard();
    ret = wasm.readable(ptr0, len0, ptr1, len1);
    deferred3_0 = ret[0];
    deferred3_1 = ret[1];
    return getStringFromWasm0(ret[0], ret[1]);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred3_0, deferred3_1, 1);
  }
}
function write(path2, event_types) {
  let deferred3_0;
  let deferred3_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(path2, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passArrayJsValueToWasm0(event_types, wasm.__wbindgen_malloc);
      len1 = WASM_VECTOR_LEN;
    } catch (e) {
      if (ptr1) {
        wasm.__externref_drop_slice(ptr1, len1);
        wasm.__wbindgen_free(ptr1, len1 * 4, 4);
      }
      if (ptr0) {
        wasm.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    let ret;
    __wbg_call_guard();
    ret = wasm.write(ptr0, len0, ptr1, len1);
    deferred3_0 = ret[0];
    deferred3_1 = ret[1];
    return getStringFromWasm0(ret[0], ret[1]);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred3_0, deferred3_1, 1);
  }
}
function __wbg_get_imports() {
  const import0 = {
    __proto__: null,
    __wbg___wbindgen_string_get_034cf9622094c65b: function(arg0, arg1) {
      const obj = arg1;
      const ret = typeof obj === "string" ? obj : void 0;
      var ptr1 = isLikeNone(ret) ? 0 : passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      var len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg___wbindgen_throw_5fdf39e2e70b75b3: function(arg0, arg1) {
      throw new Error(getStringFromWasm0(arg0, arg1));
    },
    __wbg_closeFile_ead2e3d1eee7f979: function() {
      return handleError(function(arg0) {
        closeFile(arg0);
      }, arguments);
    },
    __wbg_compressFrame_1b18c4fba96add21: function() {
      return handleError(function(arg0, arg1, arg2) {
        const ret = compressFrame(getArrayU8FromWasm0(arg1, arg2));
        const ptr1 = passArray8ToWasm0(ret, wasm.__wbindgen_malloc);
        const len1 = WASM_VECTOR_LEN;
        getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
        getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
      }, arguments);
    },
    __wbg_createTempPath_3d56983c3159eda8: function(arg0, arg1, arg2) {
      const ret = createTempPath(getStringFromWasm0(arg1, arg2));
      const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_createWithSameMode_9304576f08589cf9: function() {
      return handleError(function(arg0, arg1, arg2, arg3) {
        const ret = createWithSameMode(getStringFromWasm0(arg0, arg1), getStringFromWasm0(arg2, arg3));
        return ret;
      }, arguments);
    },
    __wbg_decompressFrame_eaf14561a2ab9381: function(arg0, arg1, arg2) {
      const ret = decompressFrame(getArrayU8FromWasm0(arg1, arg2));
      var ptr1 = isLikeNone(ret) ? 0 : passArray8ToWasm0(ret, wasm.__wbindgen_malloc);
      var len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_deleteProjectionCache_89fedca63971d6bf: function() {
      return handleError(function() {
        deleteProjectionCache();
      }, arguments);
    },
    __wbg_getErrorMessage_7ace4b4d6ee6f15b: function(arg0, arg1) {
      const ret = getErrorMessage(arg1);
      const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_getFileSize_ae410ea82011d8ef: function() {
      return handleError(function(arg0) {
        const ret = getFileSize(arg0);
        return ret;
      }, arguments);
    },
    __wbg_lockSession_85cc9ee116c3d900: function() {
      return handleError(function() {
        lockSession();
      }, arguments);
    },
    __wbg_openForReading_0c68ffcca15f3f19: function() {
      return handleError(function(arg0, arg1) {
        const ret = openForReading(getStringFromWasm0(arg0, arg1));
        return ret;
      }, arguments);
    },
    __wbg_pathExists_4d629540b021d5bb: function(arg0, arg1) {
      const ret = pathExists(getStringFromWasm0(arg0, arg1));
      return ret;
    },
    __wbg_readBytes_2d4b00ecc872fd28: function() {
      return handleError(function(arg0, arg1, arg2) {
        const ret = readBytes(arg0, getArrayU8FromWasm0(arg1, arg2));
        return ret;
      }, arguments);
    },
    __wbg_removeFile_5866470dea598243: function() {
      return handleError(function(arg0, arg1) {
        removeFile(getStringFromWasm0(arg0, arg1));
      }, arguments);
    },
    __wbg_renameDurably_83c4f75bf7b1712b: function() {
      return handleError(function(arg0, arg1, arg2, arg3) {
        renameDurably(getStringFromWasm0(arg0, arg1), getStringFromWasm0(arg2, arg3));
      }, arguments);
    },
    __wbg_syncFile_0ef48be1ce157a4c: function() {
      return handleError(function(arg0) {
        syncFile(arg0);
      }, arguments);
    },
    __wbg_writeBytes_1fcd5a4d0af12933: function() {
      return handleError(function(arg0, arg1, arg2) {
        const ret = writeBytes(arg0, getArrayU8FromWasm0(arg1, arg2));
        return ret;
      }, arguments);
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
    "./repair-wasm_bg.js": import0
  };
}
function __wbg_call_guard() {
  if (__wbg_reinit_scheduled) {
    __wbg_reset_state();
    return;
  }
}
var __wbg_instance_id = 0;
function addToExternrefTable0(obj) {
  const idx = wasm.__externref_table_alloc();
  wasm.__wbindgen_externrefs.set(idx, obj);
  return idx;
}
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
function handleError(f, args) {
  try {
    return f.apply(this, args);
  } catch (e) {
    const idx = addToExternrefTable0(e);
    wasm.__wbindgen_exn_store(idx);
    return null;
  }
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
function passArrayJsValueToWasm0(array, malloc) {
  const ptr = malloc(array.length * 4, 4) >>> 0;
  for (let i = 0; i < array.length; i++) {
    const add = addToExternrefTable0(array[i]);
    getDataViewMemory0().setUint32(ptr + 4 * i, add, true);
  }
  WASM_VECTOR_LEN = array.length;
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

// plugin/server/repair/worker.ts
var { task, path, eventTypes } = workerData;
initSync({ module: readFileSync(new URL("repair.wasm", import.meta.url)) });
var message = { outcome: JSON.parse({ plan, write, readable }[task](path, eventTypes)) };
parentPort2?.postMessage(message);
