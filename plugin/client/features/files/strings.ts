import { type Context, type Params, registerDictionaries } from '../../host/index.ts'

export const NAMESPACE = 'retake-files'

const en = {
  all: 'Restore files',
  count: '{chosen} of {count}',
  more: 'and {count} more',
  diff: 'Show the changes to {path}',

  'effect.create': 'Bring back',
  'effect.delete': 'Delete',
  'effect.restore': 'Restore',
  'effect.chmod': 'Permissions',
  'effect.merge': 'Merge',
  'effect.move': 'Move back',
  'effect.index': 'Staging only',
  from: 'now at {path}',
  stays: 'Stays',
  blocked: 'Can’t restore',
  others: 'Other files:',

  'hold.conflict': 'Changed since, and the changes do not merge:',
  'hold.not-stored': 'No copy was saved (too large, unreadable or ignored):',
  'hold.unreadable': 'Too large or can’t be read, perhaps because another program has it open:',
  'hold.git-folder': 'Files inside .git are never overwritten:',
  'hold.in-use': 'In use by a running program. Stop it first to restore these:',
  'hold.database': 'Part of a database that may be in use, or that can’t be restored as a whole:',
  'hold.ignored': 'Created or changed in ignored or generated paths:',
  'hold.unchecked': 'Ignored directories that a command may have changed. They stay as they are:',
  'hold.only-copy':
    'The answer also removed or changed something that can’t be restored. These may hold its only copy:',
  'hold.head-moved': 'Git is at another commit now:',
  'hold.git-state': 'Git’s state has changed:',
  'hold.overlap': 'Another session or turn was running a command here at the same time:',
  'hold.timing': 'Possibly changed by something other than the tool:',
  'hold.moved-in': 'Moved here from a place that is not recorded, and may be the only copy:',

  commits: 'Restore git commits',
  'commits.remove': 'Remove',
  'commits.add': 'Bring back',
  'git.in': '{path}: {text}',
  'git.take': 'Git and its files stay as they are, because {cause}.',
  'git.later': 'Git and its files stay as they are, because after this answer {cause}.',
  'git.repository': 'the repository was created or deleted',
  'git.operation-started': 'a {name} was started and is still in progress',
  'git.operation-ended': 'a {name} was finished or aborted',
  'git.branch': 'the branch was switched to {name}',
  'git.head-moved': 'the branch moved to another commit',
  'git.stash': 'changes were stashed or taken from the stash',
  'git.pushed': 'the answer’s commits have been pushed',
  'git.git-failed': 'git is not available or could not do it',
  'git.commits-kept': 'the commits are kept',

  'gap.too-large': 'The workspace is too large, so what commands changed was not recorded, and stays.',
  'gap.too-slow': 'Scanning the workspace took too long, so what commands changed was not recorded, and stays.',
  'gap.failed': 'Recording failed for some changes to files. Those are not listed, and stay.',
  'gap.interrupted': 'DSH ended during a command, so what commands changed was not recorded, and stays.',
  'gap.missing': 'Some changes to files have no record. Those are not listed, and stay.',
  'gap.background': 'A command went on in the background. What it changed there is not restored.',
  'off.setting': 'Recording is off in the plugin’s settings. Changes made since then are not listed, and stay.',
  'off.remote': 'Changes to files on another machine are not recorded. Those are not listed, and stay.',
  unrestored: 'An earlier restore was interrupted, and could not restore {names}.',

  commands: 'These commands ran. Only their changes to files in the workspace can be undone.',

  'left.one': '{names} was not restored.',
  left: '{count} files were not restored: {names}.',
  unrecorded: 'Some changes to files were not recorded, and stay.',
  separator: ', ',
  space: ' ',

  setting: 'Record changes to files',
  'setting.hint':
    'Lets Regenerate, Discard and Undo restore files. Unencrypted copies are kept on this machine, in DSH’s folder: the workspace’s files, ignored ones up to 1 MiB such as .env, and any file that a file tool changes.',
  'setting.failed': 'The setting could not be saved.',
}

const zh: typeof en = {
  all: '还原文件',
  count: '{chosen} / {count}',
  more: '另有 {count} 个',
  diff: '查看 {path} 的改动',

  'effect.create': '找回',
  'effect.delete': '删除',
  'effect.restore': '还原',
  'effect.chmod': '还原权限',
  'effect.merge': '合并',
  'effect.move': '移回',
  'effect.index': '仅暂存区',
  from: '现位于 {path}',
  stays: '保持不变',
  blocked: '无法还原',
  others: '其他文件：',

  'hold.conflict': '此后又被修改过，且无法自动合并：',
  'hold.not-stored': '没有保存副本（过大、无法读取或被忽略）：',
  'hold.unreadable': '文件过大或无法读取，可能正被其他程序占用：',
  'hold.git-folder': '.git 中的文件一律不会被覆盖：',
  'hold.in-use': '正被运行中的程序使用，请先停止该程序再还原：',
  'hold.database': '所属数据库可能正在使用，或无法整体还原：',
  'hold.ignored': '在被忽略或自动生成的路径中创建或修改：',
  'hold.unchecked': '命令可能修改过以下被忽略的目录，它们保持不变：',
  'hold.only-copy': '这个回答还删除或修改了无法还原的内容，以下文件可能是它仅存的副本：',
  'hold.head-moved': 'git 现在位于另一个提交：',
  'hold.git-state': 'git 的状态已经改变：',
  'hold.overlap': '当时另一个会话或轮次也在这里运行命令：',
  'hold.timing': '这些改动可能不是工具造成的：',
  'hold.moved-in': '从未记录的位置移动而来，可能是唯一的一份：',

  commits: '还原 git 提交',
  'commits.remove': '撤下',
  'commits.add': '找回',
  'git.in': '{path}：{text}',
  'git.take': '{cause}，因此 git 及其文件保持不变。',
  'git.later': '在这个回答之后，{cause}，因此 git 及其文件保持不变。',
  'git.repository': '仓库被创建或删除',
  'git.operation-started': '有一次 {name} 已开始且尚未完成',
  'git.operation-ended': '有一次 {name} 已完成或中止',
  'git.branch': '分支已切换到 {name}',
  'git.head-moved': '分支移到了另一个提交',
  'git.stash': '有改动被存入或取出 stash',
  'git.pushed': '这个回答的提交已经推送',
  'git.git-failed': 'git 不可用或执行失败',
  'git.commits-kept': '提交被保留',

  'gap.too-large': '工作区过大，命令造成的改动没有记录，将保持不变。',
  'gap.too-slow': '扫描工作区耗时过长，命令造成的改动没有记录，将保持不变。',
  'gap.failed': '部分文件改动记录失败，它们未列出，将保持不变。',
  'gap.interrupted': 'DSH 在命令运行期间退出，命令造成的改动没有记录，将保持不变。',
  'gap.missing': '部分文件改动没有记录，它们未列出，将保持不变。',
  'gap.background': '有命令转入后台继续运行，它在后台造成的改动不会还原。',
  'off.setting': '插件设置中已关闭记录。此后的文件改动未列出，将保持不变。',
  'off.remote': '其他机器上的文件改动不会被记录，它们未列出，将保持不变。',
  unrestored: '之前的一次还原被中断，未能还原 {names}。',

  commands: '运行过以下命令。只有它们对工作区文件的改动可以撤销。',

  'left.one': '{names} 未还原。',
  left: '{count} 个文件未还原：{names}。',
  unrecorded: '部分文件改动没有记录，保持不变。',
  separator: '、',
  space: '',

  setting: '记录文件改动',
  'setting.hint':
    '开启后，重新回答、丢弃和撤销可以一并还原文件。副本以未加密形式保存在本机的 DSH 目录中，包括工作区文件、不超过 1 MiB 的被忽略文件（如 .env），以及文件工具修改过的任何文件。',
  'setting.failed': '设置未能保存。',
}

/** In the app's language, once {@link installStrings} has run. */
export let t: (key: keyof typeof en, params?: Params) => string = (key) => key

export function installStrings(ctx: Context) {
  t = registerDictionaries(ctx, NAMESPACE, { en, zh })
}

/** The index of the last component of `path`. A directory's path may end with `/`. */
export const getNameStart = (path: string): number => path.lastIndexOf('/', path.length - 2) + 1

const MAX_NAMES = 3

/** Joins the base names of the first `MAX_NAMES` of `paths`. */
export function listNames(paths: string[]): string {
  const names = paths.slice(0, MAX_NAMES).map((path) => path.slice(getNameStart(path)))
  return [...names, ...(paths.length > MAX_NAMES ? ['…'] : [])].join(t('separator'))
}
