import base from "../../hardhat.config";

/** This repository's project, with the settings that a test passes as JSON. */
export default { ...base, paths: { root: "../.." }, ...JSON.parse(process.env.TEST_CONFIG ?? "{}") };
