"""Holds servo bus packets against the makers' own SDKs.

    bus_packets.py KIND answers ID=POSITION...   prints, as JSON, what each servo says to the SDK's request for its position
    bus_packets.py KIND check                    reads packets in hex, has the SDK build each again, and prints their meaning

KIND is dynamixel or feetech. The SDKs name the registers of the STS series, but not those of the X series.
"""

import json
import sys
from typing import Protocol

import dynamixel_sdk
import scservo_sdk

READ = 0x02


class Port:
    """Stands in for an SDK's serial port."""

    def __init__(self, answer: bytes = b"") -> None:
        self.is_using = False
        self.sent = b""
        self.answer = answer

    def __getattr__(self, name: str) -> object:
        if name in ("clearPort", "setPacketTimeout", "setPacketTimeoutMillis"):
            return lambda *_: None
        raise AttributeError(name)

    def writePort(self, packet: list[int]) -> int:
        self.sent += bytes(packet)
        return len(packet)

    def readPort(self, length: int) -> list[int]:
        taken, self.answer = self.answer[:length], self.answer[length:]
        return list(taken)

    def isPacketTimeout(self) -> bool:
        return not self.answer


class Maker(Protocol):
    #: The address and the size of each register that the firmware writes.
    registers: dict[str, tuple[int, int]]

    def split(self, packet: bytes) -> tuple[int, int, int, bytes]:
        """The id, the instruction, the register's address and the data."""

    def answer(self, servo: int, position: int) -> bytes: ...

    def read_position(self, port: Port, servo: int) -> tuple[int, int, int]:
        """The position, the SDK's result and the servo's error."""

    def sync_write(self, port: Port, address: int, size: int, data: bytes) -> None: ...


class Dynamixel:
    def __init__(self) -> None:
        self.registers = {"torque": (64, 1), "goal": (116, 4)}
        self.handler = dynamixel_sdk.PacketHandler(2.0)

    def split(self, packet: bytes) -> tuple[int, int, int, bytes]:
        return packet[4], packet[7], packet[8], packet[12:-2]

    def answer(self, servo: int, position: int) -> bytes:
        body = bytes([0xFF, 0xFF, 0xFD, 0, servo, 8, 0, 0x55, 0]) + position.to_bytes(4, "little")
        return body + int(self.handler.updateCRC(0, body, len(body))).to_bytes(2, "little")

    def read_position(self, port: Port, servo: int) -> tuple[int, int, int]:
        position, result, error = self.handler.read4ByteTxRx(port, servo, 132)
        return position, result, error

    def sync_write(self, port: Port, address: int, size: int, data: bytes) -> None:
        self.handler.syncWriteTxOnly(port, address, size, list(data), len(data))


class Feetech:
    def __init__(self) -> None:
        self.registers = {
            "torque": (scservo_sdk.SMS_STS_TORQUE_ENABLE, 1),
            "goal": (scservo_sdk.SMS_STS_GOAL_POSITION_L, 2),
        }

    def split(self, packet: bytes) -> tuple[int, int, int, bytes]:
        return packet[2], packet[4], packet[5], packet[7:-1]

    def answer(self, servo: int, position: int) -> bytes:
        body = bytes([servo, 4, 0]) + position.to_bytes(2, "little")
        return b"\xff\xff" + body + bytes([~sum(body) & 0xFF])

    def read_position(self, port: Port, servo: int) -> tuple[int, int, int]:
        position, result, error = scservo_sdk.sms_sts(port).ReadPos(servo)
        return position, result, error

    def sync_write(self, port: Port, address: int, size: int, data: bytes) -> None:
        scservo_sdk.sms_sts(port).syncWriteTxOnly(address, size, list(data), len(data))


def answers(maker: Maker, positions: dict[int, int]) -> dict[str, str]:
    found = {}
    for servo, position in positions.items():
        answer = maker.answer(servo, position)
        port = Port(answer)
        if maker.read_position(port, servo) != (position, 0, 0):
            sys.exit(f"the SDK does not read {answer.hex()} as position {position}")
        found[port.sent.hex()] = answer.hex()
    return found


def meaning(maker: Maker, packet: bytes) -> tuple[str, dict[int, int]]:
    servo, instruction, address, data = maker.split(packet)
    port = Port()
    if instruction == READ:
        maker.read_position(port, servo)
        name, values = "read", {servo: 0}
    else:
        name, size = next((name, size) for name, (at, size) in maker.registers.items() if at == address)
        entries = [data[at : at + 1 + size] for at in range(0, len(data), 1 + size)]
        values = {entry[0]: int.from_bytes(entry[1:], "little") for entry in entries}
        maker.sync_write(port, address, size, data)
    if port.sent != packet:
        sys.exit(f"the board sent {packet.hex()}, and the SDK sends {port.sent.hex()}")
    return name, values


def main() -> None:
    makers: dict[str, Maker] = {"dynamixel": Dynamixel(), "feetech": Feetech()}
    kind, mode, *pairs = sys.argv[1:]
    if mode == "answers":
        positions = {int(servo): int(position) for servo, position in (pair.split("=") for pair in pairs)}
        print(json.dumps(answers(makers[kind], positions)))
    else:
        print(json.dumps([meaning(makers[kind], bytes.fromhex(line)) for line in sys.stdin]))


if __name__ == "__main__":
    main()
