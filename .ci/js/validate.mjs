// Runs the Khronos validator on each file that is named, prints its errors, and fails if there are any.
/// <reference path="gltf-validator.d.ts" />
import console from 'node:console';
import { readFileSync } from 'node:fs';
import process from 'node:process';
import validator from 'gltf-validator';

const ERROR = 0;
const WARNING = 1;
const files = process.argv.slice(2);
const warnings = new Set();
let failed = 0;
for (const file of files) {
    const report = await validator.validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
    /** @param {number} severity */
    const of = (severity) => report.issues.messages.filter((issue) => issue.severity === severity);
    for (const { code, pointer, message } of of(ERROR).slice(0, 5)) {
        console.error(`${file}: ${code} at ${pointer}: ${message}`);
    }
    of(WARNING).forEach(({ code }) => warnings.add(code));
    if (report.issues.numErrors > 0) failed += 1;
}
console.log(`gltf-validator ${validator.version()}: ${files.length - failed} of ${files.length} files have no errors`);
if (warnings.size > 0) console.log(`kinds of warning: ${[...warnings].sort().join(', ')}`);
process.exitCode = failed > 0 ? 1 : 0;
