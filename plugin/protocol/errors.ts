/** The base of every error that a user of the kit can meet. Its `name` is its class's name. */
export class TheseusError extends Error {
  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }
}

/** Rewords an error, in its stack too, which is what test runners print. A frozen error stays as it is. */
export function withMessage<E extends Error>(error: E, message: string): E {
  const stack = error.stack?.replace(error.message, () => message);
  Reflect.set(error, "message", message);
  Reflect.set(error, "stack", stack);
  return error;
}
