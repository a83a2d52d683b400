import { spawnSync } from 'node:child_process';
import { listFolder, nativeProvider, type Provider, readText } from '@verbline/verbs';

/** All that the checks of an RDMA port read, so that they can be tried on hardware that is only described. */
export interface Machine {
  provider: Provider;
  env: NodeJS.ProcessEnv;
  read(path: string): string | undefined;
  list(folder: string): string[];
  /** The output of a program, or undefined if it is missing or fails. */
  run(program: string, ...args: string[]): string | undefined;
}

function run(program: string, ...args: string[]): string | undefined {
  const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
  const { status, stdout } = spawnSync(program, args, { env, encoding: 'utf8', timeout: 5000 });
  return status === 0 ? stdout : undefined;
}

export const thisMachine: Machine = {
  provider: nativeProvider(),
  env: process.env,
  read: readText,
  list: listFolder,
  run,
};
