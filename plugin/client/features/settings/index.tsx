/** The bundle's page under Plugins: its setting, the host's version, and each feature's status. */

import { Tag } from '@deepseek-ai/dsh-client-ui-primitives'
import { useEffect, useState } from 'react'
import { fetchStatus, type Status } from '../../api/index.ts'
import {
  addSettings,
  addStyles,
  type Context,
  getSettingsForm,
  type OffReason,
  offReasons,
  PAGE_FEATURES,
  type PageFeature,
} from '../../host/index.ts'
import { useStore } from '../../state/store.ts'
import { Setting } from '../files/Setting.tsx'
import { describeFeature, NAMESPACE, type Translate } from '../shared/strings/index.ts'
import styles from './styles.css'

/** The server features that a page feature depends on, if they differ from {@link DEFAULT_DEPENDENCIES}. */
const SERVER_DEPENDENCIES: Partial<Record<PageFeature, readonly string[]>> = {
  pageCommands: ['httpApi', 'slashCommands'],
  branch: ['httpApi', 'branch'],
  repair: ['repair'],
}
const DEFAULT_DEPENDENCIES = ['httpApi', 'actions']

export function installSettings(ctx: Context, t: Translate) {
  addStyles(ctx, styles)
  addSettings(ctx, NAMESPACE, () => {
    const form = getSettingsForm(ctx)
    return (
      <>
        {form && <Setting form={form} />}
        <FeatureList t={t} />
      </>
    )
  })
}

/** Maps each feature id to why it is off. A feature of both the server and the page is on only if it is on in both. */
function mergeReasons(status: Status | undefined, pageReasons: typeof offReasons.state) {
  const serverReasons = new Map<string, OffReason | undefined>(
    status?.features.map(({ id, enabled, missing, error }) => [id, enabled ? undefined : { missing, error }]),
  )
  const reasons = new Map(serverReasons)
  for (const id of PAGE_FEATURES) {
    const dependencies = SERVER_DEPENDENCIES[id] ?? DEFAULT_DEPENDENCIES
    reasons.set(id, pageReasons[id] ?? dependencies.map((dependency) => serverReasons.get(dependency)).find(Boolean))
  }
  return reasons
}

function describeReason(t: Translate, { missing, conflict, error }: OffReason): string | undefined {
  if (missing) return t('status.missing', { name: missing })
  return conflict ? t('status.conflict', { name: conflict }) : error && t('status.error', { message: error })
}

function FeatureList({ t }: { t: Translate }) {
  const [status, setStatus] = useState<Status | Error>()
  useEffect(() => void fetchStatus().then(setStatus, setStatus), [])
  const pageReasons = useStore(offReasons, (reasons) => reasons)
  if (!status) return null
  const loadedStatus = status instanceof Error ? undefined : status
  const features = [...mergeReasons(loadedStatus, pageReasons)]
  const offCount = features.filter(([, reason]) => reason).length
  return (
    <section className="retake-status" aria-label={t('status.title')}>
      <h3>{t('status.title')}</h3>
      {status instanceof Error ? (
        <p role="alert">{t('status.failed', { message: status.message })}</p>
      ) : (
        <p>
          {status.hostVersion ? t('status.version', { version: status.hostVersion }) : t('status.noVersion')}
          {' · '}
          {offCount === 0 ? t('status.allOn') : t('status.someOff', { count: offCount })}
        </p>
      )}
      <ul>
        {features
          .toSorted(([, left], [, right]) => Number(!left) - Number(!right))
          .map(([id, reason]) => (
            <li key={id} data-feature={id}>
              <span>{describeFeature(t, id)}</span>
              {reason ? <Tag tone="warning">{t('status.off')}</Tag> : <span>{t('status.on')}</span>}
              {reason && <small>{describeReason(t, reason)}</small>}
            </li>
          ))}
      </ul>
    </section>
  )
}
