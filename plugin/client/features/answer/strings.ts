import { type Context, type HostKey, type Params, registerDictionaries } from '../../host/index.ts'

const NAMESPACE = 'retake-answer'

const en = {
  'continued.failed': 'Continued after an error',
  'continued.stopped': 'Continued after Stop',
  'continued.cut-off': 'Continued after the output limit',
  'continued.interrupted': 'Continued after an interruption',
  'continued.unanswered': 'Continued after a reply with no answer',
  'continued.often': 'Continued {count} times',
  'ending.failed': 'Failed',
  'ending.stopped': 'Stopped',
  'ending.cut-off': 'Reached the output limit',
  'ending.interrupted': 'Interrupted before it finished',
  'ending.unanswered': 'Ended with reasoning but no answer',
  'ending.because': '{ending}: {cause}',
  'text.stored': 'Kept the text so far',
  'text.kept': 'Kept {count} characters',
  'text.kept.one': 'Kept 1 character',
  'text.kept-later': 'Kept the text so far',
  'text.lost': 'This text was streamed, but the model does not see it',
  'text.withdrawn': 'This text did not fit the model’s window, so the model does not see it',
  'text.rejected': 'The provider rejected a request with this text in it, so the model no longer sees it',
  'text.steps': 'Kept the {count} steps that finished',
  'text.steps.one': 'Kept the step that finished',
  'cause.dropped-call': 'The output limit cut a tool call, so it did not run. Resume asks the model for smaller parts',
  'cause.reasoning-only': 'The model stopped after its reasoning. Resume asks it for the answer',
  'cause.interrupted-call': 'Step {step} was interrupted',
  restarted: 'The answer below starts again without it',
  looped: 'The model repeated itself. It does not see the repetition · {count} characters',
  longer: 'An earlier attempt got further · {count} characters',
  reasoning: 'Reasoning that was not kept · {count} characters',
  loadFailed: 'Part of this answer could not be loaded.',
  reload: 'Try again',
}

const zh: typeof en = {
  'continued.failed': '出错后已继续',
  'continued.stopped': '停止后已继续',
  'continued.cut-off': '达到输出上限后已继续',
  'continued.interrupted': '中断后已继续',
  'continued.unanswered': '未给出回答，已继续',
  'continued.often': '已继续 {count} 次',
  'ending.failed': '出错',
  'ending.stopped': '已停止',
  'ending.cut-off': '达到输出上限',
  'ending.interrupted': '未完成即中断',
  'ending.unanswered': '只有思考，没有回答',
  'ending.because': '{ending}：{cause}',
  'text.stored': '已保留目前的文字',
  'text.kept': '已保留 {count} 个字符',
  'text.kept.one': '已保留 1 个字符',
  'text.kept-later': '已保留目前的文字',
  'text.lost': '这段文字曾经输出，但模型看不到它',
  'text.withdrawn': '这段文字超出了模型的上下文窗口，模型看不到它',
  'text.rejected': '服务商拒绝了包含这段文字的请求，模型已看不到它',
  'text.steps': '已保留完成的 {count} 步',
  'text.steps.one': '已保留完成的 1 步',
  'cause.dropped-call': '工具调用因达到输出上限而被截断，未执行。继续时会让模型分成小段完成',
  'cause.reasoning-only': '模型思考后就停止了。继续时会让它给出回答',
  'cause.interrupted-call': '第 {step} 步被中断',
  restarted: '下面的回答在没有它的情况下重新开始',
  looped: '模型陷入了重复，重复的部分不会发给它 · {count} 个字符',
  longer: '之前的一次尝试写得更多 · {count} 个字符',
  reasoning: '未保留的思考 · {count} 个字符',
  loadFailed: '此回答有一部分未能加载。',
  reload: '重新加载',
}

/** In the app's language, once {@link installStrings} has run. */
export let t: (key: keyof typeof en | HostKey, params?: Params) => string = (key) => key

export function installStrings(ctx: Context) {
  t = registerDictionaries(ctx, NAMESPACE, { en, zh })
}
