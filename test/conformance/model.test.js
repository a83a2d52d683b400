import { modelSetups } from '../model/index.js';
import { runOnModel } from './run-on-model.js';

for (const setup of modelSetups) runOnModel(setup);
