// Runs a WASI program on one file, and exits as it does. Usage: node wasi.mjs PROGRAM FILE
import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import process from 'node:process';
import { WASI } from 'node:wasi';

const [program, file] = process.argv.slice(2);
const wasi = new WASI({ version: 'preview1', args: [program, `/${basename(file)}`], preopens: { '/': dirname(file) } });
const { instance } = await WebAssembly.instantiate(readFileSync(program), { wasi_snapshot_preview1: wasi.wasiImport });
process.exit(wasi.start(instance));
