// The server that ping and perf start when none is named.
import type { ListenOptions, TransportAddress } from '@verbline/core';
import { serveParent } from '../child.js';
import { type CommonOptions, Context } from '../context.js';
import { listenForEchoes } from './server.js';

const requests = {
  async listen({ options, address }: { options: CommonOptions; address: ListenOptions }): Promise<TransportAddress[]> {
    // Its warnings would repeat its parent's.
    const context = new Context(options, () => {});
    return (await listenForEchoes(await context.transport(), address, true)).addresses();
  },
};

export type Requests = typeof requests;

serveParent(requests);
