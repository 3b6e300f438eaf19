import { MAX_PAYLOAD_BYTES } from "../protocol/compiled-agent";
import { isHex } from "../protocol/hex";
import { decodeText, readBytes } from "./disk";
import { InvalidAgentError } from "./errors";
import { type ForeignPayload, type ForeignPayloadOptions, inspectPayload } from "./foreign-payload";

/** Hex takes two characters a byte, and may have a space after each pair. */
const MAX_FILE_BYTES = 3 * MAX_PAYLOAD_BYTES;

/** Reads and checks a payload saved as binary, or as hex with or without `0x` and line breaks. */
export function readPayloadFile(path: string, options?: ForeignPayloadOptions): ForeignPayload {
  const bytes = readBytes(path, MAX_FILE_BYTES);
  // A binary payload is never text: its version field has zero bytes.
  const text = decodeText(bytes);
  if (text === undefined) return inspectPayload(bytes, options, { file: path });

  const hex = `0x${text.replace(/\s+/g, "").replace(/^0x/i, "")}`;
  if (!isHex(hex)) {
    const message = "The file is text, but not whole bytes of hex. It must hold the payload and nothing else.";
    throw new InvalidAgentError(message, { file: path });
  }
  return inspectPayload(hex, options, { file: path });
}
