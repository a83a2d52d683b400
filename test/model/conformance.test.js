// Conformance on the set-ups that ../conformance/model.test.js leaves out.
import { runOnModel } from '../conformance/run-on-model.js';
import { everySetup, modelSetups } from './index.js';

const isFull = process.env.VERBLINE_SCENARIOS === 'full' || process.argv[2] !== undefined;
const DEPENDS_ON_THE_CARD =
  /small sizes|keep their order|reused from its|a peer that has gone|resetAndDestroy|a dial that hangs/;

for (const setup of everySetup.filter(({ name }) => !modelSetups.some((other) => other.name === name))) {
  runOnModel(setup, isFull ? undefined : DEPENDS_ON_THE_CARD);
}
