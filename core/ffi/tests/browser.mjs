// Runs page.mjs in headless Chromium. Usage: node browser.mjs FOLDER WORLD.rig HASH TRACE...
import process from 'node:process';
import { withPage } from '../../../.ci/js/browser.mjs';

const [folder, ...names] = process.argv.slice(2);
/** @type {string[]} */
const lines = await withPage(folder, 'index.html', (page) => {
    return page.evaluate(async ({ script, names }) => (await import(script)).check(names), { script: '/tests/page.mjs', names });
});
console.log(lines.join('\n'));
