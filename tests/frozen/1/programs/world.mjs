// What world.c does, through the JavaScript module. Usage: node world.mjs SINEW.mjs WASM RIG SNAPSHOT
import { readFileSync } from 'node:fs';
import process from 'node:process';
import { pathToFileURL } from 'node:url';

const [module, wasm, rig, snapshot] = process.argv.slice(2);
const { Flag, Floats, List, Simulation, vector } = await import(pathToFileURL(module).href);
const world = await Simulation.create(await WebAssembly.compile(readFileSync(wasm)), readFileSync(rig));
world.load(readFileSync(snapshot));
const [crate, , , grab] = world.instances();
const isHeld = crate.kind === world.find(List.Kinds, 'crate') && !world.joint(0, grab.id).isBroken;
world.commands.select(crate.id);
world.commands.velocity(0, vector(0, 0, 2), vector(0, 0, 0));
for (let tick = 0; tick < 30; tick++) world.step();
const hasMoved = world.floats(Floats.BodyPoses, { instance: crate.id })[2] > 0.1 && !world.body(0, crate.id).isAsleep;
if (!isHeld || !hasMoved || world.info().flags & Flag.CommandIgnored) throw new Error('the world is not as it was');
process.stdout.write(`${world.hash().toString(16).padStart(16, '0')}\n`);
