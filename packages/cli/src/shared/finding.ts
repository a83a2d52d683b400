import { escapeText } from '@verbline/core/util/text';

/** What doctor, fabric or selftest has to say of one thing. */
export interface Finding {
  message: string;
  /** The command or setting that fixes it. */
  remedy?: string;
}

/** Any of the text may be a peer's, so it is escaped, and each further line is indented past the label. */
export function formatFinding(label: string, { message, remedy }: Finding): string {
  const lines = [...message.split('\n'), ...(remedy ? [`fix: ${remedy}`] : [])];
  return label + lines.map((line) => escapeText(line, 2000)).join(`\n${' '.repeat(label.length)}`);
}
