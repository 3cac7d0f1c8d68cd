/** One script through the library, as a program of a user's would run it. */
import { openSession } from '../../../dist/index.js';

const session = openSession({ folder: '.' });
await session.execute(process.argv[2]);
await session.close();
