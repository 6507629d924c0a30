// What is plugged into the emulated Pico.

import { Buffer } from "node:buffer";

/** @typedef {import("./pico.js").Pico} Pico */

const BUS_DIRECTION_PIN = 22;

/**
 * An analogue multiplexer on GP26. It gives the readings of its inputs, to change at will.
 * @param {Pico} pico
 * @param {number[]} pins Its address, lowest bit first.
 */
export function multiplexer({ chip }, pins) {
  const readings = new Array(2 ** pins.length).fill(2048);
  const input = () => pins.reduce((input, pin, bit) => input | (Number(chip.gpio[pin].outputValue) << bit), 0);
  Object.defineProperty(chip.adc.channelValues, 0, { get: () => readings[input()] });
  return readings;
}

/**
 * A PCA9685 at 0x40. It gives a function from an output to its pulse in µs, which is 0 for none.
 * @param {Pico} pico
 */
export function pca9685({ chip }) {
  const registers = new Uint8Array(256);
  registers[0] = 0x11;
  const bus = chip.i2c[1];
  let [at, isFirst] = [0, true];
  bus.onConnect = (address) => {
    isFirst = true;
    bus.completeConnect(address === 0x40);
  };
  bus.onWriteByte = (byte) => {
    if (isFirst) {
      [at, isFirst] = [byte, false];
    } else {
      if (at !== 0xfe || registers[0] & 0x10) registers[at] = byte;
      if (registers[0] & 0x20) at++;
    }
    bus.completeWrite(true);
  };
  bus.onReadByte = () => bus.completeRead(registers[at]);
  return (/** @type {number} */ output) => {
    const counts = registers[8 + 4 * output] | (registers[9 + 4 * output] << 8);
    const isOff = chip.gpio[28].outputValue || registers[0] & 0x10 || counts & 0x1000;
    return isOff ? 0 : (counts * (registers[0xfe] + 1)) / 25;
  };
}

/**
 * The servo bus. It gives every packet that the board sends, in hex.
 * @param {Pico} pico
 * @param {Record<string, string>} answers What a servo says to a packet.
 */
export function servoBus({ chip }, answers) {
  /** @type {string[]} */
  const packets = [];
  /** @type {number[]} */
  const bytes = [];
  const direction = chip.gpio[BUS_DIRECTION_PIN];
  chip.uart[1].onByte = (byte) => {
    if (!direction.outputValue) throw new Error("the board sends on a bus that it has not taken");
    bytes.push(byte);
  };
  direction.addListener(() => {
    if (direction.outputValue || bytes.length === 0) return;
    const packet = Buffer.from(bytes.splice(0)).toString("hex");
    packets.push(packet);
    Buffer.from(answers[packet] ?? "", "hex").forEach((byte) => chip.uart[1].feedByte(byte));
  });
  return packets;
}
