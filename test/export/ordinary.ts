/** Files and tables as people really have them. A script reads each by itself, so it takes the later files too. */
import { inline } from './cases.ts';

export const FIXTURES = new URL('../fixtures/formats/', import.meta.url);

const append = (options = '') =>
  `INSERT INTO t BY NAME SELECT * FROM STREAM read_files('in'${options && `, ${options}`})`;
const windows = (text) => Buffer.from(text, 'latin1');
const wide = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const FIRST = { 'in/a.csv': 'id,v\n1,a\n2,b\n' };
const SECOND = { 'in/b.csv': 'id,v\n3,c\n' };

export const ORDINARY = {
  'a German export in key=value folders': inline(
    append(),
    {
      'in/land=a%20b/jahr=2025/a.csv': windows(
        'Nr;Straße;Tag;Betrag;Stück\r\n1;Müllerweg über dem Fluß;25.03.2025;1.234,50;500\r\n2;Größere Höhe;01.04.2025;-0,25;7\r\n',
      ),
    },
    {
      'in/land=007/jahr=2026/b.csv': windows(
        'Nr;Straße;Tag;Betrag;Stück\r\n3;Büdchenstraße für Söhne;13.01.2026;7,10;1.000\r\n',
      ),
    },
  ),
  'American dates and grouped numbers': inline(
    append(),
    {
      'in/a.csv':
        'id,day,seen,word,total\n1,3/25/2025,3/25/2025 2:30 PM,25 Mar 2025,"1,234.50"\n2,1/2/2025,1/2/2025 11:05 AM,1 Apr 2025,(2.50)\n',
    },
    { 'in/b.csv': 'id,day,seen,word,total\n3,12/31/2025,12/31/2025 12:00 AM,31 Dec 2025,"12,000.00"\n' },
  ),
  'UTF-16 with tabs': inline(
    append(),
    { 'in/a.txt': wide('id\tv\r\n1\té\r\n2\t漢\r\n') },
    { 'in/b.txt': wide('v\tid\r\nü\t3\r\n') },
  ),
  'plain files beside one from Windows': inline(
    append(),
    { ...FIRST, 'in/c.csv': windows('id,v\n4,déjà vu à côté du café\n') },
    SECOND,
  ),
  'titles and a footer': inline(
    append('skipFooter => 1'),
    { 'in/a.csv': 'Sales report\n\nid,v,n\n1,a,5\n2,"b\nc",6\n2 rows\n' },
    { 'in/b.csv': 'Sales report\n\nv,id,n\nd,3,7\ne,4,8\n2 rows\n' },
  ),
  'spaces after the separators': inline(
    append(),
    { 'in/a.csv': 'id, v, w\n1, a, x\n2, b, y\n' },
    { 'in/b.csv': 'id, v, w\n3, , z\n4, d, z\n' },
  ),
  'rescued values': inline(
    `CREATE TABLE IF NOT EXISTS t (id INT, n INT, day DATE); ${append("mode => 'PERMISSIVE'")}`,
    { 'in/a.csv': 'id,n,day\n1,many,2025-01-02\n2,3,\n' },
    { 'in/b.csv': 'id,n,day\n3,"a ""b""",never\n' },
  ),
  'a schema that takes some columns': inline(append("schema => 'id INT'"), FIRST, { 'in/b.csv': 'w,id\nx,3\n' }),
  'lines of text': inline(
    append("format => 'text'"),
    { 'in/a.log': 'one\r\n\r\n"two", 2\r\n' },
    { 'in/b.log': 'three' },
  ),
  'a corrected file': inline(
    append("lineage => true, changedFiles => 'replace'"),
    { ...FIRST, ...SECOND },
    { 'in/a.csv': 'id,v\n1,better\n' },
  ),
  'uploads that are under way': inline(
    append(),
    { ...FIRST, 'in/c.csv.part': 'id,v\n8,h' },
    { ...SECOND, 'in/d.TMP': 'id,v\n9,i' },
  ),
  'a backfill in parts': inline(append("maxFilesPerRun => 1, modifiedAfter => '2020-01-01', minRows => 1"), {
    ...FIRST,
    ...SECOND,
  }),
  'constraints, comments and properties': inline(
    `CREATE OR REPLACE TABLE t (id INT NOT NULL) COMMENT 'All of it' TBLPROPERTIES ('owner.team' = 'sales');
     ALTER TABLE t ADD COLUMN v STRING; ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0 AND v <> 'it\\'s');
     ${append()}; UPDATE t SET id = id + 1`,
    FIRST,
    SECOND,
  ),
  'generated columns': inline(
    `CREATE TABLE IF NOT EXISTS u (n BIGINT GENERATED ALWAYS AS IDENTITY, id INT, v STRING, twice INT GENERATED ALWAYS AS (id * 2));
     ${append().replace('INTO t', 'INTO u')}; INSERT OVERWRITE t SELECT count(DISTINCT n) AS n, sum(twice) AS twice FROM u`,
    FIRST,
    SECOND,
  ),
  'a table that is rebuilt and swapped in': inline(
    `CREATE OR REPLACE TABLE fresh AS SELECT *, 1 AS spare FROM read_files('in'); ALTER TABLE fresh RENAME COLUMN v TO word;
     ALTER TABLE fresh DROP COLUMN spare; DROP TABLE IF EXISTS t; ALTER TABLE fresh RENAME TO t; UPDATE t SET word = upper(word)`,
    FIRST,
    SECOND,
  ),
};
