import { setTimeout as delay } from 'node:timers/promises';
import { round } from '../../shared/format.js';
import type { Agent } from './agent.js';
import { compareFacts } from './compare.js';
import type { Host } from './hosts.js';
import type { HostInfo } from './messages.js';
import { type CheckOptions, type Member, NetworkCheck } from './network-check.js';
import type { FabricFinding, NetworkReport, Report } from './report.js';

const REDIAL_MS = 200;

type Joined = Member<HostInfo>;

/** Gathers the hosts, which have `waitMs` to join, and checks each network. They are told the outcome after `publish`. */
export async function coordinate(
  agent: Agent,
  waitMs: number,
  options: CheckOptions,
  publish: (report: Report) => unknown,
) {
  const start = performance.now();
  const { hosts } = agent;
  let joined = 0;
  const admit = async (index: number, deadline: number): Promise<Joined | Error> => {
    for (;;) {
      try {
        const member = await agent.join(index, Math.max(REDIAL_MS, deadline - performance.now()));
        options.onProgress(`${++joined} of ${hosts.length} hosts have joined`);
        return { name: (hosts[index] as Host).name, index, ...member };
      } catch (error) {
        if (performance.now() + REDIAL_MS >= deadline) return error as Error;
      }
      await delay(REDIAL_MS);
    }
  };
  // This host coordinates because those before it have had their time. It comes last, when they have told it its address.
  const others = [...hosts.keys()].filter((index) => index !== agent.self);
  const outcomes = await Promise.all(others.map((index) => admit(index, start + (index < agent.self ? 0 : waitMs))));
  outcomes.splice(agent.self, 0, await admit(agent.self, performance.now() + waitMs));
  const members = outcomes.filter((outcome): outcome is Joined => !(outcome instanceof Error));
  const findings = compareFacts(members, ({ info }) => ({ 'verbline version': info.versions.verbline ?? '' }));
  const networks: NetworkReport[] = [];
  for (const network of ['public', 'cluster'] as const) {
    if (networks[0] && members.every(hasOneNetwork)) {
      networks.push({ network, type: networks[0].type, sameAs: 'public', ports: [], links: [] });
      continue;
    }
    const checked = await new NetworkCheck(network, members, options).run();
    networks.push(checked.report);
    findings.push(...checked.findings);
  }
  // Waits out a host that froze in the last round.
  await Promise.allSettled(members.map(({ control }) => control.call('ping', {})));
  const states = outcomes.map((outcome, index) => stateOf(hosts[index] as Host, outcome));
  findings.unshift(...states.flatMap(({ finding }) => finding ?? []));
  try {
    await publish({
      ok: findings.length === 0,
      coordinator: (hosts[agent.self] as Host).name,
      seconds: round((performance.now() - start) / 1000, 1),
      hosts: states.map(({ finding: _, ...host }) => host),
      networks,
      findings,
    });
  } finally {
    await Promise.allSettled(members.map(({ control }) => control.call('finish', { findings: findings.length })));
  }
}

function hasOneNetwork({ info }: Joined): boolean {
  const [front, back] = [info.public, info.cluster].map(({ addresses, ...rest }) =>
    JSON.stringify([rest, addresses.map(({ host }) => host)]),
  );
  return front === back;
}

function stateOf({ name, port }: Host, outcome: Joined | Error): Report['hosts'][number] & { finding?: FabricFinding } {
  const about = { scope: 'host', hosts: [name] } satisfies Partial<FabricFinding>;
  if (outcome instanceof Error) {
    const message = `${name} is missing: it never joined (${outcome.message})`;
    const remedy = `Start the same command there, and check that TCP port ${port} is open. If it starts late, raise --wait.`;
    return { name, state: 'missing', finding: { kind: 'missing', ...about, message, remedy } };
  }
  const { control, info } = outcome;
  if (!control.failure) return { name, state: 'finished', versions: info.versions };
  const message = `${name} died or was cut off during the run (${control.failure.message})`;
  const remedy =
    'Read its own output and `dmesg` there. If its list address is on the network under test, suspect that port.';
  return { name, state: 'died', versions: info.versions, finding: { kind: 'died', ...about, message, remedy } };
}
