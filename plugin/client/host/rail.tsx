/**
 * The host sorts its turn rail by turn number, but a take regenerated in place has a higher number than the turns below
 * it.
 */

import { cloneElement, isValidElement, type ReactElement, type ReactNode, useMemo } from 'react'
import type { WrapperProps } from './slots.tsx'
import type { ChatViewProps, RailItem } from './types.ts'

type Rail = ReactElement<{ items: readonly RailItem[] }>

function isRail(child: ReactNode): child is Rail {
  return isValidElement<{ items?: unknown }>(child) && Array.isArray(child.props.items) && 'onNavigate' in child.props
}

/** Calls `Stock` and sorts the rail in its result by `order`. A result of any other shape is returned unchanged. */
export function WithRailInOrder({ Stock, props, order }: WrapperProps<ChatViewProps> & { order: readonly unknown[] }) {
  const isFunctionComponent = typeof Stock === 'function' && !Stock.prototype?.isReactComponent
  const frame = isFunctionComponent ? (Stock as (props: ChatViewProps) => ReactNode)(props) : <Stock {...props} />
  const children = isValidElement<{ children?: ReactNode }>(frame) ? frame.props.children : undefined
  const rail = Array.isArray(children) ? children.find(isRail) : undefined
  const railItems = rail?.props.items
  const items = useMemo(() => {
    const indexes = new Map(order.map((line, index) => [line, index]))
    return railItems?.toSorted((left, right) => (indexes.get(left.turn) ?? 0) - (indexes.get(right.turn) ?? 0))
  }, [railItems, order])
  if (!isValidElement(frame) || !Array.isArray(children)) return frame
  return cloneElement(
    frame,
    {},
    ...children.map((child) => (rail && child === rail ? cloneElement(rail, { items }) : child)),
  )
}
