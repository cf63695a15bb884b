import {
  IconChevronLeftOutlineRegular,
  IconChevronRightOutlineRegular,
  Tag,
  Tooltip,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { type MouseEvent, useEffect } from 'react'
import { useIsFeatureOn } from '../../host/index.ts'
import { useFocusRequest, useSession } from '../../state/session.tsx'
import { useStore } from '../../state/store.ts'
import type { TakeProps } from '../buttons/ActionBar.tsx'

/** `‹ 2/3 ›`, and the model that generated the take. */
export function Pager({ visibleTurn }: TakeProps) {
  const { t, view, actions } = useSession()
  const { takes, take, location } = visibleTurn
  const isFolding = useIsFeatureOn('folding')
  if (!isFolding || takes.length < 2 || location === 'opened') return null
  const index = takes.indexOf(take) + 1
  const prerenderTakes = () => actions.paging.prerenderTakes(view, visibleTurn)
  return (
    <>
      <fieldset
        className="retake-pager"
        onPointerEnter={prerenderTakes}
        onFocus={prerenderTakes}
        aria-label={t('pager.label', { index, count: takes.length })}
      >
        <Arrow visibleTurn={visibleTurn} direction="previous" />
        <span aria-hidden>
          {index}/{takes.length}
        </span>
        <Arrow visibleTurn={visibleTurn} direction="next" />
      </fieldset>
      <span className="retake-model">
        {take.model !== null && <ModelName id={take.model} />}
        {take.edited && <Tag tone="neutral">{t('edited')}</Tag>}
      </span>
    </>
  )
}

/** The name that the model menu shows, or the id of a model that it no longer lists. */
function ModelName({ id }: { id: string }) {
  const { actions } = useSession()
  const hasModelMenu = useIsFeatureOn('modelMenu')
  useEffect(() => void (hasModelMenu && actions.loadModelNames()), [actions, hasModelMenu])
  const name = useStore(actions.modelNames, (names) => (Object.hasOwn(names, id) ? names[id] : id))
  return <span className="retake-name">{name}</span>
}

function Arrow({ visibleTurn, direction }: TakeProps & { direction: 'previous' | 'next' }) {
  const { t, view, actions } = useSession()
  const { questionId, takes, take } = visibleTurn
  const ref = useFocusRequest(`${direction}:${take.id}`)
  const target = takes[takes.indexOf(take) + (direction === 'next' ? 1 : -1)]
  const label = t(`pager.${direction}`)

  function showAdjacentTake({ currentTarget }: MouseEvent<HTMLButtonElement>) {
    if (!target) return
    const { top } = currentTarget.getBoundingClientRect()
    void actions.showTake(view, { questionId, takes, take: target }, { control: `${direction}:${target.id}`, top })
  }

  return (
    <Tooltip label={label} side="bottom">
      <button
        ref={ref}
        type="button"
        className="retake-action"
        aria-label={label}
        aria-disabled={!target || undefined}
        onClick={showAdjacentTake}
      >
        {direction === 'next' ? <IconChevronRightOutlineRegular /> : <IconChevronLeftOutlineRegular />}
      </button>
    </Tooltip>
  )
}
