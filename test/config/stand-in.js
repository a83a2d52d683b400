import { once } from 'node:events';
import { setting } from 'verbline/core';
import { posix } from 'verbline/posix';

const UNUSABLE = { usable: false, reason: 'there is no card', hint: 'Fit a card.' };

/** An outside backend on TCP, which its `ms_async_<word>_fault` breaks at one stage. `seen` records each driver. */
export function standIn(word, portOffset) {
  const [name, faultKey] = [`async+${word}`, `ms_async_${word}_fault`];
  const faults = ['none', 'probe', 'listen', 'silence'];
  const seen = [];
  return {
    name,
    portOffset,
    seen,
    settings: posix.settings.extend({
      [faultKey]: setting.choice(faults, { default: 'none', description: 'Where to fail.' }),
    }),
    probe: (settings) => (settings[faultKey] === 'probe' ? UNUSABLE : { usable: true }),
    create(settings, context) {
      const tcp = posix.create(settings, context);
      const record = { settings, requests: [], closed: false };
      const relabel = (connection) => Object.assign(connection, { type: name });
      seen.push(record);
      return {
        async listen(request) {
          if (settings[faultKey] === 'listen') throw Object.assign(new Error('no device has it'), { code: 'ENODEV' });
          record.requests.push(request);
          return tcp.listen({ ...request, onConnection: (connection) => request.onConnection(relabel(connection)) });
        },
        async connect(request) {
          if (settings[faultKey] === 'silence') await once(request.signal, 'abort');
          request.signal.throwIfAborted();
          return relabel(await tcp.connect(request));
        },
        async close() {
          record.closed = true;
        },
      };
    },
  };
}
