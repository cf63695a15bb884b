/** The notice under kept text that was evicted from the context of a continued take: the cause, and a Copy button. */

import type { Answer, BrokenTurn, Turn } from '../../../generated/core.ts'
import { describeProgress } from './progress.ts'
import { t } from './strings.ts'
import { Attempts, CopyButton } from './UncommittedText.tsx'

export const isEvicted = (broken: BrokenTurn | null | undefined): broken is BrokenTurn =>
  broken?.text === 'withdrawn' || broken?.text === 'rejected'

interface EvictedTextProps {
  turn: Turn
  broken: BrokenTurn
  answer: Answer | undefined
}

export function EvictedText({ turn, broken, answer }: EvictedTextProps) {
  const passage = answer?.passages.find(({ parts }) => parts.at(-1)?.turn === turn)
  // Text with no step has its own Copy button.
  const text = passage?.parts.at(-1)?.step ? passage.texts.join('\n\n') : undefined
  const notices = [describeProgress(broken), answer?.restarted.includes(turn) && t('restarted')]
  return (
    <div className="retake-evicted">
      <Attempts unsaid={answer?.unsaid.find((unsaid) => unsaid.turn === turn)} />
      <div className="retake-buttons">
        <span className="retake-cause">{notices.filter(Boolean).join(' · ')}</span>
        {text && <CopyButton text={text} />}
      </div>
    </div>
  )
}
