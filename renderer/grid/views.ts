import { useMemo } from 'react';
import { create } from 'zustand';
import type { RowView } from '../../core/server/row-view.ts';
import type { Output } from '../runs/state.ts';

const useViews = create<Record<Output['key'], RowView | undefined>>(() => ({}));

/** How a result's grid sorts and filters it. */
export function useRowView({ key, columns }: Output): RowView {
  const plain = useMemo(() => ({ names: columns.map(({ name }) => name), sort: [], filters: [] }), [columns]);
  return useViews((views) => views[key]) ?? plain;
}

export const setRowView = ({ key }: Output, view: RowView): void => useViews.setState({ [key]: view });
