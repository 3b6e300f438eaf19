/**
 * A dispatch error. `error` is the pallet's name for it and `detail` tells a user the cause and the way out. It is an
 * expected result that unwinds the stack, so it is no `Error`: capturing a stack trace costs more than a whole call.
 */
export class PalletError {
  constructor(
    readonly pallet: string,
    readonly error: string,
    readonly detail: string,
  ) {}

  get message(): string {
    return `${this.pallet}.${this.error}: ${this.detail}`;
  }
}
