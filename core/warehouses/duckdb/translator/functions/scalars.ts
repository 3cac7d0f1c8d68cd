import { ARRAYS } from './arrays.ts';
import { BITS } from './bits.ts';
import { DATE_ARITHMETIC } from './date-arithmetic.ts';
import { DATE_MAKING } from './date-making.ts';
import { DATE_PARTS } from './date-parts.ts';
import { DATE_TEXT } from './date-text.ts';
import { ENCODINGS } from './encodings.ts';
import { FORMATTING } from './formatting.ts';
import { FROM_CSV } from './from-csv.ts';
import { HASHES } from './hashes.ts';
import { HIGHER_ORDER } from './higher-order.ts';
import { JSON_FUNCTIONS } from './json.ts';
import { LETTER_CASE } from './letter-case.ts';
import { CASTS, LOGIC } from './logic.ts';
import { MAPS } from './maps.ts';
import { NUMBER_PATTERNS } from './number-patterns.ts';
import { NUMBERS, TRIGONOMETRY } from './numbers.ts';
import { REGEXES } from './regexes.ts';
import { ROUNDING } from './rounding.ts';
import { SEARCHING } from './searching.ts';
import { SEQUENCE } from './sequences.ts';
import { STRINGS } from './strings.ts';
import { TIME_ZONES } from './time-zones.ts';
import { TO_CSV } from './to-csv.ts';
import { URLS } from './urls.ts';

export const SCALAR_FAMILIES = [
  { title: 'Text', functions: [...STRINGS, ...LETTER_CASE, ...SEARCHING] },
  { title: 'Regular expressions', functions: REGEXES },
  {
    title: 'Dates and times',
    functions: [...DATE_TEXT, ...DATE_PARTS, ...DATE_ARITHMETIC, ...DATE_MAKING, ...TIME_ZONES],
  },
  { title: 'Conditions and NULL', functions: LOGIC },
  { title: 'Casts', functions: CASTS },
  { title: 'Numbers', functions: [...ROUNDING, ...NUMBERS] },
  { title: 'Numbers as text', functions: [...FORMATTING, ...NUMBER_PATTERNS] },
  { title: 'Trigonometry', functions: TRIGONOMETRY },
  { title: 'Bits', functions: BITS },
  { title: 'Hashes', functions: HASHES },
  { title: 'Encodings and URLs', functions: [...ENCODINGS, ...URLS] },
  { title: 'JSON, variants and CSV', functions: [...JSON_FUNCTIONS, FROM_CSV, TO_CSV] },
  { title: 'Arrays', functions: [...ARRAYS, SEQUENCE] },
  { title: 'Structs and maps', functions: MAPS },
  { title: 'Lambdas', functions: HIGHER_ORDER },
];
