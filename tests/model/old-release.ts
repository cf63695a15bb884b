// The model of release 113af17, under which some sessions start. Its actions moved their target take to the end of the
// path. It restored neither files nor the host's state, and had no Undo.
import { type Action, Conversation, INSTRUCTION, isText, type Take } from './model.ts'

export class OldConversation extends Conversation {
  /** Takes that a summary may cover. That release could not remove them. */
  compacted: number[] = []
  /** Each take that was appended to the path, in order. */
  appendedTakes: number[] = []

  override addQuestion(text: string, image = false): Take {
    this.appendedTakes.push(this.takes.length)
    return super.addQuestion(text, image)
  }

  toCurrentModel(): Conversation {
    return Object.assign(new Conversation(), this)
  }

  override isAllowed(action: Action): boolean {
    const { isFailed, lost, lines } = this.takes[action.take]
    const inPath = this.path.includes(action.take)
    const rules = {
      regenerate: true,
      discard: inPath,
      restore: !inPath || lost !== undefined,
      continue: isFailed && (lost !== undefined || lines.some(isText)),
    }
    return (
      rules[action.route] === true && !this.#listRemovedTakes(action).some((index) => this.compacted.includes(index))
    )
  }

  override applyAction(action: Action): Take {
    const { route } = action
    this.undoStack = []
    const removed = this.#listRemovedTakes(action)
    const retained = this.path.filter((index) => !removed.includes(index))
    const changesBefore = this.listChanges()
    let take = this.takes[action.take]
    if (route === 'regenerate')
      take = this.addTake(take.questionId, action.text ?? take.question.join('\n\n'), take.image)
    this.setPath(route === 'discard' ? retained : [...retained, this.takes.indexOf(take)])
    if (route !== 'discard') this.appendedTakes.push(this.path.at(-1))

    const { questionId } = take
    if (route !== 'discard' && retained.some((index) => this.takes[index].questionId > questionId)) {
      const sortKey = this.questionCount++
      for (const other of this.takes) if (other.questionId === questionId) other.questionId = sortKey
    }
    if (route === 'restore' || route === 'continue') {
      if (take.lost !== undefined) take.lines.push(`assistant: ${take.lost}`)
      Object.assign(take, { lost: undefined, longer: undefined })
    }
    if (route === 'continue') {
      if (take.lines.at(-1) !== INSTRUCTION) take.lines.push(INSTRUCTION)
      take.todos = undefined
    }
    this.todosAreEmptied = route === 'discard' || route === 'restore'
    const moved = new Set(changesBefore).symmetricDifference(new Set(this.listChanges()))
    for (const { name } of moved) this.workspaceModel.divergedFiles.add(name)
    return take
  }

  /** That release did not remove an unanswered instruction. */
  override endTurn() {}

  /** The takes that the action removes or moves. */
  #listRemovedTakes({ route, take, later }: Action): number[] {
    const activeTake = this.path.find((index) => this.takes[index].questionId === this.takes[take].questionId)
    const isLater = (index: number) =>
      this.appendedTakes.lastIndexOf(index) > this.appendedTakes.lastIndexOf(activeTake ?? take)
    return this.path.filter(
      (index) => index === activeTake || (route === 'regenerate' && later === 'drop' && isLater(index)),
    )
  }
}
