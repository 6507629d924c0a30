// A humanoid of tubes in the T-pose, with any number of vertices: 52 bones, UVs, two blend shapes and a clip.
import { Document, Node } from '@gltf-transform/core';
import { Matrix4, Vector3 } from 'three';

/** @typedef {[string, number, number, number, number]} Joint A name, which is empty for a tip, then a place and a radius in m. */
/** @typedef {{ parent: string, joints: Joint[] }} Limb */

/** @type {(side: string, x: number) => Limb[]} */
const limbsOf = (side, x) => [
  {
    parent: 'Spine2',
    joints: [[`${side}Shoulder`, 0.04 * x, 1.42, 0, 0.05], [`${side}Arm`, 0.2 * x, 1.42, 0, 0.055], [`${side}ForeArm`, 0.46 * x, 1.42, 0, 0.045],
      [`${side}Hand`, 0.7 * x, 1.42, 0, 0.03], ['', 0.8 * x, 1.42, 0, 0.045]],
  },
  {
    parent: 'Hips',
    joints: [[`${side}UpLeg`, 0.1 * x, 0.95, 0, 0.08], [`${side}Leg`, 0.12 * x, 0.5, 0.01, 0.06], [`${side}Foot`, 0.13 * x, 0.1, 0, 0.04],
      [`${side}ToeBase`, 0.13 * x, 0.035, 0.11, 0.035], ['', 0.13 * x, 0.03, 0.2, 0.03]],
  },
  ...['Thumb', 'Index', 'Middle', 'Ring', 'Pinky'].map((finger, at) => ({
    parent: `${side}Hand`,
    joints: [1, 2, 3, 4].map(
      (part) => /** @type {Joint} */ ([part < 4 ? `${side}Hand${finger}${part}` : '', (0.75 + 0.03 * part) * x, 1.42, 0.036 - 0.018 * at, 0.008]),
    ),
  })),
];

/** @type {Limb[]} */
const LIMBS = [
  {
    parent: '',
    joints: [['Hips', 0, 0.9, 0, 0.16], ['Spine', 0, 1.05, 0, 0.14], ['Spine1', 0, 1.2, 0, 0.15], ['Spine2', 0, 1.4, 0, 0.16],
      ['Neck', 0, 1.52, 0, 0.05], ['Head', 0, 1.6, 0, 0.09], ['', 0, 1.8, 0, 0.09]],
  },
  ...limbsOf('Left', 1),
  ...limbsOf('Right', -1),
];
const BONES = LIMBS.flatMap((limb) => limb.joints).filter((joint) => joint[0]);

const place = (/** @type {Joint} */ joint) => new Vector3(joint[1], joint[2], joint[3]);
const sum = (/** @type {number[]} */ numbers) => numbers.reduce((total, number) => total + number, 0);
const lengthsOf = (/** @type {Limb} */ { joints }) => joints.slice(1).map((joint, at) => place(joint).distanceTo(place(joints[at])));
const girthOf = (/** @type {Limb} */ { joints }) => (2 * Math.PI * sum(joints.map((joint) => joint[4]))) / joints.length;

/**
 * The numbers of each attribute, of the two blend shapes and of the indices. Each limb is a tube with a strip of the UVs.
 * @param {number} vertices At least, and nearly.
 */
function surface(vertices) {
  const cell = Math.sqrt(sum(LIMBS.map((limb) => sum(lengthsOf(limb)) * girthOf(limb))) / vertices);
  /** @type {number[][]} */
  const [positions, normals, uvs, joints, weights, swell, nod, indices] = Array.from({ length: 8 }, () => []);
  for (const [strip, limb] of LIMBS.entries()) {
    const [lengths, first] = [lengthsOf(limb), positions.length / 3];
    const [rings, sides] = [sum(lengths), girthOf(limb)].map((length) => Math.max(4, Math.round(length / cell)));
    const bone = (/** @type {number} */ at) => BONES.indexOf(limb.joints[Math.min(Math.max(at, 0), lengths.length - 1)]);
    const line = (/** @type {number} */ at) => place(limb.joints[at + 1] ?? limb.joints[at]).sub(place(limb.joints[at - 1] ?? limb.joints[at]));
    for (let ring = 0; ring <= rings; ring += 1) {
      let [at, along] = [0, (sum(lengths) * ring) / rings];
      for (; at + 1 < lengths.length && along > lengths[at]; at += 1) along -= lengths[at];
      const [from, to, share] = [limb.joints[at], limb.joints[at + 1], along / lengths[at]];
      const axis = line(at).normalize().lerp(line(at + 1).normalize(), share).normalize();
      const across = (Math.abs(axis.x) > 0.9 ? new Vector3(0, 1, 0) : new Vector3(1, 0, 0)).projectOnPlane(axis).normalize();
      // The ends taper to a small hole.
      const radius = (from[4] + (to[4] - from[4]) * share) * Math.min(1, 0.1 + (15 * Math.min(ring, rings - ring)) / rings);
      const blend = Math.max(0, 2 * Math.abs(share - 0.5) - 0.5);
      const other = bone(share < 0.5 ? at - 1 : at + 1);
      for (let side = 0; side <= sides; side += 1) {
        const normal = across.clone().applyAxisAngle(axis, (2 * Math.PI * (side % sides)) / sides);
        const point = place(from).lerp(place(to), share).addScaledVector(normal, radius);
        positions.push(...point);
        normals.push(...normal);
        uvs.push((strip + 0.05 + (0.9 * side) / sides) / LIMBS.length, 0.01 + (0.98 * ring) / rings);
        const isWhole = other === bone(at) || blend === 0;
        joints.push(bone(at), isWhole ? 0 : other, 0, 0);
        weights.push(isWhole ? 1 : 1 - blend, isWhole ? 0 : blend, 0, 0);
        swell.push(...normal.multiplyScalar(0.1 * radius));
        nod.push(0, 0, 0.2 * Math.max(0, point.y - 1.6));
        const [corner, above] = [ring, ring + 1].map((own) => first + own * (sides + 1) + side);
        if (ring < rings && side < sides) indices.push(corner, corner + 1, above, corner + 1, above + 1, above);
      }
    }
  }
  return { positions, normals, uvs, joints, weights, swell, nod, indices };
}

/**
 * @param {number} vertices
 * @param {boolean} isSkinned Otherwise it is a bare mesh.
 */
export function figure(vertices, isSkinned) {
  const [document, numbers] = [new Document(), surface(vertices)];
  const buffer = document.createBuffer();
  /** @type {(type: 'SCALAR' | 'VEC2' | 'VEC3' | 'VEC4' | 'MAT4', values: number[], kind?: typeof Uint8Array | typeof Uint32Array) => import('@gltf-transform/core').Accessor} */
  const accessor = (type, values, kind) => document.createAccessor('', buffer).setType(type).setArray(new (kind ?? Float32Array)(values));
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', numbers.positions))
    .setAttribute('NORMAL', accessor('VEC3', numbers.normals))
    .setAttribute('TEXCOORD_0', accessor('VEC2', numbers.uvs))
    .setIndices(accessor('SCALAR', numbers.indices, Uint32Array));
  const body = document.createNode(isSkinned ? 'body' : 'bare').setMesh(document.createMesh().addPrimitive(primitive));
  const scene = document.createScene().addChild(body);
  if (!isSkinned) return document;

  primitive.setAttribute('JOINTS_0', accessor('VEC4', numbers.joints, Uint8Array)).setAttribute('WEIGHTS_0', accessor('VEC4', numbers.weights));
  for (const [name, offsets] of Object.entries({ swell: numbers.swell, nod: numbers.nod })) {
    primitive.addTarget(document.createPrimitiveTarget(name).setAttribute('POSITION', accessor('VEC3', offsets)));
  }
  const binds = BONES.flatMap((joint) => new Matrix4().makeTranslation(place(joint).negate()).toArray());
  const [skin, clip] = [document.createSkin().setInverseBindMatrices(accessor('MAT4', binds)), document.createAnimation('sway')];
  const times = Array.from({ length: 61 }, (_, key) => key / 30);
  const turns = times.map((time) => 0.05 * Math.sin(Math.PI * time)).flatMap((half) => [0, Math.sin(half), 0, Math.cos(half)]);
  const sampler = document.createAnimationSampler().setInput(accessor('SCALAR', times)).setOutput(accessor('VEC4', turns));
  clip.addSampler(sampler);
  for (const { parent, joints } of LIMBS) {
    let above = skin.listJoints().find((node) => node.getName() === parent) ?? scene;
    for (const joint of joints.slice(0, -1)) {
      const origin = above instanceof Node ? new Vector3(...above.getWorldTranslation()) : new Vector3();
      const node = document.createNode(joint[0]).setTranslation(place(joint).sub(origin).toArray());
      above.addChild(node);
      skin.addJoint(node);
      clip.addChannel(document.createAnimationChannel().setTargetNode(node).setTargetPath('rotation').setSampler(sampler));
      above = node;
    }
  }
  // One bone has no partner, for `skeleton mirror` to add.
  skin.listJoints()[0].addChild(document.createNode('LeftHolster').setTranslation([0.2, 0, 0]));
  body.setSkin(skin);
  return document;
}
