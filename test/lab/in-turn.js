// node test/lab/in-turn.js FILE...: runs the tests of several files in one process, in the order given.
import { pathToFileURL } from 'node:url';
import t from 'tap';

// The files must not take these for their own arguments.
const files = process.argv.splice(2);

// Their tests queue behind this one, so that none shares its time with the loading of another file.
t.test('the files load', async () => {
  for (const file of files) await import(pathToFileURL(file));
});
