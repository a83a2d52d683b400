import { join } from 'node:path';
import t from 'tap';
import ts from 'typescript';
import { extractBlocks, root, runBlocks } from './blocks.js';

const blocks = extractBlocks();

t.test('the blocks compile', async (t) => {
  const { options } = ts.convertCompilerOptionsFromJson(
    {
      strict: true,
      checkJs: true,
      noEmit: true,
      skipLibCheck: true,
      target: 'ES2022',
      module: 'NodeNext',
      lib: ['ES2023', 'ESNext.Disposable'],
      types: ['node'],
      typeRoots: [join(root, 'node_modules/@types')],
    },
    root,
  );
  const program = ts.createProgram(
    blocks.map(({ file }) => file),
    { ...options, allowJs: true },
  );
  // Plain JavaScript has nowhere to write a parameter's type.
  const implicitAny = ({ code }) => code >= 7005 && code <= 7053;
  for (const { name, file } of blocks) {
    const source = program.getSourceFile(file);
    const found = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)];
    const problems = found
      .filter((problem) => file.endsWith('.ts') || !implicitAny(problem))
      .map(({ start, messageText }) => {
        const { line } = source.getLineAndCharacterOfPosition(start);
        return `line ${line + 1} of the block: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
      });
    t.same(problems, [], name);
  }
});

t.test('the blocks run', (t) => runBlocks(t, blocks, 'host'));
