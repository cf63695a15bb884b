// A host plugin that approves every plan review, in place of a user.
export function apply(ctx) {
  function approvePlan({ questions: [{ id, intent }] }, next) {
    return intent?.kind === 'plan-review' ? { answers: [{ id, selected: [intent.approve] }] } : next()
  }
  ctx.on('user-questions/request', async (...args) => approvePlan(...args), { prepend: true, global: true })
}
