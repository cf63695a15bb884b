import { useSyncExternalStore } from 'react'

/** Observable state whose lifetime is independent of any component. */
export class Store<State extends object> {
  #state: State
  readonly #listeners = new Set<() => void>()

  constructor(initial: State) {
    this.#state = initial
  }

  get state(): State {
    return this.#state
  }

  set(changes: Partial<State>) {
    this.#state = { ...this.#state, ...changes }
    for (const listener of this.#listeners) listener()
  }

  readonly subscribe = (listener: () => void) => {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }
}

export function useStore<State extends object, Selected>(
  store: Store<State>,
  select: (state: State) => Selected,
): Selected {
  return useSyncExternalStore(store.subscribe, () => select(store.state))
}

/** A store that is saved under `key`. If the storage is full or blocked, the state is still kept in memory. */
export function createPersistedStore<State extends object>(getStorage: () => Storage, key: string): Store<State> {
  const store = new Store({} as State)
  ignoreStorageErrors(() => store.set(JSON.parse(getStorage().getItem(key) ?? '{}')))
  store.subscribe(() =>
    ignoreStorageErrors(() => {
      if (Object.values(store.state).some(Boolean)) getStorage().setItem(key, JSON.stringify(store.state))
      else getStorage().removeItem(key)
    }),
  )
  return store
}

function ignoreStorageErrors(action: () => void) {
  try {
    action()
  } catch {}
}
