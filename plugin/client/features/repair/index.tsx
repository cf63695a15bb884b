/** Offers Repair above the composer of a session that has failed to load. */

import {
  type Context,
  HostSession,
  registerDictionaries,
  registerSlotEntry,
  type SessionProps,
  SLOTS,
} from '../../host/index.ts'
import { Card } from './Card.tsx'
import { DICTIONARIES, NAMESPACE } from './strings.ts'
import styles from './styles.css'

export function installRepair(ctx: Context) {
  const t = registerDictionaries(ctx, NAMESPACE, DICTIONARIES)

  function Dock({ sessionId, useSession }: SessionProps) {
    if (!useSession((session) => session.openState === 'error')) return null
    return (
      <>
        <style>{styles}</style>
        <Card key={sessionId} sessionId={sessionId} t={t} reopen={() => new HostSession(ctx, sessionId).reopen()} />
      </>
    )
  }

  registerSlotEntry(ctx, 'repair', SLOTS.dock, { id: 'retake-repair', order: -10 }, Dock)
}
