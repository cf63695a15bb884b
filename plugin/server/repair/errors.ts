import { ActionError } from '../core.ts'
import type { Note } from './job.ts'

export class UnrepairableLogError extends ActionError {
  /** The defect that prevents the repair. */
  readonly problem: Note

  constructor(problem: Note) {
    super('unsupported', `The log was not repaired: ${problem.message}.`)
    this.problem = problem
  }
}
