import { expect } from "chai";
import { WebSocket } from "ws";

import { accountIdToSs58 } from "../../../../plugin/protocol/account-id";
import { deriveAgentId, hashPayload, modelIdFromTag } from "../../../../plugin/protocol/agent-id";
import { PLACEHOLDER_ANSWER } from "../../../../plugin/protocol/simulation";
import { encodeAgentInput } from "../../../../plugin/protocol/structured-value";
import { fromHex, toHex } from "../../../../plugin/chain/bytes";
import { DEV_SUBSTRATE_ACCOUNTS } from "../../../../plugin/chain/dev-accounts";
import { callNode, startTestNode } from "../../../support/node";
import { connectPolkadotJs, errorName, findEvent, include, samplePayload, THE } from "./polkadot-js";

const { "//Alice": ALICE, "//Bob": BOB } = DEV_SUBSTRATE_ACCOUNTS;
const SALT = `0x${"07".repeat(32)}` as const;

for (const [title, options] of [
  ["a node", {}],
  ["a strict node with shuffled indices", { strict: true, shuffleSeed: 7 }],
] as const) {
  describe(`Stock clients against ${title}`, function () {
    this.timeout(30_000);
    let node;
    before(async () => (node = await startTestNode(options)));
    after(async () => {
      await node.close();
      expect(node.lines.join("\n")).not.to.include("Internal error");
    });

    describe("@polkadot/api", () => {
      let api, alice, bob;
      before(async () => ({ api, alice, bob } = await connectPolkadotJs(node.substrateUrl)));
      after(() => api.disconnect());

      it("registers a payload, calls the agent and reads RunCompleted, as live scripts do", async () => {
        const payload = samplePayload();
        const registered = await include(api.tx.agents.registerShipAgent("Sovereign", THE, payload, SALT), alice);
        const agent = findEvent(registered.events, "agents.Registered")[0].toString();
        expect(agent).to.equal(
          accountIdToSs58(deriveAgentId({ deployer: ALICE, compiledHash: hashPayload(payload), salt: SALT })),
        );

        const seq = (await api.query.agents.nextRunSeq(agent)).toNumber();
        const called = await include(api.tx.agents.callAgent(agent, 0, encodeAgentInput({ prompt: "hi" })), bob);
        expect(findEvent(called.events, "agents.RunStarted").trigger.toString()).to.equal("Extrinsic");
        const completed = await new Promise((resolve) =>
          api.query.system.events((events) => {
            const data = findEvent(events, "agents.RunCompleted");
            if (data !== undefined) resolve(data.toJSON());
          }),
        );
        expect(completed).to.deep.equal([{ agent, seq }, toHex(Buffer.from(PLACEHOLDER_ANSWER))]);

        const [[key, record]] = await api.query.agents.agents.entries();
        expect(key.args[0].toString()).to.equal(agent);
        expect(record.toJSON()).to.include({
          name: toHex(Buffer.from("Judge")),
          mode: "Sovereign",
          owner: null,
          active: true,
          version: 1,
          compiledHash: hashPayload(payload),
          systemPrompt: toHex(Buffer.from("You judge.")),
        });
        expect((await api.call.agentsApi.getAgent(agent)).toJSON()).to.deep.equal(record.toJSON());
      });

      it("names a failed call's error", async () => {
        const { dispatchError } = await include(api.tx.agents.registerShipAgent("Managed", 0, "0x0102", SALT), alice);
        expect(errorName(api, dispatchError)).to.equal("agents.InvalidMessageEncoding");
      });

      it("finds a model by its id", async () => {
        const model = await api.call.modelsApi.getModel(modelIdFromTag("claude-sonnet-4-6"));
        expect(model.unwrap().tag.toUtf8()).to.equal("claude-sonnet-4-6");
        expect((await api.call.modelsApi.getModel(modelIdFromTag("other"))).isNone).to.equal(true);
      });

      it("has the usual indices only when they are not shuffled", () => {
        const isUsual = api.tx.revive.uploadCode.callIndex.join() === "90,4";
        expect(isUsual).to.equal(!("shuffleSeed" in options));
        expect("RequestQueued" in api.events.agents).to.equal(!("strict" in options));
      });
    });

    describe("polkadot-api", () => {
      let client, api, signer;
      before(async () => {
        const { createClient } = require("polkadot-api");
        const { getWsProvider } = require("polkadot-api/ws");
        const { getTxCreator } = require("polkadot-api/tx-creator");
        const { sr25519CreateDerive } = require("@polkadot-labs/hdkd");
        const { DEV_MINI_SECRET } = require("@polkadot-labs/hdkd-helpers");
        const { publicKey, sign } = sr25519CreateDerive(DEV_MINI_SECRET)("//Bob");
        client = createClient(getWsProvider(node.substrateUrl, { websocketClass: WebSocket }));
        api = client.getUnsafeApi();
        signer = getTxCreator(publicKey, "Sr25519", sign);
      });
      after(() => client.destroy());

      it("registers an agent, calls it and sees the run complete", async () => {
        const registration = {
          mode: { type: "Managed" },
          value: THE,
          payload: fromHex(samplePayload("Other")),
          salt: fromHex(SALT),
        };
        const { ok, events } = await api.tx.Agents.register_ship_agent(registration).createAndSubmit(signer);
        const { agent_id, owner } = events.find(({ value }) => value.type === "Registered").value.value;
        expect([ok, owner]).to.deep.equal([true, accountIdToSs58(BOB)]);

        const completed = new Promise((resolve) =>
          api.event.Agents.RunCompleted.watch().subscribe(
            ({ events }) => events.length > 0 && resolve(events[0].payload),
          ),
        );
        const input = fromHex(encodeAgentInput({ prompt: "hi" }));
        await api.tx.Agents.call_agent({ agent_id, value: 0n, input }).createAndSubmit(signer);
        expect((await completed).run_id).to.deep.equal({ agent: agent_id, seq: 0n });
        expect((await api.apis.AgentsApi.get_agent(agent_id)).mode.type).to.equal("Managed");
        const entries = await api.query.Agents.Agents.getEntries();
        expect(entries.map(({ keyArgs }) => keyArgs[0])).to.include(agent_id);
      });

      it("reads an old block", async () => {
        const at = await callNode(node.substrateUrl, "chain_getBlockHash", 0);
        expect((await api.query.System.Account.getValue(accountIdToSs58(BOB), { at })).nonce).to.equal(0);
      });

      it("keeps working after the chain is reverted under it", async () => {
        const remark = () => api.tx.System.remark({ remark: Uint8Array.of(1) }).createAndSubmit(signer);
        const snapshot = node.chain.snapshot();
        const first = await remark();
        const back = new Promise((resolve) =>
          client.finalizedBlock$.subscribe(({ number }) => number < first.block.number && resolve(number)),
        );
        node.chain.revert(snapshot);
        await back;
        expect((await remark()).block.number).to.equal(first.block.number);
      });
    });
  });
}
