/** The React context that provides the current session to the plugin's components. */

import { createContext, type ReactNode, useContext, useLayoutEffect, useMemo, useRef } from 'react'
import type { Take, Turn, View } from '../../generated/core.ts'
import type { Translate } from '../features/shared/strings/index.ts'
import { pinScrollPosition, type SessionProps, useIsSessionBusy, useIsSubagent, useView } from '../host/index.ts'
import type { Actions } from './actions.ts'
import type { Screen, TurnLocation } from './screen.ts'
import { useStore } from './store.ts'
import { getTurnInfo, type TurnInfo } from './takes.ts'

export interface Services {
  t: Translate
  getActions(sessionId: string): Actions
}

interface Session {
  t: Translate
  view: View
  sessionId: string
  actions: Actions
  /** True in a subagent's session, where the routes reject every action. */
  isReadOnly: boolean
}

const SessionContext = createContext<Session | undefined>(undefined)
/** Separate from `SessionContext`, so that a turn's start and end rerender only the buttons of a long chat. */
const BusyContext = createContext(false)

interface ProviderProps {
  services: Services
  props: SessionProps
  children: ReactNode
}

/** Without the server's projection the context is `undefined`, and the plugin's components render nothing. */
export function SessionProvider({ services, props, children }: ProviderProps) {
  const view = useView(props)
  const isReadOnly = useIsSubagent(props)
  const busy = useIsSessionBusy(props)
  const { sessionId } = props
  const session = useMemo(
    () => view && { t: services.t, view, sessionId, actions: services.getActions(sessionId), isReadOnly },
    [services, view, sessionId, isReadOnly],
  )
  return (
    <SessionContext.Provider value={session}>
      <BusyContext.Provider value={busy}>{children}</BusyContext.Provider>
    </SessionContext.Provider>
  )
}

export function useIsBusy(): boolean {
  return useContext(BusyContext)
}

export function useOptionalSession(): Session | undefined {
  return useContext(SessionContext)
}

export function useSession(): Session {
  const session = useOptionalSession()
  if (!session) throw new Error('useSession was called outside a SessionProvider that has a view')
  return session
}

/** A paging change rerenders only the components for which `select` returns a different value. */
export function useScreen<Selected>(select: (screen: Screen) => Selected): Selected {
  const { view, actions } = useSession()
  return useStore(actions.paging, () => select(actions.paging.getScreen(view)))
}

/** The take that `turn` is rendered in, or `undefined` if it belongs to no take. */
export function useVisibleTake(turn: Turn): Take | undefined {
  return useScreen((screen) => screen.getEntry(turn)?.take)
}

export interface VisibleTurn extends TurnInfo {
  location: TurnLocation
  /** Whether action buttons are rendered for the take. */
  isActionable: boolean
}

export function useVisibleTurn(turn: Turn | undefined): VisibleTurn | undefined {
  const { view, isReadOnly } = useSession()
  const entry = useScreen((screen) => (turn === undefined ? undefined : screen.getEntry(turn)))
  const location = useScreen((screen) => (turn === undefined ? 'path' : screen.getLocation(turn)))
  if (!entry || turn === undefined) return undefined
  return { ...getTurnInfo(view, entry, turn), location, isActionable: !isReadOnly && location !== 'opened' }
}

/** Why an action is unavailable, if it is. Pass `regenerated` if the action sends that take's question again. */
export function useDisabledReason(regenerated?: TurnInfo): string | undefined {
  const { t } = useSession()
  const busy = useIsBusy()
  if (regenerated && !regenerated.askable) return t('refused.no-question')
  return busy ? t('busy') : undefined
}

/** Why Discard is unavailable, if it is. */
export function useDiscardDisabledReason({ location }: VisibleTurn): string | undefined {
  const { t } = useSession()
  const disabledReason = useDisabledReason()
  return location === 'path' ? disabledReason : t('refused.not-in-use')
}

/** A ref whose element is focused when a `FocusRequest` names `control`. */
export function useFocusRequest<Control extends HTMLElement = HTMLButtonElement>(control: string) {
  const { ui } = useSession().actions
  const ref = useRef<Control>(null)
  const focusRequest = useStore(ui, (state) =>
    state.focusRequest?.control === control ? state.focusRequest : undefined,
  )
  useLayoutEffect(() => {
    if (!focusRequest || !ref.current) return
    if (focusRequest.top !== undefined) pinScrollPosition(ref.current, focusRequest.top)
    ref.current.focus({ preventScroll: focusRequest.top !== undefined })
    ui.set({ focusRequest: undefined })
  }, [focusRequest, ui])
  return ref
}
