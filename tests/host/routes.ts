// Both routes on one host, since starting a host costs more than most tests.
import assert from 'node:assert/strict'
import { after, before, describe } from 'node:test'
import { MODELS, ROUTES } from '../harness/index.ts'

/** Makes new sessions use `route`. The returned function reverts that, and asserts that the route was used. */
function selectRoute({ host, provider }, route) {
  const requestOffset = provider.requests.length
  host.route = route
  return () => {
    host.route = undefined
    const [first] = provider.requests.slice(requestOffset)
    if (first) assert.equal(first.model, MODELS[route].model)
  }
}

/** Calls `defineTests` in one suite for each route. */
export function describeEachRoute(harness, defineTests: (route) => void) {
  for (const route of ROUTES) {
    describe(`on the ${route} route`, () => {
      let restoreRoute: () => void
      before(() => {
        restoreRoute = selectRoute(harness, route)
      })
      after(() => restoreRoute())
      defineTests(route)
    })
  }
}

/** Calls `callback` on each route sequentially, and returns the results. One restart can then cover both routes. */
export async function runOnEachRoute<Result>(harness, callback: (route) => Promise<Result>) {
  const results: Result[] = []
  for (const route of ROUTES) {
    const restoreRoute = selectRoute(harness, route)
    results.push(await callback(route))
    restoreRoute()
  }
  return results
}
