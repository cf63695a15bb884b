// The expected contents of a session's workspace. Each file is one line of text, so two changes to it never merge.

/** One change to one file. A side that is undefined means that the file is absent. */
export interface Change {
  name: string
  before?: string
  after?: string
}

export interface TakesChange extends Change {
  /** Later changes have higher numbers. */
  number
  /** Whether the bundle recorded it. If not, it is never reversed. */
  recorded: boolean
}

export const reverseChanges = (changes: Change[]): Change[] =>
  changes.map(({ name, before, after }) => ({ name, before: after, after: before })).toReversed()

/** Merges each run of changes to one file in which a change's `before` equals the previous change's `after`. */
function mergeChanges(changes: Change[]): Change[] {
  const runs: Change[] = []
  for (const change of changes) {
    const { before } = runs.length > 0 && runs.at(-1).after === change.before ? runs.pop() : change
    if (before !== change.after) runs.push({ ...change, before })
  }
  return runs
}

export class Workspace {
  files: Record<string, string> = {}
  /**
   * Files that may differ from the result of the path's takes, because a change was not recorded, another take modified
   * the same file, or another fork changed the workspace.
   */
  divergedFiles = new Set<string>()
  changeCount = 0

  clone(): Workspace {
    return Object.assign(new Workspace(), structuredClone({ ...this }))
  }

  /** Applies a tool's change. */
  applyChange(name: string, after: string | undefined, recorded: boolean): TakesChange {
    const before = this.files[name]
    this.#setFile(name, after)
    return { name, before, after, recorded, number: ++this.changeCount }
  }

  /** Applies all of a file's `changes`, or none if they conflict. Returns the written changes and the skipped files. */
  applyChanges(changes: Change[]): { written: Change[]; conflicts: string[] } {
    const [written, conflicts] = [[], []]
    for (const [name, ofFile] of Map.groupBy(changes, (change) => change.name)) {
      const present = this.files[name]
      if (ofFile.some(({ before }, index) => before !== (index === 0 ? present : ofFile[index - 1].after)))
        this.divergedFiles.add(name)
      const runs = mergeChanges(ofFile)
      if (runs.length === 0 || runs.at(-1).after === present) continue
      const isApplicable = ({ before, after }, index) =>
        [before, after].includes(index === 0 ? present : runs[index - 1].after)
      if (runs.every(isApplicable)) {
        written.push({ name, before: present, after: runs.at(-1).after })
        this.#setFile(name, runs.at(-1).after)
      } else conflicts.push(name)
    }
    return { written, conflicts }
  }

  /** The files that result from `changes` alone. Diverged files keep their current content. */
  replayChanges(changes: Change[]): Record<string, string> {
    const replayed = new Workspace()
    for (const { name, after } of changes) replayed.#setFile(name, after)
    for (const name of this.divergedFiles) replayed.#setFile(name, this.files[name])
    return replayed.files
  }

  #setFile(name: string, content?: string) {
    if (content === undefined) delete this.files[name]
    else this.files[name] = content
  }
}
