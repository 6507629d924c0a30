// Checks the reading of Draco meshes against Google's encoder and decoder, or compresses one file.
//
//   node draco.mjs check SINEW FOLDER MODEL...
//   node draco.mjs pack IN.glb OUT.glb
//
// Each model is compressed at several speeds. Sinew must read the same meshes from that as from what Google's decoder gives back.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import process from 'node:process';
import { Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';

/** The encoder chooses by these how it codes faces and predicts attributes. */
const SPEEDS = [0, 3, 5, 8, 10];

const io = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.ERROR))
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ 'draco3d.decoder': await draco.createDecoderModule(), 'draco3d.encoder': await draco.createEncoderModule() });

/**
 * Says whether any mesh was compressed. One with sparse accessors is not.
 * @param {string} from
 * @param {string} to
 * @param {number} speed From 0 for the smallest file to 10 for the quickest.
 */
async function pack(from, to, speed) {
  const document = await io.read(from);
  const { EDGEBREAKER, SEQUENTIAL } = KHRDracoMeshCompression.EncoderMethod;
  const method = speed === 10 ? SEQUENTIAL : EDGEBREAKER;
  document.createExtension(KHRDracoMeshCompression).setRequired(true).setEncoderOptions({ method, encodeSpeed: speed, decodeSpeed: speed });
  await io.write(to, document);
  const meshes = (await io.readAsJSON(to)).json.meshes ?? [];
  return meshes.some((mesh) => mesh.primitives.some((own) => own.extensions?.[KHRDracoMeshCompression.EXTENSION_NAME]));
}

/**
 * @param {string} program
 * @param {string} folder
 * @param {string[]} models
 */
async function check(program, folder, models) {
  const [plain, packed, unpacked, out] = ['plain', 'packed', 'unpacked', 'out'].map((name) => join(folder, `${name}.glb`));
  /** @type {(from: string, to: string) => Buffer} */
  const convert = (from, to) => execFileSync(program, ['convert', from, '-o', to], { stdio: 'pipe' });
  const contents = async (/** @type {string} */ file) => {
    convert(file, out);
    const { json, resources } = await io.readAsJSON(out);
    const arrays = (await io.readJSON({ json, resources })).getRoot().listMeshes().flatMap((mesh) => mesh.listPrimitives());
    const accessors = arrays.flatMap((own) => [own.getIndices(), ...[own, ...own.listTargets()].flatMap((part) => part.listAttributes())]);
    return accessors.map((accessor) => accessor?.getArray()?.join()).join('\n');
  };
  let count = 0;
  for (const model of models) {
    convert(model, plain);
    for (const speed of SPEEDS) {
      if (!(await pack(plain, packed, speed))) break;
      const document = await io.read(packed);
      document.disposeExtension(KHRDracoMeshCompression.EXTENSION_NAME);
      await io.write(unpacked, document);
      count += 1;
      if ((await contents(packed)) !== (await contents(unpacked))) {
        console.error(`${model}, at speed ${speed}: the meshes differ from those of Google's decoder`);
        process.exitCode = 1;
      }
    }
  }
  if (count === 0) throw new Error('no model has a mesh to compress');
  console.log(`Draco: ${count / SPEEDS.length} models at ${SPEEDS.length} speeds, compared number for number with Google's decoder`);
}

const [mode, first, second, ...models] = process.argv.slice(2);
await (mode === 'pack' ? pack(first, second, 0) : check(first, second, models));
