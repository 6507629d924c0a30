// What the browser runs: it works out the tables of floats and of maths, replays recordings, and plays and records world.toml.
import {
    Alpha, Attribute, Blend, Bytes, EventType, Floats, Form, HALF_PI, IDENTITY, Indices, List, Motion, NEWEST, NONE, Parameter, Question, Scope,
    Simulation, SinewError, Status, WORLD, Wrap, createMath, fixed, toNumber, vector,
} from '../js/sinew.mjs';

const [CRATE, ARM, GRIP, DOOR] = [0, 1, 2, 3];

/** @param {unknown} found @param {unknown} wanted */
function same(found, wanted) {
    if (String(found) !== String(wanted)) throw new Error(`found ${found}, and wanted ${wanted}`);
}

/** @param {ArrayLike<number>} found @param {ArrayLike<number>} wanted */
function near(found, wanted) {
    if (found.length !== wanted.length || Array.from(found).some((x, i) => !(Math.abs(x - wanted[i]) < 1e-3))) same(found, `near ${wanted}`);
}

/** @param {number} status @param {() => unknown} action */
function refuses(status, action) {
    try {
        action();
    } catch (error) {
        return same(error instanceof SinewError ? error.status : error, status);
    }
    same(Status.Ok, status);
}

/** @param {string} name */
const bytesOf = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());

/** @param {string} name */
async function rowsOf(name) {
    const rows = (await (await fetch(name)).text()).trim().split('\n').filter((line) => line[0] !== '#');
    same(rows.length > 0, true);
    return rows;
}

/** Every number in a value, in order. @param {unknown} value @returns {bigint[]} */
const numbersOf = (value) => (value instanceof Object ? Object.values(value).flatMap(numbersOf) : [BigInt(/** @type {bigint} */ (value))]);
/** @param {unknown} value */
const plain = (value) => numbersOf(value).map(toNumber);

/** @param {WebAssembly.Module} module @param {Uint8Array} file */
async function replay(module, file) {
    const simulation = await Simulation.replay(module, file);
    while (simulation.replayStep());
    return `${simulation.replayInfo().position} ticks, ${simulation.hash().toString(16).padStart(16, '0')}`;
}

/** @param {Simulation} world @param {bigint} expected */
function play(world, expected) {
    const [crate, arm, grip] = ['crate', 'arm', 'grip'].map((name) => world.find(List.Kinds, name));
    world.commands.spawn(crate, 7, vector(0, 0.5, 0), IDENTITY);
    world.commands.select(NEWEST);
    world.commands.velocity(0, vector(1, 0, 0), vector(0, 0, 0));
    world.commands.spawn(crate, 8, vector(0, 2, 0), IDENTITY);
    world.commands.spawn(arm, 9, vector(4, 0, 0), IDENTITY);
    world.step();
    const [first, second] = world.instances().map(({ id }) => id);
    const snapshot = world.save();
    for (let pass = 0; pass < 2; pass++) {
        world.load(snapshot);
        world.commands.grab(grip, 0, { instance: WORLD, body: NONE }, { instance: second, body: 0 }, vector(0.5, 2, 0), IDENTITY);
        const landings = [];
        for (let tick = 1; tick < 60; tick++) {
            // Near the bottom of its swing, the grab carries more than the crate's weight.
            if (tick === 25) same(world.joint(0, world.instances()[3].id).force.y > fixed(20), true);
            if (tick === 45) world.commands.remove(second);
            world.step();
            // Reading floats on every tick changes no hash.
            const [from, middle, to] = [0, 0.5, 1].map((share) => world.floats(Floats.BodyPoses, { instance: first, share }));
            near(middle.subarray(0, 3), from.subarray(0, 3).map((x, i) => (x + to[i]) / 2));
            if (tick < 10) near([to[0] - from[0]], [1 / 60]);
            landings.push(...world.events().filter(({ what }) => what === EventType.ContactBegan));
        }
        same(world.hash(), expected);
        same([landings[0].subject.body, landings[0].other.instance, landings[0].impulse.y > 0n], [NONE, first, true]);
    }
    const { x, y } = world.body(0, first).position;
    const hit = world.cast({ x, y: fixed(3), z: 0n }, vector(0, -1, 0));
    same(hit?.shape.instance, first);
    near([toNumber(y), toNumber(hit?.distance ?? 0n)], [0.25, 2.5]);
    const [, field, hull, zone] = world.shapes();
    same([field.form, zone.isSensor, world.solid(field).length, world.solid(hull).length], [Form.Mesh, true, 18, 36]);
    same(world.sensed().map(({ sensor, shape }) => [sensor.index, shape.instance]), [[2, first]]);
    const above = { ...hull, position: vector(20, 3, 0) };
    for (const [found] of [world.query(Question.Cast, above, { direction: vector(0, -1, 0) }), world.query(Question.Closest, above)]) {
        near([toNumber(found.distance), found.material, found.shape.index], [2, 1, 0]);
    }
    const wide = { size: vector(0, 3, 0), position: vector(0, 1, 0) };
    const filters = [{}, { seesSensors: true }, { scope: Scope.WithoutInstance, whose: { instance: first, body: 0 } }, { layersIgnored: 1 }];
    same(filters.map((filter) => world.query(Question.Overlaps, wide, filter).length), [2, 3, 1, 0]);
    refuses(Status.Stale, () => world.body(0, second));
    refuses(Status.Short, () => world.load(snapshot.subarray(0, 40)));
    refuses(Status.NotFound, () => world.output(0));
    const untyped = /** @type {Record<string, (...values: unknown[]) => unknown>} */ (/** @type {unknown} */ (world));
    for (const [method, ...values] of [['body', 'arm'], ['names', undefined], ['floats', Floats.BodyPoses, second]]) {
        try {
            same(untyped[String(method)](...values), `a TypeError from ${method}`);
        } catch (error) {
            if (!(error instanceof TypeError)) throw error;
        }
    }
}

/** The palette, the rest vertices and the influences must give the skinned vertices. @param {Simulation} world */
function skin(world) {
    const { id: instance, kind } = world.instances()[1];
    same(world.names(List.Bones, kind).includes('forearm'), true);
    world.commands.select(instance);
    world.commands.play(0, world.find(List.Clips, 'bend', kind), fixed(0.75), 0n, fixed(1), false, Blend.Replace, NONE, true, 0n);
    world.step();
    same([world.layer(0, instance).time, world.parameter(Parameter.Morph, 0, instance), world.triangles(0, kind).length], [fixed(0.75), 0n, 12]);
    /** @param {number} what */
    const read = (what) => world.floats(what, { instance, origin: vector(3, 0, 0) });
    const [palette, rest, influences, skinned] = [Floats.PaletteMatrices, Floats.RestVertices, Floats.Influences, Floats.Vertices].map(read);
    near(read(Floats.Placement), [1, 0, 0, 0, 0, 0, 1]);
    same(read(Floats.BoneMatrices).length / 12, read(Floats.BoneLocals).length / 10);
    same([skinned.length, skinned.some((y, i) => i % 6 === 1 && Math.abs(y - rest[i]) > 0.1)], [36, true]);
    for (let vertex = 0, width = influences.length / 6; vertex < 6; vertex++) {
        const point = [...rest.subarray(6 * vertex, 6 * vertex + 3), 1];
        const sum = [0, 0, 0];
        for (let pair = vertex * width; pair < (vertex + 1) * width; pair += 2) {
            for (let k = 0; k < 12; k++) sum[k >> 2] += influences[pair + 1] * palette[12 * influences[pair] + k] * point[k % 4];
        }
        near(sum, skinned.subarray(6 * vertex, 6 * vertex + 3));
    }
}

/** The arm is at x = 4, and its elbow is bent by 3/4 of a right angle. @param {Simulation} world */
function readModel(world) {
    const { id } = world.instances()[1];
    const [upper, forearm, flag] = ['upper', 'forearm', 'flag'].map((name) => world.find(List.Bones, name, ARM));
    const half = (0.75 * Math.PI) / 4;
    const { local, matrix, pose } = world.bone(forearm, id);
    near(plain([world.placement(id), local]), [4, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, Math.sin(half), Math.cos(half), 1, 1, 1]);
    near(plain([matrix.x, pose]), [Math.cos(2 * half), Math.sin(2 * half), 0, 4, 1, 0, 0, 0, Math.sin(half), Math.cos(half)]);
    same([world.playback(0, id).speed, world.playback(0, id).hasEnded, world.clipInfo(0, ARM).duration], [0n, false, fixed(1)]);
    same([world.boneInfo(forearm, ARM).parent, world.boneInfo(upper, ARM).parent, world.parameterInfo(Parameter.Morph, 0, ARM).rest], [upper, NONE, 0n]);
    same([world.indices(Indices.SlotBones, 0, ARM), world.indices(Indices.SlotBones, 1, ARM)], [upper, forearm, flag]);
    const [bent, rest] = [{ clip: 0, time: 0.75 }, {}].map((when) => world.sample(Floats.Vertices, { kind: ARM, ...when }));
    near(bent, world.floats(Floats.Vertices, { instance: id, origin: vector(4, 0, 0) }));
    near(rest, world.sample(Floats.RestVertices, { kind: ARM }));
    near(world.sample(Floats.Bounds, { kind: ARM }), [-0.125, 0, 0, 0.125, 2, 0, 0]);
    near(world.sample(Floats.DualQuaternionShares, { kind: ARM }), [0, 0, 0, 0, 0, 0]);
    same([world.blendShapes(0, ARM).flatMap(Object.values), world.blendShapeChanges(0, 0, ARM).subarray(12, 18)], [fixed(1), 0, 2, 0, 0, 0.25, 0, 0, 0]);
    // The elbow's vertices follow both bones, so with one influence they stay their distance from it.
    world.detail(0, 1);
    const rigid = world.floats(Floats.Vertices, { instance: id, origin: vector(4, 1, 0) });
    near([Math.hypot(...rigid.subarray(12, 15)), Math.hypot(bent[12], bent[13] - 1)], [0.125, 0.125 * Math.cos(half)]);
    world.detail(0);
    refuses(Status.NotFound, () => world.sample(Floats.Vertices, { kind: ARM, clip: 9 }));
}

/** @param {Simulation} world */
function readAppearance(world) {
    same([Object.values(world.meshInfo(0, ARM)), world.meshInfo(1, ARM).material], [6, 2, 2, 0, 0, 0, true, true, NONE]);
    same([world.indices(Indices.DrawnVertices, 0, ARM), world.indices(Indices.DrawnTriangles, 0, ARM)], [0, 1, 2, 3, 4, 5, world.triangles(0, ARM)]);
    same(world.attribute(Attribute.Uv, 0, ARM), [0, 0, 1, 0, 0, 0.5, 1, 0.5, 0, 1, 1, 1]);
    same([Attribute.Normal, Attribute.Color].map((what) => world.attribute(what, 0, ARM).length), [18, 0]);
    const { roughness, alpha, isUnlit, color, colorTexture, occlusionTexture } = world.material(0, ARM);
    same([world.names(List.Materials, ARM), roughness, alpha, isUnlit, color.green], ['cloth', Math.fround(0.3), Alpha.Opaque, true, 1]);
    same([colorTexture.image, colorTexture.isNearest, colorTexture.wrapV, occlusionTexture.image], [0, true, Wrap.Repeat, NONE]);
    same(new TextDecoder().decode(world.image(0, ARM).subarray(1, 4)), 'PNG');
    refuses(Status.NotFound, () => world.material(1, ARM));
}

/** @param {Simulation} world */
function readDoor(world) {
    same([world.kindInfo(DOOR).capacity, world.kindInfo(GRIP).isJoint, new TextDecoder().decode(world.bytes(Bytes.Name, DOOR))], [1, true, 'front door']);
    const { bodyA, bodyB, twist, swingY } = world.jointInfo(0, DOOR);
    same([world.bodyInfo(0, DOOR).mass, bodyA, bodyB, twist, swingY], [fixed(8), NONE, 0, Motion.Limited, Motion.Locked]);
    world.reset();
    world.commands.spawn(DOOR, 5, vector(0, 0, -6), IDENTITY);
    world.commands.select(NEWEST);
    world.commands.targetAngle(0, fixed(0.5));
    world.commands.spawn(CRATE, 6, vector(0, 3, 0), IDENTITY);
    world.commands.grab(GRIP, 0, { instance: WORLD, body: NONE }, { instance: NEWEST, body: 0 }, vector(0, 4, 0), IDENTITY);
    world.step();
    const [, grab, door] = world.instances().map(({ id }) => id);
    const { twistDrive, twistLimit, targetAngle, hasTargetAngle } = world.jointSettings(0, door);
    near(plain([twistDrive, twistLimit.lower, twistLimit.upper, targetAngle]), [40, 2, 16, -1, 0, -0.25, 1.5, 0.5]);
    same([hasTargetAngle, world.instance(door).tag], [true, 5]);
    near(plain([world.centerOfMass(0, door), world.jointFrames(0, door).b.position]), [0.5, 1.5, -6, 0, 1.5, -6]);
    near(plain(world.jointFrames(0, grab)), [0, 4, 0, 0, 0, 0, 1, 0, 4, 0, 0, 0, 0, 1, 0, 0, 0, 1]);
}

/** A spawn that comes three ticks late ends as one that came on time, and is drawn alike. @param {Simulation} world */
function rollBack(world) {
    world.commands.spawn(CRATE, 7, vector(0, 1, 0), IDENTITY);
    const words = world.takeCommands();
    const [onTime, late] = [false, true].map((isLate) => {
        world.reset();
        world.historyStart(isLate ? 4 : 0);
        for (let tick = 0; tick < 8; tick++) {
            if (tick === 5 && !isLate) world.commandWords(words);
            world.step();
        }
        if (isLate) {
            world.commandWords(words);
            same([world.historyCorrect(5), world.historyCorrect(6), world.historyCommands(5)], [true, false, words]);
            world.historyResimulate();
        }
        return [world.hash(), world.floats(Floats.BodyPoses, { instance: world.instances()[0].id, share: 0.5 })];
    });
    same([late, Object.values(world.historyInfo())], [onTime, 4, 8]);
    const kept = world.historyHash(6);
    world.historyRewind(6);
    same([world.hash(), world.info().tick], [kept, 6]);
    refuses(Status.NotKept, () => world.historyRewind(2));
}

/** The history is still on, and changes no byte. @param {WebAssembly.Module} module @param {Simulation} world */
async function record(module, world) {
    /** @type {BlobPart[]} */
    const pieces = [];
    world.reset();
    world.recordStart((bytes) => pieces.push(bytes), 16);
    world.commands.spawn(CRATE, 7, vector(0, 0.5, 0), IDENTITY);
    const hashes = Array.from({ length: 40 }, () => (world.step(), world.hash()));
    refuses(Status.WrongMode, () => world.historyRewind(39));
    world.recordFinish();
    const file = new Uint8Array(await new Blob(pieces).arrayBuffer());
    same(String(file) === String(await bytesOf('c.trace')), true);

    const replay = await Simulation.replay(module, file);
    same([replay.replayStep(), replay.replayCommands().length], [true, 13]);
    for (const position of [35, 3, 40]) {
        replay.replaySeek(position);
        same(replay.hash(), hashes[position - 1]);
    }
    const [{ first, second, normal, impulse }] = replay.contacts();
    same([first.body, replay.instance(second.instance).tag], [NONE, 7]);
    near(plain([normal, impulse]), [0, 1, 0, 0, (2 * 9.81) / 60, 0]);
    const onward = await Simulation.create(module, replay.bytes(Bytes.Rig));
    onward.load(replay.save());
    same(onward.hash(), world.hash());
    const [cut, wrong] = await Promise.all([file.subarray(0, -20), await bytesOf('wrong.recording')].map((bytes) => Simulation.replay(module, bytes, { salvages: true })));
    refuses(Status.Mismatch, () => wrong.replayVerify());
    same([cut.replayInfo().isWhole, wrong.replayInfo().isWhole, wrong.replayInfo().position], [false, true, 17]);
}

/** The value that has so many numbers. @param {bigint[]} numbers @returns {unknown} */
function valueOf(numbers) {
    const [x, y, z, w] = numbers;
    const part = (/** @type {number} */ start, length = 3) => valueOf(numbers.slice(start, start + length));
    if (numbers.length === 12) return { x: part(0), y: part(3), z: part(6), translation: part(9) };
    return numbers.length === 7 ? { position: part(0), rotation: part(3, 4) } : { 1: x, 3: { x, y, z }, 4: { x, y, z, w } }[numbers.length];
}

/** @param {WebAssembly.Module} module */
async function workOutMath(module) {
    const math = await createMath(module);
    const methods = /** @type {Record<string, (...given: unknown[]) => unknown>} */ (/** @type {unknown} */ (math));
    for (const row of await rowsOf('tests/math.txt')) {
        const [name, text, wanted] = row.split(/: | = /);
        const given = text.split(', ').map((argument) => valueOf(argument.split(' ').map(BigInt)));
        const state = name.startsWith('random_') ? [(given[0] = { state: given[0] })] : [];
        const found = methods[name.replace('math_', '').replace(/_(.)/g, (_, letter) => letter.toUpperCase())](...given);
        same([row, numbersOf([state, found]).map((number) => BigInt.asIntN(64, number)).join(' ')], [row, wanted]);
    }
    near(plain(math.rotationRotate(math.rotationFromAxisAngle(vector(0, 1, 0), HALF_PI), vector(0, 0, 2))), [2, 0, 0]);
    same(quantity(() => math.sqrt(2n ** 63n)), 'none');
}

/** @param {() => bigint} make */
function quantity(make) {
    try {
        return make();
    } catch (error) {
        return error instanceof RangeError ? 'none' : error;
    }
}

async function convertFloats() {
    for (const row of await rowsOf('tests/floats.txt')) {
        const [bits, wanted] = row.split(/ +/);
        const [x] = new Float64Array(BigUint64Array.of(BigInt(`0x${bits}`)).buffer);
        same([bits, quantity(() => fixed(x))], [bits, wanted]);
    }
}

/** Gives a line for each recording. @param {string[]} names The world's rig, its hash, and the recordings. */
export async function check([rig, hash, ...traces]) {
    await convertFloats();
    const module = await WebAssembly.compileStreaming(fetch('sinew_ffi.wasm'));
    same(WebAssembly.Module.imports(module).length, 0);
    const world = await Simulation.create(module, await bytesOf(rig));
    play(world, BigInt(`0x${hash}`));
    skin(world);
    readModel(world);
    readAppearance(world);
    readDoor(world);
    rollBack(world);
    await record(module, world);
    await workOutMath(module);
    const bare = await Simulation.create(module, await bytesOf('bare.rig'));
    same([bare.info().rigHash, bare.meshInfo(0, ARM).hasAppearance], [world.info().rigHash, false]);
    refuses(Status.NoAppearance, () => bare.attribute(Attribute.Uv, 0, ARM));
    return Promise.all(traces.map(async (name) => replay(module, await bytesOf(name))));
}
