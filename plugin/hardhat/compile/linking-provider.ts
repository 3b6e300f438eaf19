import { ProviderWrapper } from "hardhat/plugins";
import type { EIP1193Provider, HardhatRuntimeEnvironment, RequestArguments } from "hardhat/types";

import { UNLINKED_MARK } from "./artifact";

const DEPLOYING_METHODS = new Set(["eth_sendTransaction", "eth_estimateGas", "eth_call"]);

/** Turns a deployment of a filled-in linking form into a deployment of the real blob. */
export class LinkingProvider extends ProviderWrapper {
  constructor(
    provider: EIP1193Provider,
    private readonly hre: HardhatRuntimeEnvironment,
  ) {
    super(provider);
  }

  request(args: RequestArguments): Promise<unknown> {
    const [first, ...rest] = Array.isArray(args.params) ? args.params : [];
    if (args.method === "eth_sendRawTransaction" && typeof first === "string" && first.includes(UNLINKED_MARK)) {
      return Promise.reject(linker().signedBeforeLinking());
    }
    const field = first?.input === undefined ? "data" : "input";
    if (!DEPLOYING_METHODS.has(args.method) || first?.to || !String(first?.[field]).startsWith(`0x${UNLINKED_MARK}`)) {
      return this._wrappedProvider.request(args);
    }
    return linker()
      .linkDeployment(this.hre, first[field])
      .then((data) =>
        this._wrappedProvider.request({ ...args, params: [{ ...first, input: undefined, data }, ...rest] }),
      );
  }
}

function linker(): typeof import("./link") {
  return require("./link");
}
