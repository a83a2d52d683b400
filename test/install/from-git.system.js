import t from 'tap';
import { checkWholeInstall, freshClone, install } from './consumer.js';

t.test('npm install git+file://...', async (t) => {
  await checkWholeInstall(t, await install(t, `git+file://${await freshClone(t)}`));
});
