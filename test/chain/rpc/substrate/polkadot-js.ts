import { encodeCompiledAgent } from "../../../../plugin/protocol/compiled-agent";
import { sampleAgent } from "../../../protocol/sample-agent";

export const THE = 10n ** 12n;

export const samplePayload = (name = "Judge") => encodeCompiledAgent(sampleAgent({ name }));

/** @polkadot/api with no custom types, and the development keys. It is loaded late because it takes a second. */
export async function connectPolkadotJs(url: string) {
  const { ApiPromise, Keyring, WsProvider } = require("@polkadot/api");
  const api = await ApiPromise.create({ provider: new WsProvider(url), noInitWarn: true, throwOnConnect: true });
  const keyring = new Keyring({ type: "sr25519" });
  return { api, keyring, alice: keyring.addFromUri("//Alice"), bob: keyring.addFromUri("//Bob") };
}

/** Resolves once the extrinsic is in a block. */
export function include(extrinsic, signer, options = {}): Promise<{ events; dispatchError; status; txIndex }> {
  return new Promise((resolve, reject) => {
    extrinsic
      .signAndSend(signer, options, (result) => (result.isInBlock || result.isFinalized) && resolve(result))
      .catch(reject);
  });
}

export function findEvent(events, name) {
  return events.find(({ event }) => `${event.section}.${event.method}` === name)?.event.data;
}

export function errorName(api, dispatchError) {
  if (!dispatchError.isModule) return dispatchError.toString();
  const { section, name } = api.registry.findMetaError(dispatchError.asModule);
  return `${section}.${name}`;
}
