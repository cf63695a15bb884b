export type Random = ReturnType<typeof createRandom>

/** Creates a pseudorandom generator (mulberry32) from `seed`. */
export function createRandom(seed: number) {
  let state = seed
  /** Returns a number in [0, 1). */
  const nextFloat = () => {
    state = (state + 0x6d2b79f5) | 0
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state)
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }
  const nextInt = (limit: number) => Math.floor(nextFloat() * limit)
  return {
    nextFloat,
    nextInt,
    nextBoolean: (probability: number) => nextFloat() < probability,
    pickItem: <T>(items: readonly T[]) => items[nextInt(items.length)] as T,
  }
}
