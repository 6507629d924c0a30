// The programs and files that `.ci/boards` names in the environment.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

/** @param {string} name */
function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set; run these checks through .ci/boards`);
}

export const scratch = setting("SCRATCH");
export const uf2 = readFileSync(setting("PICO_UF2"));

/**
 * Runs a program, which must exit with `status`. The emulator runs meanwhile.
 * @param {string} program
 * @param {string[]} words
 */
async function run(program, words, status = 0, input = "") {
  const child = spawn(program, words, { cwd: scratch });
  child.stdin.on("error", () => {}).end(input);
  const [out, err, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  assert.equal(code, status, `${words.join(" ")}\n${out}${err}`);
  return status === 0 ? out : err;
}

/**
 * Gives its standard output, or after a failure its standard error.
 * @param {string} line
 */
export function sinew(line, status = 0) {
  return run(setting("SINEW"), line.split(" "), status);
}

/** @param {string} port */
export async function boardStatus(port) {
  return JSON.parse(await sinew(`board status --json --port ${port}`));
}

/**
 * Starts `sinew` to be talked to, and gives the lines of one of its streams.
 * @param {string} line
 * @param {"stdout" | "stderr"} stream
 */
export function startSinew(line, stream) {
  const child = spawn(setting("SINEW"), line.split(" "), { cwd: scratch });
  return { child, lines: createInterface(child[stream])[Symbol.asyncIterator]() };
}

/** @param {string[]} words */
export async function sdk(words, input = "") {
  return JSON.parse(await run(setting("PYTHON"), [`${import.meta.dirname}/bus_packets.py`, ...words], 0, input));
}

/**
 * The address of the symbol whose name ends so, in the image that the UF2 was made from.
 * @param {string} name
 */
export async function symbol(name) {
  const line = (await run("nm", ["--demangle", setting("PICO_ELF")])).split("\n").find((line) => line.endsWith(name));
  return parseInt(line ?? assert.fail(`the image has no ${name}`), 16);
}
