import type { Span } from '../../../../errors/error.ts';
import { duckText } from '../../../../local/spelling.ts';
import { STRING, VARIANT } from '../../../../sql/types.ts';
import { named, once } from '../bind.ts';
import { cast } from '../casts/cast.ts';
import { typeLabel, typeMismatch, unsupported } from '../errors.ts';
import { raise } from '../raise.ts';
import type { Typed } from '../typed.ts';
import { joinTexts, nullIf } from './define.ts';
import { duckPath, isWildcard, type Step } from './json/paths.ts';
import { pinNumbers, readableJson, textAt, textsAt, valueText } from './json/text.ts';
import { usualTextAt } from './json/usual.ts';
import { filterList, mapList } from './lists.ts';
import { variantAt } from './variants.ts';

function looseKey(json: string, key: string, span: Span): string {
  const names = filterList(`json_keys(${json})`, (name) => `lower(${name}) = ${duckText(key.toLowerCase())}`);
  const failure = raise(
    'ambiguous-column',
    span,
    [`The JSON has more than one key named ${key}, in different letter case.`],
    `Write ['${key}'] to match the letter case.`,
  );
  return named(names, (found) => {
    const pointer = /[~/]/.test(key) ? `replace(replace(${found}[1], '~', '~0'), '/', '~1')` : `${found}[1]`;
    return `CASE WHEN list_unique(${found}) > 1 THEN ${failure} ELSE ${textAt(json, `'/' || ${pointer}`)} END`;
  });
}

function follow(json: string, [step, ...rest]: readonly Step[], span: Span): string {
  if (!step) return json;
  if (isWildcard(step))
    return named(json, (list) => {
      const items = mapList(textsAt(list, "'$[*]'"), (item) => `coalesce(${follow(item, rest, span)}, 'null')`);
      return `CASE WHEN json_type(${list}) = 'ARRAY' THEN '[' || ${joinTexts(items, "','")} || ']' END`;
    });
  return follow(
    'key' in step && !step.exact
      ? named(json, (object) => looseKey(object, step.key, span))
      : textAt(json, duckPath([step])),
    rest,
    span,
  );
}

/** `value:a.b[0]`. On text it gives text, and a key outside brackets matches in any letter case. On a variant it gives a variant. */
export function jsonPath(value: Typed, steps: readonly Step[], span: Span): Typed {
  const wildcards = steps.filter(isWildcard).length;
  if (value.type.kind === 'variant') {
    if (wildcards > 0) throw unsupported('[*] on a VARIANT', span);
    return { ...variantAt(value, duckPath(steps), VARIANT, false), span };
  }
  if (value.type.kind !== 'string' && value.type.kind !== 'void')
    throw typeMismatch(
      `A colon reads JSON from a STRING or a VARIANT, not from ${typeLabel(value.type)}.`,
      span,
      "Write a dot before a struct's field.",
    );
  if (wildcards > 1) throw unsupported('A path with two [*]', span);
  const sql = once([cast(value, STRING)], (text) => {
    const json = pinNumbers(readableJson(text.sql, { singleQuotes: true, rawLineBreaks: true }));
    return usualTextAt(text.sql, steps, named(nullIf(follow(json, steps, span), "'null'"), valueText));
  });
  return { sql, type: STRING, span };
}
