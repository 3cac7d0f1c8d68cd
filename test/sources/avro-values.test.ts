import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Cursor } from '../../core/sources/avro/cursor.ts';
import { scalarReader } from '../../core/sources/avro/scalars.ts';

function encoded(value: bigint) {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, (value << 1n) ^ (value >> 63n));
  for (; rest >= 128n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return new Cursor(Buffer.from([...bytes, Number(rest)]));
}

test('an Avro long of any size is read exactly', () => {
  const nearPowers = fc
    .tuple(fc.bigInt(0n, 62n), fc.bigInt(-2n, 2n), fc.constantFrom(1n, -1n))
    .map(([power, step, sign]) => sign * (1n << power) + step);
  fc.assert(
    fc.property(fc.oneof(nearPowers, fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)), (value) => {
      expect(BigInt(encoded(value).long())).toBe(value);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('an Avro timestamp is the moment that Date gives, before 1970 too', () => {
  const reader = scalarReader({ type: 'long', logicalType: 'timestamp-micros' })!;
  const dates = fc.date({ min: new Date('0001-01-01Z'), max: new Date('9999-12-31Z'), noInvalidDate: true });
  fc.assert(
    fc.property(dates, fc.integer({ min: 0, max: 999 }), (date, micros) => {
      const text = date.toISOString().replace('T', ' ').replace('Z', String(micros).padStart(3, '0'));
      expect(reader.read(encoded(BigInt(date.getTime()) * 1000n + BigInt(micros)))).toBe(`"${text}"`);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
