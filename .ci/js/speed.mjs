// Times each tool on one figure at several sizes, and prints a table for docs/performance.md, which gives the method.
//
//   node speed.mjs SINEW FOLDER
//
// SINEW_VERTICES lists the sizes, each ten times the last. SINEW_ONLY is a pattern for the tools. It needs GNU time.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import process from 'node:process';
import { NodeIO } from '@gltf-transform/core';
import { figure } from './figure.mjs';

const SECONDS_MAX = 10;
/** The size that those seconds are for. */
const VERTICES_USUAL = 100_000;
const GROWTH_MAX = 15;
/** A run that is shorter than this many seconds is made again, up to three times in all, and the least counts. */
const BRIEF = 0.5;

const [program, folder] = process.argv.slice(2);
const sizes = (process.env.SINEW_VERTICES ?? '10000 100000 1000000').split(' ').map(Number);
const only = new RegExp(process.env.SINEW_ONLY ?? '');

/** What each is called, and its words. All but `check` get `-o out.glb`, unless they name an output. */
const TOOLS = [
  ...['normalise', 'prune', 'round', 'smooth', 'mirror'].map((tool) => [`weights ${tool}`, `weights ${tool} skinned.glb`]),
  ['weights ramp', 'weights ramp skinned.glb --bone LeftForeArm'],
  ['weights auto', 'weights auto skinned.glb --mesh body'],
  ['weights wrap', 'weights wrap skinned.glb --add bare.glb'],
  ['weights export', 'weights export skinned.glb -o table.csv'],
  ['weights import', 'weights import skinned.glb --table table.csv'],
  ...['reset-transforms', 'remove-loose', 'range-of-motion', 'subdivide'].map((tool) => [`mesh ${tool}`, `mesh ${tool} skinned.glb`]),
  ['mesh rebind', 'mesh rebind skinned.glb --pose a'],
  ['mesh reduce', 'mesh reduce skinned.glb --triangles 5000'],
  ['mesh reduce, to levels', 'mesh reduce skinned.glb --triangles 10000,5000,2000 -o out.toml'],
  ['mesh bake-normals, from it', 'mesh bake-normals low.glb --high bare.glb'],
  ['mesh bake-normals, from and to it', 'mesh bake-normals skinned.glb --high bare.glb'],
  ['skeleton fit', 'skeleton fit bare.glb'],
  ['skeleton rename', 'skeleton rename skinned.glb --to unreal'],
  ['skeleton add', 'skeleton add skinned.glb --bone prop --parent LeftHand'],
  ['skeleton remove', 'skeleton remove skinned.glb --bone Spine1'],
  ['skeleton reparent', 'skeleton reparent skinned.glb --bone Neck=Spine1'],
  ['skeleton mirror', 'skeleton mirror skinned.glb'],
  ['skeleton orient', 'skeleton orient skinned.glb'],
  ['check', 'check skinned.glb'],
  ['convert, to GLB', 'convert skinned.glb'],
  ['convert, to FBX', 'convert skinned.glb -o out.fbx'],
].filter(([name]) => only.test(name));

/**
 * The seconds of processor time on all threads, and the peak MB, of one run.
 * @param {string} line
 */
function run(line) {
  const isCheck = line.startsWith('check');
  const words = (isCheck || line.includes(' -o ') ? line : `${line} -o out.glb`).split(' ');
  // Bash gives the time to a millisecond, where GNU time gives hundredths.
  const script = 'TIMEFORMAT="%3U %3S"; time command time -f %M "$@"';
  const { status, stderr } = spawnSync('bash', ['-c', script, 'bash', program, ...words], { cwd: folder, encoding: 'utf8' });
  if (status !== 0 && !(isCheck && status === 1)) throw new Error(`sinew ${line}\n${stderr}`);
  const [kibibytes, user, system] = stderr.trim().split(/\s+/).slice(-3).map(Number);
  return { seconds: user + system, megabytes: (kibibytes * 1024) / 1e6 };
}

/** @param {string} line */
function measure(line) {
  const first = run(line);
  const runs = first.seconds < BRIEF ? [first, run(line), run(line)] : [first];
  return { ...first, seconds: Math.min(...runs.map((own) => own.seconds)) };
}

/** @type {(name: string, vertices: number, isSkinned: boolean) => Promise<void>} */
const write = (name, vertices, isSkinned) => new NodeIO().write(join(folder, name), figure(vertices, isSkinned));

await write('low.glb', 3000, true);
/** @type {{ seconds: number, megabytes: number }[][]} */
const columns = [];
for (const size of sizes) {
  await Promise.all([write('skinned.glb', size, true), write('bare.glb', size, false)]);
  columns.push(TOOLS.map(([, line]) => measure(line)));
}

const heads = ['Tool', ...sizes.map((size) => `${size.toLocaleString('en')} vertices`), 'Most growth in time', 'In memory'];
console.log(`| ${heads.join(' | ')} |\n${'|---'.repeat(heads.length)}|`);
for (const [row, [name]] of TOOLS.entries()) {
  const cells = columns.map((column) => column[row]);
  const growth = (/** @type {'seconds' | 'megabytes'} */ key) => Math.max(0, ...cells.slice(1).map((cell, at) => cell[key] / cells[at][key]));
  const growths = [growth('seconds'), growth('megabytes')];
  const figures = cells.map(({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`);
  console.log(`| ${[name.replace(/^[^,]+/, '`$&`'), ...figures, ...growths.map((own) => own.toFixed(1))].join(' | ')} |`);
  if (Math.max(...growths) > GROWTH_MAX || cells[sizes.indexOf(VERTICES_USUAL)]?.seconds >= SECONDS_MAX) {
    console.error(`${name} takes ${SECONDS_MAX} s or more, or grows over ${GROWTH_MAX}-fold`);
    process.exitCode = 1;
  }
}
