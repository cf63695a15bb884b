// Seeded text that compresses and tokenizes roughly like a real conversation.
import type { Random } from './random.ts'

const PUNCTUATION = [',', '.', '\n', '\n\n', ' "', '`', '，', '。', ' \\', '😀', '✅']

export type Language = 'latin' | 'han'

const generateArray = <T>(count: number, createItem: () => T) => Array.from({ length: count }, createItem)

export function createTextGenerator({ nextFloat, nextInt, nextBoolean, pickItem }: Random) {
  const generateSyllable = () => pickItem([...'tnsrhldcmfpgwb']) + pickItem([...'eaoiu'])
  const words = {
    latin: generateArray(4000, () => ` ${generateArray(1 + nextInt(3), generateSyllable).join('')}`),
    han: generateArray(3000, () => String.fromCharCode(...generateArray(1 + nextInt(2), () => 0x4e00 + nextInt(3500)))),
  }
  const pickWord = (list: string[]) => list[Math.floor(list.length ** nextFloat()) - 1] ?? ''
  const generateHex = (digits: number) => generateArray(digits, () => nextInt(16).toString(16)).join('')
  /** Returns between 0.2 and 1.8 times `size` tokens. */
  const generateTokens = (size: number, language: Language) =>
    generateArray(Math.ceil(size * (0.2 + 1.6 * nextFloat())), () =>
      nextBoolean(0.12) ? pickItem(PUNCTUATION) : pickWord(words[language]),
    )
  return {
    generateHex,
    generateTokens,
    generateUuid: () => [8, 4, 4, 4, 12].map(generateHex).join('-'),
    generateProse: (size: number, language: Language = 'latin') => generateTokens(size, language).join(''),
  }
}
