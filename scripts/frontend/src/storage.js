// A reader's work: one record a page, {edits, answers, solved}, each keyed by cell or answer box.
// The version in the key changes only along with a migration from the old one.
const PREFIX = "lessonproof:v1:";
const KINDS = ["edits", "answers", "solved"];

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined; // Storage is refused, full or damaged. The page works without it.
  }
}

export function savedWork(onChange) {
  const key = PREFIX + location.pathname.replace(/index\.html$/, "");

  function read() {
    const record = attempt(() => JSON.parse(localStorage.getItem(key)));
    return Object.fromEntries(KINDS.map((kind) => [kind, { ...record?.[kind] }]));
  }

  return {
    read,
    /** An undefined value removes the entry. Reading first keeps what another tab has saved. */
    set(kind, name, value) {
      const record = read();
      record[kind][name] = value;
      onChange(attempt(() => localStorage.setItem(key, JSON.stringify(record)) ?? true) ?? false);
    },
    clearPage: () => attempt(() => localStorage.removeItem(key)),
    clearCourse: (root) =>
      attempt(() =>
        Object.keys(localStorage)
          .filter((name) => name.startsWith(PREFIX + root.pathname))
          .forEach((name) => localStorage.removeItem(name)),
      ),
  };
}
