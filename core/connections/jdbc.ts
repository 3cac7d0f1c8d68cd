import { LoadbookError } from '../errors/error.ts';
import { counted } from '../errors/words.ts';
import type { ConnectionSettings, Draft } from './settings.ts';

type Properties = Partial<Record<string, string>>;

const LONGEST_URL = 20_000;

function unusable(reason: string): LoadbookError {
  return new LoadbookError({
    cause: 'invalid-option',
    summary: 'Loadbook cannot use this JDBC URL.',
    reason,
    resolution:
      "Copy the URL from the warehouse's Connection details tab, or give the server and the HTTP path instead.",
  });
}

/** Keys ignore letter case, and a value in quotes or braces may hold a semicolon. */
function propertiesOf(text: string): Properties {
  const pairs = text.matchAll(/\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|\{([^}]*)\}|([^;]*))/g);
  return Object.fromEntries(
    Array.from(pairs, ([, key, ...values]) => [key!.toLowerCase(), values.join('').trim() || undefined]),
  );
}

/** The URL that Databricks shows has `<personal-access-token>` where the token goes. */
const unlessPlaceholder = (secret: string | undefined): string | undefined =>
  secret?.startsWith('<') ? undefined : secret;

function fromDatabricks(host: string, schema: string | undefined, found: Properties): Draft {
  const flow = found.authmech === '11' ? (found.auth_flow ?? '0') : '0';
  const auth = (['token', 'oauth-service', 'oauth-user'] as const)[Number(flow)];
  if (!auth) throw unusable('Its Auth_Flow is not 0 (a token), 1 (a service principal) or 2 (a browser).');
  return {
    settings: {
      host,
      httpPath: found.httppath,
      auth,
      clientId: found.oauth2clientid,
      azureTenantId: found.azuretenantid,
      catalog: found.conncatalog,
      schema: found.connschema ?? (schema || undefined),
    },
    secret: unlessPlaceholder(auth === 'token' ? (found.auth_accesstoken ?? found.pwd) : found.oauth2secret),
  };
}

const CDATA_SCHEMES: Partial<Record<string, ConnectionSettings['auth']>> = {
  personalaccesstoken: 'token',
  oauthu2m: 'oauth-user',
  azuread: 'oauth-user',
  oauthm2m: 'oauth-service',
  azureserviceprincipal: 'oauth-service',
};

function fromCData(found: Properties): Draft {
  const scheme = found.authscheme?.toLowerCase() ?? 'personalaccesstoken';
  const auth = Object.hasOwn(CDATA_SCHEMES, scheme) && CDATA_SCHEMES[scheme];
  if (!auth) throw unusable('Its AuthScheme is not a personal access token, a user by OAuth or a service principal.');
  return {
    settings: {
      host: found.server,
      httpPath: found.httppath,
      auth,
      clientId: found.oauthclientid ?? found.azureclientid,
      azureTenantId: found.azuretenantid,
      catalog: found.catalog,
      schema: found.database,
    },
    secret: unlessPlaceholder(auth === 'token' ? found.token : (found.oauthclientsecret ?? found.azureclientsecret)),
  };
}

/** Reads the URL of Databricks' JDBC driver, or of CData's. Errors never quote it, since it may hold a secret. */
export function parseJdbcUrl(url: string): Draft {
  if (url.length > LONGEST_URL) throw unusable(`It is longer than ${counted(LONGEST_URL, 'character')}.`);
  const databricks = /^\s*jdbc:(?:databricks|spark):\/\/([^/;]+)(?:\/([^;]*))?(.*)$/is.exec(url);
  if (databricks) return fromDatabricks(databricks[1]!, databricks[2], propertiesOf(databricks[3]!));
  const cdata = /^\s*jdbc:(?:cdata:)?databricks:(.*)$/is.exec(url);
  if (cdata) return fromCData(propertiesOf(cdata[1]!));
  throw unusable('It does not start with jdbc:databricks:, jdbc:spark: or jdbc:cdata:databricks:.');
}
