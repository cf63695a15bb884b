/** Returns about `wordCount * 5` characters with no repetition loop, so that all of the text is kept. */
export const createLongText = (wordCount: number) =>
  Array.from({ length: wordCount }, (_, index) => (index % 50 ? 'word' : index)).join(' ')
