import type { z } from "zod";

import { INVALID_PARAMS } from "../../protocol/rpc-codes";
import { formatIssue } from "../../protocol/schema-issue";
import type { EmbeddedChain } from "../chain";
import { RpcError } from "./errors";

export type Method<Context = EmbeddedChain> = (context: Context, params: readonly unknown[]) => unknown;

export type Methods<Context = EmbeddedChain> = Record<string, Method<Context>>;

type Outputs<Schemas> = {
  [Index in keyof Schemas]: Schemas[Index] extends z.ZodTypeAny ? z.output<Schemas[Index]> : never;
};

/** Defines an RPC method by a schema for each parameter and a handler of the parsed values. */
export function method<const Schemas extends readonly z.ZodTypeAny[], Context = EmbeddedChain>(
  schemas: Schemas,
  handle: (context: Context, ...params: Extract<Outputs<Schemas>, readonly unknown[]>) => unknown,
): Method<Context> {
  return (context, params) => {
    const parsed = schemas.map((schema, index) => {
      const { success, data, error } = schema.safeParse(params[index] ?? undefined);
      if (success) return data;
      throw new RpcError(INVALID_PARAMS, `Invalid ${formatIssue(error.issues[0], `params[${index}]`)}`);
    });
    return handle(context, ...(parsed as never));
  };
}

/** Hardhat's setters all answer `true`. */
export function setter(set: Method): Method {
  return (chain, params) => {
    set(chain, params);
    return true;
  };
}
