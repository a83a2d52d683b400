import { VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import { hex, protocolError } from '../errors.js';
import { u16, u64 } from './encoding.js';
import type { Input } from './input.js';

const PREFIX = Buffer.from('ceph v2\n');
const REVISION_1 = 1n;

export const BANNER = Buffer.concat([PREFIX, u16(16), u64(REVISION_1), u64(0n)]);

export function* readBanner(input: Input): Generator<'more', void> {
  // By itself, since a v1 peer sends 9 bytes and then waits.
  const opening = yield* input.read(PREFIX.length);
  if (!opening.equals(PREFIX)) throw bannerError(opening);
  const bytes = yield* input.read((yield* input.read(2)).readUInt16LE());
  if (bytes.length < 16) throw protocolError(`a banner with a payload of ${bytes.length} bytes`);
  if ((bytes.readBigUInt64LE(0) & REVISION_1) === 0n) throw protocolError('it has only revision 2.0, and not 2.1');
  const unmet = bytes.readBigUInt64LE(8) & ~REVISION_1;
  if (unmet !== 0n) throw protocolError(`its banner requires the unknown bits ${hex(unmet)}`);
}

function bannerError(opening: Buffer): VerblineError {
  const text = opening.toString('latin1');
  if (text.startsWith('ceph v0')) {
    return new VerblineError('ERR_VERBLINE_MSGR_V1', 'The peer speaks only msgr v1 on this port', {
      hint: 'Use its v2 port, which for a monitor is 3300; `ceph mon enable-msgr2` turns that on.',
    });
  }
  const isTls = opening[0] === 0x16 && opening[1] === 0x03;
  const what = isTls ? 'TLS, which this end does not use' : `"${escapeText(text)}", which is not msgr2's banner`;
  return new VerblineError('ERR_VERBLINE_PROTOCOL', `The peer opened with ${what}`, {
    hint: 'Check that the address is a messenger, and that both ends have the same ms_type and agree on `tls`.',
  });
}
