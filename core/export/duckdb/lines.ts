const WIDTH = 120;
/** Quoted text, a bracket, white space, or a run of anything else. */
const PIECES = /'[^']*'|"[^"]*"|[()]|\s+|[^\s'"()]+/g;
const QUERY = /^(SELECT|FROM|WITH)\b/;
const CLAUSE =
  /^(FROM|WHERE|GROUP BY|HAVING|QUALIFY|ORDER BY|UNION|MERGE INTO|USING|WHEN (NOT )?MATCHED|(INNER|LEFT|RIGHT|FULL|CROSS|SEMI|ANTI) JOIN)\b/;

/** A translated statement, laid out for reading: a clause a line, and subqueries indented. Only white space changes. */
export function inLines(statement: string): string {
  /** For each open bracket, whether it holds a query. */
  const open: boolean[] = [];
  const pieces = [...statement.matchAll(PIECES)];
  const lines = [''];
  const breakLine = (extra = 0): number => lines.push('  '.repeat(open.filter(Boolean).length + extra));
  for (const [at, { 0: piece, index }] of pieces.entries()) {
    const next = statement.slice(index + piece.length, index + piece.length + 20);
    const isSpace = piece.trim() === '';
    const line = lines.at(-1)!;
    if (isSpace && (line.trim() === '' || (next.startsWith(')') && open.at(-1)))) continue;
    if (piece === ')' && open.pop()) breakLine();
    if (isSpace && open.at(-1) !== false && CLAUSE.test(next) && !/(DISTINCT|DELETE)$/.test(line)) breakLine();
    else if (isSpace && line.length + (pieces[at + 1]?.[0].length ?? 0) > WIDTH - 10 && !line.endsWith(' AS'))
      breakLine(1);
    else lines.push(lines.pop()! + (isSpace ? ' ' : piece));
    if (piece === '(' && open[open.push(QUERY.test(next)) - 1]) breakLine();
  }
  return lines.join('\n');
}
