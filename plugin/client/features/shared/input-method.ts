import { type CompositionEvent, type KeyboardEvent, useRef } from 'react'

/** The `keyCode` of a key event that an input method has consumed. */
const IME_KEY_CODE = 229
/** Safari ends a composition just before it reports the key that ended it. */
const COMPOSITION_GRACE_MS = 10

/** Distinguishes a field's own key events from those that select or dismiss an input method's candidates. */
export function useInputMethod() {
  const compositionEndTime = useRef(Number.NEGATIVE_INFINITY)
  return {
    onCompositionEnd({ timeStamp }: CompositionEvent) {
      compositionEndTime.current = timeStamp
    },
    isComposingKey: (event: KeyboardEvent) =>
      event.nativeEvent.isComposing ||
      event.keyCode === IME_KEY_CODE ||
      event.timeStamp - compositionEndTime.current < COMPOSITION_GRACE_MS,
  }
}
