import type { Setting } from '@verbline/core';
import { z } from 'zod';

interface CheckedText {
  default?: string;
  description: string;
  /** Completes "must be ...". */
  allowed: string;
  accepts(text: string): boolean;
}

/** A setting that stays text, but has a form. Empty text always passes, and means that it is not set. */
export function checkedText({ default: fallback = '', description, allowed, accepts }: CheckedText): Setting<string> {
  const error = `must be ${allowed}`;
  return z
    .string({ error })
    .trim()
    .refine((text) => text === '' || accepts(text), { error })
    .default(fallback)
    .meta({ description, allowed, default: fallback });
}
