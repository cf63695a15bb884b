/** The client's entry point. It renders the core's view of a session's takes, and calls the server's routes. */

import type { ComponentType } from 'react'
import { installAnswers } from './features/answer/index.tsx'
import { DiscardButton, RegenerateButton, withActionBarTurn } from './features/buttons/ActionBar.tsx'
import { ActionBarMenu } from './features/buttons/RegenerateMenu.tsx'
import { TurnTail } from './features/buttons/TurnTail.tsx'
import { defineCommands } from './features/commands/index.ts'
import { Overlay } from './features/dialog/Overlay.tsx'
import { Question } from './features/editing/Question.tsx'
import { installFiles } from './features/files/index.tsx'
import { Chat } from './features/paging/Chat.tsx'
import { CollapsedRow } from './features/paging/CollapsedRow.tsx'
import { Pager } from './features/paging/Pager.tsx'
import { installRepair } from './features/repair/index.tsx'
import { installSettings } from './features/settings/index.tsx'
import { DICTIONARIES, NAMESPACE, withPlurals } from './features/shared/strings/index.ts'
import styles from './features/shared/styles.css'
import {
  addQuestionActionsOutlet,
  addStyles,
  CHAT_VIEW,
  type ChatViewProps,
  type Context,
  HostSession,
  installCommands,
  installNodes,
  installShortcuts,
  interceptSending,
  PLACEHOLDER_NODE,
  pageStyles,
  QUESTION_KINDS,
  type QuestionProps,
  REGENERATE_BUTTON,
  registerDictionaries,
  registerSlotEntry,
  runGuarded,
  type SessionProps,
  SLOTS,
  wrapSlotEntry,
} from './host/index.ts'
import { Actions } from './state/actions.ts'
import { Overlays } from './state/overlays.ts'
import { type Services, SessionProvider, useOptionalSession } from './state/session.tsx'

/** Any other service is a requirement of the features that use it, so that the settings can name one that is missing. */
export const inject = ['slots', 'locale']

export function apply(ctx: Context) {
  runGuarded('the web interface', () => installChatFeatures(ctx))
  runGuarded('Files', () => installFiles(ctx))
  runGuarded('Repair', () => installRepair(ctx))
}

function installChatFeatures(ctx: Context) {
  const t = withPlurals(registerDictionaries(ctx, NAMESPACE, DICTIONARIES))
  addStyles(ctx, styles + pageStyles)
  installSettings(ctx, t)
  installNodes(ctx)

  const overlays = new Overlays()
  const sessions = new Map<string, Actions>()
  const services: Services = {
    t,
    getActions(sessionId) {
      const actions = sessions.get(sessionId) ?? new Actions(new HostSession(ctx, sessionId), overlays, t)
      sessions.set(sessionId, actions)
      return actions
    },
  }

  function withSession<Props extends SessionProps>(View: ComponentType<Props>) {
    const SessionGate = (props: Props) => useOptionalSession() && <View {...props} />
    return (props: Props) => (
      <SessionProvider services={services} props={props}>
        <SessionGate {...props} />
      </SessionProvider>
    )
  }

  const { actionBar, turnTail, node, overlay, view } = SLOTS
  registerSlotEntry(ctx, 'folding', actionBar, { id: 'retake-pager', order: 0 }, withSession(withActionBarTurn(Pager)))
  registerSlotEntry(
    ctx,
    'regenerateButton',
    actionBar,
    { ...REGENERATE_BUTTON, order: 20 },
    withSession(withActionBarTurn(RegenerateButton)),
  )
  registerSlotEntry(
    ctx,
    'buttons',
    actionBar,
    { id: 'retake-menu', order: 21 },
    withSession(withActionBarTurn(ActionBarMenu)),
  )
  registerSlotEntry(
    ctx,
    'buttons',
    actionBar,
    { id: 'retake-discard', order: 22 },
    withSession(withActionBarTurn(DiscardButton)),
  )
  registerSlotEntry(ctx, 'buttons', turnTail, { id: 'retake', order: 100 }, withSession(TurnTail))
  registerSlotEntry(ctx, 'folding', node, { key: PLACEHOLDER_NODE }, withSession(CollapsedRow))
  registerSlotEntry(ctx, 'dialog', overlay, { id: 'retake' }, () => <Overlay overlays={overlays} t={t} />)
  addQuestionActionsOutlet(ctx)
  for (const key of QUESTION_KINDS) {
    wrapSlotEntry<QuestionProps>(ctx, 'editing', node, { key }, (wrapperProps) => (
      <SessionProvider services={services} props={wrapperProps.props}>
        <Question {...wrapperProps} />
      </SessionProvider>
    ))
  }
  wrapSlotEntry<ChatViewProps>(ctx, 'folding', view, CHAT_VIEW, (wrapperProps) => (
    <Chat {...wrapperProps} actions={services.getActions(wrapperProps.props.sessionId)} />
  ))

  const { commands, shortcuts } = defineCommands(services)
  installCommands(ctx, commands)
  installShortcuts(ctx, shortcuts)
  interceptSending(
    ctx,
    (sessionId) => services.getActions(sessionId).prepareToSend(),
    () => t('refused.not-sent'),
  )
  installAnswers(ctx, services)
}
