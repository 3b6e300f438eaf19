import { TheseusError } from "../../protocol/errors";

/** The bytes are not a PolkaVM program that can run. */
export class InvalidProgramError extends TheseusError {
  constructor(readonly reason: string) {
    super(`The code is not a valid PolkaVM program: ${reason}. Compile it again with resolc.`);
  }
}
