/** One summary line for all interruptions of a continued answer. It expands to the cause of each. */

import { IconPlayOutlineRegular } from '@deepseek-ai/dsh-client-ui-primitives'
import type { Answer, Ending, Turn } from '../../../generated/core.ts'
import { type Chat, useFailure } from '../../host/answer-rows.ts'
import { useSession } from '../../state/session.tsx'
import { Disclosure } from './Disclosure.tsx'
import { t } from './strings.ts'
import { Attempts } from './UncommittedText.tsx'

interface InterruptionsProps {
  chat: Chat
  turns: readonly Turn[]
  answer: Answer | undefined
}

export function Interruptions({ chat, turns, answer }: InterruptionsProps) {
  const { view } = useSession()
  const interruptions = turns.map((turn) => ({ turn, ending: view.turns[turn]?.broken?.ending ?? 'failed' }))
  const [only, second] = interruptions
  const label = only && !second ? t(`continued.${only.ending}`) : t('continued.often', { count: interruptions.length })
  return (
    <Disclosure className="retake-breaks" icon={IconPlayOutlineRegular} label={label}>
      {interruptions.map(({ turn, ending }) => (
        <div key={turn}>
          <Cause chat={chat} turn={turn} ending={ending} />
          <Attempts unsaid={answer?.unsaid.find((unsaid) => unsaid.turn === turn)} />
        </div>
      ))}
    </Disclosure>
  )
}

function Cause({ chat, turn, ending }: { chat: Chat; turn: Turn; ending: Ending }) {
  const cause = useFailure(chat, turn)
  const endingLabel = t(`ending.${ending}`)
  return <div className="retake-cause">{cause ? t('ending.because', { ending: endingLabel, cause }) : endingLabel}</div>
}
