// plugin/generated/core-wasm.js
function __wbg_reset_state() {
  __wbg_instance_id++;
  cachedDataViewMemory0 = null;
  cachedUint32ArrayMemory0 = null;
  cachedUint8ArrayMemory0 = null;
  if (typeof numBytesDecoded !== "undefined") numBytesDecoded = 0;
  if (typeof WASM_VECTOR_LEN !== "undefined") WASM_VECTOR_LEN = 0;
  __wbg_reinit_scheduled = false;
  wasmInstance = new WebAssembly.Instance(wasmModule, __wbg_get_imports());
  wasm = wasmInstance.exports;
  wasm.__wbindgen_start();
}
function buildForkSeed(log, inherited) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm0(inherited, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.buildForkSeed(log, ptr0, len0);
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
function commitTask(log, history, task, step, admitted, kinds, nonce) {
  let deferred7_0;
  let deferred7_1;
  try {
    let ptr0, len0, ptr1, len1, ptr2, len2, ptr3, len3, ptr4, len4;
    try {
      ptr0 = passStringToWasm0(task, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(step, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len1 = WASM_VECTOR_LEN;
      ptr2 = passStringToWasm0(admitted, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len2 = WASM_VECTOR_LEN;
      ptr3 = passStringToWasm0(kinds, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len3 = WASM_VECTOR_LEN;
      ptr4 = passStringToWasm0(nonce, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len4 = WASM_VECTOR_LEN;
    } catch (e) {
      if (ptr4) {
        wasm.__wbindgen_free(ptr4, len4 * 1, 1);
      }
      if (ptr3) {
        wasm.__wbindgen_free(ptr3, len3 * 1, 1);
      }
      if (ptr2) {
        wasm.__wbindgen_free(ptr2, len2 * 1, 1);
      }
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
    ret = wasm.commitTask(log, history, ptr0, len0, ptr1, len1, ptr2, len2, ptr3, len3, ptr4, len4);
    var ptr6 = ret[0];
    var len6 = ret[1];
    if (ret[3]) {
      ptr6 = 0;
      len6 = 0;
      throw takeFromExternrefTable0(ret[2]);
    }
    deferred7_0 = ptr6;
    deferred7_1 = len6;
    return getStringFromWasm0(ptr6, len6);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred7_0, deferred7_1, 1);
  }
}
function evictKeptText(log, history, will_retry, nonce) {
  let deferred4_0;
  let deferred4_1;
  try {
    const val2 = +will_retry;
    const ptr0 = passStringToWasm0(nonce, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.evictKeptText(log, history, val2, ptr0, len0);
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
function filterCreatedReminders(log, turns, ids) {
  let deferred4_0;
  let deferred4_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(turns, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(ids, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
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
    ret = wasm.filterCreatedReminders(log, ptr0, len0, ptr1, len1);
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
function findEffectiveReads(files, path) {
  let deferred4_0;
  let deferred4_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(files, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(path, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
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
    ret = wasm.findEffectiveReads(ptr0, len0, ptr1, len1);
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
function findEmptyingTurn(log, history) {
  let deferred2_0;
  let deferred2_1;
  try {
    let ret;
    __wbg_call_guard();
    ret = wasm.findEmptyingTurn(log, history);
    var ptr1 = ret[0];
    var len1 = ret[1];
    if (ret[3]) {
      ptr1 = 0;
      len1 = 0;
      throw takeFromExternrefTable0(ret[2]);
    }
    deferred2_0 = ptr1;
    deferred2_1 = len1;
    return getStringFromWasm0(ptr1, len1);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
  }
}
function foldEvents(history, progress, summaries) {
  let ptr0, len0, ptr1, len1;
  try {
    ptr0 = passStringToWasm0(progress, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    len0 = WASM_VECTOR_LEN;
    ptr1 = passStringToWasm0(summaries, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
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
  ret = wasm.foldEvents(history, ptr0, len0, ptr1, len1);
  if (ret[3]) {
    throw takeFromExternrefTable0(ret[2]);
  }
  var v3 = getArrayJsValueFromWasm0(ret[0], ret[1]);
  wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
  return v3;
}
function getAnswer(log, history, target) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm0(target, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.getAnswer(log, history, ptr0, len0);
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
function getTakesView(history) {
  let deferred2_0;
  let deferred2_1;
  try {
    let ret;
    __wbg_call_guard();
    ret = wasm.getTakesView(history);
    var ptr1 = ret[0];
    var len1 = ret[1];
    if (ret[3]) {
      ptr1 = 0;
      len1 = 0;
      throw takeFromExternrefTable0(ret[2]);
    }
    deferred2_0 = ptr1;
    deferred2_1 = len1;
    return getStringFromWasm0(ptr1, len1);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
  }
}
function handleEvent(state, event) {
  let deferred4_0;
  let deferred4_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(state, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(event, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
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
    ret = wasm.handleEvent(ptr0, len0, ptr1, len1);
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
function hasCreatedReminders(log, turns) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm0(turns, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.hasCreatedReminders(log, ptr0, len0);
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
function inspectTarget(log, history, target, selected_takes) {
  let deferred4_0;
  let deferred4_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(target, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(selected_takes, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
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
    ret = wasm.inspectTarget(log, history, ptr0, len0, ptr1, len1);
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
function isFileRestoreDue(log, mark_id) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm0(mark_id, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.isFileRestoreDue(log, ptr0, len0);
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
function joinTexts(body) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm0(body, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.joinTexts(ptr0, len0);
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
function listAnchors(log, history, is_busy) {
  let deferred2_0;
  let deferred2_1;
  try {
    let ret;
    __wbg_call_guard();
    ret = wasm.listAnchors(log, history, is_busy);
    var ptr1 = ret[0];
    var len1 = ret[1];
    if (ret[3]) {
      ptr1 = 0;
      len1 = 0;
      throw takeFromExternrefTable0(ret[2]);
    }
    deferred2_0 = ptr1;
    deferred2_1 = len1;
    return getStringFromWasm0(ptr1, len1);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
  }
}
function listBrokenTurns(history) {
  let deferred2_0;
  let deferred2_1;
  try {
    let ret;
    __wbg_call_guard();
    ret = wasm.listBrokenTurns(history);
    var ptr1 = ret[0];
    var len1 = ret[1];
    if (ret[3]) {
      ptr1 = 0;
      len1 = 0;
      throw takeFromExternrefTable0(ret[2]);
    }
    deferred2_0 = ptr1;
    deferred2_1 = len1;
    return getStringFromWasm0(ptr1, len1);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
  }
}
function listObsoleteMessages(inbox, work, is_last_turn_removed) {
  let deferred5_0;
  let deferred5_1;
  try {
    const val3 = +is_last_turn_removed;
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(inbox, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(work, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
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
    ret = wasm.listObsoleteMessages(ptr0, len0, ptr1, len1, val3);
    var ptr4 = ret[0];
    var len4 = ret[1];
    if (ret[3]) {
      ptr4 = 0;
      len4 = 0;
      throw takeFromExternrefTable0(ret[2]);
    }
    deferred5_0 = ptr4;
    deferred5_1 = len4;
    return getStringFromWasm0(ptr4, len4);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred5_0, deferred5_1, 1);
  }
}
function needsReconciliation(log, history) {
  let deferred2_0;
  let deferred2_1;
  try {
    let ret;
    __wbg_call_guard();
    ret = wasm.needsReconciliation(log, history);
    var ptr1 = ret[0];
    var len1 = ret[1];
    if (ret[3]) {
      ptr1 = 0;
      len1 = 0;
      throw takeFromExternrefTable0(ret[2]);
    }
    deferred2_0 = ptr1;
    deferred2_1 = len1;
    return getStringFromWasm0(ptr1, len1);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
  }
}
function parseCommand(name2, input) {
  let deferred4_0;
  let deferred4_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(name2, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(input, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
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
    ret = wasm.parseCommand(ptr0, len0, ptr1, len1);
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
function parseRequest(route, body) {
  let deferred4_0;
  let deferred4_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(route, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(body, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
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
    ret = wasm.parseRequest(ptr0, len0, ptr1, len1);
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
function planFork(log, history, target, selected_takes) {
  let deferred4_0;
  let deferred4_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(target, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(selected_takes, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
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
    ret = wasm.planFork(log, history, ptr0, len0, ptr1, len1);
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
function planKeptText(log, nonce) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm0(nonce, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.planKeptText(log, ptr0, len0);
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
function planRecovery(log, journal, nonce) {
  let deferred4_0;
  let deferred4_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(journal, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(nonce, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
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
    ret = wasm.planRecovery(log, ptr0, len0, ptr1, len1);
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
function planStateChanges(log, change) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm0(change, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.planStateChanges(log, ptr0, len0);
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
function planStateRecovery(log, history, project) {
  let deferred3_0;
  let deferred3_1;
  try {
    var ptr0 = isLikeNone(project) ? 0 : passStringToWasm0(project, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    var len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.planStateRecovery(log, history, ptr0, len0);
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
function planTitleChange(log, change) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm0(change, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.planTitleChange(log, ptr0, len0);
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
function prepareTask(log, history, task, nonce) {
  let deferred4_0;
  let deferred4_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm0(task, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN;
      ptr1 = passStringToWasm0(nonce, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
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
    ret = wasm.prepareTask(log, history, ptr0, len0, ptr1, len1);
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
function readJournalHeader(journal) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm0(journal, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.readJournalHeader(ptr0, len0);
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
function shiftEvents(events, first_seq, offset) {
  let deferred5_0;
  let deferred5_1;
  try {
    const val2 = +first_seq;
    const val3 = +offset;
    const ptr0 = passStringToWasm0(events, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    let ret;
    __wbg_call_guard();
    ret = wasm.shiftEvents(ptr0, len0, val2, val3);
    var ptr4 = ret[0];
    var len4 = ret[1];
    if (ret[3]) {
      ptr4 = 0;
      len4 = 0;
      throw takeFromExternrefTable0(ret[2]);
    }
    deferred5_0 = ptr4;
    deferred5_1 = len4;
    return getStringFromWasm0(ptr4, len4);
  } finally {
    __wbg_call_guard();
    wasm.__wbindgen_free(deferred5_0, deferred5_1, 1);
  }
}
function __wbg_get_imports() {
  const import0 = {
    __proto__: null,
    __wbg___wbindgen_jsval_eq_67eb25cbb781e9ab: function(arg0, arg1) {
      const ret = arg0 === arg1;
      return ret;
    },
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
    __wbg_countTokens_fa32b4bf9bfada64: function(arg0, arg1) {
      const ret = arg0.countTokens(arg1 >>> 0);
      return ret;
    },
    __wbg_failures_json_be881aa68c14af6c: function(arg0) {
      const ret = arg0.failures;
      return ret;
    },
    __wbg_findAnswer_841734ec6f680853: function(arg0, arg1, arg2) {
      const ret = arg0.findAnswer(getStringFromWasm0(arg1, arg2));
      return isLikeNone(ret) ? Number.MAX_SAFE_INTEGER : ret >>> 0;
    },
    __wbg_findLast_7b6dd91ea60798cc: function(arg0, arg1, arg2, arg3) {
      const ret = arg0.findLast(getStringFromWasm0(arg1, arg2), arg3 >>> 0);
      return isLikeNone(ret) ? Number.MAX_SAFE_INTEGER : ret >>> 0;
    },
    __wbg_findTurnStart_0b1330ce9895f2da: function(arg0, arg1) {
      const ret = arg0.findTurnStart(arg1 >>> 0);
      return isLikeNone(ret) ? Number.MAX_SAFE_INTEGER : ret >>> 0;
    },
    __wbg_getEventJson_84c84c46efabe237: function(arg0, arg1, arg2) {
      const ret = arg1.getEventJson(arg2 >>> 0);
      const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_getNextSeq_51aa602c57198a0e: function(arg0) {
      const ret = arg0.getNextSeq();
      return ret;
    },
    __wbg_getSurface_949286ba02afcf8b: function(arg0, arg1) {
      const ret = arg1.getSurface();
      const ptr1 = passArray32ToWasm0(ret, wasm.__wbindgen_malloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_new_437cf523e4ff329e: function() {
      const ret = new Object();
      return ret;
    },
    __wbg_set_failures_json_a23387841c331c73: function(arg0, arg1) {
      arg0.failures = arg1;
    },
    __wbg_set_takes_8b30ac691b0bf999: function(arg0, arg1) {
      arg0.takes = arg1;
    },
    __wbg_summarizeEvents_24a359f654294210: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.summarizeEvents(arg2 >>> 0, arg3 >>> 0);
      const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN;
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_takes_f12d1eb91caac283: function(arg0) {
      const ret = arg0.takes;
      return ret;
    },
    __wbindgen_generic_0000000000000001: function(arg0, arg1) {
      const ret = getStringFromWasm0(arg0, arg1);
      return ret;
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
    "./core-wasm_bg.js": import0
  };
}
function __wbg_call_guard() {
  if (__wbg_reinit_scheduled) {
    __wbg_reset_state();
    return;
  }
}
var __wbg_instance_id = 0;
function getArrayJsValueFromWasm0(ptr, len) {
  ptr = ptr >>> 0;
  const mem = getDataViewMemory0();
  const result = [];
  for (let i = ptr; i < ptr + 4 * len; i += 4) {
    result.push(wasm.__wbindgen_externrefs.get(mem.getUint32(i, true)));
  }
  wasm.__externref_drop_slice(ptr, len);
  return result;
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
var cachedUint32ArrayMemory0 = null;
function getUint32ArrayMemory0() {
  if (cachedUint32ArrayMemory0 === null || cachedUint32ArrayMemory0.byteLength === 0) {
    cachedUint32ArrayMemory0 = new Uint32Array(wasm.memory.buffer);
  }
  return cachedUint32ArrayMemory0;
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
function passArray32ToWasm0(arg, malloc) {
  const ptr = malloc(arg.length * 4, 4) >>> 0;
  getUint32ArrayMemory0().set(arg, ptr / 4);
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
  cachedUint32ArrayMemory0 = null;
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

// plugin/server/core.ts
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";

// plugin/generated/event-rules.ts
function getFoldRole(event) {
  const { type } = event;
  if (type === "turn/start") return "turn-start";
  if (type === "turn/end" && event?.data?.reason?.kind === "completed") return "complete";
  if (type === "turn/end") return "flush";
  if (type === "request/header") return "retained";
  if (type === "assistant/attempt") return "routine";
  if ((type === "user/message" || type === "assistant/message" || type === "tool/result") && event?.surfaceOp?.startSeq !== void 0) return void 0;
  if (type === "user/message" && event?.data?.source?.retakeCopy !== void 0) return void 0;
  if (type === "user/message" && event?.data?.source?.kind === "user") return "question";
  if (type === "user/message" && event?.data?.source?.kind === "tool-jobs") return "significant";
  if (type === "user/message" && event?.data?.source?.senderSessionId !== void 0) return "significant";
  if (type === "user/message" && event?.data?.source?.goalId !== void 0) return "significant";
  if (type === "user/message" && event?.data?.source?.callId !== void 0) return "significant";
  if (type === "user/message") return "routine";
  if ((type === "assistant/message" || type === "tool/result") && event?.data?.message?.source?.retakeCopy !== void 0) return void 0;
  if (type === "assistant/message" && event?.data?.message?.content?.some?.((element) => typeof element?.text === "string" && /^[\s\u0085]*[^\s\u0085\p{Surrogate}]/su.test(element?.text) && element?.type === "text")) return "routine";
  if (type === "assistant/message" && event?.data?.message?.content?.some?.((element) => element?.type === "tool-call")) return "routine";
  if (type === "assistant/message") return "significant";
  if (type === "tool/result" && event?.data?.message?.isError === true) return "routine";
  if (type === "subagent/catalog") return "significant";
  if (type === "job/registered") return "job-start";
  if (type === "job/settled") return "job-end";
  if (type === "plugin:dsh-retake/begin" || type === "plugin:dsh-retake/leave" || type === "plugin:dsh-retake/state" || type === "plugin:dsh-retake/files") return "significant";
  if (typeof type === "string" && /^plugin:dsh-retake\//su.test(type)) return "flush";
  if ((type === "tool/call" || type === "tool/ptc-dispatch-start") && event?.data?.retakeCopy !== void 0) return void 0;
  if ((type === "tool/call" || type === "tool/ptc-dispatch-start") && (event?.data?.name === "ask_user_question" || event?.data?.name === "create_goal" || event?.data?.name === "send_message")) return "significant";
  if (type === "goal/change" && event?.data?.operation === "create") return "significant";
  return void 0;
}
function selectSummaryFields(event) {
  const { type } = event;
  if (type === "turn/start" || type === "step/start") return selectFields1(event);
  if (type === "turn/end") return selectFields4(event);
  if (type === "request/header") return selectFields8(event);
  if (type === "assistant/attempt") return selectFields11(event);
  if (type === "user/message" && event?.data?.source?.kind === "tool-jobs") return selectFields17(event);
  if (type === "user/message") return selectFields21(event);
  if (type === "assistant/message" && event?.data?.interrupted !== void 0) return selectFields25(event);
  if (type === "assistant/message" && event?.data?.message?.content?.some?.((element) => element?.type === "tool-call")) return selectFields28(event);
  if (type === "assistant/message" && event?.data?.stream?.some?.((element) => element?.type === "tool-call-chunks")) return selectFields25(event);
  if (type === "assistant/message" && event?.data?.stream?.some?.((element) => element?.chunk?.blockType === "tool-call")) return selectFields25(event);
  if (type === "assistant/message" || type === "tool/result" || type === "system/message" || type === "developer/message") return selectFields28(event);
  if (type === "subagent/catalog") return selectFields30(event);
  if (type === "job/registered" || type === "job/settled") return selectFields32(event);
  if (typeof type === "string" && /^plugin:dsh-retake\//su.test(type)) return selectFields1(event);
  if ((type === "tool/call" || type === "tool/ptc-dispatch-start") && event?.data?.retakeCopy !== void 0) return void 0;
  if ((type === "tool/call" || type === "tool/ptc-dispatch-start") && (event?.data?.name === "ask_user_question" || event?.data?.name === "create_goal" || event?.data?.name === "send_message")) return selectFields33(event);
  if (type === "goal/change" && event?.data?.operation === "create") return selectFields33(event);
  return void 0;
}
function selectFields0(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields0);
  const selected = {};
  if (value.endSeq !== void 0) selected.endSeq = value.endSeq;
  if (value.startSeq !== void 0) selected.startSeq = value.startSeq;
  return selected;
}
function selectFields1(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields1);
  const selected = {};
  if (value.data !== void 0) selected.data = value.data;
  if (value.seq !== void 0) selected.seq = value.seq;
  if (value.sourceEventSeqs !== void 0) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== void 0) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields2(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields2);
  const selected = {};
  if (value.kind !== void 0) selected.kind = value.kind;
  return selected;
}
function selectFields3(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields3);
  const selected = {};
  if (value.reason !== void 0) selected.reason = selectFields2(value.reason);
  return selected;
}
function selectFields4(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields4);
  const selected = {};
  if (value.data !== void 0) selected.data = selectFields3(value.data);
  if (value.seq !== void 0) selected.seq = value.seq;
  if (value.sourceEventSeqs !== void 0) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== void 0) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields5(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields5);
  const selected = {};
  if (value.model !== void 0) selected.model = value.model;
  if (value.provider !== void 0) selected.provider = value.provider;
  return selected;
}
function selectFields6(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields6);
  const selected = {};
  if (value.config !== void 0) selected.config = selectFields5(value.config);
  return selected;
}
function selectFields7(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields7);
  const selected = {};
  if (value.header !== void 0) selected.header = selectFields6(value.header);
  return selected;
}
function selectFields8(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields8);
  const selected = {};
  if (value.data !== void 0) selected.data = selectFields7(value.data);
  if (value.seq !== void 0) selected.seq = value.seq;
  if (value.sourceEventSeqs !== void 0) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== void 0) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields9(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields9);
  const selected = {};
  if (value.chunk !== void 0) selected.chunk = value.chunk;
  if (value.index !== void 0) selected.index = value.index;
  if (value.texts !== void 0) selected.texts = value.texts;
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields10(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields10);
  const selected = {};
  if (value.step !== void 0) selected.step = value.step;
  if (value.stream !== void 0) selected.stream = selectFields9(value.stream);
  return selected;
}
function selectFields11(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields11);
  const selected = {};
  if (value.data !== void 0) selected.data = selectFields10(value.data);
  if (value.seq !== void 0) selected.seq = value.seq;
  if (value.sourceEventSeqs !== void 0) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== void 0) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields12(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields12);
  const selected = {};
  if (value.id !== void 0) selected.id = value.id;
  if (value.name !== void 0) selected.name = value.name;
  if (value.text !== void 0) selected.text = value.text;
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields13(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields13);
  const selected = {};
  if (value.api !== void 0) selected.api = value.api;
  return selected;
}
function selectFields14(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields14);
  const selected = {};
  if (value.response !== void 0) selected.response = selectFields13(value.response);
  return selected;
}
function selectFields15(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields15);
  const selected = {};
  if (value.callId !== void 0) selected.callId = value.callId;
  if (value.goalId !== void 0) selected.goalId = value.goalId;
  if (value.hint !== void 0) selected.hint = value.hint;
  if (value.kind !== void 0) selected.kind = value.kind;
  if (value.replayState !== void 0) selected.replayState = selectFields14(value.replayState);
  if (value.retakeCopy !== void 0) selected.retakeCopy = value.retakeCopy;
  if (value.senderSessionId !== void 0) selected.senderSessionId = value.senderSessionId;
  return selected;
}
function selectFields16(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields16);
  const selected = {};
  if (value.content !== void 0) selected.content = selectFields12(value.content);
  if (value.id !== void 0) selected.id = value.id;
  if (value.isError !== void 0) selected.isError = value.isError;
  if (value.source !== void 0) selected.source = selectFields15(value.source);
  return selected;
}
function selectFields17(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields17);
  const selected = {};
  if (value.data !== void 0) selected.data = selectFields16(value.data);
  if (value.seq !== void 0) selected.seq = value.seq;
  if (value.sourceEventSeqs !== void 0) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== void 0) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields18(value) {
  return typeof value === "string" ? /[^\s\u0085].?/su.exec(value)?.[0] ?? "" : value;
}
function selectFields19(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields19);
  const selected = {};
  if (value.id !== void 0) selected.id = value.id;
  if (value.name !== void 0) selected.name = value.name;
  if (value.text !== void 0) selected.text = selectFields18(value.text);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields20(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields20);
  const selected = {};
  if (value.content !== void 0) selected.content = selectFields19(value.content);
  if (value.id !== void 0) selected.id = value.id;
  if (value.isError !== void 0) selected.isError = value.isError;
  if (value.source !== void 0) selected.source = selectFields15(value.source);
  return selected;
}
function selectFields21(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields21);
  const selected = {};
  if (value.data !== void 0) selected.data = selectFields20(value.data);
  if (value.seq !== void 0) selected.seq = value.seq;
  if (value.sourceEventSeqs !== void 0) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== void 0) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields22(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields22);
  const selected = {};
  if (value.blockType !== void 0) selected.blockType = value.blockType;
  return selected;
}
function selectFields23(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields23);
  const selected = {};
  if (value.chunk !== void 0) selected.chunk = selectFields22(value.chunk);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields24(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields24);
  const selected = {};
  if (value.interrupted !== void 0) selected.interrupted = value.interrupted;
  if (value.message !== void 0) selected.message = selectFields16(value.message);
  if (value.retake !== void 0) selected.retake = value.retake;
  if (value.step !== void 0) selected.step = value.step;
  if (value.stream !== void 0) selected.stream = selectFields23(value.stream);
  if (value.turn !== void 0) selected.turn = value.turn;
  return selected;
}
function selectFields25(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields25);
  const selected = {};
  if (value.data !== void 0) selected.data = selectFields24(value.data);
  if (value.seq !== void 0) selected.seq = value.seq;
  if (value.sourceEventSeqs !== void 0) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== void 0) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields26(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields26);
  const selected = {};
  if (value.code !== void 0) selected.code = value.code;
  return selected;
}
function selectFields27(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields27);
  const selected = {};
  if (value.error !== void 0) selected.error = selectFields26(value.error);
  if (value.message !== void 0) selected.message = selectFields20(value.message);
  if (value.retake !== void 0) selected.retake = value.retake;
  if (value.step !== void 0) selected.step = value.step;
  if (value.turn !== void 0) selected.turn = value.turn;
  return selected;
}
function selectFields28(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields28);
  const selected = {};
  if (value.data !== void 0) selected.data = selectFields27(value.data);
  if (value.seq !== void 0) selected.seq = value.seq;
  if (value.sourceEventSeqs !== void 0) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== void 0) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields29(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields29);
  const selected = {};
  if (value.childId !== void 0) selected.childId = value.childId;
  if (value.name !== void 0) selected.name = value.name;
  return selected;
}
function selectFields30(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields30);
  const selected = {};
  if (value.data !== void 0) selected.data = selectFields29(value.data);
  if (value.seq !== void 0) selected.seq = value.seq;
  if (value.sourceEventSeqs !== void 0) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== void 0) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields31(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields31);
  const selected = {};
  if (value.jobId !== void 0) selected.jobId = value.jobId;
  return selected;
}
function selectFields32(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields32);
  const selected = {};
  if (value.data !== void 0) selected.data = selectFields31(value.data);
  if (value.seq !== void 0) selected.seq = value.seq;
  if (value.sourceEventSeqs !== void 0) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== void 0) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}
function selectFields33(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields33);
  const selected = {};
  if (value.data !== void 0) selected.data = value.data;
  if (value.seq !== void 0) selected.seq = value.seq;
  if (value.type !== void 0) selected.type = value.type;
  return selected;
}

// plugin/server/projection/event-summary.ts
var summarizeEvent = (event) => selectSummaryFields(event);
var toJsonLines = (values) => values.map((value) => JSON.stringify(value)).join("\n");

// plugin/server/core.ts
var INITIAL_FOLD = { history: { takes: "null", failures: "null" }, progress: "null" };
var ActionError = class extends Error {
  code;
  constructor(code, message) {
    super(message);
    this.code = code;
  }
};
var MAX_IDLE_BYTES = 8 * 1024 * 1024;
var getInstance;
async function loadCore(file = new URL("core.wasm", import.meta.url)) {
  const module = new WebAssembly.Module(await readFile(file));
  getInstance = () => initSync({ module });
  getInstance();
}
var callCore = (run) => JSON.parse(callGuarded(run));
function callGuarded(run) {
  let hasTrapped = false;
  try {
    return run();
  } catch (thrown) {
    hasTrapped = typeof thrown !== "string";
    if (typeof thrown !== "string") throw thrown;
    const { code, message } = JSON.parse(thrown);
    throw new ActionError(code, message);
  } finally {
    if (hasTrapped || getInstance().memory.buffer.byteLength > MAX_IDLE_BYTES) __wbg_reset_state();
  }
}
var toJson = JSON.stringify;
function foldEvents2(from, summaries) {
  const [history, progress] = callGuarded(() => foldEvents(from.history, from.progress, summaries));
  return { history, progress };
}
var brokenCache;
function getView({ history }) {
  const { failures } = history;
  if (brokenCache?.failures !== failures)
    brokenCache = { failures, turns: callCore(() => listBrokenTurns(history)) };
  const getView2 = callCore(() => getTakesView(history));
  return { ...getView2, turns: { ...brokenCache.turns, ...getView2.turns } };
}
var parseRequest2 = (route, body) => callCore(() => parseRequest(route, body));
var listAnchors2 = (sources, busy) => callCore(() => listAnchors(...sources, busy));
var inspectTarget2 = (sources, target, selectedTakes) => callCore(() => inspectTarget(...sources, toJson(target), toJson(selectedTakes)));
var planFork2 = (sources, target, selectedTakes) => callCore(() => planFork(...sources, toJson(target), toJson(selectedTakes)));
var needsReconciliation2 = (sources) => callCore(() => needsReconciliation(...sources));
var prepareTask2 = (sources, task) => callCore(() => prepareTask(...sources, toJson(task), randomUUID()));
var commitTask2 = (sources, task, { turn, step }, admitted, kinds) => callGuarded(
  () => commitTask(
    ...sources,
    toJson(task),
    toJson({ turn, step }),
    toJsonLines(admitted),
    toJson(kinds),
    randomUUID()
  )
);
var shiftEvents2 = (events, firstSeq, offset) => callCore(() => shiftEvents(events.map((event) => toJson(event)).join("\n"), firstSeq, offset));
var INITIAL_EXECUTOR = "null";
var handleEvent2 = (executor, event) => callCore(() => handleEvent(executor, toJson(event)));
var isFileRestoreDue2 = (log, markId) => callCore(() => isFileRestoreDue(log, markId));
var evictKeptText2 = (sources, willRetry) => callCore(() => evictKeptText(...sources, willRetry, randomUUID()));
var planKeptText2 = (log) => callCore(() => planKeptText(log, randomUUID()));
var readJournalHeader2 = (journal) => callCore(() => readJournalHeader(journal));
var planRecovery2 = (log, journal) => callCore(() => planRecovery(log, journal, randomUUID()));

// plugin/server/host/index.ts
var runAfterEndFrame = (callback) => queueMicrotask(callback);
var isStepRequest = (session, { sessionId, purpose }) => sessionId === session.id && !purpose;
var getEventAt = (session, seq) => session.eventAt(seq);
var getFeatureContext = (ctx) => ctx;
var ROOT = /* @__PURE__ */ Symbol.for("cordis.root");
var getRootContext = (ctx) => Reflect.get(ctx, ROOT) ?? Reflect.get(ctx, "root");

// plugin/server/host/projections.ts
async function registerProjectionUnit({ sessionProjections }, definition) {
  const handle = await sessionProjections.register(definition);
  if (typeof handle !== "function") return (session) => handle.stateOf(session);
  return (session) => sessionProjections.stateOf?.(session, definition.key);
}
function readProjection(ctx, session, key) {
  const projections = ctx.get("sessionProjections");
  return (projections?.getProjections ?? projections?.snapshot)?.call(projections, session, [key]).values[key];
}

// plugin/server/projection/buffered-fold.ts
var INITIAL_BUFFERED_FOLD = { folded: INITIAL_FOLD, buffer: [] };
function isPlainTurn(events) {
  const hasRole = (role) => events.some((event) => event.role === role);
  const listJobs = (role) => new Set(events.filter((event) => event.role === role).map(({ summary }) => JSON.stringify(summary.data)));
  if (!hasRole("turn-start") || !hasRole("question") || hasRole("significant")) return false;
  return !hasRole("job-start") || listJobs("job-start").isSubsetOf(listJobs("job-end"));
}
function applyEvent(state, event) {
  const role = getFoldRole(event);
  if (!role) return state;
  const { folded, buffer: buffer2 } = state;
  if (role === "complete" && isPlainTurn(buffer2)) {
    return { folded, buffer: buffer2.filter(({ role: role2 }) => role2 === "retained").slice(-1) };
  }
  const summary = summarizeEvent(event);
  const extendedBuffer = summary ? buffer2.concat({ role, summary }) : buffer2;
  if (role !== "complete" && role !== "flush") return { folded, buffer: extendedBuffer };
  return { folded: foldEvents2(folded, toJsonLines(extendedBuffer.map(({ summary: summary2 }) => summary2))), buffer: [] };
}

// plugin/server/projection/log-source.ts
function createLiveLog(session, meter) {
  return {
    ...createLogReader(session.seq, (seq) => getEventAt(session, seq)),
    getEventJson(seq) {
      const event = getEventAt(session, seq);
      const message = event && (event.type === "user/message" || event.type === "tool/result") && session.deriveEventMessage(event);
      if (!message) return serializeWithoutStream(event);
      return JSON.stringify({ ...event, data: event.type === "user/message" ? message : { ...event.data, message } });
    },
    getSurface: () => new Uint32Array(session.surface.nodes),
    countTokens(node) {
      const event = getEventAt(session, node);
      const message = event && session.deriveEventMessage(event);
      return message && meter ? meter.estimateMessage(message) : 0;
    }
  };
}
function createStoredLog(events) {
  return {
    ...createLogReader(events.length, (seq) => events[seq]),
    getSurface: () => new Uint32Array(),
    countTokens: () => 0
  };
}
function serializeWithoutStream(event) {
  if (event?.type !== "assistant/message") return JSON.stringify(event ?? null);
  return JSON.stringify({ ...event, data: { ...event.data, stream: [] } });
}
function createLogReader(length, getEvent) {
  function findLastEvent(before, isMatch) {
    for (let seq = Math.min(before, length) - 1; seq >= 0; seq--) {
      const event = getEvent(seq);
      if (event && isMatch(event)) return event;
    }
    return void 0;
  }
  function findTurnStart(turn) {
    for (let low = 0, high = length; low < high; ) {
      const middle = low + high >>> 1;
      const start = findLastEvent(middle + 1, ({ type, seq }) => type === "turn/start" || seq === low);
      const turnAtMiddle = start?.type === "turn/start" ? start.data.turn ?? 0 : 0;
      if (turnAtMiddle === turn && start?.type === "turn/start") return start.seq;
      if (turnAtMiddle > turn && start) high = start.seq;
      else low = middle + 1;
    }
    return void 0;
  }
  return {
    getNextSeq: () => length,
    findTurnStart,
    summarizeEvents(from, to) {
      const summaries = [];
      for (let seq = from; seq < to; seq++) {
        const event = getEvent(seq);
        const summary = event && summarizeEvent(event);
        if (summary) summaries.push(summary);
      }
      return toJsonLines(summaries);
    },
    getEventJson: (seq) => serializeWithoutStream(getEvent(seq)),
    findLast: (type, before) => findLastEvent(before, (event) => event.type === type)?.seq,
    findAnswer: (id) => findLastEvent(length, ({ type, data }) => type === "assistant/message" && data.message?.id === id)?.seq
  };
}

// plugin/server/projection/index.ts
var PROJECTION_KEY = "retake";
function parseState(cached) {
  const { folded, buffer: buffer2 } = cached;
  const jsonFields = [folded.history.takes, folded.history.failures, folded.progress];
  if (jsonFields.every((text) => typeof text === "string") && Array.isArray(buffer2)) return cached;
  throw new Error("the cached projection state is malformed");
}
var readProjectionState;
async function registerProjection({ ctx, features, warnOnce }, isRouted) {
  const views = /* @__PURE__ */ new WeakMap();
  function getView2({ folded }) {
    if (!isRouted() || !features.isEnabled("actions")) return null;
    try {
      if (!views.has(folded.history)) views.set(folded.history, getView(folded));
    } catch (error) {
      warnOnce("a session's takes can't be shown", error);
    }
    return views.get(folded.history) ?? null;
  }
  const readState = await registerProjectionUnit(ctx, {
    key: PROJECTION_KEY,
    // Increment on any change to `BufferedFold`, the core's `Fold` or `View`, the event rules, or the fold's logic.
    stateVersion: 12,
    stateSchema: { parse: parseState },
    init: () => INITIAL_BUFFERED_FOLD,
    apply(state, event) {
      try {
        return applyEvent(state, event);
      } catch (error) {
        warnOnce("an event could not be folded into the history", error);
        return state.buffer.length > 0 ? { ...state, buffer: [] } : state;
      }
    },
    wire: { viewSchema: { parse: (view) => view }, view: getView2, summary: false }
  });
  ctx.effect(() => {
    readProjectionState = readState;
    return () => {
      if (readProjectionState === readState) readProjectionState = void 0;
    };
  });
}
function replayLog(session) {
  let state = INITIAL_BUFFERED_FOLD;
  for (let seq = 0; seq < session.seq; seq++) {
    const event = getEventAt(session, seq);
    if (event) state = applyEvent(state, event);
  }
  return state;
}
var getBufferedFold = (session) => readProjectionState?.(session) ?? replayLog(session);
function getCoreSources(ctx, session) {
  return [createLiveLog(session, getRootContext(ctx).get("tokenMeter")), getBufferedFold(session).folded.history];
}

// plugin/server/answer/index.ts
function installAnswers(plugin) {
  plugin.addRoute(
    "answer",
    ({ session }, { target }) => callCore(() => getAnswer(...getCoreSources(plugin.ctx, session), JSON.stringify(target)))
  );
  plugin.addRoute("join", (_agent, _request, body) => ({
    text: callCore(() => joinTexts(JSON.stringify(body)))
  }));
}

// plugin/generated/core.ts
var COMMANDS = [
  {
    "argumentHint": "[hint]",
    "description": "Answer the last question again",
    "name": "regenerate",
    "successText": "Answering again"
  },
  {
    "argumentHint": null,
    "description": "Go on with an unfinished answer",
    "name": "continue",
    "successText": "Continuing"
  },
  {
    "argumentHint": null,
    "description": "Take the last turn out of the context",
    "name": "discard",
    "successText": "Discarded"
  },
  {
    "argumentHint": "[questions to go back]",
    "description": "Go back to before an earlier question",
    "name": "rewind",
    "successText": "Rewound"
  },
  {
    "argumentHint": null,
    "description": "Undo the last question or action; repeat to go further back",
    "name": "undo",
    "successText": "Undid"
  },
  {
    "argumentHint": null,
    "description": "Redo what was last undone",
    "name": "redo",
    "successText": "Redid"
  }
];

// plugin/server/errors.ts
var getErrorMessage = (error) => error instanceof Error ? error.message : String(error);

// plugin/server/host/patch.ts
function patchMethod(target, key, wrapper) {
  if (typeof target[key] !== "function") return () => {
  };
  const getOwnDescriptor = () => Object.getOwnPropertyDescriptor(target, key);
  const previous = getOwnDescriptor();
  let isActive = true;
  function callPatchedMethod(...args) {
    const original = (previous?.value ?? Object.getPrototypeOf(target)[key]).bind(this);
    return isActive ? wrapper(original, ...args) : original(...args);
  }
  Reflect.set(target, key, callPatchedMethod);
  return () => {
    isActive = false;
    if (getOwnDescriptor()?.value !== callPatchedMethod) return;
    if (previous) Object.defineProperty(target, key, previous);
    else Reflect.deleteProperty(target, key);
  };
}

// plugin/server/host/commands.ts
function registerLowPriorityCommands(ctx, definitions, onConflict) {
  const { commands } = ctx;
  const registered = /* @__PURE__ */ new Map();
  for (const command of definitions) {
    try {
      registered.set(command.name, { command, unregister: commands.register(command) });
    } catch (error) {
      onConflict(command.name, error);
    }
  }
  function registerWithPriority(register, command) {
    try {
      return register(command);
    } catch (error) {
      const ownRegistration = registered.get(command?.name);
      if (!ownRegistration) throw error;
      ownRegistration.unregister();
      registered.delete(command.name);
      try {
        const unregister = register(command);
        onConflict(command.name, error);
        return unregister;
      } catch {
        registered.set(command.name, { ...ownRegistration, unregister: commands.register(ownRegistration.command) });
        throw error;
      }
    }
  }
  ctx.effect(() => patchMethod(commands, "register", registerWithPriority));
}

// plugin/server/api/commands.ts
var OPERATION_NAMES = {
  question: "question",
  "empty-turn": "failed start",
  regenerate: "regeneration",
  edit: "edit",
  continue: "continuation",
  discard: "discard",
  rewind: "rewind",
  restore: "restore",
  revise: "answer edit",
  action: "action"
};
var parseCommand2 = (name2, input) => callCore(() => parseCommand(name2, input));
function describeOperation({ kind }, operation) {
  if (!operation || kind !== "undo" && kind !== "redo") return "";
  return ` the ${OPERATION_NAMES[operation.kind]} of turn ${operation.turn}`;
}
function describeOutcome({ filesSummary, saved = true }) {
  const details = [filesSummary, !saved && "not written to disk, so a restart may lose it"].filter(Boolean);
  return details.length > 0 ? ` (${details.join("; ")})` : "";
}
function addCommandRoute(plugin) {
  plugin.addRoute("command", (_agent, _request, { name: name2, input = "" }) => {
    if (typeof name2 === "string" && typeof input === "string") return { action: parseCommand2(name2, input) };
    throw new ActionError("bad-request", "`name` and `input` must be strings.");
  });
}
function registerCommands(plugin, executor, ctx) {
  const definitions = COMMANDS.map(({ name: name2, description, successText, argumentHint }) => {
    const handler = async ({ agent, rawInput }) => {
      try {
        const action = parseCommand2(name2, rawInput);
        const options = { files: "restore", commits: "restore", summarizeFiles: true };
        const { start, fields } = await executor.performTask(agent, { action }, options);
        return {
          kind: "success",
          text: successText + describeOperation(action, start.operation) + describeOutcome(fields)
        };
      } catch (error) {
        return { kind: "error", text: getErrorMessage(error) };
      }
    };
    return {
      name: name2,
      description,
      handler,
      definitionId: "dsh-retake",
      ...argumentHint && { input: { hint: argumentHint } }
    };
  });
  registerLowPriorityCommands(ctx, definitions, (name2, error) => plugin.warnOnce(`/${name2} is off`, error));
}

// plugin/server/executor/transactions.ts
function describeChange(task, { change, isNoRequest, message }) {
  const action = typeof task === "string" ? "reconcile" : "action" in task ? task.action.kind : "branch";
  return { ...change, action, isNoRequest, question: action === "regenerate" ? message : null };
}
async function inspectParticipants(plugin, agent, change) {
  const inspections = await Promise.all(plugin.participants.map((participant) => participant.inspect(agent, change)));
  const incomplete = new Set(inspections.flatMap((inspection) => inspection?.incomplete ?? []));
  const movesTurns = change.removed.length + change.added.length > 0;
  if (movesTurns && !plugin.features.isEnabled("files", agent)) incomplete.add("files");
  return Object.assign({}, ...inspections, { incomplete: [...incomplete] });
}
var Transactions = class {
  #plugin;
  #transactions = [];
  constructor(plugin) {
    this.#plugin = plugin;
  }
  get writesFiles() {
    return this.#transactions.some(({ writesFiles }) => writesFiles);
  }
  async prepareParticipants(agent, change, fields) {
    for (const participant of this.#plugin.participants) {
      try {
        const transaction = await participant.prepare(agent, change, fields);
        if (transaction) this.#transactions.push(transaction);
      } catch (error) {
        if (error instanceof ActionError && change.action !== "reconcile") throw error;
        this.#reportError(error);
      }
    }
  }
  runStage(stage) {
    for (const transaction of this.#transactions) {
      try {
        transaction[stage]?.();
      } catch (error) {
        this.#reportError(error);
      }
    }
  }
  /** Calls `run` for every transaction concurrently, and returns the results merged into one object. */
  async runAsyncStage(run) {
    const results = this.#transactions.map(
      (transaction) => Promise.try(run, transaction).catch((error) => this.#reportError(error))
    );
    return Object.assign({}, ...await Promise.all(results));
  }
  #reportError(error) {
    this.#plugin.warnOnce("files or the host's state did not follow an action", error);
  }
};

// plugin/server/host/attachments.ts
import { buffer } from "node:stream/consumers";

// plugin/server/host/evidence.ts
var MissingApiError = class extends Error {
  missing;
  constructor(missing) {
    super(`this DSH has no ${missing}`);
    this.missing = missing;
  }
};
function resolvePath({ ctx, agent }, path) {
  const [head = "", ...keys] = path.split(".");
  const owner = head === "agent" ? agent : head === "session" ? agent?.session : ctx.get(head);
  return keys.reduce((value, key) => value ? Reflect.get(value, key) : void 0, owner);
}
var needsMissingAgent = ({ agent }, path) => !agent && /^(agent|session)\b(?!\w)/.test(path);
function requireMembers(...paths) {
  return (probe) => paths.find((path) => !needsMissingAgent(probe, path) && resolvePath(probe, path) === void 0);
}
var hookNamesByPrototype = /* @__PURE__ */ new WeakMap();
function getHookNames(prototype) {
  let names = hookNamesByPrototype.get(prototype);
  if (!names) {
    const source = Function.prototype.toString.call(prototype.constructor);
    names = new Set(source.match(/(?<=["'])[a-z]+(?:\/[a-z-]+)+(?=["'])/g));
    hookNamesByPrototype.set(prototype, names);
  }
  return names;
}
function dispatchesHook(owner, hook) {
  if (typeof owner !== "object" || owner === null) return false;
  for (let prototype = Object.getPrototypeOf(owner); prototype; prototype = Object.getPrototypeOf(prototype)) {
    if (getHookNames(prototype).has(hook)) return true;
  }
  return false;
}
function requireHooks(ownerPath, ...hooks) {
  return (probe) => {
    if (needsMissingAgent(probe, ownerPath)) return void 0;
    const owner = resolvePath(probe, ownerPath);
    return hooks.find((hook) => !dispatchesHook(owner, hook));
  };
}
function requireAll(...requirements) {
  return (probe) => requirements.values().map((requirement) => requirement(probe)).find((missing) => missing !== void 0);
}
function requireEither(current, older) {
  return (probe) => {
    const missing = current(probe);
    return missing && older(probe) && missing;
  };
}
function requireIfPresent(path, requirement) {
  return (probe) => resolvePath(probe, path) === void 0 ? void 0 : requirement(probe);
}

// plugin/server/host/attachments.ts
var isFileBlock = (block) => block?.type === "file";
function readAttachedFile(ctx, { attachment }) {
  const attachments = ctx.get("attachments");
  if (!attachments?.readFileStream) throw new MissingApiError("attachments.readFileStream");
  return buffer(attachments.readFileStream(attachment));
}

// plugin/server/host/sessions.ts
var RESUME_ERROR_CODES = {
  "session/not-found": "not-found",
  "session/writer-held": "busy"
};
async function resumeSession(ctx, sessionId) {
  const result = await ctx.get("sessionController")?.resolveAgent(sessionId);
  if (!result) throw new ActionError("unsupported", "This profile can't resume a session.");
  if ("error" in result)
    throw new ActionError(RESUME_ERROR_CODES[result.error.code] ?? "unsupported", result.error.message);
  return result.agent;
}
async function archiveSession(ctx, sessionId) {
  await ctx.get("workspaceRegistry")?.archiveSession(sessionId, { stopActivity: true });
}
var isArchived = (ctx, sessionId) => ctx.get("workspaceRegistry")?.archivedSessionIds.includes(sessionId) ?? false;

// plugin/server/executor/append.ts
import { setImmediate } from "node:timers/promises";
var SLICE_MS = 8;
function appendAtOnce(appendRecord, session, plan) {
  if (plan[0] && plan[0].seq !== session.seq) {
    throw new Error(`the plan starts at seq ${plan[0].seq}, but the log's next seq is ${session.seq}`);
  }
  for (const { type, data, ignorable, surfaceOp, sourceEventSeqs } of plan) {
    if (ignorable) appendRecord(session, type, data);
    else session.append(type, data, { surfaceOp, sourceEventSeqs });
  }
}
async function appendInSlices(appendRecord, session, groups) {
  const firstSeq = groups[0]?.[0]?.seq ?? 0;
  let sliceDeadline = 0;
  for (const group of groups) {
    if (performance.now() > sliceDeadline) {
      await setImmediate();
      sliceDeadline = performance.now() + SLICE_MS;
    }
    const offset = session.seq - (group[0]?.seq ?? session.seq);
    appendAtOnce(appendRecord, session, offset === 0 ? group : shiftEvents2(group, firstSeq, offset));
  }
}

// plugin/server/host/continuation.ts
function hasHostContinue(ctx, session = ctx.get("agents")?.list?.()[0]?.session) {
  return session !== void 0 && readProjection(ctx, session, "conversationContinuation") !== void 0;
}
function preserveHostContinue(ctx, session, keptText) {
  if (!hasHostContinue(ctx, session)) return;
  const { turn, step, retake } = keptText.data;
  session.append("assistant/attempt", { turn, step, stream: [], retake }, {});
}
function listenForHostContinue(ctx, listener) {
  return ctx.on("agent/inbox/claimed", ({ agent, message, turn }) => {
    if (message.source.kind === "retry") listener(agent, turn);
  });
}

// plugin/server/host/forks.ts
var requireSeedingAgents = requireMembers("agents.create", "subagents.list");
var FORK_SEED_REQUIREMENT = requireIfPresent(
  "subagents",
  requireEither(requireMembers("sessionData.create"), requireSeedingAgents)
);
var INHERITED_MARKER = { type: "session/end-seed", data: { inherited: true } };
function buildSeed(parent, before, added) {
  const inherited = Array.from({ length: before }, (_, seq) => getEventAt(parent, seq));
  return [...inherited, ...added.map((event, index) => ({ ...event, seq: before + index, time: Date.now() }))];
}
function interceptForkSeeds(ctx, getCorrectedSeed) {
  function findCorrection(lineage, { inheritedEventCount }) {
    if (lineage?.origin !== "subagent" || !lineage.parentSession || !inheritedEventCount) return void 0;
    const parent = ctx.agents.get(lineage.parentSession)?.session;
    const seed = parent && getCorrectedSeed(parent, inheritedEventCount);
    return seed && { parent, ...seed };
  }
  ctx.inject(["sessionData"], (scope) => {
    const sessionData = scope.get("sessionData");
    scope.effect(
      () => patchMethod(sessionData, "create", (create, header, options, ...rest) => {
        const correction = typeof header === "object" && options && findCorrection(header, options);
        if (!correction) return create(header, options, ...rest);
        const { parent, before, closers } = correction;
        return create(header, {
          ...options,
          seed: buildSeed(parent, before, [INHERITED_MARKER, ...closers]),
          inheritedEventCount: before,
          parentSource: { sessionId: parent.id, endSeq: before }
        });
      })
    );
  });
  ctx.inject(["subagents"], (scope) => {
    if (requireSeedingAgents({ ctx: scope, agent: void 0 })) return;
    scope.effect(
      () => patchMethod(ctx.agents, "create", (create, options) => {
        const correction = options && findCorrection(options.meta, options);
        if (!correction) return create(options);
        const seed = buildSeed(correction.parent, correction.before, correction.closers);
        return create({ ...options, seed, inheritedEventCount: seed.length });
      })
    );
  });
}

// plugin/server/host/state.ts
var getStateContext = getFeatureContext;
function getAgentService(ctx, agent, name2) {
  const presetService = getStateContext(ctx).get("agentPresets")?.serviceFor(agent, name2);
  return presetService ?? getStateContext(ctx).get(name2);
}
async function listActiveReminders(ctx) {
  const catalog = await getStateContext(ctx).get("schedule")?.catalog() ?? [];
  return catalog.filter(({ status }) => status === "active");
}

// plugin/server/host/requirements.ts
var requireLogAccess = requireAll(
  requireHooks("session", "session/event"),
  requireMembers("session.eventAt", "session.append", "session.deriveEventMessage", "session.surface.nodes")
);
var requireStreamHooks = requireAll(requireHooks("agent", "agent/request"), requireHooks("llm", "llm/stream"));
var requireAgentRegistry = requireAll(
  requireHooks("agents", "agent/created"),
  requireMembers("agents.list", "agents.get")
);
var requireProjectionAccess = requireEither(
  requireMembers("sessionProjections.getProjections"),
  requireMembers("sessionProjections.snapshot")
);
var actions = requireAll(
  requireLogAccess,
  requireStreamHooks,
  requireAgentRegistry,
  requireHooks("agent", "agent/pre-step", "agent/turn-stopping"),
  requireHooks("agent.inbox", "agent/inbox/claimed"),
  requireMembers("session.requestHeader", "sessions.flush", "sessionProjections.register"),
  requireMembers("agent.followup", "agent.runMaintenance", "agent.cancel", "agent.whenIdle"),
  requireMembers("agent.inbox.nextTurn", "agent.inbox.nextStep", "agent.inbox.prepend", "agent.inbox.remove"),
  requireIfPresent("agent.model", requireMembers("agent.model.current", "agent.model.select")),
  requireIfPresent("tokenMeter", requireMembers("tokenMeter.measure", "tokenMeter.estimateMessage"))
);
function requirePresetService(service, methods) {
  return ({ ctx, agent }) => {
    const instance = agent && getAgentService(ctx, agent, service);
    const missing = instance && methods.find((method) => Reflect.get(instance, method) === void 0);
    return missing && `${service}.${missing}`;
  };
}
var REQUIREMENTS = {
  keptText: requireAll(
    requireLogAccess,
    requireStreamHooks,
    requireMembers("agents.get"),
    requireEither(requireHooks("agent", "agent/request-finish"), requireHooks("agent", "agent/request-error"))
  ),
  crashRecovery: requireAll(
    requireLogAccess,
    requireStreamHooks,
    requireAgentRegistry,
    requireMembers("sessions.flush", "sessionPersistence.open")
  ),
  actions,
  httpApi: requireMembers("connection.fetch.register", "sessionController.resolveAgent"),
  branch: requireAll(actions, requireMembers("sessionController.fork")),
  slashCommands: requireAll(actions, requireMembers("commands.register")),
  hostContinue: requireAll(actions, requireProjectionAccess),
  planMode: requireAll(requireProjectionAccess, requirePresetService("planMode", ["get", "set"])),
  goal: requireAll(
    requireMembers("agents.withInitiator"),
    requirePresetService("goals", ["get", "create", "edit", "pause", "complete", "block", "clear"])
  ),
  title: requireMembers(
    "sessionTitle.get",
    "sessionTitle.stateFor",
    "sessionTitle.supersede",
    "sessionTitle.appendFallback",
    "sessionTitle.validateResult"
  ),
  // No class dispatches `fs/observed`, so reads.ts checks it on each call of the `read` tool.
  readMarks: requireLogAccess,
  backgroundWork: requireAll(
    requireHooks("agent.inbox", "agent/inbox/inserted"),
    requireIfPresent("jobs", requireMembers("jobs.list", "jobs.kill", "jobs.wait")),
    requireIfPresent(
      "subagents",
      requireEither(
        requireAll(
          requireMembers("subagents.interrupt"),
          requireHooks("subagents.manager", "subagent/start", "subagent/end")
        ),
        requireMembers("subagents.drainChildren")
      )
    )
  ),
  forkedSubagents: requireAll(requireLogAccess, FORK_SEED_REQUIREMENT),
  reminders: requireMembers("schedule.catalog")
};

// plugin/server/host/features.ts
var FEATURE_IDS = [...Object.keys(REQUIREMENTS), "files", "repair"];
var describeReason = (reason) => "missing" in reason ? `this DSH has no ${reason.missing}` : reason.error;
var Features = class {
  #ctx;
  #requirements = new Map(Object.entries(REQUIREMENTS));
  #disabled = /* @__PURE__ */ new Map();
  constructor(ctx) {
    this.#ctx = ctx;
  }
  /** `requirement` is evaluated at each use, since services can be registered and disposed at runtime. */
  setRequirement(id, requirement) {
    this.#requirements.set(id, requirement);
  }
  /** Disables feature `id` until `enable`. If `cause` is a `MissingApiError`, the status reports its `missing` name. */
  disable(id, cause) {
    this.#disabled.set(
      id,
      cause instanceof MissingApiError ? { missing: cause.missing } : { error: getErrorMessage(cause) }
    );
  }
  /** Reverses `disable`. The feature's requirement still applies. */
  enable(id) {
    this.#disabled.delete(id);
  }
  /** Returns `undefined` if the feature is enabled. Without `agent`, the first open session's agent is probed. */
  getDisabledReason(id, agent) {
    const disabled = this.#disabled.get(id);
    if (disabled) return disabled;
    try {
      const ctx = getRootContext(this.#ctx);
      const missing = this.#requirements.get(id)?.({ ctx, agent: agent ?? ctx.get("agents")?.list?.()[0] });
      return missing ? { missing } : void 0;
    } catch (error) {
      return { error: getErrorMessage(error) };
    }
  }
  isEnabled(id, agent) {
    return this.getDisabledReason(id, agent) === void 0;
  }
  listStatuses() {
    const ids = FEATURE_IDS.filter((id) => id !== "hostContinue" || hasHostContinue(this.#ctx));
    return ids.map((id) => {
      const reason = this.getDisabledReason(id);
      return { id, enabled: !reason, ...reason };
    });
  }
};

// plugin/server/plugin.ts
function logWarning(ctx, summary, cause) {
  const message = `dsh-retake: ${summary}: ${getErrorMessage(cause)}`;
  ctx.logger.warn("%s", message);
  process.stderr.write(`${message}
`);
}
function requireFeature({ features }, id, agent) {
  const reason = features.getDisabledReason(id, agent);
  if (reason) throw new ActionError("unsupported", `This is off: ${describeReason(reason)}.`);
}
function createPlugin(ctx, features, { appendPluginRecord, dshHomePath }) {
  const warned = /* @__PURE__ */ new Set();
  const routes = /* @__PURE__ */ new Map();
  return {
    routes,
    addRoute: (name2, handler) => void routes.set(name2, handler),
    ctx,
    root: getRootContext(ctx),
    features,
    journalDirectory: dshHomePath("retake", "journal"),
    getHomePath: (...segments) => dshHomePath("retake", ...segments),
    participants: [],
    toolListeners: [],
    appendPlan: (session, plan) => appendAtOnce(appendPluginRecord, session, plan),
    appendInSlices: (session, groups) => appendInSlices(appendPluginRecord, session, groups),
    warnOnce(summary, cause) {
      if (!warned.has(summary)) logWarning(ctx, summary, cause);
      warned.add(summary);
    }
  };
}

// plugin/server/api/handlers.ts
var MAX_ATTACHMENT_BYTES = 64 * 1024 * 1024;
function addRoutes(plugin, executor) {
  const getSources = (agent) => getCoreSources(plugin.ctx, agent.session);
  function requireRevision(agent, { revision }) {
    if (revision === null || revision === inspectTarget2(getSources(agent), null, []).revision) return;
    throw new ActionError("changed", "The conversation has changed since this action was confirmed.");
  }
  const handleAction = async (agent, request, fields) => {
    const { action } = request;
    if (!action) throw new Error("the route names no action");
    requireFeature(plugin, "actions", agent);
    requireRevision(agent, request);
    if (request.stop && agent.status !== "idle") {
      prepareTask2(getSources(agent), { action });
      await executor.stopTurn(agent);
    }
    const { start, fields: replyFields } = await executor.performTask(agent, { action }, fields);
    const { turn, operation, regenerated } = start;
    return { turn, operation, ...regenerated && { ...regenerated, deferred: true }, ...replyFields };
  };
  for (const route of ["regenerate", "continue", "discard", "restore", "revise", "undo", "redo"])
    plugin.addRoute(route, handleAction);
  plugin.addRoute("context", (agent, { sessionId }) => ({
    sessionId,
    ...listAnchors2(getSources(agent), agent.status !== "idle")
  }));
  plugin.addRoute("inspect", async (agent, { target, selectedTakes, action }) => {
    const hasTarget = action?.kind !== "undo" && action?.kind !== "redo";
    const inspection = inspectTarget2(getSources(agent), hasTarget ? target : null, selectedTakes);
    if (!action) return inspection;
    const text = action.kind === "revise" ? action.text ?? `${inspection.answer ?? ""}…` : action.text;
    const task = { action: { ...action, text } };
    const start = prepareTask2(getSources(agent), task);
    const participantFields = await inspectParticipants(plugin, agent, describeChange(task, start));
    return { ...inspection, operation: start.operation, ...participantFields };
  });
  plugin.addRoute("attachment", async (agent, { target }, { index }) => {
    const { attached } = inspectTarget2(getSources(agent), target, []);
    const block = typeof index === "number" ? attached[index] : void 0;
    if (!isFileBlock(block))
      throw new ActionError("bad-request", "index must name a file attached to the question.");
    if (block.attachment.bytes > MAX_ATTACHMENT_BYTES) {
      throw new ActionError("unsupported", "The file is larger than 64 MiB.");
    }
    return { data: (await readAttachedFile(plugin.ctx, block)).toString("base64") };
  });
  plugin.addRoute("branch", async (agent, request, fields) => {
    requireFeature(plugin, "branch", agent);
    requireRevision(agent, request);
    const { atSeq, path } = planFork2(getSources(agent), request.target, request.selectedTakes);
    const forked = await plugin.ctx.get("sessionController")?.fork({ sessionId: agent.session.id, atSeq });
    if (!forked) throw new ActionError("unsupported", "This profile can't fork a session.");
    try {
      const result = await executor.performTask(
        await resumeSession(plugin.ctx, forked.sessionId),
        { setPath: path },
        fields
      );
      return { sessionId: forked.sessionId, ...result.fields };
    } catch (error) {
      if (error instanceof ActionError && error.code === "nothing-to-do") return { sessionId: forked.sessionId };
      await archiveSession(plugin.ctx, forked.sessionId).catch(
        (cause) => plugin.warnOnce("an unfinished branch was left in the list of sessions", cause)
      );
      throw error;
    }
  });
}

// plugin/server/host/imports.ts
var SESSION_FORMAT = 4;
var importPackage = (name2) => import(`@deepseek-ai/${name2}`);
async function importHost(ctx) {
  const [session, { dshHomePath }] = await Promise.all([importPackage("dsh-session"), importPackage("dsh-home-paths")]);
  const format = session.SESSION_FORMAT_VERSION;
  if (format !== SESSION_FORMAT) {
    throw new Error(`this DSH writes session format ${format}, and dsh-retake knows only format ${SESSION_FORMAT}`);
  }
  const { appendPluginRecord } = session.appendPluginRecord ? session : await importPackage("dsh-session-store").catch(() => session);
  const imports = { appendPluginRecord, dshHomePath };
  const missing = Object.entries(imports).find(([, value]) => typeof value !== "function");
  if (missing) throw new MissingApiError(missing[0]);
  if (!getRootContext(ctx)) throw new MissingApiError("root context");
  return imports;
}
async function getHostVersion() {
  try {
    const { getDshRuntimeVersion } = await importPackage("dsh-app-boot");
    return getDshRuntimeVersion();
  } catch {
    return null;
  }
}

// plugin/server/api/routes.ts
var MAX_BODY_BYTES = 16 * 1024 * 1024;
var HTTP_STATUSES = {
  "bad-request": 400,
  "not-found": 404,
  busy: 409,
  changed: 409,
  compacted: 409,
  "no-images": 422,
  "no-question": 422,
  "nothing-to-do": 409,
  unsupported: 422
};
var createPostRoute = (name2, fetch2) => ({
  path: `/api/session-retry/${name2}`,
  methods: ["POST"],
  requestBody: "buffered",
  fetch: fetch2
});
function createErrorResponse(error, fields) {
  const [code, status] = error instanceof ActionError ? [error.code, HTTP_STATUSES[error.code]] : ["unsupported", 500];
  return Response.json({ ok: false, code, message: getErrorMessage(error), ...fields }, { status });
}
async function readBody(request) {
  const bytes = await request.arrayBuffer();
  if (bytes.byteLength > MAX_BODY_BYTES) throw new ActionError("bad-request", "The body is larger than 16 MiB.");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new ActionError("bad-request", "The body is not UTF-8.");
  }
}
async function handleRequest(ctx, route, handler, request) {
  try {
    const body = await readBody(request);
    const parsed = parseRequest2(route, body);
    const reply = await handler(await resumeSession(ctx, parsed.sessionId), parsed, JSON.parse(body));
    return reply instanceof Response ? reply : Response.json({ ok: true, ...reply });
  } catch (error) {
    return createErrorResponse(error);
  }
}
function registerRoutes(plugin, ctx) {
  const registered = [];
  for (const [route, handler] of plugin.routes) {
    try {
      registered.push(
        ctx.connection.fetch.register(createPostRoute(route, (request) => handleRequest(ctx, route, handler, request)))
      );
    } catch (error) {
      for (const unregister of registered) unregister();
      throw new Error(`${getErrorMessage(error)}. If dsh-session-retry is installed, remove it`);
    }
  }
}
function registerStatusRoute(ctx, features) {
  const getStatus = async () => Response.json({ ok: true, hostVersion: await getHostVersion(), features: features.listStatuses() });
  ctx.connection.fetch?.register?.(createPostRoute("status", getStatus));
}

// plugin/server/executor/index.ts
import { setTimeout as setTimeout2 } from "node:timers/promises";

// plugin/server/executor/operation.ts
import { setImmediate as setImmediate2 } from "node:timers/promises";

// plugin/server/host/inbox.ts
var isPluginMessage = ({ source }) => source.kind === "retake" || source.retake !== void 0;
var isUserMessage = (message) => message.source.kind === "user" && !isPluginMessage(message);
var countQueuedPrompts = ({ inbox }) => inbox.nextTurn.length + inbox.nextStep.filter(isUserMessage).length;
function removePluginMessages({ inbox }) {
  for (const { id } of [...inbox.nextTurn, ...inbox.nextStep].filter(isPluginMessage)) inbox.remove(id);
}
var createPlaceholder = (message, idSuffix = "") => ({
  ...message,
  id: message.id + idSuffix,
  content: [],
  source: { kind: "retake" }
});
function cancelClaim({ inbox }, message) {
  inbox.prepend("next-turn", createPlaceholder(message));
  inbox.remove(message.id);
}
function startTurn(agent, message) {
  if (agent.inbox.nextTurn.length === 0) agent.followup(message);
  else {
    agent.inbox.prepend("next-turn", message);
    agent.followup(createPlaceholder(message, "-wake"));
  }
  removePluginMessages(agent);
  cancelClaim(agent, message);
}
function requeueMessages({ inbox }, messages) {
  for (const message of messages.toReversed())
    inbox.prepend(isUserMessage(message) ? "next-turn" : "next-step", message);
}

// plugin/server/host/system-prompt.ts
import { randomUUID as randomUUID2 } from "node:crypto";
function clearOrphanedPromptUpdates(session, { turn, step }, planStart) {
  const { nodes, systemNodes = [] } = session.surface;
  const followsRemoval = (seq) => (nodes[nodes.indexOf(seq) - 1] ?? -1) >= planStart;
  if (!systemNodes.some(({ seq, isEmpty }) => !isEmpty && followsRemoval(seq))) return;
  const message = { id: randomUUID2(), role: "system", content: [], source: { kind: "system-prompt" } };
  session.append("system/message", { turn, step, message }, { surfaceOp: "append" });
}

// plugin/server/host/model.ts
async function findLoggedRoute(root, agent, selected) {
  const { config, adapterDefaults = {} } = agent.session.requestHeader() ?? { config: selected };
  if (config.provider === selected.provider && config.model === selected.model) return void 0;
  const explicitFields = Object.entries(config).filter(([key]) => !(key in adapterDefaults));
  const logged = { provider: config.provider, model: config.model, ...Object.fromEntries(explicitFields) };
  try {
    await root.get("llm")?.resolveCallConfig(logged);
    return logged;
  } catch {
    return void 0;
  }
}
async function keepRouteInRequest(root, agent, selected) {
  return agent.model ? selected : await findLoggedRoute(root, agent, selected) ?? selected;
}
async function prepareTurnOnLoggedRoute(root, agent) {
  const selected = agent.model?.current();
  const logged = selected && await findLoggedRoute(root, agent, selected);
  return (startTurn2) => {
    const current = agent.model?.current();
    if (logged) agent.model?.select(logged);
    startTurn2();
    if (logged && current) agent.model?.select(current);
  };
}

// plugin/server/executor/no-request-turn.ts
function installNoRequestTurn(hooks) {
  const { agent, root } = hooks;
  const { message } = hooks.start;
  const stepMessages = [];
  const secondStepMessage = createPlaceholder(message, "-end");
  let pausedQueueLength = 0;
  const hasNewInput = () => countQueuedPrompts(agent) !== pausedQueueLength || pausedQueueLength === 0 && agent.inbox.nextStep.length > 0;
  hooks.addHook("agent/pre-step", async (payload, next) => {
    if (payload.agent !== agent) return next();
    const others = payload.messages.filter((other) => !isPluginMessage(other));
    if (payload.step > 1) {
      requeueMessages(agent, others);
      return hasNewInput() ? { kind: "enter", messages: [] } : { kind: "reject" };
    }
    const isTriggeredByUs = others.length < payload.messages.length;
    const needsOwnTurn = (other) => !isTriggeredByUs || isUserMessage(other);
    requeueMessages(agent, others.filter(needsOwnTurn));
    await hooks.listener.onStepProposed();
    stepMessages.push(message, ...others.filter((other) => !needsOwnTurn(other)));
    return { kind: "enter", messages: stepMessages };
  });
  hooks.addHook("agent/request", async (payload, next) => {
    if (!hooks.isFirstStep(payload)) return next();
    stepMessages.shift();
    const config = await keepRouteInRequest(root, agent, await next());
    if (!payload.signal.aborted) await hooks.commitInStep({ at: payload, admitted: [], added: [] });
    return config;
  });
  hooks.addHook("llm/stream", (options, next) => isStepRequest(agent.session, options) ? createEmptyStream() : next());
  hooks.addHook("agent/turn-stopping", (payload) => {
    if (payload.agent !== agent) return void 0;
    agent.inbox.prepend("next-step", secondStepMessage);
    return true;
  });
  hooks.addHook("agent/inbox/claimed", (claim) => {
    if (claim.agent === agent && claim.message.id === secondStepMessage.id) cancelClaim(agent, secondStepMessage);
  });
  return async () => {
    const runOnLoggedRoute = await prepareTurnOnLoggedRoute(root, agent);
    if (hooks.isRemoved || hooks.hasTurnStarted || agent.status !== "idle") return;
    pausedQueueLength = countQueuedPrompts(agent);
    runOnLoggedRoute(() => startTurn(agent, message));
  };
}
async function* createEmptyStream() {
  yield { type: "finish", reason: { kind: "stop" } };
}

// plugin/server/host/compaction.ts
function deferCompaction(root, session) {
  const rejectSummary = (options, next) => {
    if (options.sessionId !== session.id || options.purpose !== "compaction") return next();
    throw new Error("dsh-retake: compaction is deferred until the replaced answer is removed from the context");
  };
  const stopRejecting = root.on("llm/stream", rejectSummary, { prepend: true });
  const meter = root.get("tokenMeter");
  if (meter && deferredSessions.size === 0) {
    unpatchMeter = patchMethod(meter, "measure", (measure, measured, ...rest) => {
      const measurement = measure(measured, ...rest);
      return deferredSessions.has(measured) ? { ...measurement, totalTokens: 0 } : measurement;
    });
  }
  deferredSessions.add(session);
  return () => {
    stopRejecting();
    deferredSessions.delete(session);
    if (deferredSessions.size === 0) unpatchMeter?.();
  };
}
var deferredSessions = /* @__PURE__ */ new Set();
var unpatchMeter;

// plugin/server/executor/request-turn.ts
function installRequestTurn(hooks) {
  const { agent, root } = hooks;
  const { admitsMessage, removesMessages, message } = hooks.start;
  let stepMessages = [];
  hooks.addHook("agent/pre-step", async (payload, next) => {
    if (!hooks.isFirstStep(payload)) return next();
    requeueMessages(agent, payload.messages.filter(isUserMessage));
    const claimed = payload.messages.filter(
      (other) => !isUserMessage(other) && (admitsMessage || !isPluginMessage(other))
    );
    if (admitsMessage && !claimed.some(isPluginMessage)) claimed.push(message);
    payload.messages.splice(0, Infinity, ...claimed);
    const resumeCompaction = removesMessages ? deferCompaction(root, agent.session) : void 0;
    const decision = await next().finally(resumeCompaction);
    if (decision.kind !== "enter") return decision;
    stepMessages = admitsMessage ? [...decision.messages] : [message, ...decision.messages];
    return { ...decision, messages: stepMessages };
  });
  hooks.addHook("agent/request", async (payload, next) => {
    const config = await next();
    const admittedCount = stepMessages.findIndex(isPluginMessage) + 1;
    if (admittedCount === 0 || !hooks.isFirstStep(payload) || payload.signal.aborted) return config;
    const added = [...stepMessages];
    const admitted = stepMessages.splice(0, admittedCount);
    await hooks.commitInStep({ at: payload, admitted: admitsMessage ? admitted : [], added });
    return config;
  });
  return () => startTurn(agent, message);
}

// plugin/server/executor/turn-hooks.ts
var TurnHooks = class {
  root;
  agent;
  start;
  listener;
  hasTurnStarted = false;
  isRemoved = false;
  #hasOpenedStep = false;
  #disposers = [];
  constructor(root, agent, start, listener) {
    this.root = root;
    this.agent = agent;
    this.start = start;
    this.listener = listener;
    const stopListening = root.on("session/event", (session, { type, data }) => {
      if (session !== agent.session) return;
      if (type === "turn/start") this.hasTurnStarted = true;
      if (type === "turn/end") listener.onTurnEnded(data.reason);
    });
    this.#disposers.push(stopListening);
  }
  addHook(name2, hook) {
    this.#disposers.push(this.root.on(name2, hook, { prepend: true }));
  }
  isFirstStep(payload) {
    return payload.agent === this.agent && payload.step === 1 && !this.#hasOpenedStep;
  }
  async commitInStep(step) {
    await this.listener.onStepOpened(step);
    this.#hasOpenedStep = true;
  }
  removeHooks() {
    this.isRemoved = true;
    for (const dispose of this.#disposers.splice(0)) dispose();
  }
};

// plugin/server/executor/operation.ts
var createBusyError = () => new ActionError("busy", "A turn is running.");
async function yieldToEventLoop() {
  await setImmediate2();
  await setImmediate2();
}
async function requireNoMaintenance(agent) {
  try {
    await agent.runMaintenance(async () => {
    });
  } catch {
    throw createBusyError();
  }
}
var OperationContext = class {
  transactions;
  /** The participants' fields of the reply. */
  replyFields = {};
  #plugin;
  #agent;
  #task;
  #requestFields;
  #start;
  /** The last message of the context when the operation was planned. */
  #lastNode;
  #turn;
  constructor(plugin, agent, task, requestFields = {}) {
    this.#plugin = plugin;
    this.#agent = agent;
    this.#task = task;
    this.#requestFields = requestFields;
    this.transactions = new Transactions(plugin);
  }
  /** Plans the operation at the first call. Throws `ActionError` if the core rejects it. */
  getStart() {
    if (!this.#start) {
      this.#start = prepareTask2(getCoreSources(this.#plugin.ctx, this.#agent.session), this.#task);
      this.#lastNode = this.#agent.session.surface.nodes.at(-1);
    }
    return this.#start;
  }
  async prepareTurn(followsReconciliation) {
    const agent = this.#agent;
    const requireIdleAgent = async () => {
      if (this.#turn) return;
      await requireNoMaintenance(agent);
      if (agent.status !== "idle") throw createBusyError();
    };
    if (followsReconciliation && agent.inbox.nextTurn.length === 0) await agent.whenIdle();
    await requireIdleAgent();
    const start = this.getStart();
    await this.transactions.prepareParticipants(agent, describeChange(this.#task, start), this.#requestFields);
    await requireIdleAgent();
    const { writesFiles } = this.transactions;
    return { makesRequest: !start.isNoRequest, suspendsTakes: start.suspendsTakes, isLong: start.isLong, writesFiles };
  }
  isAgentUnchanged() {
    return this.#agent.status === "idle" && this.#agent.session.surface.nodes.at(-1) === this.#lastNode;
  }
  installHooks(listener) {
    const hooks = new TurnHooks(this.#plugin.root, this.#agent, this.getStart(), listener);
    this.#turn = { hooks, wakeAgent: hooks.start.isNoRequest ? installNoRequestTurn(hooks) : installRequestTurn(hooks) };
  }
  removeHooks() {
    this.#turn?.hooks.removeHooks();
  }
  async wakeAgent(waitsForIdle) {
    if (waitsForIdle) {
      await this.#agent.whenIdle();
      if (this.#turn?.hooks.isRemoved || this.#turn?.hooks.hasTurnStarted) return;
      removePluginMessages(this.#agent);
    }
    await this.#turn?.wakeAgent();
  }
  async appendPlan({ at, admitted, added }) {
    const [plugin, { session }] = [this.#plugin, this.#agent];
    const kinds = added.map(({ source }) => source.kind);
    const createPlan = () => commitTask2(getCoreSources(plugin.ctx, session), this.#task, at, admitted, kinds);
    this.transactions.runStage("markTurn");
    const planStartSeq = session.seq;
    if (this.getStart().isLong) {
      await yieldToEventLoop();
      const planJson = createPlan();
      await yieldToEventLoop();
      await plugin.appendInSlices(session, JSON.parse(planJson));
    } else plugin.appendPlan(session, JSON.parse(createPlan()).flat());
    try {
      clearOrphanedPromptUpdates(session, at, planStartSeq);
    } catch (error) {
      plugin.warnOnce("an update of the system prompt stayed after its take was removed", error);
    }
    this.transactions.runStage("commit");
  }
};

// plugin/server/executor/session-executor.ts
import { setImmediate as setImmediate3 } from "node:timers/promises";

// plugin/server/executor/intent-file.ts
import { rmSync, writeFileSync } from "node:fs";
import { readFile as readFile2 } from "node:fs/promises";
import { join as join2 } from "node:path";

// plugin/server/directories.ts
import { mkdirSync, readdirSync } from "node:fs";
var createPrivateDirectory = (path) => mkdirSync(path, { recursive: true, mode: 448 });
function listNames(directory) {
  try {
    return readdirSync(directory);
  } catch {
    return [];
  }
}

// plugin/server/journal/file.ts
import { createHash } from "node:crypto";
import { mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
var WRITE_INTERVAL_MS = 100;
var JOURNAL_EXTENSION = ".jsonl";
var getFileNamePrefix = (sessionId) => createHash("sha256").update(sessionId).digest("hex").slice(0, 32);
var JournalFile = class {
  #directory;
  #createHeader;
  #onError;
  #attempt = 0;
  /** The indexes of this attempt's blocks that have streamed text. */
  #streamedBlocks = /* @__PURE__ */ new Set();
  #pendingEntries = [];
  #lastEntry;
  #timer;
  #writeQueue = Promise.resolve();
  #file;
  #path;
  #isStopped = false;
  constructor(directory, createHeader, onError) {
    this.#directory = directory;
    this.#createHeader = createHeader;
    this.#onError = onError;
  }
  startAttempt() {
    this.#attempt++;
    this.#streamedBlocks.clear();
    this.#lastEntry = void 0;
  }
  appendChunk(chunk) {
    const { type, index = 0 } = chunk;
    if (type === "text-delta") this.#appendText(index, chunk.text ?? "");
    else if (chunk.block?.type === "text" && !this.#streamedBlocks.has(index))
      this.#appendText(index, chunk.block.text ?? "");
  }
  /** Writes the pending entries and closes the file, which remains for recovery. */
  async close() {
    this.#flushEntries();
    await this.#closeHandle();
  }
  async deleteFile() {
    this.#isStopped = true;
    await this.#closeHandle();
    if (this.#path) await rm(this.#path, { force: true }).catch(this.#onError);
  }
  #appendText(block, text) {
    if (this.#lastEntry?.[1] === block) {
      this.#lastEntry[2] += text;
    } else if (text && !this.#isStopped) {
      this.#lastEntry = [this.#attempt, block, text];
      this.#pendingEntries.push(this.#lastEntry);
      this.#streamedBlocks.add(block);
      this.#timer ??= setTimeout(() => this.#flushEntries(), WRITE_INTERVAL_MS).unref();
    }
  }
  #flushEntries() {
    const lines = this.#pendingEntries.map((entry) => `${JSON.stringify(entry)}
`).join("");
    clearTimeout(this.#timer);
    this.#timer = this.#lastEntry = void 0;
    this.#pendingEntries = [];
    if (!lines) return;
    this.#writeQueue = this.#writeQueue.then(() => this.#appendLines(lines)).catch((error) => {
      this.#isStopped = true;
      this.#onError(error);
    });
  }
  async #appendLines(lines) {
    if (this.#isStopped) return;
    if (this.#file) return this.#file.appendFile(lines);
    const header = this.#createHeader();
    const path = join(
      this.#directory,
      `${getFileNamePrefix(header.sessionId)}-${header.turn}-${header.step}${JOURNAL_EXTENSION}`
    );
    await mkdir(this.#directory, { recursive: true, mode: 448 });
    this.#file = await open(path, "w", 384);
    this.#path = path;
    await this.#file.appendFile(`${JSON.stringify(header)}
${lines}`);
  }
  async #closeHandle() {
    clearTimeout(this.#timer);
    await this.#writeQueue;
    this.#isStopped = true;
    await this.#file?.close().catch(this.#onError);
  }
};

// plugin/server/executor/intent-file.ts
var getIntentDirectory = (plugin) => plugin.getHomePath("parked");
var getIntentPath = (plugin, sessionId) => join2(getIntentDirectory(plugin), `${getFileNamePrefix(sessionId)}-session`);
function writeIntentFile(plugin, sessionId) {
  createPrivateDirectory(getIntentDirectory(plugin));
  writeFileSync(getIntentPath(plugin, sessionId), sessionId, { mode: 384 });
}
function deleteIntentFile(plugin, sessionId) {
  rmSync(getIntentPath(plugin, sessionId), { force: true });
}
async function listSessionsWithIntent(plugin) {
  const directory = getIntentDirectory(plugin);
  const names = listNames(directory);
  const ids = await Promise.all(names.map((name2) => readFile2(join2(directory, name2), "utf8").catch(() => "")));
  return ids.filter((id) => id !== "");
}

// plugin/server/executor/recovery.ts
import { existsSync } from "node:fs";
import { readFile as readFile3, rm as rm2, stat } from "node:fs/promises";
import { join as join3 } from "node:path";
var MAX_EMPTY_JOURNAL_AGE_MS = 1e3;
async function recoverJournals(plugin, prefix, recoverJournal) {
  const names = listNames(plugin.journalDirectory);
  for (const name2 of names.filter((name3) => name3.startsWith(prefix) && name3.endsWith(JOURNAL_EXTENSION))) {
    const path = join3(plugin.journalDirectory, name2);
    try {
      const journal = await readFile3(path, "utf8");
      const header = readJournalHeader2(journal);
      if (header ? await recoverJournal(header, journal) : await isAbandoned(path)) await rm2(path, { force: true });
    } catch (error) {
      if (existsSync(path)) plugin.warnOnce(`the text in ${path} was not recovered`, error);
    }
  }
}
async function isAbandoned(path) {
  return Date.now() - (await stat(path)).mtimeMs > MAX_EMPTY_JOURNAL_AGE_MS;
}
async function recoverStoredJournal({ ctx }, header, journal) {
  const stored = await ctx.sessionPersistence.open(header.sessionId, "write").catch((error) => {
    if (error.name === "SessionAlreadyOwnedError") return false;
    if (error.name === "SessionPersistenceNotFoundError") return !(header.log && existsSync(header.log));
    throw error;
  });
  if (typeof stored === "boolean") return stored;
  try {
    const { events } = await stored.read();
    const time = events.at(-1)?.time ?? Date.now();
    await stored.append(planRecovery2(createStoredLog(events), journal).map((event) => ({ ...event, time })));
    return true;
  } finally {
    await stored.close();
  }
}
async function recoverLiveJournals(plugin, agent) {
  const { session } = agent;
  await recoverJournals(plugin, getFileNamePrefix(session.id), async (_header, journal) => {
    if (agent.status !== "idle" || !plugin.features.isEnabled("crashRecovery", agent)) return false;
    plugin.appendPlan(session, planRecovery2(createLiveLog(session), journal));
    await plugin.ctx.sessions.flush(session);
    return true;
  });
  if (agent.status === "idle" && plugin.features.isEnabled("actions", agent)) removePluginMessages(agent);
}
async function recoverSessionsWithIntent(plugin, executor) {
  for (const sessionId of await listSessionsWithIntent(plugin)) {
    try {
      const agent = await resumeSession(plugin.ctx, sessionId).catch((error) => {
        if (!(error instanceof ActionError)) throw error;
        if (error.code === "not-found") deleteIntentFile(plugin, sessionId);
      });
      if (agent) await executor.recoverSession(agent, { isResumed: false, hasIntentFile: true });
    } catch (error) {
      plugin.warnOnce("a session with an interrupted action was not recovered", error);
    }
  }
}
async function recoverAtStartup(plugin, executor) {
  const { ctx } = plugin;
  const recoverSession = (agent, isResumed) => executor.recoverSession(agent, { isResumed, hasIntentFile: false }).catch((error) => plugin.warnOnce("a resumed session was not recovered", error));
  ctx.on("agent/created", ({ agent }) => recoverSession(agent, true));
  const recovered = (async () => {
    for (const participant of plugin.participants) {
      await participant.recoverAtStartup?.().catch((error) => plugin.warnOnce("recovery at startup failed", error));
    }
    await Promise.all(ctx.agents.list?.().map((agent) => recoverSession(agent, false)) ?? []);
    if (!plugin.features.isEnabled("crashRecovery")) return;
    await recoverJournals(plugin, "", (header, journal) => recoverStoredJournal(plugin, header, journal));
  })();
  const stopDelaying = ctx.on("connection/request", (_request, _response, next) => recovered.then(next), {
    global: true
  });
  await recovered.finally(stopDelaying);
}

// plugin/server/executor/session-executor.ts
function createAbortError(reason, { error, turnError }) {
  const errors = {
    busy: createBusyError,
    stopped: () => new ActionError("busy", "The action was stopped."),
    disabled: () => new ActionError("unsupported", "dsh-retake was disabled."),
    turnEnded: () => new ActionError("unsupported", turnError ?? "The host ended the turn before the action ran."),
    effectFailed: () => error
  };
  return errors[reason]();
}
function getTurnOutcome(reason) {
  if (reason?.reason?.kind === "disposed") return "disposed";
  return reason?.kind === "aborted" ? "stopped" : "finished";
}
var SessionExecutor = class {
  #plugin;
  #agent;
  /** Holds this executor while it has operations. */
  #activeExecutors;
  #entries = /* @__PURE__ */ new Map();
  #disabled = Promise.withResolvers();
  #state = INITIAL_EXECUTOR;
  #nextId = 0;
  constructor(plugin, agent, activeExecutors) {
    this.#plugin = plugin;
    this.#agent = agent;
    this.#activeExecutors = activeExecutors;
  }
  /** Sends the event that starts an operation, and resolves with the operation's outcome. */
  runOperation(createEvent, context) {
    return new Promise((onOutcome) => this.dispatchEvent(createEvent(this.#addEntry({ context, onOutcome }))));
  }
  /** Resolves when the session has the old path or the new one, and needs no more from the plugin. */
  disableOperations() {
    this.dispatchEvent({ type: "disabled" });
    return this.#disabled.promise;
  }
  /** It is re-entrant: an effect may dispatch an event before the next effect runs. */
  dispatchEvent(event) {
    const [state, effects] = handleEvent2(this.#state, event);
    this.#state = state;
    for (const effect of effects) {
      try {
        if ("id" in effect) this.#performOperationEffect(effect);
        else this.#performSessionEffect(effect);
      } catch (error) {
        this.#plugin.warnOnce(`the effect ${effect.type} of an action failed`, error);
      }
    }
  }
  #addEntry(entry) {
    this.#entries.set(++this.#nextId, entry);
    this.#activeExecutors.add(this);
    return this.#nextId;
  }
  #performSessionEffect(effect) {
    const [plugin, agent] = [this.#plugin, this.#agent];
    switch (effect.type) {
      case "checkContext":
        this.dispatchEvent({ type: "contextChecked", status: this.#checkContext(effect.isTurnEnding) });
        break;
      case "writeIntentFile":
        writeIntentFile(plugin, agent.session.id);
        break;
      case "deleteIntentFile":
        deleteIntentFile(plugin, agent.session.id);
        break;
      case "cancelTurn":
        agent.cancel(effect.cause === "user" ? { kind: "user" } : { kind: "hook", reason: "dsh-retake was disabled" }, {
          keepInbox: true
        });
        break;
      case "finishDisabling":
        this.#disabled.resolve();
        break;
      default:
        effect;
    }
  }
  #performOperationEffect(effect) {
    const [plugin, agent, { id }] = [this.#plugin, this.#agent, effect];
    const entry = this.#entries.get(id);
    if (!entry) return;
    const { context } = entry;
    const awaitEffect = (run) => void this.#awaitEffect(id, entry, run);
    switch (effect.type) {
      case "prepare":
        context?.prepareTurn(effect.followsReconciliation).then(
          (traits) => this.dispatchEvent({ type: "prepared", id, traits }),
          (error) => this.#reportFailure({ type: "failed", id }, entry, error)
        );
        break;
      case "checkIdle":
        this.dispatchEvent({ type: context?.isAgentUnchanged() ? "completed" : "failed", id });
        break;
      case "installHooks":
        context?.installHooks(this.#createTurnListener(id, entry));
        break;
      case "removeHooks":
        context?.removeHooks();
        break;
      case "begin":
        context?.transactions.runStage("begin");
        break;
      case "wake":
        context?.wakeAgent(effect.waitsForIdle).catch((error) => this.#reportFailure({ type: "wakeFailed", id }, entry, error));
        break;
      case "append":
        awaitEffect(() => entry.openStep && context?.appendPlan(entry.openStep));
        break;
      case "stopWork":
        awaitEffect(() => context?.transactions.runAsyncStage((transaction) => transaction.stopWork?.()));
        break;
      case "flush":
        awaitEffect(() => this.#flushLog());
        break;
      case "restoreFiles":
        awaitEffect(async () => {
          if (!context) return;
          context.replyFields = await context.transactions.runAsyncStage(
            (transaction) => transaction.restoreFiles?.(effect.isFlushed)
          );
        });
        break;
      case "abort":
        awaitEffect(async () => {
          await Promise.resolve();
          await context?.transactions.runAsyncStage((transaction) => transaction.abort?.());
        });
        break;
      case "resumeHook":
        if (effect.failsTurn) entry.pausedHook?.reject(entry.error);
        else entry.pausedHook?.resolve();
        break;
      case "recoverHostState":
        for (const participant of plugin.participants) participant.recoverSession?.(agent);
        break;
      case "recoverText":
        awaitEffect(() => recoverLiveJournals(plugin, agent));
        break;
      case "resolve":
        entry.onOutcome({ isSaved: effect.isSaved });
        break;
      case "reject":
        entry.onOutcome({ error: createAbortError(effect.reason, entry) });
        break;
      case "dispose":
        entry.pausedHook?.resolve();
        this.#entries.delete(id);
        if (this.#entries.size === 0) this.#activeExecutors.delete(this);
        break;
      default:
        effect;
    }
  }
  async #awaitEffect(id, entry, run) {
    try {
      await run();
    } catch (error) {
      return this.#reportFailure({ type: "failed", id }, entry, error);
    }
    this.dispatchEvent({ type: "completed", id });
  }
  #reportFailure(event, entry, error) {
    entry.error = error;
    if (!(error instanceof ActionError)) this.#plugin.warnOnce("an action or its recovery failed", error);
    this.dispatchEvent(event);
  }
  #createTurnListener(id, entry) {
    const pauseHook = (type) => {
      if (!this.#entries.has(id)) return Promise.resolve();
      entry.pausedHook = Promise.withResolvers();
      this.dispatchEvent({ type, id });
      return entry.pausedHook.promise;
    };
    return {
      onStepProposed: () => pauseHook("stepProposed"),
      onStepOpened(step) {
        entry.openStep = step;
        return pauseHook("stepOpened");
      },
      onTurnEnded: (reason) => {
        entry.turnError = reason?.error?.message;
        this.dispatchEvent({ type: "turnEnded", id, outcome: getTurnOutcome(reason) });
      }
    };
  }
  #checkContext(isTurnEnding) {
    const [plugin, agent] = [this.#plugin, this.#agent];
    try {
      if (!(isTurnEnding || agent.status === "idle") || !plugin.features.isEnabled("actions", agent)) return "unknown";
      if (!needsReconciliation2(getCoreSources(plugin.ctx, agent.session))) return "consistent";
      const context = new OperationContext(plugin, agent, "reconcile");
      context.getStart();
      return { inconsistent: this.#addEntry({ context, onOutcome: () => {
      } }) };
    } catch (error) {
      plugin.warnOnce("a session was not reconciled", error);
      return "unknown";
    }
  }
  async #flushLog() {
    await setImmediate3();
    await this.#plugin.root.get("sessions")?.flush(this.#agent.session);
  }
};

// plugin/server/executor/index.ts
var DISABLE_TIMEOUT_MS = 2e3;
var Executor = class {
  #plugin;
  #executors = /* @__PURE__ */ new WeakMap();
  #activeExecutors = /* @__PURE__ */ new Set();
  #isDisabled = false;
  constructor(plugin) {
    this.#plugin = plugin;
    plugin.ctx.effect(() => () => this.#disableExecutors());
    listenForHostContinue(plugin.ctx, (agent, turn) => this.#adoptHostContinue(agent, turn));
  }
  /** Resolves once the plan is in the log and, for an operation that makes no request, on disk. */
  async performTask(agent, task, fields) {
    const plugin = this.#plugin;
    requireFeature(plugin, "actions", agent);
    if (isArchived(plugin.ctx, agent.session.id)) {
      throw new ActionError("unsupported", "The session is archived. Restore it first.");
    }
    const context = new OperationContext(plugin, agent, task, fields);
    const isIdle = agent.status === "idle";
    const outcome = await this.#getExecutor(agent).runOperation((id) => ({ type: "requested", id, isIdle }), context);
    if ("error" in outcome) throw outcome.error;
    return { start: context.getStart(), fields: { ...context.replyFields, ...!outcome.isSaved && { saved: false } } };
  }
  /** Stops a running turn, and resolves when the agent is idle. */
  async stopTurn(agent) {
    this.#getExecutor(agent).dispatchEvent({ type: "stopRequested" });
    await agent.whenIdle();
  }
  /** Resolves once any reconciliation that is due has the agent's next turn, ahead of any question. */
  async recoverSession(agent, options) {
    await this.#getExecutor(agent).runOperation((id) => ({ type: "recover", id, ...options }));
  }
  #getExecutor(agent) {
    const executor = this.#executors.get(agent) ?? new SessionExecutor(this.#plugin, agent, this.#activeExecutors);
    this.#executors.set(agent, executor);
    if (this.#isDisabled && !this.#activeExecutors.has(executor)) void executor.disableOperations();
    return executor;
  }
  /** The host would send a context that ends in kept text, so its turn gets our instruction to continue. */
  #adoptHostContinue(agent, turn) {
    const plugin = this.#plugin;
    if (!plugin.features.isEnabled("hostContinue", agent)) return;
    try {
      const action = {
        kind: "continue",
        target: { turn: turn - 1 },
        later: "keep",
        text: null,
        hint: null,
        attachments: null,
        selectedTakes: []
      };
      const context = new OperationContext(plugin, agent, { action });
      if (!context.getStart().admitsMessage) return;
      void this.#getExecutor(agent).runOperation((id) => ({ type: "hostContinued", id }), context);
    } catch (error) {
      if (!(error instanceof ActionError)) plugin.warnOnce("the host's Continue got no instruction", error);
    }
  }
  async #disableExecutors() {
    this.#isDisabled = true;
    const finished = Promise.all([...this.#activeExecutors].map((executor) => executor.disableOperations()));
    await Promise.race([finished, setTimeout2(DISABLE_TIMEOUT_MS, void 0, { ref: false })]);
  }
};

// plugin/server/files/index.ts
import { dirname as dirname3 } from "node:path";

// plugin/server/host/files.ts
var isSubagent = (session) => session.header.origin === "subagent";
var isInBackground = (result) => result?.value?.kind === "background" || result?.value?.kind === "promoted";
var isApproved = (outcome) => String(outcome).startsWith("allowed");
var DESCRIPTIVE_ARGUMENTS = ["command", "file_path", "path", "description", "code"];
var isToolEvent = ({ type }) => type.startsWith("tool/");
var INTENT_HOOKS = ["fs/write-intent", "fs/edit-intent", "fs/delete-intent"];
var getExpectedHooks = (tool) => tool === "write" || tool === "edit" ? ["tools/execute", `fs/${tool}-intent`] : ["tools/execute"];
var getHost = getFeatureContext;
var getFileSystem = (ctx, agent) => getHost(agent.ctx ?? ctx).get("fs");
var FILES_REQUIREMENT = requireAll(
  requireMembers("agents.get", "sessions.flush", "sessionPersistence.open", "sessionPersistence.stat"),
  requireMembers("session.eventAt"),
  requireHooks("agent", "agent/turn-stopping"),
  requireIfPresent("fs", requireMembers("fs.processPath", "fs.processPathFromHostPath")),
  requireIfPresent("workingDirectory", requireMembers("workingDirectory.get")),
  requireIfPresent("approval", requireHooks("approval", "approval/request"))
);
var getWorkingDirectory = (ctx, session) => getHost(ctx).get("workingDirectory")?.get(session) ?? session.header.cwd ?? process.cwd();
var isOnOtherMachine = (ctx, session) => getHost(ctx).get("workingDirectory")?.host?.(session) !== void 0;
function getEnvironmentDirectories(ctx, session, iterateNewestFirst2) {
  const host = getHost(ctx);
  const environments = host.get("workspaceRegistry")?.environments;
  if (!environments || !host.get("sandboxPolicy")?.resolve?.({ session }).additionalWritableRoots?.length) return [];
  const id = iterateNewestFirst2().find(({ type }) => type === "environment/change")?.data.id;
  return (id ? environments.get(id)?.resources ?? [] : []).slice(1).map(({ path }) => path);
}
function locateSession(ctx, session) {
  const persistence = getHost(ctx).get("sessionPersistence");
  const log = persistence?.locate?.(session.header).path;
  return log === void 0 ? { persistenceId: persistence?.persistenceId } : { log };
}
var getPersistenceId = (ctx) => getHost(ctx).get("sessionPersistence")?.persistenceId;
async function mayHaveSession(ctx, sessionId) {
  try {
    const [agents, persistence] = [getHost(ctx).get("agents"), getHost(ctx).get("sessionPersistence")];
    return !persistence || agents?.get(sessionId) !== void 0 || await persistence.stat(sessionId) !== void 0;
  } catch {
    return true;
  }
}
async function readStoredEvents(ctx, sessionId) {
  const opening = getHost(ctx).get("sessionPersistence")?.open(sessionId, "read");
  const stored = await opening?.catch((error) => {
    if (error.name !== "SessionPersistenceNotFoundError") throw error;
  });
  try {
    return (await stored?.read())?.events;
  } finally {
    await stored?.close();
  }
}
function deferEditedFilesSnapshot(root, session) {
  const { events } = root;
  const listener = events?._hooks?.["session/event"]?.find(({ ctx }) => ctx.fiber?.name === "workspace-changes");
  if (!listener) return () => {
  };
  let turnStart;
  const removePatch = patchMethod(listener, "callback", (original, source, event) => {
    if (!turnStart && source === session && event.type === "turn/start") turnStart = event;
    else original(source, event);
  });
  return (shouldDeliver) => {
    removePatch();
    if (shouldDeliver && turnStart) listener.callback(session, turnStart);
  };
}
async function importSchemastery() {
  return (await importPackage("schemastery")).default;
}

// plugin/server/files/connection.ts
import { Worker } from "node:worker_threads";
var STOP_TIMEOUT_MS = 3e3;
function waitWithTimeout(work, milliseconds, signal) {
  const { promise, resolve: resolve5 } = Promise.withResolvers();
  const [onDone, onTimeout] = [() => resolve5(true), () => resolve5(false)];
  const timer = setTimeout(onTimeout, signal?.aborted ? 0 : milliseconds);
  signal?.addEventListener("abort", onTimeout);
  work.then(onDone, onDone);
  return promise.finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", onTimeout);
  });
}
var WorkerConnection = class {
  #script;
  #data;
  #reportWarning;
  #pendingReplies = /* @__PURE__ */ new Map();
  #worker;
  #requestCount = 0;
  #isStopped = false;
  constructor(script, data, warn) {
    this.#script = script;
    this.#data = data;
    this.#reportWarning = warn;
  }
  get isStarted() {
    return this.#worker !== void 0;
  }
  get isStopped() {
    return this.#isStopped;
  }
  get isBusy() {
    return this.#pendingReplies.size > 0;
  }
  /** The message is posted synchronously, so requests keep their call order. */
  async request(name2, body) {
    if (this.#isStopped) throw new Error("dsh-retake has been disabled");
    this.#worker ??= this.#startWorker();
    const number = this.#requestCount++;
    this.#worker.postMessage({ number, name: name2, body });
    this.#worker.ref();
    const reply = Promise.withResolvers();
    this.#pendingReplies.set(number, reply);
    return await reply.promise;
  }
  /** Like {@link request}, but a failure is only reported. */
  notify(name2, body) {
    return this.request(name2, body).catch((error) => this.#isStopped || this.#reportWarning(error));
  }
  async stopWorker() {
    const worker = this.#worker;
    const stopping = worker && this.notify("stop", null);
    this.#isStopped = true;
    if (stopping) await waitWithTimeout(stopping, STOP_TIMEOUT_MS);
    await worker?.terminate();
  }
  #startWorker() {
    const worker = new Worker(this.#script, {
      workerData: this.#data,
      // Suppress Node's warning that SQLite is experimental, and skip the host's preloaded modules.
      env: { ...process.env, NODE_NO_WARNINGS: "1", NODE_OPTIONS: "" },
      resourceLimits: { maxYoungGenerationSizeMb: 3, maxOldGenerationSizeMb: 400 }
    });
    let cause = new Error("the worker ended");
    worker.on("message", (reply) => {
      if ("warning" in reply) return this.#reportWarning(reply.warning);
      const pendingReply = this.#pendingReplies.get(reply.number);
      this.#pendingReplies.delete(reply.number);
      if (!this.isBusy) worker.unref();
      if ("error" in reply) pendingReply?.reject(new Error(reply.error));
      else pendingReply?.resolve(reply.result);
    });
    worker.on("error", (error) => {
      cause = error;
    });
    worker.on("exit", () => {
      this.#worker = void 0;
      for (const { reject } of this.#pendingReplies.values()) reject(cause);
      this.#pendingReplies.clear();
    });
    return worker;
  }
};

// plugin/server/files/history-routes.ts
import { basename as basename2, resolve as resolve3 } from "node:path";

// plugin/server/files/choice.ts
import { resolve } from "node:path";

// plugin/server/files/paths.ts
import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
var toPortablePath = (path) => process.platform === "win32" ? path.replaceAll("\\", "/") : path;
var joinPath = (directory, name2) => directory.endsWith("/") ? directory + name2 : `${directory}/${name2}`;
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

// plugin/server/files/choice.ts
var isPath = (value) => typeof value === "string" && value !== "" && value.isWellFormed() && !value.includes("\0");
function readPaths(fields, name2) {
  const paths = fields[name2] ?? void 0;
  if (paths === void 0 || Array.isArray(paths) && paths.every(isPath)) return paths?.map(toPortablePath);
  throw new ActionError("bad-request", `"${name2}" must be a list of paths.`);
}
function readMode(fields, name2, isReversal) {
  const mode = fields[name2] ?? (isReversal ? "restore" : void 0);
  if (mode === void 0 || mode === "keep" || mode === "restore") return mode;
  throw new ActionError("bad-request", `"${name2}" must be "keep" or "restore".`);
}
function readChoice(fields, workspace, isReversal) {
  const [files, commits] = [readMode(fields, "files", isReversal), readMode(fields, "commits", isReversal)];
  if (commits === "restore" && files !== "restore" && fields.commits) {
    throw new ActionError("bad-request", '"commits": "restore" needs "files": "restore".');
  }
  if (files === void 0) return void 0;
  const resolvePaths = (name2) => (readPaths(fields, name2) ?? []).map((path) => resolve(workspace, path));
  return {
    restore: files === "restore",
    // Records have real paths. Excluding a link also excludes its target, which a tool may have written through it.
    leave: [...new Set(resolvePaths("leaveFiles").flatMap((path) => [getRealLocation(path), getRealPath(path)]))],
    include: resolvePaths("includeFiles").map(getRealLocation),
    only: readPaths(fields, "onlyFiles"),
    restoreCommits: commits === "restore"
  };
}

// plugin/server/files/context.ts
import { existsSync as existsSync2 } from "node:fs";
import { resolve as resolve2 } from "node:path";

// plugin/server/files/layout.ts
import { createHash as createHash2 } from "node:crypto";
import { writeFileSync as writeFileSync2 } from "node:fs";
import { dirname as dirname2, join as join4, relative } from "node:path";
var STORE_DIRECTORY = ["files", "v1"];
var getDatabasePath = (store) => join4(store, "store.sqlite");
var getConversationsDirectory = (store) => join4(store, "conversations");
var getPendingDirectory = (store) => join4(store, "pending");
var getUnrestoredDirectory = (store) => join4(store, "unrestored");
var hashName = (id) => createHash2("sha256").update(id).digest("hex").slice(0, 32);
function addSessionReference(store, { conversation, sessionId, log, persistenceId }) {
  const directory = join4(getConversationsDirectory(store), conversation);
  createPrivateDirectory(directory);
  const location = log ? relative(store, dirname2(log)) : JSON.stringify({ persistenceId, sessionId });
  writeFileSync2(join4(directory, hashName(sessionId)), location, { mode: 384 });
}

// plugin/server/files/context.ts
var getWorkspace = ({ plugin }, { session }) => session.header.cwd ?? getWorkingDirectory(plugin.root, session);
var hasStore = ({ store }) => existsSync2(getDatabasePath(store));
function isRemote(files, agent) {
  const fs = getFileSystem(files.plugin.ctx, agent);
  const workspace = resolve2(getWorkspace(files, agent));
  return fs !== void 0 && fs.processPathFromHostPath?.(workspace) !== workspace;
}
function getOffReason(files, agent) {
  if (isRemote(files, agent) || isOnOtherMachine(files.plugin.root, agent.session)) return "remote";
  return files.isRecording() ? null : "setting";
}
var isEnabled = ({ plugin }, agent) => plugin.features.isEnabled("files", agent);

// plugin/generated/files.ts
var NON_WRITING_TOOLS = ["ask_user_question", "cordis_inspect_list", "cordis_inspect_query", "get_goal", "glob", "grep", "job_list", "job_output", "list_agents", "list_mcp_resource_templates", "list_mcp_resources", "list_subagent_models", "present", "read", "read_image", "read_mcp_resource", "schedule_list", "session_event_read", "session_event_search", "session_event_trace", "session_search", "session_trace", "skill", "team_task_get", "team_task_list", "terminal_list", "terminal_read", "todo_write", "wait_agent", "web_fetch", "web_search", "change_host", "cordis_inspect", "create_goal", "enter_worktree", "exit_plan_mode", "exit_worktree", "im_history", "im_members", "im_read", "im_read_image", "interrupt_agent", "job_kill", "list_host", "list_session", "list_workspace", "lsp", "schedule_create", "schedule_delete", "schedule_edit", "schedule_update", "schedule_view", "structured_output", "team_task_create", "team_task_update", "update_goal", "user_terminal_list", "user_terminal_read", "working_directory"];
var DELEGATING_TOOLS = ["ralph", "send_message", "spawn_teammate", "subagent", "subagent_fork", "workflow"];
var EDITING_TOOLS = ["apply_patch", "edit", "str_replace_editor", "write"];
var SUBAGENTS_CALL = "subagents";

// plugin/server/files/calls.ts
var isNonWritingTool = (tool) => NON_WRITING_TOOLS.includes(tool);
var mayBeCommand = (tool) => ![NON_WRITING_TOOLS, DELEGATING_TOOLS, EDITING_TOOLS].some((tools) => tools.includes(tool));
function toToolCall(tool, input) {
  const values = DESCRIPTIVE_ARGUMENTS.map((name2) => Object(input)[name2]);
  const argument = values.find((value) => typeof value === "string") ?? "";
  return { tool: tool.toWellFormed(), argument: argument.toWellFormed() };
}
var getCallName = (step, callId) => `${step}:${callId}`.toWellFormed();

// plugin/server/files/records.ts
var MARK = "plugin:dsh-retake/files";
function* iterateEvents(session, seq, direction) {
  for (let current = seq; current >= 0 && current < session.seq; current += direction) {
    const event = getEventAt(session, current);
    if (event) yield event;
  }
}
var iterateNewestFirst = (session) => iterateEvents(session, session.seq - 1, -1);
var isTurnStart = ({ type }) => type === "turn/start";
function findFirstMessageId(events) {
  const first = events.find(({ type }) => type === "user/message" || type === "assistant/message");
  return first?.data.id ?? first?.data.message?.id;
}
function* iterateTurn(session, start) {
  for (const event of iterateEvents(session, start.seq + 1, 1)) {
    if (isTurnStart(event)) return;
    yield event;
  }
}
function getSessionReference(ctx, session) {
  const first = findFirstMessageId(iterateEvents(session, 0, 1));
  if (first === void 0) return void 0;
  return { conversation: hashName(first), sessionId: session.id, ...locateSession(ctx, session) };
}
var getTurnRecord = (session, start) => `turn ${start.data.turn} ${findFirstMessageId(iterateTurn(session, start))}`;
var getActionRecord = (id) => `action ${id}`;
function appendFilesMark(plugin, session, fields) {
  const data = { v: 1, ...fields };
  plugin.appendPlan(session, [{ type: MARK, seq: session.seq, time: Date.now(), data, ignorable: true }]);
}
var getSubagentsTurn = ({ type, data }) => type === MARK ? data.subagentsOf : void 0;
var getActionId = ({ type, data }) => type === MARK ? data.id : void 0;
var isCall = ({ type, data }) => type === "tool/call" && !data.retakeCopy;
function findDelegatingCall(parent, child) {
  const { createdAt = Number.POSITIVE_INFINITY } = child.header;
  return iterateNewestFirst(parent).find((event) => {
    const { name: name2, arguments: input } = event.data;
    return isCall(event) && (event.time <= createdAt || name2 === "send_message" && input?.includes(child.id));
  });
}
function findOrigin(ctx, caller) {
  let session = caller;
  let call = iterateNewestFirst(session).find(isCall);
  while (isSubagent(session)) {
    const parent = getHost(ctx).get("agents")?.get(session.header.parentSession ?? "")?.session;
    if (!parent) return void 0;
    call = findDelegatingCall(parent, session);
    session = parent;
  }
  const start = call && iterateEvents(session, call.seq, -1).find(isTurnStart);
  const reference = getSessionReference(ctx, session);
  if (!start || !reference) return void 0;
  const owner = { ...reference, record: getTurnRecord(session, start), step: call?.data.step };
  return { owner, session, turn: start.data.turn };
}
function parseArguments(json) {
  try {
    return JSON.parse(json ?? "");
  } catch {
    return void 0;
  }
}
function readTurn(events) {
  const results = events.filter(({ type }) => type === "tool/result").map(({ data }) => data);
  const succeeded = new Set(
    results.flatMap(({ step, message }) => message?.isError ? [] : [getCallName(step, message?.toolCallId)])
  );
  const calls = events.filter(isCall).flatMap(({ data }) => {
    const { step, callId, name: tool = "", arguments: input } = data;
    if (isNonWritingTool(tool)) return [];
    const name2 = getCallName(step, callId);
    return [{ name: name2, call: toToolCall(tool, parseArguments(input)), succeeded: succeeded.has(name2) }];
  });
  const actionId = events.map(getActionId).find((id) => id !== void 0);
  return { calls, actionRecord: actionId && getActionRecord(actionId) };
}
function readTurns(session, numbers) {
  const remaining = new Set(numbers);
  const turns = [];
  const toolEvents = [];
  const turnsWithSubagents = /* @__PURE__ */ new Set();
  for (const event of iterateNewestFirst(session)) {
    if (remaining.size === 0) break;
    const { turn = 0 } = event.data;
    turnsWithSubagents.add(getSubagentsTurn(event));
    if (!isTurnStart(event) || !remaining.delete(turn)) continue;
    const events = [...iterateTurn(session, event)];
    const record = getTurnRecord(session, event);
    turns.push({ turn, record, hasWritingSubagent: turnsWithSubagents.has(turn), ...readTurn(events) });
    toolEvents.push(events.filter(isToolEvent));
  }
  return { turns, toolEvents: toolEvents.flat() };
}

// plugin/server/files/history-routes.ts
function readQuery(files, agent, { path }) {
  requireFeature(files.plugin, "files", agent);
  if (!isPath(path)) throw new ActionError("bad-request", '"path" must be the path of a file.');
  const reference = hasStore(files) ? getSessionReference(files.plugin.ctx, agent.session) : void 0;
  return reference && {
    conversation: reference.conversation,
    path: getRealLocation(resolve3(getWorkspace(files, agent), path))
  };
}
var encodeFileName = (name2) => encodeURIComponent(name2).replace(/['()*]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
function addHistoryRoutes(files) {
  files.plugin.addRoute("file-history", async (agent, _request, fields) => {
    const query = readQuery(files, agent, fields);
    return { versions: query ? await files.worker.request("listVersions", query) : [] };
  });
  files.plugin.addRoute("file-content", async (agent, _request, fields) => {
    const query = readQuery(files, agent, fields);
    const { version } = fields;
    if (typeof version !== "string")
      throw new ActionError("bad-request", '"version" must be one that file-history gave.');
    const bytes = query && await files.worker.request("readVersion", { ...query, version });
    if (!query || !bytes) throw new ActionError("not-found", "This conversation has no such version of that file.");
    const headers = {
      "content-type": "application/octet-stream",
      "content-disposition": `attachment; filename*=UTF-8''${encodeFileName(basename2(query.path))}`,
      "x-content-type-options": "nosniff"
    };
    return new Response(bytes, { headers });
  });
}

// plugin/server/files/participant.ts
import { randomUUID as randomUUID4 } from "node:crypto";

// plugin/server/files/pending.ts
import { readFile as readFile5, rm as rm4, stat as stat2, writeFile as writeFile2 } from "node:fs/promises";
import { join as join6 } from "node:path";

// plugin/server/files/processes.ts
function isAnotherProcess(pid) {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return error.code === "EPERM";
  }
}

// plugin/server/files/report.ts
import { randomUUID as randomUUID3 } from "node:crypto";

// plugin/server/files/rules.ts
import { readFileSync } from "node:fs";

// plugin/generated/files-wasm.js
var RestorePlan = class _RestorePlan {
  static __wrap(ptr) {
    const obj = Object.create(_RestorePlan.prototype);
    obj.__wbg_ptr = ptr;
    Object.defineProperty(obj, "__wbg_inst", { value: __wbg_instance_id2, writable: true });
    RestorePlanFinalization.register(obj, { ptr, instance: __wbg_instance_id2 }, obj);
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
    __wbg_call_guard2();
    wasm2.__wbg_restoreplan_free(ptr, 0);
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
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      let ret;
      __wbg_call_guard2();
      ret = wasm2.restoreplan_executeWrites(this.__wbg_ptr, writer);
      deferred1_0 = ret[0];
      deferred1_1 = ret[1];
      return getStringFromWasm02(ret[0], ret[1]);
    } finally {
      __wbg_call_guard2();
      wasm2.__wbindgen_free(deferred1_0, deferred1_1, 1);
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
      ptr0 = passStringToWasm02(workspace, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN2;
      ptr1 = passStringToWasm02(entries, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      len1 = WASM_VECTOR_LEN2;
    } catch (e) {
      if (ptr1) {
        wasm2.__wbindgen_free(ptr1, len1 * 1, 1);
      }
      if (ptr0) {
        wasm2.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    let ret;
    __wbg_call_guard2();
    ret = wasm2.restoreplan_fromInterruptedRecord(ptr0, len0, ptr1, len1, disk, file_system);
    if (ret[2]) {
      throw takeFromExternrefTable02(ret[1]);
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
    const ptr0 = passStringToWasm02(request, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN2;
    let ret;
    __wbg_call_guard2();
    ret = wasm2.restoreplan_fromRequest(ptr0, len0, disk, file_system);
    if (ret[2]) {
      throw takeFromExternrefTable02(ret[1]);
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
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      let ret;
      __wbg_call_guard2();
      ret = wasm2.restoreplan_getEntries(this.__wbg_ptr);
      deferred1_0 = ret[0];
      deferred1_1 = ret[1];
      return getStringFromWasm02(ret[0], ret[1]);
    } finally {
      __wbg_call_guard2();
      wasm2.__wbindgen_free(deferred1_0, deferred1_1, 1);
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
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      let ret;
      __wbg_call_guard2();
      ret = wasm2.restoreplan_getInspection(this.__wbg_ptr);
      deferred1_0 = ret[0];
      deferred1_1 = ret[1];
      return getStringFromWasm02(ret[0], ret[1]);
    } finally {
      __wbg_call_guard2();
      wasm2.__wbindgen_free(deferred1_0, deferred1_1, 1);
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
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      let ret;
      __wbg_call_guard2();
      ret = wasm2.restoreplan_getReplacedEntries(this.__wbg_ptr);
      deferred1_0 = ret[0];
      deferred1_1 = ret[1];
      return getStringFromWasm02(ret[0], ret[1]);
    } finally {
      __wbg_call_guard2();
      wasm2.__wbindgen_free(deferred1_0, deferred1_1, 1);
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
    __wbg_call_guard2();
    wasm2.__wbg_workspacetree_free(ptr, 0);
  }
  /**
   * @param {string} path
   * @param {string} state
   */
  addKnownWrite(path, state) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm02(path, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN2;
      ptr1 = passStringToWasm02(state, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      len1 = WASM_VECTOR_LEN2;
    } catch (e) {
      if (ptr1) {
        wasm2.__wbindgen_free(ptr1, len1 * 1, 1);
      }
      if (ptr0) {
        wasm2.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    let ret;
    __wbg_call_guard2();
    ret = wasm2.workspacetree_addKnownWrite(this.__wbg_ptr, ptr0, len0, ptr1, len1);
    if (ret[1]) {
      throw takeFromExternrefTable02(ret[0]);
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
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      const ptr0 = passStringToWasm02(interval, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      const len0 = WASM_VECTOR_LEN2;
      let ret;
      __wbg_call_guard2();
      ret = wasm2.workspacetree_attributeChanges(this.__wbg_ptr, ptr0, len0);
      var ptr2 = ret[0];
      var len2 = ret[1];
      if (ret[3]) {
        ptr2 = 0;
        len2 = 0;
        throw takeFromExternrefTable02(ret[2]);
      }
      deferred3_0 = ptr2;
      deferred3_1 = len2;
      return getStringFromWasm02(ptr2, len2);
    } finally {
      __wbg_call_guard2();
      wasm2.__wbindgen_free(deferred3_0, deferred3_1, 1);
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
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ret;
    __wbg_call_guard2();
    ret = wasm2.workspacetree_beginScan(this.__wbg_ptr, file_system, cache, compare, timeout);
    let v1;
    if (ret[0] !== 0) {
      v1 = getStringFromWasm02(ret[0], ret[1]);
      wasm2.__wbindgen_free(ret[0], ret[1] * 1, 1);
    }
    return v1;
  }
  /**
   * `pending_edits` is a list of `[path, State]`.
   * @param {string} pending_edits
   */
  finishScan(pending_edits) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    const ptr0 = passStringToWasm02(pending_edits, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN2;
    let ret;
    __wbg_call_guard2();
    ret = wasm2.workspacetree_finishScan(this.__wbg_ptr, ptr0, len0);
    if (ret[1]) {
      throw takeFromExternrefTable02(ret[0]);
    }
  }
  /**
   * The total size of the files to read, with `overhead` bytes added for each.
   * @param {number} overhead
   * @returns {number}
   */
  getUnreadBytes(overhead) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ret;
    __wbg_call_guard2();
    ret = wasm2.workspacetree_getUnreadBytes(this.__wbg_ptr, overhead);
    return ret;
  }
  /**
   * @param {string} path
   * @param {string} state
   * @returns {boolean}
   */
  isExpectedState(path, state) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm02(path, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN2;
      ptr1 = passStringToWasm02(state, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      len1 = WASM_VECTOR_LEN2;
    } catch (e) {
      if (ptr1) {
        wasm2.__wbindgen_free(ptr1, len1 * 1, 1);
      }
      if (ptr0) {
        wasm2.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    let ret;
    __wbg_call_guard2();
    ret = wasm2.workspacetree_isExpectedState(this.__wbg_ptr, ptr0, len0, ptr1, len1);
    if (ret[2]) {
      throw takeFromExternrefTable02(ret[1]);
    }
    return ret[0] !== 0;
  }
  /**
   * @param {string} path
   * @returns {boolean}
   */
  isScannedDirectory(path) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    const ptr0 = passStringToWasm02(path, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN2;
    let ret;
    __wbg_call_guard2();
    ret = wasm2.workspacetree_isScannedDirectory(this.__wbg_ptr, ptr0, len0);
    return ret !== 0;
  }
  /**
   * Takes `ScanOptions`.
   * @param {string} options
   */
  constructor(options) {
    const ptr0 = passStringToWasm02(options, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN2;
    let ret;
    __wbg_call_guard2();
    ret = wasm2.workspacetree_new(ptr0, len0);
    if (ret[2]) {
      throw takeFromExternrefTable02(ret[1]);
    }
    this.__wbg_ptr = ret[0];
    Object.defineProperty(this, "__wbg_inst", { value: __wbg_instance_id2, writable: true });
    WorkspaceTreeFinalization.register(this, { ptr: ret[0], instance: __wbg_instance_id2 }, this);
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
      if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
        throw new Error("Invalid stale object from previous Wasm instance");
      }
      let ret;
      __wbg_call_guard2();
      ret = wasm2.workspacetree_saveSnapshot(this.__wbg_ptr, sink);
      deferred1_0 = ret[0];
      deferred1_1 = ret[1];
      return getStringFromWasm02(ret[0], ret[1]);
    } finally {
      __wbg_call_guard2();
      wasm2.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
  }
  /**
   * @param {string} path
   * @param {Float64Array | number[]} stat
   * @param {string} hash
   */
  setDigest(path, stat4, hash) {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ptr0, len0, ptr1, len1, ptr2, len2;
    try {
      ptr0 = passStringToWasm02(path, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN2;
      ptr1 = passArrayF64ToWasm0(stat4, wasm2.__wbindgen_malloc);
      len1 = WASM_VECTOR_LEN2;
      ptr2 = passStringToWasm02(hash, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      len2 = WASM_VECTOR_LEN2;
    } catch (e) {
      if (ptr2) {
        wasm2.__wbindgen_free(ptr2, len2 * 1, 1);
      }
      if (ptr1) {
        wasm2.__wbindgen_free(ptr1, len1 * 8, 8);
      }
      if (ptr0) {
        wasm2.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    __wbg_call_guard2();
    wasm2.workspacetree_setDigest(this.__wbg_ptr, ptr0, len0, ptr1, len1, ptr2, len2);
  }
  /**
   * `[directory, names, sizes]` for the next directory with files to read.
   * @returns {string | undefined}
   */
  takeUnreadFiles() {
    if (this.__wbg_inst !== void 0 && this.__wbg_inst !== __wbg_instance_id2) {
      throw new Error("Invalid stale object from previous Wasm instance");
    }
    let ret;
    __wbg_call_guard2();
    ret = wasm2.workspacetree_takeUnreadFiles(this.__wbg_ptr);
    let v1;
    if (ret[0] !== 0) {
      v1 = getStringFromWasm02(ret[0], ret[1]);
      wasm2.__wbindgen_free(ret[0], ret[1] * 1, 1);
    }
    return v1;
  }
};
if (Symbol.dispose) WorkspaceTree.prototype[Symbol.dispose] = WorkspaceTree.prototype.free;
function __wbg_reset_state2() {
  __wbg_instance_id2++;
  cachedDataViewMemory02 = null;
  cachedFloat64ArrayMemory0 = null;
  cachedUint8ArrayMemory02 = null;
  if (typeof numBytesDecoded2 !== "undefined") numBytesDecoded2 = 0;
  if (typeof WASM_VECTOR_LEN2 !== "undefined") WASM_VECTOR_LEN2 = 0;
  __wbg_reinit_scheduled2 = false;
  wasmInstance2 = new WebAssembly.Instance(wasmModule2, __wbg_get_imports2());
  wasm2 = wasmInstance2.exports;
  wasm2.__wbindgen_start();
}
function classifyCall(call) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm02(call, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN2;
    let ret;
    __wbg_call_guard2();
    ret = wasm2.classifyCall(ptr0, len0);
    var ptr2 = ret[0];
    var len2 = ret[1];
    if (ret[3]) {
      ptr2 = 0;
      len2 = 0;
      throw takeFromExternrefTable02(ret[2]);
    }
    deferred3_0 = ptr2;
    deferred3_1 = len2;
    return getStringFromWasm02(ptr2, len2);
  } finally {
    __wbg_call_guard2();
    wasm2.__wbindgen_free(deferred3_0, deferred3_1, 1);
  }
}
function selectRecords(operation) {
  let deferred3_0;
  let deferred3_1;
  try {
    const ptr0 = passStringToWasm02(operation, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN2;
    let ret;
    __wbg_call_guard2();
    ret = wasm2.selectRecords(ptr0, len0);
    var ptr2 = ret[0];
    var len2 = ret[1];
    if (ret[3]) {
      ptr2 = 0;
      len2 = 0;
      throw takeFromExternrefTable02(ret[2]);
    }
    deferred3_0 = ptr2;
    deferred3_1 = len2;
    return getStringFromWasm02(ptr2, len2);
  } finally {
    __wbg_call_guard2();
    wasm2.__wbindgen_free(deferred3_0, deferred3_1, 1);
  }
}
function writeReport(request, logged) {
  let deferred4_0;
  let deferred4_1;
  try {
    let ptr0, len0, ptr1, len1;
    try {
      ptr0 = passStringToWasm02(request, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      len0 = WASM_VECTOR_LEN2;
      ptr1 = passStringToWasm02(logged, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      len1 = WASM_VECTOR_LEN2;
    } catch (e) {
      if (ptr1) {
        wasm2.__wbindgen_free(ptr1, len1 * 1, 1);
      }
      if (ptr0) {
        wasm2.__wbindgen_free(ptr0, len0 * 1, 1);
      }
      throw e;
    }
    let ret;
    __wbg_call_guard2();
    ret = wasm2.writeReport(ptr0, len0, ptr1, len1);
    var ptr3 = ret[0];
    var len3 = ret[1];
    if (ret[3]) {
      ptr3 = 0;
      len3 = 0;
      throw takeFromExternrefTable02(ret[2]);
    }
    deferred4_0 = ptr3;
    deferred4_1 = len3;
    return getStringFromWasm02(ptr3, len3);
  } finally {
    __wbg_call_guard2();
    wasm2.__wbindgen_free(deferred4_0, deferred4_1, 1);
  }
}
function __wbg_get_imports2() {
  const import0 = {
    __proto__: null,
    __wbg_Error_02b8ce375795f720: function(arg0, arg1) {
      const ret = Error(getStringFromWasm02(arg0, arg1));
      return ret;
    },
    __wbg___wbindgen_throw_5fdf39e2e70b75b3: function(arg0, arg1) {
      throw new Error(getStringFromWasm02(arg0, arg1));
    },
    __wbg_addContent_59aaf1da6ae62fdc: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.addContent(getArrayU8FromWasm0(arg2, arg3));
      const ptr1 = passStringToWasm02(ret, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN2;
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_getOpenStates_3a50a06967297094: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.getOpenStates(getStringFromWasm02(arg2, arg3));
      const ptr1 = passStringToWasm02(ret, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN2;
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_getTime_15a19f45e5cca820: function(arg0) {
      const ret = arg0.getTime();
      return ret;
    },
    __wbg_hasContent_3000a33d38c0980b: function(arg0, arg1, arg2) {
      const ret = arg0.hasContent(getStringFromWasm02(arg1, arg2));
      return ret;
    },
    __wbg_hasContent_f8672d06309a72f4: function(arg0, arg1, arg2) {
      const ret = arg0.hasContent(getStringFromWasm02(arg1, arg2));
      return ret;
    },
    __wbg_isAnyPushed_2d2b7930cf0c8a10: function(arg0, arg1, arg2, arg3, arg4) {
      const ret = arg0.isAnyPushed(getStringFromWasm02(arg1, arg2), getStringFromWasm02(arg3, arg4));
      return isLikeNone2(ret) ? 16777215 : ret ? 1 : 0;
    },
    __wbg_list_d61357d55c6cd1f4: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.list(getStringFromWasm02(arg2, arg3));
      const ptr1 = passStringToWasm02(ret, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN2;
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_load_58a641ec71a4da4f: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.load(getStringFromWasm02(arg2, arg3));
      const ptr1 = passStringToWasm02(ret, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN2;
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_observe_bd1019519845165b: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.observe(getStringFromWasm02(arg2, arg3));
      const ptr1 = passStringToWasm02(ret, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      const len1 = WASM_VECTOR_LEN2;
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_readContent_8eafe5100f8431ab: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.readContent(getStringFromWasm02(arg2, arg3));
      var ptr1 = isLikeNone2(ret) ? 0 : passArray8ToWasm0(ret, wasm2.__wbindgen_malloc);
      var len1 = WASM_VECTOR_LEN2;
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_readLink_194bde36cfd5681c: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.readLink(getStringFromWasm02(arg2, arg3));
      var ptr1 = isLikeNone2(ret) ? 0 : passStringToWasm02(ret, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      var len1 = WASM_VECTOR_LEN2;
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_read_415b71443242a085: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.read(getStringFromWasm02(arg2, arg3));
      var ptr1 = isLikeNone2(ret) ? 0 : passArray8ToWasm0(ret, wasm2.__wbindgen_malloc);
      var len1 = WASM_VECTOR_LEN2;
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_save_9f69a64b69ef9a05: function(arg0, arg1, arg2, arg3, arg4) {
      arg0.save(getStringFromWasm02(arg1, arg2), getStringFromWasm02(arg3, arg4));
    },
    __wbg_statAll_206e3f80c08a8bc8: function(arg0, arg1, arg2, arg3, arg4, arg5) {
      const ret = arg1.statAll(getStringFromWasm02(arg2, arg3), getStringFromWasm02(arg4, arg5));
      const ptr1 = passArrayF64ToWasm0(ret, wasm2.__wbindgen_malloc);
      const len1 = WASM_VECTOR_LEN2;
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_stat_5235faca1f0b01a3: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.stat(getStringFromWasm02(arg2, arg3));
      const ptr1 = passArrayF64ToWasm0(ret, wasm2.__wbindgen_malloc);
      const len1 = WASM_VECTOR_LEN2;
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbg_write_9bcefcf79c3b4a08: function(arg0, arg1, arg2, arg3) {
      const ret = arg1.write(getStringFromWasm02(arg2, arg3));
      var ptr1 = isLikeNone2(ret) ? 0 : passStringToWasm02(ret, wasm2.__wbindgen_malloc, wasm2.__wbindgen_realloc);
      var len1 = WASM_VECTOR_LEN2;
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
      getDataViewMemory02().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
    },
    __wbindgen_init_externref_table: function() {
      const table = wasm2.__wbindgen_externrefs;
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
function __wbg_call_guard2() {
  if (__wbg_reinit_scheduled2) {
    __wbg_reset_state2();
    return;
  }
}
var __wbg_instance_id2 = 0;
var RestorePlanFinalization = typeof FinalizationRegistry === "undefined" ? { register: () => {
}, unregister: () => {
} } : new FinalizationRegistry(({ ptr, instance }) => {
  if (instance === __wbg_instance_id2) wasm2.__wbg_restoreplan_free(ptr, 1);
});
var WorkspaceTreeFinalization = typeof FinalizationRegistry === "undefined" ? { register: () => {
}, unregister: () => {
} } : new FinalizationRegistry(({ ptr, instance }) => {
  if (instance === __wbg_instance_id2) wasm2.__wbg_workspacetree_free(ptr, 1);
});
function getArrayU8FromWasm0(ptr, len) {
  ptr = ptr >>> 0;
  return getUint8ArrayMemory02().subarray(ptr / 1, ptr / 1 + len);
}
var cachedDataViewMemory02 = null;
function getDataViewMemory02() {
  if (cachedDataViewMemory02 === null || cachedDataViewMemory02.buffer.detached === true || cachedDataViewMemory02.buffer.detached === void 0 && cachedDataViewMemory02.buffer !== wasm2.memory.buffer) {
    cachedDataViewMemory02 = new DataView(wasm2.memory.buffer);
  }
  return cachedDataViewMemory02;
}
var cachedFloat64ArrayMemory0 = null;
function getFloat64ArrayMemory0() {
  if (cachedFloat64ArrayMemory0 === null || cachedFloat64ArrayMemory0.byteLength === 0) {
    cachedFloat64ArrayMemory0 = new Float64Array(wasm2.memory.buffer);
  }
  return cachedFloat64ArrayMemory0;
}
function getStringFromWasm02(ptr, len) {
  ptr = ptr >>> 0;
  if (len <= 12) {
    const mem = getUint8ArrayMemory02();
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
  return decodeText2(getUint8ArrayMemory02().subarray(ptr, ptr + len));
}
var cachedUint8ArrayMemory02 = null;
function getUint8ArrayMemory02() {
  if (cachedUint8ArrayMemory02 === null || cachedUint8ArrayMemory02.byteLength === 0) {
    cachedUint8ArrayMemory02 = new Uint8Array(wasm2.memory.buffer);
  }
  return cachedUint8ArrayMemory02;
}
function isLikeNone2(x) {
  return x === void 0 || x === null;
}
function passArray8ToWasm0(arg, malloc) {
  const ptr = malloc(arg.length * 1, 1) >>> 0;
  getUint8ArrayMemory02().set(arg, ptr / 1);
  WASM_VECTOR_LEN2 = arg.length;
  return ptr;
}
function passArrayF64ToWasm0(arg, malloc) {
  const ptr = malloc(arg.length * 8, 8) >>> 0;
  getFloat64ArrayMemory0().set(arg, ptr / 8);
  WASM_VECTOR_LEN2 = arg.length;
  return ptr;
}
function passStringToWasm02(arg, malloc, realloc) {
  if (realloc === void 0) {
    const buf = cachedTextEncoder2.encode(arg);
    const ptr2 = malloc(buf.length, 1) >>> 0;
    getUint8ArrayMemory02().subarray(ptr2, ptr2 + buf.length).set(buf);
    WASM_VECTOR_LEN2 = buf.length;
    return ptr2;
  }
  let len = arg.length;
  let ptr = malloc(len, 1) >>> 0;
  const mem = getUint8ArrayMemory02();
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
    const view = getUint8ArrayMemory02().subarray(ptr + offset, ptr + len);
    const ret = cachedTextEncoder2.encodeInto(arg, view);
    offset += ret.written;
    ptr = realloc(ptr, len, offset, 1) >>> 0;
  }
  WASM_VECTOR_LEN2 = offset;
  return ptr;
}
var __wbg_reinit_scheduled2 = false;
function takeFromExternrefTable02(idx) {
  const value = wasm2.__wbindgen_externrefs.get(idx);
  wasm2.__externref_table_dealloc(idx);
  return value;
}
var cachedTextDecoder2 = new TextDecoder("utf-8", { ignoreBOM: true });
cachedTextDecoder2.decode();
var MAX_SAFARI_DECODE_BYTES2 = 2146435072;
var numBytesDecoded2 = 0;
function decodeText2(bytes) {
  numBytesDecoded2 += bytes.length;
  if (numBytesDecoded2 >= MAX_SAFARI_DECODE_BYTES2) {
    cachedTextDecoder2 = new TextDecoder("utf-8", { ignoreBOM: true });
    cachedTextDecoder2.decode();
    numBytesDecoded2 = bytes.length;
  }
  return cachedTextDecoder2.decode(bytes);
}
var cachedTextEncoder2 = new TextEncoder();
if (!("encodeInto" in cachedTextEncoder2)) {
  cachedTextEncoder2.encodeInto = function(arg, view) {
    const buf = cachedTextEncoder2.encode(arg);
    view.set(buf);
    return {
      read: arg.length,
      written: buf.length
    };
  };
}
var WASM_VECTOR_LEN2 = 0;
var wasmModule2;
var wasmInstance2;
var wasm2;
function __wbg_finalize_init2(instance, module) {
  wasmInstance2 = instance;
  wasm2 = instance.exports;
  wasmModule2 = module;
  cachedDataViewMemory02 = null;
  cachedFloat64ArrayMemory0 = null;
  cachedUint8ArrayMemory02 = null;
  wasm2.__wbindgen_start();
  return wasm2;
}
function initSync2(module) {
  if (wasm2 !== void 0) return wasm2;
  if (module !== void 0) {
    if (Object.getPrototypeOf(module) === Object.prototype) {
      ({ module } = module);
    } else {
      console.warn("using deprecated parameters for `initSync()`; pass a single object instead");
    }
  }
  const imports = __wbg_get_imports2();
  if (!(module instanceof WebAssembly.Module)) {
    module = new WebAssembly.Module(module);
  }
  const instance = new WebAssembly.Instance(module, imports);
  return __wbg_finalize_init2(instance, module);
}

// plugin/server/files/rules.ts
var MAX_IDLE_BYTES2 = 8 * 1024 * 1024;
var getInstance2;
function callWasm(run) {
  if (!getInstance2) {
    const module = new WebAssembly.Module(readFileSync(new URL("files.wasm", import.meta.url)));
    getInstance2 = () => initSync2({ module });
  }
  const { memory } = getInstance2();
  let hasFailed = true;
  try {
    const result = JSON.parse(run());
    hasFailed = false;
    return result;
  } finally {
    if (hasFailed || memory.buffer.byteLength > MAX_IDLE_BYTES2) __wbg_reset_state2();
  }
}
var classifyCall2 = (call) => callWasm(() => classifyCall(JSON.stringify(call)));
var selectRecords2 = (operation) => callWasm(() => selectRecords(JSON.stringify(operation)));
var writeReport2 = (request, logged) => callWasm(() => writeReport(JSON.stringify(request), logged));

// plugin/server/files/report.ts
function toReportRequest({ files, filesKept, filesGaps, repositories = [] }) {
  const isWritten = ({ outcome }) => ["restored", "merged"].includes(outcome);
  return {
    restored: files.filter(isWritten).map(({ path }) => path),
    unrestored: [...files.filter((file) => !isWritten(file)), ...filesKept].map(({ path }) => path),
    hasUnrecordedChanges: filesGaps.length > 0,
    hasUnrestoredGitState: repositories.some(({ obstacle }) => obstacle !== null)
  };
}
function createReport(request, toolEvents) {
  const hasNames = request.restored.length + request.unrestored.length > 0;
  if (!hasNames && !request.hasUnrecordedChanges && !request.hasUnrestoredGitState) return { note: null, summary: null };
  return writeReport2(request, hasNames ? JSON.stringify(toolEvents.map(({ data }) => data)).replace(/\\+/g, "/") : "");
}
var toNoteMessage = (text) => ({
  id: randomUUID3(),
  role: "user",
  content: [{ type: "text", text }],
  source: { kind: "retake-files" }
});

// plugin/server/files/unrestored.ts
import { readFile as readFile4, rm as rm3, writeFile } from "node:fs/promises";
import { join as join5 } from "node:path";
var MAX_PRINTED_NAMES = 20;
var MAX_SEARCHED_EVENTS = 500;
var getUnrestoredPath = ({ store }, sessionId) => join5(getUnrestoredDirectory(store), hashName(sessionId));
async function saveUnrestored(files, sessionId, paths) {
  files.plugin.warnOnce(
    `an interrupted restore in session ${sessionId} left ${paths.length} of its files`,
    JSON.stringify(paths.slice(0, MAX_PRINTED_NAMES))
  );
  createPrivateDirectory(getUnrestoredDirectory(files.store));
  await writeFile(getUnrestoredPath(files, sessionId), JSON.stringify({ sessionId, paths }), { mode: 384 });
}
async function loadUnrestored(files) {
  const { plugin, unrestored } = files;
  const directory = getUnrestoredDirectory(files.store);
  for (const name2 of listNames(directory)) {
    const saved = await readFile4(join5(directory, name2), "utf8").then(JSON.parse).catch(() => void 0);
    if (saved && await mayHaveSession(plugin.ctx, saved.sessionId)) unrestored.set(saved.sessionId, saved.paths);
    else await rm3(join5(directory, name2), { force: true });
  }
  if (unrestored.size === 0) return;
  plugin.ctx.on("agent/pre-step", async ({ agent: { session } }, next) => {
    const decision = await next();
    const paths = unrestored.get(session.id);
    if (!paths || decision.kind !== "enter" || decision.messages.length === 0) return decision;
    unrestored.delete(session.id);
    try {
      const toolEvents = iterateNewestFirst(session).filter(isToolEvent).take(MAX_SEARCHED_EVENTS).toArray();
      const request = { restored: [], unrestored: paths, hasUnrecordedChanges: false, hasUnrestoredGitState: false };
      const { note } = createReport(request, toolEvents);
      await rm3(getUnrestoredPath(files, session.id), { force: true });
      return note ? { ...decision, messages: [...decision.messages, toNoteMessage(note)] } : decision;
    } catch (error) {
      plugin.warnOnce("the model was not told of files that were not restored", error);
      return decision;
    }
  });
}

// plugin/server/files/pending.ts
var MAX_ACTION_MS = 10 * 6e4;
var MAX_EMPTY_MS = 1e4;
var getIntentPath2 = ({ store }, id) => join6(getPendingDirectory(store), `${id}.json`);
async function writeIntentFile2(files, id, request) {
  const intent = { v: 1, id, pid: process.pid, request };
  createPrivateDirectory(getPendingDirectory(files.store));
  await writeFile2(getIntentPath2(files, id), JSON.stringify(intent), { mode: 384 });
}
var deleteIntentFile2 = (files, id) => rm4(getIntentPath2(files, id), { force: true }).catch(() => void 0);
async function isRestoreDue({ plugin }, { id, request }) {
  const events = await readStoredEvents(plugin.ctx, request.owner.sessionId);
  return events !== void 0 && isFileRestoreDue2(createStoredLog(events), id);
}
async function finishRestore(files, path) {
  const age = Date.now() - (await stat2(path)).mtimeMs;
  const intent = await readFile5(path, "utf8").then(JSON.parse).catch(() => void 0);
  if (intent ? isAnotherProcess(intent.pid) && age < MAX_ACTION_MS : age < MAX_EMPTY_MS) return;
  if (intent && intent.v !== 1) return;
  try {
    if (!intent || !await isRestoreDue(files, intent)) return;
    const { unrestored } = toReportRequest(await files.worker.request("restore", intent.request));
    if (unrestored.length > 0) await saveUnrestored(files, intent.request.owner.sessionId, unrestored);
  } finally {
    await rm4(path, { force: true });
  }
}
async function finishPendingRestores(files) {
  const directory = getPendingDirectory(files.store);
  for (const name2 of listNames(directory).filter((name3) => name3.endsWith(".json"))) {
    await finishRestore(files, join6(directory, name2)).catch(
      (error) => files.plugin.warnOnce("files that were being restored when the host ended were left as they are", error)
    );
  }
}

// plugin/server/files/participant.ts
var STOP_TIMEOUT_MS2 = 3e3;
var createEmptyReply = (...filesGaps) => ({ files: [], filesKept: [], filesGaps });
function findAffectedRecords(files, agent, change) {
  const { removed, added, undoes } = change;
  const { turns, toolEvents } = readTurns(agent.session, [...removed, ...added, ...undoes === null ? [] : [undoes]]);
  const mayHaveRecords = turns.some(
    (turn) => turn.calls.length > 0 || turn.hasWritingSubagent || turn.actionRecord && undoes !== null
  );
  const records = mayHaveRecords ? selectRecords2({ removed, added, undoes, turns, hasStore: hasStore(files) }) : [];
  return { records, toolEvents };
}
var canPlan = (files, agent) => isEnabled(files, agent) && !isRemote(files, agent) && (files.worker.isStarted || hasStore(files));
async function inspectFiles(files, agent, change) {
  const { records } = findAffectedRecords(files, agent, change);
  const status = { off: getOffReason(files, agent), unrestored: files.unrestored.get(agent.session.id) };
  if (records.length === 0) return { files: [], commands: [], gaps: [], ...status };
  const commands = records.flatMap(
    ({ direction, calls }) => direction === "leaving" ? calls.flatMap(({ command }) => command ?? []) : []
  );
  if (!canPlan(files, agent)) return { files: [], commands, gaps: ["missing"], ...status };
  const choice = { restore: true, leave: [], include: [], restoreCommits: true };
  try {
    const workspace = getWorkspace(files, agent);
    return { ...await files.worker.request("inspect", { workspace, records, choice }), ...status };
  } catch (error) {
    files.plugin.warnOnce("the record of files could not be read", error);
    return { files: [], commands, gaps: ["failed"], ...status };
  }
}
async function prepareRestore(files, agent, change, fields) {
  const { plugin, worker } = files;
  const { session } = agent;
  const workspace = getWorkspace(files, agent);
  const choice = readChoice(fields, workspace, ["undo", "redo"].includes(change.action));
  if (!choice) return void 0;
  const { restore: isRestoring } = choice;
  const { records, toolEvents } = findAffectedRecords(files, agent, change);
  function reportResult(reply) {
    const request2 = toReportRequest(reply);
    const { note, summary } = createReport(fields.summarizeFiles ? request2 : { ...request2, restored: [] }, toolEvents);
    if (note && isEnabled(files, agent)) session.append("user/message", toNoteMessage(note), { surfaceOp: "append" });
    return isRestoring ? { ...reply, ...fields.summarizeFiles ? { filesSummary: summary } : {} } : void 0;
  }
  const reference = getSessionReference(plugin.ctx, session);
  if (records.length === 0 || !reference) return { restoreFiles: async () => reportResult(createEmptyReply()) };
  if (!canPlan(files, agent)) return { restoreFiles: async () => reportResult(createEmptyReply("missing")) };
  const id = randomUUID4();
  const request = { workspace, records, choice, owner: { ...reference, record: getActionRecord(id) } };
  const reportWarning = (error) => plugin.warnOnce("files could not be restored", error);
  if (isRestoring) await writeIntentFile2(files, id, request).catch(reportWarning);
  async function requestRestore(isFlushed) {
    if (isRestoring && !isFlushed) return createEmptyReply("failed");
    try {
      const running = [...files.running].filter((call) => records.some(({ record }) => record === call.record));
      await waitWithTimeout(Promise.all(running.map(({ ended }) => ended)), STOP_TIMEOUT_MS2);
      return await worker.request("restore", request).catch(() => worker.request("restore", request));
    } catch (error) {
      reportWarning(error);
      return createEmptyReply("failed");
    }
  }
  return {
    writesFiles: isRestoring,
    markTurn() {
      if (isRestoring) appendFilesMark(plugin, session, { id });
    },
    async restoreFiles(isFlushed) {
      const reply = await requestRestore(isFlushed);
      if (!worker.isStopped || !reply.filesGaps.includes("failed")) await deleteIntentFile2(files, id);
      return reportResult(reply);
    },
    abort: () => deleteIntentFile2(files, id)
  };
}
var createParticipant = (files) => ({
  async inspect(agent, change) {
    const inspected = await inspectFiles(files, agent, change);
    const isIncomplete = inspected.gaps.length > 0 && !isEnabled(files, agent);
    return { files: inspected, ...isIncomplete && { incomplete: ["files"] } };
  },
  async prepare(agent, change, fields) {
    const preparedRestore = await prepareRestore(files, agent, change, fields);
    if (!preparedRestore) return void 0;
    let endDeferral;
    return {
      ...preparedRestore,
      begin() {
        if (isEnabled(files, agent)) endDeferral = deferEditedFilesSnapshot(files.plugin.root, agent.session);
      },
      restoreFiles: (isFlushed) => preparedRestore.restoreFiles(isFlushed).finally(() => endDeferral?.(!change.isNoRequest)),
      abort() {
        endDeferral?.(!change.isNoRequest);
        return preparedRestore.abort?.();
      }
    };
  }
});

// plugin/server/files/prepare.ts
function prepareForCommands(files) {
  let isPrepared = false;
  const agentsWithCommand = /* @__PURE__ */ new WeakSet();
  function notifyIfRecorded(agent, request) {
    try {
      if (!isEnabled(files, agent) || getOffReason(files, agent)) return false;
      files.worker.notify(request, getWorkspace(files, agent));
      return true;
    } catch {
      return false;
    }
  }
  files.plugin.toolListeners.push({
    onToolNamed(agent, tool) {
      if (!mayBeCommand(tool)) return;
      agentsWithCommand.add(agent);
      if (!isPrepared) isPrepared = notifyIfRecorded(agent, "prepare");
    },
    onStreamFinished(agent) {
      if (agentsWithCommand.delete(agent)) notifyIfRecorded(agent, "scanAhead");
    }
  });
}

// plugin/server/files/recorder.ts
import { randomUUID as randomUUID6 } from "node:crypto";

// plugin/server/files/hook-evidence.ts
function watchHookEvidence({ ctx, features }) {
  const firedHooks = /* @__PURE__ */ new Set();
  const latestCalls = /* @__PURE__ */ new WeakMap();
  let missingHook;
  ctx.on("session/event", (session, event) => {
    if (isCall(event)) latestCalls.set(session, event.data);
    if (event.type !== "tool/result") return;
    const [call, { message }] = [latestCalls.get(session), event.data];
    if (!call || call.callId !== message?.toolCallId) return;
    latestCalls.delete(session);
    if (message?.isError) return;
    missingHook ??= getExpectedHooks(call.name ?? "").find((hook) => !firedHooks.has(hook));
    if (missingHook) features.disable("files", new MissingApiError(missingHook));
  });
  return (hook) => {
    firedHooks.add(hook);
    if (hook !== missingHook) return;
    missingHook = void 0;
    features.enable("files");
  };
}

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

// plugin/server/files/recording.ts
import { randomUUID as randomUUID5 } from "node:crypto";

// plugin/server/files/snapshot.ts
import { constants } from "node:fs";
import { lstat, open as open2 } from "node:fs/promises";
var FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);
var getMetadata = ({ mtimeMs, uid, gid }) => ({ modifiedAt: mtimeMs, uid, gid });
async function readFile6(path) {
  const unknown = { path, content: { kind: "unknown" } };
  const file = await open2(path, FLAGS);
  try {
    const stats = await file.stat();
    if (!stats.isFile() || stats.size > LIMITS.fileBytes) return unknown;
    const { buffer: buffer2, bytesRead } = await file.read(new Uint8Array(stats.size + 1), 0, stats.size + 1, 0);
    if (bytesRead !== stats.size) return unknown;
    const content = { kind: "file", bytes: buffer2.subarray(0, bytesRead), mode: stats.mode & 4095 };
    return { path, content, metadata: getMetadata(stats) };
  } finally {
    await file.close();
  }
}
async function readDirectory(path) {
  const stats = await lstat(path);
  if (!stats.isDirectory()) return { path, content: { kind: "unknown" } };
  return { path, content: { kind: "folder", mode: stats.mode & 4095 }, metadata: getMetadata(stats) };
}
var readSnapshot = (path, isFile) => (isFile ? readFile6 : readDirectory)(path).catch((error) => ({
  path,
  content: { kind: error.code === "ENOENT" ? "absent" : "unknown" }
}));
async function readBeforeEdit(path) {
  const snapshots = [];
  let snapshot = await readSnapshot(path, true);
  do {
    snapshots.push(snapshot);
    const parent = snapshot.content.kind === "absent" ? getParentPath(snapshot.path) : void 0;
    snapshot = parent === void 0 ? void 0 : await readSnapshot(parent, false);
  } while (snapshot?.content.kind === "absent");
  return snapshots;
}
var readAfterEdit = (paths) => Promise.all(paths.map((path, index) => readSnapshot(path, index === 0)));

// plugin/server/files/recording.ts
async function awaitSnapshots(reading, paths) {
  const isRead = await waitWithTimeout(reading, LIMITS.fileToolWaitMs);
  return isRead ? reading : paths.map((path) => ({ path, content: { kind: "unknown" } }));
}
var Recording = class {
  #files;
  #call;
  #agent;
  owner;
  /** The call's name in the record. */
  #name;
  /** The worker's id for the comparison of the workspace, while one is open. */
  #comparisonId;
  #command;
  #hasEnded = false;
  #edits = /* @__PURE__ */ new Map();
  constructor(files, call, agent, owner, name2) {
    this.#files = files;
    this.#call = call;
    this.#agent = agent;
    this.owner = owner;
    this.#name = name2;
  }
  async beginCommand(command) {
    this.#command = command;
    await this.#beginComparison([{ kind: "began", call: this.#name, command }]);
  }
  async #beginComparison(entries) {
    const files = this.#files;
    const [{ root }, { session }] = [files.plugin, this.#agent];
    const directories = [
      getWorkspace(files, this.#agent),
      getWorkingDirectory(root, session),
      ...getEnvironmentDirectories(root, session, () => iterateNewestFirst(session))
    ];
    const [id, summary] = [randomUUID5(), this.#command?.summary ?? ""];
    const request = { id, call: this.#name, summary, owner: this.owner, directories, at: Date.now(), entries };
    this.#comparisonId = id;
    const { signal } = this.#call;
    const isScanned = await waitWithTimeout(files.worker.notify("beginCommand", request), LIMITS.commandWaitMs, signal);
    if (!isScanned && !signal.aborted) this.#appendEntries([{ kind: "gap", reason: "too-slow" }]);
  }
  #endComparison(entries) {
    const id = this.#comparisonId;
    this.#comparisonId = void 0;
    if (id) this.#files.worker.notify("endCommand", { id, owner: this.owner, at: Date.now(), entries });
    else this.#appendEntries(entries);
  }
  #appendEntries(entries) {
    if (entries.length > 0) this.#files.worker.notify("append", { owner: this.owner, entries });
  }
  /**
   * Suspends attribution while `requestApproval` is pending, so that the user's edits are not attributed to the call.
   * `isOwn` is true if the approval is for the call itself, which has not run yet, and false if it is for a nested
   * call.
   */
  async suspendForApproval(requestApproval, isOwn) {
    const [command, call] = [this.#command, this.#name];
    if (!command || !this.#comparisonId) return requestApproval();
    this.#endComparison([{ kind: isOwn ? "suspended" : "ended", call }]);
    let outcome;
    try {
      outcome = await requestApproval();
      return outcome;
    } finally {
      if (!this.#hasEnded && (!isOwn || isApproved(outcome))) await this.beginCommand(command);
    }
  }
  async beginEdit(path) {
    if (this.#edits.values().some(([file]) => file?.path === path)) return;
    const [id, snapshots] = [randomUUID5(), await awaitSnapshots(readBeforeEdit(path), [path])];
    this.#edits.set(id, snapshots);
    this.#files.worker.notify("beginEdit", { id, snapshots });
  }
  /** Ends the recording. It does not await the scan that follows a command. */
  async endRecording(result) {
    this.#hasEnded = true;
    const hasFailed = !result || result.isError === true;
    for (const [id, before] of this.#edits) {
      const paths = before.map(({ path }) => path);
      const snapshots = await awaitSnapshots(readAfterEdit(paths), paths);
      this.#files.worker.notify("endEdit", { id, owner: this.owner, snapshots, hasFailed });
    }
    const entries = isInBackground(result) ? [{ kind: "gap", reason: "background" }] : [];
    if (this.#command || this.#edits.size > 0) entries.push({ kind: "ended", call: this.#name });
    this.#endComparison(entries);
  }
};

// plugin/server/files/recorder.ts
function recordCalls(files) {
  const { plugin } = files;
  const host = getHost(plugin.ctx);
  const recordings = /* @__PURE__ */ new Map();
  const recordedAgents = /* @__PURE__ */ new WeakSet();
  const markedRecords = /* @__PURE__ */ new WeakMap();
  const markHookFired = watchHookEvidence(plugin);
  async function runWithErrorWarning(work) {
    try {
      await work();
    } catch (error) {
      plugin.warnOnce("a tool's changes to files were not recorded", error);
    }
  }
  async function beginRecording(call, agent) {
    if (!isEnabled(files, agent)) return;
    const kind = classifyCall2(toToolCall(call.name, call.arguments));
    if (kind.kind !== "editing" && kind.kind !== "command") return;
    const isDelegated = isSubagent(agent.session);
    const isOn = files.isRecording() && call.host === void 0 && !isRemote(files, agent);
    const origin = isOn || isDelegated ? findOrigin(plugin.ctx, agent.session) : void 0;
    if (!origin) return;
    const { owner, session, turn } = origin;
    if (isDelegated && markedRecords.get(agent) !== owner.record) {
      markedRecords.set(agent, owner.record);
      appendFilesMark(plugin, session, { subagentsOf: turn });
      if (isOn) files.worker.notify("append", { owner, entries: [{ kind: "ended", call: SUBAGENTS_CALL }] });
    }
    if (!isOn) return;
    const name2 = call.parent === void 0 && !isDelegated ? getCallName(owner.step, call.callId) : randomUUID6();
    const recording = new Recording(files, call, agent, owner, name2);
    recordings.set(call, recording);
    recordedAgents.add(agent);
    if (kind.kind === "command") await recording.beginCommand(kind.command);
  }
  async function recordCall(call, agent, run) {
    await runWithErrorWarning(() => beginRecording(call, agent));
    const recording = recordings.get(call);
    if (!recording) return run();
    const { promise: ended, resolve: resolve5 } = Promise.withResolvers();
    const running = { record: recording.owner.record, ended };
    files.running.add(running);
    let result;
    try {
      result = await run();
      return result;
    } finally {
      recordings.delete(call);
      await runWithErrorWarning(() => recording.endRecording(result));
      files.running.delete(running);
      resolve5();
    }
  }
  host.on(
    "tools/execute",
    (call, next) => {
      markHookFired("tools/execute");
      return call.agent && !isNonWritingTool(call.name) ? recordCall(call, call.agent, next) : next();
    },
    { prepend: true }
  );
  for (const hook of INTENT_HOOKS) {
    host.on(
      hook,
      async (target, call, next) => {
        markHookFired(hook);
        const intent = await next();
        const recording = call && recordings.get(call);
        const fs = recording && call.agent && getFileSystem(plugin.ctx, call.agent);
        if (fs) await runWithErrorWarning(() => recording.beginEdit(toPortablePath(fs.processPath(target))));
        return intent;
      },
      { prepend: true }
    );
  }
  host.on(
    "approval/request",
    ({ agent, callId }, next) => {
      const findRecording = (id) => recordings.entries().find(([call2]) => call2.agent === agent && call2.callId === id) ?? [];
      const [call, own] = findRecording(callId);
      const [, outer] = call?.parent === void 0 ? [] : findRecording(call.rootCallId);
      const requestApproval = () => own?.suspendForApproval(next, true) ?? next();
      return outer?.suspendForApproval(requestApproval, false) ?? requestApproval();
    },
    { prepend: true }
  );
  host.on("agent/turn-stopping", async ({ agent, signal }) => {
    if (recordedAgents.delete(agent) && files.worker.isBusy)
      await waitWithTimeout(files.worker.notify("drain", null), LIMITS.commandWaitMs, signal);
  });
}

// plugin/server/files/retention.ts
import { existsSync as existsSync3 } from "node:fs";
import { readFile as readFile7, stat as stat3 } from "node:fs/promises";
import { basename as basename3, join as join7, resolve as resolve4 } from "node:path";
var CHECK_INTERVAL_MS = 10 * 6e4;
var isMissing = (path) => stat3(path).then(
  () => false,
  (error) => error.code === "ENOENT"
);
async function isSessionDeleted({ plugin, store }, referencePath) {
  const location = await readFile7(referencePath, "utf8");
  if (location.startsWith("{")) {
    const { persistenceId, sessionId } = JSON.parse(location);
    const isInOurStore = persistenceId !== void 0 && persistenceId === getPersistenceId(plugin.root);
    return isInOurStore && !await mayHaveSession(plugin.root, sessionId);
  }
  const directory = resolve4(store, location);
  return await isMissing(directory) && !await mayHaveSession(plugin.root, basename3(directory));
}
async function isConversationDeleted(files, directory) {
  const references = listNames(directory);
  for (const reference of references) {
    if (!await isSessionDeleted(files, join7(directory, reference)).catch(() => false)) return false;
  }
  return references.length > 0;
}
async function eraseDeletedConversations(files) {
  const directory = getConversationsDirectory(files.store);
  const deleted = [];
  for (const conversation of listNames(directory)) {
    if (await isConversationDeleted(files, join7(directory, conversation))) deleted.push(conversation);
  }
  if (deleted.length > 0 && isEnabled(files)) await files.worker.notify("eraseConversations", deleted);
}
function installRetention(files) {
  const { plugin, store } = files;
  plugin.ctx.on("agent/created", async ({ agent: { session } }) => {
    try {
      const conversations = getConversationsDirectory(store);
      if (isSubagent(session) || !existsSync3(conversations)) return;
      const reference = getSessionReference(plugin.ctx, session);
      if (reference && existsSync3(join7(conversations, reference.conversation))) addSessionReference(store, reference);
    } catch (error) {
      plugin.warnOnce("a fork's record of files will be erased with its parent's", error);
    }
  });
  const tryEraseConversations = () => eraseDeletedConversations(files).catch(
    (error) => plugin.warnOnce("a deleted session's copies of files were not erased", error)
  );
  getHost(plugin.ctx).on("workspace/session-deleted", tryEraseConversations);
  plugin.ctx.effect(() => {
    const timer = setInterval(tryEraseConversations, CHECK_INTERVAL_MS).unref();
    return () => clearInterval(timer);
  });
  void tryEraseConversations();
}

// plugin/server/files/index.ts
async function createSettingsSchema() {
  const schema = await importSchemastery();
  const description = "Keep copies of workspace files, ignored ones such as .env included, so that they can be restored";
  return schema.object({ recordFiles: schema.boolean().default(true).description(description).volatile() });
}
var Config = await createSettingsSchema().catch(() => void 0);
function installFiles(plugin, config) {
  const { ctx } = plugin;
  const { recordFiles = true } = config ?? {};
  const store = plugin.getHomePath(...STORE_DIRECTORY);
  const script = new URL("files-worker.js", import.meta.url);
  const reportWarning = (cause) => plugin.warnOnce("some changes to files are not recorded", cause);
  const files = {
    plugin,
    store,
    worker: new WorkerConnection(script, { store, dshHome: dirname3(plugin.getHomePath()) }, reportWarning),
    isRecording: () => (typeof recordFiles === "object" ? recordFiles.get() : recordFiles) !== false,
    running: /* @__PURE__ */ new Set(),
    unrestored: /* @__PURE__ */ new Map()
  };
  plugin.features.setRequirement("files", FILES_REQUIREMENT);
  ctx.effect(() => () => files.worker.stopWorker());
  recordCalls(files);
  prepareForCommands(files);
  installRetention(files);
  addHistoryRoutes(files);
  plugin.participants.push({
    ...createParticipant(files),
    recoverAtStartup: () => finishPendingRestores(files).then(() => loadUnrestored(files).catch(reportWarning))
  });
}

// plugin/server/host-state/log.ts
var indexes = /* @__PURE__ */ new WeakMap();
function updateIndex(session) {
  const index = indexes.get(session) ?? { nextSeq: 0, seqsByType: /* @__PURE__ */ new Map() };
  indexes.set(session, index);
  for (; index.nextSeq < session.seq; index.nextSeq++) {
    const type = getEventAt(session, index.nextSeq)?.type;
    const seqs = index.seqsByType.get(type);
    if (seqs) seqs.push(index.nextSeq);
    else index.seqsByType.set(type, [index.nextSeq]);
  }
  return index;
}
function findLastBefore(seqs, before) {
  let [low, high] = [0, seqs.length];
  while (low < high) {
    const middle = low + high >>> 1;
    if (seqs[middle] < before) low = middle + 1;
    else high = middle;
  }
  return seqs[low - 1];
}
function createIndexedLog(session) {
  const { seqsByType } = updateIndex(session);
  return { ...createLiveLog(session), findLast: (type, before) => findLastBefore(seqsByType.get(type) ?? [], before) };
}

// plugin/server/host-state/rules.ts
var toJson2 = JSON.stringify;
function serializeChange(session, { turn, question, before, after, removed }) {
  return toJson2({
    turn,
    asks: question !== null,
    before,
    after,
    removed,
    project: session.header.cwd,
    ownFrom: session.inheritedEventCount ?? 0
  });
}
var planStateChanges2 = (session, change) => callCore(() => planStateChanges(createIndexedLog(session), serializeChange(session, change)));
var planCrashRecovery = (sources, session) => callCore(() => planStateRecovery(...sources, session.header.cwd));
var planTitleChange2 = (session, { before, after }) => callCore(() => planTitleChange(createIndexedLog(session), toJson2({ before, after })));
var findEmptyingTurn2 = (sources) => callCore(() => findEmptyingTurn(...sources));
var filterRemovedReminders = (session, { removed }, ids) => callCore(() => filterCreatedReminders(createIndexedLog(session), toJson2(removed), toJson2(ids)));
var hasCreatedReminders2 = (session, { removed }) => callCore(() => hasCreatedReminders(createIndexedLog(session), toJson2(removed)));
var findStaleMessageIds = (inbox, work, isLastTurnRemoved) => callCore(() => listObsoleteMessages(toJson2(inbox), toJson2(work), isLastTurnRemoved));
var selectCurrentReads = (files, path) => callCore(() => findEffectiveReads(toJson2(files), toJson2(path)));
var planForkSeed = (session, inheritedCount) => callCore(() => buildForkSeed(createIndexedLog(session), JSON.stringify(inheritedCount)));

// plugin/server/host-state/forks.ts
function seedForksFromPath({ ctx, features, warnOnce }) {
  interceptForkSeeds(ctx, (parent, inheritedCount) => {
    try {
      const isEnabled2 = features.isEnabled("forkedSubagents", ctx.agents.get(parent.id));
      return isEnabled2 && planForkSeed(parent, inheritedCount) || void 0;
    } catch (error) {
      warnOnce("a forked subagent was not given the path", error);
      return void 0;
    }
  });
}

// plugin/server/host-state/images.ts
async function assertImageSupport(ctx, agent, question) {
  if (!question.content.some(({ type }) => type === "image")) return;
  const host = getStateContext(ctx);
  const route = readProjection(ctx, agent.session, "modelSelection")?.next ?? agent.session.requestHeader()?.config ?? host.get("agentDefaultModel")?.currentSelection();
  const info = route && await host.get("llm")?.resolveModelInfo(route.provider, route.model).catch(() => void 0);
  if (route && info?.inputModalities?.includes("image") === false) {
    throw new ActionError(
      "no-images",
      `The question has an image, and the model "${route.model}" does not take images.`
    );
  }
}

// plugin/server/host/reads.ts
function checkReadsAreObserved(ctx, features) {
  const unobservedCallIds = /* @__PURE__ */ new WeakMap();
  let hasFired = false;
  getStateContext(ctx).on("fs/observed", () => {
    hasFired = true;
    features.enable("readMarks");
  });
  ctx.on("session/event", (session, event) => {
    if (hasFired) return;
    const { name: name2, callId, retakeCopy, message } = event.data;
    if (event.type === "tool/call" && name2 === "read" && !retakeCopy) unobservedCallIds.set(session, callId);
    const isResult = event.type === "tool/result" && message?.toolCallId === unobservedCallIds.get(session);
    if (isResult && !message?.isError) features.disable("readMarks", new MissingApiError("fs/observed"));
  });
}

// plugin/server/host-state/reads.ts
var UNREAD = { kind: "absent" };
function watchReads({
  ctx,
  features
}) {
  const host = getStateContext(ctx);
  const currentTurns = /* @__PURE__ */ new WeakMap();
  const watchedFiles = /* @__PURE__ */ new WeakMap();
  const preexistingSessions = new WeakSet(ctx.agents.list?.().map(({ session }) => session));
  const unverifiedSessions = /* @__PURE__ */ new WeakSet();
  let isEmitting = false;
  checkReadsAreObserved(ctx, features);
  function emitObservation(agent, target, observation) {
    isEmitting = true;
    try {
      host.emit("fs/observed", target, observation, { agent });
    } finally {
      isEmitting = false;
    }
  }
  ctx.on("session/event", (session, { type, data }) => {
    if (type === "tool/call" && data.turn) currentTurns.set(session, data.turn);
  });
  host.on("fs/observed", (target, observation, actor) => {
    const session = actor?.agent?.session;
    const turn = session && currentTurns.get(session);
    if (isEmitting || !session || !turn) return;
    const files = watchedFiles.get(session) ?? /* @__PURE__ */ new Map();
    const earlierReads = files.get(target.targetKey)?.reads.filter((read) => read.turn !== turn) ?? [];
    const currentRead = { turn, observation };
    watchedFiles.set(
      session,
      files.set(target.targetKey, { target, reads: [...earlierReads, currentRead], currentRead })
    );
  });
  async function guardIntent(target, actor, next) {
    const agent = actor?.agent;
    const file = agent && watchedFiles.get(agent.session)?.get(target.targetKey);
    if (!agent || (file ? file.currentRead : !unverifiedSessions.has(agent.session))) return next();
    emitObservation(agent, target, UNREAD);
    try {
      return await next();
    } catch (error) {
      if (error.code === "FS_NOT_FOUND") Reflect.set(error, "code", "FS_NOT_OBSERVED");
      throw error;
    }
  }
  for (const intent of ["write", "edit", "delete"])
    host.on(`fs/${intent}-intent`, guardIntent, { prepend: true });
  return (agent, path, hasRemovedTurns) => {
    if (!features.isEnabled("readMarks", agent)) return;
    if (hasRemovedTurns && preexistingSessions.has(agent.session)) unverifiedSessions.add(agent.session);
    const files = [...watchedFiles.get(agent.session)?.values() ?? []];
    if (files.length === 0) return;
    const readTurns2 = files.map(({ reads }) => reads.map(({ turn }) => turn));
    const readIndexes = selectCurrentReads(readTurns2, path);
    for (const [index, file] of files.entries()) {
      const currentRead = file.reads[readIndexes[index] ?? -1];
      if (currentRead !== file.currentRead) emitObservation(agent, file.target, currentRead?.observation ?? UNREAD);
      file.currentRead = currentRead;
    }
  };
}

// plugin/server/host-state/settings.ts
function appendStateMarker(plugin, session) {
  plugin.appendPlan(session, [
    { type: "plugin:dsh-retake/state", seq: session.seq, time: 0, data: { v: 1 }, ignorable: true }
  ]);
}
function appendSettings(plugin, session, settings) {
  for (const { kind, data } of settings) {
    appendStateMarker(plugin, session);
    session.append(kind, JSON.parse(data), {});
  }
}
function cancelPendingApproval({ ctx, features }, agent) {
  if (!features.isEnabled("planMode", agent)) return;
  const planMode = getAgentService(ctx, agent, "planMode");
  const { active, pending } = planMode?.get(agent) ?? {};
  if (active && pending === false && !readProjection(ctx, agent.session, "plan")?.pending) planMode?.set(agent, true);
}
function applyGoalStep(goals, agent, step) {
  if (step.operation === "create") return goals.create(agent, step);
  const goal = goals.get(agent);
  if (!goal) throw new Error("the host has no goal where its log has one");
  if (step.operation === "edit") return goals.edit(agent, goal, step);
  return step.operation === "block" ? goals.block(agent, goal, step) : goals[step.operation](agent, goal);
}
function applyGoalSteps(plugin, agent, steps) {
  const goals = steps.length > 0 && plugin.features.isEnabled("goal", agent) && getAgentService(plugin.ctx, agent, "goals");
  if (!goals) return;
  getStateContext(plugin.ctx).get("agents")?.withInitiator(agent, () => {
    for (const step of steps) {
      appendStateMarker(plugin, agent.session);
      applyGoalStep(goals, agent, step);
    }
  });
}

// plugin/server/host/titles.ts
function abortTitleGeneration(titles, session) {
  if (titles.registration?.provider.automatic !== "first-prompt") return;
  titles.supersede(titles.stateFor(session), "the first question was changed");
}
async function generateTitle(titles, session, message, signal) {
  const provider = titles.registration?.provider;
  const config = session.requestHeader()?.config;
  if (provider?.automatic !== "first-prompt" || !config) return;
  const previousSeq = titles.get(session)?.eventSeq;
  const route = { provider: config.provider, model: config.model };
  const result = await provider.generate({ session, messages: [message], route, signal });
  if (signal.aborted || titles.get(session)?.eventSeq !== previousSeq) return;
  const { title, messageSeqs, model } = titles.validateResult(result, [message]);
  const source = { kind: "provider", provider: provider.id, ...model && { model } };
  session.append("session/title", { title, messageSeqs, source }, {});
}

// plugin/server/host-state/title.ts
function createTitleSynchronizer({ ctx, features, warnOnce }) {
  const disposal = new AbortController();
  ctx.effect(() => () => disposal.abort());
  const setTitle = (session, next, { isNoRequest }) => {
    const titles = getStateContext(ctx).get("sessionTitle");
    if (!titles || !next || !features.isEnabled("title")) return;
    abortTitleGeneration(titles, session);
    if ("again" in next) {
      session.append(next.again.kind, JSON.parse(next.again.data), {});
      return;
    }
    titles.appendFallback(session, next.from);
    if (!isNoRequest) generateTitle(titles, session, next.from, disposal.signal).catch(() => {
    });
  };
  const emptyingTurns = /* @__PURE__ */ new WeakMap();
  ctx.on("session/event", (session, { type, data: { turn } }) => {
    if (type !== "step/end" || !turn || turn <= (emptyingTurns.get(session) ?? turn)) return;
    emptyingTurns.delete(session);
    Promise.resolve().then(
      () => setTitle(session, planTitleChange2(session, { before: [], after: [{ from: turn, to: turn }] }), {
        isNoRequest: false
      })
    ).catch((error) => warnOnce("the title was not updated for a new first question", error));
  });
  function onSessionOpened(session) {
    const turn = findEmptyingTurn2(getCoreSources(ctx, session));
    if (turn !== null) emptyingTurns.set(session, turn);
  }
  function applyChange(session, change) {
    emptyingTurns.delete(session);
    setTitle(session, planTitleChange2(session, change), change);
    if (change.after.length === 0) emptyingTurns.set(session, change.turn);
  }
  return { onSessionOpened, applyChange, setTitle };
}

// plugin/server/host-state/work.ts
import { setTimeout as sleep } from "node:timers/promises";

// plugin/server/host/work.ts
var MAX_TIMER_MS = 2 ** 31 - 1;
function createWorkControl(ctx) {
  const host = getStateContext(ctx);
  const runningSubagentIds = /* @__PURE__ */ new Set();
  host.on("subagent/start", ({ id }) => void runningSubagentIds.add(id), { global: true });
  host.on("subagent/end", ({ id }) => void runningSubagentIds.delete(id), { global: true });
  const isAlive = (id) => runningSubagentIds.has(id) || ctx.agents.get(id) !== void 0;
  function filterRunning({ session }, work) {
    const jobs = work.length > 0 ? host.get("jobs")?.list(session.id) ?? [] : [];
    const isRunning = ({ id, subagent }) => subagent ? isAlive(id) : jobs.some((job) => job.id === id && (job.status === "running" || job.status === "stopping"));
    return work.filter(isRunning);
  }
  async function stopSubagent(root, id) {
    const subagents = host.get("subagents");
    if (subagents?.drainChildren) return subagents.drainChildren(root, [id]);
    const children = ctx.agents.list().filter(({ session }) => session.header.parentSession === id);
    if (children.length > 0) await Promise.all(children.map(({ session }) => stopSubagent(root, session.id)));
    if (!isAlive(id)) return;
    const ended = Promise.withResolvers();
    const stopWaiting = host.on("subagent/end", (run) => run.id === id && ended.resolve(), { global: true });
    const child = ctx.agents.get(id);
    const clearInbox = () => {
      for (const message of child ? [...child.inbox.nextTurn, ...child.inbox.nextStep] : []) {
        child?.inbox.remove(message.id);
      }
    };
    const stopClearing = ctx.on("agent/inbox/inserted", ({ agent }) => void (agent === child && clearInbox()), {
      global: true
    });
    try {
      clearInbox();
      subagents?.interrupt(id, { kind: "ancestor", agent: root });
      await ended.promise;
    } finally {
      stopWaiting();
      stopClearing();
    }
  }
  async function stopWork(agent, { id, subagent }) {
    if (subagent) return stopSubagent(agent, id);
    const ended = host.get("jobs")?.wait(id, MAX_TIMER_MS, agent.session.id);
    host.get("jobs")?.kill(id, agent.session.id, "the answer that started it was taken back");
    return ended;
  }
  return { filterRunning, stopWork };
}

// plugin/server/host-state/work.ts
var STOP_TIMEOUT_MS3 = 5e3;
function removeStaleMessages({ inbox }, work, isLastTurnRemoved) {
  if (work.length === 0 && !isLastTurnRemoved) return () => {
  };
  const lists = [["next-turn", inbox.nextTurn], ["next-step", inbox.nextStep]];
  const queuedMessages = lists.flatMap(([, messages]) => messages);
  const workIds = work.map(({ id }) => id);
  const ids = queuedMessages.length > 0 ? findStaleMessageIds(queuedMessages, workIds, isLastTurnRemoved) : [];
  for (const id of ids) inbox.remove(id);
  return () => {
    for (const [target, messages] of lists) {
      for (const message of messages.filter(({ id }) => ids.includes(id)).toReversed()) inbox.prepend(target, message);
    }
  };
}
function createWorkManager({ ctx, features, warnOnce }) {
  const control = createWorkControl(ctx);
  const filterRunning = (agent, work) => work.length > 0 && features.isEnabled("backgroundWork", agent) ? control.filterRunning(agent, work) : [];
  async function stopWork(agent, allWork) {
    const work = filterRunning(agent, allWork);
    if (work.length === 0) return;
    const stopDiscarding = ctx.on("agent/inbox/inserted", (inserted) => {
      if (inserted.agent === agent) removeStaleMessages(agent, work, false);
    });
    const reportError = (error) => warnOnce("a subagent or job of a removed take was not stopped", error);
    const ended = Promise.all(work.map((item) => control.stopWork(agent, item).catch(reportError))).then(stopDiscarding);
    await Promise.race([ended, sleep(STOP_TIMEOUT_MS3, void 0, { ref: false })]);
  }
  return { filterRunning, stopWork };
}

// plugin/server/host-state/index.ts
var HOST_STATE_FEATURES = [
  "planMode",
  "goal",
  "title",
  "readMarks",
  "backgroundWork",
  "forkedSubagents",
  "reminders"
];
function installHostState(plugin) {
  const { ctx, features } = plugin;
  const updateReadMarks = watchReads(plugin);
  const work = createWorkManager(plugin);
  const title = createTitleSynchronizer(plugin);
  seedForksFromPath(plugin);
  function tryUpdate(part, update) {
    try {
      update();
    } catch (error) {
      plugin.warnOnce(`${part} was not updated for an action`, error);
    }
  }
  async function inspectState(agent, change) {
    const { session } = agent;
    const planned = planStateChanges2(session, change);
    const scheduled = features.isEnabled("reminders") ? await listActiveReminders(ctx) : [];
    const ids = scheduled.map(({ id }) => id);
    const removedIds = filterRemovedReminders(session, change, ids);
    const reminders = scheduled.filter(({ id }) => removedIds.includes(id)).map(({ title: title2 }) => title2);
    const running = work.filterRunning(agent, planned.work).map(({ label }) => label);
    const usageChecks = [
      ["planMode", () => planned.isLastTurnRemoved],
      ["goal", () => planned.goal.length > 0],
      ["title", () => change.before[0]?.from !== change.after[0]?.from],
      ["readMarks", () => change.removed.length > 0],
      ["backgroundWork", () => planned.work.length > 0],
      ["forkedSubagents", () => !change.isNoRequest && change.removed.length > 0],
      ["reminders", () => hasCreatedReminders2(session, change)]
    ];
    const incomplete = usageChecks.filter(([id, isUsed]) => !features.isEnabled(id, agent) && isUsed()).map(([id]) => id);
    return { incomplete, ...reminders.length + running.length > 0 && { state: { reminders, running } } };
  }
  async function prepareState(agent, change) {
    const { session } = agent;
    if (change.question) await assertImageSupport(ctx, agent, change.question);
    const planned = planStateChanges2(session, change);
    let stopped;
    let requeueStaleMessages;
    return {
      begin() {
        if (!change.isNoRequest) appendSettings(plugin, session, planned.settings);
        if (planned.remindedTodos && change.action !== "reconcile")
          appendSettings(plugin, session, [planned.remindedTodos]);
        requeueStaleMessages = removeStaleMessages(agent, planned.work, planned.isLastTurnRemoved);
        if (planned.isLastTurnRemoved) cancelPendingApproval(plugin, agent);
      },
      commit() {
        const { settings, todos, goal } = planned;
        tryUpdate(
          "plan mode or the working directory",
          () => appendSettings(plugin, session, change.isNoRequest ? settings : [])
        );
        tryUpdate("the to-do list", () => appendSettings(plugin, session, todos ? [todos] : []));
        tryUpdate("the goal", () => applyGoalSteps(plugin, agent, goal));
        tryUpdate("the title", () => title.applyChange(session, change));
        tryUpdate("the set of read marks", () => updateReadMarks(agent, change.after, change.removed.length > 0));
        removeStaleMessages(agent, planned.work, false);
        stopped = work.stopWork(agent, planned.work);
      },
      stopWork: () => stopped,
      abort() {
        if (!requeueStaleMessages) return;
        if (!change.isNoRequest) appendSettings(plugin, session, planned.settingsBefore);
        const { todos } = planStateChanges2(session, { ...change, question: null, after: change.before });
        if (todos) appendSettings(plugin, session, [todos]);
        requeueStaleMessages();
      }
    };
  }
  function recoverSession(agent) {
    if (!features.isEnabled("actions", agent)) return;
    tryUpdate("the title", () => title.onSessionOpened(agent.session));
    tryUpdate("the state after a crash", () => {
      const { session } = agent;
      const recovery = agent.status === "idle" && planCrashRecovery(getCoreSources(ctx, session), session);
      if (!recovery) return;
      const { settings, todos, goal } = recovery.changes;
      appendSettings(plugin, session, [...settings, ...todos ? [todos] : []]);
      applyGoalSteps(plugin, agent, goal);
      title.setTitle(session, recovery.title, { isNoRequest: true });
    });
  }
  plugin.participants.push({ inspect: inspectState, prepare: prepareState, recoverSession });
}

// plugin/server/host/verdicts.ts
function listenForVerdict(ctx, listener) {
  const disposers = [
    ctx.on("agent/request-finish", (payload, next) => listener({ ...payload, failure: payload.reason.failure }, next), {
      prepend: true
    }),
    ctx.on("agent/request-error", listener, { prepend: true })
  ];
  return () => {
    for (const dispose of disposers) dispose();
  };
}
var wasInterruptedBeforeFinish = ({ data }) => !data.stream?.some(({ chunk }) => chunk?.type === "finish");

// plugin/server/journal/endings.ts
function watchEndings(plugin) {
  const { ctx, features } = plugin;
  const attempts = /* @__PURE__ */ new WeakMap();
  const pendingRetries = /* @__PURE__ */ new WeakMap();
  function clearPendingRetry(session) {
    pendingRetries.get(session)?.();
    pendingRetries.delete(session);
  }
  const isEnabled2 = (session) => features.isEnabled("keptText", ctx.get("agents")?.get?.(session.id));
  function appendKeptText(session, { isFailure = false } = {}) {
    clearPendingRetry(session);
    try {
      const plan = planKeptText2(createLiveLog(session));
      plugin.appendPlan(session, plan);
      const keptText = plan.find(({ type }) => type === "assistant/message");
      if (keptText && isFailure && features.isEnabled("hostContinue")) preserveHostContinue(ctx, session, keptText);
    } catch (error) {
      plugin.warnOnce("the text of a failed answer was not kept", error);
    }
  }
  function evictKeptText3(session, willRetry) {
    try {
      const plan = evictKeptText2(getCoreSources(ctx, session), willRetry);
      plugin.appendPlan(session, plan);
      return plan.length > 0 ? { kind: "retry" } : void 0;
    } catch (error) {
      plugin.warnOnce("kept text was not evicted from a request that failed", error);
      return void 0;
    }
  }
  function watchPendingRetry(session, signal) {
    const handleAbort = () => queueMicrotask(() => appendKeptText(session));
    const addAbortListener = () => {
      signal.addEventListener("abort", handleAbort);
      return () => signal.removeEventListener("abort", handleAbort);
    };
    try {
      pendingRetries.set(session, ctx.effect(addAbortListener));
    } catch {
    }
  }
  function registerVerdictListener(session, attempt) {
    const listener = async (result, next) => {
      if (result.agent.session !== session) return next();
      const { failure, signal } = result;
      attempt.stopListening?.();
      attempt.isVerdictRequested = true;
      let willRetry = false;
      try {
        const hostVerdict = await next();
        const evictionVerdict = failure && !signal.aborted ? evictKeptText3(session, hostVerdict?.kind === "retry") : void 0;
        const verdict = hostVerdict ?? evictionVerdict;
        willRetry = verdict?.kind === "retry" && !signal.aborted;
        return verdict;
      } catch (error) {
        attempt.hasVerdictError = !failure;
        throw error;
      } finally {
        if (willRetry) watchPendingRetry(session, signal);
        else if (failure) appendKeptText(session, { isFailure: !signal.aborted });
      }
    };
    attempt.stopListening?.();
    attempt.stopListening = listenForVerdict(ctx, listener);
  }
  function handleAttemptEvent(session, event) {
    const attempt = attempts.get(session) ?? {};
    attempts.delete(session);
    if (!attempt.isVerdictRequested) registerVerdictListener(session, attempt);
    runAfterEndFrame(() => {
      attempt.stopListening?.();
      const wasInterrupted = !attempt.isVerdictRequested && (wasInterruptedBeforeFinish(event) || attempt.signal?.aborted);
      if (wasInterrupted || attempt.hasVerdictError) appendKeptText(session);
    });
  }
  function clearAttempt(session) {
    attempts.get(session)?.stopListening?.();
    attempts.delete(session);
  }
  ctx.on("session/event", (session, event) => {
    const { type, data } = event;
    if (type === "step/end") clearAttempt(session);
    const isInterrupted = type === "assistant/message" && data.interrupted;
    if (!(isInterrupted || type === "assistant/attempt") || data.retake || !isEnabled2(session)) return;
    if (isInterrupted) runAfterEndFrame(() => appendKeptText(session));
    else handleAttemptEvent(session, event);
  });
  function onAttemptStart({ agent: { session }, signal }) {
    clearPendingRetry(session);
    clearAttempt(session);
    if (!isEnabled2(session)) return;
    const attempt = { signal };
    attempts.set(session, attempt);
    registerVerdictListener(session, attempt);
  }
  return {
    onAttemptStart,
    onStartFailure: (session) => void (pendingRetries.has(session) && appendKeptText(session))
  };
}

// plugin/server/journal/index.ts
import { setImmediate as setImmediate4 } from "node:timers/promises";
function installJournals({ ctx, journalDirectory, warnOnce }) {
  const openJournals = /* @__PURE__ */ new Map();
  const pendingRemovals = /* @__PURE__ */ new Set();
  const onError = (error) => warnOnce("the journal can't be written, so a crash would lose text", error);
  function createJournal(session, turn, step) {
    const getLogPath = () => ctx.get("sessionPersistence")?.locate?.(session.header).path ?? null;
    return new JournalFile(
      journalDirectory,
      () => ({ v: 1, sessionId: session.id, log: getLogPath(), turn, step }),
      onError
    );
  }
  async function removeAfterFlush(session, file) {
    await setImmediate4();
    try {
      await ctx.sessions.flush(session);
    } catch {
      return file.close();
    }
    return file.deleteFile();
  }
  ctx.on("session/event", (session, event) => {
    const file = event.type === "step/end" && openJournals.get(session);
    if (!file) return;
    openJournals.delete(session);
    const removal = removeAfterFlush(session, file).finally(() => pendingRemovals.delete(removal));
    pendingRemovals.add(removal);
  });
  ctx.effect(() => () => Promise.all([...pendingRemovals, ...[...openJournals.values()].map((file) => file.close())]));
  return ({ agent: { session }, turn, step }) => {
    const file = openJournals.get(session) ?? createJournal(session, turn, step);
    openJournals.set(session, file);
    file.startAttempt();
    return file;
  };
}

// plugin/server/journal/stream-tap.ts
function tapStream(stream, onChunk) {
  if (!(Symbol.asyncIterator in stream)) return stream;
  const forwardResult = (result) => {
    if (!result.done && result.value) onChunk(result.value);
    return result;
  };
  return {
    [Symbol.asyncIterator]() {
      const source = stream[Symbol.asyncIterator]();
      return { next: () => Promise.resolve(source.next()).then(forwardResult), return: source.return?.bind(source) };
    }
  };
}
function tapStreams(ctx, listener) {
  const tapDisposers = /* @__PURE__ */ new WeakMap();
  function removeTap(session) {
    tapDisposers.get(session)?.();
    tapDisposers.delete(session);
  }
  function registerTap(payload) {
    const { session } = payload.agent;
    const handleStream = (options, next) => {
      if (!isStepRequest(session, options)) return next();
      removeTap(session);
      try {
        return tapStream(next(), listener.onAttemptStart(payload));
      } catch (error) {
        listener.onStartFailure(session);
        throw error;
      }
    };
    removeTap(session);
    try {
      tapDisposers.set(session, ctx.on("llm/stream", handleStream, { prepend: true }));
    } catch {
    }
  }
  const handleRequest2 = async (payload, next) => {
    registerTap(payload);
    try {
      return await next();
    } catch (error) {
      listener.onStartFailure(payload.agent.session);
      throw error;
    }
  };
  ctx.on("agent/request", handleRequest2, { prepend: true });
  ctx.on("session/event", (session, { type }) => {
    if (type === "step/end") removeTap(session);
  });
}

// plugin/server/host/repair.ts
import { rm as rm5 } from "node:fs/promises";
import { basename as basename4, dirname as dirname4 } from "node:path";
var SERVICES = ["connection", "sessionQuery", "sessionPersistence"];
var requireRepairMethods = requireMembers(
  "sessionQuery.observeSession",
  "sessionPersistence.findLog",
  "sessionPersistence.acquireLease"
);
function findIncompatibility(ctx) {
  if (ctx.sessionPersistence.persistenceId?.startsWith('["sqlite"')) {
    return new Error("this DSH stores sessions in SQLite, and only JSONL logs can be repaired");
  }
  const missing = requireRepairMethods({ ctx, agent: void 0 });
  return missing ? new MissingApiError(missing) : void 0;
}
async function canLoadSession(ctx, sessionId) {
  const observation = await ctx.sessionQuery.observeSession(sessionId).catch(() => void 0);
  observation?.[Symbol.dispose]();
  return observation !== void 0;
}
async function findLog(ctx, sessionId) {
  const found = await ctx.sessionPersistence.findLog(sessionId);
  return found && { sessionId, path: found.sourcePath, formatVersion: found.sourceVersion };
}
async function tryLockSession(ctx, { sessionId, path }) {
  try {
    return await ctx.sessionPersistence.acquireLease(sessionId, void 0, dirname4(path));
  } catch (error) {
    if (error.name === "SessionAlreadyOwnedError") return void 0;
    throw error;
  }
}
async function getKnownEventTypes() {
  return [...(await importPackage("dsh-session")).KNOWN_SESSION_EVENT_TYPES];
}
async function deleteProjectionCache(ctx, { sessionId, path }) {
  await ctx.get("storageDomain")?.get("session_projcache")?.table("sessions").delete(sessionId);
  const { dshHomePath } = await importPackage("dsh-home-paths");
  await rm5(dshHomePath("storages", "session_projcache", "sessions", `${basename4(dirname4(path))}.json`), { force: true });
}

// plugin/server/repair/errors.ts
var UnrepairableLogError = class extends ActionError {
  /** The defect that prevents the repair. */
  problem;
  constructor(problem) {
    super("unsupported", `The log was not repaired: ${problem.message}.`);
    this.problem = problem;
  }
};

// plugin/server/repair/session.ts
import { realpath } from "node:fs/promises";

// plugin/server/repair/run.ts
import { Worker as Worker2 } from "node:worker_threads";

// plugin/server/repair/job.ts
var CALL_STATUS = { pending: 0, done: 1, failed: 2 };

// plugin/server/repair/run.ts
async function runJob(job, handlers, signal) {
  signal.throwIfAborted();
  const worker = new Worker2(new URL("repair-worker.js", import.meta.url), { workerData: job });
  let outcome;
  let failure;
  let runningCall;
  async function handleCall({ call, status }) {
    try {
      await handlers[call]();
    } catch (error) {
      failure = error;
    }
    Atomics.store(status, 0, failure ? CALL_STATUS.failed : CALL_STATUS.done);
    Atomics.notify(status, 0);
  }
  worker.on("message", (message) => {
    if ("outcome" in message) outcome = message.outcome;
    else runningCall = handleCall(message);
  });
  worker.on("error", (error) => {
    failure ??= error;
  });
  const terminateWorker = () => worker.terminate();
  signal.addEventListener("abort", terminateWorker);
  await new Promise((resolve5) => worker.once("exit", resolve5));
  signal.removeEventListener("abort", terminateWorker);
  await runningCall;
  if (failure || !outcome) throw failure ?? new Error("the repair was stopped");
  return outcome;
}

// plugin/server/repair/session.ts
var FORMAT_VERSION = 4;
async function findUnloadableLog(ctx, sessionId) {
  if (await canLoadSession(ctx, sessionId)) {
    throw new ActionError("nothing-to-do", "DSH loads this session, so it needs no repair.");
  }
  const log = await findLog(ctx, sessionId);
  if (!log) throw new ActionError("not-found", "There is no stored session with this id.");
  if (log.formatVersion === FORMAT_VERSION) return log;
  const code = log.formatVersion < FORMAT_VERSION ? "older-format" : "newer-format";
  const message = `it is in format ${log.formatVersion}, and dsh-retake repairs only format ${FORMAT_VERSION}`;
  throw new UnrepairableLogError({ code, message });
}
async function runSessionJob(ctx, sessionId, task, signal) {
  const log = await findUnloadableLog(ctx, sessionId);
  let lease;
  async function lockSession() {
    lease = await tryLockSession(ctx, log);
    if (!lease) throw new ActionError("busy", "Another DSH has this session open. Quit it and try again.");
  }
  try {
    const job = { task, path: await realpath(log.path), eventTypes: await getKnownEventTypes() };
    return await runJob(job, { lockSession, deleteProjectionCache: () => deleteProjectionCache(ctx, log) }, signal);
  } finally {
    await lease?.release();
  }
}

// plugin/server/repair/index.ts
var TASKS = {
  repair: ({ write }) => write ? "write" : "plan",
  readable: () => "readable"
};
async function readBody2(request) {
  const body = await request.json().catch(() => void 0);
  if (typeof body !== "object" || body === null) throw new ActionError("bad-request", "The body must be a JSON object.");
  const { sessionId, write = false } = body;
  if (typeof sessionId !== "string" || !sessionId) throw new ActionError("bad-request", "sessionId must be a string.");
  if (typeof write !== "boolean") throw new ActionError("bad-request", "write must be true or false.");
  return { sessionId, write };
}
function registerRoutes2(ctx, incompatibility) {
  const disposal = new AbortController();
  ctx.effect(() => () => disposal.abort());
  let queue = Promise.resolve();
  async function handleRequest2(request, getTask) {
    try {
      const body = await readBody2(request);
      if (incompatibility) throw new ActionError("unsupported", `Repair is off: ${incompatibility.message}.`);
      const job = queue.then(() => runSessionJob(ctx, body.sessionId, getTask(body), disposal.signal));
      queue = job.catch(() => {
      });
      const outcome = await job;
      if ("refusal" in outcome) throw new UnrepairableLogError(outcome.refusal);
      if ("failure" in outcome) throw new Error(outcome.failure);
      return Response.json({ ok: true, ...outcome });
    } catch (error) {
      return createErrorResponse(error, error instanceof UnrepairableLogError ? { problem: error.problem } : {});
    }
  }
  for (const [route, getTask] of Object.entries(TASKS)) {
    ctx.connection.fetch.register(createPostRoute(route, (request) => handleRequest2(request, getTask)));
  }
}
function installRepair(plugin) {
  const root = plugin.ctx;
  plugin.features.setRequirement("repair", requireMembers(...SERVICES));
  root.inject(SERVICES, (ctx) => {
    try {
      const incompatibility = findIncompatibility(ctx);
      registerRoutes2(ctx, incompatibility);
      if (incompatibility) throw incompatibility;
      plugin.features.enable("repair");
    } catch (error) {
      plugin.features.disable("repair", error);
      plugin.warnOnce("repair is off", error);
    }
  });
}

// plugin/server/index.ts
var name = "dsh-retake";
var inject = ["agents", "llm", "sessions", "sessionProjections", "sessionPersistence"];
function watchStreams(plugin) {
  const journalFor = installJournals(plugin);
  const endings = watchEndings(plugin);
  tapStreams(plugin.ctx, {
    onAttemptStart(at) {
      endings.onAttemptStart(at);
      const journal = plugin.features.isEnabled("crashRecovery", at.agent) ? journalFor(at) : void 0;
      return (chunk) => {
        journal?.appendChunk(chunk);
        if (chunk.name) for (const listener of plugin.toolListeners) listener.onToolNamed(at.agent, chunk.name);
        if (chunk.type === "finish") for (const listener of plugin.toolListeners) listener.onStreamFinished(at.agent);
      };
    },
    onStartFailure: endings.onStartFailure
  });
}
function registerLast(root, services, register) {
  root.inject(services, (ctx) => {
    let isActive = true;
    ctx.effect(() => () => {
      isActive = false;
    });
    const registerIfActive = () => isActive && register(ctx);
    Promise.resolve(ctx.get("loader")?.await()).then(registerIfActive, registerIfActive);
  });
}
async function installFeatures(plugin, config) {
  const installers = [
    ["restoring files", ["files"], () => installFiles(plugin, config)],
    ["restoring the host's state", HOST_STATE_FEATURES, () => installHostState(plugin)],
    ["repair", ["repair"], () => installRepair(plugin)]
  ];
  installAnswers(plugin);
  for (const [description, ids, install] of installers) {
    try {
      await install();
    } catch (error) {
      for (const id of ids) plugin.features.disable(id, error);
      logWarning(plugin.ctx, `${description} is off`, error);
    }
  }
}
function warnOfDisabledFeatures({ ctx, features, warnOnce }) {
  const descriptions = { keptText: "keeping text", crashRecovery: "crash recovery", executor: "every action" };
  const stopListening = ctx.on("agent/created", async ({ agent }) => {
    stopListening();
    for (const [id, description] of Object.entries(descriptions)) {
      const reason = features.getDisabledReason(id, agent);
      if (reason) warnOnce(`${description} is off`, describeReason(reason));
    }
  });
}
async function apply(ctx, config) {
  const features = new Features(ctx);
  registerLast(ctx, ["connection"], (ctx2) => registerStatusRoute(ctx2, features));
  let plugin;
  let isRouted = false;
  try {
    plugin = createPlugin(ctx, features, await importHost(ctx));
    await loadCore();
    if (features.isEnabled("actions")) await registerProjection(plugin, () => isRouted);
  } catch (error) {
    for (const id of FEATURE_IDS) features.disable(id, error);
    return logWarning(ctx, "the plugin is off", error);
  }
  warnOfDisabledFeatures(plugin);
  watchStreams(plugin);
  await installFeatures(plugin, config);
  const executor = new Executor(plugin);
  addRoutes(plugin, executor);
  addCommandRoute(plugin);
  registerLast(ctx, ["commands"], (ctx2) => {
    if (features.isEnabled("slashCommands")) registerCommands(plugin, executor, ctx2);
  });
  registerLast(ctx, ["connection", "sessionController"], (ctx2) => {
    features.enable("httpApi");
    try {
      isRouted = features.isEnabled("httpApi");
      if (isRouted) registerRoutes(plugin, ctx2);
    } catch (error) {
      isRouted = false;
      features.disable("httpApi", error);
      plugin.warnOnce("the buttons and the HTTP API are off, and failed answers are still kept", error);
    }
    void recoverSessionsWithIntent(plugin, executor);
  });
  await recoverAtStartup(plugin, executor);
}
export {
  Config,
  apply,
  inject,
  name
};
