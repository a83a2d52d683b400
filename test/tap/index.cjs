// What the tests import as `tap`: tap itself, from one file once `npm test` has made that.
const { existsSync } = require('node:fs');
const { bundleFile } = require('./bundle.cjs');

module.exports = require(existsSync(bundleFile) ? bundleFile : 'tap');
