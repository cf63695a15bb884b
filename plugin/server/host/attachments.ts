/** Reads a file that the user attached to a question. */
import { buffer } from 'node:stream/consumers'
import { MissingApiError } from './evidence.ts'
import type { Context } from './types.ts'

interface FileBlock {
  type: 'file'
  attachment: { bytes: number }
}

interface Attachments {
  readFileStream?(attachment: FileBlock['attachment']): AsyncIterable<Uint8Array>
}

export const isFileBlock = (block: unknown): block is FileBlock => (block as FileBlock | undefined)?.type === 'file'

export function readAttachedFile(ctx: Context, { attachment }: FileBlock): Promise<Buffer> {
  const attachments = ctx.get('attachments' as never) as Attachments | undefined
  if (!attachments?.readFileStream) throw new MissingApiError('attachments.readFileStream')
  return buffer(attachments.readFileStream(attachment))
}
