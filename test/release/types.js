// The public types as a flat list, so that two versions can be compared line by line.
//
// Each entry is a path, such as `Transport.listen(0)` for a first parameter or `Transport.listen()` for a result, with
// the alternatives of its type and the directions in which it flows: `in` from the program, `out` to it, or both.
import { join, sep } from 'node:path';
import ts from 'typescript';

/** Only verbline makes these, so they may gain members although a program also passes them back. */
const MADE_BY_VERBLINE = ['Messenger', 'Session', 'Heartbeats', 'Config', 'Stack', 'MonitorClient'];

const opposite = { in: 'out', out: 'in' };

class TypeLister {
  /** @type {Map<string, { flows: Set<string>, types: Set<string> }>} */
  entries = new Map();
  #expanded = new Set();
  #open = new Set();

  /** @param {Map<ts.Symbol, string>} names The types that are listed once, under their own name. */
  constructor(checker, folder, names) {
    Object.assign(this, { checker, folder, names });
  }

  add(path, type, flow) {
    const alternatives = type.isUnion() ? type.types : [type];
    for (const each of alternatives) this.#record(path, flow, this.#label(each, path, flow));
  }

  expandNamed(name, symbol, flow) {
    if (MADE_BY_VERBLINE.includes(name)) flow = 'out';
    if (this.#expanded.has(`${name} ${flow}`)) return;
    this.#expanded.add(`${name} ${flow}`);
    const type = this.checker.getDeclaredTypeOfSymbol(symbol);
    if (type.isUnion()) this.add(name, type, flow);
    else this.#record(name, flow, this.#expand(type, name, flow));
  }

  #record(path, flow, label) {
    if (!this.entries.has(path)) this.entries.set(path, { flows: new Set(), types: new Set() });
    this.entries.get(path).flows.add(flow);
    this.entries.get(path).types.add(label);
  }

  #isOurs(symbol) {
    const files = symbol?.declarations?.map((node) => join(node.getSourceFile().fileName)) ?? [];
    return files.every((file) => file.startsWith(join(this.folder, 'packages') + sep));
  }

  /** The name of an exported type or a library's. Such a type is not expanded in place. */
  #nameOf(type, path, flow) {
    const own = [type.aliasSymbol, type.symbol].find((symbol) => this.names.has(symbol));
    // `typeof SomeClass` has the class's symbol too.
    if (own && type.getConstructSignatures().length === 0) {
      this.expandNamed(this.names.get(own), own, flow);
      return this.names.get(own);
    }
    if (!type.symbol || type.symbol.name.startsWith('__') || this.#isOurs(type.symbol)) return undefined;
    const { name } = type.symbol;
    if (/^(Promise|(Readonly)?(Array|Map|Set)|(Async)?Iterable)$/.test(name)) {
      this.checker
        .getTypeArguments(type)
        .forEach((argument, at) => void this.add(`${path}<${name}${at || ''}>`, argument, flow));
    }
    return name;
  }

  #label(type, path, flow) {
    if (type.flags & ts.TypeFlags.Instantiable) return 'generic';
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return this.checker.typeToString(type);
    return this.#nameOf(type, path, flow) ?? this.#expand(type, path, flow);
  }

  /** Lists the members, and gives the named types that this one extends. */
  #expand(type, path, flow) {
    if (this.#open.has(`${type.id} ${flow}`) && /[.(]/.test(path)) return 'object';
    this.#open.add(`${type.id} ${flow}`);
    const { checker } = this;
    const bases = this.#namedBases(type, path, flow);
    const inherited = new Set(bases.flatMap(({ base }) => base.getProperties().map((each) => each.declarations?.[0])));
    if (checker.isTupleType(type)) {
      checker.getTypeArguments(type).forEach((element, at) => void this.add(`${path}[${at}]`, element, flow));
    } else {
      for (const member of checker.getPropertiesOfType(type)) {
        const isInherited = member.declarations && inherited.has(member.declarations[0]);
        if (isInherited || !this.#isOurs(member) || /^(#|prototype$)/.test(member.name)) continue;
        this.add(`${path}.${member.name}`, checker.getTypeOfSymbol(member), flow);
      }
      for (const { type: value } of checker.getIndexInfosOfType(type)) this.add(`${path}[]`, value, flow);
    }
    this.#addSignatures([...type.getCallSignatures(), ...type.getConstructSignatures()], path, flow);
    this.#open.delete(`${type.id} ${flow}`);
    return bases.map(({ name }) => name).join(' & ') || 'object';
  }

  #namedBases(type, path, flow) {
    const target = type.target ?? type;
    const direct = type.isIntersection() ? type.types : (target.isClassOrInterface() && target.getBaseTypes()) || [];
    return direct.flatMap((base) => {
      // An emitter's events are a type argument, and flow to the program.
      for (const { symbol } of base.typeArguments ?? []) {
        if (this.names.has(symbol)) this.expandNamed(this.names.get(symbol), symbol, 'out');
      }
      const name = this.#nameOf(base, path, flow);
      return name ? [{ name, base }] : this.#namedBases(base, path, flow);
    });
  }

  #addSignatures(signatures, path, flow) {
    const fewest = Math.min(...signatures.map(({ minArgumentCount }) => minArgumentCount));
    for (const signature of signatures) {
      this.add(`${path}()`, signature.getReturnType(), flow);
      signature.parameters.forEach((parameter, at) => {
        this.add(`${path}(${at})`, this.checker.getTypeOfSymbol(parameter), opposite[flow]);
        if (at >= fewest) this.#record(`${path}(${at})`, opposite[flow], 'undefined');
      });
    }
  }
}

/**
 * @param {string} folder A built checkout.
 * @param {Record<string, string>} entryPoints Each one's compiled file.
 * @param {Record<string, string[]>} [only] The exports to look at, by entry point. All by default.
 * @returns {{ exports: Record<string, string[]>, types: Record<string, string> }}
 */
export function listTypes(folder, entryPoints, only) {
  const files = Object.entries(entryPoints).map(([entry, file]) => [entry, join(folder, file.replace(/js$/, 'd.ts'))]);
  const options = { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022, types: ['node'] };
  const program = ts.createProgram(
    files.map(([, file]) => file),
    { ...options, typeRoots: [join(folder, 'node_modules/@types')] },
  );
  const checker = program.getTypeChecker();
  const exported = files.flatMap(([entry, file]) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
      .filter(({ name }) => !only || only[entry]?.includes(name))
      .map((alias) => {
        const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
        return { entry, name: alias.name, symbol };
      })
      .sort((one, other) => one.name.localeCompare(other.name, 'en')),
  );
  const named = exported.filter(({ symbol }) => symbol.flags & ts.SymbolFlags.Type);
  const lister = new TypeLister(checker, folder, new Map(named.map(({ symbol, name }) => [symbol, name])));
  for (const { name, symbol } of exported.filter(({ symbol }) => symbol.flags & ts.SymbolFlags.Value)) {
    lister.add(symbol.flags & ts.SymbolFlags.Class ? `new-${name}` : name, checker.getTypeOfSymbol(symbol), 'out');
  }
  for (const { name, symbol } of named) if (!lister.entries.has(name)) lister.expandNamed(name, symbol, 'out');

  const line = ({ flows, types }) => `${[...flows].sort().join(',')}: ${[...types].sort().join(' | ')}`;
  const exportsOf = (wanted) => exported.filter(({ entry }) => entry === wanted).map(({ name }) => name);
  return {
    exports: Object.fromEntries(files.map(([entry]) => [entry, exportsOf(entry)])),
    types: Object.fromEntries([...lister.entries].map(([path, entry]) => [path, line(entry)]).sort()),
  };
}

function parse(line) {
  const [, flows, types] = /^(.*?): (.*)$/.exec(line);
  return { flows: flows.split(','), types: types.split(' | ') };
}

/**
 * What would stop a program that was written against `released` from compiling against `current`.
 * @param {Record<string, string>} released
 * @param {Record<string, string>} current
 * @returns {string[]}
 */
export function incompatibleTypes(released, current) {
  const changed = Object.entries(released).flatMap(([path, line]) => {
    if (!current[path]) return [`${path} is gone`];
    const [before, now] = [parse(line), parse(current[path])];
    const onlyIn = (one, other) => one.types.filter((type) => !other.types.includes(type));
    return [
      ...(before.flows.includes('in') ? onlyIn(before, now) : []).map((type) => `${path} no longer takes ${type}`),
      ...(before.flows.includes('out') ? onlyIn(now, before) : []).map((type) => `${path} may now give ${type}`),
    ];
  });
  const demanded = Object.entries(current).flatMap(([path, line]) => {
    const [, parent, parameter] = /^(.+)(?:\.[^.()<>[\]]+|(\(\d+\)))$/.exec(path) ?? [];
    if (released[path] || !released[parent] || parse(line).types.includes('undefined')) return [];
    // A program supplies the members of what it passes in, and the arguments of what it calls.
    return parse(released[parent]).flows.includes(parameter ? 'out' : 'in') ? [`${path} is new and required`] : [];
  });
  return [...changed, ...demanded];
}
