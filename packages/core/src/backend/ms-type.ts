import { invalidArgument } from '../util/arguments.js';
import { VerblineError } from '../util/errors.js';
import { escapeText } from '../util/text.js';

export const DEFAULT_MS_TYPE = 'async+posix';

/**
 * The backend names in an `ms_type`, by preference. `rdmaType` is `ms_async_rdma_type`, through which Ceph spells
 * iWARP. Whether the names exist is the registry's question.
 */
export function parseMsType(msType: string | undefined, rdmaType?: unknown): string[] {
  if (msType !== undefined && typeof msType !== 'string') {
    throw invalidArgument('ms_type', "a string such as 'async+rdma'", msType);
  }
  if (!msType?.trim()) return [DEFAULT_MS_TYPE];
  const meansIwarp = typeof rdmaType === 'string' && rdmaType.trim().toLowerCase() === 'iwarp';
  const names = msType.split(',').map((member) => {
    const name = member
      .split('+')
      .map((word) => word.trim().toLowerCase())
      .join('+');
    if (name === 'async') return DEFAULT_MS_TYPE;
    return name === 'async+rdma' && meansIwarp ? 'async+iwarp' : name;
  });
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (!names.includes('') && repeated === undefined) return names;
  const fault = names.includes('') ? 'has an empty member' : `names ${escapeText(repeated as string)} twice`;
  throw new VerblineError('ERR_VERBLINE_MS_TYPE', `ms_type "${escapeText(msType)}" ${fault}`, {
    hint: 'List each backend once, by preference, such as async+rdma,async+posix.',
  });
}
