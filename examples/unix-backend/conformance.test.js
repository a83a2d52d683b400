import { test } from 'node:test';
import { conformanceCases } from 'verbline/conformance';
import { unix } from './backend.js';

const options = { module: new URL('backend.js', import.meta.url), ipv6Host: '::1', quick: true };
for (const { name, skip, run } of conformanceCases(unix, options)) test(name, { skip }, run);
