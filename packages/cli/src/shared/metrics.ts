import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { formatAddress, type HostPort } from '@verbline/core/util/address';
import { addHint } from '@verbline/core/util/errors';
import { type MetricSources, registerMetrics } from '@verbline/metrics';
import { collectDefaultMetrics, Registry } from 'prom-client';

/** Serves `/metrics` over TCP, which is all that Prometheus speaks. */
export async function serveMetrics(
  { host, port }: HostPort,
  sources: MetricSources,
): Promise<AsyncDisposable & { url: string }> {
  const registry = new Registry();
  registerMetrics(registry, sources);
  collectDefaultMetrics({ register: registry });
  const server = createServer((request, response) => {
    if (request.url?.split('?')[0] !== '/metrics') return void response.writeHead(404).end('See /metrics\n');
    registry.metrics().then(
      (text) => response.writeHead(200, { 'content-type': registry.contentType }).end(text),
      (error) => response.writeHead(500).end(`${error}\n`),
    );
  });
  server.maxConnections = 64;
  await once(server.listen(port, host), 'listening').catch((error) => Promise.reject(addHint(error)));
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${formatAddress({ host: bound.address, port: bound.port })}/metrics`,
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
