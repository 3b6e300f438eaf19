import { scope } from "hardhat/config";

import "./node";

/** Only declares the tasks. Each action is loaded when it runs, so that `hardhat` starts quickly. */
const theseus = scope("theseus", "Work with Theseus agents and contracts");

theseus
  .task("size", "Show each contract's PolkaVM code against the chain's limits")
  .addFlag("json", "Print JSON")
  .setAction((args, hre) => (require("./size") as typeof import("./size")).size(args, hre));
