/**
 * The nearest quantity with 32 fraction bits, and of two the even one. Peers agree on it only if they agree on `x`.
 * @param {number} x
 * @throws {RangeError} For NaN, and outside -2³¹ ≤ x < 2³¹.
 */
export function fixed(x: number): bigint;
/** Maths for game rules, with no simulation. Each simulation has it too, as `math`. @param {WebAssembly.Module} module */
export function createMath(module: WebAssembly.Module): Promise<SinewMath>;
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
export const NONE: 4294967295;
/** As an instance: the world's own parts, which are all that a plain rig has. */
export const WORLD: 0n;
/** As an instance in a command: what the last spawn or grab of the same step made. */
export const NEWEST: 0xffffffffffffffffn;
export function toNumber(quantity: bigint): number;
export function vector(x: number, y: number, z: number): {
    x: bigint;
    y: bigint;
    z: bigint;
};
/** No rotation. */
export const IDENTITY: Readonly<{
    w: bigint;
    x: bigint;
    y: bigint;
    z: bigint;
}>;
/** A call that was refused. Unless a replay has met a mismatch, the simulation is as it was. */
export class SinewError extends Error {
    /** @param {number} status One of `Status`. @param {string} message */
    constructor(status: number, message: string);
    status: number;
}
/** A rig or a world in motion. It has a WebAssembly instance of its own, so dropping it frees all its memory. */
export class Simulation {
    /**
     * @param {WebAssembly.Module} module sinew_ffi.wasm, compiled. Any number of simulations can share it.
     * @param {Uint8Array | ArrayBuffer} rig From `sinew convert FILE -o OUT.rig`.
     * @param {number} commandsMax There is room for this many commands in one step, or more of the smaller ones.
     */
    static create(module: WebAssembly.Module, rig: Uint8Array | ArrayBuffer, commandsMax?: number): Promise<Simulation>;
    /**
     * A simulation in the first state of a recording. It is read as any other, and only the `replay` methods move it. With
     * `salvages`, a recording that is cut or damaged is taken as far as it is sound.
     * @param {WebAssembly.Module} module @param {Uint8Array | ArrayBuffer} recording
     */
    static replay(module: WebAssembly.Module, recording: Uint8Array | ArrayBuffer, { salvages }?: {
        salvages?: boolean | undefined;
    }): Promise<Simulation>;
    /** @private @param {WebAssembly.Instance} instance @param {string[]} functions @param {Uint8Array | ArrayBuffer} bytes @param {number} option */
    private constructor();
    /** What the next step is to do. */
    commands: Commands;
    /** Maths for game rules. */
    math: SinewMath;
    /** Advances by one tick, with the commands that were given since the last. */
    step(): void;
    /** Goes back to tick 0, and drops the commands that wait. */
    reset(): void;
    /** Commands in the words that a recording holds. @param {Uint32Array} words */
    commandWords(words: Uint32Array): void;
    /** The commands that wait as such words, to send or to keep. They no longer wait. */
    takeCommands(): Uint32Array<ArrayBuffer>;
    /** Of the whole state. Equal hashes on two machines mean equal bits. */
    hash(): bigint;
    /** What went out of range in the last step. */
    lastFlags(): number;
    /** A snapshot: the same bytes on every machine. */
    save(): Uint8Array<ArrayBuffer>;
    /** Goes to a snapshot's state, and drops the commands that wait. @param {Uint8Array} snapshot */
    load(snapshot: Uint8Array): void;
    /**
     * Records every step from here on. It keeps a snapshot every so many ticks, or for 0 only the first and the last.
     * @param {(bytes: Uint8Array<ArrayBuffer>) => void} write Is given each piece of the file in turn, and may keep it.
     */
    recordStart(write: (bytes: Uint8Array<ArrayBuffer>) => void, snapshotInterval?: number): void;
    /** Writes the last piece of the recording. */
    recordFinish(): void;
    /** Takes a replay's next step, or gives false at its end. It throws if the outcome is not the recorded one. */
    replayStep(): boolean;
    /** Goes forward or back to so many steps from the start of the recording. @param {number} position */
    replaySeek(position: number): void;
    /** Takes every step that is left. It throws at the first mismatch. */
    replayVerify(): void;
    /** Where a replay is. */
    replayInfo(): import("./generated.mjs").Replay;
    /** The words of the commands of the step that `replayStep` has just taken. */
    replayCommands(): Uint32Array<ArrayBuffer>;
    /** Remembers the last so many ticks from here on, for input that comes late. 0 ends that. @param {number} depth */
    historyStart(depth: number): void;
    /** The ticks that the history holds. */
    historyInfo(): import("./generated.mjs").History;
    /** The hash of the state after so many steps. @param {number} tick */
    historyHash(tick: number): bigint;
    /** The words of the commands of the step from a tick. @param {number} tick */
    historyCommands(tick: number): Uint32Array<ArrayBuffer>;
    /** Takes the commands that wait in place of those, and gives whether they differ. @param {number} tick */
    historyCorrect(tick: number): boolean;
    /** Goes back to the earliest correction, and steps to the present again. */
    historyResimulate(): void;
    /** Goes back to a tick, and forgets it and all after it. @param {number} tick */
    historyRewind(tick: number): void;
    /** The simulation as a whole. */
    info(): import("./generated.mjs").Info;
    /** The names in one `List` of a kind's rig, in the order of their ids. @param {number} list */
    names(list: number, kind?: number): string[];
    /** The id of a part. @param {number} list @param {string} name */
    find(list: number, name: string, kind?: number): number;
    /** What a kind is. */
    kindInfo(kind?: number): import("./generated.mjs").KindInfo;
    /** One of `Bytes`: a kind's name, its compiled rig or its source. @param {number} what */
    bytes(what: number, kind?: number): Uint8Array<ArrayBuffer>;
    /** A body as its rig defines it. @param {number} index */
    bodyInfo(index: number, kind?: number): import("./generated.mjs").BodyInfo;
    /** A joint's bodies, and a `Motion` for each axis. @param {number} index */
    jointInfo(index: number, kind?: number): import("./generated.mjs").JointInfo;
    /** A bone's parent and its rest pose. @param {number} index */
    boneInfo(index: number, kind?: number): import("./generated.mjs").BoneInfo;
    /** Its range and its rest. @param {number} parameter One of `Parameter`. @param {number} index */
    parameterInfo(parameter: number, index: number, kind?: number): import("./generated.mjs").ParameterInfo;
    /** How long a clip is. @param {number} index */
    clipInfo(index: number, kind?: number): import("./generated.mjs").ClipInfo;
    /** Those that are there, kind by kind. */
    instances(): import("./generated.mjs").Instance[];
    /** The kind and the tag of one, such as one that a hit or an event names. It throws for one that is gone. @param {bigint} id */
    instance(id: bigint): import("./generated.mjs").Instance;
    /** A body in world axes: m, m/s and rad/s. @param {number} index */
    body(index: number, instance?: bigint): import("./generated.mjs").Body;
    /** Of a body, in the world: m. @param {number} body */
    centerOfMass(body: number, instance?: bigint): import("./generated.mjs").Vector;
    /** B seen from A in m and rad, and what the joint carries and its drives give in N and N·m. @param {number} index */
    joint(index: number, instance?: bigint): import("./generated.mjs").Joint;
    /** Where a joint's frames are. @param {number} index */
    jointFrames(index: number, instance?: bigint): import("./generated.mjs").JointFrames;
    /** A joint's drives, targets and limits. @param {number} index */
    jointSettings(index: number, instance?: bigint): import("./generated.mjs").JointSettings;
    /** Where model space is in the world. */
    placement(instance?: bigint): import("./generated.mjs").Pose;
    /** Where a bone is, exactly. To draw them all, use `floats`. @param {number} index */
    bone(index: number, instance?: bigint): import("./generated.mjs").Bone;
    /** What a layer plays: `time` in s, and `weight` from 0 to 1. @param {number} index */
    layer(index: number, instance?: bigint): import("./generated.mjs").Layer;
    /** How a layer's clip is running. @param {number} layer */
    playback(layer: number, instance?: bigint): import("./generated.mjs").Playback;
    /** What it came to in the last step: m or rad for a control. @param {number} parameter One of `Parameter`. @param {number} index */
    parameter(parameter: number, index: number, instance?: bigint): bigint;
    /** A pulse width in µs, or a bus position. @param {number} index */
    output(index: number, instance?: bigint): bigint;
    /**
     * What happened in the last step. `what` is one of `EventType`; a contact's point is in m and its impulse in N·s.
     * For `Spawned` and `Removed`, `subject.index` is the tag.
     */
    events(): import("./generated.mjs").Event[];
    /** The pairs of shapes that pushed on each other in the last step. */
    contacts(): import("./generated.mjs").Contact[];
    /** The first shape along a line, if there is one. Lengths are in m. @param {Vector} from @param {Vector} along */
    cast(from: Vector, along: Vector, { radius, distanceMax, layersIgnored }?: {
        radius?: bigint | undefined;
        distanceMax?: bigint | undefined;
        layersIgnored?: number | undefined;
    }): import("./generated.mjs").Hit | undefined;
    /** Casts a convex shape, or finds what it overlaps or what is closest. @param {number} question One of `Question`. @param {Probe} probe */
    query(question: number, { form, size, kind, solid, position, rotation }: Probe, { direction, distanceMax, layersIgnored, seesSensors, scope, whose, }?: {
        direction?: {
            x: bigint;
            y: bigint;
            z: bigint;
        } | undefined;
        distanceMax?: bigint | undefined;
        layersIgnored?: number | undefined;
        seesSensors?: boolean | undefined;
        scope?: number | undefined;
        whose?: {
            instance: bigint;
            body: number;
        } | undefined;
    }): {
        /**
         * Of a mesh: the triangle's place in its definition. Otherwise `NONE`.
         */
        triangle: number;
        /**
         * 0 for the shape's own material, 1 for the first of its mesh's, and so on.
         */
        material: number;
        /**
         * What it met.
         */
        shape: import("./generated.mjs").Part;
        /**
         * m that the cast moved.
         */
        distance: bigint;
        /**
         * m.
         */
        point: import("./generated.mjs").Vector;
        /**
         * Out of the shape, of unit length.
         */
        normal: import("./generated.mjs").Vector;
    }[];
    /** Each sensor, with a shape that is within it. */
    sensed(): {
        sensor: import("./generated.mjs").Part;
        shape: import("./generated.mjs").Part;
    }[];
    /** The collision shapes of a kind's rig, each in its body's space. */
    shapes(kind?: number): import("./generated.mjs").Shape[];
    /** Nine floats for each triangle of a hull or a mesh, in the shape's space. @param {{ kind: number, form: number, solid: number }} shape */
    solid({ kind, form, solid }: {
        kind: number;
        form: number;
        solid: number;
    }): Float32Array<ArrayBuffer>;
    /** One of `Floats`, for drawing a frame that is `share` of the way from the tick before to this one. @param {number} what */
    floats(what: number, { instance, mesh, share, origin }?: {
        instance?: bigint | undefined;
        mesh?: number | undefined;
        share?: number | undefined;
        origin?: {
            x: bigint;
            y: bigint;
            z: bigint;
        } | undefined;
    }, ...args: any[]): Float32Array<ArrayBuffer>;
    /** One of `Floats` of a kind's model, with no instance: at rest, or as a clip poses it at a time in s. @param {number} what */
    sample(what: number, { kind, mesh, clip, time }?: {
        kind?: number | undefined;
        mesh?: number | undefined;
        clip?: number | undefined;
        time?: number | undefined;
    }): Float32Array<ArrayBuffer>;
    /** Sets the level of detail of later floats, and how many influences skin a vertex. @param {number} level */
    detail(level: number, influences?: number): void;
    /** A mesh's sizes and its material. @param {number} mesh */
    meshInfo(mesh: number, kind?: number): import("./generated.mjs").MeshInfo;
    /** Three indices of vertices for each triangle of a mesh. @param {number} mesh */
    triangles(mesh: number, kind?: number): Uint32Array<ArrayBuffer>;
    /** One of a mesh's `Indices`. @param {number} what @param {number} mesh */
    indices(what: number, mesh: number, kind?: number): Uint32Array<ArrayBuffer>;
    /** One `Attribute` of each drawn vertex of a mesh, or nothing if it lacks that. @param {number} what @param {number} mesh */
    attribute(what: number, mesh: number, kind?: number): Float32Array<ArrayBuffer>;
    /** Those of a mesh. @param {number} mesh */
    blendShapes(mesh: number, kind?: number): import("./generated.mjs").BlendShape[];
    /** What one of those adds to each vertex's position and normal. @param {number} index @param {number} mesh */
    blendShapeChanges(index: number, mesh: number, kind?: number): Float32Array<ArrayBuffer>;
    /** A material, as glTF has them. @param {number} index */
    material(index: number, kind?: number): import("./generated.mjs").Material;
    /** The file of an image, such as a PNG or a JPEG. @param {number} index */
    image(index: number, kind?: number): Uint8Array<ArrayBuffer>;
    #private;
}
export type Vector = import("./generated.mjs").Vector;
export type Rotation = import("./generated.mjs").Rotation;
export type Pose = import("./generated.mjs").Pose;
export type Matrix = import("./generated.mjs").Matrix;
export type Transform = import("./generated.mjs").Transform;
export type Random = import("./generated.mjs").Random;
export type BodyRef = import("./generated.mjs").BodyRef;
export type Part = import("./generated.mjs").Part;
export type Info = import("./generated.mjs").Info;
export type Instance = import("./generated.mjs").Instance;
export type Body = import("./generated.mjs").Body;
export type Joint = import("./generated.mjs").Joint;
export type JointFrames = import("./generated.mjs").JointFrames;
export type JointSettings = import("./generated.mjs").JointSettings;
export type Drive = import("./generated.mjs").Drive;
export type Limit = import("./generated.mjs").Limit;
export type Layer = import("./generated.mjs").Layer;
export type Playback = import("./generated.mjs").Playback;
export type Bone = import("./generated.mjs").Bone;
export type Event = import("./generated.mjs").Event;
export type Contact = import("./generated.mjs").Contact;
export type Hit = import("./generated.mjs").Hit;
export type Shape = import("./generated.mjs").Shape;
export type KindInfo = import("./generated.mjs").KindInfo;
export type BodyInfo = import("./generated.mjs").BodyInfo;
export type JointInfo = import("./generated.mjs").JointInfo;
export type BoneInfo = import("./generated.mjs").BoneInfo;
export type ParameterInfo = import("./generated.mjs").ParameterInfo;
export type ClipInfo = import("./generated.mjs").ClipInfo;
export type MeshInfo = import("./generated.mjs").MeshInfo;
export type BlendShape = import("./generated.mjs").BlendShape;
export type Material = import("./generated.mjs").Material;
export type Texture = import("./generated.mjs").Texture;
export type Color = import("./generated.mjs").Color;
export type Replay = import("./generated.mjs").Replay;
export type History = import("./generated.mjs").History;
/**
 * A convex shape to ask about, with its place in the world. One from `shapes()` will do.
 */
export type Probe = {
    /**
     * One of `Form`. The default is a sphere, which with no size is a point.
     */
    form?: number | undefined;
    size?: import("./generated.mjs").Vector | undefined;
    kind?: number | undefined;
    solid?: number | undefined;
    position: Vector;
    rotation?: import("./generated.mjs").Rotation | undefined;
};
export type Values = (number | bigint)[];
export type Layout<T> = {
    size: number;
    read: (view: DataView, at: number) => T;
};
import { SinewMath } from './generated.mjs';
import { Commands } from './generated.mjs';
export { Alpha, Attribute, Axis, Blend, Bytes, EventType, Flag, Floats, Form, HALF_PI, Indices, List, Motion, PI, Parameter, Question, Scope, SinewMath, Status, TAU, Wrap } from "./generated.mjs";
