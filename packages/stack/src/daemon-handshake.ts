// What `daemonize()`, its launcher and the detached copy agree on.

/** Holds `<the launcher's pid>:<token>` in the copy. */
export const TOKEN_VARIABLE = 'DAEMONIZED_BY_VERBLINE';

export interface Launch {
  /** Node's arguments for the copy. */
  args: string[];
  timeout: number;
}

/** Written into stdout and stderr themselves, so that exactly what came before `ready()` reaches the terminal. */
export function readyMark(token: string): Buffer {
  return Buffer.from(`\0${token}`);
}
