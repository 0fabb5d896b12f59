// "Copy with everything above": a script that runs as pasted.

export function scriptFor(cells, lesson, root) {
  const needed = lesson.helpers.filter(
    ({ name }) => !name.endsWith("matplotlibrc") && cells.some((cell) => cell.helpers.includes(name)),
  );
  const files = needed.map(({ place, url }) => `#   ${place.replace(/\s/g, " ")}  from  ${new URL(url, root)}`);
  const header = files.length ? ["# Save these files beside this script:", ...files].join("\n") : "";
  return [header, lesson.preamble, ...cells.map((cell) => cell.script)].filter(Boolean).join("\n\n") + "\n";
}
