import path from 'node:path';
import { NativeError } from '../local/engine.ts';
import type { Relation } from '../local/relation.ts';
import { makeScratchFolder, removeScratchFolder } from '../local/scratch.ts';
import { STRING, type Column } from '../sql/types.ts';
import { findRejected, firstFailure } from './bad-rows.ts';
import { Columns, isAmbiguous } from './columns.ts';
import { openReading } from './formats.ts';
import { MISS, type Reading } from './reader.ts';
import { relationOf, type ScanPlan } from './relation.ts';
import { fingerprintIn, slotsOf } from './slots.ts';
import type { Scan, ScanAccount, ScanRequest, ScanSetup } from './source.ts';
import { Survey, type Query } from './survey.ts';

const NO_FILES: Reading = {
  parts: [],
  complete: true,
  detected: {},
  notes: [],
  emptyFiles: [],
  raised: () => false,
  inspect: () => Promise.resolve(),
  count: () => Promise.resolve(new Map()),
};

function nativeCause(error: unknown): NativeError | undefined {
  if (error instanceof NativeError) return error;
  return error instanceof Error ? nativeCause(error.cause) : undefined;
}

class FileScan implements Scan {
  private readonly setup: ScanSetup;
  private readonly pairing: Columns;
  private readonly query: Query;
  private readonly survey: Survey;
  private readonly closing = new AbortController();
  private reading = NO_FILES;
  private request: ScanRequest = { wanted: new Map(), traces: [] };
  private latestSql = '';
  private inspected = false;
  private surveyed = false;
  private recoveries = 0;
  private hasty = false;
  rowCount: number | undefined;
  private counts: Promise<ReadonlyMap<string, number>> | undefined;
  private folder: string | undefined;
  private scratchFiles = 0;

  constructor(setup: ScanSetup) {
    this.setup = setup;
    this.pairing = new Columns(setup);
    this.query = (sql) => setup.engine.all(sql, { signal: setup.signal });
    this.survey = new Survey(this.query);
  }

  private readonly scratchPath = (ending: string): string =>
    path.join((this.folder ??= makeScratchFolder()), `${this.scratchFiles++}${ending}`);

  async open(): Promise<void> {
    const { setup, scratchPath } = this;
    const signal = AbortSignal.any([this.closing.signal, ...(setup.signal ? [setup.signal] : [])]);
    if (setup.files.length > 0) this.reading = await openReading({ ...setup, signal, scratchPath });
    if (this.plan().onMalformed !== 'FAILFAST') await this.inspect();
    this.hasty = setup.headOnly === true && !this.reading.complete;
    if (this.reading.complete || setup.headOnly) return;
    try {
      await this.survey.decide(this.reading.parts);
    } catch (error) {
      if (this.inspected || !this.blames(error)) throw error;
      await this.inspect();
      await this.survey.decide(this.reading.parts);
    }
  }

  get columns(): Column[] {
    const { rescued } = this.pairing;
    const columns = this.plan().columns.map(({ own }) => ({ name: own.column.name, type: own.type }));
    return rescued ? [...columns, { name: rescued, type: STRING }] : columns;
  }

  get settled(): boolean {
    return this.reading.complete || (this.surveyed && !this.setup.headOnly);
  }

  get detected(): Readonly<Record<string, string>> {
    return this.reading.detected;
  }

  get notes(): string[] {
    return [...this.reading.notes, ...this.pairing.notes(this.reading.parts)];
  }

  get ambiguous(): string[] {
    // One that must become a date or a number fails by itself, and with the place of a value.
    const staysText = this.plan().columns.filter(({ twin }) => !twin || twin.type.kind === 'string');
    return staysText.flatMap(({ own: { column } }) => (isAmbiguous(column) ? column.name : []));
  }

  get layouts(): NonNullable<Scan['layouts']> {
    const { parts } = this.reading;
    const empty = new Set(this.emptyFiles);
    const { columns } = this.pairing.pair(parts);
    const rescued = this.pairing.rescued ?? [];
    return parts.flatMap((part) => {
      const paths = part.files.map(({ path }) => path).filter((one) => !empty.has(one));
      const present = columns.filter(({ fields }) => fields.has(part)).map(({ name }) => name);
      return paths.length > 0 && !part.sparse ? { paths, columns: present.concat(rescued) } : [];
    });
  }

  get emptyFiles(): readonly string[] {
    return this.reading.emptyFiles;
  }

  private plan(): ScanPlan {
    const { parts } = this.reading;
    const { rescued } = this.pairing;
    const { columns: paired, extra } = this.pairing.pair(parts);
    const columns = paired.map((column, index) => slotsOf(column, index, this.request));
    for (const { own } of columns) own.hasty = this.hasty && !own.declared;
    const slots = [...new Set(columns.flatMap(({ own, twin }) => (twin ? [own, twin] : [own])))];
    const onMalformed = this.setup.options.mode ?? (rescued ? 'PERMISSIVE' : 'FAILFAST');
    const onMisfit = rescued ? 'PERMISSIVE' : onMalformed;
    return { files: this.setup.files, parts, columns, slots, extra, rescued, onMisfit, onMalformed };
  }

  async relation(request: ScanRequest): Promise<Relation> {
    this.request = request;

    // Where a misfit raises no error, every spelling must be known beforehand.
    if (this.plan().onMisfit !== 'FAILFAST' && !this.reading.complete) await this.learnDeclared();
    if (request.traces.includes('position')) await this.inspect();
    // A failure waits for `account`.
    if (request.counted) this.count().catch(() => {});
    const relation = await relationOf(this.plan(), request.traces);
    this.latestSql = relation.sql;
    return relation;
  }

  async settle(request: ScanRequest): Promise<void> {
    this.request = request;
    this.hasty = false;
    await this.learnAll();
    await this.throwFirstFailure();
  }

  async recover(error: unknown): Promise<boolean> {
    if (!this.blames(error)) return false;
    if (this.hasty) {
      this.hasty = false;
      if (await this.hasChanged()) return true;
    }
    await this.inspect();
    // The retry itself checks what one pass has taught, which spares a second.
    if (this.recoveries++ === 0) await this.survey.pass(this.plan());
    if (this.recoveries > 1 || !(await this.hasChanged())) await this.learnAll();
    if (this.surveyed) await this.throwFirstFailure(fingerprintIn(nativeCause(error)!.message));
    return this.hasChanged();
  }

  async account(): Promise<ScanAccount> {
    const counts = await this.count();
    const rows = new Map(this.setup.files.map((file) => [file.path, counts.get(file.path) ?? 0]));
    return { rows, ...(await findRejected(this.plan(), this.survey, this.query, this.scratchPath)) };
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled([this.counts]);
    if (this.folder) removeScratchFolder(this.folder);
  }

  private blames(error: unknown): boolean {
    const native = nativeCause(error);
    return native !== undefined && (native.message.includes(MISS) || this.reading.raised(native));
  }

  private count(): Promise<ReadonlyMap<string, number>> {
    return (this.counts ??= this.reading.count().then((counts) => {
      this.rowCount = [...counts.values()].reduce((sum, count) => sum + count, 0);
      return counts;
    }));
  }

  private async inspect(): Promise<void> {
    if (this.inspected) return;
    await Promise.allSettled([this.counts]);
    await this.reading.inspect();
    this.inspected = true;
    this.counts = undefined;
  }

  private async hasChanged(): Promise<boolean> {
    return (await relationOf(this.plan(), this.request.traces)).sql !== this.latestSql;
  }

  private async learnDeclared(): Promise<void> {
    const declaredOnly = (plan: ScanPlan): ScanPlan => ({
      ...plan,
      slots: plan.slots.filter(({ declared }) => declared),
    });
    if (declaredOnly(this.plan()).slots.length === 0) return;
    await this.inspect();
    while (await this.survey.pass(declaredOnly(this.plan())));
  }

  /** Ends when every conversion has been tried on every row, and only declared types have misfits. */
  private async learnAll(): Promise<void> {
    await this.inspect();
    for (;;) {
      while (await this.survey.pass(this.plan()));
      const stuck = this.survey
        .refusing(this.plan())
        .filter(({ declared, type }) => !declared && type.kind !== 'string');
      if (stuck.length === 0) break;
      for (const { column } of stuck) this.pairing.demote(column);
    }
    this.surveyed = true;
  }

  private async throwFirstFailure(trippedOn?: string): Promise<void> {
    const tripped = this.request.filtered ? { value: trippedOn } : undefined;
    const failure = await firstFailure(this.plan(), this.survey, this.query, tripped);
    if (failure) throw failure;
  }
}

export async function openScan(setup: ScanSetup): Promise<Scan> {
  const scan = new FileScan(setup);
  try {
    await scan.open();
  } catch (error) {
    await scan.close();
    throw error;
  }
  return scan;
}
