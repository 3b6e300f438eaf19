import { expect } from "chai";

import { shrinkRefused } from "../../../plugin/hardhat/compile/size-fallback";
import { program } from "../../chain/revive/programs";

const blobOf = (instructions) => Buffer.from(program(Array(instructions).fill(["load_imm", "a0", 1]))).toString("hex");
const [REFUSED, ACCEPTED, SMALL] = [1500, 20, 10].map(blobOf);

/** Each contract is its blob, then the contracts that it creates. */
function outputOf(contracts: Record<string, string[]>) {
  const entries = Object.entries(contracts).map(([name, [object, ...children]]) => [
    name,
    {
      evm: { bytecode: { object } },
      factoryDependencies: Object.fromEntries(children.map((child) => [child, `A.sol:${child}`])),
    },
  ]);
  return { contracts: { "A.sol": Object.fromEntries(entries) }, errors: [] };
}

async function shrink(contracts, smallBlob = SMALL) {
  const output = outputOf(contracts);
  const small = Object.keys(contracts).map((name) => [name, [smallBlob, ...contracts[name].slice(1)]]);
  await shrinkRefused(output, async () => outputOf(Object.fromEntries(small)));
  const built = output.contracts["A.sol"];
  return {
    shrunk: Object.keys(built).filter((name) => built[name].evm.bytecode.object !== contracts[name][0]),
    warnings: output.errors.map(({ message }) => message),
  };
}

describe("code that the chain would refuse", () => {
  it("is rebuilt for size with the factories that create nothing else, and the rest is left", async () => {
    const contracts = { Vault: [REFUSED], Maker: [ACCEPTED, "Vault"], Top: [ACCEPTED, "Maker"], Coin: [ACCEPTED] };
    expect(await shrink(contracts)).to.deep.equal({ shrunk: ["Vault", "Maker", "Top"], warnings: [] });
  });

  it("is kept when it would be refused at either level", async () => {
    expect((await shrink({ Vault: [REFUSED], Maker: [ACCEPTED, "Vault"] }, blobOf(1200))).shrunk).to.deep.equal([]);
  });

  it("never changes the hash of a child that was accepted", async () => {
    const { shrunk, warnings } = await shrink({
      Coin: [ACCEPTED],
      Vault: [REFUSED],
      Large: [REFUSED, "Coin"],
      Mixed: [ACCEPTED, "Coin", "Vault"],
    });
    expect(shrunk).to.deep.equal(["Vault"]);
    expect(warnings.join()).to.match(/^A\.sol:Mixed cannot create A\.sol:Vault.*parameters to "z"\.$/);
  });

  it("costs no second build when there is none", async () => {
    await shrinkRefused(outputOf({ Coin: [ACCEPTED], Maker: [ACCEPTED, "Coin"] }), () => expect.fail("built again"));
  });
});
