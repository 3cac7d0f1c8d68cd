import { runCommand } from '../commands/registry.ts';
import { desktop } from '../desktop/bridge.ts';
import { loadEditor } from '../editor/CodeEditor.tsx';
import { server } from '../link/server.ts';
import { connect, useLink } from '../link/socket.ts';
import { useDocument } from '../notebook/document.ts';
import { load, open } from '../notebook/file.ts';
import { useParameters } from '../notebook/parameters.ts';
import { loadGrid } from '../output/lazy.ts';
import { attempt, notify, report } from '../ui/toasts.ts';
import { lastPlace, rememberPlace } from './place.ts';
import { applyPreferences } from './preferences.ts';
import { useWarehouse, warehouseChanged } from './warehouse.ts';

/** A connection that cannot be opened is reported, and the top bar then shows the embedded warehouse. */
async function enter(folder: string, connection: string | null): Promise<void> {
  const warehouse = await server.enter({ folder, connection }).catch((error: unknown) => {
    report(error);
    return server.enter({ folder, connection: null });
  });
  warehouseChanged(warehouse);
}

async function openFirst(): Promise<void> {
  const launch = await server.launch({});
  applyPreferences(launch.preferences);
  useParameters.setState((typed) => ({ ...launch.parameters, ...typed }));
  const { path, folder, connection } = lastPlace() ?? launch;
  if (connection) await enter(folder, connection);
  await load(path ?? folder, !path).catch(async (error: unknown) => {
    report(error);
    if (!useDocument.getState().folder) await load(launch.folder, true);
  });
}

async function resume(folder: string): Promise<void> {
  await enter(folder, useWarehouse.getState().connection);
  notify('The engine has restarted');
}

/** The notebook is drawn first, as static text. The editor and the grid follow. */
export function start(): void {
  applyPreferences();
  rememberPlace();
  useLink.subscribe(({ epoch }, before) => {
    const { folder } = useDocument.getState();
    if (epoch !== before.epoch) attempt(() => (folder ? resume(folder) : openFirst()));
  });
  desktop?.onCommand(runCommand);
  desktop?.onOpen((path) => attempt(() => open(path)));
  // A file dropped where nothing takes it would replace the page.
  for (const type of ['dragover', 'drop'] as const)
    window.addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
  connect();
  attempt(() => loadEditor().then(loadGrid));
}
