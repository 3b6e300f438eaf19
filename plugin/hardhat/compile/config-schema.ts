import { z } from "zod";

import { TheseusError } from "../../protocol/errors";
import { formatIssue } from "../../protocol/schema-issue";
import { suggest } from "../../protocol/suggest";
import { quote } from "../../protocol/terminal-text";
import { asPluginError } from "../plugin-error";

export class ResolcConfigError extends TheseusError {}

function block<Shape extends z.ZodRawShape>(shape: Shape): z.ZodTypeAny {
  return z
    .object(shape, {
      errorMap: (issue, { defaultError }) => ({
        message:
          issue.code === "unrecognized_keys"
            ? issue.keys.map((key) => `Unknown key ${quote(key)}. ${suggest(key, Object.keys(shape))}`).join(" ")
            : defaultError,
      }),
    })
    .partial()
    .strict();
}

const bytes = z.number().int().positive().max(0xffff_ffff);
// polkavm 0.33.1, which the chain runs, mishandles a stack of any other size.
const stackSize = bytes.refine((size) => Number.isInteger(Math.log2(size)), "Expected a power of two, such as 65536");
const address = z.string().regex(/^0x[0-9a-fA-F]{40}$/, "Expected an address");

const schema = block({
  version: z.string().regex(/^\d+\.\d+\.\d+$/, 'Expected an exact version, such as "1.3.0"'),
  compilerSource: z.enum(["npm", "binary"]),
  settings: block({
    optimizer: block({
      enabled: z.boolean(),
      parameters: z.enum(["0", "1", "2", "3", "s", "z"]),
      fallbackOz: z.boolean(),
      runs: z.number().int().nonnegative(),
    }),
    memoryConfig: block({ heapSize: bytes, stackSize }),
    libraries: z.record(z.record(address)),
    debugInformation: z.boolean(),
    solcPath: z.string().min(1),
    resolcPath: z.string().min(1),
  }),
});

export function validateResolcConfig(config: unknown): void {
  const issues = schema.safeParse(config).error?.issues ?? [];
  if (issues.length === 0) return;
  const lines = issues.map((issue) => `  ${formatIssue(issue, "resolc")}`);
  throw asPluginError(new ResolcConfigError(`Invalid config:\n${lines.join("\n")}`));
}
