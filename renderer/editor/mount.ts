import { editor, KeyCode } from 'monaco-editor/editor';
import type { Cell } from '../../core/notebook/format.ts';
import { editNeighbour, focusCell } from '../notebook/selection.ts';
import type { Caret, EditorHandle } from './handles.ts';
import { modelOf, rangeOf } from './models.ts';

const LINE_HEIGHT = 20;
const PADDING = 10;

/** A longer cell scrolls inside itself, so that Monaco draws only the lines in view. Keep in step with `.static-code`. */
const MAX_HEIGHT = 40 * LINE_HEIGHT + 2 * PADDING;

const PLACEHOLDERS: Record<Cell['kind'], string> = {
  sql: 'Write SQL, then press Shift+Enter',
  duckdb: 'Write DuckDB’s own SQL, then press Shift+Enter',
  markdown: 'Write Markdown, then press Shift+Enter',
  other: '',
};

const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  fontFamily: "'JetBrains Mono Variable', ui-monospace, monospace",
  // Tab indents, so tabbing into an editor would be a trap. Enter is the way in.
  tabIndex: -1,
  fontSize: 13,
  lineHeight: LINE_HEIGHT,
  padding: { top: PADDING, bottom: PADDING },
  lineNumbers: 'off',
  lineDecorationsWidth: 14,
  glyphMargin: false,
  folding: false,
  minimap: { enabled: false },
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  renderLineHighlight: 'none',
  guides: { indentation: false },
  matchBrackets: 'near',
  wordWrap: 'on',
  wrappingIndent: 'indent',
  scrollBeyondLastLine: false,
  scrollbar: { alwaysConsumeMouseWheel: false, useShadows: false, verticalScrollbarSize: 8 },
  fixedOverflowWidgets: true,
  find: { addExtraSpaceOnTop: false },
  wordBasedSuggestions: 'off',
  // Enter ends a line of SQL far more often than it picks a word.
  acceptSuggestionOnEnter: 'off',
  quickSuggestions: { other: 'on', strings: 'on', comments: 'off' },
  // The list is drawn after the key that asks for it, and not in the same frame.
  quickSuggestionsDelay: 50,
  suggestFontSize: 12,
  suggestLineHeight: 24,
};

const NOTHING_OPEN =
  'editorTextFocus && !suggestWidgetVisible && !findWidgetVisible && !editorHasSelection && !editorHasMultipleSelections && !inSnippetMode';

/** Puts an editor for the cell in `host`, which takes its height from the text. */
export function mountEditor(host: HTMLElement, cell: Cell): EditorHandle {
  const entry = modelOf(cell);
  const { model } = entry;
  let width = host.clientWidth;
  const view = editor.create(host, {
    ...OPTIONS,
    model,
    dimension: { width, height: 0 },
    placeholder: PLACEHOLDERS[cell.kind],
    ariaLabel: 'Cell text. Press Escape to leave it.',
  });
  view.restoreViewState(entry.view);

  function fit() {
    const height = Math.min(view.getContentHeight(), MAX_HEIGHT);
    host.style.height = `${height}px`;
    view.layout({ width, height });
  }
  const resizing = new ResizeObserver(([box]) => {
    if (box!.contentRect.width === width) return;
    width = box!.contentRect.width;
    fit();
  });
  resizing.observe(host);
  view.onDidContentSizeChange(({ contentHeightChanged }) => contentHeightChanged && fit());
  fit();

  const actions = addCellKeys(view, cell.id);
  view.onDidChangeCursorPosition(({ source }) => source === 'keyboard' && revealCaret(host));

  function place(caret: Caret) {
    if (caret === 'kept') return;
    const clicked = 'x' in caret && view.getTargetAtClientPoint(caret.x, caret.y)?.position;
    if (clicked) view.setPosition(clicked);
    if ('start' in caret) view.setSelection(rangeOf(model, caret));
    view.revealRange(view.getSelection()!);
  }

  return {
    focus(caret) {
      view.render();
      place(caret);
      view.focus();
      revealCaret(host);
    },
    hasFocus: () => view.hasTextFocus(),
    selection() {
      const range = view.getSelection()!;
      return { start: model.getOffsetAt(range.getStartPosition()), end: model.getOffsetAt(range.getEndPosition()) };
    },
    trigger: (action) => view.trigger('menu', action, undefined),
    dispose() {
      entry.view = view.saveViewState();
      resizing.disconnect();
      for (const action of actions) action.dispose();
      view.dispose();
      host.style.height = '';
    },
  };
}

/** The notebook scrolls, not the editor, so Monaco cannot keep its own caret in view. */
function revealCaret(host: HTMLElement): void {
  requestAnimationFrame(() => host.querySelector('.cursor')?.scrollIntoView({ block: 'nearest' }));
}

/** Escape returns to the cell, and the arrow keys carry on into the next. */
function addCellKeys(view: editor.IStandaloneCodeEditor, id: string) {
  const [atTop, atBottom] = ['atTop', 'atBottom'].map((name) => view.createContextKey<boolean>(name, false));
  view.onKeyDown(({ keyCode }) => {
    if (keyCode !== KeyCode.UpArrow && keyCode !== KeyCode.DownArrow) return;
    const { lineNumber, column } = view.getPosition()!;
    const end = view.getModel()!.getFullModelRange().getEndPosition();
    const top = view.getTopForPosition(lineNumber, column);
    atTop!.set(top === view.getTopForPosition(1, 1));
    atBottom!.set(top === view.getTopForPosition(end.lineNumber, end.column));
  });
  const key = (label: string, code: KeyCode, when: string, run: () => void) =>
    view.addAction({ id: label, label, keybindings: [code], keybindingContext: when, run });
  return [
    key('Leave the cell', KeyCode.Escape, NOTHING_OPEN, () => focusCell(id)),
    key('Edit the cell above', KeyCode.UpArrow, `${NOTHING_OPEN} && atTop`, () => editNeighbour(-1)),
    key('Edit the cell below', KeyCode.DownArrow, `${NOTHING_OPEN} && atBottom`, () => editNeighbour(1)),
  ];
}
