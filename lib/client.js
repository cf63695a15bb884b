window.__ModuleLoader__.load({ id: "dsh-retake", factory: (require) => {
"use strict";
var module = { exports: {} };
"use strict";
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// plugin/client/index.tsx
var client_exports = {};
__export(client_exports, {
  apply: () => apply,
  inject: () => inject
});
module.exports = __toCommonJS(client_exports);

// plugin/client/host/answer-rows.ts
var ROWS = {
  message: "assistant-step",
  /** Shows "Failed" or the turn's duration, and expands the turn's steps. */
  header: "turn-process",
  /** Contains the plugins' content under a turn, and the action bar. */
  tail: "turn-tail",
  failures: ["turn-error", "turn-max-tokens", "model-retry"]
};
var isText = (block) => block.kind === "text";
function getFirstText({ blocks }) {
  return blocks.find((block) => isText(block) && block.text?.trim())?.text;
}
function getRemainingTexts({ blocks }) {
  return blocks.flatMap((block) => isText(block) && block.text?.trim() ? [block.text] : []).slice(1);
}
function withTexts(message, texts) {
  const first = message.blocks.findIndex(isText);
  const others = message.blocks.filter((block) => !isText(block));
  const blocks = others.toSpliced(
    first < 0 ? others.length : first,
    0,
    ...texts.map((text) => ({ kind: "text", text }))
  );
  return { ...message, blocks };
}
function hasContent({ blocks }, part) {
  return blocks.some(({ kind }) => kind === "reasoning" ? part !== "response" : kind !== "tool-call");
}
function withData(props, data) {
  return data === props.node.data ? props : { ...props, node: { ...props.node, data } };
}
function useTurns({ useChat }, select) {
  return useChat(({ timeline }) => select(timeline.turns));
}
function useHasActionBar(chat, candidateTurns) {
  const hasBar = (turn) => turn?.status === "open" || Boolean(turn?.data.get("turn-tail")?.closing);
  return useTurns(chat, (turns) => candidateTurns.some((turn) => hasBar(turns.get(turn))));
}
function useFailure(chat, turn) {
  return useTurns(chat, (turns) => {
    const error = turns.get(turn)?.end?.data?.reason.error;
    return error?.code === "AUTH" ? error.code : error?.message;
  });
}

// plugin/client/host/arrange.tsx
var import_react4 = require("react");

// plugin/client/state/store.ts
var import_react = require("react");
var Store = class {
  #state;
  #listeners = /* @__PURE__ */ new Set();
  constructor(initial) {
    this.#state = initial;
  }
  get state() {
    return this.#state;
  }
  set(changes) {
    this.#state = { ...this.#state, ...changes };
    for (const listener of this.#listeners) listener();
  }
  subscribe = (listener) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };
};
function useStore(store, select) {
  return (0, import_react.useSyncExternalStore)(store.subscribe, () => select(store.state));
}
function createPersistedStore(getStorage, key) {
  const store = new Store({});
  ignoreStorageErrors(() => store.set(JSON.parse(getStorage().getItem(key) ?? "{}")));
  store.subscribe(
    () => ignoreStorageErrors(() => {
      if (Object.values(store.state).some(Boolean)) getStorage().setItem(key, JSON.stringify(store.state));
      else getStorage().removeItem(key);
    })
  );
  return store;
}
function ignoreStorageErrors(action) {
  try {
    action();
  } catch {
  }
}

// plugin/client/host/requirements.ts
var primitives = __toESM(require("@deepseek-ai/dsh-client-ui-primitives"), 1);

// plugin/client/host/slot-names.ts
var SLOTS = {
  view: "conversation.view",
  node: "conversation.chat.node",
  turnTail: "conversation.chat.turnTail",
  actionBar: "conversation.chat.assistant-actions",
  /** In the row of buttons under a user message. DSH 0.2.1 has no such slot. */
  userActions: "conversation.chat.user-actions",
  overlay: "shell.overlay",
  /** Above the composer. It is rendered even when the session has failed to load. */
  dock: "conversation.input.dock",
  /** On a bundle's own page under Plugins. The key is the bundle's name. */
  settings: "plugins.bundle.config"
};

// plugin/client/host/requirements.ts
var REGENERATE_BUTTON = { id: "session-retry" };
var CHAT_VIEW = { id: "chat" };
function findEntry(slots, slot, { id, key }) {
  return slots.entries(slot).find(({ options }) => options.id === id && options.key === key && !options.priority);
}
function findCommandSource(inputTriggers) {
  return inputTriggers?.live?.sources?.find(({ name }) => name === "command");
}
var requireSlot = (slot) => ({ slots }) => slots.spec(slot) ? void 0 : { missing: slot };
var requireEntry = (slot, options) => ({ slots }) => {
  if (!slots.spec(slot)) return { missing: slot };
  return findEntry(slots, slot, options) ? void 0 : { missing: `${slot}[${options.id ?? options.key}]` };
};
var requireUnclaimed = (slot, options) => ({ slots }) => findEntry(slots, slot, options) && { conflict: `${slot}[${options.id ?? options.key}]` };
var requireFeature = (feature) => ({ getOffReason }) => getOffReason(feature);
var requireComponents = (...names) => () => {
  const name = names.find((name2) => !primitives[name2]);
  return name && { missing: `ui-primitives.${name}` };
};
var REQUIRED_SERVICES = /* @__PURE__ */ new Set();
function requireMethods(name, ...paths) {
  REQUIRED_SERVICES.add(name);
  return ({ getService }) => {
    const service = getService(name);
    if (!service) return { missing: name };
    const resolvePath = (path2) => path2.split(".").reduce((value, key) => value?.[key], service);
    const path = paths.find((path2) => typeof resolvePath(path2) !== "function");
    return path === void 0 ? void 0 : { missing: `${name}.${path}` };
  };
}
var requireCommandSource = ({ getService }) => {
  const source = findCommandSource(getService("inputTriggers"));
  return typeof source?.candidates === "function" ? void 0 : { missing: "inputTriggers.live.sources[command]" };
};
var DIALOG = requireFeature("dialog");
var REQUIREMENTS = {
  dialog: [
    requireSlot(SLOTS.overlay),
    requireComponents("Modal", "Toast", "Button", "Tooltip", "Tag"),
    requireMethods("sessions", "binding", "scope"),
    requireMethods("uiConversation", "binding")
  ],
  buttons: [
    DIALOG,
    requireSlot(SLOTS.actionBar),
    requireSlot(SLOTS.turnTail),
    requireComponents("Menu", "MenuItemButton")
  ],
  regenerateButton: [requireFeature("buttons"), requireUnclaimed(SLOTS.actionBar, REGENERATE_BUTTON)],
  editing: [DIALOG, requireEntry(SLOTS.node, { key: "user" }), requireMethods("uiConversation", "imageUrl")],
  // Without the pager, a hidden take would be unreachable.
  folding: [
    requireFeature("buttons"),
    requireEntry(SLOTS.view, CHAT_VIEW),
    requireSlot(SLOTS.node),
    requireMethods("uiConversation", "events.register")
  ],
  // Where the originals are not rearranged, a copy is still a duplicate of a row in view.
  hiddenCopies: [requireMethods("uiConversation", "events.register", "events.forEvent")],
  joinedAnswers: [
    requireMethods("sessions", "binding"),
    ...[ROWS.message, ROWS.header, ROWS.tail].map((key) => requireEntry(SLOTS.node, { key }))
  ],
  sendFromPaged: [
    requireFeature("folding"),
    requireMethods("conversation", "input.sink"),
    requireMethods("commandUi", "execute")
  ],
  pageCommands: [
    DIALOG,
    requireMethods("commandUi", "execute", "decorate", "popupFor", "directory.resolve", "directory.ensureReady"),
    requireMethods("inputTriggers", "registerSource"),
    requireCommandSource
  ],
  shortcuts: [DIALOG, requireMethods("shortcuts", "register"), requireMethods("commandUi", "popupFor")],
  modelMenu: [requireFeature("buttons"), requireMethods("modelDirectories", "directoryFor")],
  questionToComposer: [
    DIALOG,
    requireMethods("conversation", "input.for", "createDrafts", "releaseDraftAttachment"),
    requireMethods("uiConversation", "imageUrl")
  ],
  branch: [
    requireFeature("folding"),
    requireMethods("sessions", "refresh", "list.getSnapshot"),
    requireMethods("uiWorkspace", "openSession")
  ],
  repair: [requireSlot(SLOTS.dock), requireComponents("Button"), requireMethods("sessions", "binding")]
};
var PAGE_FEATURES = Object.keys(REQUIREMENTS);

// plugin/client/host/features.ts
var offReasons = new Store({});
function isFeatureOn(feature) {
  return offReasons.state[feature] === void 0;
}
function useIsFeatureOn(feature) {
  return useStore(offReasons, () => isFeatureOn(feature));
}
var MissingMemberError = class extends Error {
  member;
  constructor(member) {
    super(`this DSH has no ${member}`);
    this.member = member;
  }
};
function logDisabled(name, cause) {
  console.warn(`dsh-retake: ${name} is off: ${cause instanceof Error ? cause.message : cause}`);
}
function runGuarded(name, start) {
  try {
    return start();
  } catch (error) {
    logDisabled(name, error);
    return void 0;
  }
}
var FeatureRegistry = class {
  #ctx;
  #activations = [];
  #availableServices = /* @__PURE__ */ new Set();
  /** A feature that has thrown stays off until the plugin is loaded again. */
  #failures = /* @__PURE__ */ new Map();
  #state = "idle";
  #isStale = false;
  constructor(ctx) {
    this.#ctx = ctx;
    const update = () => this.#updateFeatures();
    ctx.effect(() => () => this.#dispose(), "dsh-retake: features");
    for (const name of REQUIRED_SERVICES) {
      const trackService = () => {
        this.#availableServices.add(name);
        update();
        return () => {
          this.#availableServices.delete(name);
          update();
        };
      };
      ctx.inject([name], (scope) => scope.effect(trackService, `dsh-retake: ${name}`));
    }
    for (const slot of Object.values(SLOTS)) {
      ctx.effect(() => ctx.slots.subscribe(slot, update), `dsh-retake: ${slot}`);
      ctx.slots.inject(slot, () => {
        update();
        return () => queueMicrotask(update);
      });
    }
  }
  addActivation(activation) {
    this.#activations.push(activation);
    this.#updateFeatures();
  }
  recordFailure(feature, error) {
    if (this.#failures.has(feature)) return;
    logDisabled(feature, error);
    const message = error instanceof Error ? error.message : String(error);
    this.#failures.set(feature, error instanceof MissingMemberError ? { missing: error.member } : { error: message });
    queueMicrotask(() => this.#updateFeatures());
  }
  #getOffReason = (feature) => {
    const environment = {
      slots: this.#ctx.slots,
      getService: (name) => this.#availableServices.has(name) ? this.#ctx.get(name) : void 0,
      getOffReason: this.#getOffReason
    };
    try {
      for (const requirement of REQUIREMENTS[feature]) {
        const reason = requirement(environment);
        if (reason) return reason;
      }
    } catch (error) {
      this.recordFailure(feature, error);
    }
    return this.#failures.get(feature);
  };
  /** Starting a feature changes slots, which calls this again. */
  #updateFeatures() {
    this.#isStale = true;
    if (this.#state !== "idle") return;
    this.#state = "updating";
    while (this.#isStale) {
      this.#isStale = false;
      this.#publishReasons();
      this.#stopWhere(({ feature }) => !isFeatureOn(feature));
      for (const activation of this.#activations) {
        if (isFeatureOn(activation.feature) && !this.#failures.has(activation.feature))
          this.#startActivation(activation);
      }
    }
    this.#state = "idle";
  }
  #publishReasons() {
    const reasons = Object.fromEntries(PAGE_FEATURES.map((feature) => [feature, this.#getOffReason(feature)]));
    for (const feature of PAGE_FEATURES) {
      const reason = reasons[feature];
      if (JSON.stringify(reason) === JSON.stringify(offReasons.state[feature])) continue;
      if (reason?.conflict) logDisabled(feature, `another plugin has ${reason.conflict}`);
      offReasons.set({ [feature]: reason });
    }
  }
  #startActivation(activation) {
    try {
      activation.stop ??= activation.start();
    } catch (error) {
      this.recordFailure(activation.feature, error);
    }
  }
  #stopWhere(predicate) {
    for (const activation of this.#activations.filter(predicate).reverse()) {
      const { stop, feature } = activation;
      activation.stop = void 0;
      if (stop) runGuarded(feature, stop);
    }
  }
  #dispose() {
    this.#state = "disposed";
    this.#stopWhere(() => true);
  }
};
var registries = /* @__PURE__ */ new WeakMap();
function getRegistry(ctx) {
  const registry = registries.get(ctx) ?? new FeatureRegistry(ctx);
  registries.set(ctx, registry);
  return registry;
}
function runWhileOn(ctx, feature, start) {
  getRegistry(ctx).addActivation({ feature, start });
}
function failFeature(ctx, feature, error) {
  getRegistry(ctx).recordFailure(feature, error);
}
function requireService(ctx, name) {
  const service = ctx.get(name);
  if (!service) throw new MissingMemberError(name);
  return service;
}

// plugin/client/host/hidden-rows.ts
var import_react2 = require("react");

// plugin/client/host/override.ts
var UNWRAPPED = /* @__PURE__ */ Symbol.for("cordis.original");
function overrideMethod(wrappedTarget, key, createReplacement) {
  const target = wrappedTarget[UNWRAPPED] ?? wrappedTarget;
  const original = target[key];
  const isInherited = !Object.hasOwn(target, key);
  const stock = original.bind(target);
  let current = createReplacement(stock);
  const wrapper = ((...args) => current(...args));
  target[key] = wrapper;
  return () => {
    current = stock;
    if (target[key] !== wrapper) return;
    if (isInherited) delete target[key];
    else target[key] = original;
  };
}

// plugin/client/host/nodes.ts
var PLACEHOLDER_NODE = "retake-place";
var STATELESS = { target: "chat", start: () => ({}), update: () => ({}) };
function createNode(context, kind, fields) {
  const { key, id, matches } = context;
  const { event, location: location2 } = matches[0];
  return { key, id, kind, target: "chat", anchorSeq: event.seq, location: location2, visibility: "visible", data: {}, ...fields };
}
var placeholderDefinition = {
  ...STATELESS,
  kind: PLACEHOLDER_NODE,
  match: {
    "turn/start": (event) => ({ id: String(event.data.turn), role: "start" }),
    "turn/end": (event) => ({ id: String(event.data.turn), role: "update" })
  },
  buildLocationData: ({ id, key }, scope, previous) => scope === "turn" ? previous ?? { kind: "turn", turn: Number(id), key: PLACEHOLDER_NODE, value: key } : null,
  buildViewNode: (context) => createNode(context, PLACEHOLDER_NODE, { visibility: "hidden", groupTree: "turn" })
};
var COPIED_TYPES = ["user/message", "developer/message", "assistant/message", "tool/call", "tool/result"];
function isCopy({ data }) {
  return (data.retakeCopy ?? data.source?.retakeCopy ?? data.message?.source?.retakeCopy) !== void 0;
}
function isHiddenEvent(event) {
  return isCopy(event) || event.data.source?.kind === "retake";
}
var claimEvent = (event) => ({ id: String(event.seq), role: "start", exclusive: true });
var hiddenEventDefinition = {
  ...STATELESS,
  kind: "retake-undrawn",
  match: Object.fromEntries(
    COPIED_TYPES.map((type) => [type, (event) => isHiddenEvent(event) ? claimEvent(event) : null])
  ),
  publication: () => "none",
  buildViewNode: () => null
};
function excludeCopies(route) {
  if (route.definition.target !== void 0) return route;
  return { ...route, match: (event) => isCopy(event) ? null : route.match(event) };
}
function installNodes(ctx) {
  const getEvents = () => requireService(ctx, "uiConversation").events;
  const filteredRoutes = /* @__PURE__ */ new WeakMap();
  runWhileOn(
    ctx,
    "hiddenCopies",
    () => overrideMethod(getEvents(), "forEvent", (stock) => (type) => {
      const routes = stock(type);
      if (!COPIED_TYPES.includes(type)) return routes;
      if (!filteredRoutes.has(routes)) filteredRoutes.set(routes, [...routes].map(excludeCopies));
      return filteredRoutes.get(routes) ?? routes;
    })
  );
  runWhileOn(ctx, "hiddenCopies", () => getEvents().register(hiddenEventDefinition));
  runWhileOn(ctx, "folding", () => getEvents().register(placeholderDefinition));
}

// plugin/client/host/page.ts
var FLOW = '[data-slot="conversation.chat.flow"]';
var SCROLLER = "[data-conversation-scroll]";
var PIN_DURATION_MS = 150;
function getSessionSelector(sessionId) {
  return `[data-conversation-session="${CSS.escape(sessionId)}"]`;
}
function findConversation(sessionId) {
  return document.querySelector(getSessionSelector(sessionId));
}
function findQuestionActionRow(root) {
  return root.querySelector('[data-clock="start"]');
}
function findQuestionActions(root) {
  return root.querySelector("[data-retake-question-actions]") ?? findQuestionActionRow(root);
}
function setHiddenRows(sessionId, isHidden) {
  for (const row of findConversation(sessionId)?.querySelector(FLOW)?.children ?? []) {
    const turn = row.getAttribute("data-chat-turn");
    const isCollapsedRow = row.getAttribute("data-chat-flow-kind") === PLACEHOLDER_NODE;
    row.toggleAttribute("data-retake-hidden", turn !== null && !isCollapsedRow && isHidden(Number(turn)));
  }
}
function forceHiddenRowLayout(sessionId) {
  const flow = findConversation(sessionId)?.querySelector(FLOW);
  flow?.toggleAttribute("data-retake-laying-out", true);
  flow?.getBoundingClientRect();
  flow?.toggleAttribute("data-retake-laying-out", false);
}
function createActionBarStyle(sessionId, turn) {
  return `${getSessionSelector(sessionId)} [data-turn-tail="${turn}"] > [data-clock="end"] { opacity: 1 !important }`;
}
function hideAnswerAbove(element) {
  let row = element.closest("[data-chat-turn]");
  const turn = row?.getAttribute("data-chat-turn");
  while (row && !row.matches(`[data-chat-turn="${turn}"][data-chat-group-part="response"]`))
    row = row.previousElementSibling;
  row?.setAttribute("data-retake-replaced", "");
  return () => row?.removeAttribute("data-retake-replaced");
}
function findSessionId(element) {
  const selector = "[data-conversation-session]";
  const ancestor = element?.closest(selector);
  const root = ancestor ?? [...document.querySelectorAll(selector)].find((root2) => root2.checkVisibility());
  return root?.dataset.conversationSession;
}
function scrollElementTo(element, top, scroller, column) {
  const getOffset = () => element.getBoundingClientRect().top - top;
  if (Math.abs(getOffset()) < 1) return;
  column.style.paddingBlock = "";
  scroller.scrollBy({ top: getOffset(), behavior: "instant" });
  const remainder = getOffset();
  if (remainder <= -1) column.style.paddingTop = `${-remainder}px`;
  if (remainder < 1) return;
  const maxPadding = remainder + scroller.clientHeight;
  column.style.paddingBottom = `${maxPadding}px`;
  scroller.scrollBy({ top: remainder, behavior: "instant" });
  const unused = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
  column.style.paddingBottom = `${maxPadding - unused}px`;
}
var cancelPin = () => {
};
function pinScrollPosition(element, top) {
  const scroller = element.closest(SCROLLER);
  const column = element.closest(FLOW)?.parentElement;
  if (!scroller || !column) return;
  cancelPin();
  scrollElementTo(element, top, scroller, column);
  const observer = new ResizeObserver(() => scrollElementTo(element, top, scroller, column));
  observer.observe(column);
  const timer = setTimeout(() => observer.disconnect(), PIN_DURATION_MS);
  cancelPin = () => {
    clearTimeout(timer);
    observer.disconnect();
  };
}
function clearScrollPadding(sessionId) {
  const column = findConversation(sessionId)?.querySelector(FLOW)?.parentElement;
  if (column) column.style.paddingBlock = "";
}
function scrollToEnd(sessionId) {
  const scroller = findConversation(sessionId)?.querySelector(SCROLLER);
  scroller?.querySelector('button[class$="_toBottom"]')?.click();
  scroller?.scrollTo({ top: scroller.scrollHeight, behavior: "instant" });
}

// plugin/client/host/hidden-rows.ts
var DEBOUNCE_MS = 300;
function RowHider({ sessionId, visibleLines, entries }) {
  (0, import_react2.useLayoutEffect)(() => {
    const visible = new Set(visibleLines);
    setHiddenRows(sessionId, (turn) => !visible.has(turn));
  });
  (0, import_react2.useLayoutEffect)(() => forceHiddenRowLayout(sessionId), [sessionId, entries]);
  (0, import_react2.useLayoutEffect)(() => () => setHiddenRows(sessionId, () => false), [sessionId]);
  return null;
}
function useDebouncedValue(value, isEnabled) {
  const debounced = (0, import_react2.useRef)(value);
  const [, forceRender] = (0, import_react2.useState)({});
  if (!isEnabled) debounced.current = value;
  (0, import_react2.useEffect)(() => {
    if (debounced.current === value) return;
    const timer = setTimeout(() => {
      debounced.current = value;
      forceRender({});
    }, DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return debounced.current;
}

// plugin/client/host/rail.tsx
var import_react3 = require("react");
var import_jsx_runtime = require("react/jsx-runtime");
function isRail(child) {
  return (0, import_react3.isValidElement)(child) && Array.isArray(child.props.items) && "onNavigate" in child.props;
}
function WithRailInOrder({ Stock, props, order }) {
  const isFunctionComponent = typeof Stock === "function" && !Stock.prototype?.isReactComponent;
  const frame = isFunctionComponent ? Stock(props) : /* @__PURE__ */ (0, import_jsx_runtime.jsx)(Stock, { ...props });
  const children = (0, import_react3.isValidElement)(frame) ? frame.props.children : void 0;
  const rail = Array.isArray(children) ? children.find(isRail) : void 0;
  const railItems = rail?.props.items;
  const items = (0, import_react3.useMemo)(() => {
    const indexes2 = new Map(order.map((line, index) => [line, index]));
    return railItems?.toSorted((left, right) => (indexes2.get(left.turn) ?? 0) - (indexes2.get(right.turn) ?? 0));
  }, [railItems, order]);
  if (!(0, import_react3.isValidElement)(frame) || !Array.isArray(children)) return frame;
  return (0, import_react3.cloneElement)(
    frame,
    {},
    ...children.map((child) => rail && child === rail ? (0, import_react3.cloneElement)(rail, { items }) : child)
  );
}

// plugin/client/host/sleep.ts
var sleep = (ms) => new Promise((done) => setTimeout(done, ms));

// plugin/client/host/arrange.tsx
var import_jsx_runtime2 = require("react/jsx-runtime");
var isTurn = (line) => typeof line === "number";
var getLineTurn = (line) => isTurn(line) ? line : Number(line.slice("collapsed:".length));
var MIN_VISIBLE_LINES = 3;
var MIN_RETRY_DELAY_MS = 250;
var MAX_RETRY_DELAY_MS = 4e3;
var CHAT_PROPS = ["useChat", "useConversation", "useProjection", "useSession", "loadOlder", "forkAt"];
function requireChatProps(props) {
  const missing = CHAT_PROPS.find((name) => typeof props[name] !== "function");
  if (missing) throw new MissingMemberError(`conversation.view[chat].${missing}`);
}
function groupRowsByTurn(rows, grouping, nodes, ownCommands) {
  const groups = { byTurn: /* @__PURE__ */ new Map(), after: /* @__PURE__ */ new Map() };
  let previous = 0;
  for (const row of rows) {
    const node = row.kind === "node" ? nodes.get(row.key) : void 0;
    if (node?.kind === "command" && ownCommands.includes(node.data.name)) continue;
    const turn = node ? node.location.turn?.turn : grouping?.groupSource(row.key).getSnapshot()?.data.turn;
    previous = turn ?? previous;
    const map = turn === void 0 ? groups.after : groups.byTurn;
    if (!map.get(previous)?.push(row)) map.set(previous, [row]);
  }
  return groups;
}
function positionRowsOutsideTurns({ after }, lines, hasNoTake) {
  const rowsByLine = /* @__PURE__ */ new Map();
  for (const [turn, rows] of after) {
    const isAlwaysVisible = turn === 0 || hasNoTake(turn);
    const line = isAlwaysVisible ? lines.findLast((line2) => getLineTurn(line2) <= turn) : lines.find((line2) => line2 === turn);
    if (isAlwaysVisible || line !== void 0) rowsByLine.set(line, [...rowsByLine.get(line) ?? [], ...rows]);
  }
  return rowsByLine;
}
function createOutline(lines, fullOutline) {
  const byTurn = new Map(fullOutline.map((entry) => [entry.turn, entry]));
  let seq = Number.POSITIVE_INFINITY;
  const entries = lines.toReversed().flatMap((line) => {
    const entry = byTurn.get(getLineTurn(line));
    seq = Math.min(seq, entry?.seq ?? seq);
    return entry && isTurn(line) ? [{ ...entry, seq }] : [];
  });
  return entries.reverse();
}
function overrideMembers(base, members) {
  return Object.create(base, Object.getOwnPropertyDescriptors(members));
}
function useLoadedRange(props, session, lines) {
  const timeline = props.useChat((chat) => chat.timeline);
  const isFolded = props.useConversation(({ inheritedHistoryFolded }) => inheritedHistoryFolded === true);
  const isOpen = props.useSession(({ openState }) => openState === "open");
  const firstTurn = props.useProjection("turnOutline", (outline) => outline?.[0]?.turn);
  const firstLoadedTurn = timeline.turnOrder[0] ?? 0;
  const hasMore = props.useSession(({ hasMore: hasMore2 }) => hasMore2) || (firstTurn ?? firstLoadedTurn) < firstLoadedTurn;
  const oldest = isOpen && hasMore && !isFolded ? firstLoadedTurn : 0;
  const isOldestComplete = timeline.turns.get(oldest)?.start !== void 0;
  const lastMissingIndex = lines.findLastIndex(
    (line) => getLineTurn(line) < oldest || line === oldest && !isOldestComplete
  );
  const firstVisibleIndex = lines[lastMissingIndex] === oldest ? lastMissingIndex : lastMissingIndex + 1;
  const createSeqSelector = (lines2) => (outline) => {
    if (lines2.length === 0) return void 0;
    const turn = Math.min(...lines2.map(getLineTurn));
    return outline?.findLast((entry) => entry.turn === turn)?.seq;
  };
  const linesToLoad = lines.slice(Math.max(0, lastMissingIndex + 1 - MIN_VISIBLE_LINES), lastMissingIndex + 1);
  const nextSeq = props.useProjection("turnOutline", createSeqSelector(linesToLoad));
  const isInLogOrder = getLineTurn(lines[firstVisibleIndex - 1] ?? oldest) === oldest - 1;
  const needsMoreHistory = lines.length - firstVisibleIndex < (isInLogOrder ? Math.min(MIN_VISIBLE_LINES, timeline.turnOrder.length) : MIN_VISIBLE_LINES);
  useHistoryThrough(session, needsMoreHistory ? nextSeq : void 0);
  const isAdjacent = "consumeOlder" in props || getLineTurn(lines[lastMissingIndex] ?? oldest) >= oldest - 1;
  const loadOlder = () => isAdjacent || nextSeq === void 0 ? props.loadOlder() : void session.loadThrough(nextSeq);
  return { firstVisibleIndex, loadOlder, hasEarlier: lastMissingIndex >= 0 || timeline.turnOrder.length === 0 };
}
function useHistoryThrough(session, seq) {
  (0, import_react4.useEffect)(() => {
    if (seq === void 0) return;
    let isCancelled = false;
    async function loadUntilCancelled(seq2) {
      for (let delay = MIN_RETRY_DELAY_MS; !isCancelled; delay = Math.min(delay * 2, MAX_RETRY_DELAY_MS)) {
        await session.loadThrough(seq2);
        await sleep(delay);
      }
    }
    void loadUntilCancelled(seq);
    return () => {
      isCancelled = true;
    };
  }, [session, seq]);
}
function ArrangedChat({
  Stock,
  props,
  session,
  lines,
  renderedLines,
  tail,
  hasNoTake,
  ownCommands
}) {
  const grouping = props.useConversation(({ views }) => views.grouped("chat"));
  const allRows = props.useConversation(({ views }) => views.grouped("chat")?.entries);
  const nodes = props.useChat((chat) => chat.nodes);
  const timeline = props.useChat((chat) => chat.timeline);
  const allKeys = props.useChat((chat) => chat.order);
  const allRailItems = props.useChat((chat) => chat.navigation.items());
  const fullOutline = props.useProjection("turnOutline");
  const { firstVisibleIndex, loadOlder, hasEarlier } = useLoadedRange(props, session, lines);
  const hasHiddenLines = renderedLines.length > lines.length;
  const visible = (0, import_react4.useMemo)(() => lines.slice(firstVisibleIndex), [lines, firstVisibleIndex]);
  const rows = (0, import_react4.useMemo)(
    () => groupRowsByTurn(allRows ?? [], grouping, nodes, ownCommands),
    [grouping, allRows, nodes, ownCommands]
  );
  const arranged = (0, import_react4.useMemo)(() => {
    const rowsOutsideTurns = positionRowsOutsideTurns(rows, visible, hasNoTake);
    const getLineRows = (line) => {
      if (isTurn(line)) return rows.byTurn.get(line) ?? [];
      const key = timeline.turns.get(getLineTurn(line))?.data.get(PLACEHOLDER_NODE);
      return key === void 0 ? [] : [{ kind: "node", key }];
    };
    const unloadedLines = new Set(lines.slice(0, firstVisibleIndex));
    const uniqueLines = [...new Set(renderedLines)].filter((line) => !unloadedLines.has(line));
    return [
      ...rowsOutsideTurns.get(void 0) ?? [],
      ...uniqueLines.flatMap((line) => [...getLineRows(line), ...rowsOutsideTurns.get(line) ?? []])
    ];
  }, [rows, lines, renderedLines, firstVisibleIndex, visible, timeline, hasNoTake]);
  const entries = useStableList(
    arranged,
    (left, right) => left === right || left.key === right.key && left.groupPart === right.groupPart
  );
  const order = (0, import_react4.useMemo)(() => {
    const lastKey = rows.byTurn.get(tail ?? 0)?.findLast(({ kind }) => kind === "node")?.key;
    return lastKey === void 0 || tail === timeline.turnOrder.at(-1) ? allKeys : [...allKeys, lastKey];
  }, [allKeys, rows, tail, timeline]);
  const currentRail = (0, import_react4.useMemo)(() => ({ lines, visible }), [lines, visible]);
  const rail = useDebouncedValue(currentRail, hasHiddenLines);
  const outline = (0, import_react4.useMemo)(
    () => createOutline(rail.lines, fullOutline ?? []),
    [rail.lines, fullOutline]
  );
  const railItems = (0, import_react4.useMemo)(() => {
    const byTurn = new Map(allRailItems.map((railItem) => [railItem.turn, railItem]));
    return rail.visible.filter(isTurn).flatMap((turn) => byTurn.get(turn) ?? []);
  }, [allRailItems, rail.visible]);
  const arrangedProps = {
    ...props,
    loadOlder,
    useSession: (select) => props.useSession((session2) => select(hasEarlier ? session2 : { ...session2, hasMore: false })),
    useChat: (select) => props.useChat((chat) => select(overrideMembers(chat, { order, navigation: { items: () => railItems } }))),
    useConversation: (select) => props.useConversation((conversation) => {
      const { views } = conversation;
      const grouped = (target) => target === "chat" && grouping ? overrideMembers(grouping, { entries }) : views.grouped(target);
      return select(overrideMembers(conversation, { views: overrideMembers(views, { grouped }) }));
    }),
    useProjection: (key, select = (value) => value) => props.useProjection(key, (value) => select(key === "turnOutline" ? outline : value))
  };
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)(import_jsx_runtime2.Fragment, { children: [
    hasHiddenLines && /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(RowHider, { sessionId: props.sessionId, visibleLines: lines, entries }),
    tail !== void 0 && tail !== timeline.turnOrder.at(-1) && /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("style", { children: createActionBarStyle(props.sessionId, tail) }),
    /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(WithRailInOrder, { Stock, props: arrangedProps, order: rail.lines })
  ] });
}
function useStableList(list, isEqual) {
  const previousList = (0, import_react4.useRef)(list);
  const isUnchanged = previousList.current.length === list.length && list.every((item, index) => isEqual(item, previousList.current[index]));
  if (!isUnchanged) previousList.current = list;
  return previousList.current;
}

// plugin/client/host/composer.ts
var Composer = class {
  #ctx;
  #sessionId;
  constructor(ctx, sessionId) {
    this.#ctx = ctx;
    this.#sessionId = sessionId;
  }
  /** Undefined once the host has released the session, as it does after a deletion. */
  get #input() {
    if (!isFeatureOn("questionToComposer")) return void 0;
    const scope = requireService(this.#ctx, "sessions").scope(this.#sessionId);
    return scope && requireService(this.#ctx, "conversation").input.for(scope);
  }
  isEmpty() {
    const snapshot = this.#input?.snapshot;
    return snapshot?.draft.trim() === "" && snapshot.attachmentIds.length === 0;
  }
  /** Focuses and fills the composer if it is empty. The result lists only the `files` that it accepted. */
  fillIfEmpty(text, files = []) {
    const input = this.#input;
    if (!input || !this.isEmpty() || !text && files.length === 0) return void 0;
    input.focus();
    input.setDraft(text);
    const conversation = requireService(this.#ctx, "conversation");
    const attachmentIds = conversation.createDrafts(this.#sessionId, files, true).map(({ id }) => id);
    if (input.addAttachments(attachmentIds)) return { text, attachmentIds };
    for (const id of attachmentIds) conversation.releaseDraftAttachment(id);
    return { text, attachmentIds: [] };
  }
  /** Empties the composer, unless the user has changed the text or added an attachment since `offered`. */
  clearIfUnchanged(offered) {
    const input = this.#input;
    if (input?.snapshot.draft !== offered.text) return;
    const { attachmentIds } = input.snapshot;
    if (attachmentIds.some((id) => !offered.attachmentIds.includes(id))) return;
    input.setDraft("");
    for (const id of attachmentIds) {
      if (input.removeAttachment(id)) requireService(this.#ctx, "conversation").releaseDraftAttachment(id);
    }
  }
  focus() {
    this.#input?.focus();
  }
};

// plugin/client/host/host-session.ts
var COMMAND_DEFINITION_ID = "dsh-retake";
var IDLE_POLL_INTERVAL_MS = 20;
var MAX_IDLE_POLLS = 100;
var MAX_CONSECUTIVE_RESYNCS = 3;
var REFRESH_DELAYS_MS = [0, 500, 2e3];
function getNextTitle(title) {
  const next = title.replace(/\d+(?=[)）]$)/, (number) => String(BigInt(number) + 1n));
  return /(\(\d+\)|（\d+）)$/.test(title) ? next : `${title} (1)`;
}
var HostSession = class {
  id;
  composer;
  #ctx;
  #resyncCount = 0;
  constructor(ctx, id) {
    this.#ctx = ctx;
    this.id = id;
    this.composer = new Composer(ctx, id);
  }
  get #binding() {
    return this.#ctx.get("sessions")?.binding(this.id);
  }
  get #outline() {
    return this.#binding?.session.projections.get("turnOutline") ?? [];
  }
  get #modelDirectory() {
    return isFeatureOn("modelMenu") ? requireService(this.#ctx, "modelDirectories").directoryFor(this.id) : void 0;
  }
  getView() {
    return this.#binding?.session.projections.get("retake") ?? void 0;
  }
  /** False if the server part is off, and in a subagent's session. */
  acceptsActions() {
    return this.getView() !== void 0 && this.#binding?.session.getSnapshot().subagent === null;
  }
  /** Whether the page handles the command `name`. False if another plugin has registered that name. */
  handlesCommand(name) {
    if (!isFeatureOn("pageCommands") || !this.acceptsActions()) return false;
    const command = requireService(this.#ctx, "commandUi").directory.resolve(this.id, name);
    return !command || command.definitionId === COMMAND_DEFINITION_ID;
  }
  /** Resolves once the host has listed all server commands, which {@link handlesCommand} depends on. */
  async loadCommands() {
    await this.#ctx.get("commandUi")?.directory.ensureReady(this.id, new AbortController().signal);
  }
  getLatestTurn() {
    return this.#outline.at(-1)?.turn ?? 0;
  }
  /** A prefix of each turn's first message. In a regenerated turn, that message can be a copy. */
  getOutlinePrompts() {
    return new Map(this.#outline.map(({ turn, prompt }) => [turn, prompt]));
  }
  /** A prefix of each question that the chat has loaded. */
  getLoadedPrompts() {
    const chat = requireService(this.#ctx, "uiConversation").binding(this.id).target("chat");
    const railItems = chat.getSnapshot()?.navigation.items() ?? [];
    return new Map(railItems.map(({ turn, prompt }) => [turn, prompt]));
  }
  listLoadedEvents() {
    return this.#binding?.eventSource.getSnapshot().entries.map(({ event }) => event) ?? [];
  }
  isRunning() {
    return this.#binding?.session.getSnapshot().running ?? false;
  }
  async waitUntilIdle() {
    for (let poll = 0; poll < MAX_IDLE_POLLS && this.isRunning(); poll++) await sleep(IDLE_POLL_INTERVAL_MS);
  }
  /** Loads history back to the start of `turn`, and returns whether that turn is now loaded. */
  async loadTurn(turn) {
    const start = this.#outline.findLast((entry) => entry.turn === turn);
    return start !== void 0 && this.loadThrough(start.seq);
  }
  /**
   * Loads history back to `seq`, and returns whether that event is now loaded.
   *
   * A reconnect replaces the loaded events with the newest page. If an older page was in flight, the host finds it
   * discontinuous, clears `hasMore` and loads nothing more until the session is resynchronized.
   */
  async loadThrough(seq) {
    const binding = this.#binding;
    if (!binding) return false;
    const { session, eventSource } = binding;
    const isLoaded = () => (eventSource.getSnapshot().entries[0]?.event.seq ?? Number.POSITIVE_INFINITY) <= seq;
    await session.loadThrough(seq);
    const { openState, hasMore } = session.getSnapshot();
    if (!isLoaded() && openState === "open" && !hasMore && this.#resyncCount < MAX_CONSECUTIVE_RESYNCS) {
      this.#resyncCount++;
      await session.resync?.();
      await session.loadThrough(seq);
    }
    if (isLoaded()) this.#resyncCount = 0;
    return isLoaded();
  }
  /**
   * Fetches the view. The host pushes a projection only on change, so a session opened before the plugin loaded has
   * none.
   */
  async refreshView() {
    for (const delay of REFRESH_DELAYS_MS) {
      await sleep(delay);
      const remote = this.#ctx.get("remote:session") ?? this.#ctx.get("remote.session");
      const reply = await remote?.projections({ sessionId: this.id });
      const { values, asOfSeq } = reply?.ok && reply.value || {};
      if (!values?.retake || asOfSeq === void 0) continue;
      return this.#binding?.session.projections.apply("retake", values.retake, asOfSeq);
    }
  }
  /** Opens the session again, after it failed to load. */
  async reopen() {
    const session = this.#binding?.session;
    if (session?.resync) await session.resync();
    else location.reload();
  }
  getImageUrl({ attachment }) {
    return requireService(this.#ctx, "uiConversation").imageUrl(this.id, attachment);
  }
  async listModelGroups() {
    const catalog = await this.#modelDirectory?.load();
    return (catalog?.groups ?? []).map(({ id: provider, name, models }) => ({
      id: provider,
      name,
      models: models.map(({ id: model, name: name2 }) => {
        const current = catalog?.current?.provider === provider && catalog.current.model === model;
        return { provider, model, name: name2, current };
      })
    }));
  }
  /** Selects a model as the composer's menu does. Returns a function that restores the previous selection. */
  async selectModel({ provider, model }) {
    const directory = this.#modelDirectory;
    const before = (await directory?.load())?.current;
    if (!directory || before?.provider === provider && before.model === model) return void 0;
    const result = await directory.select({ provider, model });
    if (!result.ok) throw new Error(result.error.message);
    return () => before && directory.select(before);
  }
  /** Names and opens a fork of this session, as the host's Branch does. */
  async openFork(fork) {
    const sessions = requireService(this.#ctx, "sessions");
    const getListedSession = (id) => sessions.list.getSnapshot().byId[id];
    const title = getListedSession(this.id)?.title;
    if (!getListedSession(fork)) await sessions.refresh();
    requireService(this.#ctx, "uiWorkspace").openSession(fork);
    if (title) await sessions.binding(fork)?.session.rename(getNextTitle(title));
  }
};

// plugin/client/host/commands.ts
function createPopupSpec(picker) {
  return {
    kind: "popupSelect",
    searchLabels: picker.getLabels,
    options: ({ sessionId }) => picker.loadOptions(sessionId),
    // Deferred until the popup has closed and restored the focus.
    onSelect: ({ pick }) => void setTimeout(pick)
  };
}
function openPicker(ctx, sessionId, name, picker) {
  const scope = ctx.get("sessions")?.scope(sessionId);
  const popup = scope && ctx.get("commandUi")?.popupFor(scope);
  popup?.open(name, createPopupSpec(picker), { sessionId }, { via: "enter", token: "" });
}
function localizeRows(rows, commands, query) {
  const toMenuRow = ({ name, icon, getLabel, getDescription }) => {
    return { name, icon, label: getLabel(), description: getDescription() };
  };
  const localized = rows.map((row) => {
    const command = commands.find(({ name }) => name === row.name);
    return command ? { ...toMenuRow(command), section: row.section } : row;
  });
  const isAbsent = ({ name }) => !rows.some((row) => row.name === name);
  const matchesLabel = ({ getLabel }) => query !== "" && getLabel().toLowerCase().includes(query.toLowerCase());
  return [...localized, ...commands.filter(isAbsent).filter(matchesLabel).map(toMenuRow)];
}
function installCommands(ctx, commands) {
  const listOwnCommands = (sessionId) => commands.filter(({ name }) => new HostSession(ctx, sessionId).handlesCommand(name));
  function parseLine(sessionId, line) {
    const [, name, text = ""] = /^\/(\S+)(.*)$/s.exec(line.trim()) ?? [];
    return { command: listOwnCommands(sessionId).find((command) => command.name === name), text: text.trim() };
  }
  async function submitCommand(sessionId, command, text) {
    const { name, getPlaceholder, picker, run } = command;
    if (text && !getPlaceholder) return { kind: "error", text: command.getArgumentError() };
    setTimeout(() => picker && !text ? openPicker(ctx, sessionId, name, picker) : run(sessionId, text));
    return { kind: "success" };
  }
  function createClaim(sessionId, command) {
    const { name, getPlaceholder } = command;
    return {
      name,
      token: `/${name} `,
      hint: getPlaceholder?.(),
      submit: (text) => submitCommand(sessionId, command, text.trim())
    };
  }
  const decorations = /* @__PURE__ */ new Map();
  let isRunning = false;
  function updateDecorations(sessionId) {
    if (!isRunning) return;
    const commandUi = requireService(ctx, "commandUi");
    for (const { name, picker, run } of commands) {
      const listed = commandUi.directory.resolve(sessionId, name);
      if (!listed) continue;
      if (listed.definitionId !== COMMAND_DEFINITION_ID) {
        decorations.get(name)?.();
        decorations.delete(name);
      } else if (!decorations.has(name)) {
        const dispose = commandUi.decorate({
          name,
          available: ({ sessionId: sessionId2 }) => new HostSession(ctx, sessionId2).handlesCommand(name),
          ui: picker ? createPopupSpec(picker) : { kind: "action", run: ({ sessionId: sessionId2 }) => void run(sessionId2) }
        });
        decorations.set(name, dispose);
      }
    }
  }
  const source = {
    trigger: "/",
    name: "retake",
    // Sorts before the host's source, whose placeholders are in English.
    order: -1,
    showGroupTitle: false,
    candidates: async () => [],
    onPick: () => void 0,
    warm({ sessionId }) {
      new HostSession(ctx, sessionId).loadCommands().then(
        () => runOrDisable(() => updateDecorations(sessionId)),
        () => {
        }
      );
    },
    matchSpace({ sessionId }, token) {
      const { command } = parseLine(sessionId, token);
      return command?.getPlaceholder && { claim: createClaim(sessionId, command) };
    },
    // The host would send `/discard text` to the model as a message.
    async matchEnter({ sessionId }, line) {
      const { command } = parseLine(sessionId, line);
      return command && { claim: createClaim(sessionId, command) };
    }
  };
  function runOrDisable(run) {
    try {
      return run();
    } catch (error) {
      failFeature(ctx, "pageCommands", error);
      return void 0;
    }
  }
  const starts = [
    () => {
      isRunning = true;
      return () => {
        isRunning = false;
        for (const dispose of decorations.values()) dispose();
        decorations.clear();
      };
    },
    () => requireService(ctx, "inputTriggers").registerSource(source),
    () => overrideMethod(requireService(ctx, "commandUi"), "execute", (execute) => (session, line, ...rest) => {
      const { command, text } = parseLine(session.sessionId, line);
      return command ? submitCommand(session.sessionId, command, text) : execute(session, line, ...rest);
    }),
    () => {
      const stockSource = findCommandSource(ctx.get("inputTriggers"));
      return overrideMethod(stockSource, "candidates", (stock) => async (session, request) => {
        const rows = await stock(session, request);
        const localized = runOrDisable(() => {
          updateDecorations(session.sessionId);
          return request.position === "leading" ? localizeRows(rows, listOwnCommands(session.sessionId), request.query) : rows;
        });
        return localized ?? rows;
      });
    }
  ];
  for (const start of starts) runWhileOn(ctx, "pageCommands", start);
}

// plugin/client/host/page.css
var page_default = `/* While an answer is edited, the editor replaces its text and its action bar. */
[data-retake-replaced],
[data-turn-tail]:has(.retake-editor) > [data-clock="end"] {
  display: none;
}

/* With the plugin's buttons, the bar overflows a phone's viewport. */
[data-turn-tail] > [data-clock="end"]:has(.retake-action) {
  flex-wrap: wrap;
  row-gap: 0;
  height: auto;
}

/* The host shows the action bar of an older or failed turn only on hover, which would hide that it has other takes. */
[data-turn-tail][data-actions-reveal] > [data-clock="end"]:has(.retake-pager) {
  opacity: 1;
}

/* Collapsed rows have a gap to adjacent turns, and none between each other. */
[data-chat-flow-kind="retake-place"],
[data-chat-flow-kind="retake-place"] + :not([data-chat-flow-kind="retake-place"]) {
  --dsh-chat-flow-gap: 16px;
}

[data-chat-flow-kind="retake-place"] + [data-chat-flow-kind="retake-place"] {
  --dsh-chat-flow-gap: 0px;
}

/* A hidden row keeps its position, which the turn rail uses to find the current turn. */
[data-retake-hidden] {
  contain: strict;
  /* biome-ignore lint/complexity/noImportantStyles: the host's selectors for the gap between rows are very specific */
  margin-top: 0 !important;
}

/* Unlike \`visibility\`, this is not inherited, so hiding a row does not recalculate the styles of its descendants. */
:not([data-retake-laying-out]) > [data-retake-hidden] {
  content-visibility: hidden;
}

@supports not (content-visibility: hidden) {
  [data-retake-hidden] {
    visibility: hidden;
  }
}

/* Without an action bar below them, the buttons would have no gap to the next question. */
[data-turn-tail]:not([data-actions-reveal]) .retake-tail > .retake-buttons:last-child {
  margin-bottom: 12px;
}

/* A hint goes between its message and that message's row of buttons. */
.retake-question [data-clock="start"] {
  order: 1;
}

[data-retake-question-actions] {
  display: contents;
}
`;

// plugin/client/host/replaced-answers.ts
function isForeignReplacement({ surfaceOp, data }) {
  if (typeof surfaceOp !== "object") return false;
  const kind = (data.message ?? data).source?.kind;
  return kind !== "retake" && kind !== "compact-checkpoint";
}
function listReplacedSeqs({ surfaceOp, sourceEventSeqs }) {
  return sourceEventSeqs ?? (typeof surfaceOp === "object" ? [surfaceOp.startSeq, surfaceOp.endSeq] : []);
}
var cache = /* @__PURE__ */ new WeakMap();
function useIsAnswerReplaced({ useChat, turn }, session) {
  const seq = turn.data.get("turn-tail")?.closing?.finalNode.seq;
  return useChat(({ timeline }) => {
    const replaced = cache.get(timeline) ?? new Set(session.listLoadedEvents().filter(isForeignReplacement).flatMap(listReplacedSeqs));
    cache.set(timeline, replaced);
    return seq !== void 0 && replaced.has(seq);
  });
}

// plugin/client/host/resources.ts
function registerDictionaries(ctx, namespace, dictionaries) {
  ctx.effect(() => ctx.locale.register(namespace, dictionaries), `dsh-retake: the strings of ${namespace}`);
  return ctx.locale.bind(namespace);
}
function addStyles(ctx, styles) {
  ctx.effect(() => {
    const sheet = document.createElement("style");
    sheet.dataset.plugin = "dsh-retake";
    sheet.textContent = styles;
    document.head.append(sheet);
    return () => sheet.remove();
  }, "dsh-retake: styles");
}

// plugin/client/host/sending.ts
var SENDING_COMMAND = /^\/(compact(\s|$)|(plan|goal)\s+\S)/;
function interceptSending(ctx, prepareToSend, getErrorText) {
  runWhileOn(
    ctx,
    "sendFromPaged",
    () => overrideMethod(requireService(ctx, "conversation").input, "sink", (send) => async (session, text, ids, ...rest) => {
      const isRetry = text === "" && ids.length === 0;
      return isRetry || await prepareToSend(session.sessionId) ? send(session, text, ids, ...rest) : { kind: "error" };
    })
  );
  runWhileOn(
    ctx,
    "sendFromPaged",
    () => overrideMethod(
      requireService(ctx, "commandUi"),
      "execute",
      (execute) => async (session, line, ...rest) => !SENDING_COMMAND.test(line) || await prepareToSend(session.sessionId) ? execute(session, line, ...rest) : { kind: "error", text: getErrorText() }
    )
  );
}

// plugin/client/host/session.ts
var import_react5 = require("react");
function useView({ sessionId, useProjection }) {
  const view = useProjection("retake");
  const last = (0, import_react5.useRef)({ sessionId, view });
  if (view !== void 0 || last.current.sessionId !== sessionId) last.current = { sessionId, view };
  return last.current.view ?? void 0;
}
function useIsSessionBusy({ useSession: useSession2 }) {
  return useSession2(
    ({ running, pendingSubmissions }) => running || pendingSubmissions.some(({ placement }) => placement !== "queued")
  );
}
function useIsSubagent({ useSession: useSession2 }) {
  return useSession2((session) => session.subagent !== null);
}
function useLatestTurn({ useChat, useProjection }) {
  const fromOutline = useProjection("turnOutline", (outline) => outline?.at(-1)?.turn ?? 0);
  return Math.max(
    fromOutline,
    useChat(({ timeline }) => timeline.turnOrder.at(-1) ?? 0)
  );
}
function useTurnEndingAt({ useChat }) {
  const timeline = (0, import_react5.useRef)();
  timeline.current = useChat((chat) => chat.timeline);
  return (0, import_react5.useCallback)(
    (seq) => [...timeline.current?.turns.values() ?? []].find(({ end }) => end?.seq === seq)?.turn,
    []
  );
}
function usePromptPreview({ useChat, useProjection }, turn) {
  const loaded = useChat(({ navigation }) => navigation.items().find((railItem) => railItem.turn === turn)?.prompt);
  const fromOutline = useProjection(
    "turnOutline",
    (outline) => outline?.findLast((entry) => entry.turn === turn)?.prompt
  );
  return loaded || fromOutline || "";
}
function getActionBarMessageId(turn) {
  return turn.data.get("turn-tail")?.closing?.finalNode.messageId;
}
function hasActionBar(turn) {
  return getActionBarMessageId(turn) !== void 0;
}
function useTurnOfActionBar({ useChat, messageId }) {
  const select = (0, import_react5.useMemo)(() => {
    let found;
    return ({ timeline }) => {
      found ??= [...timeline.turns.values()].findLast((turn) => getActionBarMessageId(turn) === messageId)?.turn;
      return found;
    };
  }, [messageId]);
  return useChat(select);
}
var QUESTION_KINDS = ["user", "steering"];
function useTurnOfQuestion({ useChat, node }) {
  const turn = node.location.turn?.turn;
  return useChat(({ locations, nodes }) => {
    if (turn === void 0) return void 0;
    const first = locations.getTurn(turn).find((key) => QUESTION_KINDS.includes(nodes.get(key)?.kind ?? ""));
    return first === node.key ? turn : void 0;
  });
}
function getAttachmentName({ attachment }) {
  return attachment?.name;
}

// plugin/client/host/shortcuts.ts
var PLATFORMS = ["desktop:macos", "desktop:windows", "desktop:linux", "web:macos", "web:windows"];
var REGISTRATION_DELAY_MS = 1e3;
function installShortcuts(ctx, definitions) {
  runWhileOn(ctx, "shortcuts", () => {
    const shortcuts = requireService(ctx, "shortcuts");
    function registerShortcut({ id, codes, label, run }) {
      const resolve = ({ target }) => {
        const sessionId = findSessionId(target);
        if (sessionId === void 0 || !new HostSession(ctx, sessionId).acceptsActions()) return { status: "pass" };
        const name = id.replace("retake.", "");
        return {
          status: "handled",
          run: () => typeof run === "function" ? run(sessionId) : openPicker(ctx, sessionId, name, run)
        };
      };
      const command = { id, label, aliases: ["retake"], regions: ["page", "editable"], modals: [], resolve };
      for (const code of codes) {
        const binding = { code, modifiers: ["primary", "shift"] };
        try {
          return shortcuts.register({ ...command, defaults: Object.fromEntries(PLATFORMS.map((on) => [on, binding])) });
        } catch {
        }
      }
      return shortcuts.register({ ...command, defaults: {} });
    }
    let registered = [];
    const timer = setTimeout(() => {
      registered = definitions.map(
        (shortcut) => runGuarded(`the shortcut "${shortcut.id}"`, () => registerShortcut(shortcut))
      );
    }, REGISTRATION_DELAY_MS);
    return () => {
      clearTimeout(timer);
      for (const unregister of registered) unregister?.();
    };
  });
}

// plugin/client/host/slots.tsx
var import_react6 = require("react");
var import_jsx_runtime3 = require("react/jsx-runtime");
var YIELDING_PRIORITY = 1;
var BUNDLE = "dsh-retake";
var ErrorBoundary = class extends import_react6.Component {
  state = { failed: false };
  static getDerivedStateFromError() {
    return { failed: true };
  }
  /** Not called if `fallback` also throws, which indicates an error in the host's own component. */
  componentDidCatch(error) {
    this.props.onError(error);
  }
  render() {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
};
function runInSlot(ctx, feature, slot, start) {
  runWhileOn(
    ctx,
    feature,
    () => ctx.slots.inject(slot, () => {
      try {
        return start();
      } catch (error) {
        failFeature(ctx, feature, error);
        return () => {
        };
      }
    })
  );
}
function registerSlotEntry(ctx, feature, slot, options, View) {
  const onError = (error) => failFeature(ctx, feature, error);
  const Entry = (props) => /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(ErrorBoundary, { fallback: null, onError, children: /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(View, { ...props }) });
  runInSlot(
    ctx,
    feature,
    slot,
    () => ctx.slots.register({ name: slot, priority: YIELDING_PRIORITY, ...options }, Entry)
  );
}
function addSettings(ctx, namespace, View) {
  const options = { name: SLOTS.settings, key: BUNDLE, locale: namespace };
  ctx.slots.inject(SLOTS.settings, () => ctx.slots.register(options, View));
}
function getSettingsForm(ctx) {
  return ctx.get("configForms")?.get(BUNDLE);
}
function wrapSlotEntry(ctx, feature, slot, options, Wrapper) {
  const onError = (error) => failFeature(ctx, feature, error);
  function rerenderSlot() {
    try {
      ctx.slots.register({ name: slot, ...options, priority: Number.MAX_SAFE_INTEGER }, () => null)();
    } catch {
    }
  }
  function wrapEntry(entry) {
    const Stock = entry.component;
    let isActive = true;
    const Wrapped = (props) => {
      const stock = /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Stock, { ...props });
      if (!isActive) return stock;
      return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(ErrorBoundary, { fallback: stock, onError, children: /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Wrapper, { Stock, props }) });
    };
    entry.component = Wrapped;
    rerenderSlot();
    return () => {
      isActive = false;
      if (entry.component === Wrapped) entry.component = Stock;
      rerenderSlot();
    };
  }
  runInSlot(ctx, feature, slot, () => {
    let wrapped;
    let unwrap;
    const syncEntry = () => {
      const entry = findEntry(ctx.slots, slot, options);
      if (entry === wrapped) return;
      wrapped = entry;
      unwrap?.();
      unwrap = entry && wrapEntry(entry);
    };
    const unsubscribe = ctx.slots.subscribe(slot, syncEntry);
    syncEntry();
    return () => {
      unsubscribe();
      unwrap?.();
    };
  });
}
function addQuestionActionsOutlet(ctx) {
  const Outlet = () => /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("span", { "data-retake-question-actions": "" });
  registerSlotEntry(ctx, "editing", SLOTS.userActions, { id: "retake" }, Outlet);
}

// plugin/client/state/session.tsx
var import_react7 = require("react");

// plugin/client/state/takes.ts
function getFirstTurn(take) {
  return take.turns[0] ?? take.id;
}
function getLastTurn(take) {
  return take.turns.at(-1) ?? take.id;
}
var indexes = /* @__PURE__ */ new WeakMap();
function getIndex(view) {
  const cached = indexes.get(view);
  if (cached) return cached;
  const index = { byId: /* @__PURE__ */ new Map(), byTurn: /* @__PURE__ */ new Map() };
  for (const [key, question] of Object.entries(view.threads)) {
    for (const take of question.takes) {
      const entry = { questionId: Number(key), takes: question.takes, take };
      index.byId.set(take.id, entry);
      for (const turn of take.turns) {
        if (take.state === "active" || !index.byTurn.has(turn)) index.byTurn.set(turn, entry);
      }
    }
  }
  indexes.set(view, index);
  return index;
}
function findListedTake(view, id) {
  return getIndex(view).byId.get(id);
}
var implicitEntries = /* @__PURE__ */ new Map();
function getImplicitEntry(turn) {
  const cached = implicitEntries.get(turn);
  if (cached) return cached;
  const take = {
    id: turn,
    turns: [turn],
    model: null,
    state: "active",
    branch: null,
    rowIndex: null,
    hint: null,
    edited: false,
    fallback: null
  };
  const entry = { questionId: turn, takes: [take], take };
  implicitEntries.set(turn, entry);
  return entry;
}
function findEntryByTurn(view, turn) {
  const role = view.turns[turn]?.role;
  return getIndex(view).byTurn.get(turn) ?? (role === "silent" || role === "empty" ? void 0 : getImplicitEntry(turn));
}
function getTurnInfo(view, entry, turn) {
  const broken = view.turns[turn]?.broken ?? null;
  const askable = view.turns[getFirstTurn(entry.take)]?.askable ?? true;
  return { ...entry, turn, broken, askable, isLastTurn: getLastTurn(entry.take) === turn };
}

// plugin/client/state/session.tsx
var import_jsx_runtime4 = require("react/jsx-runtime");
var SessionContext = (0, import_react7.createContext)(void 0);
var BusyContext = (0, import_react7.createContext)(false);
function SessionProvider({ services, props, children }) {
  const view = useView(props);
  const isReadOnly = useIsSubagent(props);
  const busy = useIsSessionBusy(props);
  const { sessionId } = props;
  const session = (0, import_react7.useMemo)(
    () => view && { t: services.t, view, sessionId, actions: services.getActions(sessionId), isReadOnly },
    [services, view, sessionId, isReadOnly]
  );
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(SessionContext.Provider, { value: session, children: /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(BusyContext.Provider, { value: busy, children }) });
}
function useIsBusy() {
  return (0, import_react7.useContext)(BusyContext);
}
function useOptionalSession() {
  return (0, import_react7.useContext)(SessionContext);
}
function useSession() {
  const session = useOptionalSession();
  if (!session) throw new Error("useSession was called outside a SessionProvider that has a view");
  return session;
}
function useScreen(select) {
  const { view, actions } = useSession();
  return useStore(actions.paging, () => select(actions.paging.getScreen(view)));
}
function useVisibleTake(turn) {
  return useScreen((screen) => screen.getEntry(turn)?.take);
}
function useVisibleTurn(turn) {
  const { view, isReadOnly } = useSession();
  const entry = useScreen((screen) => turn === void 0 ? void 0 : screen.getEntry(turn));
  const location2 = useScreen((screen) => turn === void 0 ? "path" : screen.getLocation(turn));
  if (!entry || turn === void 0) return void 0;
  return { ...getTurnInfo(view, entry, turn), location: location2, isActionable: !isReadOnly && location2 !== "opened" };
}
function useDisabledReason(regenerated) {
  const { t: t3 } = useSession();
  const busy = useIsBusy();
  if (regenerated && !regenerated.askable) return t3("refused.no-question");
  return busy ? t3("busy") : void 0;
}
function useDiscardDisabledReason({ location: location2 }) {
  const { t: t3 } = useSession();
  const disabledReason = useDisabledReason();
  return location2 === "path" ? disabledReason : t3("refused.not-in-use");
}
function useFocusRequest(control) {
  const { ui } = useSession().actions;
  const ref = (0, import_react7.useRef)(null);
  const focusRequest = useStore(
    ui,
    (state) => state.focusRequest?.control === control ? state.focusRequest : void 0
  );
  (0, import_react7.useLayoutEffect)(() => {
    if (!focusRequest || !ref.current) return;
    if (focusRequest.top !== void 0) pinScrollPosition(ref.current, focusRequest.top);
    ref.current.focus({ preventScroll: focusRequest.top !== void 0 });
    ui.set({ focusRequest: void 0 });
  }, [focusRequest, ui]);
  return ref;
}

// plugin/client/features/answer/MessageRow.tsx
var import_react10 = require("react");

// plugin/client/features/answer/answers.ts
var import_react8 = require("react");

// plugin/client/api/index.ts
var RouteError = class extends Error {
  code;
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
};
var NoReplyError = class extends Error {
};
function fetchRoute(sessionId, route, body = {}) {
  return fetch(`api/session-retry/${route}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ sessionId, ...body })
  });
}
async function callRoute(sessionId, route, body) {
  const response = await fetchRoute(sessionId, route, body).catch((error) => {
    throw new NoReplyError(error.message);
  });
  const reply = await response.json().catch(() => void 0);
  if (reply?.ok === true) return reply;
  if (response.status < 500 && typeof reply?.code === "string") throw new RouteError(reply);
  if (typeof reply?.message === "string") throw new Error(reply.message);
  const unanswered = response.ok || response.status >= 500;
  throw new (unanswered ? NoReplyError : Error)(`HTTP ${response.status}`);
}
function fetchInspection(sessionId, request) {
  return callRoute(sessionId, "inspect", request);
}
function fetchStatus() {
  return callRoute(void 0, "status", {});
}

// plugin/client/features/answer/answers.ts
var AnswerStore = class extends Store {
  #fetch;
  #version;
  #requestCount = 0;
  constructor(fetch2) {
    super({ failed: false, streaming: false });
    this.#fetch = fetch2;
  }
  ensureVersion(version) {
    if (version !== this.#version) this.reload();
    this.#version = version;
  }
  reload() {
    const request = ++this.#requestCount;
    this.#fetch().then(
      (answer) => request === this.#requestCount && this.set({ answer, failed: false }),
      () => request === this.#requestCount && this.set({ failed: true })
    );
  }
};
var MAX_CACHED_ANSWERS = 200;
var stores = /* @__PURE__ */ new Map();
function getAnswerStore(sessionId, take) {
  const key = `${sessionId} ${take.id}`;
  const store = stores.get(key) ?? new AnswerStore(() => callRoute(sessionId, "answer", { turn: take.id }));
  stores.delete(key);
  stores.set(key, store);
  for (const oldest of stores.keys()) {
    if (stores.size <= MAX_CACHED_ANSWERS) break;
    stores.delete(oldest);
  }
  return store;
}
function needsAnswer(view, take) {
  const differsFromStock = (turn) => {
    const { role, broken } = view.turns[turn] ?? {};
    return role === "continue" || broken?.unsaid || broken?.text === "lost" || broken?.text === "kept-later";
  };
  return take.edited || take.turns.some(differsFromStock);
}
function useAnswer(take) {
  const { sessionId, view } = useSession();
  const store = getAnswerStore(sessionId, take);
  const isNeeded = needsAnswer(view, take);
  const state = useStore(store, (state2) => state2);
  const version = JSON.stringify(take.turns.map((turn) => [turn, view.turns[turn]]));
  (0, import_react8.useEffect)(() => void (isNeeded && store.ensureVersion(version)), [store, isNeeded, version]);
  if (!isNeeded) return { store, failed: false, streaming: false, loading: false };
  return { ...state, store, loading: !state.failed && state.answer?.turns.length !== take.turns.length };
}
function getTexts({ answer, streaming }, { turn, step }) {
  const isStep = (part) => part?.turn === turn && part.step === step;
  if (streaming && answer?.awaited?.parts.some(isStep)) return [];
  const passage = answer?.passages.find(({ parts }) => parts.some(isStep));
  return passage && (isStep(passage.parts.at(-1)) ? passage.texts : []);
}
function isContinued(view, take, turn) {
  const next = take.turns.find((other) => other > turn);
  return Boolean(view.turns[turn]?.broken) && next !== void 0 && view.turns[next]?.role === "continue";
}

// plugin/client/features/answer/live-join.ts
var import_react9 = require("react");
var JOIN_POLL_INTERVAL_MS = 60;
function useLiveJoin(sessionId, text, streamed, ended) {
  const [latest, setLatest] = (0, import_react9.useState)();
  const [waiting, setWaiting] = (0, import_react9.useState)(false);
  const more = streamed.replace(/[\uD800-\uDBFF]$/, "");
  const result = latest && more.startsWith(latest.more) ? latest : void 0;
  const isCurrent = result?.ended === ended && (result.joined !== null || result.more === more);
  (0, import_react9.useEffect)(() => {
    if (isCurrent || waiting) return;
    setWaiting(true);
    callRoute(sessionId, "join", { text, more, streaming: !ended }).then(
      (reply) => reply.text,
      () => text + more
    ).then((joined) => {
      setLatest({ more, ended, joined });
      setTimeout(() => setWaiting(false), JOIN_POLL_INTERVAL_MS);
    });
  }, [sessionId, text, more, ended, isCurrent, waiting]);
  return result?.joined ? result.joined + more.slice(result.more.length) : text;
}

// plugin/client/features/answer/MessageRow.tsx
var import_jsx_runtime5 = require("react/jsx-runtime");
function MessageRow(row) {
  const { view } = useSession();
  const { take, props } = row;
  const message = props.node.data;
  const answerState = useAnswer(take);
  if (props.groupPart === "reasoning") return /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(MessageWithTexts, { ...row });
  const firstText = message.step === 1 && view.turns[message.turn]?.role === "continue" ? getFirstText(message) : void 0;
  const awaited = answerState.answer?.turns.at(-1) === message.turn ? answerState.answer.awaited : null;
  if (firstText !== void 0 && awaited) {
    return /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Continuation, { ...row, store: answerState.store, before: awaited, firstText });
  }
  const isTextPending = answerState.loading && (take.edited || firstText !== void 0 && message.status === "running");
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(MessageWithTexts, { ...row, texts: isTextPending ? NO_TEXTS : getTexts(answerState, message) });
}
var NO_TEXTS = [];
function Continuation({ store, before, firstText, ...row }) {
  const { sessionId, node } = row.props;
  const later = getRemainingTexts(node.data);
  const ended = node.data.status !== "running" || later.length > 0;
  const joined = useLiveJoin(sessionId, before.texts.at(-1) ?? "", firstText, ended);
  (0, import_react10.useLayoutEffect)(() => {
    store.set({ streaming: true });
    return () => store.set({ streaming: false });
  }, [store]);
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(MessageWithTexts, { ...row, texts: [...before.texts.slice(0, -1), joined, ...later] });
}
function MessageWithTexts({ Stock, props, take, texts }) {
  const { view } = useSession();
  const stored = props.node.data;
  const ending = view.turns[stored.turn]?.broken?.ending;
  const hidesStoppedLabel = ending === "failed" || take.edited || isContinued(view, take, stored.turn);
  const message = (0, import_react10.useMemo)(() => {
    const message2 = texts ? withTexts(stored, texts) : stored;
    return hidesStoppedLabel && message2.status === "interrupted" ? { ...message2, status: "settled" } : message2;
  }, [stored, texts, hidesStoppedLabel]);
  if (message !== stored && !hasContent(message, props.groupPart)) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Stock, { ...withData(props, message) });
}

// plugin/client/features/answer/strings.ts
var NAMESPACE = "retake-answer";
var en = {
  "continued.failed": "Continued after an error",
  "continued.stopped": "Continued after Stop",
  "continued.cut-off": "Continued after the output limit",
  "continued.interrupted": "Continued after an interruption",
  "continued.unanswered": "Continued after a reply with no answer",
  "continued.often": "Continued {count} times",
  "ending.failed": "Failed",
  "ending.stopped": "Stopped",
  "ending.cut-off": "Reached the output limit",
  "ending.interrupted": "Interrupted before it finished",
  "ending.unanswered": "Ended with reasoning but no answer",
  "ending.because": "{ending}: {cause}",
  "text.stored": "Kept the text so far",
  "text.kept": "Kept {count} characters",
  "text.kept.one": "Kept 1 character",
  "text.kept-later": "Kept the text so far",
  "text.lost": "This text was streamed, but the model does not see it",
  "text.withdrawn": "This text did not fit the model’s window, so the model does not see it",
  "text.rejected": "The provider rejected a request with this text in it, so the model no longer sees it",
  "text.steps": "Kept the {count} steps that finished",
  "text.steps.one": "Kept the step that finished",
  "cause.dropped-call": "The output limit cut a tool call, so it did not run. Resume asks the model for smaller parts",
  "cause.reasoning-only": "The model stopped after its reasoning. Resume asks it for the answer",
  "cause.interrupted-call": "Step {step} was interrupted",
  restarted: "The answer below starts again without it",
  looped: "The model repeated itself. It does not see the repetition · {count} characters",
  longer: "An earlier attempt got further · {count} characters",
  reasoning: "Reasoning that was not kept · {count} characters",
  loadFailed: "Part of this answer could not be loaded.",
  reload: "Try again"
};
var zh = {
  "continued.failed": "出错后已继续",
  "continued.stopped": "停止后已继续",
  "continued.cut-off": "达到输出上限后已继续",
  "continued.interrupted": "中断后已继续",
  "continued.unanswered": "未给出回答，已继续",
  "continued.often": "已继续 {count} 次",
  "ending.failed": "出错",
  "ending.stopped": "已停止",
  "ending.cut-off": "达到输出上限",
  "ending.interrupted": "未完成即中断",
  "ending.unanswered": "只有思考，没有回答",
  "ending.because": "{ending}：{cause}",
  "text.stored": "已保留目前的文字",
  "text.kept": "已保留 {count} 个字符",
  "text.kept.one": "已保留 1 个字符",
  "text.kept-later": "已保留目前的文字",
  "text.lost": "这段文字曾经输出，但模型看不到它",
  "text.withdrawn": "这段文字超出了模型的上下文窗口，模型看不到它",
  "text.rejected": "服务商拒绝了包含这段文字的请求，模型已看不到它",
  "text.steps": "已保留完成的 {count} 步",
  "text.steps.one": "已保留完成的 1 步",
  "cause.dropped-call": "工具调用因达到输出上限而被截断，未执行。继续时会让模型分成小段完成",
  "cause.reasoning-only": "模型思考后就停止了。继续时会让它给出回答",
  "cause.interrupted-call": "第 {step} 步被中断",
  restarted: "下面的回答在没有它的情况下重新开始",
  looped: "模型陷入了重复，重复的部分不会发给它 · {count} 个字符",
  longer: "之前的一次尝试写得更多 · {count} 个字符",
  reasoning: "未保留的思考 · {count} 个字符",
  loadFailed: "此回答有一部分未能加载。",
  reload: "重新加载"
};
var t = (key) => key;
function installStrings(ctx) {
  t = registerDictionaries(ctx, NAMESPACE, { en, zh });
}

// plugin/client/features/answer/styles.css
var styles_default = '.retake-fold > button,\n.retake-cause,\n.retake-thoughts {\n  color: var(--dsw-alias-label-tertiary);\n  font-size: var(--dsh-content-font-size-secondary, 13px);\n  line-height: calc(20px + var(--dsh-content-font-delta-secondary, 0px));\n  overflow-wrap: anywhere;\n}\n\n.retake-fold > button {\n  display: flex;\n  align-items: center;\n  gap: 6px;\n  min-height: 24px;\n  padding: 0;\n  border: none;\n  background: none;\n  font-family: inherit;\n  text-align: start;\n  cursor: pointer;\n}\n\n.retake-fold > button:hover {\n  color: var(--dsw-alias-label-secondary);\n}\n\n.retake-fold > button > svg {\n  flex: none;\n}\n\n.retake-fold > button[aria-expanded="true"] > svg:last-child {\n  rotate: 180deg;\n}\n\n.retake-breaks,\n.retake-evicted {\n  margin-top: 6px;\n}\n\n.retake-fold-body {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n  margin-top: 4px;\n}\n\n.retake-breaks > .retake-fold-body {\n  padding-inline-start: 20px;\n}\n\n.retake-unsaid,\n.retake-unstored {\n  display: flex;\n  flex-direction: column;\n  gap: 12px;\n  margin-top: 4px;\n}\n\n.retake-unsaid {\n  padding: 12px 16px;\n  border: 0.5px solid var(--dsw-alias-border-l3);\n  border-radius: var(--dsw-radius-lg);\n}\n\n.retake-markdown {\n  color: var(--dsw-alias-label-primary);\n  font-size: var(--dsh-content-font-size, 14px);\n  line-height: calc(24px + var(--dsh-content-font-delta, 0px));\n}\n\n/* Limit the height, since reasoning can be very long and Copy is below it. */\n.retake-thoughts {\n  max-height: 320px;\n  overflow-y: auto;\n  white-space: pre-wrap;\n}\n';

// plugin/client/features/answer/TurnRows.tsx
var import_react13 = require("react");

// plugin/client/features/answer/progress.ts
function describeResume({ step, cause }) {
  const brokenStep = cause === "interrupted-call" ? step - 1 : step;
  const count = brokenStep - 1;
  const finished = count > 0 && t(count === 1 ? "text.steps.one" : "text.steps", { count });
  return [finished, cause && t(`cause.${cause}`, { step: brokenStep })].filter(Boolean).join(" · ");
}
function describeProgress({ text, chars, onward }) {
  if (onward?.kind === "resume" && (text === "none" || text === "stored" && onward.cause))
    return describeResume(onward);
  if (text === "none") return void 0;
  return t(text === "kept" && chars === 1 ? "text.kept.one" : `text.${text}`, { count: chars });
}

// plugin/client/features/answer/UncommittedText.tsx
var import_dsh_client_ui_primitives3 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react12 = require("react");

// plugin/client/features/shared/Buttons.tsx
var import_dsh_client_ui_primitives = require("@deepseek-ai/dsh-client-ui-primitives");
var import_jsx_runtime6 = require("react/jsx-runtime");
function useAvailability({ disabledReason, buttonRef, onClick }) {
  const { actions } = useSession();
  const onFirstClick = (event) => {
    if (event.detail > 1) return;
    if (disabledReason === void 0) onClick(event);
    else actions.runner.showError(disabledReason);
  };
  if (disabledReason === void 0) return { ref: buttonRef, onClick: onFirstClick };
  return {
    ref: buttonRef,
    "aria-disabled": true,
    "aria-description": disabledReason,
    onClick: onFirstClick
  };
}
function IconButton({
  icon: IconComponent,
  expanded,
  ...action
}) {
  const menu = expanded === void 0 ? {} : { "aria-haspopup": "menu", "aria-expanded": expanded };
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(import_dsh_client_ui_primitives.Tooltip, { label: action.disabledReason ?? action.label, disabled: expanded, side: "bottom", children: /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("button", { type: "button", className: "retake-action", "aria-label": action.label, ...menu, ...useAvailability(action), children: /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(IconComponent, {}) }) });
}
function TextButton({
  icon: IconComponent,
  variant = "outline",
  ...action
}) {
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(import_dsh_client_ui_primitives.Tooltip, { label: action.disabledReason ?? "", disabled: action.disabledReason === void 0, side: "bottom", children: /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(
    import_dsh_client_ui_primitives.Button,
    {
      className: "retake-button",
      size: "sm",
      variant,
      icon: IconComponent && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(IconComponent, { size: 14 }),
      ...useAvailability(action),
      children: action.label
    }
  ) });
}

// plugin/client/features/answer/Disclosure.tsx
var import_dsh_client_ui_primitives2 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react11 = require("react");
var import_jsx_runtime7 = require("react/jsx-runtime");
function Disclosure({ className, icon: IconComponent, label, children }) {
  const [open, setOpen] = (0, import_react11.useState)(false);
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("div", { className: `retake-fold ${className}`, children: [
    /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("button", { type: "button", "aria-expanded": open, onClick: () => setOpen(!open), children: [
      /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(IconComponent, { size: 14 }),
      /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("span", { children: label }),
      /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(import_dsh_client_ui_primitives2.IconChevronDownOutlineRegular, { size: 14 })
    ] }),
    open && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("div", { className: "retake-fold-body", children })
  ] });
}

// plugin/client/features/answer/UncommittedText.tsx
var import_jsx_runtime8 = require("react/jsx-runtime");
var COPIED_MS = 1e3;
function UncommittedText({ turn, take, keepButton }) {
  const { view } = useSession();
  const answerState = useAnswer(take);
  if (isContinued(view, take, turn)) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)(import_jsx_runtime8.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(UnstoredText, { answerState, turn }),
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Attempts, { unsaid: answerState.answer?.unsaid.find((unsaid) => unsaid.turn === turn), keepButton })
  ] });
}
function UnstoredText({ answerState, turn }) {
  const text = getTexts(answerState, { turn, step: null })?.join("\n\n");
  if (!text) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { className: "retake-unstored", children: [
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Markdown, { text }),
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { className: "retake-buttons", children: /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(CopyButton, { text }) })
  ] });
}
function Attempts({ unsaid, keepButton }) {
  if (!unsaid) return null;
  const { lost, longer, looped, reasoning } = unsaid;
  const createCountParams = (text) => ({ count: [...text].length.toLocaleString("en") });
  const renderBox = (text, body, button) => /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { className: "retake-unsaid", children: [
    body,
    /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { className: "retake-buttons", children: [
      /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(CopyButton, { text }),
      button
    ] })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)(import_jsx_runtime8.Fragment, { children: [
    reasoning && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(
      Disclosure,
      {
        className: "retake-reasoning",
        icon: import_dsh_client_ui_primitives3.IconThinkOutlineRegular,
        label: t("reasoning", createCountParams(reasoning)),
        children: renderBox(reasoning, /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { className: "retake-thoughts", children: reasoning }))
      }
    ),
    longer && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(
      Disclosure,
      {
        className: "retake-longer",
        icon: import_dsh_client_ui_primitives3.IconClockOutlineRegular,
        label: t("longer", createCountParams(longer)),
        children: renderBox(longer, /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Markdown, { text: longer }), keepButton)
      }
    ),
    looped && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(
      Disclosure,
      {
        className: "retake-looped",
        icon: import_dsh_client_ui_primitives3.IconRefreshOutlineRegular,
        label: t("looped", createCountParams(looped)),
        children: renderBox(looped, /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { className: "retake-thoughts", children: looped }))
      }
    ),
    lost && renderBox(lost, /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Markdown, { text: lost }), keepButton)
  ] });
}
function LoadFailed({ store }) {
  if (useSession().isReadOnly) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { className: "retake-buttons", children: [
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("span", { className: "retake-cause", children: t("loadFailed") }),
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(TextButton, { variant: "ghost", label: t("reload"), onClick: () => store.reload() })
  ] });
}
function Markdown({ text }) {
  const toolbarLabels = {
    codeLabel: t("codeBlock.title"),
    wrapLabel: t("codeBlock.wrap"),
    unwrapLabel: t("codeBlock.unwrap")
  };
  const code = { copyLabel: t("copy"), copiedLabel: t("copied"), toolbarLabels };
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { className: "retake-markdown", children: /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(import_dsh_client_ui_primitives3.MarkdownText, { text, labels: { code, footnotes: t("markdown.footnotes") } }) });
}
function CopyButton({ text }) {
  const [copied, setCopied] = (0, import_react12.useState)(false);
  (0, import_react12.useEffect)(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), COPIED_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(
    TextButton,
    {
      icon: copied ? import_dsh_client_ui_primitives3.IconCheckOutlineRegular : import_dsh_client_ui_primitives3.IconCopyOutlineRegular,
      label: t(copied ? "copied" : "copy"),
      onClick: () => (0, import_dsh_client_ui_primitives3.writeClipboard)(text).then(setCopied)
    }
  );
}

// plugin/client/features/answer/EvictedText.tsx
var import_jsx_runtime9 = require("react/jsx-runtime");
var isEvicted = (broken) => broken?.text === "withdrawn" || broken?.text === "rejected";
function EvictedText({ turn, broken, answer }) {
  const passage = answer?.passages.find(({ parts }) => parts.at(-1)?.turn === turn);
  const text = passage?.parts.at(-1)?.step ? passage.texts.join("\n\n") : void 0;
  const notices = [describeProgress(broken), answer?.restarted.includes(turn) && t("restarted")];
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { className: "retake-evicted", children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Attempts, { unsaid: answer?.unsaid.find((unsaid) => unsaid.turn === turn) }),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { className: "retake-buttons", children: [
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("span", { className: "retake-cause", children: notices.filter(Boolean).join(" · ") }),
      text && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(CopyButton, { text })
    ] })
  ] });
}

// plugin/client/features/answer/Interruptions.tsx
var import_dsh_client_ui_primitives4 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_jsx_runtime10 = require("react/jsx-runtime");
function Interruptions({ chat, turns, answer }) {
  const { view } = useSession();
  const interruptions = turns.map((turn) => ({ turn, ending: view.turns[turn]?.broken?.ending ?? "failed" }));
  const [only, second] = interruptions;
  const label = only && !second ? t(`continued.${only.ending}`) : t("continued.often", { count: interruptions.length });
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Disclosure, { className: "retake-breaks", icon: import_dsh_client_ui_primitives4.IconPlayOutlineRegular, label, children: interruptions.map(({ turn, ending }) => /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Cause, { chat, turn, ending }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Attempts, { unsaid: answer?.unsaid.find((unsaid) => unsaid.turn === turn) })
  ] }, turn)) });
}
function Cause({ chat, turn, ending }) {
  const cause = useFailure(chat, turn);
  const endingLabel = t(`ending.${ending}`);
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("div", { className: "retake-cause", children: cause ? t("ending.because", { ending: endingLabel, cause }) : endingLabel });
}

// plugin/client/features/answer/TurnRows.tsx
var import_jsx_runtime11 = require("react/jsx-runtime");
function FailureRow({ Stock, props, take, turn }) {
  return isContinued(useSession().view, take, turn) ? null : /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Stock, { ...props });
}
function HeaderRow({ Stock, props, take, turn }) {
  const { view } = useSession();
  const isExpandable = view.turns[turn]?.broken?.ending === "cut-off" && props.turnProcess?.hasContent;
  return isContinued(view, take, turn) && !isExpandable ? null : /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Stock, { ...props });
}
function TailRow({ Stock, props, take, turn }) {
  const { view } = useSession();
  const answerState = useAnswer(take);
  const { data } = props.node;
  const continuedTurns = take.turns.filter((turn2) => isContinued(view, take, turn2));
  const joinedTurns = continuedTurns.filter((turn2) => !isEvicted(view.turns[turn2]?.broken));
  const broken = view.turns[turn]?.broken;
  const hasLaterActionBar = useHasActionBar(
    props,
    continuedTurns.includes(turn) ? take.turns.filter((later) => later > turn) : []
  );
  const isStale = Boolean(answerState.answer?.awaited) && answerState.answer?.turns.at(-1) === turn;
  (0, import_react13.useEffect)(() => void (isStale && answerState.store.reload()), [isStale, answerState.store]);
  const texts = data.closing && getTexts(answerState, data.closing);
  const closing = hasLaterActionBar || texts?.length === 0 ? null : data.closing && texts ? withTexts(data.closing, texts) : data.closing;
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)(import_jsx_runtime11.Fragment, { children: [
    continuedTurns.includes(turn) && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(UnstoredText, { answerState, turn }),
    answerState.failed && turn === take.turns.at(-1) && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(LoadFailed, { store: answerState.store }),
    /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Stock, { ...withData(props, closing === data.closing ? data : { ...data, closing }) }),
    continuedTurns.includes(turn) && isEvicted(broken) && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(EvictedText, { turn, broken, answer: answerState.answer }),
    turn === joinedTurns.at(-1) && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Interruptions, { chat: props, turns: joinedTurns, answer: answerState.answer })
  ] });
}

// plugin/client/features/answer/index.tsx
var import_jsx_runtime12 = require("react/jsx-runtime");
function installAnswers(ctx, services) {
  installStrings(ctx);
  addStyles(ctx, styles_default);
  function wrapRow(key, Row) {
    function InTake({ Stock, props, turn }) {
      const take = useVisibleTake(turn);
      return take ? /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Row, { Stock, props, take, turn }) : /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Stock, { ...props });
    }
    wrapSlotEntry(ctx, "joinedAnswers", SLOTS.node, { key }, ({ Stock, props }) => {
      const turn = props.node.location.turn?.turn ?? 0;
      const isListed = props.useProjection("retake", (view) => view?.turns[turn] !== void 0);
      if (!isListed) return /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Stock, { ...props });
      return /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(SessionProvider, { services, props, children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(InTake, { Stock, props, turn }) });
    });
  }
  wrapRow(ROWS.message, MessageRow);
  wrapRow(ROWS.header, HeaderRow);
  wrapRow(ROWS.tail, TailRow);
  for (const key of ROWS.failures) wrapRow(key, FailureRow);
}

// plugin/client/features/buttons/ActionBar.tsx
var import_dsh_client_ui_primitives5 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_jsx_runtime13 = require("react/jsx-runtime");
function withActionBarTurn(Control) {
  return function BarEntry(props) {
    const visibleTurn = useVisibleTurn(useTurnOfActionBar(props));
    return visibleTurn?.isLastTurn && /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Control, { visibleTurn });
  };
}
function RegenerateButton({ visibleTurn }) {
  const { t: t3, actions } = useSession();
  const disabledReason = useDisabledReason(visibleTurn);
  if (!visibleTurn.isActionable) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
    IconButton,
    {
      icon: import_dsh_client_ui_primitives5.IconRefreshOutlineRegular,
      label: t3("regenerate"),
      disabledReason,
      onClick: () => actions.regenerateAnswer(visibleTurn)
    }
  );
}
function DiscardButton({ visibleTurn }) {
  const { t: t3, actions } = useSession();
  const disabledReason = useDiscardDisabledReason(visibleTurn);
  if (!visibleTurn.isActionable || visibleTurn.broken) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
    IconButton,
    {
      icon: import_dsh_client_ui_primitives5.IconTrashOutlineRegular,
      label: t3("discard"),
      disabledReason,
      onClick: () => actions.discardTake(visibleTurn)
    }
  );
}

// plugin/client/features/buttons/RegenerateMenu.tsx
var import_dsh_client_ui_primitives6 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react15 = require("react");

// plugin/client/features/shared/input-method.ts
var import_react14 = require("react");
var IME_KEY_CODE = 229;
var COMPOSITION_GRACE_MS = 10;
function useInputMethod() {
  const compositionEndTime = (0, import_react14.useRef)(Number.NEGATIVE_INFINITY);
  return {
    onCompositionEnd({ timeStamp }) {
      compositionEndTime.current = timeStamp;
    },
    isComposingKey: (event) => event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE || event.timeStamp - compositionEndTime.current < COMPOSITION_GRACE_MS
  };
}

// plugin/client/features/buttons/RegenerateMenu.tsx
var import_jsx_runtime14 = require("react/jsx-runtime");
function ActionBarMenu({ visibleTurn }) {
  return !visibleTurn.broken && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(RegenerateMenu, { visibleTurn, hasText: true });
}
function RegenerateMenu({ visibleTurn, hasText }) {
  const { t: t3, actions } = useSession();
  const disabledReason = useDisabledReason();
  const trigger = useFocusRequest(`edit:answer:${visibleTurn.take.id}`);
  const [side, setSide] = (0, import_react15.useState)();
  const [hint, setHint] = (0, import_react15.useState)();
  if (!visibleTurn.isActionable || !(visibleTurn.askable || hasText)) return null;
  const open = side !== void 0;
  const text = hint ?? visibleTurn.take.hint ?? "";
  function closeMenu() {
    setSide(void 0);
    trigger.current?.focus({ preventScroll: true });
  }
  function submitRegenerate(model) {
    closeMenu();
    void actions.regenerateAnswer(visibleTurn, { hint: text.trim() || void 0, model });
  }
  function editAnswer() {
    closeMenu();
    void actions.startAnswerEdit(visibleTurn);
  }
  const anchor = /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
    IconButton,
    {
      icon: import_dsh_client_ui_primitives6.IconChevronDownOutlineRegular,
      label: t3("regenerateWith"),
      disabledReason,
      expanded: open,
      buttonRef: trigger,
      onClick: ({ currentTarget }) => {
        const isInLowerHalf = currentTarget.getBoundingClientRect().top > innerHeight / 2;
        setSide(open ? void 0 : isInLowerHalf ? "top" : "bottom");
      }
    }
  );
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)(
    import_dsh_client_ui_primitives6.Menu,
    {
      ...{ open, side, anchor },
      portal: true,
      className: "retake-menu-anchor",
      listClassName: "retake-menu",
      onClose: () => setSide(void 0),
      children: [
        visibleTurn.askable && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("p", { className: "retake-menu-heading", children: t3("regenerateWith") }),
        visibleTurn.askable && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(HintField, { text, onChange: setHint, onSubmit: () => submitRegenerate() }),
        visibleTurn.askable && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Models, { onSelectModel: submitRegenerate }),
        hasText && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(import_dsh_client_ui_primitives6.MenuItemButton, { icon: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(import_dsh_client_ui_primitives6.IconEditOutlineRegular, {}), separatorBefore: visibleTurn.askable, onSelect: editAnswer, children: t3("editAnswer") })
      ]
    }
  );
}
function HintField({ text, onChange, onSubmit }) {
  const { t: t3 } = useSession();
  const field = (0, import_react15.useRef)(null);
  const inputMethod = useInputMethod();
  (0, import_react15.useEffect)(() => {
    const frame = requestAnimationFrame(() => {
      field.current?.focus({ preventScroll: true });
      field.current?.select();
    });
    return () => cancelAnimationFrame(frame);
  }, []);
  function onKeyDown(event) {
    if (event.key === "Home" || event.key === "End") event.stopPropagation();
    if (event.key !== "Enter" || inputMethod.isComposingKey(event)) return;
    event.preventDefault();
    if (!event.repeat) onSubmit();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { className: "retake-menu-hint", children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
      "input",
      {
        ref: field,
        "aria-label": t3("hint"),
        placeholder: t3("hint.placeholder"),
        value: text,
        onChange: ({ target }) => onChange(target.value),
        onCompositionEnd: inputMethod.onCompositionEnd,
        onKeyDown
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("button", { type: "button", className: "retake-action", "aria-label": t3("hint.submit"), onClick: onSubmit, children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(import_dsh_client_ui_primitives6.IconSendOutlineRegular, {}) })
  ] });
}
function Models({ onSelectModel }) {
  const { t: t3, actions } = useSession();
  const [groups, setGroups] = (0, import_react15.useState)([]);
  (0, import_react15.useEffect)(() => {
    actions.listModels().then(setGroups, () => setGroups("failed"));
  }, [actions]);
  if (groups === "failed") return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("p", { className: "retake-menu-heading", children: t3("models.failed") });
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("div", { className: "retake-menu-models", children: groups.map(({ id, name, models }) => /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("fieldset", { "aria-label": name, children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("p", { className: "retake-menu-heading", children: name }),
    models.map((model) => /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(import_dsh_client_ui_primitives6.MenuItemButton, { onSelect: () => onSelectModel(model), children: /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("span", { className: "retake-menu-model", "aria-current": model.current || void 0, children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("span", { className: "retake-name", children: model.name }),
      model.current && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(import_dsh_client_ui_primitives6.IconCheckOutlineRegular, { size: 14 })
    ] }) }, model.model))
  ] }, id)) });
}

// plugin/client/features/buttons/TurnTail.tsx
var import_dsh_client_ui_primitives9 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react18 = require("react");

// plugin/client/features/editing/Editor.tsx
var import_dsh_client_ui_primitives7 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react16 = require("react");
var import_jsx_runtime15 = require("react/jsx-runtime");
function Editor({ draftKey, draft, label, submitLabel, enterSubmits, onSubmit, ...props }) {
  const { t: t3, actions } = useSession();
  const field = useFocusRequest(`editor:${draftKey}`);
  const inputMethod = useInputMethod();
  const isPending = useStore(actions.runner, (runner) => runner.isPending);
  const isEmpty = draft.text.trim() === "" && draft.attachments.length === 0;
  const disabledReason = props.disabledReason ?? (isEmpty ? t3("refused.empty") : void 0);
  (0, import_react16.useLayoutEffect)(() => {
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [field]);
  function onKeyDown(event) {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.stopPropagation();
    if (inputMethod.isComposingKey(event)) return;
    const isSubmitKey = event.ctrlKey || event.metaKey || enterSubmits && !event.shiftKey && !event.altKey;
    if (event.key === "Enter" && !isSubmitKey) return;
    event.preventDefault();
    if (event.repeat) return;
    if (event.key === "Escape") actions.cancelEdit(draftKey);
    else if (disabledReason) actions.runner.showError(disabledReason);
    else onSubmit();
  }
  function removeAttachment(index) {
    actions.changeDraft(draftKey, { attachments: draft.attachments.filter((other) => other.index !== index) });
    field.current?.focus();
  }
  function removeHint() {
    actions.changeDraft(draftKey, { hint: void 0 });
    field.current?.focus();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "retake-editor", children: [
    draft.attachments.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("ul", { className: "retake-attachments", children: draft.attachments.map(({ index, block }) => /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Attachment, { block, onRemove: () => removeAttachment(index) }, index)) }),
    /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("div", { className: "retake-editor-field", "data-text": draft.text, children: /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(
      "textarea",
      {
        ref: field,
        rows: 1,
        "aria-label": label,
        value: draft.text,
        readOnly: isPending,
        onChange: ({ target }) => actions.changeDraft(draftKey, { text: target.value }),
        onCompositionEnd: inputMethod.onCompositionEnd,
        onKeyDown
      }
    ) }),
    draft.hint && /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "retake-editor-hint", children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("p", { className: "retake-hint", children: [
        /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("b", { children: t3("hint.before") }),
        draft.hint
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(IconButton, { icon: import_dsh_client_ui_primitives7.IconCloseOutlineRegular, label: t3("hint.remove"), onClick: removeHint })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "retake-buttons", children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(TextButton, { label: t3("cancel"), onClick: () => actions.cancelEdit(draftKey) }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(TextButton, { variant: "primary", label: submitLabel, disabledReason, onClick: onSubmit })
    ] })
  ] });
}
function Attachment({ block, onRemove }) {
  const { t: t3, actions } = useSession();
  const [url, setUrl] = (0, import_react16.useState)();
  const name = getAttachmentName(block) ?? t3("editor.image");
  (0, import_react16.useEffect)(() => {
    if (block.type === "image") actions.host.getImageUrl(block).then(setUrl, () => {
    });
  }, [actions, block]);
  return /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("li", { children: [
    url ? /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("img", { src: url, alt: "" }) : /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(import_dsh_client_ui_primitives7.FileTypeIcon, { path: name, size: 24 }),
    /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("span", { className: "retake-name", children: name }),
    /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(IconButton, { icon: import_dsh_client_ui_primitives7.IconCloseOutlineRegular, label: t3("editor.remove", { name }), onClick: onRemove })
  ] });
}

// plugin/client/features/paging/Pager.tsx
var import_dsh_client_ui_primitives8 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react17 = require("react");
var import_jsx_runtime16 = require("react/jsx-runtime");
function Pager({ visibleTurn }) {
  const { t: t3, view, actions } = useSession();
  const { takes, take, location: location2 } = visibleTurn;
  const isFolding = useIsFeatureOn("folding");
  if (!isFolding || takes.length < 2 || location2 === "opened") return null;
  const index = takes.indexOf(take) + 1;
  const prerenderTakes = () => actions.paging.prerenderTakes(view, visibleTurn);
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(import_jsx_runtime16.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(
      "fieldset",
      {
        className: "retake-pager",
        onPointerEnter: prerenderTakes,
        onFocus: prerenderTakes,
        "aria-label": t3("pager.label", { index, count: takes.length }),
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Arrow, { visibleTurn, direction: "previous" }),
          /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("span", { "aria-hidden": true, children: [
            index,
            "/",
            takes.length
          ] }),
          /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Arrow, { visibleTurn, direction: "next" })
        ]
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("span", { className: "retake-model", children: [
      take.model !== null && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(ModelName, { id: take.model }),
      take.edited && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(import_dsh_client_ui_primitives8.Tag, { tone: "neutral", children: t3("edited") })
    ] })
  ] });
}
function ModelName({ id }) {
  const { actions } = useSession();
  const hasModelMenu = useIsFeatureOn("modelMenu");
  (0, import_react17.useEffect)(() => void (hasModelMenu && actions.loadModelNames()), [actions, hasModelMenu]);
  const name = useStore(actions.modelNames, (names) => Object.hasOwn(names, id) ? names[id] : id);
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("span", { className: "retake-name", children: name });
}
function Arrow({ visibleTurn, direction }) {
  const { t: t3, view, actions } = useSession();
  const { questionId, takes, take } = visibleTurn;
  const ref = useFocusRequest(`${direction}:${take.id}`);
  const target = takes[takes.indexOf(take) + (direction === "next" ? 1 : -1)];
  const label = t3(`pager.${direction}`);
  function showAdjacentTake({ currentTarget }) {
    if (!target) return;
    const { top } = currentTarget.getBoundingClientRect();
    void actions.showTake(view, { questionId, takes, take: target }, { control: `${direction}:${target.id}`, top });
  }
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(import_dsh_client_ui_primitives8.Tooltip, { label, side: "bottom", children: /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(
    "button",
    {
      ref,
      type: "button",
      className: "retake-action",
      "aria-label": label,
      "aria-disabled": !target || void 0,
      onClick: showAdjacentTake,
      children: direction === "next" ? /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(import_dsh_client_ui_primitives8.IconChevronRightOutlineRegular, {}) : /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(import_dsh_client_ui_primitives8.IconChevronLeftOutlineRegular, {})
    }
  ) });
}

// plugin/client/features/buttons/TurnTail.tsx
var import_jsx_runtime17 = require("react/jsx-runtime");
function TurnTail(props) {
  const { t: t3, actions } = useSession();
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
    useIsAnswerReplaced(props, actions.host) && /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("p", { className: "retake-notice retake-replaced", children: [
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(import_dsh_client_ui_primitives9.Tag, { tone: "warning", children: t3("notInUse") }),
      t3("inactive.replaced")
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(TakeTail, { ...props })
  ] });
}
function TakeTail({ turn }) {
  const { t: t3, actions } = useSession();
  const visibleTurn = useVisibleTurn(turn.turn);
  const draft = useStore(
    actions.drafts,
    (drafts) => visibleTurn?.isActionable && drafts[`answer:${visibleTurn.take.id}`]
  );
  if (!visibleTurn?.isLastTurn) return null;
  if (draft) return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(AnswerEditor, { draft });
  const { take, takes, broken, location: location2, isActionable } = visibleTurn;
  const isInactive = location2 === "branch" && takes.length > 1;
  const needsOwnBar = location2 !== "opened" && !hasActionBar(turn) && (takes.length > 1 || !broken);
  if (!broken && !isInactive && !needsOwnBar) return null;
  const notice = broken && describeBrokenTurn(t3, broken);
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { className: "retake-tail", children: [
    broken && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
      UncommittedText,
      {
        turn: visibleTurn.turn,
        take,
        keepButton: broken.keepable && isActionable && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(KeepText, { visibleTurn })
      }
    ),
    notice && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("p", { className: "retake-notice", children: notice }),
    broken && isActionable && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(RecoveryButtons, { visibleTurn, broken, hasBar: hasActionBar(turn) }),
    isInactive && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(NotInUse, { visibleTurn }),
    needsOwnBar && /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { className: "retake-bar", children: [
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Pager, { visibleTurn }),
      !broken && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(RegenerateButton, { visibleTurn }),
      !broken && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(RegenerateMenu, { visibleTurn, hasText: false }),
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(DiscardButton, { visibleTurn })
    ] })
  ] });
}
function describeUsage(t3, attempts, usage) {
  const input = (usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens).toLocaleString("en");
  return t3("usage", { count: attempts, input, output: usage.outputTokens.toLocaleString("en") });
}
function describeBrokenTurn(t3, broken) {
  const { attempts, usage } = broken;
  return [describeProgress(broken), usage && describeUsage(t3, attempts, usage)].filter(Boolean).join(" · ");
}
function KeepText({ visibleTurn }) {
  const { t: t3, actions } = useSession();
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
    TextButton,
    {
      icon: import_dsh_client_ui_primitives9.IconCheckOutlineRegular,
      label: t3("keepText"),
      disabledReason: useDisabledReason(),
      onClick: () => actions.keepText(visibleTurn)
    }
  );
}
function RecoveryButtons({
  visibleTurn,
  broken: { onward },
  hasBar
}) {
  const { t: t3, actions } = useSession();
  const disabledReason = useDisabledReason();
  const { fallback, hint } = visibleTurn.take;
  const intent = onward?.kind === "resume" ? "startOver" : "retry";
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { className: "retake-buttons", children: [
    onward && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
      TextButton,
      {
        icon: import_dsh_client_ui_primitives9.IconPlayOutlineRegular,
        label: onward.kind === "resume" ? t3("resume", { step: onward.step }) : t3("continue"),
        disabledReason,
        onClick: () => actions.continueAnswer(visibleTurn)
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
      TextButton,
      {
        icon: import_dsh_client_ui_primitives9.IconRefreshOutlineRegular,
        label: t3(intent),
        disabledReason: useDisabledReason(visibleTurn),
        onClick: () => actions.regenerateAnswer(visibleTurn, { intent, hint: hint ?? void 0 })
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(RegenerateMenu, { visibleTurn, hasText: hasBar }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
      TextButton,
      {
        icon: import_dsh_client_ui_primitives9.IconTrashOutlineRegular,
        label: t3("discard"),
        disabledReason: useDiscardDisabledReason(visibleTurn),
        onClick: () => actions.discardTake(visibleTurn)
      }
    ),
    fallback !== null && visibleTurn.location === "path" && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
      TextButton,
      {
        icon: import_dsh_client_ui_primitives9.IconCheckOutlineRegular,
        label: t3("useEarlier"),
        disabledReason,
        onClick: () => actions.activateEarlierTake(fallback)
      }
    )
  ] });
}
function NotInUse({ visibleTurn }) {
  const { t: t3, view, actions } = useSession();
  const disabledReason = useDisabledReason();
  const sendsFromHere = useIsFeatureOn("sendFromPaged") && visibleTurn.isActionable;
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { className: "retake-inactive", children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("p", { children: t3(sendsFromHere ? "inactive" : "inactive.readOnly") }),
    visibleTurn.isActionable && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
      TextButton,
      {
        variant: "primary",
        label: t3("use"),
        disabledReason,
        onClick: () => actions.activateTake(view, visibleTurn)
      }
    )
  ] });
}
function AnswerEditor({ draft }) {
  const { t: t3, actions } = useSession();
  const root = (0, import_react18.useRef)(null);
  (0, import_react18.useLayoutEffect)(() => root.current ? hideAnswerAbove(root.current) : void 0, []);
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("div", { ref: root, className: "retake-tail", children: /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
    Editor,
    {
      draftKey: `answer:${draft.take}`,
      draft,
      label: t3("editAnswer"),
      submitLabel: t3("save"),
      disabledReason: useDisabledReason(),
      enterSubmits: false,
      onSubmit: () => actions.saveAnswerEdit(draft)
    }
  ) });
}

// plugin/client/features/commands/index.ts
var import_dsh_client_ui_primitives10 = require("@deepseek-ai/dsh-client-ui-primitives");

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

// plugin/client/features/shared/Icons.tsx
var import_jsx_runtime18 = require("react/jsx-runtime");
function createOutlineIcon(path) {
  return ({ size = 16 }) => /* @__PURE__ */ (0, import_jsx_runtime18.jsx)("svg", { width: size, height: size, viewBox: "0 0 16 16", fill: "none", "aria-hidden": "true", children: /* @__PURE__ */ (0, import_jsx_runtime18.jsx)("path", { d: path, stroke: "currentColor", strokeLinejoin: "round" }) });
}
var IconRewind = createOutlineIcon("M7.5 3.5v9L1.5 8zM14 3.5v9L8 8z");
var IconUndo = createOutlineIcon("M5.5 2.5 2 6l3.5 3.5M2 6h8a3.75 3.75 0 0 1 0 7.5H6");
var IconRedo = createOutlineIcon("M10.5 2.5 14 6l-3.5 3.5M14 6H6a3.75 3.75 0 0 0 0 7.5h4");
var EYE_PATH = "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM10 8a2 2 0 1 1-4 0 2 2 0 0 1 4 0z";
var IconEye = createOutlineIcon(EYE_PATH);
var IconEyeOff = createOutlineIcon(`${EYE_PATH}M2.5 13.5l11-11`);

// plugin/client/features/commands/index.ts
var COMMAND_NAMES = COMMANDS.map(({ name }) => name);
async function parseCommand(sessionId, name, input) {
  try {
    return (await callRoute(sessionId, "command", { name, input })).action;
  } catch (error) {
    if (error instanceof RouteError && error.code === "bad-request") return void 0;
    throw error;
  }
}
function listVisibleTakes({ host, paging }) {
  const view = host.getView();
  if (!view) return [];
  const entries = paging.getScreen(view).listEntries(host.getLatestTurn());
  return entries.map((entry) => getTurnInfo(view, entry, getLastTurn(entry.take)));
}
function createPreviewLoader({ host }) {
  const [outlinePrompts, loadedPrompts] = [host.getOutlinePrompts(), host.getLoadedPrompts()];
  return async ({ questionId, take }) => {
    const turn = getFirstTurn(take);
    if (turn === questionId) return outlinePrompts.get(turn);
    return loadedPrompts.get(turn) || (await fetchInspection(host.id, { turn })).question;
  };
}
function defineCommands({ t: t3, getActions }) {
  function runOnLatestTake(sessionId, callback) {
    const actions = getActions(sessionId);
    const turnInfo = listVisibleTakes(actions).at(-1);
    if (!turnInfo) return actions.runner.showError(t3("refused.no-turn"));
    return actions.host.isRunning() ? actions.runner.showError(t3("busy")) : callback(actions, turnInfo);
  }
  async function regenerateLatest(sessionId, input = "") {
    const { runner, host } = getActions(sessionId);
    const action = input ? await runner.runExclusive(() => parseCommand(sessionId, "regenerate", input)) : { hint: null };
    const wasSent = action && await runOnLatestTake(
      sessionId,
      (actions, turnInfo) => actions.regenerateAnswer(turnInfo, { hint: action.hint ?? void 0 })
    );
    if (!wasSent && input) host.composer.fillIfEmpty(`/regenerate ${input}`);
  }
  function discardLatest(sessionId) {
    runOnLatestTake(sessionId, (actions, turnInfo) => {
      const view = actions.host.getView();
      const isInUse = view && actions.paging.getScreen(view).getLocation(turnInfo.turn) === "path";
      return isInUse ? actions.discardTake(turnInfo) : actions.runner.showError(t3("refused.not-in-use"));
    });
  }
  function continueLatest(sessionId) {
    runOnLatestTake(
      sessionId,
      (actions, turnInfo) => turnInfo.broken?.onward ? actions.continueAnswer(turnInfo) : actions.runner.showError(t3("refused.whole"))
    );
  }
  function editLastQuestion(sessionId) {
    const actions = getActions(sessionId);
    const turnInfo = listVisibleTakes(actions).findLast(({ askable }) => askable);
    if (turnInfo) void actions.startQuestionEdit(turnInfo);
    else actions.runner.showError(t3("refused.no-turn"));
  }
  async function rewindByCount(sessionId, input = "") {
    const parsed = await getActions(sessionId).runner.runExclusive(async () => ({
      target: (await parseCommand(sessionId, "rewind", input))?.target
    }));
    if (!parsed) return;
    const { target } = parsed;
    runOnLatestTake(sessionId, (actions) => {
      const takes = listVisibleTakes(actions);
      const turnInfo = target && "fromEnd" in target ? takes.toReversed()[target.fromEnd] : void 0;
      if (turnInfo) return actions.rewindToTake(turnInfo);
      return actions.runner.showError(t3("refused.rewind-count", { count: takes.length }));
    });
  }
  const rewindPicker = {
    getLabels: () => ({ placeholder: t3("rewind.search"), empty: t3("refused.no-turn"), noResults: t3("rewind.noMatch") }),
    loadOptions(sessionId) {
      const actions = getActions(sessionId);
      const loadPreview = createPreviewLoader(actions);
      const options = listVisibleTakes(actions).toReversed().map((turnInfo, index) => ({ turnInfo, count: index + 1 })).filter(({ turnInfo }) => turnInfo.askable).map(async ({ turnInfo, count }) => ({
        id: String(turnInfo.take.id),
        label: await loadPreview(turnInfo) || t3("rewind.noText"),
        detail: t3("rewind.count", { count }),
        pick: () => void actions.rewindToTake(turnInfo)
      }));
      return Promise.all(options);
    }
  };
  const handlers = {
    regenerate: { icon: import_dsh_client_ui_primitives10.IconRefreshOutlineRegular, run: regenerateLatest },
    continue: { icon: import_dsh_client_ui_primitives10.IconPlayOutlineRegular, run: continueLatest },
    discard: { icon: import_dsh_client_ui_primitives10.IconTrashOutlineRegular, run: discardLatest },
    rewind: { icon: IconRewind, picker: rewindPicker, run: rewindByCount },
    undo: { icon: IconUndo, run: (sessionId) => getActions(sessionId).undoRedo.runStep("undo") },
    redo: { icon: IconRedo, run: (sessionId) => getActions(sessionId).undoRedo.runStep("redo") }
  };
  const commands = COMMANDS.map(
    (command) => ({
      ...handlers[command.name],
      name: command.name,
      getLabel: () => t3(`command.${command.name}`),
      getDescription: () => t3(`command.${command.name}.description`),
      getPlaceholder: command.argumentHint === null ? void 0 : () => t3(`command.${command.name}.placeholder`),
      getArgumentError: () => t3("refused.arguments", { name: command.name })
    })
  );
  const shortcuts = [
    { id: "retake.edit", codes: ["KeyE"], label: () => t3("shortcut.edit"), run: editLastQuestion },
    { id: "retake.regenerate", codes: ["KeyG"], label: () => t3("shortcut.regenerate"), run: regenerateLatest },
    { id: "retake.rewind", codes: ["KeyU", "KeyK"], label: () => t3("shortcut.rewind"), run: rewindPicker }
  ];
  return { commands, shortcuts };
}

// plugin/client/features/dialog/Overlay.tsx
var import_dsh_client_ui_primitives14 = require("@deepseek-ai/dsh-client-ui-primitives");

// plugin/client/features/dialog/Dialog.tsx
var import_dsh_client_ui_primitives13 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react21 = require("react");

// plugin/client/features/files/strings.ts
var NAMESPACE2 = "retake-files";
var en2 = {
  all: "Restore files",
  count: "{chosen} of {count}",
  more: "and {count} more",
  diff: "Show the changes to {path}",
  "effect.create": "Bring back",
  "effect.delete": "Delete",
  "effect.restore": "Restore",
  "effect.chmod": "Permissions",
  "effect.merge": "Merge",
  "effect.move": "Move back",
  "effect.index": "Staging only",
  from: "now at {path}",
  stays: "Stays",
  blocked: "Can’t restore",
  others: "Other files:",
  "hold.conflict": "Changed since, and the changes do not merge:",
  "hold.not-stored": "No copy was saved (too large, unreadable or ignored):",
  "hold.unreadable": "Too large or can’t be read, perhaps because another program has it open:",
  "hold.git-folder": "Files inside .git are never overwritten:",
  "hold.in-use": "In use by a running program. Stop it first to restore these:",
  "hold.database": "Part of a database that may be in use, or that can’t be restored as a whole:",
  "hold.ignored": "Created or changed in ignored or generated paths:",
  "hold.unchecked": "Ignored directories that a command may have changed. They stay as they are:",
  "hold.only-copy": "The answer also removed or changed something that can’t be restored. These may hold its only copy:",
  "hold.head-moved": "Git is at another commit now:",
  "hold.git-state": "Git’s state has changed:",
  "hold.overlap": "Another session or turn was running a command here at the same time:",
  "hold.timing": "Possibly changed by something other than the tool:",
  "hold.moved-in": "Moved here from a place that is not recorded, and may be the only copy:",
  commits: "Restore git commits",
  "commits.remove": "Remove",
  "commits.add": "Bring back",
  "git.in": "{path}: {text}",
  "git.take": "Git and its files stay as they are, because {cause}.",
  "git.later": "Git and its files stay as they are, because after this answer {cause}.",
  "git.repository": "the repository was created or deleted",
  "git.operation-started": "a {name} was started and is still in progress",
  "git.operation-ended": "a {name} was finished or aborted",
  "git.branch": "the branch was switched to {name}",
  "git.head-moved": "the branch moved to another commit",
  "git.stash": "changes were stashed or taken from the stash",
  "git.pushed": "the answer’s commits have been pushed",
  "git.git-failed": "git is not available or could not do it",
  "git.commits-kept": "the commits are kept",
  "gap.too-large": "The workspace is too large, so what commands changed was not recorded, and stays.",
  "gap.too-slow": "Scanning the workspace took too long, so what commands changed was not recorded, and stays.",
  "gap.failed": "Recording failed for some changes to files. Those are not listed, and stay.",
  "gap.interrupted": "DSH ended during a command, so what commands changed was not recorded, and stays.",
  "gap.missing": "Some changes to files have no record. Those are not listed, and stay.",
  "gap.background": "A command went on in the background. What it changed there is not restored.",
  "off.setting": "Recording is off in the plugin’s settings. Changes made since then are not listed, and stay.",
  "off.remote": "Changes to files on another machine are not recorded. Those are not listed, and stay.",
  unrestored: "An earlier restore was interrupted, and could not restore {names}.",
  commands: "These commands ran. Only their changes to files in the workspace can be undone.",
  "left.one": "{names} was not restored.",
  left: "{count} files were not restored: {names}.",
  unrecorded: "Some changes to files were not recorded, and stay.",
  separator: ", ",
  space: " ",
  setting: "Record changes to files",
  "setting.hint": "Lets Regenerate, Discard and Undo restore files. Unencrypted copies are kept on this machine, in DSH’s folder: the workspace’s files, ignored ones up to 1 MiB such as .env, and any file that a file tool changes.",
  "setting.failed": "The setting could not be saved."
};
var zh2 = {
  all: "还原文件",
  count: "{chosen} / {count}",
  more: "另有 {count} 个",
  diff: "查看 {path} 的改动",
  "effect.create": "找回",
  "effect.delete": "删除",
  "effect.restore": "还原",
  "effect.chmod": "还原权限",
  "effect.merge": "合并",
  "effect.move": "移回",
  "effect.index": "仅暂存区",
  from: "现位于 {path}",
  stays: "保持不变",
  blocked: "无法还原",
  others: "其他文件：",
  "hold.conflict": "此后又被修改过，且无法自动合并：",
  "hold.not-stored": "没有保存副本（过大、无法读取或被忽略）：",
  "hold.unreadable": "文件过大或无法读取，可能正被其他程序占用：",
  "hold.git-folder": ".git 中的文件一律不会被覆盖：",
  "hold.in-use": "正被运行中的程序使用，请先停止该程序再还原：",
  "hold.database": "所属数据库可能正在使用，或无法整体还原：",
  "hold.ignored": "在被忽略或自动生成的路径中创建或修改：",
  "hold.unchecked": "命令可能修改过以下被忽略的目录，它们保持不变：",
  "hold.only-copy": "这个回答还删除或修改了无法还原的内容，以下文件可能是它仅存的副本：",
  "hold.head-moved": "git 现在位于另一个提交：",
  "hold.git-state": "git 的状态已经改变：",
  "hold.overlap": "当时另一个会话或轮次也在这里运行命令：",
  "hold.timing": "这些改动可能不是工具造成的：",
  "hold.moved-in": "从未记录的位置移动而来，可能是唯一的一份：",
  commits: "还原 git 提交",
  "commits.remove": "撤下",
  "commits.add": "找回",
  "git.in": "{path}：{text}",
  "git.take": "{cause}，因此 git 及其文件保持不变。",
  "git.later": "在这个回答之后，{cause}，因此 git 及其文件保持不变。",
  "git.repository": "仓库被创建或删除",
  "git.operation-started": "有一次 {name} 已开始且尚未完成",
  "git.operation-ended": "有一次 {name} 已完成或中止",
  "git.branch": "分支已切换到 {name}",
  "git.head-moved": "分支移到了另一个提交",
  "git.stash": "有改动被存入或取出 stash",
  "git.pushed": "这个回答的提交已经推送",
  "git.git-failed": "git 不可用或执行失败",
  "git.commits-kept": "提交被保留",
  "gap.too-large": "工作区过大，命令造成的改动没有记录，将保持不变。",
  "gap.too-slow": "扫描工作区耗时过长，命令造成的改动没有记录，将保持不变。",
  "gap.failed": "部分文件改动记录失败，它们未列出，将保持不变。",
  "gap.interrupted": "DSH 在命令运行期间退出，命令造成的改动没有记录，将保持不变。",
  "gap.missing": "部分文件改动没有记录，它们未列出，将保持不变。",
  "gap.background": "有命令转入后台继续运行，它在后台造成的改动不会还原。",
  "off.setting": "插件设置中已关闭记录。此后的文件改动未列出，将保持不变。",
  "off.remote": "其他机器上的文件改动不会被记录，它们未列出，将保持不变。",
  unrestored: "之前的一次还原被中断，未能还原 {names}。",
  commands: "运行过以下命令。只有它们对工作区文件的改动可以撤销。",
  "left.one": "{names} 未还原。",
  left: "{count} 个文件未还原：{names}。",
  unrecorded: "部分文件改动没有记录，保持不变。",
  separator: "、",
  space: "",
  setting: "记录文件改动",
  "setting.hint": "开启后，重新回答、丢弃和撤销可以一并还原文件。副本以未加密形式保存在本机的 DSH 目录中，包括工作区文件、不超过 1 MiB 的被忽略文件（如 .env），以及文件工具修改过的任何文件。",
  "setting.failed": "设置未能保存。"
};
var t2 = (key) => key;
function installStrings2(ctx) {
  t2 = registerDictionaries(ctx, NAMESPACE2, { en: en2, zh: zh2 });
}
var getNameStart = (path) => path.lastIndexOf("/", path.length - 2) + 1;
var MAX_NAMES = 3;
function listNames(paths) {
  const names = paths.slice(0, MAX_NAMES).map((path) => path.slice(getNameStart(path)));
  return [...names, ...paths.length > MAX_NAMES ? ["…"] : []].join(t2("separator"));
}

// plugin/client/features/files/Repository.tsx
var import_jsx_runtime19 = require("react/jsx-runtime");
var SHORT_ID_LENGTH = 7;
var addLocation = (text, { path }) => path === "." ? text : t2("git.in", { path, text });
function describeObstacle(repository) {
  if (!repository.obstacle) return void 0;
  const { kind, isLater, name } = repository.obstacle;
  const cause = t2(`git.${kind}`, { name: name ?? "" });
  return addLocation(t2(isLater ? "git.later" : "git.take", { cause }), repository);
}
function CommitsRow({ repository, isSelected: isSelected2, onToggle }) {
  const { added, removed } = repository;
  const label = addLocation(t2("commits"), repository);
  const renderCommit = (effect) => (commit) => /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("li", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("span", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("code", { children: commit.id.slice(0, SHORT_ID_LENGTH) }),
      " ",
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("bdi", { children: commit.subject })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("span", { className: "retake-file-effect", "data-effect": isSelected2 ? effect : "leave", children: t2(isSelected2 ? `commits.${effect}` : "stays") })
  ] }, commit.id);
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("div", { "data-retake-commits": repository.path, children: [
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("label", { className: "retake-files-all", children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("input", { type: "checkbox", checked: isSelected2, onChange: onToggle }),
      label
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("ul", { className: "retake-files-list retake-files-commits", children: [
      removed.map(renderCommit("remove")),
      added.map(renderCommit("add"))
    ] })
  ] });
}

// plugin/client/features/files/selection.ts
var DEFAULT_SELECTION = { files: /* @__PURE__ */ new Map(), restoresCommits: true };
var hasMovableCommits = ({ obstacle, added, removed }) => !obstacle && added.length + removed.length > 0;
var isIgnoredPath = (hold) => hold === "ignored" || hold === "unchecked";
var findRepository = ({ repositories }, file) => repositories?.find(({ path }) => path === file.repository);
function keepsCommits(inspected, selection, file) {
  const repository = findRepository(inspected, file);
  return !selection.restoresCommits && repository !== void 0 && hasMovableCommits(repository);
}
var isSelectable = (inspected, selection, file) => file.effect !== "leave" && !(file.effect === "index" && keepsCommits(inspected, selection, file));
var isSelected = (inspected, selection, file) => isSelectable(inspected, selection, file) && (selection.files.get(file.path) ?? file.chosen);
function selectFiles(selection, files, isOn) {
  return { ...selection, files: new Map([...selection.files, ...files.map(({ path }) => [path, isOn])]) };
}
function toRequestFields(inspected, selection) {
  const selected = inspected.files.filter((file) => isSelected(inspected, selection, file));
  const included = selected.filter((file) => file.hold || keepsCommits(inspected, selection, file));
  return {
    files: "restore",
    commits: selection.restoresCommits && inspected.repositories?.some(hasMovableCommits) ? "restore" : "keep",
    onlyFiles: selected.map(({ path }) => path),
    includeFiles: included.map(({ path }) => path)
  };
}

// plugin/client/features/files/styles.css
var styles_default2 = '.retake-files {\n  display: flex;\n  flex-direction: column;\n  gap: 14px;\n  min-width: 0;\n  color: var(--dsw-alias-label-primary);\n  font: var(--dsw-font-s-14);\n}\n\n.retake-files:empty {\n  display: none;\n}\n\n.retake-choices + .retake-files {\n  margin-top: 20px;\n}\n\n.retake-files p {\n  margin: 0;\n}\n\n.retake-files input {\n  flex: none;\n  width: 16px;\n  height: 16px;\n  margin: 0;\n  accent-color: var(--dsw-alias-brand-primary);\n}\n\n.retake-files small,\n.retake-files-commands,\n.retake-files-setting small {\n  color: var(--dsw-alias-label-secondary);\n  font: var(--dsw-font-xs-13);\n}\n\n.retake-files button {\n  padding: 0;\n  border: none;\n  background: none;\n  color: var(--dsw-alias-label-secondary);\n  font: inherit;\n  cursor: pointer;\n}\n\n.retake-files-all {\n  display: flex;\n  align-items: center;\n  gap: 10px;\n  cursor: pointer;\n}\n\n.retake-files-list {\n  overflow-y: auto;\n  max-height: min(300px, 34vh);\n  margin: 8px 0 0;\n  padding: 6px 10px;\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-interactive-bg-hover);\n  font: var(--dsw-font-xs-13);\n  list-style: none;\n  overflow-wrap: anywhere;\n}\n\n/* The list is taller while a diff is expanded. */\n.retake-files-list:has(pre) {\n  max-height: 60vh;\n}\n\n.retake-files-cause {\n  padding: 4px 0 2px;\n}\n\nli + .retake-files-cause {\n  margin-top: 6px;\n  padding-top: 8px;\n  border-top: 1px solid var(--dsw-alias-border-l2);\n}\n\n.retake-file {\n  display: grid;\n  grid-template-columns: 24px minmax(0, 1fr);\n  align-items: start;\n}\n\n.retake-file > label {\n  display: flex;\n  align-items: center;\n  height: 28px;\n  cursor: pointer;\n}\n\n.retake-files .retake-file-summary {\n  display: grid;\n  grid-template-columns: minmax(0, 1fr) auto 14px;\n  align-items: start;\n  column-gap: 8px;\n  padding: 4px 0;\n  color: var(--dsw-alias-label-primary);\n  text-align: start;\n}\n\n.retake-file-summary > svg {\n  margin-top: 3px;\n}\n\n.retake-file-path {\n  display: flex;\n  flex-wrap: wrap;\n  column-gap: 8px;\n}\n\n.retake-file-directory {\n  color: var(--dsw-alias-label-secondary);\n}\n\n.retake-files-commits > li {\n  display: flex;\n  justify-content: space-between;\n  gap: 8px;\n  padding: 4px 22px 4px 0;\n}\n\n.retake-files-commits code {\n  color: var(--dsw-alias-label-secondary);\n  font: var(--dsw-font-markdown-code-block-small);\n}\n\n.retake-file-effect {\n  color: var(--dsw-alias-label-primary);\n  white-space: nowrap;\n}\n\n.retake-file-effect[data-effect="delete"],\n.retake-file-effect[data-effect="remove"] {\n  color: var(--dsw-alias-state-error-primary);\n}\n\n.retake-file-effect[data-effect="leave"] {\n  color: var(--dsw-alias-label-secondary);\n}\n\n.retake-file pre {\n  display: grid;\n  grid-column: 1 / -1;\n  overflow-x: auto;\n  margin: 4px 0;\n  padding: 4px 0;\n  border-radius: 6px;\n  background: var(--dsw-alias-markdown-code-block);\n  font: var(--dsw-font-markdown-code-block-small);\n  overflow-wrap: normal;\n}\n\n.retake-file [data-line] {\n  padding: 0 8px;\n}\n\n.retake-file [data-line="added"] {\n  background: var(--dsw-alias-file-diff-added-bg);\n}\n\n.retake-file [data-line="removed"] {\n  background: var(--dsw-alias-file-diff-deleted-bg);\n}\n\n.retake-file [data-line="heading"] {\n  color: var(--dsw-alias-label-secondary);\n}\n\n.retake-files-warning {\n  display: flex;\n  gap: 10px;\n}\n\n.retake-files-warning > svg {\n  flex: none;\n  margin-top: 3px;\n  color: var(--dsw-alias-state-warn-primary);\n}\n\n.retake-files-cause .retake-files-warning {\n  gap: 8px;\n}\n\n.retake-files-cause .retake-files-warning > svg {\n  margin-top: 2px;\n}\n\n.retake-files-commands ul {\n  max-height: min(110px, 15vh);\n}\n\n.retake-files-commands code {\n  margin-left: 4px;\n  color: var(--dsw-alias-label-primary);\n  font: var(--dsw-font-markdown-code-block-small);\n}\n\n.retake-files-setting {\n  display: flex;\n  align-items: center;\n  justify-content: space-between;\n  gap: 24px;\n  color: var(--dsw-alias-label-primary);\n  font: var(--dsw-font-s-14);\n}\n\n.retake-files-setting small {\n  display: block;\n  margin-top: 4px;\n}\n';

// plugin/client/features/files/FileList.tsx
var import_dsh_client_ui_primitives12 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react20 = require("react");

// plugin/client/features/files/FileRow.tsx
var import_dsh_client_ui_primitives11 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react19 = require("react");
var import_jsx_runtime20 = require("react/jsx-runtime");
var LINE_KINDS = { "+": "added", "-": "removed", " ": "same" };
function FileRow({ file, isSelected: isSelected2, isSelectable: isSelectable2, onToggle }) {
  const { path, effect, hold, diff, from } = file;
  const [isOpen, setIsOpen] = (0, import_react19.useState)(false);
  const nameStart = getNameStart(path);
  const Chevron = isOpen ? import_dsh_client_ui_primitives11.IconChevronDownOutlineRegular : import_dsh_client_ui_primitives11.IconChevronRightOutlineRegular;
  const content = /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)(import_jsx_runtime20.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("span", { className: "retake-file-path", children: [
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("bdi", { className: "retake-file-name", children: path.slice(nameStart) }),
      nameStart > 1 && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("bdi", { className: "retake-file-directory", children: path.slice(0, nameStart - 1) }),
      from && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("bdi", { className: "retake-file-directory", children: t2("from", { path: from }) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("span", { className: "retake-file-effect", "data-effect": isSelected2 ? effect : "leave", children: t2(
      effect === "leave" ? isIgnoredPath(hold) ? "stays" : "blocked" : isSelected2 ? `effect.${effect}` : "stays"
    ) })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("li", { className: "retake-file", "data-retake-file": path, children: [
    /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("label", { children: /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("input", { type: "checkbox", "aria-label": path, checked: isSelected2, disabled: !isSelectable2, onChange: onToggle }) }),
    diff ? /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)(
      "button",
      {
        type: "button",
        className: "retake-file-summary",
        "aria-expanded": isOpen,
        title: t2("diff", { path }),
        onClick: () => setIsOpen(!isOpen),
        children: [
          content,
          /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Chevron, { size: 14 })
        ]
      }
    ) : /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("div", { className: "retake-file-summary", children: content }),
    isOpen && diff && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Diff, { text: diff })
  ] });
}
function Diff({ text }) {
  const lines = text.replace(/\n$/, "").split(/\r?\n/);
  return /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("pre", { children: lines.map((line, index) => /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("span", { "data-line": LINE_KINDS[line[0] ?? " "] ?? "heading", children: `${line}
` }, index)) });
}

// plugin/client/features/files/FileList.tsx
var import_jsx_runtime21 = require("react/jsx-runtime");
var PAGE_SIZE = 200;
function FileList({ inspected, onChange }) {
  const { files, commands, gaps, off, repositories = [], unrestored } = inspected;
  const [selection, setSelection] = (0, import_react20.useState)(DEFAULT_SELECTION);
  (0, import_react20.useLayoutEffect)(() => onChange(toRequestFields(inspected, selection)));
  const causes = new Set(files.map((file) => describeCause(inspected, file)));
  const warnings = [
    ...repositories.flatMap((repository) => describeObstacle(repository) ?? []).filter((text) => !causes.has(text)),
    ...gaps.map((gap) => t2(gap === "missing" && off ? `off.${off}` : `gap.${gap}`)),
    ...unrestored ? [t2("unrestored", { names: listNames(unrestored) })] : []
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("div", { className: "retake-files", children: [
    files.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Files, { inspected, selection, onSelect: setSelection }),
    repositories.filter(hasMovableCommits).map((repository) => /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(
      CommitsRow,
      {
        repository,
        isSelected: selection.restoresCommits,
        onToggle: () => setSelection({ ...selection, restoresCommits: !selection.restoresCommits })
      },
      repository.path
    )),
    warnings.map((text) => /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Warning, { text }, text)),
    commands.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Commands, { commands })
  ] });
}
function Warning({ text }) {
  return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("p", { className: "retake-files-warning", children: [
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(import_dsh_client_ui_primitives12.IconWarningOutlineRegular, { size: 16 }),
    text
  ] });
}
function describeCause(inspected, file) {
  if (!file.hold) return "";
  const repository = file.hold === "head-moved" || file.hold === "git-state" ? findRepository(inspected, file) : void 0;
  return (repository && describeObstacle(repository)) ?? t2(`hold.${file.hold}`);
}
var getRank = ({ hold }) => isIgnoredPath(hold) ? 2 : hold ? 0 : 1;
function Files({ inspected, selection, onSelect }) {
  const { files } = inspected;
  const [shownCount, setShownCount] = (0, import_react20.useState)(PAGE_SIZE);
  const selectable = files.filter((file) => isSelectable(inspected, selection, file));
  const selectedCount = selectable.filter((file) => isSelected(inspected, selection, file)).length;
  const groups = /* @__PURE__ */ new Map();
  for (const file of [...files].sort((one, other) => getRank(one) - getRank(other))) {
    const cause = describeCause(inspected, file);
    if (!groups.get(cause)?.push(file)) groups.set(cause, [file]);
  }
  function toggleAll() {
    if (selectedCount > 0) return onSelect({ ...selectFiles(selection, files, false), restoresCommits: false });
    onSelect(files.some(({ chosen }) => chosen) ? DEFAULT_SELECTION : selectFiles(selection, files, true));
  }
  function toggleFile(file) {
    const unit = file.database ? files.filter(({ database }) => database === file.database) : [file];
    onSelect(selectFiles(selection, unit, !isSelected(inspected, selection, file)));
  }
  return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("label", { className: "retake-files-all", children: [
      /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(
        "input",
        {
          type: "checkbox",
          checked: selectedCount > 0,
          disabled: selectable.length === 0,
          ref: (input) => {
            if (input) input.indeterminate = selectedCount > 0 && selectedCount < selectable.length;
          },
          onChange: toggleAll
        }
      ),
      t2("all"),
      /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("small", { children: t2("count", { chosen: selectedCount, count: files.length }) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("ul", { className: "retake-files-list", children: [...groups].map(([cause, group], index) => /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)(import_react20.Fragment, { children: [
      (cause || index > 0) && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("li", { className: "retake-files-cause", children: cause ? /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Warning, { text: cause }) : t2("others") }),
      group.slice(0, shownCount).map((file) => /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(
        FileRow,
        {
          file,
          isSelected: isSelected(inspected, selection, file),
          isSelectable: isSelectable(inspected, selection, file),
          onToggle: () => toggleFile(file)
        },
        file.path
      )),
      group.length > shownCount && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("li", { children: /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(
        "button",
        {
          type: "button",
          className: "retake-files-more",
          onClick: () => setShownCount(shownCount + PAGE_SIZE),
          children: t2("more", { count: group.length - shownCount })
        }
      ) })
    ] }, cause)) })
  ] });
}
function Commands({ commands }) {
  const distinct = new Map(commands.map((command) => [`${command.tool} ${command.summary}`, command]));
  return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("div", { className: "retake-files-commands", children: [
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("p", { children: t2("commands") }),
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("ul", { className: "retake-files-list", children: [...distinct].map(([key, { tool, summary }]) => /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("li", { children: [
      tool,
      " ",
      /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("code", { children: summary })
    ] }, key)) })
  ] });
}

// plugin/client/features/files/index.tsx
function installFiles(ctx) {
  installStrings2(ctx);
  addStyles(ctx, styles_default2);
}
function affectsFiles({ files: inspected }) {
  if (!inspected) return false;
  const { files, commands, gaps, repositories = [], unrestored = [] } = inspected;
  return [files, commands, gaps, repositories, unrestored].some(({ length }) => length > 0);
}
function isPlainReversal({ files: inspected }) {
  if (!inspected) return true;
  const { files, commands, gaps, repositories = [] } = inspected;
  const isPlain = ({ effect, chosen }) => chosen && effect !== "merge";
  return commands.length + gaps.length === 0 && files.every(isPlain) && repositories.every(({ obstacle }) => !obstacle);
}
var getConfirmedFileFields = ({ files }) => files ? toRequestFields(files, DEFAULT_SELECTION) : {};
function describeFiles({
  files = [],
  filesKept = [],
  filesGaps = [],
  repositories = []
}) {
  const paths = [
    ...files.filter(({ outcome }) => outcome === "conflict" || outcome === "failed"),
    ...filesKept.filter(({ hold }) => hold !== null && !isIgnoredPath(hold))
  ].map(({ path }) => path);
  const sentences = [
    paths.length > 0 && t2(paths.length === 1 ? "left.one" : "left", { count: paths.length, names: listNames(paths) }),
    ...repositories.filter(({ obstacle }) => obstacle?.kind === "git-failed").map(describeObstacle),
    filesGaps.some((gap) => gap !== "background") && t2("unrecorded")
  ];
  return sentences.filter(Boolean).join(t2("space")) || void 0;
}

// plugin/client/state/overlays.ts
var INTENTS_WITHOUT_EFFECT_WARNING = ["continue", "resume", "keepText", "revise", "switch"];
function listIrreversibleEffects(intent, { later, inspection }) {
  if (INTENTS_WITHOUT_EFFECT_WARNING.includes(intent) || inspection.files !== void 0) return [];
  return later === "drop" ? [...inspection.effects, ...inspection.laterEffects] : inspection.effects;
}
function needsConfirmation({ intent, preview, loadPreview, isRetry, isReversal }) {
  const { inspection } = preview;
  const { reminders = [], running = [] } = inspection.state ?? {};
  const involvesLaterTurns = inspection.later > 0 && (loadPreview !== void 0 || intent === "rewind");
  const displaced = intent === "switch" ? [] : inspection.displaced;
  const affectedItems = [
    ...listIrreversibleEffects(intent, preview),
    ...reminders,
    ...running,
    ...displaced,
    ...inspection.incomplete ?? []
  ];
  const involvesFiles = isReversal ? !isPlainReversal(inspection) : affectsFiles(inspection);
  return isRetry || involvesLaterTurns || involvesFiles || affectedItems.length > 0;
}
var Overlays = class extends Store {
  #nextId = 0;
  constructor() {
    super({});
  }
  /** Returns a function that dismisses this toast. */
  showToast(toast) {
    const id = this.#nextId++;
    this.set({ toast: { id, ...toast } });
    return () => {
      if (this.state.toast?.id === id) this.set({ toast: void 0 });
    };
  }
  /** Opens the dialog only if there is an option or a side effect to show. Resolves to `undefined` on cancel. */
  async confirmAction(request) {
    if (!needsConfirmation(request))
      return { ...request.preview, fields: getConfirmedFileFields(request.preview.inspection) };
    this.state.confirmation?.resolve();
    const id = this.#nextId++;
    const decision = await new Promise((resolve) => {
      this.set({ confirmation: { ...request, id, resolve } });
    });
    if (this.state.confirmation?.id === id) this.set({ confirmation: void 0 });
    return decision;
  }
};

// plugin/client/features/shared/strings/en.ts
var en3 = {
  regenerate: "Regenerate",
  regenerateWith: "Regenerate with…",
  retry: "Retry",
  startOver: "Start over",
  edit: "Edit",
  editAnswer: "Edit answer",
  continue: "Continue",
  resume: "Resume from step {step}",
  discard: "Discard",
  rewind: "Rewind to here",
  use: "Use this answer",
  useEarlier: "Use the earlier answer",
  keepText: "Keep this text",
  restore: "Restore",
  undo: "Undo",
  redo: "Redo",
  undoMore: "Undo more",
  redoMore: "Redo more",
  show: "Show",
  hide: "Hide",
  send: "Send",
  stopAndSend: "Stop and send",
  save: "Save",
  "pager.label": "Answer {index} of {count}",
  "pager.previous": "Previous answer",
  "pager.next": "Next answer",
  "editor.question": "Edit your message",
  "editor.image": "Image",
  "editor.remove": "Remove {name}",
  hint: "Hint",
  "hint.before": "Hint: ",
  "hint.placeholder": "What to change, such as “shorter”",
  "hint.remove": "Remove the hint",
  "hint.submit": "Regenerate with this hint",
  "models.failed": "The models could not be listed",
  notInUse: "Not in use",
  edited: "Edited",
  inactive: "The model does not see this answer. Send a message to go on from here.",
  "inactive.readOnly": "The model does not see this answer.",
  "inactive.replaced": "Another plugin took this answer out, so the model does not see it.",
  "left.hideQuestion": "Hide the question in this row",
  "left.showQuestion": "Show the question in this row",
  "left.discarded": "Discarded {count} turns",
  "left.discarded.one": "Discarded",
  "left.rewound": "Rewound {count} turns",
  "left.rewound.one": "Rewound",
  usage: "{count} attempts used {input} input and {output} output tokens",
  "usage.one": "1 attempt used {input} input and {output} output tokens",
  "confirm.regenerate": "Regenerate this answer?",
  "confirm.retry": "Retry this turn?",
  "confirm.startOver": "Start this turn over?",
  "confirm.edit": "Send the edited message?",
  "confirm.continue": "Continue this answer?",
  "confirm.resume": "Resume this turn?",
  "confirm.discard": "Discard this turn?",
  "confirm.rewind": "Rewind to here?",
  "confirm.use": "Use this answer?",
  "confirm.restore": "Restore to the conversation?",
  "confirm.switch": "Go on from the answer on screen?",
  "confirm.keepText": "Keep this text?",
  "confirm.revise": "Save the edited answer?",
  "confirm.undo": "Undo the last change?",
  "confirm.redo": "Redo this change?",
  "confirm.undo.what": "This undoes {operation}.",
  "confirm.redo.what": "This redoes {operation}.",
  "confirm.rewind.count": "{count} turns leave the conversation, from this question on. You can restore them.",
  "confirm.rewind.count.one": "This turn leaves the conversation. You can restore it.",
  "confirm.switch.why": "The answer on screen replaces the one in use before your message is sent.",
  "confirm.displaced": "These {count} turns are in use now, and will leave the conversation.",
  "confirm.displaced.one": "This turn is in use now, and will leave the conversation.",
  "confirm.changed": "The conversation changed meanwhile, so nothing was done. Check again.",
  "confirm.failed": "That choice could not be checked. Try it again.",
  "proceed.regenerate": "Regenerate",
  "proceed.retry": "Retry",
  "proceed.startOver": "Start over",
  "proceed.continue": "Continue",
  "proceed.resume": "Resume",
  "proceed.discard": "Discard",
  "proceed.rewind": "Rewind",
  "proceed.use": "Use this answer",
  "proceed.restore": "Restore",
  "proceed.keepText": "Keep this text",
  "proceed.revise": "Save",
  "proceed.undo": "Undo",
  "proceed.redo": "Redo",
  "operation.question": "asking “{question}”",
  "operation.empty-turn": "a turn that ended before anything was sent",
  "operation.regenerate": "regenerating the answer to “{question}”",
  "operation.edit": "editing “{question}”",
  "operation.continue": "continuing the answer to “{question}”",
  "operation.discard": "discarding “{question}”",
  "operation.rewind": "rewinding to “{question}”",
  "operation.restore": "restoring an answer to “{question}”",
  "operation.revise": "editing the answer to “{question}”",
  "operation.action": "an action on “{question}”",
  "later.label": "Later turns",
  "later.drop": "From here on",
  "later.drop.ask": "The {count} later turns leave with the old answer. Page back to it to see them.",
  "later.drop.ask.one": "The later turn leaves with the old answer. Page back to it to see it.",
  "later.drop.use": "It returns with what followed it. The {count} later turns now in use leave with their answer.",
  "later.drop.use.one": "It returns with what followed it. The later turn now in use leaves with its answer.",
  "later.keep": "Only this turn",
  "later.keep.ask": "The new answer takes the old one’s place, and the {count} later turns stay.",
  "later.keep.ask.one": "The new answer takes the old one’s place, and the later turn stays.",
  "later.keep.use": "Only this answer changes, and the {count} later turns now in use stay.",
  "later.keep.use.one": "Only this answer changes, and the later turn now in use stays.",
  effects: "What these tool calls did will not be undone.",
  incomplete: "This will be incomplete, since these features are off. The plugin’s settings say why.",
  "state.running": "These subagents and jobs will be stopped.",
  "state.reminders": "These reminders stay set.",
  working: "Working…",
  betweenSentences: " ",
  "done.regenerate": "Answering again.",
  "done.regenerateWith": "Answering again with {model}.",
  "done.edit": "Sent the edited message.",
  "done.merged": "Your {count} messages were merged into one.",
  "done.continue": "Continuing from where the text ends.",
  "done.resume": "Resuming from the step that failed.",
  "done.discard": "Discarded. The model no longer sees this turn.",
  "done.rewind": "Rewound.",
  "done.rewind.offered": "Your question is in the message box.",
  "done.rewind.partial": "Your question is in the message box, but {count} attachments could not be returned.",
  "done.rewind.partial.one": "Your question is in the message box, but 1 attachment could not be returned.",
  "done.staysInLog": "The session’s log still holds the text, so replace any key that was in it.",
  "done.use": "The model now sees this answer.",
  "done.restore": "Restored.",
  "done.keepText": "Kept. The model now sees this text.",
  "done.revise": "Saved. The model now sees your version.",
  "done.undo": "Undid {operation}.",
  "done.redo": "Redid {operation}.",
  "done.unsaved": "It could not be written to disk, and may be lost when DSH restarts.",
  "command.regenerate": "Regenerate",
  "command.regenerate.description": "Answer the last question again; add a hint after a space",
  "command.regenerate.placeholder": "What to change, such as “shorter”",
  "command.continue": "Continue",
  "command.continue.description": "Go on with an unfinished answer",
  "command.discard": "Discard",
  "command.discard.description": "Take the last turn out of the conversation",
  "command.rewind": "Rewind",
  "command.rewind.description": "Go back to an earlier question",
  "command.undo": "Undo",
  "command.undo.description": "Undo the last question or action; repeat to go further back",
  "command.redo": "Redo",
  "command.redo.description": "Redo what was last undone",
  "command.rewind.placeholder": "How many turns back, or Enter for a list",
  "rewind.search": "Rewind to a question…",
  "rewind.noMatch": "No question matches",
  "rewind.noText": "(no text)",
  "rewind.count": "{count} turns back",
  "rewind.count.one": "1 turn back",
  "shortcut.edit": "Edit the last question",
  "shortcut.regenerate": "Regenerate the last answer",
  "shortcut.rewind": "Rewind to a question",
  busy: "Available once no turn is running",
  "refused.busy": "Nothing was done: a turn was running, or this was stopped",
  "refused.changed": "The conversation changed meanwhile, so nothing was done",
  "refused.compacted": "The later turns no longer fit the model’s window. Choose “From here on”",
  "refused.no-question": "This turn has no question to ask again",
  "refused.no-images": "This model takes no images. Choose another, or remove the image with Edit",
  "refused.not-in-use": "This answer is not in use, so there is nothing to discard",
  "refused.no-turn": "There is no turn yet",
  "refused.no-text": "This answer has no text to edit",
  "refused.whole": "The last answer has nothing to continue",
  "refused.nothing-to-do": "There is nothing to change",
  "refused.nothing-to-undo": "There is nothing to undo",
  "refused.nothing-to-redo": "There is nothing to redo",
  "refused.stale-undo": "Nothing was undone: that is no longer the latest change. /undo undoes the latest one",
  "refused.stale-redo": "Nothing was redone: the conversation has changed since that was undone",
  "refused.not-found": "This turn or its session no longer exists",
  "refused.unsupported": "This is not supported here: {message}",
  "refused.bad-request": "The request was refused: {message}",
  "refused.arguments": "/{name} takes no text after it",
  "refused.rewind-count": "/rewind takes a number of turns from 1 to {count}",
  "refused.not-sent": "The command was not sent",
  "refused.empty": "Type some text first",
  "failed.request": "The request failed: {message}",
  "failed.unknown": "DSH did not reply, so this may or may not have been done. Check once it is back.",
  "failed.load": "That answer could not be loaded. Try again.",
  "status.title": "Features",
  "status.version": "DSH {version}",
  "status.noVersion": "DSH’s version is unknown",
  "status.allOn": "Every feature is on",
  "status.someOff": "{count} features are off",
  "status.someOff.one": "1 feature is off",
  "status.on": "On",
  "status.off": "Off",
  "status.missing": "This DSH has no {name}",
  "status.conflict": "Another plugin has {name}",
  "status.error": "Reason: {message}",
  "status.failed": "DSH did not report its features ({message}), so only the page’s are listed.",
  "feature.keptText": "Keep the text of a failed answer",
  "feature.crashRecovery": "Recover text after a crash",
  "feature.actions": "Regenerate, edit, discard and restore",
  "feature.httpApi": "The HTTP API, which the buttons use",
  "feature.hostContinue": "DSH’s own Continue goes on from kept text",
  "feature.branch": "Branch from what is on screen",
  "feature.slashCommands": "Slash commands",
  "feature.files": "Restore files",
  "feature.planMode": "Restore plan mode",
  "feature.goal": "Restore the goal",
  "feature.title": "Update the session’s title",
  "feature.readMarks": "Track which files the model has read",
  "feature.backgroundWork": "Stop a removed turn’s subagents and jobs",
  "feature.forkedSubagents": "Keep removed turns from forked subagents",
  "feature.reminders": "List the reminders that stay set",
  "feature.repair": "Repair a session that does not load",
  "feature.dialog": "Dialogs and toasts",
  "feature.buttons": "Buttons under an answer",
  "feature.regenerateButton": "The Regenerate button",
  "feature.editing": "Edit and Rewind under a question",
  "feature.folding": "Hide unused answers, and page through them",
  "feature.hiddenCopies": "Show a restored turn only once",
  "feature.joinedAnswers": "Show a continued or edited answer as one",
  "feature.sendFromPaged": "Send from the answer on screen",
  "feature.pageCommands": "Dialogs for slash commands",
  "feature.shortcuts": "Keyboard shortcuts",
  "feature.modelMenu": "Regenerate with another model",
  "feature.questionToComposer": "Return a rewound question to the message box"
};

// plugin/client/features/shared/strings/zh.ts
var zh3 = {
  regenerate: "重新回答",
  regenerateWith: "换个方式回答",
  retry: "重试",
  startOver: "从头再来",
  edit: "编辑",
  editAnswer: "编辑回答",
  continue: "继续",
  resume: "从第 {step} 步继续",
  discard: "丢弃",
  rewind: "回退到此处",
  use: "使用此回答",
  useEarlier: "使用之前的回答",
  keepText: "保留这段文字",
  restore: "恢复",
  undo: "撤销",
  redo: "重做",
  undoMore: "继续撤销",
  redoMore: "继续重做",
  show: "查看",
  hide: "收起",
  send: "发送",
  stopAndSend: "停止并发送",
  save: "保存",
  "pager.label": "第 {index} 个回答，共 {count} 个",
  "pager.previous": "上一个回答",
  "pager.next": "下一个回答",
  "editor.question": "编辑你的消息",
  "editor.image": "图片",
  "editor.remove": "移除 {name}",
  hint: "提示",
  "hint.before": "提示：",
  "hint.placeholder": "想怎么改，例如“简短一些”",
  "hint.remove": "移除提示",
  "hint.submit": "按此提示重新回答",
  "models.failed": "无法获取模型列表",
  notInUse: "未使用",
  edited: "已编辑",
  inactive: "模型目前看不到这个回答。直接发送消息即可从这里继续。",
  "inactive.readOnly": "模型看不到这个回答。",
  "inactive.replaced": "其他插件移除了这个回答，模型看不到它。",
  "left.hideQuestion": "隐藏此行中的问题",
  "left.showQuestion": "显示此行中的问题",
  "left.discarded": "已丢弃 {count} 轮",
  "left.discarded.one": "已丢弃",
  "left.rewound": "已回退 {count} 轮",
  "left.rewound.one": "已回退",
  usage: "{count} 次尝试共用输入 {input}、输出 {output} token",
  "usage.one": "本次尝试用了输入 {input}、输出 {output} token",
  "confirm.regenerate": "重新回答这个问题？",
  "confirm.retry": "重试这一轮？",
  "confirm.startOver": "这一轮从头再来？",
  "confirm.edit": "发送修改后的消息？",
  "confirm.continue": "继续这个回答？",
  "confirm.resume": "继续这一轮？",
  "confirm.discard": "丢弃这一轮？",
  "confirm.rewind": "回退到此处？",
  "confirm.use": "使用这个回答？",
  "confirm.restore": "恢复到对话中？",
  "confirm.switch": "从当前显示的回答继续？",
  "confirm.keepText": "保留这段文字？",
  "confirm.revise": "保存修改后的回答？",
  "confirm.undo": "撤销上一步操作？",
  "confirm.redo": "重做这一步操作？",
  "confirm.undo.what": "将撤销：{operation}。",
  "confirm.redo.what": "将重做：{operation}。",
  "confirm.rewind.count": "从这个问题起的 {count} 轮会移出对话，之后可以恢复。",
  "confirm.rewind.count.one": "这一轮会移出对话，之后可以恢复。",
  "confirm.switch.why": "发送消息之前，当前显示的回答会替换正在使用的回答。",
  "confirm.displaced": "以下 {count} 轮目前正在使用，将被移出对话。",
  "confirm.displaced.one": "以下 1 轮目前正在使用，将被移出对话。",
  "confirm.changed": "对话刚刚有了变化，操作尚未执行，请再确认一次。",
  "confirm.failed": "无法检查该选项，请再试一次。",
  "proceed.regenerate": "重新回答",
  "proceed.retry": "重试",
  "proceed.startOver": "从头再来",
  "proceed.continue": "继续",
  "proceed.resume": "继续",
  "proceed.discard": "丢弃",
  "proceed.rewind": "回退",
  "proceed.use": "使用此回答",
  "proceed.restore": "恢复",
  "proceed.keepText": "保留这段文字",
  "proceed.revise": "保存",
  "proceed.undo": "撤销",
  "proceed.redo": "重做",
  "operation.question": "提问“{question}”",
  "operation.empty-turn": "尚未发出内容就已结束的一轮",
  "operation.regenerate": "重新回答“{question}”",
  "operation.edit": "编辑问题“{question}”",
  "operation.continue": "继续回答“{question}”",
  "operation.discard": "丢弃“{question}”",
  "operation.rewind": "回退到“{question}”",
  "operation.restore": "恢复“{question}”的回答",
  "operation.revise": "编辑“{question}”的回答",
  "operation.action": "对“{question}”的操作",
  "later.label": "后续轮次",
  "later.drop": "从这里开始",
  "later.drop.ask": "后续 {count} 轮随原回答一起移出对话，翻回原回答即可看到。",
  "later.drop.ask.one": "后续 1 轮随原回答一起移出对话，翻回原回答即可看到。",
  "later.drop.use": "它会连同当时的后续对话一起恢复，目前的后续 {count} 轮随原回答移出。",
  "later.drop.use.one": "它会连同当时的后续对话一起恢复，目前的后续 1 轮随原回答移出。",
  "later.keep": "仅这一轮",
  "later.keep.ask": "新回答替换原回答，后续 {count} 轮保持不变。",
  "later.keep.ask.one": "新回答替换原回答，后续 1 轮保持不变。",
  "later.keep.use": "只替换这个回答，目前的后续 {count} 轮保持不变。",
  "later.keep.use.one": "只替换这个回答，目前的后续 1 轮保持不变。",
  effects: "以下工具调用造成的改动不会被撤销。",
  incomplete: "以下功能已关闭，此操作将不完整。原因见插件设置。",
  "state.running": "以下子代理和任务将被停止。",
  "state.reminders": "以下提醒仍然有效。",
  working: "正在处理…",
  betweenSentences: "",
  "done.regenerate": "正在重新回答。",
  "done.regenerateWith": "正在用 {model} 重新回答。",
  "done.edit": "已发送修改后的消息。",
  "done.merged": "你的 {count} 条消息已合并为一条。",
  "done.continue": "正在从中断处继续。",
  "done.resume": "正在从中断的那一步继续。",
  "done.discard": "已丢弃，模型不会再看到这一轮。",
  "done.rewind": "已回退。",
  "done.rewind.offered": "你的问题已放回输入框。",
  "done.rewind.partial": "你的问题已放回输入框，但有 {count} 个附件未能放回。",
  "done.rewind.partial.one": "你的问题已放回输入框，但有 1 个附件未能放回。",
  "done.staysInLog": "会话日志仍保留这些文字，其中如有密钥，请及时更换。",
  "done.use": "模型现在看到的是这个回答。",
  "done.restore": "已恢复。",
  "done.keepText": "已保留，模型现在可以看到这段文字。",
  "done.revise": "已保存，模型现在看到的是你修改后的回答。",
  "done.undo": "已撤销：{operation}。",
  "done.redo": "已重做：{operation}。",
  "done.unsaved": "但未能写入磁盘，DSH 重启后可能丢失。",
  "command.regenerate": "重新回答",
  "command.regenerate.description": "重新回答最后一个问题，可在空格后附上提示",
  "command.regenerate.placeholder": "想怎么改，例如“简短一些”",
  "command.continue": "继续",
  "command.continue.description": "继续未完成的回答",
  "command.discard": "丢弃",
  "command.discard.description": "把最后一轮移出对话",
  "command.rewind": "回退",
  "command.rewind.description": "回到之前的某个问题",
  "command.undo": "撤销",
  "command.undo.description": "撤销上一次提问或操作，可连续撤销",
  "command.redo": "重做",
  "command.redo.description": "重做刚刚撤销的提问或操作",
  "command.rewind.placeholder": "回退几轮，或按回车从列表中选择",
  "rewind.search": "回退到哪个问题…",
  "rewind.noMatch": "没有匹配的问题",
  "rewind.noText": "（无文字）",
  "rewind.count": "回退 {count} 轮",
  "rewind.count.one": "回退 1 轮",
  "shortcut.edit": "编辑最后一个问题",
  "shortcut.regenerate": "重新回答最后一个问题",
  "shortcut.rewind": "回退到某个问题",
  busy: "有轮次正在运行，结束后可用",
  "refused.busy": "操作未执行：有轮次正在运行，或操作已被停止",
  "refused.changed": "对话刚刚有了变化，操作未执行",
  "refused.compacted": "后续轮次已超出模型的上下文窗口，请选择“从这里开始”",
  "refused.no-question": "这一轮没有可以重新提出的问题",
  "refused.no-images": "当前模型不支持图片，请换一个模型，或通过“编辑”移除图片",
  "refused.not-in-use": "这个回答未在使用，无需丢弃",
  "refused.no-turn": "还没有任何轮次",
  "refused.no-text": "这个回答没有可编辑的文字",
  "refused.whole": "最后一个回答没有可以继续的内容",
  "refused.nothing-to-do": "没有需要更改的内容",
  "refused.nothing-to-undo": "没有可撤销的操作",
  "refused.nothing-to-redo": "没有可重做的操作",
  "refused.stale-undo": "未撤销：这已不是最近的一步操作。可用 /undo 撤销最近的一步",
  "refused.stale-redo": "未重做：撤销之后对话又有了变化",
  "refused.not-found": "这一轮或它所在的会话已不存在",
  "refused.unsupported": "此处不支持该操作：{message}",
  "refused.bad-request": "请求被拒绝：{message}",
  "refused.arguments": "/{name} 后面不能带文字",
  "refused.rewind-count": "/rewind 后面应为 1 到 {count} 之间的轮数",
  "refused.not-sent": "指令未发送",
  "refused.empty": "请先输入文字",
  "failed.request": "请求失败：{message}",
  "failed.unknown": "DSH 没有响应，无法确定操作是否已执行，请在连接恢复后查看。",
  "failed.load": "无法加载该回答，请重试。",
  "status.title": "功能",
  "status.version": "DSH {version}",
  "status.noVersion": "DSH 版本未知",
  "status.allOn": "所有功能均已开启",
  "status.someOff": "有 {count} 项功能已关闭",
  "status.someOff.one": "有 1 项功能已关闭",
  "status.on": "已开启",
  "status.off": "已关闭",
  "status.missing": "当前 DSH 缺少 {name}",
  "status.conflict": "{name} 已被其他插件占用",
  "status.error": "原因：{message}",
  "status.failed": "DSH 没有返回功能状态（{message}），以下仅列出页面的功能。",
  "feature.keptText": "保留失败回答的文字",
  "feature.crashRecovery": "崩溃后恢复文字",
  "feature.actions": "重新回答、编辑、丢弃和恢复",
  "feature.httpApi": "HTTP 接口（按钮依赖此功能）",
  "feature.hostContinue": "DSH 自带的“继续”从保留的文字续写",
  "feature.branch": "从当前显示的内容创建分支",
  "feature.slashCommands": "斜杠指令",
  "feature.files": "恢复文件",
  "feature.planMode": "恢复计划模式",
  "feature.goal": "恢复目标",
  "feature.title": "更新会话标题",
  "feature.readMarks": "跟踪模型读过的文件",
  "feature.backgroundWork": "停止被移出轮次的子代理和任务",
  "feature.forkedSubagents": "分叉的子代理不读取已移出的轮次",
  "feature.reminders": "列出仍然有效的提醒",
  "feature.repair": "修复无法加载的会话",
  "feature.dialog": "对话框和操作提示",
  "feature.buttons": "回答下方的按钮",
  "feature.regenerateButton": "“重新回答”按钮",
  "feature.editing": "问题下方的“编辑”和“回退”",
  "feature.folding": "隐藏未使用的回答，并可翻页查看",
  "feature.hiddenCopies": "恢复的轮次只显示一次",
  "feature.joinedAnswers": "将续写或编辑过的回答显示为一个整体",
  "feature.sendFromPaged": "从当前显示的回答继续发送",
  "feature.pageCommands": "斜杠指令的对话框",
  "feature.shortcuts": "键盘快捷键",
  "feature.modelMenu": "换一个模型重新回答",
  "feature.questionToComposer": "将回退的问题放回输入框"
};

// plugin/client/features/shared/strings/index.ts
var NAMESPACE3 = "retake";
var DICTIONARIES = { en: en3, zh: zh3 };
function withPlurals(translate) {
  return (key, params) => translate(params?.count === 1 && `${key}.one` in en3 ? `${key}.one` : key, params);
}
function describeRouteError(t3, { code, message }) {
  return `refused.${code}` in en3 ? t3(`refused.${code}`, { message }) : message;
}
function describeFeature(t3, id) {
  return `feature.${id}` in en3 ? t3(`feature.${id}`) : id;
}

// plugin/client/features/dialog/Dialog.tsx
var import_jsx_runtime22 = require("react/jsx-runtime");
function Dialog({ confirmation, t: t3 }) {
  const { intent, isRetry, loadPreview, resolve: answer } = confirmation;
  const [preview, setPreview] = (0, import_react21.useState)(confirmation.preview);
  const [later, setLater] = (0, import_react21.useState)(preview.later);
  const [failed, setFailed] = (0, import_react21.useState)(false);
  const requestCount = (0, import_react21.useRef)(0);
  const fields = (0, import_react21.useRef)({});
  const { inspection } = preview;
  const isPreviewCurrent = later === preview.later;
  async function selectLater(choice) {
    const requestId = ++requestCount.current;
    setLater(choice);
    setFailed(false);
    if (choice === preview.later) return;
    const next = await loadPreview?.(choice).catch(() => void 0);
    if (requestCount.current !== requestId) return;
    if (next) {
      setPreview(next);
    } else {
      setFailed(true);
      setLater(preview.later);
    }
  }
  function confirmDecision() {
    if (isPreviewCurrent) answer({ ...preview, fields: fields.current });
  }
  const footer = /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)(import_jsx_runtime22.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(import_dsh_client_ui_primitives13.Button, { variant: "outline", onClick: () => answer(), children: t3("cancel") }),
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(
      import_dsh_client_ui_primitives13.Button,
      {
        variant: "primary",
        "data-modal-autofocus": true,
        "aria-disabled": !isPreviewCurrent || void 0,
        onClick: confirmDecision,
        children: t3(intent === "edit" || intent === "switch" ? "send" : `proceed.${intent}`)
      }
    )
  ] });
  const effects = new Map(
    listIrreversibleEffects(intent, preview).map((effect) => [`${effect.tool} ${effect.target}`, effect])
  );
  const count = inspection.later;
  return /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(
    import_dsh_client_ui_primitives13.Modal,
    {
      open: true,
      className: affectsFiles(inspection) ? "retake-dialog retake-dialog-wide" : "retake-dialog",
      title: t3(`confirm.${intent}`),
      closeLabel: t3("close"),
      footer,
      onClose: () => answer(),
      children: /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)("div", { className: "retake-dialog-body", children: [
        isRetry && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Warning2, { text: t3("confirm.changed") }),
        failed && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Warning2, { text: t3("confirm.failed") }),
        loadPreview && count > 0 && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(
          LaterChoices,
          {
            ...{ t: t3, later, count },
            sendsRequest: intent !== "use",
            onChoose: selectLater,
            onEnter: confirmDecision
          }
        ),
        intent === "rewind" && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("p", { children: t3("confirm.rewind.count", { count: count + 1 }) }),
        (intent === "undo" || intent === "redo") && preview.description && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("p", { children: t3(`confirm.${intent}.what`, { operation: preview.description }) }),
        intent === "switch" && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("p", { children: t3("confirm.switch.why") }),
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(
          WarningList,
          {
            text: t3("confirm.displaced", { count: inspection.displaced.length }),
            items: inspection.displaced.map(({ question }) => question || t3("rewind.noText"))
          }
        ),
        inspection.files && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(
          FileList,
          {
            inspected: inspection.files,
            onChange: (fileFields) => {
              fields.current = fileFields;
            }
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(
          WarningList,
          {
            text: t3("effects"),
            items: [...effects.values()].map(({ tool, target }) => /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)(import_jsx_runtime22.Fragment, { children: [
              /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("span", { children: tool }),
              " ",
              target && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("code", { children: target })
            ] }))
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(WarningList, { text: t3("incomplete"), items: (inspection.incomplete ?? []).map((id) => describeFeature(t3, id)) }),
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(WarningList, { text: t3("state.running"), items: inspection.state?.running ?? [] }),
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(WarningList, { text: t3("state.reminders"), items: inspection.state?.reminders ?? [] })
      ] })
    }
  );
}
function LaterChoices({ t: t3, later, count, sendsRequest, onChoose, onEnter }) {
  const group = (0, import_react21.useId)();
  const onKeyDown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    onEnter();
  };
  return /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("fieldset", { className: "retake-choices", "aria-label": t3("later.label"), children: ["drop", "keep"].map((choice) => /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)("label", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(
      "input",
      {
        type: "radio",
        name: group,
        checked: later === choice,
        onChange: () => onChoose(choice),
        onKeyDown
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("span", { children: t3(`later.${choice}`) }),
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("small", { children: t3(`later.${choice}.${sendsRequest ? "ask" : "use"}`, { count }) })
  ] }, choice)) });
}
function Warning2({ text }) {
  return /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)("p", { className: "retake-warning", children: [
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(import_dsh_client_ui_primitives13.IconWarningOutlineRegular, { size: 16 }),
    text
  ] });
}
function WarningList({ text, items }) {
  if (items.length === 0) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)("div", { className: "retake-named", children: [
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Warning2, { text }),
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("ul", { children: items.map((item, index) => /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("li", { children: item }, index)) })
  ] });
}

// plugin/client/features/dialog/Overlay.tsx
var import_jsx_runtime23 = require("react/jsx-runtime");
var TOAST_PROPS = {
  done: { tone: "success", holdMs: 6e3 },
  failed: { icon: /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(import_dsh_client_ui_primitives14.IconWarningOutlineRegular, { size: 18 }), holdMs: 8e3 },
  // Dismissed explicitly when the request completes.
  working: {
    icon: /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("span", { className: "retake-spinner", children: /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(import_dsh_client_ui_primitives14.IconLoadingOutlineRegular, { size: 18 }) }),
    holdMs: 36e5
  }
};
var HOLD_MS_PER_CHARACTER = 90;
var HOLD_MS_PER_BUTTON = 3e3;
function getToastProps({ tone, text, buttons = [] }) {
  const readingMs = Math.max(TOAST_PROPS[tone].holdMs, text.length * HOLD_MS_PER_CHARACTER);
  return { ...TOAST_PROPS[tone], holdMs: readingMs + buttons.length * HOLD_MS_PER_BUTTON };
}
function Overlay({ overlays, t: t3 }) {
  const { toast, confirmation } = useStore(overlays, (state) => state);
  const dismissToast = () => overlays.set({ toast: void 0 });
  const actions = toast?.buttons?.map(({ label, onClick }, index) => ({
    prefix: index === 0 ? " " : " · ",
    label,
    onClick() {
      dismissToast();
      onClick();
    }
  }));
  return /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)(import_jsx_runtime23.Fragment, { children: [
    toast && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(import_dsh_client_ui_primitives14.Toast, { text: toast.text, actions, onDone: dismissToast, ...getToastProps(toast) }, toast.id),
    confirmation && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Dialog, { confirmation, t: t3 }, confirmation.id)
  ] });
}

// plugin/client/features/editing/Question.tsx
var import_dsh_client_ui_primitives15 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react23 = require("react");

// plugin/client/features/editing/Portal.tsx
var import_react22 = require("react");
var import_react_dom = require("react-dom");
var import_jsx_runtime24 = require("react/jsx-runtime");
function Portal({ findParent, children }) {
  const [container] = (0, import_react22.useState)(() => Object.assign(document.createElement("div"), { className: "retake-portal" }));
  return /* @__PURE__ */ (0, import_jsx_runtime24.jsxs)(import_jsx_runtime24.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(Attach, { container, findParent }),
    (0, import_react_dom.createPortal)(children, container)
  ] });
}
function Attach({ container, findParent }) {
  (0, import_react22.useLayoutEffect)(() => {
    const parent = findParent();
    if (container.parentElement !== parent) parent?.append(container);
  });
  (0, import_react22.useLayoutEffect)(() => () => container.remove(), [container]);
  return null;
}

// plugin/client/features/editing/Question.tsx
var import_jsx_runtime25 = require("react/jsx-runtime");
function Question({ Stock, props }) {
  return useOptionalSession() ? /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(QuestionInSession, { Stock, props }) : /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Stock, { ...props });
}
function QuestionInSession({ Stock, props }) {
  const visibleTurn = useVisibleTurn(useTurnOfQuestion(props));
  if (!visibleTurn || getFirstTurn(visibleTurn.take) !== visibleTurn.turn) return /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Stock, { ...props });
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(TakeQuestion, { Stock, props, visibleTurn });
}
function TakeQuestion({ Stock, props, visibleTurn }) {
  const { t: t3, actions } = useSession();
  const { questionId, take, turn, location: location2, isActionable } = visibleTurn;
  const root = (0, import_react23.useRef)(null);
  const draftKey = `question:${take.id}`;
  const draft = useStore(actions.drafts, (drafts) => isActionable ? drafts[draftKey] : void 0);
  const findActionRow = () => root.current && findQuestionActionRow(root.current);
  (0, import_react23.useEffect)(() => {
    const { scrollTarget } = actions.ui.state;
    if (scrollTarget?.questionId !== questionId || turn <= scrollTarget.after) return;
    actions.ui.set({ scrollTarget: void 0 });
    root.current?.scrollIntoView({ block: "nearest" });
  }, [actions, questionId, turn]);
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(import_jsx_runtime25.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("div", { ref: root, className: "retake-question", children: [
      location2 !== "path" && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(import_dsh_client_ui_primitives15.Tag, { tone: "warning", children: t3("notInUse") }),
      draft ? /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(QuestionEditor, { visibleTurn, draftKey, draft }) : /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Stock, { ...props })
    ] }),
    !draft && take.hint && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Portal, { findParent: () => findActionRow()?.parentElement, children: /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("p", { className: "retake-hint", children: [
      /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("b", { children: t3("hint.before") }),
      take.hint
    ] }) }),
    !draft && isActionable && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Portal, { findParent: () => root.current && findQuestionActions(root.current), children: /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Buttons, { visibleTurn }) })
  ] });
}
function QuestionEditor({ visibleTurn, draftKey, draft }) {
  const { t: t3, actions } = useSession();
  const busy = useIsBusy();
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
    Editor,
    {
      ...{ draftKey, draft },
      label: t3("editor.question"),
      submitLabel: t3(busy ? "stopAndSend" : "send"),
      disabledReason: void 0,
      enterSubmits: true,
      onSubmit: () => actions.sendQuestionEdit(visibleTurn, draft, { stop: busy })
    }
  );
}
function Buttons({ visibleTurn }) {
  const { t: t3, actions } = useSession();
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(import_jsx_runtime25.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
      IconButton,
      {
        icon: import_dsh_client_ui_primitives15.IconEditOutlineRegular,
        label: t3("edit"),
        disabledReason: visibleTurn.askable ? void 0 : t3("refused.no-question"),
        buttonRef: useFocusRequest(`edit:question:${visibleTurn.take.id}`),
        onClick: () => actions.startQuestionEdit(visibleTurn)
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
      IconButton,
      {
        icon: IconRewind,
        label: t3("rewind"),
        disabledReason: useDisabledReason(),
        onClick: () => actions.rewindToTake(visibleTurn)
      }
    )
  ] });
}

// plugin/client/features/paging/Chat.tsx
var import_react24 = require("react");

// plugin/client/state/screen.ts
function hasQuestion(rows, questionId) {
  return rows.some(
    (row) => row.kind === "turns" ? row.from <= questionId && questionId <= (row.to ?? questionId) : row.kind === "take" && row.thread === questionId
  );
}
function followLinks(view, selectedTakes, endQuestionId) {
  const entries = selectedTakes.flatMap((id) => findListedTake(view, id) ?? []);
  const takesByQuestion = new Map(entries.map(({ questionId, take }) => [questionId, take]));
  const rows = [];
  const followed = [];
  let [source, index] = [view.screen, 0];
  for (let row = source[index]; row && !(row.kind === "take" && row.thread === endQuestionId); row = source[index]) {
    const take = row.kind === "take" ? takesByQuestion.get(row.thread) : void 0;
    if (row.kind === "take" && take && take.id !== row.take && take.rowIndex !== null) {
      source = (take.branch === null ? view.screen : view.branches[take.branch]) ?? [];
      index = take.rowIndex;
      followed.push(take.id);
    } else {
      rows.push(row);
      index++;
    }
  }
  return { rows, followed };
}
function getRows(view, selectedTakes) {
  return followLinks(view, selectedTakes).rows;
}
function getSelectionAbove(view, selectedTakes, questionId) {
  return followLinks(view, selectedTakes, questionId).followed;
}
function selectTake(view, selectedTakes, { questionId, take }) {
  return followLinks(view, [...getSelectionAbove(view, selectedTakes, questionId), take.id]).followed;
}
function getRowTurns(row, latest) {
  if (row.kind === "left") return [];
  if (row.kind === "take") return row.turns;
  return Array.from({ length: (row.to ?? latest) - row.from + 1 }, (_, index) => row.from + index);
}
function getOldestTurn(rows) {
  const getOldestRowTurn = (row) => row.kind === "turns" ? row.from : Math.min(row.take, ...getRowTurns(row, 0));
  return rows.reduce((minimum, row) => Math.min(minimum, getOldestRowTurn(row)), Number.POSITIVE_INFINITY);
}
function getLines(rows, expandedRows, latest) {
  return rows.flatMap((row) => {
    if (row.kind !== "left") return getRowTurns(row, latest);
    return [
      `collapsed:${row.take}`,
      ...expandedRows.includes(row.take) ? getLines(row.rows, expandedRows, latest) : []
    ];
  });
}
function truncateAfter(view, lines, id) {
  const index = lines.indexOf(findListedTake(view, id)?.take.turns.at(-1) ?? id);
  return index < 0 ? lines : lines.slice(0, index + 1);
}
var Screen = class {
  view;
  rows;
  #entriesByTurn = /* @__PURE__ */ new Map();
  #collapsedRows = /* @__PURE__ */ new Map();
  #expandedTurns = /* @__PURE__ */ new Set();
  constructor(view, selectedTakes, expandedRows) {
    this.view = view;
    this.rows = getRows(view, selectedTakes);
    this.#indexRows(this.rows, expandedRows, false);
  }
  #indexRows(rows, expandedRows, isExpanded) {
    for (const row of rows) {
      if (isExpanded) for (const turn of getRowTurns(row, 0)) this.#expandedTurns.add(turn);
      if (row.kind === "left") {
        this.#collapsedRows.set(row.take, row);
        if (expandedRows.includes(row.take)) this.#indexRows(row.rows, expandedRows, true);
      } else if (row.kind === "take") {
        const entry = findListedTake(this.view, row.take);
        if (entry) for (const turn of row.turns) this.#entriesByTurn.set(turn, entry);
      }
    }
  }
  /** The take that `turn` is rendered in, or its default take if it is not visible. */
  getEntry(turn) {
    return this.#entriesByTurn.get(turn) ?? findEntryByTurn(this.view, turn);
  }
  getCollapsedRow(take) {
    return this.#collapsedRows.get(take);
  }
  getLocation(turn) {
    if (this.#expandedTurns.has(turn)) return "opened";
    const take = this.getEntry(turn)?.take;
    const isInPath = take && findListedTake(this.view, take.id) ? take.state === "active" : hasQuestion(this.view.screen, turn);
    return isInPath ? "path" : "branch";
  }
  /** The visible takes, excluding those inside collapsed rows. */
  listEntries(latest) {
    const turns = this.rows.flatMap((row) => getRowTurns(row, latest));
    return [...new Set(turns.flatMap((turn) => this.getEntry(turn) ?? []))];
  }
};

// plugin/client/state/prerender.ts
var PRERENDER_RADIUS = 4;
var MAX_PRERENDERED_LINES = 24;
function mergeLines(lines, other) {
  const existing = new Set(lines);
  const insertions = /* @__PURE__ */ new Map();
  let added = [];
  for (const line of other) {
    if (!existing.has(line)) added.push(line);
    else if (added.length > 0) {
      insertions.set(line, added);
      added = [];
    }
  }
  return [...lines.flatMap((line) => [...insertions.get(line) ?? [], line]), ...added];
}
function getPrerenderedLines(view, { centerTake, selectionAbove }, latest) {
  const baseLines = getLines(getRows(view, selectionAbove), [], latest);
  const entry = findListedTake(view, centerTake);
  if (!entry) return baseLines;
  const existing = new Set(baseLines);
  const index = entry.takes.indexOf(entry.take);
  return entry.takes.slice(Math.max(0, index - PRERENDER_RADIUS), index + PRERENDER_RADIUS + 1).map(({ id }) => getLines(getRows(view, [...selectionAbove, id]), [], latest)).filter((lines) => lines.filter((line) => !existing.has(line)).length <= MAX_PRERENDERED_LINES).reduce(mergeLines, baseLines);
}
function includeVisibleLines(prerendered, visible) {
  let matchCount = 0;
  for (const line of prerendered) if (line === visible[matchCount]) matchCount++;
  return matchCount === visible.length ? prerendered : mergeLines(visible, prerendered);
}

// plugin/client/features/paging/Chat.tsx
var import_jsx_runtime26 = require("react/jsx-runtime");
var EMPTY_VIEW = { screen: [{ kind: "turns", from: 0, to: null }], branches: {}, threads: {}, turns: {} };
function Chat({ Stock, props, actions }) {
  requireChatProps(props);
  const view = useView(props) ?? EMPTY_VIEW;
  const { selectedTakes, expandedRows, prerenderRange, lastRenderedTurn, truncatedAfter } = useStore(
    actions.paging,
    (paging) => paging
  );
  const newest = useLatestTurn(props);
  const latest = lastRenderedTurn ?? newest;
  usePagingReset(actions, view, newest);
  useInitialViewRefresh(props, actions);
  const lines = (0, import_react24.useMemo)(() => {
    const lines2 = getLines(getRows(view, selectedTakes), expandedRows, latest);
    return truncatedAfter === void 0 ? lines2 : truncateAfter(view, lines2, truncatedAfter);
  }, [view, selectedTakes, expandedRows, latest, truncatedAfter]);
  const prerendered = (0, import_react24.useMemo)(
    () => prerenderRange && getPrerenderedLines(view, prerenderRange, latest),
    [view, prerenderRange, latest]
  );
  const renderedLines = (0, import_react24.useMemo)(
    () => prerendered && truncatedAfter === void 0 ? includeVisibleLines(prerendered, lines) : lines,
    [prerendered, lines, truncatedAfter]
  );
  const tail = (0, import_react24.useMemo)(
    () => getLines(view.screen, [], latest).findLast((line) => typeof line === "number"),
    [view, latest]
  );
  const hasNoTake = (0, import_react24.useCallback)((turn) => findEntryByTurn(view, turn) === void 0, [view]);
  const forkAt = useBranch(props, actions);
  const ownCommands = useOwnCommands(actions, view !== EMPTY_VIEW);
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(
    ArrangedChat,
    {
      Stock,
      props: { ...props, forkAt },
      session: actions.host,
      ...{ lines, renderedLines, tail, hasNoTake, ownCommands }
    }
  );
}
function usePagingReset({ paging, host, rewoundQuestion }, view, newest) {
  const path = (0, import_react24.useMemo)(() => JSON.stringify(view.screen), [view]);
  (0, import_react24.useLayoutEffect)(() => {
    paging.reset();
    clearScrollPadding(host.id);
  }, [paging, host, path]);
  (0, import_react24.useLayoutEffect)(() => {
    if ((paging.state.lastRenderedTurn ?? paging.state.truncatedAfter) !== void 0) return;
    paging.reset();
    clearScrollPadding(host.id);
  }, [paging, host, newest]);
  (0, import_react24.useEffect)(() => void (view !== EMPTY_VIEW && rewoundQuestion.removeIfRestored(view)), [rewoundQuestion, path]);
  (0, import_react24.useEffect)(() => () => paging.reset(), [paging]);
}
function useOwnCommands({ host }, hasView) {
  const [listed, setListed] = (0, import_react24.useState)();
  const isOn = useIsFeatureOn("pageCommands");
  (0, import_react24.useEffect)(() => {
    if (!isOn) return;
    host.loadCommands().then(
      () => setListed(host),
      () => {
      }
    );
  }, [host, isOn]);
  return (0, import_react24.useMemo)(() => COMMAND_NAMES.filter((name) => host.handlesCommand(name)), [host, hasView, listed, isOn]);
}
var refreshed = /* @__PURE__ */ new WeakSet();
function useInitialViewRefresh({ useSession: useSession2 }, actions) {
  const open = useSession2(({ openState }) => openState === "open");
  (0, import_react24.useEffect)(() => {
    if (refreshed.has(actions)) return;
    refreshed.add(actions);
    if (open) actions.host.refreshView().catch(() => {
    });
  }, [actions, open]);
}
function useBranch(props, actions) {
  const findTurnEndingAt = useTurnEndingAt(props);
  const { forkAt } = props;
  return (0, import_react24.useCallback)(
    (seq) => {
      const view = actions.host.getView();
      const turn = findTurnEndingAt(seq);
      const entry = view && view.screen.length > 1 && turn !== void 0 && actions.paging.getScreen(view).getEntry(turn);
      if (entry && isFeatureOn("branch")) void actions.forkSession(entry, () => forkAt(seq));
      else forkAt(seq);
    },
    [actions, forkAt, findTurnEndingAt]
  );
}

// plugin/client/features/paging/CollapsedRow.tsx
var import_dsh_client_ui_primitives16 = require("@deepseek-ai/dsh-client-ui-primitives");

// plugin/client/state/preferences.ts
var preferences = createPersistedStore(() => localStorage, "dsh-retake.preferences");

// plugin/client/features/shared/question-preview.ts
var MAX_PREVIEW_LENGTH = 32;
function maskCredentials(text) {
  return text.replace(/\bsk-[\w-]+|[\w+=-]{16,}/g, (word) => /^sk-|\d/.test(word) ? "••••" : word);
}
function formatQuestionPreview(question) {
  const characters = [...maskCredentials(question).trim().replace(/\s+/g, " ")];
  if (characters.length <= MAX_PREVIEW_LENGTH) return characters.join("");
  return `${characters.slice(0, MAX_PREVIEW_LENGTH).join("").trimEnd()}…`;
}

// plugin/client/features/paging/CollapsedRow.tsx
var import_jsx_runtime27 = require("react/jsx-runtime");
function CollapsedRow(props) {
  const { view } = useSession();
  const id = props.node.location.turn?.turn ?? 0;
  const row = useScreen((screen) => screen.getCollapsedRow(id));
  const take = findListedTake(view, id)?.take;
  const question = usePromptPreview(props, take ? getFirstTurn(take) : id);
  return row && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(CollapsedRowContent, { row, question });
}
function QuestionPreview({ take, question }) {
  const { t: t3, sessionId } = useSession();
  const key = `${sessionId}:${take}`;
  const isHidden = useStore(preferences, ({ hiddenQuestions }) => hiddenQuestions?.includes(key) ?? false);
  function toggleHidden() {
    const others = preferences.state.hiddenQuestions?.filter((other) => other !== key) ?? [];
    preferences.set({ hiddenQuestions: isHidden ? others : [...others, key] });
  }
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("span", { className: "retake-row-preview", children: [
    !isHidden && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("span", { className: "retake-row-question", children: maskCredentials(question) }),
    /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(
      IconButton,
      {
        icon: isHidden ? IconEyeOff : IconEye,
        label: t3(isHidden ? "left.showQuestion" : "left.hideQuestion"),
        onClick: toggleHidden
      }
    )
  ] });
}
function CollapsedRowContent({ row, question }) {
  const { t: t3, actions, isReadOnly } = useSession();
  const { take, state, count } = row;
  const disabledReason = useDisabledReason();
  const control = `show:${take}`;
  const isExpanded = useStore(actions.paging, (paging) => paging.expandedRows.includes(take));
  function toggleExpanded({ currentTarget }) {
    const { top } = currentTarget.getBoundingClientRect();
    void actions.toggleCollapsedRow(row, { control, top: isExpanded ? top : Math.min(top, innerHeight / 2) });
  }
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("div", { className: "retake-row", children: [
    state === "rewound" ? /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(IconRewind, { size: 14 }) : /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(import_dsh_client_ui_primitives16.IconTrashOutlineRegular, { size: 14 }),
    /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("span", { children: t3(`left.${state}`, { count }) }),
    question !== "" && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(QuestionPreview, { take, question }),
    /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("div", { className: "retake-row-buttons", children: [
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(
        TextButton,
        {
          variant: "ghost",
          label: t3(isExpanded ? "hide" : "show"),
          buttonRef: useFocusRequest(control),
          onClick: toggleExpanded
        }
      ),
      !isReadOnly && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(
        TextButton,
        {
          variant: "ghost",
          label: t3("restore"),
          disabledReason,
          onClick: () => actions.restoreTakes(row)
        }
      )
    ] })
  ] });
}

// plugin/client/features/repair/Card.tsx
var import_dsh_client_ui_primitives17 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react25 = require("react");

// plugin/client/api/repair.ts
async function callRepairRoute(sessionId, route, body) {
  try {
    const response = await fetchRoute(sessionId, route, body);
    const reply = await response.json().catch(() => void 0);
    if (typeof reply?.ok === "boolean") return reply;
    return {
      ok: false,
      code: response.status === 404 ? "not-found" : "unreachable",
      message: `HTTP ${response.status}`
    };
  } catch (error) {
    return { ok: false, code: "unreachable", message: error instanceof Error ? error.message : String(error) };
  }
}
var requestRepair = (sessionId, write) => callRepairRoute(sessionId, "repair", { write });
var fetchMarkdown = (sessionId) => callRepairRoute(sessionId, "readable");

// plugin/client/features/repair/strings.ts
var NAMESPACE4 = "retake-repair";
var en4 = {
  checking: "Checking this session’s log…",
  repairable: "This session can be repaired",
  promise: "No message is removed, and the old log is kept as a backup. The repair will:",
  repair: "Repair",
  repairing: "Repairing…",
  hopeless: "This session can’t be repaired",
  sound: "This session needs no repair",
  untouched: "Its log has not been changed.",
  save: "Save as Markdown",
  details: "Details",
  line: "Line {line}: {message}",
  more: "and {count} more",
  busy: "Another DSH has this session open. Quit it and try again.",
  failed: "That did not work: {message}",
  empty: "No text in this log can be read.",
  unchecked: "This session’s log could not be checked",
  retry: "Try again",
  "change.storage": "Drop bytes and lines that hold no message, and store the log as DSH does",
  "change.repeated": "Drop events that were written twice",
  "change.unknown": "Have DSH pass over events of a type that it does not know. If you last used this session in a newer DSH, update DSH instead",
  "change.incomplete": "Fill in what a message, a tool call or a turn lacks",
  "change.misplaced": "Move events that were written outside their turn back into it",
  "change.open": "Close a turn, a tool call or a compaction that was left open",
  "change.numbers": "Renumber turns or steps",
  "change.character": "Replace half a character that providers reject",
  "change.other": "Set aside records that DSH rejects and that hold no message",
  "refusal.missing": "Part of its log is missing or garbled, so a repair could lose messages.",
  "refusal.rivals": "Two programs wrote different messages to the same place in its log.",
  "refusal.newer": "A newer DSH may have written it. Update DSH, or turn off a plugin that fails to read it.",
  "refusal.older": "Its log is in an older format, which dsh-retake does not repair.",
  "refusal.unread": "Its log is too large, or can’t be read.",
  "refusal.other": "Its log has a fault that can’t be fixed without changing the conversation."
};
var zh4 = {
  checking: "正在检查此会话的日志…",
  repairable: "此会话可以修复",
  promise: "不会删除任何消息，原日志会保留为备份。修复将：",
  repair: "修复会话",
  repairing: "正在修复…",
  hopeless: "此会话无法修复",
  sound: "此会话无需修复",
  untouched: "日志未被改动。",
  save: "另存为 Markdown",
  details: "详情",
  line: "第 {line} 行：{message}",
  more: "另有 {count} 项",
  busy: "另一个 DSH 正在使用此会话。请退出后重试。",
  failed: "操作失败：{message}",
  empty: "此日志中没有可读的文字。",
  unchecked: "无法检查此会话的日志",
  retry: "重试",
  "change.storage": "丢弃不含消息的字节和行，并按 DSH 的方式重新存储日志",
  "change.repeated": "丢弃重复写入的事件",
  "change.unknown": "让 DSH 跳过它不认识的事件类型。如果此会话上次是在更新版本的 DSH 中使用的，请改为升级 DSH",
  "change.incomplete": "补全消息、工具调用或轮次缺少的字段",
  "change.misplaced": "把写在轮次之外的事件移回所属轮次",
  "change.open": "结束未正常结束的轮次、工具调用或压缩",
  "change.numbers": "为轮次或步骤重新编号",
  "change.character": "替换模型服务会拒绝的残缺字符",
  "change.other": "搁置被 DSH 拒绝且不含消息的记录",
  "refusal.missing": "日志有一部分缺失或损坏，修复可能丢失消息。",
  "refusal.rivals": "有两个程序在日志的同一位置写入了不同的消息。",
  "refusal.newer": "它可能由更新版本的 DSH 写入。请升级 DSH，或停用读取它时出错的插件。",
  "refusal.older": "日志为旧格式，dsh-retake 不修复旧格式。",
  "refusal.unread": "日志过大或无法读取。",
  "refusal.other": "日志中的错误无法在不改变对话的前提下修复。"
};
var DICTIONARIES2 = { en: en4, zh: zh4 };
var CHANGE_CODES = {
  "change.storage": ["bad-frame", "bad-header", "not-json", "torn-tail", "unfinished-line"],
  "change.repeated": ["seq-repeated"],
  "change.unknown": ["unknown-event"],
  "change.incomplete": ["missing-id", "missing-reason", "missing-stream", "retired-source", "bad-tool-call"],
  "change.misplaced": ["outside-step"],
  "change.open": ["open-turn", "open-step", "open-tool-call", "open-compaction"],
  "change.numbers": ["turn-order", "step-order"],
  "change.character": ["lone-surrogate"]
};
var ERROR_CODES = {
  "refusal.missing": ["seq-gap", "bad-frame", "bad-header", "not-json"],
  "refusal.rivals": ["seq-repeated"],
  "refusal.newer": ["newer-format"],
  "refusal.older": ["older-format"],
  "refusal.unread": ["over-limit", "unreadable"]
};
var findMessageKey = (messageKeys, code) => Object.keys(messageKeys).find((key) => messageKeys[key]?.includes(code));
var getChangeKey = (code) => findMessageKey(CHANGE_CODES, code) ?? "change.other";
var getErrorKey = (code) => findMessageKey(ERROR_CODES, code) ?? "refusal.other";

// plugin/client/features/repair/Card.tsx
var import_jsx_runtime28 = require("react/jsx-runtime");
var MAX_DETAIL_COUNT = 100;
function Card({ sessionId, t: t3, reopen }) {
  const [plan, setPlan] = (0, import_react25.useState)();
  const [isPending, setIsPending] = (0, import_react25.useState)(false);
  const [errorMessage, setErrorMessage] = (0, import_react25.useState)();
  (0, import_react25.useEffect)(() => {
    if (!plan) requestRepair(sessionId, false).then(setPlan);
  }, [sessionId, plan]);
  const describeFailure = ({ code, message }) => code === "busy" ? t3("busy") : t3("failed", { message });
  const renderButton = (label, task) => /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(
    import_dsh_client_ui_primitives17.Button,
    {
      variant: "primary",
      size: "sm",
      disabled: isPending,
      onClick: async () => {
        setIsPending(true);
        setErrorMessage(await task().catch((error) => t3("failed", { message: String(error) })));
        setIsPending(false);
      },
      children: label
    }
  );
  async function applyRepair() {
    const reply = await requestRepair(sessionId, true);
    if (reply.ok || reply.code === "nothing-to-do") await reopen();
    else if (reply.problem) setPlan(reply);
    else return describeFailure(reply);
  }
  async function saveMarkdown() {
    const reply = await fetchMarkdown(sessionId);
    if (!reply.ok) return describeFailure(reply);
    if (!reply.markdown) return t3("empty");
    downloadFile(`${sessionId}.md`, reply.markdown);
  }
  if (!plan) return /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(Frame, { title: t3("checking") });
  if (plan.ok) {
    const messageKeys = new Set(plan.changes.map(({ code }) => getChangeKey(code)));
    return /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)(
      Frame,
      {
        title: t3("repairable"),
        action: renderButton(t3(isPending ? "repairing" : "repair"), applyRepair),
        errorMessage,
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("p", { children: t3("promise") }),
          /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("ul", { children: [...messageKeys].map((key) => /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("li", { children: t3(key) }, key)) }),
          /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(Details, { notes: plan.changes, t: t3, open: messageKeys.has("change.unknown") })
        ]
      }
    );
  }
  if (plan.problem) {
    return /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)(Frame, { title: t3("hopeless"), action: renderButton(t3("save"), saveMarkdown), errorMessage, children: [
      /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)("p", { children: [
        t3(getErrorKey(plan.problem.code)),
        " ",
        t3("untouched")
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(Details, { notes: [plan.problem], t: t3 })
    ] });
  }
  if (plan.code === "nothing-to-do") {
    return /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(Frame, { title: t3("sound"), action: renderButton(t3("retry"), async () => void await reopen()) });
  }
  if (plan.code === "not-found") return null;
  const retryButton = renderButton(t3("retry"), async () => void setPlan(void 0));
  return /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(Frame, { title: t3("unchecked"), action: retryButton, errorMessage: describeFailure(plan) });
}
function Frame(props) {
  return /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)("section", { className: "retake-repair", "aria-label": props.title, children: [
    /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)("header", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("h3", { "aria-live": "polite", children: props.title }),
      props.action
    ] }),
    props.children,
    props.errorMessage && /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("p", { role: "alert", children: props.errorMessage })
  ] });
}
function Details({ notes, t: t3, open }) {
  const lines = notes.slice(0, MAX_DETAIL_COUNT).map(({ line, message }) => line ? t3("line", { line, message }) : message);
  if (notes.length > MAX_DETAIL_COUNT) lines.push(t3("more", { count: notes.length - MAX_DETAIL_COUNT }));
  return /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)("details", { open, children: [
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("summary", { children: t3("details") }),
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("pre", { children: lines.join("\n") })
  ] });
}
function downloadFile(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/markdown;charset=utf-8" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10 * 6e4);
}

// plugin/client/features/repair/styles.css
var styles_default3 = '.retake-repair {\n  box-sizing: border-box;\n  display: flex;\n  flex-direction: column;\n  gap: 6px;\n  width: calc(100% - 2 * var(--dsh-composer-side-clearance, 16px));\n  max-width: var(--dsh-composer-card-max-width, 760px);\n  max-height: 50vh;\n  margin: 0 auto 4px;\n  padding: 12px 12px 12px 16px;\n  overflow-y: auto;\n  border-radius: var(--dsw-radius-lg);\n  background: var(--dsw-alias-bg-module-platform);\n  color: var(--dsw-alias-label-secondary);\n  font-size: var(--dsh-content-font-size-secondary, 13px);\n  line-height: 1.55;\n  overflow-wrap: anywhere;\n}\n\n.retake-repair header {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  justify-content: space-between;\n  gap: 8px;\n}\n\n.retake-repair :is(h3, p, ul, pre) {\n  margin: 0;\n}\n\n.retake-repair h3 {\n  color: var(--dsw-alias-label-primary);\n  font-size: calc(var(--dsh-content-font-size-secondary, 13px) + 1px);\n  font-weight: 500;\n}\n\n.retake-repair ul {\n  padding-left: 18px;\n}\n\n.retake-repair summary {\n  width: fit-content;\n  color: var(--dsw-alias-label-tertiary);\n  cursor: pointer;\n}\n\n.retake-repair pre {\n  padding-top: 4px;\n  font-family: var(--ds-font-family-code);\n  font-size: 12px;\n  white-space: pre-wrap;\n}\n\n.retake-repair [role="alert"] {\n  color: var(--dsw-alias-state-error-primary);\n}\n';

// plugin/client/features/repair/index.tsx
var import_jsx_runtime29 = require("react/jsx-runtime");
function installRepair(ctx) {
  const t3 = registerDictionaries(ctx, NAMESPACE4, DICTIONARIES2);
  function Dock({ sessionId, useSession: useSession2 }) {
    if (!useSession2((session) => session.openState === "error")) return null;
    return /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)(import_jsx_runtime29.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("style", { children: styles_default3 }),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Card, { sessionId, t: t3, reopen: () => new HostSession(ctx, sessionId).reopen() }, sessionId)
    ] });
  }
  registerSlotEntry(ctx, "repair", SLOTS.dock, { id: "retake-repair", order: -10 }, Dock);
}

// plugin/client/features/settings/index.tsx
var import_dsh_client_ui_primitives19 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react27 = require("react");

// plugin/client/features/files/Setting.tsx
var import_dsh_client_ui_primitives18 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react26 = require("react");
var import_jsx_runtime30 = require("react/jsx-runtime");
function Setting({ form }) {
  const { status, writable, value } = (0, import_react26.useSyncExternalStore)(
    (listener) => form.subscribe(listener),
    () => form.getSnapshot()
  );
  const [saving, setSaving] = (0, import_react26.useState)();
  async function saveSetting(recordFiles) {
    setSaving("running");
    const saved = await form.set("recordFiles", recordFiles).catch(() => false);
    setSaving(saved ? void 0 : "failed");
  }
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("div", { className: "retake-files-setting", children: [
    /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("div", { children: [
      t2("setting"),
      /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("small", { children: t2("setting.hint") }),
      saving === "failed" && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("small", { role: "alert", children: t2("setting.failed") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(
      import_dsh_client_ui_primitives18.Switch,
      {
        checked: value?.recordFiles !== false,
        label: t2("setting"),
        disabled: saving === "running" || status !== "ready" || !writable,
        onChange: saveSetting
      }
    )
  ] });
}

// plugin/client/features/settings/styles.css
var styles_default4 = ".retake-status {\n  margin-top: 24px;\n  color: var(--dsw-alias-label-secondary);\n  font: var(--dsw-font-xs-13);\n}\n\n.retake-status h3 {\n  margin: 0;\n  color: var(--dsw-alias-label-primary);\n  font: var(--dsw-font-s-14);\n}\n\n.retake-status p {\n  margin: 2px 0 8px;\n}\n\n.retake-status ul {\n  margin: 0;\n  padding: 0;\n  list-style: none;\n}\n\n.retake-status li {\n  display: grid;\n  grid-template-columns: minmax(0, 1fr) auto;\n  align-items: center;\n  gap: 0 16px;\n  padding: 6px 0;\n  border-top: 0.5px solid var(--dsw-alias-border-l2);\n  overflow-wrap: anywhere;\n}\n\n.retake-status li > :first-child {\n  color: var(--dsw-alias-label-primary);\n}\n\n.retake-status small {\n  grid-column: 1 / -1;\n  font: inherit;\n}\n";

// plugin/client/features/settings/index.tsx
var import_jsx_runtime31 = require("react/jsx-runtime");
var SERVER_DEPENDENCIES = {
  pageCommands: ["httpApi", "slashCommands"],
  branch: ["httpApi", "branch"],
  repair: ["repair"]
};
var DEFAULT_DEPENDENCIES = ["httpApi", "actions"];
function installSettings(ctx, t3) {
  addStyles(ctx, styles_default4);
  addSettings(ctx, NAMESPACE3, () => {
    const form = getSettingsForm(ctx);
    return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)(import_jsx_runtime31.Fragment, { children: [
      form && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Setting, { form }),
      /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(FeatureList, { t: t3 })
    ] });
  });
}
function mergeReasons(status, pageReasons) {
  const serverReasons = new Map(
    status?.features.map(({ id, enabled, missing, error }) => [id, enabled ? void 0 : { missing, error }])
  );
  const reasons = new Map(serverReasons);
  for (const id of PAGE_FEATURES) {
    const dependencies = SERVER_DEPENDENCIES[id] ?? DEFAULT_DEPENDENCIES;
    reasons.set(id, pageReasons[id] ?? dependencies.map((dependency) => serverReasons.get(dependency)).find(Boolean));
  }
  return reasons;
}
function describeReason(t3, { missing, conflict, error }) {
  if (missing) return t3("status.missing", { name: missing });
  return conflict ? t3("status.conflict", { name: conflict }) : error && t3("status.error", { message: error });
}
function FeatureList({ t: t3 }) {
  const [status, setStatus] = (0, import_react27.useState)();
  (0, import_react27.useEffect)(() => void fetchStatus().then(setStatus, setStatus), []);
  const pageReasons = useStore(offReasons, (reasons) => reasons);
  if (!status) return null;
  const loadedStatus = status instanceof Error ? void 0 : status;
  const features = [...mergeReasons(loadedStatus, pageReasons)];
  const offCount = features.filter(([, reason]) => reason).length;
  return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("section", { className: "retake-status", "aria-label": t3("status.title"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("h3", { children: t3("status.title") }),
    status instanceof Error ? /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("p", { role: "alert", children: t3("status.failed", { message: status.message }) }) : /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("p", { children: [
      status.hostVersion ? t3("status.version", { version: status.hostVersion }) : t3("status.noVersion"),
      " · ",
      offCount === 0 ? t3("status.allOn") : t3("status.someOff", { count: offCount })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("ul", { children: features.toSorted(([, left], [, right]) => Number(!left) - Number(!right)).map(([id, reason]) => /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("li", { "data-feature": id, children: [
      /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("span", { children: describeFeature(t3, id) }),
      reason ? /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(import_dsh_client_ui_primitives19.Tag, { tone: "warning", children: t3("status.off") }) : /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("span", { children: t3("status.on") }),
      reason && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("small", { children: describeReason(t3, reason) })
    ] }, id)) })
  ] });
}

// plugin/client/features/shared/styles.css
var styles_default5 = `/*
 * Sizes follow the host's own rows, which grow with the user's font size setting.
 * Text is never in the host's tertiary colour, whose contrast is below 4.5:1.
 */

.retake-action {
  display: inline-flex;
  flex: none;
  align-items: center;
  justify-content: center;
  width: calc(var(--retake-width, 28px) + var(--dsh-content-font-delta, 0px));
  height: calc(28px + var(--dsh-content-font-delta, 0px));
  padding: 0;
  border: none;
  border-radius: var(--dsw-radius-sm);
  background: none;
  color: var(--dsw-alias-label-tertiary);
  cursor: pointer;
}

.retake-action svg {
  width: calc(var(--retake-icon, 16px) + var(--dsh-content-font-delta, 0px));
  height: calc(var(--retake-icon, 16px) + var(--dsh-content-font-delta, 0px));
}

.retake-action:hover:not([aria-disabled]) {
  background: var(--dsw-alias-interactive-bg-hover);
  color: var(--dsw-alias-label-secondary);
}

.retake-action[aria-disabled],
.retake-button[aria-disabled] {
  cursor: default;
  opacity: 0.4;
}

.retake-button {
  flex: none;
  white-space: nowrap;
}

.retake-buttons,
.retake-bar {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 8px;
}

.retake-bar {
  margin: 12px 0 0 -6px;
}

/* First in its bar, so that its position does not depend on the take's other buttons. */
.retake-pager {
  --retake-icon: 14px;
  display: inline-flex;
  flex: none;
  align-items: center;
  order: -1;
  margin: 0;
  padding: 0;
  border: none;
  color: var(--dsw-alias-label-secondary);
  font-size: var(--dsh-content-font-size-secondary, 13px);
  font-variant-numeric: tabular-nums;
}

.retake-model {
  display: inline-flex;
  align-items: center;
  gap: 6px;
  order: 1;
  min-width: 0;
  max-width: 100%;
  color: var(--dsw-alias-label-secondary);
  font-size: calc(var(--dsh-content-font-size-secondary, 13px) - 1px);
  line-height: calc(24px + var(--dsh-content-font-delta, 0px));
  white-space: nowrap;
}

.retake-tail {
  display: flex;
  flex-direction: column;
  gap: 8px;
}

.retake-notice,
.retake-inactive p {
  margin: 0;
  color: var(--dsw-alias-label-secondary);
  font-size: var(--dsh-content-font-size-secondary, 13px);
  line-height: calc(20px + var(--dsh-content-font-delta-secondary, 0px));
}

.retake-replaced {
  display: flex;
  align-items: center;
  gap: 8px;
}

.retake-inactive {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  justify-content: flex-end;
  gap: 8px;
  margin-top: 8px;
  padding: 8px 8px 8px 14px;
  border-radius: var(--dsw-radius-lg);
  background: var(--dsw-alias-bg-module-platform);
}

.retake-inactive p {
  flex: 1 1 200px;
  color: var(--dsw-alias-label-secondary);
}

.retake-row {
  display: flex;
  align-items: center;
  flex-wrap: wrap;
  gap: 0 6px;
  box-sizing: border-box;
  width: 100%;
  min-height: 28px;
  padding: 0;
  border: none;
  background: none;
  color: var(--dsw-alias-label-secondary);
  font: inherit;
  font-size: var(--dsh-content-font-size-secondary, 13px);
  text-align: start;
  white-space: nowrap;
}

.retake-row > svg {
  flex: none;
}

.retake-row-preview {
  --retake-icon: 14px;
  display: flex;
  flex: 1 1 6em;
  align-items: center;
  min-width: 0;
}

.retake-row-question {
  min-width: 0;
  overflow: hidden;
  text-overflow: ellipsis;
}

.retake-row-question::before {
  display: inline-block;
  width: 2px;
  height: 2px;
  margin: 0 8px 0 2px;
  border-radius: 1px;
  background: var(--dsw-alias-label-caption);
  vertical-align: middle;
  content: "";
}

.retake-row-buttons {
  display: flex;
  margin-left: auto;
}

.retake-row-buttons .retake-button {
  color: var(--dsw-alias-label-secondary);
}

.retake-question {
  --retake-icon: 15px;
  display: flex;
  flex-direction: column;
  gap: 6px;
}

.retake-question > span {
  align-self: flex-end;
}

.retake-hint {
  align-self: flex-end;
  max-width: 82%;
  margin: 0;
  color: var(--dsw-alias-label-secondary);
  font-size: var(--dsh-content-font-size-secondary, 13px);
  line-height: calc(20px + var(--dsh-content-font-delta-secondary, 0px));
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}

.retake-hint b {
  font-weight: normal;
}

.retake-attachments {
  display: flex;
  flex-wrap: wrap;
  gap: 8px;
  margin: 0;
  padding: 0;
  list-style: none;
}

.retake-attachments li {
  --retake-icon: 12px;
  display: flex;
  align-items: center;
  gap: 6px;
  box-sizing: border-box;
  max-width: min(240px, 100%);
  padding: 4px 2px 4px 6px;
  border: 0.5px solid var(--dsw-alias-border-l3);
  border-radius: var(--dsw-radius-md);
  color: var(--dsw-alias-label-primary);
  font: var(--dsw-font-xs-13);
}

.retake-attachments img {
  width: 28px;
  height: 28px;
  border-radius: var(--dsw-radius-xs);
  object-fit: cover;
}

.retake-name {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}

.retake-editor {
  display: flex;
  flex-direction: column;
  gap: 8px;
  padding: 12px 12px 10px 16px;
  border: 0.5px solid var(--dsw-alias-border-l3);
  border-radius: var(--dsw-radius-xl);
  background: var(--dsw-specific-input-major);
}

.retake-editor:focus-within {
  border-color: var(--dsw-alias-state-business-primary);
}

.retake-editor-hint {
  --retake-icon: 12px;
  display: flex;
  align-items: center;
}

.retake-editor-hint .retake-hint {
  align-self: center;
  max-width: none;
}

.retake-editor .retake-buttons {
  justify-content: flex-end;
}

/* A hidden copy of the text determines the field's height. */
.retake-editor-field {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
}

.retake-editor-field::after,
.retake-editor-field textarea {
  grid-area: 1 / 1;
  max-height: 50vh;
  margin: 0;
  padding: 0;
  font: inherit;
  font-size: var(--dsh-content-font-size, 14px);
  line-height: calc(22px + var(--dsh-content-font-delta, 0px));
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}

.retake-editor-field::after {
  overflow: hidden;
  visibility: hidden;
  content: attr(data-text) " ";
}

.retake-editor-field textarea {
  border: none;
  outline: none;
  background: none;
  color: var(--dsw-alias-label-primary);
  resize: none;
}

.retake-dialog[role="dialog"] {
  --dsw-alias-label-tertiary: var(--dsw-alias-label-secondary);
  --retake-error-text: color-mix(in srgb, var(--dsw-alias-state-error-primary) 65%, var(--dsw-alias-label-primary));
  width: min(440px, 100%);
}

.retake-dialog-wide[role="dialog"] {
  width: min(680px, 100%);
}

.retake-dialog-body {
  --dsw-alias-state-error-primary: var(--retake-error-text);
  display: flex;
  flex-direction: column;
  gap: 20px;
  /* Padding for focus rings, which the scroll container would clip. */
  margin: -4px;
  padding: 4px;
  max-height: calc(100dvh - 220px);
  overflow-y: auto;
}

.retake-dialog-body > p {
  margin: 0;
  color: var(--dsw-alias-label-primary);
  font: var(--dsw-font-s-14);
}

.retake-choices {
  display: flex;
  flex-direction: column;
  gap: 12px;
  margin: 0;
  padding: 0;
  border: none;
}

.retake-choices label {
  display: grid;
  grid-template-columns: 16px 1fr;
  align-items: center;
  gap: 0 10px;
  color: var(--dsw-alias-label-primary);
  font: var(--dsw-font-s-14);
  cursor: pointer;
}

.retake-choices input {
  width: 16px;
  height: 16px;
  margin: 0;
  accent-color: var(--dsw-alias-brand-primary);
}

.retake-choices small {
  grid-column: 2;
  color: var(--dsw-alias-label-secondary);
  font: var(--dsw-font-xs-13);
}

.retake-warning {
  display: flex;
  gap: 10px;
  margin: 0;
  color: var(--dsw-alias-label-primary);
  font: var(--dsw-font-s-14);
}

.retake-warning > svg {
  flex: none;
  margin-top: 3px;
  color: var(--dsw-alias-state-warn-primary);
}

.retake-named ul {
  overflow-y: auto;
  max-height: min(180px, 25vh);
  margin: 10px 0 0;
  padding: 8px 12px;
  border-radius: var(--dsw-radius-md);
  background: var(--dsw-alias-interactive-bg-hover);
  color: var(--dsw-alias-label-secondary);
  font: var(--dsw-font-xs-13);
  list-style: none;
  overflow-wrap: anywhere;
}

.retake-named code {
  margin-left: 4px;
  color: var(--dsw-alias-label-primary);
  font: var(--dsw-font-markdown-code-block-small);
}

/* Joined to the preceding button, as a split button. */
.retake-menu-anchor {
  --retake-icon: 12px;
  --retake-width: 20px;
  margin-left: -8px;
}

.retake-buttons > .retake-menu-anchor {
  margin-left: -6px;
}

.retake-action[aria-expanded="true"] {
  background: var(--dsw-alias-interactive-bg-hover);
}

.retake-menu[role="menu"] {
  width: min(300px, 100vw - 24px);
  max-width: none;
}

.retake-menu-hint {
  --retake-icon: 14px;
  display: flex;
  flex: none;
  align-items: center;
  margin: 2px;
  padding: 2px 2px 2px 8px;
  border: 0.5px solid var(--dsw-alias-border-l3);
  border-radius: var(--dsw-radius-md);
}

.retake-menu-hint:has(input:focus) {
  border-color: var(--dsw-alias-state-business-primary);
}

.retake-menu-hint input {
  flex: 1;
  min-width: 0;
  padding: 0;
  border: none;
  outline: none;
  background: none;
  color: var(--dsw-alias-label-primary);
  font: var(--dsw-font-xs-13);
}

.retake-menu-hint input::placeholder {
  color: var(--dsw-alias-label-caption);
}

.retake-menu-models {
  max-height: min(260px, 50vh - 110px);
  overflow-y: auto;
}

.retake-menu-models fieldset {
  min-width: 0;
  margin: 0;
  padding: 0;
  border: none;
}

.retake-menu-heading {
  margin: 0;
  padding: 8px 8px 2px;
  color: var(--dsw-alias-label-secondary);
  font-size: 12px;
  line-height: 18px;
}

.retake-menu-model {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 8px;
}

.retake-spinner {
  display: flex;
  animation: retake-spin 1s linear infinite;
}

@keyframes retake-spin {
  to {
    rotate: 1turn;
  }
}

@media (prefers-reduced-motion: reduce) {
  .retake-spinner {
    animation: none;
  }
}

.retake-portal {
  display: contents;
}
`;

// plugin/client/state/perform-action.ts
var UnknownOutcomeError = class extends Error {
};
var MAX_REVISION_CHECKS = 4;
var CHECK_INTERVAL_MS = 700;
async function didRevisionChange(sessionId, revision) {
  let isReachable = false;
  for (let check = 0; check < MAX_REVISION_CHECKS; check++) {
    await sleep(CHECK_INTERVAL_MS);
    const inspection = await fetchInspection(sessionId, { turn: 1 }).catch(() => void 0);
    if (inspection && inspection.revision !== revision) return true;
    isReachable = inspection !== void 0;
  }
  if (!isReachable) throw new UnknownOutcomeError();
  return false;
}
async function sendAction(context, spec, decision) {
  const { action, turn, browsing, text } = spec;
  const { revision } = decision.inspection;
  const operation = decision.inspection.operation?.id;
  const later = spec.later && decision.later;
  const body = {
    turn,
    browsing,
    text,
    later,
    revision,
    operation,
    files: "restore",
    ...spec.fields,
    ...decision.fields
  };
  const rollBack = await spec.prepare?.();
  context.onSend(decision);
  try {
    return await callRoute(context.sessionId, action, body);
  } catch (error) {
    if (error instanceof NoReplyError && await didRevisionChange(context.sessionId, revision)) return {};
    await rollBack?.();
    throw error;
  }
}
async function performAction(context, spec) {
  const { intent, action, turn, browsing, text, operation, isReversal } = spec;
  const inspectWithLater = async (later2) => {
    const request = { action, turn, browsing, text, operation, later: spec.later && later2 };
    const inspection = await fetchInspection(context.sessionId, request);
    return { later: later2, inspection, description: await spec.describeAction?.(inspection) };
  };
  const loadPreview = spec.canChooseLater ? inspectWithLater : void 0;
  let later = spec.later ?? "keep";
  for (let isRetry = false; ; isRetry = true) {
    const preview = await context.trackProgress(inspectWithLater(later));
    const decision = await context.overlays.confirmAction({ intent, preview, loadPreview, isRetry, isReversal });
    if (!decision) return void 0;
    try {
      return { decision, reply: await context.trackProgress(sendAction(context, spec, decision)) };
    } catch (error) {
      if (!(error instanceof RouteError && error.code === "changed") || action === "undo" || action === "redo")
        throw error;
      later = decision.later;
    }
  }
}

// plugin/client/state/action-runner.ts
var PROGRESS_TOAST_DELAY_MS = 600;
var VIEW_LAG_MS = 1500;
var MAX_RENDERED_REMOVED_TAKES = 10;
var ActionRunner = class extends Store {
  /** Whether the pending action was started from the keyboard. */
  isKeyboardInitiated = false;
  /** Dismisses the toast of the latest action. */
  dismissToast = () => {
  };
  #host;
  #paging;
  #overlays;
  #t;
  constructor(host, paging, overlays, t3) {
    super({ isPending: false });
    this.#host = host;
    this.#paging = paging;
    this.#overlays = overlays;
    this.#t = t3;
  }
  /** Resolves to `undefined` if another action is pending or `action` throws. */
  async runExclusive(action) {
    if (this.state.isPending) return void 0;
    this.isKeyboardInitiated = document.activeElement?.matches(":focus-visible") ?? false;
    this.set({ isPending: true });
    try {
      return await action();
    } catch (error) {
      this.showError(this.#describeError(error));
      return void 0;
    } finally {
      this.set({ isPending: false });
    }
  }
  async performAction(spec) {
    this.dismissToast();
    const lastRenderedTurn = this.#host.getLatestTurn();
    const clearRenderLimit = () => {
      if (this.#paging.state.lastRenderedTurn === lastRenderedTurn) this.#paging.set({ lastRenderedTurn: void 0 });
    };
    const onSend = ({ later, inspection }) => {
      const removesLater = later === "drop" && (spec.action === "regenerate" || spec.action === "discard");
      const truncates = removesLater && inspection.later > MAX_RENDERED_REMOVED_TAKES;
      this.#paging.set({ lastRenderedTurn, truncatedAfter: truncates ? spec.turn : void 0 });
    };
    const trackProgress = (request) => this.trackProgress(request).catch((error) => {
      clearRenderLimit();
      this.#paging.set({ truncatedAfter: void 0 });
      throw error;
    });
    const result = await performAction(
      { sessionId: this.#host.id, overlays: this.#overlays, trackProgress, onSend },
      spec
    );
    setTimeout(clearRenderLimit, VIEW_LAG_MS);
    return result;
  }
  async trackProgress(request) {
    let dismissProgress = () => {
    };
    const timer = setTimeout(() => {
      dismissProgress = this.#overlays.showToast({ text: this.#t("working"), tone: "working" });
    }, PROGRESS_TOAST_DELAY_MS);
    try {
      return await request;
    } finally {
      clearTimeout(timer);
      dismissProgress();
    }
  }
  /** Shows `messages` in a toast, followed by any warnings from `reply`. */
  showResult({ reply }, messages, buttons) {
    const warnings = [describeFiles(reply), reply.saved === false && this.#t("done.unsaved")].filter(Boolean);
    const sentences = [...messages, ...warnings];
    if (sentences.length === 0) return;
    const text = sentences.join(this.#t("betweenSentences"));
    this.dismissToast = this.#overlays.showToast({ text, tone: warnings.length > 0 ? "failed" : "done", buttons });
  }
  showError(reason) {
    this.#overlays.showToast({ text: reason, tone: "failed" });
  }
  #describeError(error) {
    if (error instanceof RouteError) return describeRouteError(this.#t, error);
    if (error instanceof UnknownOutcomeError) return this.#t("failed.unknown");
    return this.#t("failed.request", { message: error instanceof Error ? error.message : String(error) });
  }
};

// plugin/client/state/drafts.ts
function createDraftStore(sessionId) {
  return createPersistedStore(() => sessionStorage, `dsh-retake.edits.${sessionId}`);
}

// plugin/client/state/paging.ts
var PRERENDER_DELAY_MS = 50;
var NONE = [];
var Paging = class extends Store {
  #cached;
  constructor() {
    super({ selectedTakes: NONE, expandedRows: NONE });
  }
  getScreen(view) {
    const { selectedTakes, expandedRows } = this.state;
    const cached = this.#cached;
    if (cached?.screen.view === view && cached.selectedTakes === selectedTakes && cached.expandedRows === expandedRows)
      return cached.screen;
    this.#cached = { screen: new Screen(view, selectedTakes, expandedRows), selectedTakes, expandedRows };
    return this.#cached.screen;
  }
  /** Called when the pager of `entry` is hovered or focused. */
  prerenderTakes(view, entry) {
    if (this.state.prerenderRange?.questionId !== entry.questionId) this.#centerPrerenderRange(view, entry);
  }
  selectTake(view, entry) {
    const distance = this.#getDistanceToRangeEnd(entry);
    if (distance < 0) this.#centerPrerenderRange(view, entry);
    const selectedTakes = selectTake(view, this.state.selectedTakes, entry);
    this.set({ selectedTakes });
    if (distance > 0) return;
    setTimeout(() => {
      if (this.state.selectedTakes === selectedTakes) this.#centerPrerenderRange(view, entry);
    }, PRERENDER_DELAY_MS);
  }
  toggleExpanded(take) {
    const { expandedRows } = this.state;
    this.set({
      expandedRows: expandedRows.includes(take) ? expandedRows.filter((other) => other !== take) : [...expandedRows, take]
    });
  }
  /** Clears the selection, so that the page shows the model's context. */
  reset() {
    const { selectedTakes, expandedRows, prerenderRange, lastRenderedTurn, truncatedAfter } = this.state;
    const hasRenderOverride = (prerenderRange ?? lastRenderedTurn ?? truncatedAfter) !== void 0;
    if (selectedTakes === NONE && expandedRows === NONE && !hasRenderOverride) return;
    this.set({
      selectedTakes: NONE,
      expandedRows: NONE,
      prerenderRange: void 0,
      lastRenderedTurn: void 0,
      truncatedAfter: void 0
    });
  }
  /** The number of prerendered takes between `take` and the nearer end of the range. Negative if it is outside. */
  #getDistanceToRangeEnd({ takes, take }) {
    const centerIndex = takes.findIndex(({ id }) => id === this.state.prerenderRange?.centerTake);
    return centerIndex < 0 ? -1 : PRERENDER_RADIUS - Math.abs(takes.indexOf(take) - centerIndex);
  }
  #centerPrerenderRange(view, { questionId, take }) {
    const selectionAbove = getSelectionAbove(view, this.state.selectedTakes, questionId);
    this.set({ prerenderRange: { questionId, centerTake: take.id, selectionAbove } });
  }
};

// plugin/client/state/rewound-question.ts
var RewoundQuestion = class {
  #host;
  #t;
  /** Persisted, since the host keeps the composer's text across a reload. */
  #store;
  constructor(host, t3) {
    this.#t = t3;
    this.#host = host;
    this.#store = createPersistedStore(() => sessionStorage, `dsh-retake.rewound.${host.id}`);
  }
  /**
   * Fills the composer with the question, unless the user has typed in it, and returns the toast's sentences about
   * that. An unmodified question from an earlier call is replaced.
   */
  async returnToComposer(questionId, { turn, question, attached }) {
    const { composer } = this.#host;
    const previous = this.#store.state.offered;
    if (previous) composer.clearIfUnchanged(previous);
    if (!composer.isEmpty()) return [];
    const results = await Promise.allSettled(attached.map((block, index) => this.#readAttachment(turn, block, index)));
    const files = results.flatMap((result) => result.status === "fulfilled" ? [result.value] : []);
    const content = composer.fillIfEmpty(question, files);
    if (!content) return [];
    this.#store.set({ offered: { ...content, questionId } });
    const view = this.#host.getView();
    if (view) this.removeIfRestored(view);
    const count = attached.length - content.attachmentIds.length;
    return [count > 0 ? this.#t("done.rewind.partial", { count }) : this.#t("done.rewind.offered")];
  }
  /** Empties the composer if the question is back in the path and the user has not changed it. */
  removeIfRestored(view) {
    const { offered } = this.#store.state;
    if (!offered) return;
    if (!hasQuestion(view.screen, offered.questionId))
      return this.#store.set({ offered: { ...offered, wasRemoved: true } });
    if (!offered.wasRemoved) return;
    this.#host.composer.clearIfUnchanged(offered);
    this.clearRecord();
  }
  clearRecord() {
    this.#store.set({ offered: void 0 });
  }
  async #readAttachment(turn, block, index) {
    const name = getAttachmentName(block) ?? "";
    if (block.type === "image") {
      const image = await (await fetch(await this.#host.getImageUrl(block))).blob();
      return new File([image], name, { type: image.type });
    }
    const { data } = await callRoute(this.#host.id, "attachment", { turn, index });
    return new File([await (await fetch(`data:;base64,${data}`)).blob()], name);
  }
};

// plugin/client/state/undo-redo.ts
var UndoRedo = class {
  #host;
  #runner;
  #rewoundQuestion;
  #t;
  constructor(host, runner, rewoundQuestion, t3) {
    this.#host = host;
    this.#runner = runner;
    this.#rewoundQuestion = rewoundQuestion;
    this.#t = t3;
  }
  /** The toast button that reverses `operation`. There is none if the action's response was lost. */
  createReversalButtons(direction, operation) {
    if (!operation) return [];
    const onClick = () => void this.runStep(direction, { expectedId: operation.id, isReversal: true });
    return [{ label: this.#t(direction), onClick }];
  }
  /** Undoes or redoes one operation, and stops a running turn first. */
  runStep(direction, options = {}) {
    return this.#runner.runExclusive(async () => {
      try {
        await this.#performStep(direction, options);
      } catch (error) {
        if (!(error instanceof RouteError) || error.code !== "changed" && error.code !== "nothing-to-do") throw error;
        const isStale = error.code === "changed" || options.expectedId !== void 0;
        this.#runner.showError(this.#t(isStale ? `refused.stale-${direction}` : `refused.nothing-to-${direction}`));
      }
    });
  }
  async #performStep(direction, { expectedId, isReversal }) {
    let target;
    const describeAction = async ({ operation }) => {
      if (!operation) return void 0;
      target = await fetchInspection(this.#host.id, { turn: operation.turn });
      const question = formatQuestionPreview(target.question) || this.#t("rewind.noText");
      return this.#t(`operation.${operation.kind}`, { question });
    };
    const result = await this.#runner.performAction({
      intent: direction,
      action: direction,
      operation: expectedId,
      browsing: [],
      fields: { stop: true },
      isReversal,
      describeAction
    });
    if (result) await this.#runner.trackProgress(this.#reportStep(direction, result, target));
  }
  /** `target` is the inspection of the take that the operation acted on. */
  async #reportStep(direction, result, target) {
    const { description = "", inspection } = result.decision;
    const { operation } = inspection;
    const messages = [this.#t(`done.${direction}`, { operation: description })];
    const removesQuestion = operation?.kind === (direction === "undo" ? "question" : "rewind");
    if (removesQuestion && target) {
      const view = this.#host.getView();
      const questionId = (view && findEntryByTurn(view, operation.turn)?.questionId) ?? operation.turn;
      messages.push(...await this.#rewoundQuestion.returnToComposer(questionId, target));
    }
    if (operation?.kind === "question" || operation?.kind === "rewind") scrollToEnd(this.#host.id);
    if (removesQuestion || this.#runner.isKeyboardInitiated) this.#host.composer.focus();
    const buttons = [
      ...this.createReversalButtons(direction === "undo" ? "redo" : "undo", operation),
      ...await this.#createRepeatButtons(direction)
    ];
    this.#runner.showResult(result, messages, buttons);
  }
  /**
   * The toast button for one more step in `direction`, if there is one. Without it the user would have to delete the
   * returned question from the composer to type the next command.
   */
  async #createRepeatButtons(direction) {
    const next = await fetchInspection(this.#host.id, { action: direction }).catch(() => void 0);
    const expectedId = next?.operation?.id;
    if (expectedId === void 0) return [];
    return [{ label: this.#t(`${direction}More`), onClick: () => void this.runStep(direction, { expectedId }) }];
  }
};

// plugin/client/state/actions.ts
var Actions = class {
  ui = new Store({});
  paging = new Paging();
  host;
  runner;
  drafts;
  rewoundQuestion;
  undoRedo;
  /** The names that the model menu shows, by model id. */
  modelNames = new Store({});
  #hasListedModels = false;
  #t;
  constructor(host, overlays, t3) {
    this.host = host;
    this.#t = t3;
    this.runner = new ActionRunner(host, this.paging, overlays, t3);
    this.drafts = createDraftStore(host.id);
    this.rewoundQuestion = new RewoundQuestion(host, t3);
    this.undoRedo = new UndoRedo(host, this.runner, this.rewoundQuestion, t3);
  }
  async listModels() {
    this.#hasListedModels = true;
    const groups = await this.host.listModelGroups();
    const models = groups.flatMap(({ models: models2 }) => models2).toSorted((left, right) => +left.current - +right.current);
    this.modelNames.set(Object.fromEntries(models.map(({ model, name }) => [model, name])));
    return groups;
  }
  /** Until this succeeds, a model is displayed by its id. */
  loadModelNames() {
    if (this.#hasListedModels) return;
    this.listModels().catch(() => {
      this.#hasListedModels = false;
    });
  }
  /** Resolves to whether the request was sent. */
  regenerateAnswer(entry, { intent = "regenerate", hint, model } = {}) {
    const prepare = model && (() => this.host.selectModel(model));
    const message = model ? this.#t("done.regenerateWith", { model: model.name }) : this.#t("done.regenerate");
    return this.runner.runExclusive(() => this.#requestNewTake(entry, { intent, fields: { hint }, prepare }, message));
  }
  startQuestionEdit({ take }) {
    return this.runner.runExclusive(async () => {
      const key = `question:${take.id}`;
      if (!this.drafts.state[key]) {
        const pendingRequests = Promise.all([
          fetchInspection(this.host.id, { turn: take.id }),
          this.host.loadTurn(getFirstTurn(take))
        ]);
        const [{ question, attached }] = await this.runner.trackProgress(pendingRequests);
        const attachments = attached.map((block, index) => ({ index, block }));
        this.drafts.set({ [key]: { take: take.id, text: question, attachments, hint: take.hint ?? void 0 } });
      }
      this.ui.set({ focusRequest: { control: `editor:${key}` } });
    });
  }
  sendQuestionEdit(entry, { take, text, attachments, hint }, { stop }) {
    const fields = { text, hint, attachments: attachments.map(({ index }) => index), stop };
    return this.runner.runExclusive(async () => {
      const sent = await this.#requestNewTake(entry, { intent: "edit", turn: take, fields }, this.#t("done.edit"));
      if (sent) this.drafts.set({ [`question:${take}`]: void 0 });
    });
  }
  startAnswerEdit({ take }) {
    return this.runner.runExclusive(async () => {
      const key = `answer:${take.id}`;
      if (!this.drafts.state[key]) {
        const { answer } = await this.runner.trackProgress(fetchInspection(this.host.id, { turn: take.id }));
        if (!answer) return this.runner.showError(this.#t("refused.no-text"));
        this.drafts.set({ [key]: { take: take.id, text: answer, attachments: [] } });
      }
      this.ui.set({ focusRequest: { control: `editor:${key}` } });
    });
  }
  saveAnswerEdit({ take, text }) {
    return this.runner.runExclusive(async () => {
      try {
        const result = await this.#performAndReport({ intent: "revise", action: "revise", turn: take, text });
        if (result) this.drafts.set({ [`answer:${take}`]: void 0 });
      } catch (error) {
        if (!(error instanceof RouteError && error.code === "nothing-to-do")) throw error;
        this.cancelEdit(`answer:${take}`);
      }
    });
  }
  changeDraft(key, changes) {
    const draft = this.drafts.state[key];
    if (draft) this.drafts.set({ [key]: { ...draft, ...changes } });
  }
  cancelEdit(key) {
    this.drafts.set({ [key]: void 0 });
    this.ui.set({ focusRequest: { control: `edit:${key}` } });
  }
  continueAnswer({ take, broken }) {
    const intent = broken?.onward?.kind === "resume" ? "resume" : "continue";
    return this.runner.runExclusive(async () => {
      const result = await this.#performAndReport({ intent, action: "continue", turn: take.id });
      if (result?.decision.inspection.later === 0) scrollToEnd(this.host.id);
    });
  }
  /** Removes `take` alone from the path, and ignores the selected takes. */
  discardTake({ take }) {
    return this.runner.runExclusive(async () => {
      const request = { intent: "discard", action: "discard", turn: take.id, later: "keep", browsing: [] };
      const result = await this.#performAction(request);
      if (result) this.#reportResult(result, [this.#t("done.discard"), ...this.#consumeLogNotice()]);
    });
  }
  rewindToTake({ questionId, take }) {
    return this.runner.runExclusive(async () => {
      const result = await this.#performAction({ intent: "rewind", action: "discard", turn: take.id, later: "drop" });
      if (!result) return;
      const composerMessages = await this.runner.trackProgress(
        this.rewoundQuestion.returnToComposer(questionId, result.decision.inspection)
      );
      this.#reportResult(result, [this.#t("done.rewind"), ...composerMessages, ...this.#consumeLogNotice()]);
      scrollToEnd(this.host.id);
      this.host.composer.focus();
    });
  }
  /** Handles "Use this answer". */
  activateTake(view, { questionId, take }) {
    const { selectedTakes } = this.paging.state;
    const above = getSelectionAbove(view, selectedTakes, questionId);
    const request = selectedTakes.length > above.length + 1 || selectedTakes.length > above.length && !selectedTakes.includes(take.id) ? { ...this.#createScreenRestore(), intent: "use" } : { intent: "use", action: "restore", turn: take.id, later: "drop", canChooseLater: true, browsing: above };
    return this.runner.runExclusive(() => this.#performAndReport(request));
  }
  activateEarlierTake(take) {
    const request = { intent: "use", action: "restore", turn: take, later: "drop", canChooseLater: true };
    return this.runner.runExclusive(() => this.#performAndReport(request));
  }
  restoreTakes({ take, later }) {
    return this.runner.runExclusive(
      () => this.#performAndReport({ intent: "restore", action: "restore", turn: take, later })
    );
  }
  keepText({ turn }) {
    return this.runner.runExclusive(() => this.#performAndReport({ intent: "keepText", action: "restore", turn }));
  }
  /** Restores the visible takes to the model's context before a message is sent. False if it must not be sent. */
  async prepareToSend() {
    this.runner.dismissToast();
    this.rewoundQuestion.clearRecord();
    if (this.paging.state.selectedTakes.length === 0) return true;
    const switched = await this.runner.runExclusive(async () => {
      const result = await this.#performAction({ ...this.#createScreenRestore(), intent: "switch" });
      if (!result) return false;
      this.runner.showResult(result, []);
      this.paging.set({ lastRenderedTurn: void 0 });
      await this.host.waitUntilIdle();
      return true;
    });
    return switched === true;
  }
  /** Opens a fork with the visible turns through `take`. Calls `stockBranch` instead if the `branch` feature is off. */
  forkSession({ take }, stockBranch) {
    return this.runner.runExclusive(async () => {
      const status = await fetchStatus().catch(() => void 0);
      if (status?.features.some(({ id, enabled }) => id === "branch" && !enabled)) return stockBranch();
      const request = { turn: take.id, browsing: this.paging.state.selectedTakes };
      const fork = await this.runner.trackProgress(callRoute(this.host.id, "branch", request));
      await this.host.openFork(fork.sessionId);
    });
  }
  /** Selects `entry` for its question, which also shows the turns that followed that take. */
  async showTake(view, entry, focusRequest) {
    const rows = getRows(view, selectTake(view, this.paging.state.selectedTakes, entry));
    const from = rows.findIndex((row) => row.kind === "take" && row.take === entry.take.id);
    if (!await this.#loadRows(rows.slice(from))) return;
    this.paging.selectTake(view, entry);
    this.ui.set({ focusRequest });
  }
  /** Expands or collapses the turns of a collapsed row. */
  async toggleCollapsedRow({ take, rows }, focusRequest) {
    if (!await this.#loadRows(rows)) return;
    this.paging.toggleExpanded(take);
    this.ui.set({ focusRequest });
  }
  async #loadRows(rows) {
    const loaded = await this.runner.trackProgress(this.host.loadTurn(getOldestTurn(rows)));
    if (!loaded) this.runner.showError(this.#t("failed.load"));
    return loaded;
  }
  /** Returns the notice that the log keeps a removed turn's text, once per browser. */
  #consumeLogNotice() {
    if (preferences.state.wasToldAboutLog) return [];
    preferences.set({ wasToldAboutLog: true });
    return [this.#t("done.staysInLog")];
  }
  #createScreenRestore() {
    const { selectedTakes } = this.paging.state;
    return { action: "restore", turn: selectedTakes.at(-1), later: "drop", browsing: selectedTakes };
  }
  async #requestNewTake({ questionId, take }, request, message) {
    this.ui.set({ scrollTarget: { questionId, after: this.host.getLatestTurn() } });
    const defaults = { action: "regenerate", turn: take.id, later: "drop", canChooseLater: true };
    const result = await this.#performAction({ ...defaults, ...request });
    if (!result) return false;
    const { later, inspection } = result.decision;
    const count = result.reply.merged ?? 1;
    this.#reportResult(result, count > 1 ? [message, this.#t("done.merged", { count })] : [message]);
    if (later === "drop" || inspection.later === 0) scrollToEnd(this.host.id);
    return true;
  }
  #performAction(request) {
    return this.runner.performAction({ browsing: this.paging.state.selectedTakes, ...request });
  }
  async #performAndReport(request) {
    const result = await this.#performAction(request);
    if (result) this.#reportResult(result, [this.#t(`done.${request.intent}`)]);
    return result;
  }
  /** Shows the toast. The control that started the action has unmounted, so keyboard focus moves to the composer. */
  #reportResult(result, messages) {
    this.runner.showResult(result, messages, this.undoRedo.createReversalButtons("undo", result.reply.operation));
    if (this.runner.isKeyboardInitiated) this.host.composer.focus();
  }
};

// plugin/client/index.tsx
var import_jsx_runtime32 = require("react/jsx-runtime");
var inject = ["slots", "locale"];
function apply(ctx) {
  runGuarded("the web interface", () => installChatFeatures(ctx));
  runGuarded("Files", () => installFiles(ctx));
  runGuarded("Repair", () => installRepair(ctx));
}
function installChatFeatures(ctx) {
  const t3 = withPlurals(registerDictionaries(ctx, NAMESPACE3, DICTIONARIES));
  addStyles(ctx, styles_default5 + page_default);
  installSettings(ctx, t3);
  installNodes(ctx);
  const overlays = new Overlays();
  const sessions = /* @__PURE__ */ new Map();
  const services = {
    t: t3,
    getActions(sessionId) {
      const actions = sessions.get(sessionId) ?? new Actions(new HostSession(ctx, sessionId), overlays, t3);
      sessions.set(sessionId, actions);
      return actions;
    }
  };
  function withSession(View) {
    const SessionGate = (props) => useOptionalSession() && /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(View, { ...props });
    return (props) => /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(SessionProvider, { services, props, children: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(SessionGate, { ...props }) });
  }
  const { actionBar, turnTail, node, overlay, view } = SLOTS;
  registerSlotEntry(ctx, "folding", actionBar, { id: "retake-pager", order: 0 }, withSession(withActionBarTurn(Pager)));
  registerSlotEntry(
    ctx,
    "regenerateButton",
    actionBar,
    { ...REGENERATE_BUTTON, order: 20 },
    withSession(withActionBarTurn(RegenerateButton))
  );
  registerSlotEntry(
    ctx,
    "buttons",
    actionBar,
    { id: "retake-menu", order: 21 },
    withSession(withActionBarTurn(ActionBarMenu))
  );
  registerSlotEntry(
    ctx,
    "buttons",
    actionBar,
    { id: "retake-discard", order: 22 },
    withSession(withActionBarTurn(DiscardButton))
  );
  registerSlotEntry(ctx, "buttons", turnTail, { id: "retake", order: 100 }, withSession(TurnTail));
  registerSlotEntry(ctx, "folding", node, { key: PLACEHOLDER_NODE }, withSession(CollapsedRow));
  registerSlotEntry(ctx, "dialog", overlay, { id: "retake" }, () => /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Overlay, { overlays, t: t3 }));
  addQuestionActionsOutlet(ctx);
  for (const key of QUESTION_KINDS) {
    wrapSlotEntry(ctx, "editing", node, { key }, (wrapperProps) => /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(SessionProvider, { services, props: wrapperProps.props, children: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Question, { ...wrapperProps }) }));
  }
  wrapSlotEntry(ctx, "folding", view, CHAT_VIEW, (wrapperProps) => /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Chat, { ...wrapperProps, actions: services.getActions(wrapperProps.props.sessionId) }));
  const { commands, shortcuts } = defineCommands(services);
  installCommands(ctx, commands);
  installShortcuts(ctx, shortcuts);
  interceptSending(
    ctx,
    (sessionId) => services.getActions(sessionId).prepareToSend(),
    () => t3("refused.not-sent")
  );
  installAnswers(ctx, services);
}
return module.exports;
} });
