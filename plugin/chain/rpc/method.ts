import type { z } from "zod";

import type { EmbeddedChain } from "../chain";
import { INVALID_PARAMS, RpcError } from "./errors";

export type Method = (chain: EmbeddedChain, params: readonly unknown[]) => unknown;

export type Methods = Record<string, Method>;

type Outputs<Schemas> = {
  [Index in keyof Schemas]: Schemas[Index] extends z.ZodTypeAny ? z.output<Schemas[Index]> : never;
};

/** Defines an RPC method by a schema for each parameter and a handler of the parsed values. */
export function method<const Schemas extends readonly z.ZodTypeAny[]>(
  schemas: Schemas,
  handle: (chain: EmbeddedChain, ...params: Extract<Outputs<Schemas>, readonly unknown[]>) => unknown,
): Method {
  return (chain, params) => {
    const parsed = schemas.map((schema, index) => {
      const { success, data, error } = schema.safeParse(params[index] ?? undefined);
      if (success) return data;
      const { path, message } = error.issues[0];
      throw new RpcError(INVALID_PARAMS, `Invalid ${[`params[${index}]`, ...path].join(".")}: ${message}`);
    });
    return handle(chain, ...(parsed as never));
  };
}

/** Hardhat's setters all answer `true`. */
export function setter(set: Method): Method {
  return (chain, params) => {
    set(chain, params);
    return true;
  };
}
