// Makes the pictures of docs/pictures from the rigs that the manual shows. The argument is a folder that holds `sinew`.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { pathToFileURL } from 'node:url';
import { launch } from './browser.mjs';

/** @typedef {Record<string, number[]>} Table The columns of a run, by name. */
/** @typedef {{ tick: number, size: number[], on?: string[], off?: string[], pick?: string, zoom?: number, hasPanels?: boolean }} Shot */

const [folder, only] = [process.argv[2], process.argv[3] ?? ''];
const PICTURES = 'docs/pictures';
const DEGREES = 180 / Math.PI;

/** @type {(...words: string[]) => string} */
const sinew = (...words) => execFileSync(join(folder, 'sinew'), words, { cwd: folder, encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });

/** @type {(settings: string[]) => string[]} */
const set = (settings) => settings.flatMap((setting) => ['--set', setting]);

/** @type {(file: string, ...settings: string[]) => Table} */
function run(file, ...settings) {
    const [names, ...rows] = sinew('run', file, ...set(settings), '--csv', '-').trim().split('\n').map((line) => line.split(','));
    return Object.fromEntries(names.map((name, column) => [name, rows.map((row) => Number(row[column]))]));
}

/** @type {(table: Table, joint: string) => number[]} */
const angle = (table, joint) => table[`${joint}.twist`].map((twist) => twist * DEGREES);

/** @type {(one: Table, other: Table, body: string) => number[]} */
const apart = (one, other, body) => one.time.map((_, row) => Math.hypot(...['px', 'py', 'pz'].map((axis) => one[`${body}.${axis}`][row] - other[`${body}.${axis}`][row])));

for (const page of ['docs/guides/first-rig.md', ...readdirSync('docs/learn').map((name) => `docs/learn/${name}`)]) {
    for (const [text, name] of readFileSync(page, 'utf8').matchAll(/(?<=```toml\n)# (\S+)\n[^`]*/g)) writeFileSync(join(folder, name), text);
}
const browser = await launch();
const page = await browser.newPage({ reducedMotion: 'reduce' });

/**
 * Draws lines of one value for each tick, at 60 Hz. A dashed rule is at `rule`.
 * @type {(name: string, y: import('@observablehq/plot').ScaleOptions, lines: Record<string, number[]>, rule?: number) => Promise<void>}
 */
async function plot(name, y, lines, rule) {
    if (!name.includes(only)) return;
    await page.goto('about:blank');
    for (const script of ['d3/dist/d3.min.js', '@observablehq/plot/dist/plot.umd.min.js']) await page.addScriptTag({ path: `.ci/js/node_modules/${script}` });
    const points = Object.entries(lines).flatMap(([line, values]) => values.map((value, tick) => ({ line, value, time: tick / 60 })));
    const svg = await page.evaluate(({ y, points, rule, names }) => {
        const { Plot } = /** @type {{ Plot: typeof import('@observablehq/plot') }} */ (/** @type {unknown} */ (window));
        const legend = names.map((name, row) => Plot.text([`— ${name}`], { fill: () => name, frameAnchor: 'top-right', textAnchor: 'start', dx: 14, dy: 22 * row }));
        const marks = [Plot.ruleY(rule === undefined ? [] : [rule], { strokeDasharray: '4 4' }), Plot.line(points, { x: 'time', y: 'value', stroke: 'line', strokeWidth: 2 })];
        const style = { background: 'white', color: 'black', fontSize: '13px' };
        const color = { domain: names, scheme: /** @type {const} */ ('dark2') };
        const frame = { width: 720, height: 300, marginLeft: 56, marginRight: 190, marginTop: 32, marginBottom: 44 };
        return new XMLSerializer().serializeToString(Plot.plot({ ...frame, style, color, x: { label: 'Time, s' }, y: { grid: true, ...y }, marks: [...marks, ...legend] }));
    }, { y, points: points.filter((point) => y.type !== 'log' || point.value > 0), rule, names: Object.keys(lines) });
    writeFileSync(`${PICTURES}/${name}.svg`, `${svg}\n`);
}

/** @type {(tick: number) => Promise<unknown>} */
async function scrub(tick) {
    await page.locator('#scrubber').fill(String(tick), { force: true });
    return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** @type {(words: string[], shot: Shot) => Promise<import('playwright-core').Locator>} Opens the viewer, and gives the part to picture. */
async function stage(words, { tick, size: [width, height], on = [], off = [], pick, zoom = 0, hasPanels }) {
    sinew('view', ...words, '-o', 'page.html');
    await page.setViewportSize({ width: 1280, height: 720 });
    await page.goto(pathToFileURL(join(folder, 'page.html')).href);
    await page.evaluate('sinew.then(() => 0)');
    for (const name of [...on, ...off]) {
        const button = page.locator('#layers').getByRole('button', { name, exact: true });
        if ((await button.getAttribute('aria-pressed') === 'true') !== on.includes(name)) await button.click();
    }
    if (pick) await page.locator('#outliner').getByRole('button', { name: pick, exact: true }).first().click();
    await page.setViewportSize({ width, height });
    const bare = 'main { position: fixed; inset: 0; z-index: 9 } #toolbar, #hint { display: none }';
    if (!hasPanels) await page.addStyleTag({ content: bare });
    await scrub(tick);
    await page.keyboard.press('f');
    await page.mouse.move(width / 2, height / 2);
    await page.mouse.wheel(0, -zoom);
    await page.waitForTimeout(300);
    return page.locator(hasPanels ? 'body' : 'main');
}

/** @type {(name: string, words: string[], shot: Shot) => Promise<unknown>} */
const still = async (name, words, shot) => name.includes(only) && (await stage(words, shot)).screenshot({ path: `${PICTURES}/${name}.jpg`, quality: 88 });

/** @type {(name: string, words: string[], shot: Shot, ticks: number) => Promise<void>} */
async function film(name, words, shot, ticks) {
    if (!name.includes(only)) return;
    const [picture, frames, stride] = [await stage(words, shot), /** @type {string[]} */ ([]), 5];
    for (let tick = 0; tick < ticks; tick += stride) {
        await scrub(tick);
        frames.push(join(folder, `${tick}.png`));
        await picture.screenshot({ path: frames.at(-1) });
    }
    execFileSync('convert', ['-delay', `${stride}x60`, ...frames, '+dither', '-fuzz', '3%', '-layers', 'optimize', `${PICTURES}/${name}.gif`]);
}

/** @type {(file: string, joint: string, cases: Record<string, string[]>) => Record<string, number[]>} */
const angles = (file, joint, cases) => Object.fromEntries(Object.entries(cases).map(([name, settings]) => [name, angle(run(file, ...settings), joint)]));
/** @type {(...keys: string[]) => string[]} */
const drive = (...keys) => keys.map((key) => `joints.motor.drive.${key}`);
const [ANGLE, DISTANCE] = [{ label: 'Angle, degrees' }, /** @type {const} */ ({ label: 'Distance, m', type: 'log', ticks: 5, tickFormat: '.0e' })];
const [level, stiff] = [['gravity=[0, -9.81, 0]', 'joints.motor.target.angle=0'], drive('spring=1000', 'damper=32')];

await plot('limits', ANGLE, angles('flap.toml', 'pin', {
    Hard: [],
    'bounciness = 0.6': ['joints.pin.limit.bounciness=0.6'],
    'spring = 40': ['joints.pin.limit.spring=40', 'joints.pin.limit.damper=0.8'],
}), -60);
await plot('damping', ANGLE, angles('drive.toml', 'motor', Object.fromEntries([1.3, 6.3, 19].map((damper) => [`damper = ${damper}`, drive(`damper=${damper}`)]))), DEGREES);
await plot('sag', ANGLE, angles('drive.toml', 'motor', Object.fromEntries([40, 280, 2800].map((spring) => [`spring = ${spring}`, [...level, ...drive(`spring=${spring}`, `damper=${Math.sqrt(spring)}`)]]))), 0);
await plot('bounds', ANGLE, angles('drive.toml', 'motor', { 'No bounds': stiff, 'max_force = 5': [...stiff, ...drive('max_force=5')], 'max_speed = 1.5': [...stiff, ...drive('max_speed=1.5')] }), DEGREES);
await plot('chaos', DISTANCE, { '1 mg heavier': apart(run('chaos.toml'), run('chaos.toml', 'bodies.lower.mass=1.000001'), 'lower') });
const exact = run('whip.toml', 'substeps=64');
await plot('substeps', DISTANCE, Object.fromEntries([1, 4, 16].map((count) => [`substeps = ${count}`, apart(run('whip.toml', `substeps=${count}`), exact, 'c')])));

const twisted = ['limb.toml', ...set(['events=[{ time = 0, set = { lower.rx = "150 deg" } }]'])];
await still('first-rig', ['arm.toml'], { tick: 100, size: [1100, 560], on: ['Limits'], pick: 'shoulder', hasPanels: true });
await still('leg', ['leg.toml'], { tick: 110, size: [720, 440], on: ['Limits', 'Frames'], off: ['Skeleton'], zoom: 90 });
await still('weights', ['limb.toml'], { tick: 30, size: [720, 360], on: ['Weights'], pick: 'lower' });
await still('linear', twisted, { tick: 30, size: [400, 220], off: ['Skeleton', 'Controls'], zoom: 400 });
await still('dual', [...twisted, ...set(['model.skinning=dual_quaternion'])], { tick: 30, size: [400, 220], off: ['Skeleton', 'Controls'], zoom: 400 });
await still('contacts', ['drop.toml'], { tick: 110, size: [720, 340], on: ['Contacts'], zoom: 400 });
await still('viewer', ['demo:humanoid'], { tick: 100, size: [1280, 720], on: ['Limits'], pick: 'forearm_r', hasPanels: true });
await film('demo', ['demo:humanoid'], { tick: 0, size: [420, 340], off: ['Skeleton', 'Controls'] }, 480);
await browser.close();
