/** Closes once. A failure is reported once too, and not again by `await using`. */
export abstract class Closable {
  protected closing: Promise<void> | undefined;

  close(): Promise<void> {
    if (this.closing) return this.closing.catch(() => {});
    this.closing = this.shutDown();
    return this.closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  protected abstract shutDown(): Promise<void>;
}
