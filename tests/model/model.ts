// The reference model: a tree of takes with undo and redo stacks. It shares no code with the core, and has no log. A
// summary is treated as the lines that it replaced, so compaction does not change the model.
import { type Change, reverseChanges, type TakesChange, Workspace } from './workspace.ts'

export const INSTRUCTION = 'user: (continue)'

export interface Take {
  /** The sort key of its question. A path is always sorted by this. */
  questionId: number
  /** The turn numbers that identify it. The first is its id. */
  turns: number[]
  question: string[]
  image: boolean
  /** Its messages, as lines of a dialogue. */
  lines: string[]
  /** Whether it ended without a complete answer. */
  isFailed: boolean
  /** Text that streamed while the bundle was disabled. `longer` is an attempt that is longer than its last text. */
  lost?: string
  longer?: string
  /** The file changes of its tools and subagents. */
  changes: TakesChange[]
  /** The to-do list at its end. */
  todos?: object[]
  /** The `number` of the plan-mode choice that its approved plan ended. */
  approved?: number
  /** The takes from which Edit answer or an Undo derived it, the nearest first. */
  revises?: number[]
  /** For a turn triggered after a later question: the triggering take, with which it is removed and restored. */
  triggeredBy?: number
  /**
   * Its latest removal: the action's number, the previous path, the last turn of each take in that path, and the nearest
   * preceding take removed with it.
   */
  removal?: { action: number; path: number[]; lastTurns: number[]; with?: number }
}

export interface Action {
  route: 'regenerate' | 'continue' | 'discard' | 'restore' | 'revise' | 'undo' | 'redo' | 'branch'
  take: number
  later?: 'keep' | 'drop'
  text?: string
  hint?: string
  attachments?: []
  /** The takes that the user has selected by paging. */
  browsing?: number[]
}

/** A question, an action or an Undo, with the state that reversing it restores. */
interface Reversible {
  takes: Take[]
  path: number[]
  /** Its own file changes and those of its take's tools. */
  fileChanges: (Change | TakesChange)[]
}

interface PlanChoice {
  number
  active: boolean
  previous?: PlanChoice
}

export const isText = (line?: string) => /^assistant: [^[]/.test(line)
const isThinking = (line?: string) => line?.startsWith('assistant: [thinking]')

export class Conversation {
  /** All takes ever created. Other fields refer to them by index. */
  takes: Take[] = []
  /** The takes in the context, in order. */
  path: number[] = []
  /** The operations that Undo and Redo act on, the next one last. */
  undoStack: Reversible[] = []
  redoStack: { operation: Reversible; undo: Reversible }[] = []
  /** For each triggered take, the take of its question that was removed together with the triggering take. */
  removedWithTrigger: Record<number, number | undefined> = {}
  actions = 0
  questionCount = 0
  /** Shared between forks. */
  workspaceModel = new Workspace()
  /** The files that the latest action wrote, and those that it skipped. */
  written: Change[] = []
  conflicts: string[] = []
  /** The user's latest `/plan` or `/plan off`. */
  planChoice: PlanChoice = { number: 0, active: false }
  /** Whether the last turn was an action of the old release, which emptied the to-do list. */
  todosAreEmptied = false

  clone(workspaceModel = this.workspaceModel.clone()): Conversation {
    return Object.assign(new Conversation(), structuredClone({ ...this }), { workspaceModel })
  }

  listLines(path = this.path): string[] {
    return path.flatMap((index) => this.takes[index].lines)
  }

  /** The path that the provider gets while `take` is being answered. */
  getPathThrough(take: Take): number[] {
    return this.path.filter((index) => this.takes[index].questionId <= take.questionId)
  }

  /** The file changes of the path's takes, oldest first. An edited answer shares its changes with the original. */
  listChanges(): TakesChange[] {
    return this.path.flatMap((index) => this.takes[index].changes).sort((one, other) => one.number - other.number)
  }

  changeFile(take: Take, name: string, content: string | undefined, recorded: boolean) {
    const change = this.workspaceModel.applyChange(name, content, recorded)
    take.changes.push(change)
    this.undoStack.at(-1)?.fileChanges.push(change)
  }

  getTodos(): object[] | null {
    return (!this.todosAreEmptied && this.takes[this.path.at(-1)]?.todos) || null
  }

  isPlanning(path = this.path): boolean {
    const { number, active } = this.planChoice
    return active && !path.some((index) => this.takes[index].approved === number)
  }

  choosePlanMode(active: boolean) {
    this.planChoice = { number: this.planChoice.number + 1, active, previous: this.planChoice }
  }

  forgetPlanChoice() {
    this.planChoice = this.planChoice.previous
  }

  addQuestion(text: string, image = false): Take {
    this.#pushOperation({ ...this.#saveState(), fileChanges: [] })
    this.todosAreEmptied = false
    this.path = [...this.path, this.takes.length]
    return this.addTake(this.questionCount++, text, image)
  }

  /**
   * Adds a turn that a report of `trigger` started. Returns its take, which is the last, since the path is never
   * reordered.
   */
  addTriggeredTurn(trigger: Take): Take {
    const triggeredBy = this.takes.indexOf(trigger)
    if (this.path.at(-1) === triggeredBy) return Object.assign(trigger, { todos: undefined }) // each turn empties the list
    this.path = [...this.path, this.takes.length]
    return Object.assign(this.addTake(this.questionCount++, '', false), { question: [], lines: [], triggeredBy })
  }

  endTurn(take: Take) {
    this.dropUnansweredInstruction(take)
  }

  /** The first release did not remove an unanswered instruction, so a take may still end with one. */
  dropUnansweredInstruction(take: Take) {
    if (take.lines.at(-1) === INSTRUCTION) take.lines.pop()
  }

  isAllowed(action: Action): boolean {
    const take = this.takes[action.take]
    const onScreen = this.#getDisplayedPath(action).includes(action.take)
    const rules = {
      regenerate: () => take.question.length > 0,
      discard: () => onScreen,
      restore: () => this.#getTextToKeep(action) !== undefined || `${this.#getRestoredPath(action)}` !== `${this.path}`,
      continue: () =>
        take.isFailed && (take.lost !== undefined || take.lines.some((line) => line.startsWith('assistant'))),
      revise: () => take.lines.some(isText),
      undo: () => this.undoStack.length > 0,
      redo: () => this.redoStack.length > 0,
    }
    return rules[action.route]()
  }

  /** Applies `action` up to the request that it makes. Returns the take that the request extends. */
  applyAction(action: Action): Take {
    const before = this.#saveState()
    const changesBefore = this.listChanges()
    const { take: index, later } = action
    const screen = this.#getDisplayedPath(action)
    const above = later === 'drop' ? this.#getPrefix(screen, index) : this.#listEarlierTakes(screen, index)
    const below = later === 'drop' ? [] : this.#listLaterTakes(screen, index)
    const insertTake = (take: number) => [
      ...this.#listEarlierTakes(screen, index),
      take,
      ...this.#listLaterTakes(screen, index),
    ]
    const added = this.takes.length
    let take = this.takes[index]

    const setPath = (path: number[]) => this.setPath(path, { actedOn: this.takes[index].questionId })
    if (action.route === 'discard') setPath([...above, ...below])
    if (action.route === 'regenerate') {
      take = this.addTake(take.questionId, action.text ?? take.question.join('\n\n'), take.image && !action.attachments)
      if (action.hint) take.lines.push(`user: ${action.hint}`)
      setPath([...above, added, ...below])
    }
    if (action.route === 'restore') {
      const [path, kept] = [this.#getRestoredPath(action), this.#getTextToKeep(action)]
      if (kept !== undefined) {
        if (take.lost === undefined) take.lines.pop()
        take.lines.push(`assistant: ${kept}`)
        Object.assign(take, { lost: undefined, longer: undefined })
      }
      setPath(path)
    }
    if (action.route === 'continue') {
      if (take.lost !== undefined) take.lines.push(`assistant: ${take.lost}`)
      Object.assign(take, { lost: undefined, longer: undefined })
      this.dropUnansweredInstruction(take)
      if (isText(take.lines.at(-1))) take.lines.push(INSTRUCTION)
      setPath(insertTake(index))
    }
    if (action.route === 'revise') {
      take = { ...structuredClone(take), turns: [], lost: undefined, longer: undefined, removal: undefined }
      Object.assign(take, { revises: [index, ...(take.revises ?? [])], triggeredBy: undefined })
      this.dropUnansweredInstruction(take)
      const last = take.lines.findLastIndex(isText)
      let first = last
      // Remove each part of a continued answer, with its reasoning. The first release also sent the instruction after
      // tool results, where it joins no parts.
      const isJoined = () => take.lines[first - 1] === INSTRUCTION && isText(take.lines[first - 2])
      while (isThinking(take.lines[first - 1]) || isJoined()) first -= isJoined() ? 2 : 1
      take.lines.splice(first, last - first + 1, `assistant: ${action.text}`)
      this.takes.push(take)
      setPath(insertTake(added))
    }
    if (action.route === 'undo') {
      const operation = this.undoStack.pop()
      this.#splitTakes(operation.takes)
      this.redoStack.push({ operation, undo: { ...before, fileChanges: this.#reverseOperation(operation) } })
    } else if (action.route === 'redo') {
      const { operation, undo } = this.redoStack.pop()
      this.#mergeTakes(undo.takes.length)
      this.#reverseOperation(undo)
      this.undoStack.push(operation)
    } else this.#pushOperation({ ...before, fileChanges: this.#writeFiles(this.#listChangesSince(changesBefore)) })
    this.todosAreEmptied = false
    return take
  }

  /** Adds a turn that ended before it added a message. Undoing it changes nothing. */
  addEmptyTurn() {
    this.undoStack.push({ ...this.#saveState(), fileChanges: [] })
  }

  /** For an Undo to `earlierTakes`: the turns that a take has gained since then identify a separate take. */
  #splitTakes(earlierTakes: Take[]) {
    for (const [index, shorter] of earlierTakes.entries()) {
      const longer = this.takes[index]
      const turns = longer.turns.slice(shorter.turns.length)
      if (turns.length === 0) continue
      this.takes[index] = structuredClone(shorter)
      this.takes.push({ ...longer, turns, revises: [index, ...(longer.revises ?? [])], triggeredBy: undefined })
      this.#replaceIndex(index, this.takes.length - 1, turns[0])
    }
  }

  /** For a Redo: reverses `#splitTakes`, which leaves `takeCount` takes. */
  #mergeTakes(takeCount: number) {
    while (this.takes.length > takeCount) {
      const { revises, turns } = this.takes.pop()
      this.#replaceIndex(this.takes.length, revises[0], turns[0])
    }
  }

  /** Replaces `oldIndex` in the path, and in each earlier path in which that take had reached `turn`. */
  #replaceIndex(oldIndex: number, newIndex: number, turn: number) {
    const replaceIndex = (index?: number) => (index === oldIndex ? newIndex : index)
    this.path = this.path.map(replaceIndex)
    for (const take of this.takes) {
      const { removal } = take
      if (removal?.lastTurns[removal.path.indexOf(oldIndex)] >= turn)
        take.removal = { ...removal, path: removal.path.map(replaceIndex), with: replaceIndex(removal.with) }
    }
  }

  #saveState() {
    return structuredClone({ takes: this.takes, path: this.path })
  }

  #pushOperation(operation: Reversible) {
    this.undoStack.push(operation)
    this.redoStack = []
  }

  /** Returns the file changes that it made. */
  #reverseOperation({ takes, path, fileChanges }: Reversible): Change[] {
    for (const index of path)
      this.takes[index] = { ...structuredClone(takes[index]), removal: this.takes[index].removal }
    this.setPath(path, { exactly: true })
    const isRecorded = (change: Change | TakesChange) => !('recorded' in change) || change.recorded
    for (const change of fileChanges) if (!isRecorded(change)) this.workspaceModel.divergedFiles.add(change.name)
    return this.#writeFiles(reverseChanges(fileChanges.filter(isRecorded)))
  }

  /** Applies `changes` to the workspace. Returns those that it wrote. */
  #writeFiles(changes: Change[]): Change[] {
    Object.assign(this, this.workspaceModel.applyChanges(changes))
    return [...this.written]
  }

  /** The lines of a fork that ends with `take`. */
  getBranchLines({ take }: Action): string[] {
    const path = this.clone().#applyTriggers([...this.#getPrefix(this.path, take), take], this.takes[take].questionId)
    return this.listLines([...this.#listEarlierTakes(path, take), take])
  }

  addTake(questionId: number, text: string, image: boolean): Take {
    const lines = [...(image ? ['user: [image]'] : []), `user: ${text}`]
    this.takes.push({ questionId, turns: [], question: [text], image, lines, isFailed: true, changes: [] })
    return this.takes.at(-1)
  }

  setPath(target: number[], { exactly = false, actedOn = -1 } = {}) {
    const adjusted = this.#applyTriggers(target, actedOn)
    const path = exactly ? target : adjusted
    this.actions++
    const removed = this.path.filter((index) => !path.includes(index))
    const lastTurns = this.path.map((index) => this.takes[index].turns.at(-1))
    for (const [position, index] of removed.entries()) {
      this.takes[index].removal = { action: this.actions, path: this.path, lastTurns, with: removed[position - 1] }
    }
    this.path = path
  }

  /** Adds or removes triggered takes together with their triggering takes. The question `actedOn` is not adjusted. */
  #applyTriggers(target: number[], actedOn: number): number[] {
    let path = target
    for (const [index, { triggeredBy, questionId }] of this.takes.entries()) {
      if (triggeredBy === undefined) continue
      const isTrigger = (take: number) => take === triggeredBy || this.takes[take].revises?.includes(triggeredBy)
      const [had, has] = [this.path.some(isTrigger), path.some(isTrigger)]
      const others = path.filter((take) => this.takes[take].questionId !== questionId)
      if (had && !has) {
        this.removedWithTrigger[index] = this.path.find((take) => this.takes[take].questionId === questionId)
        if (questionId !== actedOn) path = others
      }
      if (questionId !== actedOn && !had && has && this.removedWithTrigger[index] !== undefined)
        path = this.#sortPath([...others, this.removedWithTrigger[index]])
    }
    return path
  }

  /** The changes that were removed from the path, reversed, followed by those that were added. */
  #listChangesSince(before: TakesChange[]): Change[] {
    const isAbsentFrom = (others: TakesChange[]) => (change) => !others.some(({ number }) => number === change.number)
    const [removed, added] = [
      before.filter(isAbsentFrom(this.listChanges())),
      this.listChanges().filter(isAbsentFrom(before)),
    ]
    for (const { name, recorded } of [...removed, ...added]) if (!recorded) this.workspaceModel.divergedFiles.add(name)
    const isRecorded = ({ recorded }: TakesChange) => recorded
    return [...reverseChanges(removed.filter(isRecorded)), ...added.filter(isRecorded)]
  }

  #listEarlierTakes(path: number[], take: number) {
    return path.filter((index) => this.takes[index].questionId < this.takes[take].questionId)
  }

  #listLaterTakes(path: number[], take: number) {
    return path.filter((index) => this.takes[index].questionId > this.takes[take].questionId)
  }

  #hasQuestion(path: number[], take: number) {
    return path.some((index) => this.takes[index].questionId === this.takes[take].questionId)
  }

  /** The takes that precede `take`, including earlier takes that were removed together with its question. */
  #getPrefix(path: number[], take: number): number[] {
    const needed = []
    let first = take
    while (!this.#hasQuestion(path, first)) {
      const removals = this.takes.filter(
        ({ questionId, removal }) => removal && questionId === this.takes[first].questionId,
      )
      const { removal } = removals.toSorted((one, other) => one.removal.action - other.removal.action).at(-1) ?? {}
      if (
        removal?.with === undefined ||
        this.path.includes(removal.with) ||
        this.takes[removal.with].removal.action !== removal.action ||
        this.takes[removal.with].questionId > this.takes[first].questionId
      )
        break
      first = removal.with
      needed.push(first)
    }
    const previousPath = needed.length > 0 ? this.takes[first].removal.path : []
    const retained = this.#listEarlierTakes(this.#listLaterTakes(path, first), take).filter(
      (index) => previousPath.includes(index) && !this.#hasQuestion(needed, index),
    )
    return this.#sortPath([...this.#listEarlierTakes(path, first), ...needed, ...retained])
  }

  #sortPath(path: number[]) {
    return path.toSorted((one, other) => this.takes[one].questionId - this.takes[other].questionId)
  }

  #switchBranch(path: number[], take: number): number[] {
    if (path.includes(take)) return path
    const previousPath = this.path.includes(take) ? this.path : this.takes[take].removal.path
    return [...this.#getPrefix(path, take), take, ...this.#sortPath(this.#listLaterTakes(previousPath, take))]
  }

  #getDisplayedPath({ browsing = [] }: Action): number[] {
    return browsing.reduce((path, take) => this.#switchBranch(path, take), this.path)
  }

  #getRestoredPath(action: Action): number[] {
    const [screen, { take }] = [this.#getDisplayedPath(action), action]
    return action.later === 'drop'
      ? this.#switchBranch(screen, take)
      : [...this.#listEarlierTakes(screen, take), take, ...this.#listLaterTakes(screen, take)]
  }

  /** The uncommitted text that a restore appends to the context. */
  #getTextToKeep(action: Action): string | undefined {
    const { lost, longer } = this.takes[action.take]
    return (
      lost ?? (action.later !== 'drop' && this.#getDisplayedPath(action).includes(action.take) ? longer : undefined)
    )
  }
}
