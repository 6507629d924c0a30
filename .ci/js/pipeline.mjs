// Puts each model through the tools that must keep its shape, and through FBX, and compares the surfaces.
//
//   node pipeline.mjs SINEW FOLDER tools|fbx|PYTHON MODEL...
//
// `fbx` has ufbx and three.js read each FBX. A path to a Python that has `bpy` has Blender do so.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import process from 'node:process';
import { AnimationMixer, Loader, LoadingManager, LoopOnce, Mesh, Texture, Vector3 } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';

/** @typedef {number[][]} Points */
/** @typedef {{ clip?: string, time?: number }} Moment With no clip, the stored pose. */

/** Shares of a model's size. */
const TOOL_ERROR_MAX = 1e-4;
const FBX_ERROR_MAX = 1e-3;
/** Blender's frames in a second, which the FBX states. */
const FRAME_RATE = 60;

const [program, folder, mode, ...models] = process.argv.slice(2);
/** @type {Map<string, { count: number, worst: number }>} */
const results = new Map();

/** @param {string[]} words */
function sinew(...words) {
  const run = spawnSync(program, words, { encoding: 'utf8', maxBuffer: 1 << 30 });
  if (run.status !== 0) throw new Error(`sinew ${words.join(' ')}\n${run.stderr}`);
  return run;
}

/**
 * The vertices that faces use.
 * @param {string} file
 * @param {Moment} moment
 * @returns {Points}
 */
function pose(file, { clip, time }) {
  const lines = sinew('pose', file, '--obj', '-', ...(clip ? [`--clip=${clip}`, `--time=${time}`] : [])).stdout.split('\n');
  const words = (/** @type {string} */ start) => lines.filter((line) => line.startsWith(start)).map((line) => line.split(' ').slice(1));
  const used = new Set(words('f ').flatMap((face) => face.map((corner) => parseInt(corner) - 1)));
  return words('v ').filter((_, index) => used.has(index)).map((vertex) => vertex.map(Number));
}

/** @param {Points} points */
function size(points) {
  const span = (/** @type {number} */ axis) =>
    points.reduce((high, point) => Math.max(high, point[axis]), -Infinity) - points.reduce((low, point) => Math.min(low, point[axis]), Infinity);
  return Math.hypot(span(0), span(1), span(2));
}

/**
 * The furthest that one of `points` is from the nearest of `others`. Formats split and order vertices in their own ways.
 * @param {Points} points
 * @param {Points} others
 */
function furthest(points, others) {
  const along = (/** @type {number[]} */ point) => 0.48 * point[0] + 0.64 * point[1] + 0.6 * point[2];
  const sorted = others.toSorted((a, b) => along(a) - along(b));
  let [worst, start] = [0, 0];
  for (const point of points.toSorted((a, b) => along(a) - along(b))) {
    while (start + 1 < sorted.length && along(sorted[start]) < along(point)) start += 1;
    let best = Infinity;
    for (const step of [1, -1]) {
      for (let at = step > 0 ? start : start - 1; sorted[at] && Math.abs(along(sorted[at]) - along(point)) < best; at += step) {
        best = Math.min(best, Math.hypot(...point.map((part, axis) => part - sorted[at][axis])));
      }
    }
    worst = Math.max(worst, best);
  }
  return worst;
}

/**
 * @param {string} what
 * @param {string} place
 * @param {number} share
 * @param {number} allowed
 */
function record(what, place, share, allowed) {
  const { count, worst } = results.get(what) ?? { count: 0, worst: 0 };
  results.set(what, { count: count + 1, worst: Math.max(worst, share) });
  if (!(share <= allowed)) {
    console.error(`${what}: ${place} is off by ${(100 * share).toFixed(4)}% of its size`);
    process.exitCode = 1;
  }
}

/**
 * @param {Buffer} bytes
 * @param {Moment} moment
 * @returns {Points}
 */
function poseInThree(bytes, { clip, time }) {
  const manager = new LoadingManager();
  manager.addHandler(/./, Object.assign(new Loader(), { load: () => new Texture() }));
  const scene = new FBXLoader(manager).parse(new Uint8Array(bytes).buffer, '');
  const take = scene.animations.find((own) => own.name === clip);
  if (take) {
    const mixer = new AnimationMixer(scene);
    mixer.clipAction(take).setLoop(LoopOnce, 1).play().clampWhenFinished = true;
    mixer.update(time ?? 0);
  }
  scene.updateMatrixWorld(true);
  /** @type {Points} */
  const points = [];
  scene.traverse((node) => {
    for (let vertex = 0; node instanceof Mesh && vertex < node.geometry.attributes.position.count; vertex += 1) {
      points.push(node.getVertexPosition(vertex, new Vector3()).applyMatrix4(node.matrixWorld).toArray());
    }
  });
  return points;
}

/** @type {{ file: string, clip?: string, frame: number, check: (points: Points) => void }[]} */
const blenderJobs = [];

/** @param {string} model */
function sweep(model) {
  const info = JSON.parse(sinew('info', model, '--json').stdout);
  /** @type {{ name: string, start: number, duration: number }[]} */
  const clips = info.clip_list;
  const some = [...new Set([clips.at(0), clips.at(-1)])].filter((clip) => clip !== undefined);
  /** @type {Moment[]} */
  const moments = [{}, ...some.map(({ name, start, duration }) => ({ clip: name, time: start + 0.437 * duration }))];
  const wanted = moments.map((moment) => pose(model, moment));
  if (wanted[0].length === 0) return;
  /** @type {(what: string, at: number, points: Points, allowed: number, hasMore?: boolean) => void} */
  const compare = (what, at, points, allowed, hasMore) => {
    const distance = Math.max(hasMore ? 0 : furthest(points, wanted[at]), furthest(wanted[at], points));
    record(what, `${basename(model)}, ${moments[at].clip ?? 'at rest'},`, distance / size(wanted[0]), allowed);
  };

  if (mode === 'tools') {
    const out = join(folder, 'out.glb');
    const table = join(folder, 'table.csv');
    const exported = spawnSync(program, ['weights', 'export', model, '-o', table], { encoding: 'utf8' });
    if (exported.status !== 0 && exported.stderr.includes('no mesh has a skin')) return;
    /** @type {{ name: string, parent: string | null }[]} */
    const bones = info.bone_list;
    const parentOf = (/** @type {string | null} */ name) => bones.find((bone) => bone.name === name)?.parent;
    const deep = bones.findLast((bone) => parentOf(bone.parent));
    /** @type {Record<string, string[]>} */
    const tools = {
      'mesh reset-transforms': [],
      'mesh remove-loose': [],
      'mesh subdivide --flat': [],
      'skeleton orient': [],
      'skeleton remove --unused': [],
      'skeleton rename': [`--bone=${bones[0].name}=renamed`],
      'skeleton add': ['--bone=added', `--parent=${bones[0].name}`],
      ...(deep && { 'skeleton reparent': [`--bone=${deep.name}=${parentOf(deep.parent)}`] }),
      'weights import': ['--table', table],
      'weights auto': info.mesh_list.flatMap((/** @type {{ name: string }} */ mesh) => ['--mesh', mesh.name]),
    };
    for (const [tool, options] of Object.entries(tools)) {
      sinew(...tool.split(' '), model, '-o', out, ...options);
      // Subdivision adds vertices, so only the old ones are looked for.
      const check = (/** @type {Moment} */ moment, /** @type {number} */ at) =>
        compare(tool, at, pose(out, moment), TOOL_ERROR_MAX, tool.includes('subdivide'));
      (tool === 'weights auto' ? moments.slice(0, 1) : moments).forEach(check);
    }
    return;
  }
  const file = join(folder, `${basename(model)}.fbx`);
  // Only ufbx skins by dual quaternions, and three.js keeps four weights and no stored weight of a blend shape.
  const isLinear = !sinew('convert', model, '-o', file).stderr.includes('dual quaternions');
  for (const [at, moment] of moments.entries()) {
    const check = (/** @type {string} */ what) => (/** @type {Points} */ points) => compare(what, at, points, FBX_ERROR_MAX);
    if (mode === 'fbx') {
      check('ufbx')(pose(file, moment));
      const warn = console.warn;
      let isCut = false;
      console.warn = (/** @type {string} */ message) => (isCut ||= message.includes('more than 4 skinning weights'));
      const points = poseInThree(readFileSync(file), moment);
      console.warn = warn;
      if (at === 0 && info.morphs.length > 0 && clips.length > 0) continue;
      if (isLinear && !isCut) check('three.js')(points);
      else if (at === 0) console.log(`three.js cannot skin ${basename(model)}: ${isLinear ? 'over 4 weights' : 'dual quaternions'}`);
    } else if (isLinear) {
      blenderJobs.push({ file, clip: moment.clip, frame: FRAME_RATE * (moment.time ?? 0), check: check('Blender') });
    } else if (at === 0) {
      console.log(`Blender cannot skin ${basename(model)}: dual quaternions`);
    }
  }
}

for (const model of models) {
  try {
    sweep(model);
  } catch (error) {
    console.error(`${model}: ${error}`);
    process.exitCode = 1;
  }
}
if (blenderJobs.length > 0) {
  const [jobs, answers] = ['jobs.json', 'answers.json'].map((name) => join(folder, name));
  writeFileSync(jobs, JSON.stringify(blenderJobs));
  execFileSync(mode, [join(import.meta.dirname, '../blender.py'), jobs, answers], { stdio: ['ignore', 'ignore', 'inherit'] });
  const surfaces = JSON.parse(readFileSync(answers, 'utf8'));
  blenderJobs.forEach((job, index) => job.check(surfaces[index]));
}
for (const [what, { count, worst }] of results) {
  console.log(`${what}: ${count} poses, within ${(100 * worst).toFixed(4)}% of the size`);
}
if (results.size === 0) throw new Error('no model has a mesh to compare');
