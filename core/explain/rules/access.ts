import type { Rule } from '../rule.ts';

const STATUS = '(HTTP( Response| status| Error)?( code)?|status ?code|status)\\W{1,4}';

/** Reaching the warehouse, signing in, and being allowed. */
// prettier-ignore
export const ACCESS: Rule[] = [
  {
    cause: 'auth-failed',
    classes: 'UNAUTHENTICATED',
    snowflake: [390100, 390101, 390102, 390114, 390144, 390303, 390318],
    synapse: [18456, 18452, 18470, 18486, 18487, 18488, 33155],
    states: '28000 28P01',
    words: [
      '(Login|authentication) failed for user <name>', 'Incorrect username or password', 'Invalid (OAuth )?access token', '(token|password|credentials?|session)( included in the request)? (is|has|have) (expired|invalid)', `${STATUS}401`, '401:? (Client Error: )?Unauthorized',
      'token (is )?expir', 'Invalid (auth\\w* )?(token|credentials)', 'security token …invalid', '(link failure|bad HTTP status|during request to server)(?!…(permission|privilege|IP ACL))…(?<!\\d)40[13](?!\\d)', 'JWT token is invalid', 'Cannot open server <name> requested by the login(?!…IP address)', 'NoCredentialsError|Missing credentials|Could not load credentials', 'SCRAM-SERVER', 'Failure to initialize configuration', 'Invalid configuration value detected for fs.azure.account', 'Please create a master key', 'Unable to get credentials|Failed to (get|acquire|refresh) (an? )?(access |OAuth )?token', 'Signature expired', 'private key …(invalid|incorrect|decrypt)', 'no pg_hba.conf entry', 'no password supplied', 'invalid_(client|grant)', 'AADSTS\\d+', 'Unable to (locate|load) (AWS )?credentials', 'UnrecognizedClientException|ExpiredToken|InvalidSignatureException|InvalidAccessKeyId|SignatureDoesNotMatch',
      'Credential was not sent', 'cannot configure default credentials', 'User (is )?temporarily locked', '(MFA|Multi-factor) authentication is required', 'Server failed to authenticate', 'Managed (Service )?Identity …(not been enabled|not enabled|unavailable)', 'FATAL: role <name> does not exist',
    ],
    broad: '28*',
    hints: ['(login|sign-in|OAuth).{0,40}(fail|invalid)', 'authenticat\\w+ (failed|error)', 'failed to authenticate', 'Unauthorized'],
    summary: 'The sign-in[ of {name}] was not accepted.',
    reason: 'The password, token or key is missing, wrong or expired, or belongs to another account or workspace.',
    resolution: 'Sign in again or make a new token, and check the user name and the server that it is sent to.',
  },
  {
    cause: 'permission-denied',
    words: ['(database <name> which is )?attached in read-only mode', 'in a read-only transaction', 'database <name> is read-only', 'Read-only file system'],
    states: '25006',
    summary: 'The database[ {name}] is open for reading only.',
    reason: 'The connection goes to a replica, or the database\'s file or folder may not be changed.',
    resolution: 'Connect to the primary, change the permissions, or work on a copy.',
  },
  {
    cause: 'permission-denied',
    classes: 'INSUFFICIENT_PERMISSIONS PERMISSION_DENIED UNAUTHORIZED_ACCESS INSUFFICIENT_PERMISSIONS_EXT_LOC INSUFFICIENT_PERMISSIONS_STORAGE_CRED',
    snowflake: [3001, 3540],
    synapse: [229, 230, 262, 297, 300, 916, 4834, 6004, 7415, 15151, 15247, 15281, 40615],
    states: '42501',
    words: [
      'does not have [A-Z_,\\x20]{1,60} on (any |external )?\\w+ <name>', 'permission denied (for|to create) \\w+ <name>', 'Insufficient privileges( to operate on \\w+ <name>)?', 'permission (was )?denied (on (the )?(object|column)|in database) <name>', 'must be (the )?owner of \\w+ <name>',
      'not authorized to perform:? (?<name>[\\w:]{1,80})', 'Insufficient (Lake Formation )?permission(.s.)?( on <name>)?', 'Access ?(is )?Denied', 'Permission denied', 'do(es)? not have (the required )?permission', `${STATUS}403`, '403\\W{1,3}(Client Error: )?Forbidden',
      'not allowed to access (the server|Snowflake)', 'Unable to verify/create output bucket <name>', 'row-level security policy', 'Not able to validate external location', '[(]403[)]', 'does not have access', 'Insufficient Lake Formation permission.s.: Required (?<name>[^(\\n]{1,99}\\w)', 'AccessDenied|is not authorized', 'do not have (sufficient )?(privileges|access)', 'Failure using stage area', 'Error assuming AWS_ROLE', 'Failed to access remote file', 'Cannot find the CREDENTIAL', 'IP(/Token)? \\S+ is not allowed', 'Client with IP address', 'must have \\w+ privilege', 'No MODIFY permission|lacks? (the )?\\w+ privilege', 'KMS…(denied|not authorized)', 'Operation not permitted', 'AuthorizationPermissionMismatch', 'request is not authorized', 'is not an owner of', 'must be superuser', 'is not granted to this user', 'blocked by Databricks IP ACL', 'not able to access the database <name>',
    ],
    hints: ['\\b(permissions?|privileges?|forbidden)\\b', 'cannot access the requested', '(has been|was) denied', 'role <name> does not exist', 'Msg \\d+, Level 14'],
    broad: '*PERMISSION* *ACCESS_DENIED* *FORBIDDEN_EXCEPTION*',
    summary: 'Access[ to {name}] was refused.',
    reason: 'The user or role lacks a privilege on the object, on what contains it, or on the storage under it, or connects from an address that is not allowed.',
    resolution: 'Check which user and role the connection uses, and ask the owner for the privilege that the original message names.',
    on: {
      spark: 'A load needs USE CATALOG, USE SCHEMA, SELECT and MODIFY, and CREATE TABLE for a new table.',
      athena: 'Check the IAM policy, the bucket policy, the KMS key and Lake Formation, for the data and for the result location.',
      duckdb: 'For a local file, check its permissions and those of its folder.',
    },
  },
  {
    cause: 'warehouse-unavailable',
    snowflake: [606],
    states: '57P03',
    words: ['No active warehouse selected', 'Warehouse <name> (cannot be resumed|is suspended|does not exist)', 'when (it|database) is paused', '(cluster|warehouse|endpoint) <name> …(is (terminated|stopped|not running|pending|starting)|unexpected state)', '(cluster|warehouse|SQL pool) is (paused|terminated|stopped|not running|starting)', 'Cluster <name> does not exist', 'ENDPOINT_NOT_FOUND', 'database system is (starting|shutting|in recovery)'],
    summary: 'No running warehouse[ ({name})] is there to do the work.',
    reason: 'None is chosen, or it is stopped, paused, still starting or out of credit.',
    resolution: 'Choose one in the connection, start or resume it, and run again.',
    on: { snowflake: 'USE WAREHOUSE chooses one, and the role needs USAGE on it.' },
  },
  {
    cause: 'warehouse-unavailable',
    classes: 'TEMPORARILY_UNAVAILABLE INVALID_HANDLE',
    synapse: [233, 922, 942, 40613, 40197, 40501, 42108, 42109, 49918, 10053, 10054, 10060],
    states: '57P01 57P02',
    words: [
      `${STATUS}50[234]`, '(Service|temporarily) Unavailable', '(?<![\\w.-])50[234] (when|error|Server Error|Gateway)', 'Session handle …(closed|initialized)', 'Session (no longer exists|is closed)', 'Max retry count', 'must match pattern /sql/', 'Could not (resolve|establish) (host|connection)', 'SSL (SYSCALL|handshake|connection has been)', 'Broken pipe', 'driver (has stopped|is temporarily|is up but)', 'TCP Provider', 'Bad Gateway', 'is not currently available', 'Connection (was |has been )?(refused|reset|timed out|terminated|closed)', 'ECONN(REFUSED|RESET)|ETIMEDOUT|EAI_AGAIN|socket hang up',
      'ENOTFOUND <name>', 'UnknownHostException(: <name>)?', 'could not (translate host name <name>|connect to)', 'Name or service not known', 'Login timeout expired', 'Communication link failure', 'server closed the connection',
      'network-related or instance-specific error', 'TCP/IP connection to the host <name>', 'Invalid SessionHandle', 'PKIX path|certificate verify failed|self.signed certificate', 'terminating connection due to', 'Max retries exceeded', 'encountered communication error',
    ],
    broad: '08* HYT01 57P* SERVER_SHUTTING_DOWN SERVER_STARTING_UP',
    hints: ['(Failed|Unable) to connect', 'Error during request to server', 'Connection Error', 'TTransportException|THTTPException', 'Read timed out', 'HTTP (status|response) code', 'getaddrinfo', 'try again later', 'is (starting|shutting down|restarting|offline)', 'connect\\w* (timeout|timed out|failed|is closed)'],
    summary: 'The server[ {name}] could not be reached, or the connection broke.',
    reason: 'It is stopped, starting or overloaded, its address is wrong, or a firewall, proxy or untrusted certificate is in the way.',
    resolution: 'Check the address and that the warehouse is running, then try again. If a write was under way, first look whether it went through.',
  },
];
