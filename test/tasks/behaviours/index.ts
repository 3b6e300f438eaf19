import { useStage, type WorkspaceKind } from "../stage";
import { describeAgentTasks } from "./agents";
import { describeContractTasks } from "./contracts";
import { describeDoctor } from "./doctor";
import { describeRealChain } from "./real-chain";
import { describeRunTasks } from "./runs";

/** What the tasks do, however they are run. */
export function describeTasks(title: string, Kind: WorkspaceKind): void {
  describe(title, function () {
    this.timeout(600_000);

    describe("against hardhat node", () => {
      const stage = useStage(Kind);
      describeAgentTasks(stage);
      describeRunTasks(stage);
      describeContractTasks(stage);
      describeDoctor(stage);
    });

    describe("against a chain that shows only what a real one does", () => {
      describeRealChain(useStage(Kind, ["--strict", "--no-eth-rpc", "--shuffle", "5"]));
    });
  });
}
