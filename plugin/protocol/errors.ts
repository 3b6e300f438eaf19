/** The base of every error that a user of the kit can meet. Its `name` is its class's name. */
export class TheseusError extends Error {
  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }
}
