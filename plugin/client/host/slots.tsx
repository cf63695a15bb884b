/** Registers components in the host's slots. A component that throws disables only its own feature. */

import { Component, type ComponentType, type ReactNode } from 'react'
import { failFeature, runWhileOn } from './features.ts'
import { findEntry, type PageFeature } from './requirements.ts'
import { SLOTS, type Slot } from './slot-names.ts'
import type { Context, Dispose, SlotEntry, SlotOptions } from './types.ts'

/**
 * Lower precedence than the default, so another plugin's entry with the same id is used in any load order, with no
 * error.
 */
const YIELDING_PRIORITY = 1

const BUNDLE = 'dsh-retake'

class ErrorBoundary extends Component<{ fallback: ReactNode; children: ReactNode; onError(error: Error): void }> {
  override state = { failed: false }

  static getDerivedStateFromError() {
    return { failed: true }
  }

  /** Not called if `fallback` also throws, which indicates an error in the host's own component. */
  override componentDidCatch(error: Error) {
    this.props.onError(error)
  }

  override render() {
    return this.state.failed ? this.props.fallback : this.props.children
  }
}

/** Runs `start` while `feature` is on and `slot` is declared. */
function runInSlot(ctx: Context, feature: PageFeature, slot: Slot, start: () => Dispose) {
  runWhileOn(ctx, feature, () =>
    ctx.slots.inject(slot, () => {
      try {
        return start()
      } catch (error) {
        failFeature(ctx, feature, error)
        return () => {}
      }
    }),
  )
}

/** Registers `View` in `slot` while `feature` is on. */
export function registerSlotEntry<Props extends object>(
  ctx: Context,
  feature: PageFeature,
  slot: Slot,
  options: SlotOptions,
  View: ComponentType<Props>,
) {
  const onError = (error: Error) => failFeature(ctx, feature, error)
  const Entry = (props: Props) => (
    <ErrorBoundary fallback={null} onError={onError}>
      <View {...props} />
    </ErrorBoundary>
  )
  runInSlot(ctx, feature, slot, () =>
    ctx.slots.register({ name: slot, priority: YIELDING_PRIORITY, ...options }, Entry),
  )
}

/** Renders `View` on the bundle's page under Plugins, whichever features are on. */
export function addSettings(ctx: Context, namespace: string, View: ComponentType) {
  const options = { name: SLOTS.settings, key: BUNDLE, locale: namespace }
  ctx.slots.inject(SLOTS.settings, () => ctx.slots.register(options, View))
}

export function getSettingsForm(ctx: Context) {
  return ctx.get('configForms')?.get(BUNDLE)
}

export interface WrapperProps<Props> {
  Stock: ComponentType<Props>
  props: Props
}

/**
 * Renders `Wrapper` around one of the host's entries, or the entry alone if `Wrapper` throws.
 *
 * The component is replaced inside the entry. Registering a higher-priority entry would not work: only the host's entry
 * may render the slots that it declares, and another plugin could no longer wrap the same entry.
 */
export function wrapSlotEntry<Props extends object>(
  ctx: Context,
  feature: PageFeature,
  slot: Slot,
  options: SlotOptions,
  Wrapper: ComponentType<WrapperProps<Props>>,
) {
  const onError = (error: Error) => failFeature(ctx, feature, error)

  /** The host renders a slot again when its entries change. */
  function rerenderSlot() {
    try {
      ctx.slots.register({ name: slot, ...options, priority: Number.MAX_SAFE_INTEGER }, () => null)()
    } catch {
      // The slot is gone, or the plugin is being disposed. Removing our dictionary then rerenders every slot.
    }
  }

  function wrapEntry(entry: SlotEntry): Dispose {
    const Stock = entry.component as ComponentType<Props>
    let isActive = true
    const Wrapped = (props: Props) => {
      const stock = <Stock {...props} />
      if (!isActive) return stock
      return (
        <ErrorBoundary fallback={stock} onError={onError}>
          <Wrapper Stock={Stock} props={props} />
        </ErrorBoundary>
      )
    }
    entry.component = Wrapped
    rerenderSlot()
    return () => {
      // If another plugin has wrapped `Wrapped`, it stays in the chain and renders `Stock`.
      isActive = false
      if (entry.component === Wrapped) entry.component = Stock
      rerenderSlot()
    }
  }

  runInSlot(ctx, feature, slot, () => {
    let wrapped: SlotEntry | undefined
    let unwrap: Dispose | undefined
    const syncEntry = () => {
      const entry = findEntry(ctx.slots, slot, options)
      if (entry === wrapped) return
      wrapped = entry
      unwrap?.()
      unwrap = entry && wrapEntry(entry)
    }
    const unsubscribe = ctx.slots.subscribe(slot, syncEntry)
    syncEntry()
    return () => {
      unsubscribe()
      unwrap?.()
    }
  })
}

/** Registers the element that `findQuestionActions` returns, if the host has the `userActions` slot. */
export function addQuestionActionsOutlet(ctx: Context) {
  const Outlet = () => <span data-retake-question-actions="" />
  registerSlotEntry(ctx, 'editing', SLOTS.userActions, { id: 'retake' }, Outlet)
}
