import { closeSync, constants, fstatSync, ftruncateSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { errorCode, VerblineError } from '@verbline/core/util/errors';

/** Holds this process's id in a file until it is disposed of. A file that a dead process left is taken over. */
export function holdPidFile(path: string): Disposable {
  let file: number;
  try {
    // Root may be writing in a folder of the daemon's user, who must not be able to lead it elsewhere.
    file = openSync(path, constants.O_RDWR | constants.O_CREAT | constants.O_NOFOLLOW, 0o644);
  } catch (cause) {
    const hint = 'Name a plain file in a folder that exists, and that this user may write to.';
    throw refusal(`Cannot open the pid file: ${(cause as Error).message}`, hint, cause);
  }
  const head = Buffer.alloc(32);
  const text = fstatSync(file).isFile() ? head.toString('latin1', 0, readSync(file, head)) : '?';
  if (!/^\d{0,9}\s*$/.test(text))
    throw refusal(`${path} is not a pid file, and was left as it is`, 'Name another file.');
  const pid = Number(text);
  if (pid !== 0 && pid !== process.pid && isRunning(pid)) {
    const hint = 'Stop that process, or name another file. If it is some other program, remove the file.';
    throw refusal(`${path} names process ${pid}, which is still running`, hint);
  }
  ftruncateSync(file);
  writeSync(file, `${process.pid}\n`, 0);
  const release = (): void => {
    try {
      unlinkSync(path);
    } catch {
      // After --setuser the folder may be closed to us. An empty file names no process either.
      ftruncateSync(file);
    }
    closeSync(file);
  };
  return { [Symbol.dispose]: release };
}

function refusal(message: string, hint: string, cause?: unknown): VerblineError {
  return new VerblineError('ERR_VERBLINE_PID_FILE', message, { hint, cause });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
