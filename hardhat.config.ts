import type { HardhatUserConfig } from "hardhat/config";
import "hardhat-theseus";

const config: HardhatUserConfig = {
  solidity: "0.8.24",
};

export default config;
