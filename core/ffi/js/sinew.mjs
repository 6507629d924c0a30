// Sinew in a browser or in Node.js, over sinew_ffi.wasm. docs/c-api.md is the manual.
import { Commands, LAYOUTS, Scope, SinewMath, Status } from './generated.mjs';

export {
    Alpha, Attribute, Axis, Blend, Bytes, EventType, Flag, Floats, Form, HALF_PI, Indices, List, Motion, PI, Parameter, Question, Scope,
    SinewMath, Status, TAU, Wrap,
} from './generated.mjs';

/** @typedef {import('./generated.mjs').Vector} Vector */
/** @typedef {import('./generated.mjs').Rotation} Rotation */
/** @typedef {import('./generated.mjs').Pose} Pose */
/** @typedef {import('./generated.mjs').Matrix} Matrix */
/** @typedef {import('./generated.mjs').Transform} Transform */
/** @typedef {import('./generated.mjs').Random} Random */
/** @typedef {import('./generated.mjs').BodyRef} BodyRef */
/** @typedef {import('./generated.mjs').Part} Part */
/** @typedef {import('./generated.mjs').Info} Info */
/** @typedef {import('./generated.mjs').Instance} Instance */
/** @typedef {import('./generated.mjs').Body} Body */
/** @typedef {import('./generated.mjs').Joint} Joint */
/** @typedef {import('./generated.mjs').JointFrames} JointFrames */
/** @typedef {import('./generated.mjs').JointSettings} JointSettings */
/** @typedef {import('./generated.mjs').Drive} Drive */
/** @typedef {import('./generated.mjs').Limit} Limit */
/** @typedef {import('./generated.mjs').Layer} Layer */
/** @typedef {import('./generated.mjs').Playback} Playback */
/** @typedef {import('./generated.mjs').Bone} Bone */
/** @typedef {import('./generated.mjs').Event} Event */
/** @typedef {import('./generated.mjs').Contact} Contact */
/** @typedef {import('./generated.mjs').Hit} Hit */
/** @typedef {import('./generated.mjs').Shape} Shape */
/** @typedef {import('./generated.mjs').KindInfo} KindInfo */
/** @typedef {import('./generated.mjs').BodyInfo} BodyInfo */
/** @typedef {import('./generated.mjs').JointInfo} JointInfo */
/** @typedef {import('./generated.mjs').BoneInfo} BoneInfo */
/** @typedef {import('./generated.mjs').ParameterInfo} ParameterInfo */
/** @typedef {import('./generated.mjs').ClipInfo} ClipInfo */
/** @typedef {import('./generated.mjs').MeshInfo} MeshInfo */
/** @typedef {import('./generated.mjs').BlendShape} BlendShape */
/** @typedef {import('./generated.mjs').Material} Material */
/** @typedef {import('./generated.mjs').Texture} Texture */
/** @typedef {import('./generated.mjs').Color} Color */
/** @typedef {import('./generated.mjs').Replay} Replay */
/** @typedef {import('./generated.mjs').History} History */
/**
 * A convex shape to ask about, with its place in the world. One from `shapes()` will do.
 * @typedef {object} Probe
 * @property {number} [form] One of `Form`. The default is a sphere, which with no size is a point.
 * @property {Vector} [size]
 * @property {number} [kind]
 * @property {number} [solid]
 * @property {Vector} position
 * @property {Rotation} [rotation]
 */

/** No part. As a kind it is the world's own rig, and as a body the world or the ground. */
export const NONE = 0xffff_ffff;
/** As an instance: the world's own parts, which are all that a plain rig has. */
export const WORLD = 0n;
/** As an instance in a command: what the last spawn or grab of the same step made. */
export const NEWEST = 0xffff_ffff_ffff_ffffn;

const ABI_VERSION = 1;
const PAGE_BYTES = 65536;
const ONE = 2 ** 32;

/**
 * The nearest quantity with 32 fraction bits, and of two the even one. Peers agree on it only if they agree on `x`.
 * @param {number} x
 * @throws {RangeError} For NaN, and outside -2³¹ ≤ x < 2³¹.
 */
export function fixed(x) {
    if (!(x >= -(2 ** 31) && x < 2 ** 31)) throw new RangeError(`${x} is no quantity; give a number from -2^31 to under 2^31`);
    // Math.round takes every tie upward.
    const steps = Math.abs(x) * ONE;
    const whole = Math.floor(steps);
    const isUp = steps - whole > 0.5 || (steps - whole === 0.5 && whole % 2 === 1);
    return BigInt(Math.sign(x) * (isUp ? whole + 1 : whole));
}
/** A quantity as a plain number, for drawing. @param {bigint} quantity */
export const toNumber = (quantity) => Number(quantity) / ONE;
/** Three quantities. @param {number} x @param {number} y @param {number} z */
export const vector = (x, y, z) => ({ x: fixed(x), y: fixed(y), z: fixed(z) });
/** No rotation. */
export const IDENTITY = Object.freeze({ ...vector(0, 0, 0), w: fixed(1) });

/** A call that was refused. Unless a replay has met a mismatch, the simulation is as it was. */
export class SinewError extends Error {
    /** @param {number} status One of `Status`. @param {string} message */
    constructor(status, message) {
        super(message);
        this.name = 'SinewError';
        this.status = status;
    }
}

/** @typedef {(number | bigint)[]} Values */
/** @template T @typedef {{size: number, read: (view: DataView, at: number) => T}} Layout */

/** @type {Layout<number>} */
const WORD = { size: 4, read: (view, at) => view.getUint32(at, true) };
/** @type {Layout<bigint>} */
const BITS = { size: 8, read: (view, at) => view.getBigUint64(at, true) };
/** @type {Layout<bigint>} */
const QUANTITY = { size: 8, read: (view, at) => view.getBigInt64(at, true) };

/** A WebAssembly instance, and the room through which values go in and out of it. */
class Library {
    /** @type {Record<string, (...values: Values) => number>} */
    #exports;
    #memory;
    /** Where one value comes out, or a count, after which a small struct may go in. */
    #small;
    /** Where everything else goes, in or out. */
    #buffer = { address: 0, size: 0 };

    math = new SinewMath((which, count, numbers) => {
        const room = new BigInt64Array(this.#memory.buffer, this.#small, count);
        for (const number of numbers) {
            if (BigInt.asIntN(64, number) !== number) throw new RangeError(`${number} is no quantity; keep it within 64 bits`);
        }
        room.set(numbers);
        this.call('math', which, this.#small, count);
        return room;
    });

    /** @param {WebAssembly.Instance} instance */
    constructor({ exports }) {
        if (!exports) throw new TypeError('the module is not compiled; pass its bytes through WebAssembly.compile');
        this.#exports = /** @type {never} */ (exports);
        this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
        if (this.#exports.sinew_abi_version?.() !== ABI_VERSION || !this.#exports.sinew_math) {
            throw new SinewError(Status.Version, 'the wasm file is not the one for this module; take both from one release');
        }
        this.#small = this.allocate(1);
    }

    /** @param {number} size */
    allocate(size) {
        return this.#memory.grow(Math.ceil(size / PAGE_BYTES)) * PAGE_BYTES;
    }

    /** @param {number} size */
    #room(size) {
        if (size > this.#buffer.size) this.#buffer = { address: this.allocate(2 * size), size: 2 * size };
        return this.#buffer.address;
    }

    /** Copies bytes in, and gives their address. @param {ArrayBufferView | ArrayBuffer} data */
    put(data, address = this.#room(Math.max(data.byteLength, PAGE_BYTES / 2))) {
        const bytes = ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);
        new Uint8Array(this.#memory.buffer).set(bytes, address);
        return address;
    }

    /** The same for a struct that goes to a function which writes a list. @param {bigint[]} numbers */
    putStruct(numbers) {
        return this.put(BigInt64Array.from(numbers), this.#small + 8);
    }

    /** @param {string} name @param {Values} values */
    attempt(name, ...values) {
        // WebAssembly would take a name, or a misspelt constant, for 0.
        const wrong = values.findIndex((value) => typeof value !== 'bigint' && Number.isNaN(Number(value)));
        if (wrong >= 0) throw new TypeError(`${name}: ${values[wrong]} is no number; give an index from \`find\`, or a constant such as List.Joints`);
        return this.#exports[`sinew_${name}`](...values);
    }

    /** @param {number} status */
    check(status) {
        if (status === Status.Ok) return;
        const text = new Uint8Array(this.#memory.buffer, this.attempt('status_text', status));
        throw new SinewError(status, new TextDecoder().decode(text.subarray(0, text.indexOf(0))));
    }

    /** @param {string} name @param {Values} values */
    call(name, ...values) {
        this.check(this.attempt(name, ...values));
    }

    /** Calls a function that writes one value. @template T @param {Layout<T>} layout @param {string} name @param {Values} values */
    read(layout, name, ...values) {
        this.call(name, ...values, this.#small);
        return layout.read(new DataView(this.#memory.buffer), this.#small);
    }

    /** Calls one that writes a list of items of this size, and copies it. @param {number} size @param {string} name @param {Values} values */
    list(size, name, ...values) {
        const attempt = () => this.attempt(name, ...values, this.#buffer.address, Math.floor(this.#buffer.size / size), this.#small);
        const bytes = () => WORD.read(new DataView(this.#memory.buffer), this.#small) * size;
        let status = attempt();
        if (status === Status.Short) {
            this.#room(bytes());
            status = attempt();
        }
        this.check(status);
        return this.#memory.buffer.slice(this.#buffer.address, this.#buffer.address + bytes());
    }
}

/** Maths for game rules, with no simulation. Each simulation has it too, as `math`. @param {WebAssembly.Module} module */
export async function createMath(module) {
    return new Library(await WebAssembly.instantiate(module)).math;
}

/** A rig or a world in motion. It has a WebAssembly instance of its own, so dropping it frees all its memory. */
export class Simulation {
    #library;
    #handle;
    #history = { address: 0, size: 0 };
    /** @type {((bytes: Uint8Array<ArrayBuffer>) => void) | undefined} */
    #record;

    /** What the next step is to do. */
    commands = new Commands((kind, numbers) => {
        const plain = numbers.find((number) => typeof number === 'number');
        if (plain !== undefined) throw new TypeError(`${plain} is no quantity; make one with \`fixed\` or \`vector\``);
        this.#call('command', kind, this.#library.put(BigInt64Array.from(numbers)), numbers.length);
    });

    /**
     * @param {WebAssembly.Module} module sinew_ffi.wasm, compiled. Any number of simulations can share it.
     * @param {Uint8Array | ArrayBuffer} rig From `sinew convert FILE -o OUT.rig`.
     * @param {number} commandsMax There is room for this many commands in one step, or more of the smaller ones.
     */
    static async create(module, rig, commandsMax = 256) {
        return new Simulation(await WebAssembly.instantiate(module), ['memory_size', 'create'], rig, commandsMax);
    }

    /**
     * A simulation in the first state of a recording. It is read as any other, and only the `replay` methods move it. With
     * `salvages`, a recording that is cut or damaged is taken as far as it is sound.
     * @param {WebAssembly.Module} module @param {Uint8Array | ArrayBuffer} recording
     */
    static async replay(module, recording, { salvages = false } = {}) {
        return new Simulation(await WebAssembly.instantiate(module), ['replay_memory_size', 'replay_create'], recording, Number(salvages));
    }

    /** @private @param {WebAssembly.Instance} instance @param {string[]} functions @param {Uint8Array | ArrayBuffer} bytes @param {number} option */
    constructor(instance, [measure, create], bytes, option) {
        const library = new Library(instance);
        const given = [library.put(bytes), bytes.byteLength, option];
        const size = library.read(WORD, measure, ...given);
        this.#handle = library.read(WORD, create, ...given, library.allocate(size), size);
        this.#library = library;
        /** Maths for game rules. */
        this.math = library.math;
    }

    /** @param {string} name @param {Values} values */
    #call(name, ...values) {
        this.#library.call(name, this.#handle, ...values);
    }

    /** @template T @param {Layout<T>} layout @param {string} name @param {Values} values */
    #read(layout, name, ...values) {
        return this.#library.read(layout, name, this.#handle, ...values);
    }

    /** @param {string} name @param {Values} values */
    #bytes(name, ...values) {
        return new Uint8Array(this.#library.list(1, name, this.#handle, ...values));
    }

    /** @param {string} name @param {Values} values */
    #words(name, ...values) {
        return new Uint32Array(this.#library.list(4, name, this.#handle, ...values));
    }

    /** @param {string} name @param {Values} values */
    #floats(name, ...values) {
        return new Float32Array(this.#library.list(4, name, this.#handle, ...values));
    }

    /** @template T @param {Layout<T>} layout @param {string} name @param {Values} values */
    #structs({ size, read }, name, ...values) {
        const view = new DataView(this.#library.list(size, name, this.#handle, ...values));
        return Array.from({ length: view.byteLength / size }, (_, index) => read(view, index * size));
    }

    /** Advances by one tick, with the commands that were given since the last. */
    step() {
        if (this.#record) this.#record(this.#bytes('record_step'));
        else this.#call('step');
    }

    /** Goes back to tick 0, and drops the commands that wait. */
    reset() {
        this.#call('reset');
    }

    /** Commands in the words that a recording holds. @param {Uint32Array} words */
    commandWords(words) {
        this.#call('command_words', this.#library.put(words), words.length);
    }

    /** The commands that wait as such words, to send or to keep. They no longer wait. */
    takeCommands() {
        return this.#words('take_commands');
    }

    /** Of the whole state. Equal hashes on two machines mean equal bits. */
    hash() {
        return this.#read(BITS, 'hash');
    }

    /** What went out of range in the last step. */
    lastFlags() {
        return this.#read(WORD, 'last_flags');
    }

    /** A snapshot: the same bytes on every machine. */
    save() {
        return this.#bytes('save');
    }

    /** Goes to a snapshot's state, and drops the commands that wait. @param {Uint8Array} snapshot */
    load(snapshot) {
        this.#call('load', this.#library.put(snapshot), snapshot.byteLength);
    }

    /**
     * Records every step from here on. It keeps a snapshot every so many ticks, or for 0 only the first and the last.
     * @param {(bytes: Uint8Array<ArrayBuffer>) => void} write Is given each piece of the file in turn, and may keep it.
     */
    recordStart(write, snapshotInterval = 60) {
        const first = this.#bytes('record_start', snapshotInterval);
        this.#record = write;
        write(first);
    }

    /** Writes the last piece of the recording. */
    recordFinish() {
        const [last, write] = [this.#bytes('record_finish'), this.#record];
        this.#record = undefined;
        write?.(last);
    }

    /** Takes a replay's next step, or gives false at its end. It throws if the outcome is not the recorded one. */
    replayStep() {
        const status = this.#library.attempt('replay_step', this.#handle);
        if (status !== Status.Ended) this.#library.check(status);
        return status === Status.Ok;
    }

    /** Goes forward or back to so many steps from the start of the recording. @param {number} position */
    replaySeek(position) {
        this.#call('replay_seek', position);
    }

    /** Takes every step that is left. It throws at the first mismatch. */
    replayVerify() {
        this.#call('replay_verify');
    }

    /** Where a replay is. */
    replayInfo() {
        return this.#read(LAYOUTS.Replay, 'replay_info');
    }

    /** The words of the commands of the step that `replayStep` has just taken. */
    replayCommands() {
        return this.#words('replay_commands');
    }

    /** Remembers the last so many ticks from here on, for input that comes late. 0 ends that. @param {number} depth */
    historyStart(depth) {
        const size = depth && this.#read(WORD, 'history_size', depth);
        if (size > this.#history.size) this.#history = { address: this.#library.allocate(size), size };
        this.#call('history_start', depth, this.#history.address, size);
    }

    /** The ticks that the history holds. */
    historyInfo() {
        return this.#read(LAYOUTS.History, 'history_info');
    }

    /** The hash of the state after so many steps. @param {number} tick */
    historyHash(tick) {
        return this.#read(BITS, 'history_hash', tick);
    }

    /** The words of the commands of the step from a tick. @param {number} tick */
    historyCommands(tick) {
        return this.#words('history_commands', tick);
    }

    /** Takes the commands that wait in place of those, and gives whether they differ. @param {number} tick */
    historyCorrect(tick) {
        return this.#read(WORD, 'history_correct', tick) !== 0;
    }

    /** Goes back to the earliest correction, and steps to the present again. */
    historyResimulate() {
        this.#call('history_resimulate');
    }

    /** Goes back to a tick, and forgets it and all after it. @param {number} tick */
    historyRewind(tick) {
        this.#call('history_rewind', tick);
    }

    /** The simulation as a whole. */
    info() {
        return this.#read(LAYOUTS.Info, 'info');
    }

    /** The names in one `List` of a kind's rig, in the order of their ids. @param {number} list */
    names(list, kind = NONE) {
        const length = this.#read(WORD, 'count', kind, list);
        return Array.from({ length }, (_, index) => new TextDecoder().decode(this.#bytes('name', kind, list, index)));
    }

    /** The id of a part. @param {number} list @param {string} name */
    find(list, name, kind = NONE) {
        const bytes = new TextEncoder().encode(name);
        try {
            return this.#read(WORD, 'find', kind, list, this.#library.put(bytes), bytes.length);
        } catch (error) {
            throw error instanceof SinewError ? new SinewError(error.status, `${JSON.stringify(name)}: ${error.message}`) : error;
        }
    }

    /** What a kind is. */
    kindInfo(kind = NONE) {
        return this.#read(LAYOUTS.KindInfo, 'kind_info', kind);
    }

    /** One of `Bytes`: a kind's name, its compiled rig or its source. @param {number} what */
    bytes(what, kind = NONE) {
        return this.#bytes('bytes', kind, what);
    }

    /** A body as its rig defines it. @param {number} index */
    bodyInfo(index, kind = NONE) {
        return this.#read(LAYOUTS.BodyInfo, 'body_info', kind, index);
    }

    /** A joint's bodies, and a `Motion` for each axis. @param {number} index */
    jointInfo(index, kind = NONE) {
        return this.#read(LAYOUTS.JointInfo, 'joint_info', kind, index);
    }

    /** A bone's parent and its rest pose. @param {number} index */
    boneInfo(index, kind = NONE) {
        return this.#read(LAYOUTS.BoneInfo, 'bone_info', kind, index);
    }

    /** Its range and its rest. @param {number} parameter One of `Parameter`. @param {number} index */
    parameterInfo(parameter, index, kind = NONE) {
        return this.#read(LAYOUTS.ParameterInfo, 'parameter_info', kind, parameter, index);
    }

    /** How long a clip is. @param {number} index */
    clipInfo(index, kind = NONE) {
        return this.#read(LAYOUTS.ClipInfo, 'clip_info', kind, index);
    }

    /** Those that are there, kind by kind. */
    instances() {
        return this.#structs(LAYOUTS.Instance, 'instances');
    }

    /** The kind and the tag of one, such as one that a hit or an event names. It throws for one that is gone. @param {bigint} id */
    instance(id) {
        return this.#read(LAYOUTS.Instance, 'instance', id);
    }

    /** A body in world axes: m, m/s and rad/s. @param {number} index */
    body(index, instance = WORLD) {
        return this.#read(LAYOUTS.Body, 'body', instance, index);
    }

    /** Of a body, in the world: m. @param {number} body */
    centerOfMass(body, instance = WORLD) {
        return this.#read(LAYOUTS.Vector, 'center_of_mass', instance, body);
    }

    /** B seen from A in m and rad, and what the joint carries and its drives give in N and N·m. @param {number} index */
    joint(index, instance = WORLD) {
        return this.#read(LAYOUTS.Joint, 'joint', instance, index);
    }

    /** Where a joint's frames are. @param {number} index */
    jointFrames(index, instance = WORLD) {
        return this.#read(LAYOUTS.JointFrames, 'joint_frames', instance, index);
    }

    /** A joint's drives, targets and limits. @param {number} index */
    jointSettings(index, instance = WORLD) {
        return this.#read(LAYOUTS.JointSettings, 'joint_settings', instance, index);
    }

    /** Where model space is in the world. */
    placement(instance = WORLD) {
        return this.#read(LAYOUTS.Pose, 'placement', instance);
    }

    /** Where a bone is, exactly. To draw them all, use `floats`. @param {number} index */
    bone(index, instance = WORLD) {
        return this.#read(LAYOUTS.Bone, 'bone', instance, index);
    }

    /** What a layer plays: `time` in s, and `weight` from 0 to 1. @param {number} index */
    layer(index, instance = WORLD) {
        return this.#read(LAYOUTS.Layer, 'layer', instance, index);
    }

    /** How a layer's clip is running. @param {number} layer */
    playback(layer, instance = WORLD) {
        return this.#read(LAYOUTS.Playback, 'playback', instance, layer);
    }

    /** What it came to in the last step: m or rad for a control. @param {number} parameter One of `Parameter`. @param {number} index */
    parameter(parameter, index, instance = WORLD) {
        return this.#read(QUANTITY, 'parameter', instance, parameter, index);
    }

    /** A pulse width in µs, or a bus position. @param {number} index */
    output(index, instance = WORLD) {
        return this.#read(QUANTITY, 'output', instance, index);
    }

    /**
     * What happened in the last step. `what` is one of `EventType`; a contact's point is in m and its impulse in N·s.
     * For `Spawned` and `Removed`, `subject.index` is the tag.
     */
    events() {
        return this.#structs(LAYOUTS.Event, 'events');
    }

    /** The pairs of shapes that pushed on each other in the last step. */
    contacts() {
        return this.#structs(LAYOUTS.Contact, 'contacts');
    }

    /** The first shape along a line, if there is one. Lengths are in m. @param {Vector} from @param {Vector} along */
    cast(from, along, { radius = 0n, distanceMax = 2n ** 63n - 1n, layersIgnored = 0 } = {}) {
        const line = [from.x, from.y, from.z, along.x, along.y, along.z, radius, distanceMax, BigInt(layersIgnored)];
        return this.#structs(LAYOUTS.Hit, 'cast', this.#library.putStruct(line)).at(0);
    }

    /** Casts a convex shape, or finds what it overlaps or what is closest. @param {number} question One of `Question`. @param {Probe} probe */
    query(question, { form = 0, size = vector(0, 0, 0), kind = NONE, solid = 0, position, rotation = IDENTITY }, {
        direction = vector(0, 0, 0), distanceMax = 2n ** 63n - 1n, layersIgnored = 0, seesSensors = false,
        scope = /** @type {number} */ (Scope.All), whose = { instance: WORLD, body: NONE },
    } = {}) {
        const pair = (/** @type {number} */ low, /** @type {number} */ high) => BigInt(low >>> 0) | BigInt(high >>> 0) << 32n;
        const parts = (/** @type {Vector} */ { x, y, z }) => [x, y, z];
        const given = this.#library.putStruct([
            pair(form, 0), pair(kind, solid), 0n, ...[size, position, rotation].flatMap(parts), rotation.w,
            ...parts(direction), distanceMax, whose.instance, pair(whose.body ?? NONE, 0), pair(scope, layersIgnored), BigInt(seesSensors),
        ]);
        return this.#structs(LAYOUTS.Finding, 'query', question, given).map(({ hit, ...rest }) => ({ ...hit, ...rest }));
    }

    /** Each sensor, with a shape that is within it. */
    sensed() {
        const parts = this.#structs(LAYOUTS.Part, 'sensed');
        return parts.flatMap((sensor, index) => (index % 2 ? [] : [{ sensor, shape: parts[index + 1] }]));
    }

    /** The collision shapes of a kind's rig, each in its body's space. */
    shapes(kind = NONE) {
        return this.#structs(LAYOUTS.Shape, 'shapes', kind);
    }

    /** Nine floats for each triangle of a hull or a mesh, in the shape's space. @param {{ kind: number, form: number, solid: number }} shape */
    solid({ kind, form, solid }) {
        return this.#floats('solid', kind, form, solid);
    }

    /** One of `Floats`, for drawing a frame that is `share` of the way from the tick before to this one. @param {number} what */
    floats(what, { instance = WORLD, mesh = 0, share = 1, origin = vector(0, 0, 0) } = {}) {
        if (typeof arguments[1] === 'bigint') throw new TypeError('floats takes its instance by name; give { instance }');
        return this.#floats('floats', instance, what, mesh, this.#library.putStruct([fixed(share), origin.x, origin.y, origin.z]));
    }

    /** One of `Floats` of a kind's model, with no instance: at rest, or as a clip poses it at a time in s. @param {number} what */
    sample(what, { kind = NONE, mesh = 0, clip = NONE, time = 0 } = {}) {
        return this.#floats('sample', kind, clip, fixed(time), what, mesh);
    }

    /** Sets the level of detail of later floats, and how many influences skin a vertex. @param {number} level */
    detail(level, influences = 8) {
        this.#call('detail', level, influences);
    }

    /** A mesh's sizes and its material. @param {number} mesh */
    meshInfo(mesh, kind = NONE) {
        return this.#read(LAYOUTS.MeshInfo, 'mesh_info', kind, mesh);
    }

    /** Three indices of vertices for each triangle of a mesh. @param {number} mesh */
    triangles(mesh, kind = NONE) {
        return this.#words('triangles', kind, mesh);
    }

    /** One of a mesh's `Indices`. @param {number} what @param {number} mesh */
    indices(what, mesh, kind = NONE) {
        return this.#words('indices', kind, mesh, what);
    }

    /** One `Attribute` of each drawn vertex of a mesh, or nothing if it lacks that. @param {number} what @param {number} mesh */
    attribute(what, mesh, kind = NONE) {
        return this.#floats('attribute', kind, mesh, what);
    }

    /** Those of a mesh. @param {number} mesh */
    blendShapes(mesh, kind = NONE) {
        return this.#structs(LAYOUTS.BlendShape, 'blend_shapes', kind, mesh);
    }

    /** What one of those adds to each vertex's position and normal. @param {number} index @param {number} mesh */
    blendShapeChanges(index, mesh, kind = NONE) {
        return this.#floats('blend_shape_changes', kind, mesh, index);
    }

    /** A material, as glTF has them. @param {number} index */
    material(index, kind = NONE) {
        return this.#read(LAYOUTS.Material, 'material', kind, index);
    }

    /** The file of an image, such as a PNG or a JPEG. @param {number} index */
    image(index, kind = NONE) {
        return this.#bytes('image', kind, index);
    }
}
