import { iwarp } from 'verbline/iwarp';
import { siw } from '../lab/devices.js';
import { runInLab } from './run-in-lab.js';

runInLab(iwarp, { ...siw, label: 'siw' });
