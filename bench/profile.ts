// The bundle's share of a CPU profile of the host, which must have loaded meter.js.
import fs from 'node:fs'
import type { Profiler } from 'node:inspector'
import path from 'node:path'
import type { Host } from '../tests/harness/index.ts'

const isBundleUrl = (url: string) => url.includes('/dsh-retake/lib/')
const isHostUrl = (url: string) => url.includes('/snapshot/')

/** If BENCH_PROFILES is set, the profile is saved in that directory. */
async function recordProfile(
  host: Host,
  name: string,
  work: () => Promise<unknown>,
): Promise<Required<Profiler.Profile>> {
  await host.postJson('/api/meter/startProfiler', {})
  await work()
  const profile = await host.postJson('/api/meter/stopProfiler', {})
  const directory = process.env.BENCH_PROFILES
  if (directory) fs.writeFileSync(path.join(directory, `${name}.cpuprofile`), JSON.stringify(profile))
  return profile
}

/**
 * Returns each sample's duration in ms, or 0 if it is outside the bundle and its callees. A frame that matches
 * `isExcludedUrl` ends the attribution.
 */
function getBundleSampleTimes(profile: Required<Profiler.Profile>, isExcludedUrl: (url: string) => boolean): number[] {
  const nodes = new Map(profile.nodes.map((node) => [node.id, node]))
  const bundleNodeIds = new Set<number>()
  const visitNode = (id: number, hasBundleCaller: boolean) => {
    const { callFrame, children = [] } = nodes.get(id) as Profiler.ProfileNode
    const isAttributed = isBundleUrl(callFrame.url) || (hasBundleCaller && !isExcludedUrl(callFrame.url))
    if (isAttributed) bundleNodeIds.add(id)
    for (const child of children) visitNode(child, isAttributed)
  }
  visitNode(1, false)
  return profile.samples.map((id, index) =>
    bundleNodeIds.has(id) ? Math.max(profile.timeDeltas[index] ?? 0, 1) / 1000 : 0,
  )
}

/**
 * Returns the milliseconds that `work` spends in the bundle. This includes the wasm, built-ins and Node modules that it
 * calls, and excludes the host's functions.
 */
export async function measureBundleTime(
  { host }: { host: Host },
  name: string,
  work: () => Promise<unknown>,
): Promise<number> {
  return getBundleSampleTimes(await recordProfile(host, name, work), isHostUrl).reduce((sum, ms) => sum + ms, 0)
}

/** Returns the longest contiguous time in the bundle and all its callees, in milliseconds. */
export async function measureLongestBundleRun(host: Host, name: string, work: () => Promise<unknown>): Promise<number> {
  let [longest, run] = [0, 0]
  for (const ms of getBundleSampleTimes(await recordProfile(host, name, work), () => false)) {
    run = ms > 0 ? run + ms : 0
    longest = Math.max(longest, run)
  }
  return longest
}
