import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** The RDMA devices that this process holds open, on any thread and through any library. */
export function heldDevices(): string[] {
  const targets = attempt(() => readdirSync('/proc/self/fd'))?.map((fd) =>
    attempt(() => readlinkSync(`/proc/self/fd/${fd}`)),
  );
  const nodes = (targets ?? []).flatMap((target) => /^\/dev\/infiniband\/(uverbs\d+)$/.exec(target ?? '')?.[1] ?? []);
  const nameOf = (node: string) =>
    attempt(() => readFileSync(`/sys/class/infiniband_verbs/${node}/ibdev`, 'utf8').trim());
  return [...new Set(nodes.map((node) => nameOf(node) ?? node))];
}

/** A descriptor may close meanwhile, and other systems have no /proc, nor RDMA. */
function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
