// Seeded mutations of a log: of one value, of the row order, or of the bytes.
import type { Json, Random } from '../harness/index.ts'
import { encodeFrames, encodeJsonl, renumberEvents } from './support.ts'

export interface Mutant {
  bytes: Buffer
  compressed: boolean
  /** The rows that were encoded. Absent if the bytes were damaged after that. */
  log?: Json[]
  description: string
}

const UNEXPECTED_VALUES = [null, true, false, 0, 1, -1, 1.5, '', 'x', [], {}, [null], [{}], 'half \ud83d']
const ENUM_VALUES = ['plugin', 'user', 'developer', 'append', 'tool-result', 'tool-addition', 'image', 'next-step']
const EXTRA_KEYS = ['ignorable', 'surfaceOp', 'sourceEventSeqs', 'error', 'usage', 'headerSeq', 'inherited', 'extra']

type Slot = { owner: Json; key: string; path: string }

function listSlots(owner: Json, path = ''): Slot[] {
  if (typeof owner !== 'object' || owner === null) return []
  return Object.keys(owner).flatMap((key) => [
    { owner, key, path: `${path}.${key}` },
    ...listSlots(owner[key], `${path}.${key}`),
  ])
}

/** Picks an event type first, so that rare types are selected as often as common ones. */
function pickRow(log: Json[], { pickItem }: Random): number {
  const types = Map.groupBy(log.keys(), (index) => log[index]?.type)
  return pickItem(pickItem([...types.values()]))
}

function changeValue(log: Json[], random: Random): string {
  const { pickItem, nextInt } = random
  const row = log[pickRow(log, random)]
  const { owner, key, path } = pickItem(listSlots(row))
  const location = `${row.type} ${row.seq}${path}`
  const setField = (name: string, value: Json) => {
    owner[name] = structuredClone(value)
    return `${location}: ${name} = ${JSON.stringify(value)?.slice(0, 80)}`
  }
  const pickOtherValue = (name: string) => {
    const slots = listSlots(log).filter((slot) => slot.key === name)
    return slots.length ? pickItem(slots).owner[name] : pickItem(UNEXPECTED_VALUES)
  }
  switch (nextInt(6)) {
    case 0:
      if (Array.isArray(owner)) owner.splice(Number(key), 1)
      else delete owner[key]
      return `${location} deleted`
    case 1:
      return setField(key, pickOtherValue(key))
    case 2:
      return setField(
        key,
        typeof owner[key] === 'number' ? owner[key] + pickItem([-2, -1, 1, 2]) : pickItem(ENUM_VALUES),
      )
    case 3: {
      const name = Array.isArray(owner) ? `${owner.length}` : pickItem(EXTRA_KEYS)
      return setField(
        name,
        random.nextBoolean(0.5) ? pickOtherValue(Array.isArray(owner) ? key : name) : pickItem(UNEXPECTED_VALUES),
      )
    }
    default:
      return setField(key, pickItem(UNEXPECTED_VALUES))
  }
}

function changeOrder(log: Json[], random: Random): string {
  const { nextInt, pickItem, nextBoolean } = random
  const from = Math.max(1, pickRow(log, random))
  const to = nextBoolean(0.7) ? Math.max(1, from + nextInt(9) - 4) : 1 + nextInt(log.length)
  const count = pickItem([1, 1, 1, 2, 4])
  const mutationKind = pickItem(['delete', 'move', 'move', 'copy', 'cut'])
  const description = `${mutationKind} ${count} from ${log[from]?.type} ${from - 1} to ${to - 1}`
  const selectedRows =
    mutationKind === 'copy' ? structuredClone(log.slice(from, from + count)) : log.splice(from, count)
  if (mutationKind === 'move' || mutationKind === 'copy') log.splice(to, 0, ...selectedRows)
  if (mutationKind === 'cut') log.splice(from)
  if (nextBoolean(0.2)) return description
  log.splice(0, log.length, ...renumberEvents(log))
  return `${description}, renumbered`
}

function changeBytes(parts: Buffer[], { nextInt, pickItem }: Random): [Buffer, string] {
  const bytes = Buffer.concat(parts)
  const boundary = Buffer.concat(parts.slice(0, 1 + nextInt(parts.length))).length
  const offset = pickItem([
    boundary,
    boundary - 1 - nextInt(6),
    nextInt(bytes.length),
    bytes.length - nextInt(200),
    bytes.length,
  ])
  const [before, after] = [bytes.subarray(0, offset), bytes.subarray(offset)]
  const part = pickItem(parts)
  const changes: Record<string, Buffer[]> = {
    cut: [before],
    'cut and zero-fill': [before, Buffer.alloc(1 + nextInt(600))],
    'flip a bit': [before, Buffer.from([(after[0] ?? 0) ^ (1 << nextInt(8))]), after.subarray(1)],
    'drop bytes': [before, after.subarray(1 + nextInt(40))],
    'insert a newline': [before, Buffer.from(pickItem(['\n', '\r\n'])), after],
    'insert a batch': [before, part, after],
    'insert a torn batch': [before, part.subarray(0, nextInt(part.length)), after],
    'insert a skippable frame': [before, Buffer.from('502a4d18020000006869', 'hex'), after],
  }
  const [mutationKind, changed] = pickItem(Object.entries(changes))
  return [Buffer.concat(changed), `${mutationKind} at byte ${offset}`]
}

export function mutateLog(original: Json[], random: Random): Mutant {
  const { nextBoolean, pickItem } = random
  const log = structuredClone(original)
  const compressed = nextBoolean(0.6)
  const damagesBytes = nextBoolean(0.2)
  const count = damagesBytes ? pickItem([0, 0, 1]) : pickItem([1, 1, 1, 2])
  const steps = Array.from({ length: count }, () =>
    (nextBoolean(0.65) || log.length < 2 ? changeValue : changeOrder)(log, random),
  )
  const parts = compressed ? encodeFrames(log) : log.map((row) => encodeJsonl([row]))
  if (!damagesBytes) return { bytes: Buffer.concat(parts), compressed, log, description: steps.join('; ') }
  const [bytes, step] = changeBytes(parts, random)
  return { bytes, compressed, description: [...steps, step].join('; ') }
}

/** Values that JavaScript's `+` coerces to a number, a string or NaN. */
const COERCED = [undefined, null, true, '', '7', ' +07.', '0x1f', 'x', 0.5, [], [7], [true], {}]

/** Returns a mutant for each {@link COERCED} value in each field that the host sums without a type check. */
export function createCoercionMutants(original: Json[]): Mutant[] {
  const getFirstData = (log: Json[], type: string) => log.find((row) => row.type === type).data
  const getLastData = (log: Json[], type: string) => log.findLast((row) => row.type === type).data
  const getTextChunks = (data: Json) => data.stream.find((record: Json) => record.type === 'text-chunks')
  const addLateToken = (log: Json[]) =>
    Object.assign(getTextChunks(getLastData(log, 'assistant/message')), { texts: ['', 'A5'], dt: [1] })
  const prependTextChunk = (log: Json[]) =>
    Object.assign(getLastData(log, 'assistant/message').stream[0], {
      chunk: { type: 'text-delta', index: 0, text: 'A' },
    })
  const setters: Record<string, (log: Json[], value: Json) => unknown> = {
    "a message's time0": (log, time0) =>
      Object.assign(getTextChunks(getFirstData(log, 'assistant/message')), { time0 }),
    "a failed step's time0": (log, time0) =>
      Object.assign(getTextChunks(getFirstData(log, 'assistant/attempt')), { time0 }),
    'the time0 before kept text': (log, time0) =>
      Object.assign(getTextChunks(getLastData(log, 'assistant/attempt')), { time0 }),
    "a late token's time0": (log, time0) => Object.assign(addLateToken(log), { time0 }),
    "a late token's gaps": (log, dt) => Object.assign(addLateToken(log), { dt }),
    "a late token's gap": (log, gap) => Object.assign(addLateToken(log), { dt: [gap] }),
    'the texts': (log, value) => Object.assign(getTextChunks(getLastData(log, 'assistant/message')), { texts: value }),
    "a chunk's time": (log, time) => Object.assign(prependTextChunk(log), { time }),
    'the first inputTokens': (log, inputTokens) =>
      Object.assign(getFirstData(log, 'assistant/message').usage, { inputTokens }),
    'the last outputTokens': (log, outputTokens) =>
      Object.assign(getLastData(log, 'assistant/message').usage, { outputTokens }),
    'the first cacheReadTokens': (log, value) => (getFirstData(log, 'assistant/message').usage.cacheReadTokens = value),
    'the last cacheWriteTokens': (log, value) => (getLastData(log, 'assistant/message').usage.cacheWriteTokens = value),
    shadowedTokenCount: (log, value) => (getFirstData(log, 'compaction/prune').shadowedTokenCount = value),
  }
  return Object.entries(setters).flatMap(([field, setValue]) =>
    COERCED.map((value) => {
      const log = structuredClone(original)
      setValue(log, value)
      return { bytes: encodeJsonl(log), compressed: false, log, description: `${field} = ${JSON.stringify(value)}` }
    }),
  )
}
