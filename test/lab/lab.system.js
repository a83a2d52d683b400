import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import t from 'tap';
import { execute, root } from '../../scripts/lib/processes.mjs';

// Only its owner may enter this folder, and its name has a space and a quote.
const cwd = mkdtempSync(join(tmpdir(), "verbline's lab-"));
t.teardown(() => rmSync(cwd, { recursive: true }));
writeFileSync(join(cwd, 'note'), 'from the host\n');
const lab = (...args) => execute([process.execPath, join(root, 'test/lab/run.mjs'), ...args], { cwd, seconds: 300 });

for (const [name, mode] of Object.entries({ 'User-Mode Linux': ['--uml'], QEMU: [] })) {
  t.test(`${name} runs an ordinary user's command in a private folder`, async (t) => {
    const script = `cat note; id -u; ulimit -l; ibv_devinfo | grep -c PORT_ACTIVE; printf '%s\r\n' "$0"; echo aside >&2; exit 7`;
    const { status, stdout, output } = await lab(...mode, '--user', 'bash', '-c', script, "it's --one $word");
    t.equal(stdout, "from the host\n65534\n8192\n2\nit's --one $word\r\n");
    t.match(output, /aside/);
    t.equal(status, 7);
  });
}

t.test("a guest changes none of the host's files, and has no route out", async (t) => {
  const result = await lab(
    '--uml',
    'bash',
    '-c',
    'echo changed >note && touch new && cat note && ip route show default',
  );
  t.same([result.status, result.stdout], [0, 'changed\n']);
  t.equal(readFileSync(join(cwd, 'note'), 'utf8'), 'from the host\n');
  t.notOk(existsSync(join(cwd, 'new')));
});

t.test("the lab's own failures are status 125, with the reason", async (t) => {
  t.match(await lab('--uml', '--seconds', '1', 'sleep', '100'), { status: 125, output: /ran out of time after 1 s/ });
  t.match(await lab('--uml', 'busybox', 'poweroff', '-f'), { status: 125, output: /crashed/ });
  t.match(await lab('--uml', '--pair', 'true'), { status: 125, output: /drop --uml or --pair/ });
  t.match(await lab('--umll', 'true'), { status: 125, output: /--umll/ });
});
