import { installPackages } from './install.mjs';
import { commandOf, runNode } from './programs.mjs';

installPackages();
runNode('scripts/build.mjs', ['--core']);
runNode(commandOf('vitest'), ['run', '--config', 'test/warehouse/vitest.config.ts', ...process.argv.slice(2)]);
