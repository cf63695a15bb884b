/** Repair's strings. The exact changes use the log format's terms, and are shown in English under "Details". */

export const NAMESPACE = 'retake-repair'

const en = {
  checking: 'Checking this session’s log…',
  repairable: 'This session can be repaired',
  promise: 'No message is removed, and the old log is kept as a backup. The repair will:',
  repair: 'Repair',
  repairing: 'Repairing…',
  hopeless: 'This session can’t be repaired',
  sound: 'This session needs no repair',
  untouched: 'Its log has not been changed.',
  save: 'Save as Markdown',
  details: 'Details',
  line: 'Line {line}: {message}',
  more: 'and {count} more',
  busy: 'Another DSH has this session open. Quit it and try again.',
  failed: 'That did not work: {message}',
  empty: 'No text in this log can be read.',
  unchecked: 'This session’s log could not be checked',
  retry: 'Try again',

  'change.storage': 'Drop bytes and lines that hold no message, and store the log as DSH does',
  'change.repeated': 'Drop events that were written twice',
  'change.unknown':
    'Have DSH pass over events of a type that it does not know. If you last used this session in a newer DSH, update DSH instead',
  'change.incomplete': 'Fill in what a message, a tool call or a turn lacks',
  'change.misplaced': 'Move events that were written outside their turn back into it',
  'change.open': 'Close a turn, a tool call or a compaction that was left open',
  'change.numbers': 'Renumber turns or steps',
  'change.character': 'Replace half a character that providers reject',
  'change.other': 'Set aside records that DSH rejects and that hold no message',

  'refusal.missing': 'Part of its log is missing or garbled, so a repair could lose messages.',
  'refusal.rivals': 'Two programs wrote different messages to the same place in its log.',
  'refusal.newer': 'A newer DSH may have written it. Update DSH, or turn off a plugin that fails to read it.',
  'refusal.older': 'Its log is in an older format, which dsh-retake does not repair.',
  'refusal.unread': 'Its log is too large, or can’t be read.',
  'refusal.other': 'Its log has a fault that can’t be fixed without changing the conversation.',
}

const zh: typeof en = {
  checking: '正在检查此会话的日志…',
  repairable: '此会话可以修复',
  promise: '不会删除任何消息，原日志会保留为备份。修复将：',
  repair: '修复会话',
  repairing: '正在修复…',
  hopeless: '此会话无法修复',
  sound: '此会话无需修复',
  untouched: '日志未被改动。',
  save: '另存为 Markdown',
  details: '详情',
  line: '第 {line} 行：{message}',
  more: '另有 {count} 项',
  busy: '另一个 DSH 正在使用此会话。请退出后重试。',
  failed: '操作失败：{message}',
  empty: '此日志中没有可读的文字。',
  unchecked: '无法检查此会话的日志',
  retry: '重试',

  'change.storage': '丢弃不含消息的字节和行，并按 DSH 的方式重新存储日志',
  'change.repeated': '丢弃重复写入的事件',
  'change.unknown': '让 DSH 跳过它不认识的事件类型。如果此会话上次是在更新版本的 DSH 中使用的，请改为升级 DSH',
  'change.incomplete': '补全消息、工具调用或轮次缺少的字段',
  'change.misplaced': '把写在轮次之外的事件移回所属轮次',
  'change.open': '结束未正常结束的轮次、工具调用或压缩',
  'change.numbers': '为轮次或步骤重新编号',
  'change.character': '替换模型服务会拒绝的残缺字符',
  'change.other': '搁置被 DSH 拒绝且不含消息的记录',

  'refusal.missing': '日志有一部分缺失或损坏，修复可能丢失消息。',
  'refusal.rivals': '有两个程序在日志的同一位置写入了不同的消息。',
  'refusal.newer': '它可能由更新版本的 DSH 写入。请升级 DSH，或停用读取它时出错的插件。',
  'refusal.older': '日志为旧格式，dsh-retake 不修复旧格式。',
  'refusal.unread': '日志过大或无法读取。',
  'refusal.other': '日志中的错误无法在不改变对话的前提下修复。',
}

export const DICTIONARIES = { en, zh }

export type Key = keyof typeof en
export type Translate = (key: Key, params?: Record<string, string | number>) => string

/** The problem codes for each message key. docs/cli.md explains them. */
const CHANGE_CODES: Partial<Record<Key, string[]>> = {
  'change.storage': ['bad-frame', 'bad-header', 'not-json', 'torn-tail', 'unfinished-line'],
  'change.repeated': ['seq-repeated'],
  'change.unknown': ['unknown-event'],
  'change.incomplete': ['missing-id', 'missing-reason', 'missing-stream', 'retired-source', 'bad-tool-call'],
  'change.misplaced': ['outside-step'],
  'change.open': ['open-turn', 'open-step', 'open-tool-call', 'open-compaction'],
  'change.numbers': ['turn-order', 'step-order'],
  'change.character': ['lone-surrogate'],
}

const ERROR_CODES: Partial<Record<Key, string[]>> = {
  'refusal.missing': ['seq-gap', 'bad-frame', 'bad-header', 'not-json'],
  'refusal.rivals': ['seq-repeated'],
  'refusal.newer': ['newer-format'],
  'refusal.older': ['older-format'],
  'refusal.unread': ['over-limit', 'unreadable'],
}

const findMessageKey = (messageKeys: Partial<Record<Key, string[]>>, code: string) =>
  (Object.keys(messageKeys) as Key[]).find((key) => messageKeys[key]?.includes(code))

export const getChangeKey = (code: string): Key => findMessageKey(CHANGE_CODES, code) ?? 'change.other'
export const getErrorKey = (code: string): Key => findMessageKey(ERROR_CODES, code) ?? 'refusal.other'
