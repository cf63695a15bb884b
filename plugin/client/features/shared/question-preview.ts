/** Formats a question for display outside its own row. */

const MAX_PREVIEW_LENGTH = 32

/** Replaces each word that looks like an API key or a token. A preview may have truncated it. */
export function maskCredentials(text: string): string {
  return text.replace(/\bsk-[\w-]+|[\w+=-]{16,}/g, (word) => (/^sk-|\d/.test(word) ? '••••' : word))
}

/** The start of `question` on one line, with credentials masked. */
export function formatQuestionPreview(question: string): string {
  const characters = [...maskCredentials(question).trim().replace(/\s+/g, ' ')]
  if (characters.length <= MAX_PREVIEW_LENGTH) return characters.join('')
  return `${characters.slice(0, MAX_PREVIEW_LENGTH).join('').trimEnd()}…`
}
