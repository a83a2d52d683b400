const { join } = require('node:path');

exports.loadAddon = function loadAddon() {
  const built = join(__dirname, 'prebuilds', `${process.platform}-${process.arch}`, 'verbline.node');
  return require(process.env.VERBLINE_ADDON || built);
};

exports.loadShmAddon = function loadShmAddon() {
  const built = join(__dirname, 'prebuilds', `${process.platform}-${process.arch}`, 'verbline-shm.node');
  return require(process.env.VERBLINE_SHM_ADDON || built);
};
