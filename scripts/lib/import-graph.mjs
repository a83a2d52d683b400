// Rules about the imports within one package: no circles, and folders that import only downwards.

/** @typedef {Map<string, string[]>} Graph Each file's imports, by paths from the package's src/. */

/**
 * The order of a package's folders and files, from the top. Each may import those in later rows, and not the others in
 * its own row. `commands/*` stands for each entry of that folder. Files that are not listed belong to their importers.
 */
export const layers = {
  verbs: [
    ['driver'],
    ['connect', 'wires'],
    ['regions'],
    ['wire'],
    ['endpoint'],
    ['context'],
    ['poller', 'memory', 'native'],
    ['protocol'],
    ['device'],
  ],
  messenger: [['messenger'], ['rpc', 'connection'], ['session'], ['dialect'], ['wire']],
  cli: [['main'], ['commands/*'], ['shared']],
};

/**
 * @param {Graph} graph
 * @returns {string[][]} At least one circle in each group of files that import each other.
 */
export function findCircles(graph) {
  const circles = [];
  const visited = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file]);
    if (visited.has(file)) return;
    visited.add(file);
    for (const imported of graph.get(file) ?? []) visit(imported, [...path, file]);
  };
  for (const file of graph.keys()) visit(file, []);
  return circles;
}

/** @returns {{ part: string, row: number } | undefined} */
function layerOf(file, rows) {
  const [first, second] = file.replace(/\.[cm]?ts$/, '').split('/');
  const row = rows.findIndex((names) => names.includes(first) || names.includes(`${first}/*`));
  if (row < 0) return undefined;
  return { part: rows[row].includes(first) ? first : `${first}/${second}`, row };
}

/**
 * @param {Graph} graph
 * @param {string[][]} rows
 * @returns {string[][]} Each chain of imports that leads up or sideways, directly or through files that are not listed.
 */
export function findUpwardImports(graph, rows) {
  return [...graph.keys()].flatMap((start) => {
    const from = layerOf(start, rows);
    const visited = new Set();
    const follow = (chain) =>
      (graph.get(chain.at(-1)) ?? []).flatMap((file) => {
        if (visited.has(file)) return [];
        visited.add(file);
        const to = layerOf(file, rows);
        if (!to) return follow([...chain, file]);
        return to.part === from.part || to.row > from.row ? [] : [[...chain, file]];
      });
    return from ? follow([start]) : [];
  });
}
