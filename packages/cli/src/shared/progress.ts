/** Milliseconds between two lines of one phase in a log. */
const LOG_INTERVAL = 2000;

/** One line that is rewritten on a terminal. A log gets a line for each phase and then now and again, if `inLog`. */
export function showProgress(inLog: boolean): Disposable & { update(text: string): void; clear(): void } {
  const { stderr } = process;
  let last = { phase: '', time: 0 };
  const clear = (): void => void (stderr.isTTY && stderr.write('\r\x1b[K'));
  const update = (text: string): void => {
    if (stderr.isTTY) return void stderr.write(`\r\x1b[K${text}`);
    const phase = text.replace(/\d+/g, '');
    if (!inLog || (phase === last.phase && performance.now() - last.time < LOG_INTERVAL)) return;
    last = { phase, time: performance.now() };
    stderr.write(`${text}\n`);
  };
  return { update, clear, [Symbol.dispose]: clear };
}
