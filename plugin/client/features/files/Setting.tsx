import { Switch } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, useSyncExternalStore } from 'react'
import type { SettingsForm } from '../../host/index.ts'
import { t } from './strings.ts'

export function Setting({ form }: { form: SettingsForm }) {
  const { status, writable, value } = useSyncExternalStore(
    (listener) => form.subscribe(listener),
    () => form.getSnapshot(),
  )
  const [saving, setSaving] = useState<'running' | 'failed'>()
  async function saveSetting(recordFiles: boolean) {
    setSaving('running')
    const saved = await form.set('recordFiles', recordFiles).catch(() => false)
    setSaving(saved ? undefined : 'failed')
  }
  return (
    <div className="retake-files-setting">
      <div>
        {t('setting')}
        <small>{t('setting.hint')}</small>
        {saving === 'failed' && <small role="alert">{t('setting.failed')}</small>}
      </div>
      <Switch
        checked={value?.recordFiles !== false}
        label={t('setting')}
        disabled={saving === 'running' || status !== 'ready' || !writable}
        onChange={saveSetting}
      />
    </div>
  )
}
