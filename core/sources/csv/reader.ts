import { throwIfCancelled } from '../../errors/cancelled.ts';
import type { NativeError } from '../../local/engine.ts';
import type { Reader, ReaderSetup, Reading } from '../reader.ts';
import type { SourceFile } from '../source.ts';
import { countRows, takeCensus } from './census.ts';
import { detectEncoding, UTF8 } from './encoding.ts';
import { FileOpener, type CsvFile } from './file.ts';
import { detectedIn, notesOn } from './findings.ts';
import { Group } from './group.ts';
import { PREVIEW_BYTES } from './limits.ts';
import { CsvPart } from './part.ts';
import { checkSeparators } from './separator-check.ts';

/** How many cells of the heads the decoders see in all, and how many of a file once those are spent. */
const CELL_BUDGET = 30_000;
const PREVIEW_CELL_BUDGET = 5000;
const CELLS_OF_A_GLANCE = 200;
/** Each group is a query of its own. */
const MOST_FILES_APART = 100;

class CsvReading implements Reading {
  parts: CsvPart[] = [];
  complete = true;
  private readonly setup: ReaderSetup;
  private readonly opener: FileOpener;
  private readonly opened = new Map<SourceFile, { csv: CsvFile; group: Group }>();
  private readonly groups = new Map<string, Group>();
  /** Files that have a group of their own. */
  private readonly apart = new Set<SourceFile>();
  private budget: number;

  constructor(setup: ReaderSetup) {
    this.setup = setup;
    this.opener = new FileOpener(setup);
    this.budget = setup.headOnly ? PREVIEW_CELL_BUDGET : CELL_BUDGET;
  }

  async open(file: SourceFile, encoding?: string): Promise<CsvFile> {
    throwIfCancelled(this.setup.signal);
    const opened = await this.opener.open(file, encoding);
    const { csv } = opened;
    const key = JSON.stringify([
      csv.table.names,
      csv.table.dialect.sep,
      csv.table.spaced,
      this.apart.has(file) && file.path,
    ]);
    const known = this.groups.get(key);
    const group = known ?? new Group(csv.table, this.setup.options);
    this.groups.set(key, group);
    // Where files could be read apart, each gets the chance to show that it spells its dates or numbers otherwise.
    const isGlancedAt = !known || this.setup.files.length <= MOST_FILES_APART;
    const { cells, all } = group.learn(opened, Math.max(this.budget, isGlancedAt ? CELLS_OF_A_GLANCE : 0));
    this.budget -= cells;
    this.complete &&= all;
    this.opened.set(file, { csv, group });
    return csv;
  }

  /** Where files with one header spell their values differently, each is read its own way. */
  async splitGroups(): Promise<void> {
    for (const group of [...this.groups.values()].filter(({ disagrees }) => disagrees)) {
      const files = [...this.opened].flatMap(([file, member]) => (member.group === group ? [file] : []));
      if (files.length === 1 || files.length > MOST_FILES_APART) continue;
      for (const file of files) {
        this.apart.add(file);
        await this.open(file);
      }
    }
  }

  arrange(): void {
    const members = new Map<string, { group: Group; files: CsvFile[] }>();
    const numbers = new Map([...this.groups.values()].map((group, index) => [group, index]));
    for (const { csv, group } of this.opened.values()) {
      const { names, dialect, headerBytes, skip, newline } = csv.table;
      if (names.length === 0) continue;
      const key = JSON.stringify([numbers.get(group), dialect, headerBytes, csv.irregular || [skip, newline]]);
      if (!members.has(key)) members.set(key, { group, files: [] });
      members.get(key)!.files.push(csv);
    }
    this.parts = [...members.values()].map(({ group, files }) => new CsvPart(files, group.fields, this.setup));
  }

  private get files(): CsvFile[] {
    return [...this.opened.values()].map(({ csv }) => csv);
  }

  private get tables(): CsvFile[] {
    return this.files.filter(({ table }) => table.names.length > 0);
  }

  get detected(): Record<string, string> {
    return detectedIn(this.tables, this.setup.options);
  }

  get notes(): string[] {
    return notesOn(this.tables, this.setup.options);
  }

  get emptyFiles(): string[] {
    return this.files.filter(({ census }) => census?.rows === 0).map(({ file }) => file.path);
  }

  raised({ message }: NativeError): boolean {
    return /CSV Error|CSV Parser|CSV Reader|CSV File|Maximum line size/i.test(message);
  }

  async inspect(): Promise<void> {
    for (const csv of this.files) if (!csv.census) await this.inspectFile(csv);
    this.arrange();
  }

  private async inspectFile(csv: CsvFile): Promise<void> {
    if (this.setup.headOnly && csv.end > csv.from.offset + PREVIEW_BYTES)
      Object.assign(csv, { end: csv.from.offset + PREVIEW_BYTES, whole: false, irregular: true });
    const census = await takeCensus(csv, this.setup.signal);
    const encoding = census.foreignBytes && csv.encodingOpen ? await detectEncoding(census.foreignBytes) : UTF8;
    if (encoding !== UTF8) return this.inspectFile(await this.open(csv.file, encoding));
    csv.census = census;
    csv.irregular ||= census.irregular;
  }

  async count(): Promise<Map<string, number>> {
    const counts = new Map<string, number>();
    for (const csv of this.files) {
      const exact = csv.census ?? (csv.irregular ? await takeCensus(csv, this.setup.signal) : undefined);
      counts.set(csv.file.path, exact?.rows ?? (await countRows(csv, this.setup.signal)));
    }
    return counts;
  }
}

export const readCsv: Reader = async (setup) => {
  const reading = new CsvReading(setup);
  const files: CsvFile[] = [];
  for (const file of setup.files) files.push(await reading.open(file));
  checkSeparators(files, setup);
  await reading.splitGroups();
  reading.arrange();
  return reading;
};
