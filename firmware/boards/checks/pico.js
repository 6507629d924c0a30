// A Raspberry Pi Pico in rp2040js, with the few routines of the boot ROM that the firmware calls.

import { createServer } from "node:net";
import { setImmediate, setTimeout } from "node:timers/promises";
import { GPIOPinState, Simulator, USBCDC } from "rp2040js";

const FLASH_START = 0x10000000;
const RP2040_FAMILY = 0xe48bff56;
const NANOS_PER_CYCLE = 8;
/** Of 115,200 baud. */
const NANOS_PER_BYTE = 86_806;
const SLICE_NANOS = 1e6;
const WATCHDOG = 0x40058;
const WATCHDOG_SCRATCH4 = 0x1c;

/** Addresses in the stand-in for the boot ROM. A routine there is `bx lr`, and runs in JavaScript. */
const ROM = { lookup: 0x100, erase: 0x104, program: 0x108, nothing: 0x10c, hang: 0x200 };
/** @type {Record<string, number>} */
const ROM_TAGS = { RE: ROM.erase, RP: ROM.program, IF: ROM.nothing, EX: ROM.nothing, FC: ROM.nothing };

/**
 * The flash of a new board after `uf2` is copied to it.
 * @param {Buffer} uf2
 */
export function flashed(uf2) {
  const flash = new Uint8Array(2 << 20).fill(0xff);
  for (let at = 0; at < uf2.length; at += 512) {
    const words = [0, 4, 8, 20, 24, 28, 508].map((offset) => uf2.readUInt32LE(at + offset));
    const expected = [0x0a324655, 0x9e5d5157, 0x2000, at / 512, uf2.length / 512, RP2040_FAMILY, 0x0ab16f30];
    if (words.join() !== expected.join()) throw new Error(`block ${at / 512} is not UF2 for an RP2040`);
    flash.set(uf2.subarray(at + 32, at + 32 + uf2.readUInt32LE(at + 16)), uf2.readUInt32LE(at + 12) - FLASH_START);
  }
  return flash;
}

/** A serial port of the board, as a TCP server on loopback. */
class Bridge {
  /** @type {number[]} */
  toBoard = [];
  /** @type {import("node:net").Socket | undefined} */
  socket;
  server = createServer({ noDelay: true }, (socket) => {
    this.socket = socket.on("data", (bytes) => this.toBoard.push(...bytes)).on("error", () => {});
  }).listen(0, "127.0.0.1");

  get number() {
    return /** @type {import("node:net").AddressInfo} */ (this.server.address()).port;
  }

  /** For `--port`. */
  get port() {
    return `tcp:127.0.0.1:${this.number}`;
  }

  /** @param {Uint8Array} bytes */
  fromBoard(bytes) {
    if (this.socket?.writable) this.socket.write(Uint8Array.from(bytes));
  }

  close() {
    this.socket?.destroy();
    this.server.close();
  }
}

export class Pico {
  usb = new Bridge();
  uart = new Bridge();
  /**
   * For each general pin, the start and the width of every pulse, in µs.
   * @type {{ start: number, width: number }[][]}
   */
  pulses = Array.from({ length: 16 }, () => []);
  watchdogFired = false;
  #simulator = new Simulator();
  chip = this.#simulator.rp2040;
  #cdc = new USBCDC(this.chip.usbCtrl);
  #isConnected = false;
  #isOn = true;
  /** @type {(() => void) | undefined} */
  #whenAsleep;

  /**
   * Powers a board up. Its clock runs no faster than the real one.
   * @param {Uint8Array} flash
   * @param {Pico} [timedOut] The same board before its watchdog reset it.
   */
  constructor(flash, timedOut) {
    const { chip } = this;
    chip.logger = { debug() {}, info() {}, warn() {}, error() {} };
    chip.onBreak = () => {
      throw new Error(`the firmware trapped at ${chip.core.PC.toString(16)}`);
    };
    chip.flash.set(flash);
    chip.bootrom[0x18 / 4] = ROM.lookup | 1;
    chip.bootrom.fill(0x47704770, ROM.lookup / 4, ROM.nothing / 4 + 1);
    // wfi, for ever.
    chip.bootrom[ROM.hang / 4] = 0xe7fdbf30;
    Object.assign(chip.core, { SP: 0x20042000, LR: 0, PC: FLASH_START });

    const watchdog = this.#watchdog;
    watchdog.onWatchdogTrigger = () => {
      watchdog.alarm.enable = false;
      this.watchdogFired = true;
    };
    if (timedOut) {
      watchdog.reason = 1;
      watchdog.writeUint32(WATCHDOG_SCRATCH4, timedOut.#watchdog.readUint32(WATCHDOG_SCRATCH4));
    }
    this.#connectHosts();
    this.pulses.forEach((pulses, pin) => {
      let start = 0;
      chip.gpio[pin].addListener((state, before) => {
        if (state === GPIOPinState.High) start = this.micros;
        else if (before === GPIOPinState.High) pulses.push({ start, width: this.micros - start });
      });
    });
    // The emulator has no pull-ups.
    chip.gpio.forEach((pin) => pin.setInputValue(true));
    this.stopped = this.#run();
  }

  get #watchdog() {
    return /** @type {any} */ (this.chip.peripherals[WATCHDOG]);
  }

  get micros() {
    return this.#simulator.clock.nanos / 1000;
  }

  #connectHosts() {
    const { chip } = this;
    this.#cdc.onSerialData = (bytes) => this.usb.fromBoard(bytes);
    this.#cdc.onDeviceConnected = () => {
      // The firmware made its endpoint ready before the emulator's host knew which one it is.
      chip.usbCtrl.onEndpointRead?.(/** @type {any} */ (this.#cdc).outEndpoint, 64);
      this.#isConnected = true;
    };
    chip.uart[0].onByte = (byte) => this.uart.fromBoard(Uint8Array.of(byte));
    const alarm = this.#simulator.clock.createAlarm(() => {
      const byte = this.uart.toBoard.shift();
      if (byte !== undefined) chip.uart[0].feedByte(byte);
      alarm.schedule(NANOS_PER_BYTE);
    });
    alarm.schedule(NANOS_PER_BYTE);
  }

  async #run() {
    const start = performance.now();
    let lag = 0;
    while (this.#isOn && !this.watchdogFired) {
      while (this.#isConnected && this.usb.toBoard.length > 0 && !this.#cdc.txFIFO.full) {
        this.#cdc.sendSerialByte(this.usb.toBoard.shift() ?? 0);
      }
      this.#runSlice();
      // Time that was lost is not made up, or a host would seem to fall silent.
      lag = Math.max(lag, performance.now() - start - this.micros / 1000);
      const ahead = this.micros / 1000 + lag - (performance.now() - start);
      await (ahead > 2 ? setTimeout(ahead) : setImmediate());
    }
  }

  #runSlice() {
    const { clock } = this.#simulator;
    const { core } = this.chip;
    const end = clock.nanos + SLICE_NANOS;
    while (clock.nanos < end) {
      if (core.waiting) {
        this.#whenAsleep?.();
        clock.tick(clock.nanosToNextAlarm);
        continue;
      }
      // The emulator leaves the Thumb bit of an interrupt's vector in PC, where it would spoil a jump table.
      core.PC &= ~1;
      if (core.PC < FLASH_START) this.#callRom();
      clock.tick(core.executeInstruction() * NANOS_PER_CYCLE);
    }
  }

  #callRom() {
    const { core, flash } = this.chip;
    const [r0, r1, r2] = core.registers;
    if (core.PC === ROM.lookup) {
      const tag = String.fromCharCode(r1 & 0xff, r1 >> 8);
      if (!(tag in ROM_TAGS)) throw new Error(`the firmware asks the boot ROM for ${tag}`);
      core.registers[0] = ROM_TAGS[tag] | 1;
    } else if (core.PC === ROM.erase || core.PC === ROM.program) {
      // A real chip cannot read its flash now.
      if (core.LR >>> 28 !== 2 || !core.PM) throw new Error("flash is written from flash, or with interrupts on");
      if (core.PC === ROM.erase) flash.fill(0xff, r0, r0 + r1);
      else for (let at = 0; at < r2; at++) flash[r0 + at] &= this.chip.readUint8(r1 + at);
    } else if (core.PC < ROM.nothing) {
      throw new Error(`the firmware jumps to ${core.PC.toString(16)}, with LR at ${core.LR.toString(16)}`);
    }
  }

  /**
   * Sends the main loop to `address`, as a bug would.
   * @param {number} [address] By default, that of an endless loop.
   */
  jump(address = ROM.hang) {
    this.#whenAsleep = () => {
      Object.assign(this.chip.core, { PC: address & ~1, waiting: false });
      this.#whenAsleep = undefined;
    };
  }

  /**
   * Waits for this much of the board's time, or for its watchdog.
   * @param {number} seconds
   */
  async wait(seconds) {
    const end = this.micros + seconds * 1e6;
    while (this.micros < end && !this.watchdogFired) await Promise.race([setTimeout(5), this.stopped]);
  }

  /** Gives what its flash holds. */
  async powerOff() {
    this.#isOn = false;
    await this.stopped;
    this.usb.close();
    this.uart.close();
    return this.chip.flash.slice(0, 2 << 20);
  }
}
