// Generated from crates/retake-core/src/event_rules.rs by `./x build core`.

/**
 * What an event means to the fold. The plugin buffers summaries until one has the role `complete` or `flush`.
 *
 * A plain turn has a `turn-start`, a `question`, a `job-end` for each `job-start`, and no `significant` event, and ends
 * with `complete`. It adds nothing to the history, so the plugin discards its buffer without running the fold.
 */
export type FoldRole = "turn-start" | "question" | "routine" | "retained" | "job-start" | "job-end" | "significant" | "complete" | "flush";

export function getFoldRole(event: any): FoldRole | undefined {
  const { type } = event;
  if ((type === "turn/start")) return "turn-start";
  if ((type === "turn/end") && (event?.data?.reason?.kind === "completed")) return "complete";
  if ((type === "turn/end")) return "flush";
  if ((type === "request/header")) return "retained";
  if ((type === "assistant/attempt")) return "routine";
  if ((type === "user/message" || type === "assistant/message" || type === "tool/result") && event?.surfaceOp?.startSeq !== undefined) return undefined;
  if ((type === "user/message") && event?.data?.source?.retakeCopy !== undefined) return undefined;
  if ((type === "user/message") && (event?.data?.source?.kind === "user")) return "question";
  if ((type === "user/message") && (event?.data?.source?.kind === "tool-jobs")) return "significant";
  if ((type === "user/message") && event?.data?.source?.senderSessionId !== undefined) return "significant";
  if ((type === "user/message") && event?.data?.source?.goalId !== undefined) return "significant";
  if ((type === "user/message") && event?.data?.source?.callId !== undefined) return "significant";
  if ((type === "user/message")) return "routine";
  if ((type === "assistant/message" || type === "tool/result") && event?.data?.message?.source?.retakeCopy !== undefined) return undefined;
  if ((type === "assistant/message") && event?.data?.message?.content?.some?.((element: any) => typeof element?.text === 'string' && /^[\s\u0085]*[^\s\u0085\p{Surrogate}]/su.test(element?.text) && (element?.type === "text"))) return "routine";
  if ((type === "assistant/message") && event?.data?.message?.content?.some?.((element: any) => (element?.type === "tool-call"))) return "routine";
  if ((type === "assistant/message")) return "significant";
  if ((type === "tool/result") && (event?.data?.message?.isError === true)) return "routine";
  if ((type === "subagent/catalog")) return "significant";
  if ((type === "job/registered")) return "job-start";
  if ((type === "job/settled")) return "job-end";
  if ((type === "plugin:dsh-retake/begin" || type === "plugin:dsh-retake/leave" || type === "plugin:dsh-retake/state" || type === "plugin:dsh-retake/files")) return "significant";
  if (typeof type === 'string' && /^plugin:dsh-retake\//su.test(type)) return "flush";
  if ((type === "tool/call" || type === "tool/ptc-dispatch-start") && event?.data?.retakeCopy !== undefined) return undefined;
  if ((type === "tool/call" || type === "tool/ptc-dispatch-start") && (event?.data?.name === "ask_user_question" || event?.data?.name === "create_goal" || event?.data?.name === "send_message")) return "significant";
  if ((type === "goal/change") && (event?.data?.operation === "create")) return "significant";
  return undefined;
}

export function selectSummaryFields(event: any): unknown {
  const { type } = event;
  if ((type === "turn/start" || type === "step/start")) return selectFields1(event);
  if ((type === "turn/end")) return selectFields4(event);
  if ((type === "request/header")) return selectFields8(event);
  if ((type === "assistant/attempt")) return selectFields11(event);
  if ((type === "user/message") && (event?.data?.source?.kind === "tool-jobs")) return selectFields17(event);
  if ((type === "user/message")) return selectFields21(event);
  if ((type === "assistant/message") && event?.data?.interrupted !== undefined) return selectFields25(event);
  if ((type === "assistant/message") && event?.data?.message?.content?.some?.((element: any) => (element?.type === "tool-call"))) return selectFields28(event);
  if ((type === "assistant/message") && event?.data?.stream?.some?.((element: any) => (element?.type === "tool-call-chunks"))) return selectFields25(event);
  if ((type === "assistant/message") && event?.data?.stream?.some?.((element: any) => (element?.chunk?.blockType === "tool-call"))) return selectFields25(event);
  if ((type === "assistant/message" || type === "tool/result" || type === "system/message" || type === "developer/message")) return selectFields28(event);
  if ((type === "subagent/catalog")) return selectFields30(event);
  if ((type === "job/registered" || type === "job/settled")) return selectFields32(event);
  if (typeof type === 'string' && /^plugin:dsh-retake\//su.test(type)) return selectFields1(event);
  if ((type === "tool/call" || type === "tool/ptc-dispatch-start") && event?.data?.retakeCopy !== undefined) return undefined;
  if ((type === "tool/call" || type === "tool/ptc-dispatch-start") && (event?.data?.name === "ask_user_question" || event?.data?.name === "create_goal" || event?.data?.name === "send_message")) return selectFields33(event);
  if ((type === "goal/change") && (event?.data?.operation === "create")) return selectFields33(event);
  return undefined;
}

function selectFields0(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields0);
  const selected: any = {};
  if (value.endSeq !== undefined) selected.endSeq = value.endSeq;
  if (value.startSeq !== undefined) selected.startSeq = value.startSeq;
  return selected;
}

function selectFields1(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields1);
  const selected: any = {};
  if (value.data !== undefined) selected.data = value.data;
  if (value.seq !== undefined) selected.seq = value.seq;
  if (value.sourceEventSeqs !== undefined) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== undefined) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields2(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields2);
  const selected: any = {};
  if (value.kind !== undefined) selected.kind = value.kind;
  return selected;
}

function selectFields3(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields3);
  const selected: any = {};
  if (value.reason !== undefined) selected.reason = selectFields2(value.reason);
  return selected;
}

function selectFields4(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields4);
  const selected: any = {};
  if (value.data !== undefined) selected.data = selectFields3(value.data);
  if (value.seq !== undefined) selected.seq = value.seq;
  if (value.sourceEventSeqs !== undefined) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== undefined) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields5(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields5);
  const selected: any = {};
  if (value.model !== undefined) selected.model = value.model;
  if (value.provider !== undefined) selected.provider = value.provider;
  return selected;
}

function selectFields6(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields6);
  const selected: any = {};
  if (value.config !== undefined) selected.config = selectFields5(value.config);
  return selected;
}

function selectFields7(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields7);
  const selected: any = {};
  if (value.header !== undefined) selected.header = selectFields6(value.header);
  return selected;
}

function selectFields8(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields8);
  const selected: any = {};
  if (value.data !== undefined) selected.data = selectFields7(value.data);
  if (value.seq !== undefined) selected.seq = value.seq;
  if (value.sourceEventSeqs !== undefined) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== undefined) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields9(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields9);
  const selected: any = {};
  if (value.chunk !== undefined) selected.chunk = value.chunk;
  if (value.index !== undefined) selected.index = value.index;
  if (value.texts !== undefined) selected.texts = value.texts;
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields10(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields10);
  const selected: any = {};
  if (value.step !== undefined) selected.step = value.step;
  if (value.stream !== undefined) selected.stream = selectFields9(value.stream);
  return selected;
}

function selectFields11(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields11);
  const selected: any = {};
  if (value.data !== undefined) selected.data = selectFields10(value.data);
  if (value.seq !== undefined) selected.seq = value.seq;
  if (value.sourceEventSeqs !== undefined) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== undefined) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields12(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields12);
  const selected: any = {};
  if (value.id !== undefined) selected.id = value.id;
  if (value.name !== undefined) selected.name = value.name;
  if (value.text !== undefined) selected.text = value.text;
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields13(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields13);
  const selected: any = {};
  if (value.api !== undefined) selected.api = value.api;
  return selected;
}

function selectFields14(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields14);
  const selected: any = {};
  if (value.response !== undefined) selected.response = selectFields13(value.response);
  return selected;
}

function selectFields15(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields15);
  const selected: any = {};
  if (value.callId !== undefined) selected.callId = value.callId;
  if (value.goalId !== undefined) selected.goalId = value.goalId;
  if (value.hint !== undefined) selected.hint = value.hint;
  if (value.kind !== undefined) selected.kind = value.kind;
  if (value.replayState !== undefined) selected.replayState = selectFields14(value.replayState);
  if (value.retakeCopy !== undefined) selected.retakeCopy = value.retakeCopy;
  if (value.senderSessionId !== undefined) selected.senderSessionId = value.senderSessionId;
  return selected;
}

function selectFields16(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields16);
  const selected: any = {};
  if (value.content !== undefined) selected.content = selectFields12(value.content);
  if (value.id !== undefined) selected.id = value.id;
  if (value.isError !== undefined) selected.isError = value.isError;
  if (value.source !== undefined) selected.source = selectFields15(value.source);
  return selected;
}

function selectFields17(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields17);
  const selected: any = {};
  if (value.data !== undefined) selected.data = selectFields16(value.data);
  if (value.seq !== undefined) selected.seq = value.seq;
  if (value.sourceEventSeqs !== undefined) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== undefined) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields18(value: any): unknown {
  return typeof value === 'string' ? (/[^\s\u0085].?/su.exec(value)?.[0] ?? '') : value;
}

function selectFields19(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields19);
  const selected: any = {};
  if (value.id !== undefined) selected.id = value.id;
  if (value.name !== undefined) selected.name = value.name;
  if (value.text !== undefined) selected.text = selectFields18(value.text);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields20(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields20);
  const selected: any = {};
  if (value.content !== undefined) selected.content = selectFields19(value.content);
  if (value.id !== undefined) selected.id = value.id;
  if (value.isError !== undefined) selected.isError = value.isError;
  if (value.source !== undefined) selected.source = selectFields15(value.source);
  return selected;
}

function selectFields21(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields21);
  const selected: any = {};
  if (value.data !== undefined) selected.data = selectFields20(value.data);
  if (value.seq !== undefined) selected.seq = value.seq;
  if (value.sourceEventSeqs !== undefined) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== undefined) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields22(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields22);
  const selected: any = {};
  if (value.blockType !== undefined) selected.blockType = value.blockType;
  return selected;
}

function selectFields23(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields23);
  const selected: any = {};
  if (value.chunk !== undefined) selected.chunk = selectFields22(value.chunk);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields24(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields24);
  const selected: any = {};
  if (value.interrupted !== undefined) selected.interrupted = value.interrupted;
  if (value.message !== undefined) selected.message = selectFields16(value.message);
  if (value.retake !== undefined) selected.retake = value.retake;
  if (value.step !== undefined) selected.step = value.step;
  if (value.stream !== undefined) selected.stream = selectFields23(value.stream);
  if (value.turn !== undefined) selected.turn = value.turn;
  return selected;
}

function selectFields25(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields25);
  const selected: any = {};
  if (value.data !== undefined) selected.data = selectFields24(value.data);
  if (value.seq !== undefined) selected.seq = value.seq;
  if (value.sourceEventSeqs !== undefined) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== undefined) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields26(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields26);
  const selected: any = {};
  if (value.code !== undefined) selected.code = value.code;
  return selected;
}

function selectFields27(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields27);
  const selected: any = {};
  if (value.error !== undefined) selected.error = selectFields26(value.error);
  if (value.message !== undefined) selected.message = selectFields20(value.message);
  if (value.retake !== undefined) selected.retake = value.retake;
  if (value.step !== undefined) selected.step = value.step;
  if (value.turn !== undefined) selected.turn = value.turn;
  return selected;
}

function selectFields28(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields28);
  const selected: any = {};
  if (value.data !== undefined) selected.data = selectFields27(value.data);
  if (value.seq !== undefined) selected.seq = value.seq;
  if (value.sourceEventSeqs !== undefined) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== undefined) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields29(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields29);
  const selected: any = {};
  if (value.childId !== undefined) selected.childId = value.childId;
  if (value.name !== undefined) selected.name = value.name;
  return selected;
}

function selectFields30(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields30);
  const selected: any = {};
  if (value.data !== undefined) selected.data = selectFields29(value.data);
  if (value.seq !== undefined) selected.seq = value.seq;
  if (value.sourceEventSeqs !== undefined) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== undefined) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields31(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields31);
  const selected: any = {};
  if (value.jobId !== undefined) selected.jobId = value.jobId;
  return selected;
}

function selectFields32(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields32);
  const selected: any = {};
  if (value.data !== undefined) selected.data = selectFields31(value.data);
  if (value.seq !== undefined) selected.seq = value.seq;
  if (value.sourceEventSeqs !== undefined) selected.sourceEventSeqs = value.sourceEventSeqs;
  if (value.surfaceOp !== undefined) selected.surfaceOp = selectFields0(value.surfaceOp);
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}

function selectFields33(value: any): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(selectFields33);
  const selected: any = {};
  if (value.data !== undefined) selected.data = value.data;
  if (value.seq !== undefined) selected.seq = value.seq;
  if (value.type !== undefined) selected.type = value.type;
  return selected;
}
