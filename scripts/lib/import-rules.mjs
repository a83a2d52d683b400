// Imports between packages point one way. Every package may import core besides what is listed for it.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';

const mayImport = {
  cli: ['ceph', 'http', 'messenger', 'metrics', 'rma', 'stack', 'config', 'conformance', 'rdma', 'iwarp', 'verbs'],
  ceph: ['messenger', 'stack', 'config', 'rdma', 'iwarp', 'verbs'],
  metrics: ['messenger'],
  // Of the messenger it takes the schema alone, so that one loadConfig checks every setting.
  stack: ['config', 'messenger', 'posix', 'shm', 'rdma', 'iwarp', 'verbs'],
  rdma: ['verbs'],
  iwarp: ['verbs'],
  verbs: ['native'],
  shm: ['native'],
  posix: [],
  messenger: [],
  rma: [],
  http: ['net'],
  net: ['stack'],
  config: [],
  conformance: [],
  testing: [],
  core: [],
};

/**
 * @param {string} file A source file's path from the root, such as "packages/core/src/index.ts".
 * @param {string} specifier What it imports.
 * @param {string[]} installed The root package's dependencies, which are all that an installed copy has.
 * @returns {string | undefined} Why it may not.
 */
export function objectionTo(file, specifier, installed) {
  const owner = file.split('/')[1];
  if (!Object.hasOwn(mayImport, owner)) return `${owner} has no entry in scripts/lib/import-rules.mjs`;
  if (isBuiltin(specifier)) return undefined;
  if (specifier.startsWith('.')) {
    const staysInside = posix.join(posix.dirname(file), specifier).startsWith(`packages/${owner}/src/`);
    return staysInside ? undefined : 'another package is imported by its @verbline/ name';
  }
  const [scope, name] = specifier.split('/');
  if (scope === '@verbline') {
    const allowed = owner === 'core' ? [] : ['core', ...mayImport[owner]];
    return allowed.includes(name) ? undefined : `${owner} may import ${allowed.join(', ') || 'no other package'}`;
  }
  const dependency = scope.startsWith('@') ? `${scope}/${name}` : scope;
  return installed.includes(dependency) ? undefined : `${dependency} is not among the root package.json's dependencies`;
}
