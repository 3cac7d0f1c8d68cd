/**
 * A check of Loadbook's that runs in a warehouse fails through raise_error. Its message starts with an error class in
 * square brackets, as Spark's do, by which a rule tells it from a user's own raise_error.
 */
export const INEXACT_VALUE = 'LOADBOOK_INEXACT_VALUE';

export const isOwnClass = (name: string): boolean => name.startsWith('LOADBOOK_');
