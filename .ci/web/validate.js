// Runs Khronos' validator on the given GLB files, and fails if it finds an error or is given none.
import { readFile } from "node:fs/promises";
import validator from "gltf-validator";

const paths = process.argv.slice(2);
let failed = paths.length === 0;
for (const path of paths) {
  const { issues } = await validator.validateBytes(new Uint8Array(await readFile(path)));
  console.log(`${path}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
  for (const issue of issues.messages.filter((m) => m.severity < 2)) console.log(`  ${issue.pointer}: ${issue.message}`);
  failed ||= issues.numErrors > 0;
}
process.exit(failed ? 1 : 0);
