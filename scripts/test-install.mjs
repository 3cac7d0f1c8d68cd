import { installPackages } from './install.mjs';
import { commandOf, runNode } from './programs.mjs';

installPackages();
runNode(commandOf('vitest'), ['run', '--config', 'test/install/vitest.config.ts', ...process.argv.slice(2)]);
