import type { BrokenTurn, ContinuationKind } from '../../../generated/core.ts'
import { t } from './strings.ts'

function describeResume({ step, cause }: Extract<ContinuationKind, { kind: 'resume' }>): string {
  // An interrupted step keeps its result, so the step to resume from is the one after it.
  const brokenStep = cause === 'interrupted-call' ? step - 1 : step
  const count = brokenStep - 1
  const finished = count > 0 && t(count === 1 ? 'text.steps.one' : 'text.steps', { count })
  return [finished, cause && t(`cause.${cause}`, { step: brokenStep })].filter(Boolean).join(' · ')
}

/** The notice under a broken turn: which of its text or steps the model still sees. */
export function describeProgress({ text, chars, onward }: BrokenTurn): string | undefined {
  if (onward?.kind === 'resume' && (text === 'none' || (text === 'stored' && onward.cause)))
    return describeResume(onward)
  if (text === 'none') return undefined
  return t(text === 'kept' && chars === 1 ? 'text.kept.one' : `text.${text}`, { count: chars })
}
