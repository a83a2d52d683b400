import { homedir, hostname } from 'node:os';
import { VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';

/** Who reads the configuration, which decides the sections that apply. */
export interface Identity {
  type: string;
  id: string;
  cluster: string;
}

export function parseName(name: string): Pick<Identity, 'type' | 'id'> {
  const [, type, id] = /^([a-z][\w-]*)\.(\S+)$/i.exec(name) ?? [];
  if (type !== undefined && id !== undefined) return { type: type.toLowerCase(), id };
  throw new VerblineError('ERR_VERBLINE_CONFIG', `The name "${escapeText(name)}" is not of the form TYPE.ID`, {
    hint: 'Use a name such as osd.3 or client.admin.',
  });
}

/** The metavariables that are not options. */
export function builtInVariables({ type, id, cluster }: Identity, home: string | undefined): Map<string, string> {
  const host = hostname().split('.', 1)[0] as string;
  const variables = { cluster, type, id, num: id, name: `${type}.${id}`, host, pid: String(process.pid) };
  const known = new Map(Object.entries(variables)).set('cctid', '0').set('home', home ?? homedir());
  if (['mon', 'osd', 'mds', 'mgr'].includes(type)) known.set('data_dir', `/var/lib/ceph/${type}/${cluster}-${id}`);
  return known;
}

const METAVARIABLE = /\$(?:\{([a-z_]+)\}|([a-z_]+))/g;

/** Replaces each `$name` or `${name}` for which `lookUp` has text, and leaves the others as they are. */
export function expand(text: string, lookUp: (name: string) => string | undefined): string {
  return text.replace(METAVARIABLE, (whole, braced, bare) => lookUp(braced ?? bare) ?? whole);
}
