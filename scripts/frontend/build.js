// Bundles the page's scripts, styles and fonts into the Python package.
import { build } from "esbuild";
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const out = "../lessonproof/assets";
const web = `${out}/web`;
rmSync(out, { recursive: true, force: true });

await build({
  entryPoints: ["src/lesson.js", "src/worker.js", "src/lesson.css"],
  outdir: web,
  bundle: true,
  minify: true,
  splitting: true,
  format: "esm",
  assetNames: "fonts/[name]",
  // Every browser that can run the page reads WOFF2, so KaTeX's older formats are left out.
  external: ["*.woff", "*.ttf"],
  loader: { ".woff2": "file" },
});
copyFileSync("node_modules/katex/dist/katex.min.js", `${out}/katex.js`);

const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const licences = Object.keys(packages)
  .filter((folder) => /katex|codemirror|lezer|marijn|style-mod|w3c-keyname|crelt/.test(folder))
  .filter((folder) => existsSync(`${folder}/LICENSE`))
  .map((folder) => `${folder.replace("node_modules/", "")}\n\n${readFileSync(`${folder}/LICENSE`)}`);
writeFileSync(`${web}/licences.txt`, licences.join("\n\n"));
