import type { ActionErrorData } from '../../../../generated/core.ts'
import type { HostKey, Params } from '../../../host/index.ts'
import { en } from './en.ts'
import { zh } from './zh.ts'

export const NAMESPACE = 'retake'
export const DICTIONARIES = { en, zh }

export type Translate = (key: keyof typeof en | HostKey, params?: Params) => string

/** Selects a key's `.one` form if `count` is 1. */
export function withPlurals(translate: (key: string, params?: Params) => string): Translate {
  return (key, params) => translate(params?.count === 1 && `${key}.one` in en ? `${key}.one` : key, params)
}

export function describeRouteError(t: Translate, { code, message }: ActionErrorData): string {
  return `refused.${code}` in en ? t(`refused.${code}`, { message }) : message
}

/** Returns `id` itself if it has no translation. */
export function describeFeature(t: Translate, id: string): string {
  return `feature.${id}` in en ? t(`feature.${id}` as keyof typeof en) : id
}
