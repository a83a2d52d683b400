// tap has 270 modules, and in a guest loading them takes longer than many a test.
const { existsSync, renameSync } = require('node:fs');
const { join } = require('node:path');

// tap leaves whatever is under node_modules/@tapjs out of a failure's stack.
const bundleFile = join(__dirname, `node_modules/@tapjs/bundle-${require('tap/package.json').version}.cjs`);

async function bundleTap() {
  if (existsSync(bundleFile)) return;
  const outfile = `${bundleFile}.${process.pid}`;
  await require('esbuild').build({ entryPoints: [require.resolve('tap')], bundle: true, platform: 'node', outfile });
  renameSync(outfile, bundleFile);
}

module.exports = { bundleFile, bundleTap };
