import { toHex } from "viem";

import type { Hex } from "../../plugin/protocol/types";
import { assemble, type Line, RETURN, rwAddress, type Source } from "../chain/pvm/assembler";

export function blob(source: Source): Hex {
  return toHex(assemble(source));
}

/** A contract whose constructor does nothing. */
function contract(call: Line[], source: Partial<Source> = {}): Hex {
  return blob({ code: ["deploy:", RETURN, "call:", ...call], ...source });
}

export function trapCode(): Hex {
  return contract([["trap"]]);
}

export function loopCode(): Hex {
  return contract([["jump", "call"]]);
}

/** Returns its input. */
export function echoCode(): Hex {
  const call: Line[] = [
    ["ecalli", "call_data_size"],
    ["move_reg", "a1", "a0"],
    ["load_imm", "a0", rwAddress()],
    ["ecalli", "call_data_copy"],
    ["move_reg", "a2", "a1"],
    ["move_reg", "a1", "a0"],
    ["load_imm", "a0", 0],
    ["ecalli", "seal_return"],
  ];
  return contract(call, { rwDataSize: 128 * 1024 });
}
