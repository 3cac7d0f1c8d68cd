import { isUtf8 } from 'node:buffer';

const MOST_COPIED_BYTES = 2 ** 26;

/** Reads Avro's binary encoding. Running past the end throws a RangeError. */
export class Cursor {
  private readonly data: Buffer;
  private characters: string | undefined;
  offset = 0;

  constructor(data: Buffer) {
    this.data = data;
  }

  private byte(): number {
    const byte = this.data[this.offset++];
    if (byte === undefined) throw new RangeError('a number that is cut short');
    return byte;
  }

  /** A bigint only when a number could not hold it. */
  long(): number | bigint {
    let zigzag = 0;
    for (let weight = 1; weight <= 2 ** 49; weight *= 128) {
      const byte = this.byte();
      if (weight === 2 ** 49 && byte >= 16) break;
      zigzag += (byte & 127) * weight;
      if (byte < 128) return zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
    }
    this.offset--;
    let big = BigInt(zigzag);
    for (let shift = 49n; shift < 64n; shift += 7n) {
      const byte = this.byte();
      big |= BigInt(byte & 127) << shift;
      if (byte < 128) return (big >> 1n) ^ -(big & 1n);
    }
    throw new Error('a number that never ends');
  }

  int(): number {
    return Number(this.long());
  }

  fixed(length: number): Buffer {
    if (length < 0 || this.offset + length > this.data.length) throw new RangeError('a value that is cut short');
    return this.data.subarray(this.offset, (this.offset += length));
  }

  bytes(): Buffer {
    return this.fixed(this.int());
  }

  string(): string {
    const bytes = this.bytes();
    const text = bytes.toString();
    if (text.includes('\ufffd') && !isUtf8(bytes)) throw new Error('text that is not UTF-8');
    return text;
  }

  /** ASCII with nothing to escape is cut from one copy of all the bytes, which is several times as fast. */
  jsonString(): string {
    const { data, offset } = this;
    const end = this.int() + this.offset;
    let at = this.offset;
    for (let byte; at < end && (byte = data[at]!) >= 32 && byte < 127 && byte !== 34 && byte !== 92;) at++;
    if (at === end && data.length <= MOST_COPIED_BYTES)
      return `"${(this.characters ??= data.toString('latin1')).slice(this.offset, (this.offset = end))}"`;
    this.offset = offset;
    return JSON.stringify(this.string());
  }

  /** The items of an array or a map, which come in counted runs. */
  items<T>(read: () => T): T[] {
    const items: T[] = [];
    for (let count; (count = this.int()) !== 0;) {
      if (count < 0) this.long();
      if (items.length + Math.abs(count) > 2 ** 26) throw new Error('a list that is too long');
      for (let left = Math.abs(count); left > 0; left--) items.push(read());
    }
    return items;
  }
}
