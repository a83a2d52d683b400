import { spawnSync } from 'node:child_process';
import { errorCode, VerblineError } from '@verbline/core/util/errors';

/** Node has these on POSIX systems, and its types lack `initgroups`. */
type PosixProcess = Required<Pick<NodeJS.Process, 'getuid' | 'setuid' | 'setgid' | 'setgroups'>> & {
  initgroups(user: string, extraGroup: string | number): void;
};

/** Changes user and group permanently. The user brings its own groups, and none of root's are kept. */
export function dropPrivileges(user: string | undefined, group: string | undefined): void {
  if (user === undefined && group === undefined) return;
  const posix = process as unknown as PosixProcess;
  const account = user === undefined ? undefined : findAccount(user);
  const gid = group === undefined ? account?.gid : nameOrId(group);
  if (user !== undefined && !account && (gid === undefined || typeof nameOrId(user) === 'string')) {
    throw failure(`There is no user ${user}`, 'Name a user that `id` knows, or give a number and --setgroup too.');
  }
  try {
    if (posix.getuid() === 0) {
      if (account) posix.initgroups(account.name, gid as string | number);
      else posix.setgroups([]);
    }
    posix.setgid(gid as string | number);
    if (user !== undefined) posix.setuid(nameOrId(user));
  } catch (cause) {
    const target = [user && `user ${user}`, group && `group ${group}`].filter(Boolean).join(' and ');
    const hint = errorCode(cause) === 'EPERM' ? 'Start the command as root.' : 'Name a group that exists.';
    throw failure(`Cannot change to ${target}: ${(cause as Error).message}`, hint, cause);
  }
}

function nameOrId(text: string): string | number {
  return /^\d+$/.test(text) ? Number(text) : text;
}

/** Node cannot look up another user's group, and /etc/passwd lacks the users of a directory service. */
function findAccount(user: string): { name: string; gid: number } | undefined {
  const ask = (flag: string): string | undefined => {
    const { status, stdout } = spawnSync('id', [flag, '--', user], { encoding: 'utf8', timeout: 30_000 });
    return status === 0 ? stdout.trim() : undefined;
  };
  const name = ask('-un');
  const gid = name && ask('-g');
  return name && gid ? { name, gid: Number(gid) } : undefined;
}

function failure(message: string, hint: string, cause?: unknown): VerblineError {
  return new VerblineError('ERR_VERBLINE_SETUSER', message, { hint, cause });
}
