import { createTheseusClient, type Substrate } from "../../plugin/client";
import type { Simulation } from "../../plugin/protocol/simulation";
import { connectSimulation } from "../../plugin/testing/remote-simulation";
import { type Responder, toScript } from "../../plugin/testing/responder";
import { callNode, type ChildNode, spawnNode } from "../support/node";
import type { Urls, Workspace } from "./workspace";

export type WorkspaceKind = new (urls: Urls, config?: object) => Workspace;

export interface Stage {
  node: ChildNode;
  project: Workspace;
  /** Reads the chain from outside the tasks. */
  substrate: Substrate;
  simulation: Simulation;
  respond(agent: { id: `0x${string}` }, responder: Responder): Promise<void>;
  balanceOf(id: string): Promise<bigint>;
  /** How many extrinsics the account has had included. */
  nonceOf(id: string): Promise<number>;
}

/** Call inside `describe`. It starts `hardhat node` once, and gives each test a new project and the chain as new. */
export function useStage(Kind: WorkspaceKind, flags: string[] = [], config: object = {}): Stage {
  const accountOf = (id: string) => stage.substrate.query("System", "Account", [id]);
  const stage = {
    respond: ({ id }, responder) => stage.simulation.setScript(id, toScript(responder)),
    balanceOf: async (id) => (await accountOf(id)).data.free,
    nonceOf: async (id) => (await accountOf(id)).nonce,
  } as Stage;

  before(async () => {
    stage.node = await spawnNode(...flags);
    stage.substrate = createTheseusClient({ substrateUrl: stage.node.substrateUrl }).substrate;
    stage.simulation = connectSimulation(stage.node.substrateUrl);
  });
  after(() => stage.node.close());
  beforeEach(async () => {
    if (!flags.includes("--strict")) {
      await callNode(stage.node.substrateUrl, "hardhat_reset");
      await callNode(stage.node.substrateUrl, "evm_setAutomine", true);
    }
    stage.project = new Kind(stage.node, config);
  });
  afterEach(() => stage.project.remove());
  return stage;
}
