// A listener whose connections can move holds an abstract socket. The kernel answers for it however busy its process is, so a
// dialer on the same host knows whether to wait.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { connectUnrouted, listenUnrouted } from '../transport/tcp.js';
import { canonicalAddress, dialledAddress, servingAddresses } from '../util/address.js';
import { clearInterval, setInterval } from '../util/timers.js';
import type { OnHost } from './contract.js';

/** A name has one holder, so the workers that share a port take several, and some are held throughout a reload. */
const SHARED_NAMES = 8;
const RETRY_MILLISECONDS = 1000;

type Kind = 'onHost' | 'inBand';

/** Node 20 pads a shorter name with zeros, and later releases do not. */
const nameOf = (kind: Kind, port: number, which: string | number): string =>
  `verbline/${kind}/${port}/${which}`.padEnd(107);

const exclusiveNames = (kind: Kind, address: string, port: number): string[] =>
  servingAddresses(dialledAddress(address)).map((listening) => nameOf(kind, port, listening));

const sharedNames = (kind: Kind, port: number): string[] =>
  Array.from({ length: SHARED_NAMES }, (_, index) => nameOf(kind, port, index));

/** With `shared`, the connection may go to a process that does not call back. */
export function findOnHostAdvert(driver: OnHost, address: string, port: number): 'exclusive' | 'shared' | undefined {
  if (exclusiveNames('onHost', address, port).some(driver.isListening)) return 'exclusive';
  return sharedNames('onHost', port).some(driver.isListening) ? 'shared' : undefined;
}

/** Gives the function that withdraws it. */
export function advertise(kind: Kind, { address, port }: AddressInfo, isExclusive: boolean): () => void {
  if (kind === 'inBand' && !isExclusive) return () => {};
  const names = isExclusive ? [nameOf(kind, port, canonicalAddress(address))] : sharedNames(kind, port);
  let server: Server | undefined;
  const isHeld = (): boolean =>
    names.some((name) => {
      server = createServer((socket) => socket.destroy()).on('error', () => {});
      return listenUnrouted(server, { path: `\0${name}` }).unref().listening;
    });
  const retry = isHeld() ? undefined : setInterval(() => isHeld() && clearInterval(retry), RETRY_MILLISECONDS).unref();
  return () => {
    clearInterval(retry);
    server?.close();
  };
}

export async function hasInBandAdvert(address: string, port: number): Promise<boolean> {
  const probes = exclusiveNames('inBand', address, port).map((name) => connectUnrouted({ path: `\0${name}` }));
  const outcomes = await Promise.allSettled(probes.map((probe) => once(probe, 'connect')));
  for (const probe of probes) probe.destroy();
  return outcomes.some((outcome) => outcome.status === 'fulfilled' || outcome.reason.code === 'EAGAIN');
}
