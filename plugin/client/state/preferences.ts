/** Preferences and one-time notices, shared by all sessions and tabs of this browser. */

import { createPersistedStore } from './store.ts'

interface Preferences {
  /** Whether a toast has said that the log keeps the text of a removed turn. */
  wasToldAboutLog?: boolean
  /** The collapsed rows whose question is hidden, each as `SESSION_ID:TAKE`. */
  hiddenQuestions?: readonly string[]
}

export const preferences = createPersistedStore<Preferences>(() => localStorage, 'dsh-retake.preferences')
